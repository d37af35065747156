use std::collections::BTreeMap;

use wobble_content::files::Memory as Files;
use wobble_core::math::Rng;

use super::*;

#[derive(Clone, Debug, Default, PartialEq)]
struct Keys {
    store: BTreeMap<String, Value>,
    calls: Vec<String>,
}

impl Host for Keys {
    fn get(&self, key: &str) -> Option<Value> {
        self.store.get(key).cloned()
    }

    fn set(&mut self, key: &str, value: Value) -> std::result::Result<(), String> {
        self.store.insert(key.to_owned(), value);
        Ok(())
    }

    fn provides(&self, name: &str) -> bool {
        name == "give"
    }

    fn call(&mut self, _: &str, arguments: &[Value]) -> std::result::Result<Value, String> {
        self.calls.push(arguments[0].to_string());
        Ok(Value::Int(self.calls.len() as i32))
    }
}

fn script(source: &str) -> Arc<Script> {
    Arc::new(Script::load(&Files::from_iter([("s.ink", source)]), "s.ink").unwrap())
}

fn started(source: &str, knot: &str) -> (Story, Keys) {
    let (mut story, mut keys) = (Story::new(script(source), 7).unwrap(), Keys::default());
    story.start(knot, &mut keys).unwrap();
    (story, keys)
}

/// Goes on in another edition of the story, and says whether that is from the same point.
fn edit(story: &mut Story, source: &str, keys: &mut Keys) -> bool {
    let old = std::mem::replace(story, Story::new(script(source), 0).unwrap());
    story.restore(old.save(), keys).unwrap()
}

fn said(story: &Story) -> &str {
    story.line().map_or("", |line| line.text.trim())
}

const KEEPER: &str = "EXTERNAL give(item)
VAR trust = 1
VAR share = 0.5
LIST mood = (calm), wary, angry
== keeper
{Who is it?|You again.|Well?} {~a|b|c} {RANDOM(1, 1000)} # speaker: Keeper # portrait: keeper.png
- (ask)
* [The key] Take it. # speaker: Keeper
  ~ temp count = give(\"key\")
  ~ trust += count
  That makes {count}, {TURNS_SINCE(-> keeper)}.
+ [Stare]
  ~ mood++
  ~ share = share / 3
  He is {mood}, {share}, {&tick|tock}. Trust {trust}.
+ [Leave] -> END
- -> ask";

#[test]
fn a_conversation_starts_at_the_label_of_a_choice() {
    let (story, _) = started("== keeper\n* [Go] Bye.\n* (asked) [Ask] Asked {asked} time.\n- -> END", "keeper.asked");
    assert_eq!(said(&story), "Asked 1 time.");
}

#[test]
fn what_follows_a_line_waits_until_it_is_read() {
    let source = "EXTERNAL give(x)\nVAR over = false\nOne <>\nline. # a\n~ give(1)\n~ give(2)\nTwo.\n~ give(3)\n<> More.\n~ over = true\n-> END";
    let (mut story, mut keys) = started(source, "");
    assert_eq!(story.line().unwrap().tags, ["a"]);
    for (line, calls) in [("One line.", 0), ("Two.", 2), ("More.", 3)] {
        assert_eq!((said(&story), keys.calls.len(), &keys.store["over"]), (line, calls, &Value::Bool(false)));
        story.advance(&mut keys).unwrap();
    }
    assert!(!story.is_running());
    assert_eq!(keys.store["over"], Value::Bool(true));
}

#[test]
fn variables_are_keys_and_choices_come_with_their_line() {
    let (mut story, mut keys) = started(KEEPER, "keeper");
    assert!(said(&story).starts_with("Who is it?"));
    assert_eq!(story.choices(), ["The key", "Stare", "Leave"]);
    assert!(story.choose(3, &mut keys).is_err());
    keys.store.insert("trust".to_owned(), Value::Int(10));
    story.choose(0, &mut keys).unwrap();
    assert_eq!(story.line().unwrap().tag("portrait"), Some("keeper.png"));
    story.advance(&mut keys).unwrap();
    assert_eq!((&keys.store["trust"], story.line().unwrap().tag("speaker")), (&Value::Int(11), None));
    story.start("keeper", &mut keys).unwrap();
    assert!(said(&story).starts_with("You again."));
    assert_eq!(story.choices(), ["Stare", "Leave"]);
}

#[test]
fn loading_at_every_step_is_the_same_as_never_stopping() {
    let (mut story, mut keys) = started(KEEPER, "keeper");
    let mut rng = Rng::new(3);
    for _ in 0..200 {
        let save = postcard::from_bytes(&postcard::to_stdvec(story.save()).unwrap()).unwrap();
        let (mut loaded, mut same_keys) = (Story::new(story.linked.script.clone(), 0).unwrap(), keys.clone());
        assert!(loaded.restore(&save, &mut same_keys).unwrap());
        assert_eq!((loaded.line(), loaded.choices(), &same_keys), (story.line(), story.choices(), &keys));
        let (roll, trust) = (rng.bits() as usize, rng.one_in(4).then(|| rng.int(0..=9)));
        for (story, keys) in [(&mut story, &mut keys), (&mut loaded, &mut same_keys)] {
            keys.store.extend(trust.map(|trust| ("trust".to_owned(), Value::Int(trust))));
            match story.choices().len() {
                _ if !story.is_running() => story.start("keeper", keys),
                0 => story.advance(keys),
                count => story.choose(roll % count, keys),
            }
            .unwrap();
        }
        assert_eq!((loaded.save(), loaded.line(), &same_keys), (story.save(), story.line(), &keys));
    }
    assert_eq!(keys.calls, ["key"]);
}

#[test]
fn an_edit_keeps_the_variables_and_if_it_can_the_place() {
    let (mut story, mut keys) = started(KEEPER, "keeper");
    story.choose(1, &mut keys).unwrap();
    let reworded = format!("VAR new = 3\n== first\nHi.\n-> END\n{}", KEEPER.replace("He is", "She is"));
    assert!(edit(&mut story, &reworded, &mut keys));
    assert!(said(&story).starts_with("She is wary"));

    assert!(!edit(&mut story, &KEEPER.replace("Stare", "Glare"), &mut keys));
    assert!(said(&story).starts_with("Who is it?"));
    story.choose(1, &mut keys).unwrap();
    assert!(said(&story).starts_with("He is angry"));

    assert!(!edit(&mut story, "VAR trust = 0\nHi.", &mut keys));
    assert!(!story.is_running());
}

#[test]
fn faulty_and_endless_stories_name_their_line() {
    for (source, knot, start) in [
        ("VAR x = 0\nHi.\n\n{1 / x}", "", "s.ink:4: division by zero"),
        ("-> a\n== a\n-> a", "", "s.ink:3: the story goes round"),
        ("-> a\n== a\nAgain. -> a", "", "s.ink:3: the story goes round"),
        ("EXTERNAL give(x)\n-> a\n== a\n{give(1) > 0: -> a}\n-> END", "", "s.ink:4: the story goes round"),
        ("{f()}\n== function f()\n~ return f()", "", "s.ink:3: the story goes round"),
        ("VAR s = \"a\"\n- (a)\n~ s += s\n-> a", "", "s.ink:3: text is limited"),
        ("{f(\"a\")}\n== function f(s)\n~ return f(\"{s}{s}\")", "", "s.ink:3: text is limited"),
        ("EXTERNAL fly()\nHi.\n~ fly()", "", "s.ink:3: `fly` is EXTERNAL"),
        ("== door\nOne.\nTwo.", "door", "s.ink:3: ran out of content"),
        ("== door\n-> END", "dor", "s.ink: unknown knot `dor`; did you mean `door`?"),
    ] {
        let (mut story, mut keys) = (Story::new(script(source), 0).unwrap(), Keys::default());
        let mut outcome = story.start(knot, &mut keys);
        while story.is_running() {
            outcome = story.advance(&mut keys);
        }
        let message = outcome.unwrap_err().to_string();
        assert!(message.starts_with(start), "{source}: {message}");
    }
}

#[test]
fn ink_that_the_compiler_would_misread_is_mended() {
    for (source, told) in [
        ("\"Open -> b\n== b\nclose.\" -> END", "\"Open close.\""),
        ("\"Open {1} # t\n{true: \"a|\"b} {\"c\"} // d", "\"Open 1 #t|\"a c"),
        ("{true:\n  One # a\n  \"{1}\" # b # c\n- else:\n  Two # d\n}", "One #a|\"1\" #b #c"),
        ("{\n- 1 == 2: No\n- else: One # a\n  Two # b\n}\nThree", "One #a|Two #b|Three"),
        ("{stopping:\n- Ann: hi # a\n- Bye\n}", "Ann: hi #a"),
        ("One. # a -> b\n== b\nTwo {1} # b\n-> END", "One. Two 1 #a #b"),
        ("{true:\n  {1} {2} - x {3} + {4}\n}", "1 2 - x 3 + 4"),
        ("{\n- true: {1} {2} - x\n}", "1 2 - x"),
        ("{true:\n  About ~5\n  * Go\n    Gone.\n    -> END\n}", "About ~5"),
        ("VAR n = 1\n{n + n == 2: {n + n} a|b} {n + n > 2: c|{n + n + n}} {&{n + n}|d}", "2 a 3 2"),
        ("Text {\n- true: more\n}", "Text|more"),
        ("a \\[ \\] {1} \\{", "a [ ] 1 {"),
    ] {
        let (mut story, mut keys) = started(source, "");
        let mut lines = Vec::new();
        while let Some(line) = story.line() {
            lines.push(line.tags.iter().fold(said(&story).to_owned(), |text, tag| format!("{text} #{tag}")));
            if story.advance(&mut keys).unwrap().is_empty() {
                break;
            }
        }
        assert_eq!(lines.join("|"), told, "{source}");
    }
}
