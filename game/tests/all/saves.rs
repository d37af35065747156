//! Saves, replays, checkpoints and scenes that remember.

use wobble_core::input::{Button, Input};
use wobble_core::math::Rng;
use wobble_core::picture::Shot;
use wobble_game::{Game, Playback, Replay, Save};

use crate::games::{cellar, edit, files, open, run, text};

/// The state at the end of the cellar's playthrough, on every machine. A commit that changes it says why.
const CELLAR_HASH: &str = "07a6800a728e0e5b";

fn recorded() -> (Game, Replay) {
    let (files, folder) = (cellar(), tempfile::tempdir().unwrap());
    let mut game = open(files.clone());
    game.record().unwrap();
    let printed = run(&mut game, &text(&files, "playthrough.txt"));
    let story = "Took the brass key.\nUnlocked with the brass key.\n[yard.toml]\nYou ring 4 times.\nFree\nSomeone comes with a lantern.";
    assert_eq!(printed, story);
    game.recording().unwrap().write(&folder.path().join("run")).unwrap();
    (game, Replay::read(&folder.path().join("run")).unwrap())
}

fn through_a_file(game: &Game) -> Save {
    let folder = tempfile::tempdir().unwrap();
    game.save().unwrap().write(&folder.path().join("save")).unwrap();
    Save::read(&folder.path().join("save")).unwrap()
}

#[test]
fn the_cellar_replays_to_its_pinned_hash() {
    let (played, replay) = recorded();
    let (mut game, mut playback) = (open(cellar()), Playback::new(replay));
    while playback.step(&mut game).unwrap() {
        // Drawing must leave no trace in the state.
        game.show(&mut Shot::default());
    }
    assert_eq!(game.state_hash(), played.state_hash());
    assert_eq!(format!("{:016x}", game.state_hash()), CELLAR_HASH);
}

#[test]
fn a_replay_names_the_first_tick_that_differs() {
    let mut files = cellar();
    edit(&mut files, "cellar.map", "\"item\" \"brass_key\"", "\"item\" \"brass_key\"\n\"on_taken\" \"set crates = 1\"");
    let (mut game, mut playback) = (open(files), Playback::new(recorded().1));
    let divergence = std::iter::repeat_with(|| playback.step(&mut game)).take(999).find_map(Result::err);
    assert_eq!(divergence.unwrap().tick, 41);
}

#[test]
fn loading_at_any_tick_goes_on_as_if_never_stopped() {
    let (mut games, mut playback) = ([open(cellar()), open(cellar())], Playback::new(recorded().1));
    // Each step checks its hash against the recording of a game that never stopped.
    while playback.step(&mut games[0]).unwrap() {
        if playback.ticks() % 7 == 0 {
            let save = through_a_file(&games[0]);
            games[1].load(&save).unwrap();
            games.swap(0, 1);
        }
    }
    assert!(games[0].ending().is_some());
}

#[test]
fn random_play_with_loads_and_commands_replays() {
    let (mut game, mut rng) = (open(cellar()), Rng::new(3));
    run(&mut game, "tick 5 left");
    game.record().unwrap();
    let mut save = game.save().unwrap();
    for _ in 0..120 {
        match rng.below(8) {
            0 => save = game.save().unwrap(),
            1 => game.load(&save).unwrap(),
            2 => drop(run(
                &mut game,
                rng.pick(&["spawn crate", "change_scene yard.toml", "change_scene cellar.map", "restart"]),
            )),
            _ => {
                let held = [Button::Forward, Button::Use, Button::Jump, Button::Flashlight]
                    .into_iter()
                    .filter(|_| rng.one_in(2))
                    .collect::<Vec<_>>();
                let input = Input { look: [rng.int(-300..=300) as i16, 1], ..Input::holding(held) };
                (0..10).for_each(|_| game.tick(input));
            }
        }
    }
    game.tick(Input::default());
    let (mut again, mut playback) = (open(cellar()), Playback::new(game.recording().unwrap().clone()));
    while playback.step(&mut again).unwrap() {}
    assert_eq!(again.state_hash(), game.state_hash());
}

#[test]
fn a_save_outlasts_edits_to_the_map() {
    let mut game = open(cellar());
    run(&mut game, "use key\nuse gate\ntick 70\ngive coin 2");
    let mut files = cellar();
    let map = text(&files, "cellar.map");
    let mut entities: Vec<_> = map.split("{\n\"classname\"").collect();
    entities[2..].reverse();
    entities.insert(2, " \"thing\"\n\"item\" \"lamp\"\n\"origin\" \"9 9 9\"\n}\n");
    files.0.insert("cellar.map".to_owned(), entities.join("{\n\"classname\"").into_bytes());
    edit(&mut files, "cellar.map", "\"angle\" \"-1\"", "\"mover.slide\" \"0 2 0\"\n\"usable\" \"1\"");
    edit(&mut files, "game.toml", "[keys]", "[keys]\nfresh = 5");
    let mut edited = open(files);
    let closed: f64 = run(&mut edited, "get gate.y").parse().unwrap();
    edited.load(&through_a_file(&game)).unwrap();
    let facts = format!(
        "tick\nget gate.y - {closed}\nget gate_open and not visible(key) and visible(thing)\nget fresh\nlist items"
    );
    assert_eq!(run(&mut edited, &facts), "2\ntrue\n5\ncoin x2");
}

#[test]
fn scenes_remember_and_the_player_takes_their_things_along() {
    let mut game =
        files("player.stats.hp = 9\non_start = 'set visits += 1'", "[[entity]]\nname = 'box'\non_use = 'wait 1; hide'");
    game.0.insert("b.toml".to_owned(), "[[entity]]\nname = 'gate'\nposition = [5, 0, 0]".into());
    let mut game = open(game);
    run(&mut game, "use box\nset player.hp = 4\nchange_scene b.toml gate; wait 0.5; set followed\ntick 90");
    assert_eq!(run(&mut game, "get player.x + ' ' + player.hp + ' ' + followed\nset player.hp = 9"), "5 4 true");
    let back = "change_scene a.toml\nget visible(box)\ntick 60\nget visible(box)\nget player.hp + ' ' + visits";
    assert_eq!(run(&mut game, back), "[a.toml]\ntrue\nfalse\n9 2");
}

#[test]
fn restart_goes_back_to_the_checkpoint_that_a_save_holds() {
    let source = files("on_restarted = 'set again'", "");
    let (mut game, mut loaded) = (open(source.clone()), open(source));
    run(&mut game, "give lamp; checkpoint\ngive rope");
    loaded.load(&through_a_file(&game)).unwrap();
    assert_eq!(run(&mut loaded, "restart\nlist items\nget again"), "lamp x1\ntrue");
}

#[test]
fn a_bad_scene_or_save_leaves_the_game_untouched() {
    let mut source = files("", "");
    source.0.insert("b.json".to_owned(), r#"{"entities":[{"parent":0}]}"#.into());
    let (mut game, folder) = (open(source), tempfile::tempdir().unwrap());
    let (before, path) = (game.state_hash(), folder.path().join("save"));
    game.command("change_scene b.json").unwrap();
    assert!(game.take_problems()[0].message.contains("b.json:1: parents form a cycle"));
    game.save().unwrap().write(&path).unwrap();
    let good = std::fs::read_to_string(&path).unwrap();
    for (bad, message) in [
        (good[..good.len() / 2].to_owned(), "not a whole Wobble save"),
        (good.replace("\"version\":1", "\"version\":2"), "is version 2"),
        (good.replace("a.toml", "gone.toml"), "a scene that this game lacks"),
        ("{}".to_owned(), "not a Wobble save"),
    ] {
        std::fs::write(&path, bad).unwrap();
        let error = game.command(&format!("load {}", path.display())).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(game.state_hash(), before);
}

#[test]
fn a_shot_has_the_level_its_things_and_the_flashlight() {
    let (mut game, mut shot) = (open(cellar()), Shot::default());
    run(&mut game, "tick");
    game.show(&mut shot);
    let (meshes, shadows) = (shot.instances.len(), shot.sprites.len());
    assert!(meshes >= 3 && shadows == 1 && shot.lights.is_empty() && shot.fog.is_some(), "{meshes} {shadows}");
    run(&mut game, "use key\ntick flashlight");
    game.show(&mut shot);
    assert_eq!((shot.instances.len(), shot.sprites.len()), (meshes - 1, 0));
    assert_eq!(shot.lights[0].position, shot.camera.position);
}
