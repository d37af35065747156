//! Rules, actions and the messages about mistakes in them.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wobble_content::files::{Files, Folder};
use wobble_core::data::Data;
use wobble_core::input::Input;
use wobble_core::logic::parse_script;
use wobble_game::{Game, Options, check};

use crate::games::{files, open, run};

#[track_caller]
fn check_play(scene: &str, lines: &str, printed: &str) {
    let mut game = open(files("[keys]\nlog = ''\n[prefab.imp]\nstats.hp = 3\non_start = \"set log += 'i'\"", scene));
    assert_eq!(run(&mut game, lines), printed);
}

#[track_caller]
fn check_refused(scene: &str, message: &str) {
    let error = Game::open(Arc::new(files("", scene)), Options::default()).err().expect("it opened").to_string();
    assert!(error.starts_with(message), "{error}");
}

#[test]
fn a_prefab_turns_and_stretches_all_that_is_made_of_it() {
    let manifest = "[prefab.rock]\nscale = 2\nrotation = 90\n[prefab.slab]\nprefab = 'rock'\nscale = [1, 0.5, 1]";
    let scene = "[[entity]]\nname = 'big'\nprefab = 'rock'\nscale = 3\n[[entity]]\nname = 'tip'\nparent = 'big'\nposition = [0, 0, -1]";
    let mut game = open(files(manifest, scene));
    assert_eq!(run(&mut game, "get floor(tip.x + 0.5)\nspawn slab"), "-6");
    game.load(&game.save().unwrap()).unwrap();
    assert_eq!(run(&mut game, "get slab.transform.scale"), "[1, 0.5, 1]");
}

#[test]
fn blenders_numbered_names_have_stats_and_fields() {
    let scene =
        "[[entity]]\nname = 'Cube.001'\nlight = true\non_start = 'set Cube.001.hp = 2; tween Cube.001.light.range 3 0'";
    check_play(scene, "get Cube.001.hp + Cube.001.light.range", "5");
}

#[test]
fn the_console_refuses_what_would_do_nothing_or_the_wrong_thing() {
    let mut game = open(files("", "[[entity]]\nname = 'old gate'\ndoor = true"));
    assert!(game.command("set mood angry").unwrap_err().ends_with("(text needs quotes)"));
    assert!(game.command("move 'old gate' by=[0, 1, 0]").unwrap_err().contains("move a parent"));
    assert_eq!(run(&mut game, "set mood 'angry'\nset copy mood\nuse\t'old gate'\nget copy"), "angry");
}

#[test]
fn a_scene_that_cannot_be_entered_leaves_the_player_free() {
    let mut files = files("", "on_leave = 'lock_input; fade out 0; change_scene b.toml'");
    files.0.insert("b.toml".to_owned(), b"[[broken".to_vec());
    let mut game = open(files);
    game.command("signal leave").unwrap();
    let state = &game.world().state;
    assert_eq!((game.scene(), state.input_locked, state.fade.level), ("a.toml", false, 0));
    assert!(game.take_problems()[0].message.contains("b.toml:1"));
}

#[test]
fn a_missing_file_is_looked_for_once_and_again_when_it_appears() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("game.toml", "scene = 'a.toml'");
    write(
        "a.toml",
        "[[entity]]\nname = 'rock'\nmodel = 'old.obj'\non_start = \"set rock.model.file = 'new' + '.obj'\"",
    );
    write("old.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    let files = Arc::new(Folder::new(folder.path()));
    let mut game = Game::open(files.clone(), Options::default()).unwrap();
    assert!(game.take_problems()[0].message.starts_with("`new.obj` was not found"));
    game.tick(Input::default());
    assert_eq!((game.take_problems(), game.refresh()), (vec![], false));

    write("new.obj", &files.read_text("old.obj").unwrap());
    game.tick(Input::default());
    assert!(!game.world().models.contains_key("new.obj"));
    assert!(game.refresh() && game.world().models.contains_key("new.obj"));

    for _ in 0..2 {
        game.command("play_sound gone.wav").unwrap();
        assert!(game.take_problems()[0].message.starts_with("`gone.wav` was not found"));
    }
}

#[test]
fn completion_tells_where_the_last_word_starts() {
    let game = open(files("keys.coins = 1", ""));
    assert_eq!(game.complete("hel"), ["help"]);
    assert_eq!(game.complete("get abs(coi"), ["coins"]);
    assert_eq!(wobble_game::Game::last_word_start("get abs(coi"), 8);
}

#[test]
fn an_endless_chain_of_spawns_has_a_short_path() {
    let mut game = open(files("[prefab.cell]\non_start = 'spawn cell'", ""));
    game.command("spawn cell").unwrap();
    assert!(game.take_problems()[0].message.ends_with("cut: start cell -> start cell -> ..."));
}

#[test]
fn a_space_pasted_from_a_web_page_is_named() {
    check_refused("\nlight\u{a0}= true", "a.toml:2: this line has a no-break space");
}

#[test]
fn expressions_have_the_usual_precedence() {
    let mut game = open(files("", ""));
    for (text, value) in [
        ("1 + 2 * 3 - -1", "8"),
        ("7 / 2", "3.5"),
        ("-7 % 3", "2"),
        ("100000 * 100000", "2147483647"),
        ("not 1 > 2 and (false or 0.5 == 1 / 2)", "true"),
        ("'a' + 1 + 2", "a12"),
        ("'it's' == \"it's\"", "true"),
        ("true or 1 / 0", "true"),
        ("max(floor(-1.5), abs(-1)) + never_set", "1"),
        ("chance(1) and not chance(0) and random(4, 4) == 4", "true"),
    ] {
        assert_eq!(game.command(&format!("get {text}")).as_deref(), Ok(value), "{text}");
    }
    assert_eq!(game.command("get 1 / 0").unwrap_err(), "division by zero");
    assert!(game.command(&format!("get {}1", "(".repeat(100_000))).unwrap_err().contains("at most 200 terms"));
}

#[test]
fn a_key_keeps_its_type() {
    let mut game = open(files("keys.coins = 1", ""));
    assert!(game.command("set coins 'many'").unwrap_err().contains("holds a number"));
    assert!(game.command("get coin").unwrap_err().contains("did you mean `coins`"));
    assert_eq!(run(&mut game, "set coins *= 1.5\nlist"), "coins = 1.5");
}

#[test]
fn the_target_answers_first_then_the_scene_then_what_they_raised() {
    let scene = r#"
        on_use = "set log += 's'"
        on_Later = "set log += 'l'"
        [[entity]]
        rule = { on = "use lever", do = "set log += 'w'" }
        on_use = "set log += 'never'"
        [[entity]]
        name = "lever"
        rule = [{ on = "use", do = "signal later; set log += '1'" }, { on = "use", do = "set log += '2'", once = true }]
    "#;
    check_play(scene, "use lever\nuse lever\nget log", "12swl1swl");
}

#[test]
fn scripts_wait_inside_branches_and_go_on_after_them() {
    let scene = r#"on_start = """
        if false { stop } else if true {
            wait 0.5    # 30 ticks
            set log += 'a'
        }
        wait until go; set log += 'b'
        wait for ping
        set log += 'c'; stop; set log += 'never'
    """"#;
    check_play(
        scene,
        "tick 29\nget '>' + log\ntick\nget log\nset go\ntick\nget log\nsignal ping\nget log",
        ">\na\nab\nabc",
    );
}

#[test]
fn a_signal_wakes_only_the_scripts_that_wait_for_its_subject_oldest_first() {
    let scene = r#"
        [[entity]]
        name = "a"
        tag = "bell"
        on_start = "wait for ring self; set log += '1'; wait for ring a; set log += '2'"
        [[entity]]
        name = "b"
        on_start = "wait for ring bell; set log += '3'"
        [[entity]]
        on_start = "wait for ring; set log += '4'; wait for got coin; set log += '5'"
        [[entity]]
        name = "c"
        on_start = "wait for ring self; set log += '6'"
    "#;
    check_play(scene, "signal ring a\nget log\nsignal ring b\ngive key\nget log", "134\n134");
    check_play(scene, "signal ring c\nsignal ring a\nsignal ring a\nsignal ring a\ngive coin\nget log", "461325");
}

#[test]
fn a_story_can_call_the_functions_on_numbers() {
    let mut game = files("story = 's.ink'", "");
    game.0.insert("s.ink".to_owned(), "EXTERNAL abs(a)\n== sum\nIt is {abs(-3)}.\n-> END".into());
    assert_eq!(run(&mut open(game), "start_story sum"), "It is 3.");
}

#[test]
fn actions_change_the_world() {
    let scene = r#"
        environment.fog = [2, 10]
        [[entity]]
        name = "lamp"
        light = true
        position = [1, 0, 0]
        on_arrived = "say 'There at {self.y}.'"
        [[entity]]
        name = "shade"
        parent = "lamp"
    "#;
    check_play(scene, "move lamp by=0,2,0 seconds=1\ntick 30\nget shade.y\ntick 30", "1\nThere at 2.");
    check_play(scene, "light lamp off\nget lamp.light.on\ntoggle lamp\nget lamp.light.on", "false\ntrue");
    check_play(
        scene,
        "light lamp intensity=3 colour=#ff0000 seconds=1\ntick 30\nget lamp.light.intensity\ntick 30\nget lamp.light.colour",
        "2\n[255, 0, 0]",
    );
    check_play(
        scene,
        "fog 4 20 1\ntick 30\nget scene.environment.fog.end\nfog none\ntick 9\nget scene.environment.fog == ''",
        "15\ntrue",
    );
    check_play(scene, "hide_object lamp\nget visible(shade)\ndespawn lamp\nget exists(shade)", "false\nfalse");
    check_play(
        scene,
        "spawn imp lamp\nspawn imp [0, 3, 0] tag=boss\nset boss.hp -= 1\nget log + imp.hp + boss.hp + boss.y",
        "ii323",
    );
    check_play(
        scene,
        "teleport lamp 3,0,4\nget distance(shade, scene)\ngive coin (2 + 3)\ntake coin 2\nlist items",
        "5\ncoin x3",
    );
    check_play(scene, "tween lamp.light.range 0 2\ntick 60\nget lamp.light.range", "4");
    check_play("on_start = [{ give = 'a' }, { give = { item = 'b', count = 2 } }]", "list items", "a x1\nb x2");
}

#[test]
fn a_door_wants_its_key() {
    let scene = "[[entity]]\nname = 'door'\ndoor.key = 'old_key'\n[[entity]]\nname = 'key'\nitem = 'old_key'";
    let printed = "It is locked.\nTook old key.\nUnlocked with old key.\ntrue";
    check_play(scene, "use door\nuse key\nuse key\nuse door\nget door.mover.open and not has(old_key)", printed);
}

#[test]
fn an_endless_chain_is_reported_with_its_path() {
    let mut game = open(files("", "on_ping = 'signal pong; signal pong'\non_pong = 'signal ping'"));
    game.command("signal ping").unwrap();
    let problems: Vec<_> = game.take_problems().iter().map(ToString::to_string).collect();
    assert_eq!(problems, ["a.toml:1: an endless chain of signals was cut: ping -> pong -> ping -> ..."]);
    let mut game = open(files("", "on_arrive = 'change_scene a.toml'"));
    assert!(game.take_problems()[0].message.contains("without end"));
}

#[test]
fn a_failing_statement_is_reported_and_passed_over() {
    let mut game = open(files("", "on_start = '''\nlock_input\nhide scen\nunlock_input'''"));
    assert_eq!(game.take_problems()[0].to_string(), "a.toml:3: hide: unknown entity `scen`; did you mean `scene`?");
    assert!(!game.world().state.input_locked);
}

#[test]
fn mistakes_have_a_line_and_a_suggestion() {
    check_refused(
        "[[entity]]\n\nlight.color = '#ffffff'",
        "a.toml:3: light: unknown field `color`; did you mean `colour`?",
    );
    check_refused(
        "[[entity]]\nlight.kind = 'spott'",
        "a.toml:2: light: kind: unknown choice `spott`; did you mean `spot`?",
    );
    check_refused(
        "on_start = '''\nwait 1\n\nplay_soud a.wav'''",
        "a.toml:4: unknown action `play_soud`; did you mean `play_sound`?",
    );
    check_refused("on_start = 'say It is locked now'", "a.toml:1: say: too many values");
    check_refused("[[rule]]\non = 'start'\nif = 'a = 1'", "a.toml:3: use `==` to compare");
    check_refused("[[rule]]\non = 'start'\ndoo = ''", "a.toml:3: unknown field `doo`; did you mean `do`?");
    check_refused("[[entity]]\nmodel = 'nothing.obj'", "a.toml:2: `nothing.obj` was not found");
    check_refused("[[entity]]\nprefab = 'plyer'", "a.toml:2: unknown prefab `plyer`; did you mean `player`?");
}

#[test]
fn check_follows_scenes_and_looks_every_name_up() {
    let mut game = files("keys.power = false", "on_start = 'change_scene B.toml at=doorr; signal ring'");
    let other = "on_rang = 'if powr { open gat }'\n[[entity]]\nname = 'gate'\nligth = true\n[[entity]]\nname = 'door'\ntalk = 'hello'";
    game.0.insert("b.toml".to_owned(), other.into());
    let findings = check(Arc::new(game), &Options::default(), |_, _| {});
    let lines = |list: &[wobble_content::Error]| list.iter().map(ToString::to_string).collect::<Vec<_>>();
    let errors = [
        "a.toml:1: unknown entrance `doorr`; did you mean `door`?",
        "b.toml:1: unknown entity `gat`; did you mean `gate`?",
        "b.toml:7: unknown knot `hello`",
    ];
    let warnings = [
        "a.toml:1: `B.toml` differs in letter case from `b.toml`; spell them alike, or other tools on Linux will not find it",
        "b.toml:1: no rule raises it: unknown signal `rang`; did you mean `ring`?",
        "b.toml:1: nothing sets it: unknown key `powr`; did you mean `power`?",
        "b.toml:4: unknown component `ligth`; did you mean `light`?",
    ];
    assert_eq!(
        (lines(&findings.errors), lines(&findings.warnings)),
        (errors.map(Into::into).into(), warnings.map(Into::into).into())
    );
    let clean = check(Arc::new(crate::games::cellar()), &Options::default(), |_, _| {});
    assert_eq!((clean.errors, clean.warnings, clean.scenes.len()), (vec![], vec![], 2));
}

fn script() -> impl Strategy<Value = String> {
    let words = "if else set wait until for say move spawn imp tween fog player self a a.b player.transform.scale = += { } ( ) [ ] ; , ' \" \\ \n - / 0 1.5 99999 é random( # turn despawn restart checkpoint";
    prop::collection::vec(prop::sample::select(words.split(' ').collect::<Vec<_>>()), 0..9)
        .prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_script_is_refused_or_survives_a_save(scripts in prop::collection::vec(script(), 40)) {
        let mut game = open(files("prefab.imp.stats.hp = 1", ""));
        for script in &scripts {
            if let Ok(steps) = parse_script(&Data::text(script)) {
                prop_assert_eq!(Data::exact(&steps).unwrap().read_exact(), Ok(steps));
                game.command(script).ok();
                game.command("tick").unwrap();
            }
        }
        let hash = game.state_hash();
        game.load(&game.save().unwrap()).unwrap();
        prop_assert_eq!(game.state_hash(), hash);
    }
}
