//! The console, the same in the terminal and in the game.

use std::path::Path;

use wobble_content::images::write_picture;
use wobble_core::data::Data;
use wobble_core::input::{Button, Input};
use wobble_core::logic::{Cause, Expr, Signal, parse_script};
use wobble_core::names;
use wobble_core::picture::Shot;
use wobble_core::world::{Id, Identity};

use super::replay::Event;
use super::{Game, Photographer, Save};

type Reply<T = String> = Result<T, String>;

/// Each command's name, what follows it and what it does.
const COMMANDS: [(&str, &str, &str); 13] = [
    ("get", "EXPRESSION", "print a key, or any expression"),
    ("set", "KEY VALUE", "set a key, or entity.component.field"),
    ("signal", "NAME [ENTITY]", "raise a signal"),
    ("use", "ENTITY", "use it as the player would, from anywhere"),
    ("choose", "[NUMBER]", "take a choice in a dialogue, or go on"),
    ("tick", "[COUNT] [BUTTON...]", "advance, with buttons held"),
    ("list", "[WHAT]", "keys, entities, items, actions, components or prefabs"),
    ("inspect", "ENTITY", "print its components"),
    ("save", "FILE", "save the game"),
    ("load", "FILE", "load a save"),
    ("screenshot", "FILE.png", "write the picture"),
    ("hash", "", "print the state hash"),
    ("help", "", "print this; any other line runs as a rule's script"),
];
const LISTS: [&str; 6] = ["keys", "entities", "items", "actions", "components", "prefabs"];
/// An hour of play.
const MAX_TICKS: u64 = 216_000;

fn cause() -> Cause {
    Cause { this: Some(Id::player()), other: Some(Id::player()) }
}

/// The first word of a line, and the rest.
fn split(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}

impl Game {
    /// Runs one line of the console. The reply has what was asked for, and what the game said meanwhile.
    pub fn command(&mut self, line: &str) -> Reply {
        let line = line.trim();
        let (word, rest) = split(line);
        let file = || Some(Path::new(unquoted(rest))).filter(|_| !rest.is_empty()).ok_or("name a file");
        let text = |error: wobble_content::Error| error.to_string();
        match word {
            "" => Ok(String::new()),
            "help" => {
                Ok(COMMANDS.map(|(name, rest, does)| format!("{:<26}{does}", format!("{name} {rest}"))).join("\n"))
            }
            "get" => self.get(rest),
            "list" => self.list(rest),
            "inspect" => self.inspect(unquoted(rest)),
            "hash" => Ok(format!("{:016x}", self.state_hash())),
            "save" => self.save().map_err(text)?.write(file()?).map_err(text).map(|()| format!("saved {rest}")),
            "load" => self.load(&Save::read(file()?).map_err(text)?).map_err(text).map(|()| format!("loaded {rest}")),
            "screenshot" => self.screenshot(file()?),
            "tick" => self.advance(rest).map(|lines| lines.join("\n")),
            _ => self.narrate(|game| game.interfere(line)).map(|lines| lines.join("\n")),
        }
    }

    /// The byte at which the word that [`Game::complete`] completes starts in `line`.
    pub fn last_word_start(line: &str) -> usize {
        line.rfind([' ', '(']).map_or(0, |at| at + 1)
    }

    /// For completion: the words that the last one of `line` could become, sorted.
    pub fn complete(&self, line: &str) -> Vec<String> {
        let start = Self::last_word_start(line);
        let (before, typed) = (&line[..start.saturating_sub(1)], &line[start..]);
        let (world, registry) = (&self.world, &self.world.library().registry);
        let mut words: Vec<&str> = match before.split_whitespace().next() {
            None => COMMANDS.iter().map(|command| command.0).chain(registry.action_names()).collect(),
            Some("list") => LISTS.into(),
            Some("tick") => Button::ALL.map(|(_, name)| name).into(),
            Some("give" | "take") => self.project.manifest.items.keys().map(String::as_str).collect(),
            Some("get" | "set") => world.state.store.iter().map(|(key, _)| key).chain(world.names()).collect(),
            Some(_) => world.names().chain(world.library().prefabs.keys().map(String::as_str)).collect(),
        };
        words.retain(|word| word.starts_with(typed));
        words.sort_unstable();
        words.dedup();
        words.into_iter().map(str::to_owned).collect()
    }

    /// Lets the console's `screenshot` draw. A game knows no renderer itself.
    pub fn set_photographer(&mut self, photographer: Photographer) {
        self.photographer = Some(photographer);
    }

    /// Runs a line that changes the game, and records it.
    pub(super) fn interfere(&mut self, line: &str) -> Reply<()> {
        self.record_event(|| Event::Command(line.to_owned()));
        // Where nothing watches the files, this is the only way to try a missing one again.
        self.scenery.kit.missed.clear();
        let done = match split(line) {
            ("use", name) => self.world.target(unquoted(name), cause()).map(|entity| {
                self.world.signal(Signal::to("use", self.world.id(entity)).by(Id::player()));
            }),
            ("choose", number) => self.choose(number),
            ("set", rest) => (self.check_key(split(rest).1.trim_start_matches(['=', ' '])))
                .map_err(|message| format!("{message} (text needs quotes)"))
                .and_then(|()| self.run_script(line)),
            _ => self.run_script(line),
        };
        self.settle();
        self.world.run_stage(wobble_core::world::Stage::Camera);
        done
    }

    fn run_script(&mut self, line: &str) -> Reply<()> {
        let word = line.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        let known = || {
            COMMANDS
                .iter()
                .map(|command| command.0)
                .chain(["if", "wait"])
                .chain(self.world.library().registry.action_names())
        };
        if !word.is_empty() && !known().any(|name| name == word) {
            return Err(names::unknown("command", word, known()));
        }
        self.world.run_script(&parse_script(&Data::text(line)).map_err(|error| error.message)?, cause());
        let faults: Vec<_> = self.world.problems.drain(..).map(|problem| problem.message).collect();
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
    }

    /// Runs `act`, and tells what a player would have seen come of it.
    fn narrate(&mut self, act: impl FnOnce(&mut Self) -> Reply<()>) -> Reply<Vec<String>> {
        let (captions, scene, ended) =
            (self.world.state.captions.clone(), self.scenery.path.clone(), self.ending.is_some());
        let story_steps = self.story_steps;
        act(self)?;
        let mut lines = Vec::from_iter((scene != self.scenery.path).then(|| format!("[{}]", self.scenery.path)));
        for caption in &self.world.state.captions {
            if !captions.iter().any(|old| old.text == caption.text && old.ticks >= caption.ticks) {
                lines.push(caption.text.clone());
            }
        }
        if self.story_steps != story_steps {
            lines.extend(self.dialogue_lines());
        }
        lines.extend(
            self.ending.iter().filter(|_| !ended).map(|end| format!("{}\n{}", end.title, end.text).trim().to_owned()),
        );
        Ok(lines)
    }

    fn advance(&mut self, words: &str) -> Reply<Vec<String>> {
        let (mut count, mut input, mut lines) = (1, Input::default(), Vec::new());
        for word in words.split_whitespace() {
            match (word.parse::<u64>(), Button::ALL.iter().find(|(_, name)| *name == word)) {
                (Ok(number), _) if number <= MAX_TICKS => count = number,
                (Ok(_), _) => return Err(format!("at most {MAX_TICKS} ticks at a time")),
                (_, Some((button, _))) => input.held.set(*button, true),
                _ => return Err(names::unknown("button", word, Button::ALL.map(|(_, name)| name))),
            }
        }
        for _ in 0..count {
            lines.extend(self.narrate(|game| {
                game.tick(input);
                Ok(())
            })?);
        }
        Ok(lines)
    }

    /// Refuses a lone word that is no key. A rule would read it as 0, but typed here it is a mistake.
    fn check_key(&self, text: &str) -> Reply<()> {
        let store = &self.world.state.store;
        let is_key = text.chars().all(|c| c.is_alphanumeric() || c == '_') && text.starts_with(char::is_alphabetic);
        if is_key && store.get(text).is_none() && !["true", "false"].contains(&text) {
            return Err(names::unknown("key", text, store.iter().map(|(key, _)| key)));
        }
        Ok(())
    }

    fn get(&mut self, text: &str) -> Reply {
        let expr: Expr = text.parse().map_err(|error: wobble_core::data::Mismatch| error.message)?;
        self.check_key(text)?;
        // Asking must change nothing, not even the dice.
        let rng = self.world.state.rng.clone();
        let value = self.world.evaluate(&expr, cause());
        self.world.state.rng = rng;
        value.map(|value| value.to_string())
    }

    fn list(&self, what: &str) -> Reply {
        let (world, library) = (&self.world, self.world.library());
        let describe = |entity| {
            let identity = world.get::<Identity>(entity)?;
            let kinds: Vec<_> = identity.prefab.components.iter().map(|(name, _)| name.as_str()).collect();
            let position = Data::written(&world.position(entity)).ok()?;
            Some(format!("{:<20} {position} {}", identity.label(), kinds.join(" ")).trim_end().to_owned())
        };
        let lines: Vec<String> = match what {
            "" | "keys" => {
                world.state.store.iter().map(|(key, value)| format!("{key} = {}", value.to_data())).collect()
            }
            "entities" => world.each::<Identity>().into_iter().filter_map(describe).collect(),
            "items" => world.state.inventory.iter().map(|(item, count)| format!("{item} x{count}")).collect(),
            "actions" => library.registry.action_names().map(str::to_owned).collect(),
            "components" => library.registry.component_names().map(str::to_owned).collect(),
            "prefabs" => library.prefabs.keys().cloned().collect(),
            _ => return Err(names::unknown("list", what, LISTS)),
        };
        Ok(lines.join("\n"))
    }

    fn inspect(&self, name: &str) -> Reply {
        let (entity, mut lines) = (self.world.target(name, cause())?, Vec::new());
        for component in self.world.library().registry.component_names() {
            lines.extend(self.world.component(entity, component)?.map(|data| format!("{component} = {data}")));
        }
        Ok(lines.join("\n"))
    }

    fn screenshot(&mut self, path: &Path) -> Reply {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err("the file's name must end in .png".to_owned());
        }
        let mut shot = Shot { size: self.size, ..Shot::default() };
        self.show(&mut shot);
        let image = self.photographer.as_mut().ok_or("there is no renderer here")?(&shot, &self.assets)?;
        write_picture(path, &image).map(|()| format!("wrote {}", path.display())).map_err(|error| error.to_string())
    }
}
