//! Stories and sound inside a game.

use std::fs;
use std::process::Command;
use std::sync::Arc;

use tempfile::TempDir;
use wobble_content::files::Folder;
use wobble_content::images::encode_png;
use wobble_content::sound::{Sound, encode_wav};
use wobble_core::input::{Button, Input};
use wobble_core::math::Rng;
use wobble_core::picture::{Shot, Size};
use wobble_game::{Game, Options, Playback, Save};

const SCENE: &str = r#"
[[entity]]
name = "keeper"
talk = { knot = "keeper" }
on_story_end = "set talks += 1"
on_alarm = "set alarmed = true"
"#;

const STORY: &str = r#"EXTERNAL give(item)
EXTERNAL has(item)
EXTERNAL signal(name)
EXTERNAL end_game(title)
VAR trust = 2
== keeper
{has("key"): You have it.|Who is it?} # speaker: Keeper # portrait: face.png # sound: low.wav
- (ask)
+ [The key] Take it, {RANDOM(1, 99)}.
  ~ give("key")
  ~ trust++
  Trust is {trust}. -> ask
+ [Shout]
  ~ signal("alarm")
  -> END
+ {trust > 99} [Stay] Goodbye.
  ~ end_game("Stayed")
  -> END
"#;

fn folder(scene: &str, story: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("game.toml", b"scene = 'room.toml'\nstory = 'story.ink'");
    write("room.toml", scene.as_bytes());
    write("story.ink", story.as_bytes());
    write("face.png", &encode_png(1, 1, &[255, 0, 0]));
    write("low.wav", &encode_wav(44100, &[[100; 2]; 2000]));
    write("high.wav", &encode_wav(44100, &[[8000; 2]; 2000]));
    folder
}

fn open(folder: &TempDir) -> Game {
    Game::open(Arc::new(Folder::new(folder.path())), Options::default()).unwrap()
}

#[test]
fn a_story_shares_the_store_and_calls_actions() {
    let mut game = open(&folder(SCENE, STORY));
    for (line, reply) in [
        ("get trust", "2"),
        ("use keeper", "Keeper: Who is it?\n1: The key\n2: Shout"),
        ("set trust 100", ""),
        ("choose 1", "Take it, "),
        ("get has(key)", "false"),
        ("choose", "Trust is 101.\n1: The key\n2: Shout\n3: Stay"),
        ("choose 2", ""),
        ("get alarmed and talks == 1 and trust == 101", "true"),
        ("use keeper", "Keeper: You have it."),
        ("choose 3", "Goodbye."),
        ("choose", "Stayed"),
    ] {
        let found = game.command(line).unwrap();
        assert!(found.starts_with(reply) && found.is_empty() == reply.is_empty(), "{line}: {found}");
    }
    assert_eq!((game.dialogue().is_none(), game.take_problems()), (true, vec![]));
}

#[test]
fn saves_replays_and_resolutions_agree_all_through_a_conversation() {
    let folder = folder(SCENE, STORY);
    let (mut game, mut loaded, mut rng) = (open(&folder), open(&folder), Rng::new(1));
    let file = folder.path().join("save");
    game.record().unwrap();
    for tick in 0..1500 {
        if tick % 37 == 0 {
            game.save().unwrap().write(&file).unwrap();
            loaded.load(&Save::read(&file).unwrap()).unwrap();
        }
        let input = Input::holding([Button::Use, Button::Back].into_iter().filter(|_| rng.one_in(12)));
        let pointer = rng.one_in(9).then(|| [280, 120 + rng.below(40)]);
        for (game, size, scale) in [(&mut game, Size::LOW, 1), (&mut loaded, Size::HIGH, 2)] {
            if game.dialogue().is_none() {
                game.command("use keeper").unwrap();
            }
            game.show(&mut Shot { size, ..Shot::default() });
            if let Some(pixel) = pointer {
                game.point_at(pixel.map(|at| at * scale));
            }
            game.tick(input);
        }
        assert_eq!(game.state_hash(), loaded.state_hash(), "tick {tick}");
    }
    assert_eq!(game.command("get talks > 1 and count(key) > 1").unwrap(), "true");

    let (mut again, mut playback) = (open(&folder), Playback::new(game.recording().unwrap().clone()));
    while playback.step(&mut again).unwrap() {}
    assert_eq!(again.state_hash(), game.state_hash());
}

#[test]
fn a_save_outlives_an_edit_of_the_story() {
    let (before, after) = (folder(SCENE, STORY), folder(SCENE, &STORY.replace("[The key]", "[A key]")));
    let mut game = open(&before);
    for line in ["use keeper", "choose 1", "choose"] {
        game.command(line).unwrap();
    }
    let mut edited = open(&after);
    edited.load(&game.save().unwrap()).unwrap();
    assert_eq!(edited.dialogue().unwrap().text, "You have it.");
    assert_eq!(edited.command("get trust").unwrap(), "3");
}

#[test]
fn a_variable_that_an_edit_gives_another_type_starts_afresh() {
    let game = open(&folder(SCENE, STORY));
    let later = folder(SCENE, "VAR trust = \"none\"\n== keeper\n~ trust += \"!\"\n{trust}\n-> END");
    let mut edited = open(&later);
    edited.load(&game.save().unwrap()).unwrap();
    assert_eq!(edited.command("use keeper").unwrap(), "none!");
}

#[test]
fn a_pursuer_waits_until_a_conversation_is_over() {
    let chase = "[[entity]]\ncollider.shape.box = [40, 1, 40]\nposition = [0, -0.5, 0]\n\
        [[entity]]\nposition = [0, 0, 3]\nactor = true\non_catch = 'say Caught.'";
    let mut game = open(&folder(&format!("{SCENE}{chase}"), STORY));
    let replies = ["tick 20", "use keeper", "tick 300", "choose 2", "tick 300"].map(|line| game.command(line).unwrap());
    assert_eq!(replies.map(|reply| reply.contains("Caught.")), [false, false, false, false, true]);
}

#[test]
fn check_finds_a_storys_missing_files_and_actions() {
    let folder = folder(SCENE, &STORY.replace("face.png", "fase.png").replace("give", "giev"));
    let findings = wobble_game::check(Arc::new(Folder::new(folder.path())), &Options::default(), |_, _| {});
    let found: Vec<_> = findings.errors.iter().map(|error| (error.line, error.message.rsplit(' ').next())).collect();
    assert_eq!(found, [(Some(1), Some("`give`?")), (Some(7), Some("`face.png`?"))]);
    assert_eq!(findings.warnings, []);
}

#[test]
fn a_headless_game_writes_its_mix_and_keeps_its_hash() {
    let scene = "[[entity]]\nname = 'pump'\nsound = { file = 'high.wav', range = 0 }\n\
        on_start = '''\nmusic low.wav 0\nwait 0.5\nhide\nwait 0.25\nplay_sound high.wav volume=0.5\n'''";
    let (folder, out) = (folder(scene, STORY), tempfile::tempdir().unwrap());
    let play = |more: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wobble"));
        command
            .current_dir(out.path())
            .args(["play", "--headless", "--renderer", "soft"])
            .arg(folder.path())
            .args(more);
        let output = command.output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    assert_eq!(play(&["--sound", "mix.wav"]), play(&[]));
    let mix: Vec<_> = Sound::load(&Folder::new(out.path()), "mix.wav").unwrap().stream().collect();
    assert_eq!(mix.len(), 44100);
    assert_eq!([15, 40, 46, 55].map(|tick| mix[tick * 735][0]), [8100, 100, 4100, 100]);
}

#[test]
fn comfort_draws_a_finer_level_and_keeps_the_hash() {
    let folder = folder("level = 'floor.obj'", STORY);
    fs::write(folder.path().join("floor.obj"), "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nf 1 2 3 4").unwrap();
    let triangles = |game: &mut Game| -> usize {
        let mut shot = Shot::default();
        game.show(&mut shot);
        shot.instances.iter().map(|instance| game.assets().meshes.get(instance.mesh).unwrap().triangle_count()).sum()
    };
    let (mut usual, mut fine) = (open(&folder), open(&folder));
    let count = triangles(&mut usual);
    fine.set_comfort(true);
    let refined = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        fine.update();
        triangles(&mut fine) > 2 * count
    });
    assert!(refined);
    assert_eq!(fine.command("tick 60 forward"), usual.command("tick 60 forward"));
    assert_eq!(fine.state_hash(), usual.state_hash());
    fine.set_comfort(false);
    assert_eq!(triangles(&mut fine), count);
}
