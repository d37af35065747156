use std::fs;

use serde_json::Value;

use super::machine::{Machine, Running, agree, eventually, until};
use super::view::CLEAR;

fn with_a_game() -> Option<Machine> {
    let machine = Machine::start()?;
    let floor = "v -30 0 -30 1 0 0\nv -30 0 30 0 1 0\nv 30 0 30 0 0 1\nv 30 0 -30 1 1 1\nf 1 2 3 4\n";
    let game = "title = 'Test'\nscene = 'yard.toml'\non_pressed = 'set presses += 1'\n[keys]\npresses = 0\ntyped = 0\n";
    let yard = "level = 'floor.obj'\n[[entity]]\nposition = [0, 1, -6]\nmodel = 'pyramid.obj'\n";
    for (name, text) in [("floor.obj", floor), ("game.toml", game), ("yard.toml", yard)] {
        fs::write(machine.path(name), text).unwrap();
    }
    Some(machine)
}

/// Focuses the window, and waits until the game has taken the pointer.
fn take_the_pointer(machine: &Machine) -> String {
    let window = machine.window("Test");
    machine.xdotool(&format!("windowfocus {window}"));
    until("the pointer is captured", || is_captured(machine));
    window
}

fn is_captured(machine: &Machine) -> bool {
    machine.xdotool("mousemove 201 150 sleep 0.1 getmouselocation").starts_with("x:200 y:150")
}

/// Runs a line in the game's console, and waits until it has been run.
fn command(machine: &Machine, words: &str) {
    let enter = |line: &str| {
        let keys: Vec<_> = line.chars().map(|key| if key == ' ' { "space".into() } else { key.to_string() }).collect();
        machine.xdotool(&format!("key {} Return", keys.join(" ")));
    };
    machine.xdotool("key F12");
    until("the console lets the pointer go", || !is_captured(machine));
    [words, "save mark"].into_iter().for_each(enter);
    until("the console has run the line", || fs::remove_file(machine.path("mark")).is_ok());
    machine.xdotool("key Escape");
    until("the game goes on", || is_captured(machine));
}

/// Closes the game, checks that its recording replays without a window to the same end, and returns that.
fn replayed(machine: &Machine, game: Running) -> Value {
    game.ask_to_end();
    let played = machine.result(game);
    assert_eq!(machine.run(&mut machine.wobble("play . --headless --replay run.json", "none")), played);
    played
}

fn check_play(renderer: &str) {
    let Some(machine) = with_a_game() else { return };
    let game =
        machine.spawn(&mut machine.wobble(&format!("play . --json --record run.json --renderer {renderer}"), "none"));
    let window = take_the_pointer(&machine);
    for gesture in ["keydown w sleep 0.3 keyup w", "mousemove_relative 60 0"] {
        let before = machine.picture();
        machine.xdotool(gesture);
        until(&format!("`{gesture}` changes the view"), || machine.picture() != before);
    }
    machine.xdotool("click 1");
    command(&machine, "set typed 7");

    let root = machine.xdotool("search --maxdepth 0 --name ^$");
    for (away, back) in [
        ("key Escape".into(), "key Return".into()),
        (format!("windowfocus {root}"), format!("windowfocus {window} sleep 0.1 key Escape")),
    ] {
        machine.xdotool(&away);
        until(&format!("`{away}` pauses and lets the pointer go"), || !is_captured(&machine));
        machine.xdotool(&back);
        until("the game goes on", || is_captured(&machine));
    }
    let played = replayed(&machine, game);
    assert_eq!(played["keys"], serde_json::json!({ "presses": 2, "typed": 7 }), "W and the click, but no menu's keys");
    assert_eq!(machine.read("log").contains("device"), renderer == "gpu");
}

#[test]
fn a_game_is_played_and_recorded_in_software() {
    check_play("soft");
}

#[test]
fn a_game_is_played_and_recorded_on_the_gpu() {
    check_play("gpu");
}

#[test]
fn a_device_that_is_lost_in_play_gives_way_to_software_and_the_game_goes_on() {
    let Some(machine) = with_a_game() else { return };
    machine.trust_the_stand_in();
    machine.run(&mut machine.wobble("play . --headless --screenshot still.png", "none"));
    let still = image::open(machine.path("still.png")).unwrap().into_rgb8();
    let game = machine.spawn(&mut machine.wobble("play . --json --record run.json", "lose"));
    machine.window("Test");
    machine.xdotool("mousemove 200 150 key q");
    until("a notice shows over the same picture", || {
        let picture = machine.picture();
        machine.read("log").contains("frame 300") && agree(&picture, &still, CLEAR) && !agree(&picture, &still, 0..30)
    });
    assert_eq!(machine.read("stderr").matches("drawing in software from here on").count(), 1);
    let played = replayed(&machine, game);
    assert!(played["keys"]["presses"] == 1 && played["ticks"].as_u64() >= Some(300), "{played}");
}

#[test]
fn settings_and_saves_outlast_the_run() {
    let Some(machine) = with_a_game() else { return };
    let keys = |keys: &str| machine.xdotool(&format!("key --delay 150 {keys}"));
    let file = |name| {
        let mut games = fs::read_dir(machine.path(".local/share/wobble")).into_iter().flatten().flatten();
        fs::read_to_string(games.next()?.path().join(name)).ok()
    };
    let game = machine.spawn(&mut machine.wobble("play . --json --renderer soft", "none"));
    machine.xdotool(&format!("windowfocus {}", machine.window("Test")));
    until("the title shows", || machine.picture().iter().any(|&channel| channel > 0));
    // Options, Controls, the first action, J; then back to New game.
    keys("Down Return Up Up Return Return j Escape Escape Up Return");
    let settings = eventually("the settings are written", || file("settings.toml"));
    assert!(settings.contains(r#"forward = ["j""#) && settings.contains(r#"renderer = "auto""#), "{settings}");
    take_the_pointer(&machine);
    keys("w j Escape Down Down Return");
    eventually("the game is saved", || file("save.json"));
    drop(game);
    until("the window has gone", || machine.picture().iter().all(|&channel| channel == 0));

    let game = machine.spawn(&mut machine.wobble("play . --json --renderer soft", "none"));
    until("the title shows", || machine.picture().iter().any(|&channel| channel > 0));
    machine.xdotool(&format!("windowfocus {} key Return", machine.window("Test")));
    take_the_pointer(&machine);
    game.ask_to_end();
    assert_eq!(machine.result(game)["keys"]["presses"], 1);
}

#[test]
fn a_pack_that_is_named_by_its_meta_file_opens_on_its_title() {
    let Some(machine) = Machine::start() else { return };
    for line in ["new game", "pack game -o site"] {
        machine.run(&mut machine.wobble(line, "none"));
    }
    let game = machine.spawn(&mut machine.wobble("play site/meta.json --json --renderer soft", "none"));
    until("a picture shows", || machine.picture().iter().any(|&channel| channel > 0));
    game.ask_to_end();
    assert_eq!(machine.result(game)["ticks"], 0);
}

/// A server that resets when it is left alone fails only some starts. One that ends then fails them all.
#[test]
fn opening_a_window_never_leaves_the_x_server_without_a_client() {
    let Some(machine) = Machine::start_with("-terminate") else { return };
    fs::write(machine.path("yard.toml"), "[[entity]]\nmodel = 'pyramid.obj'\n").unwrap();
    assert_eq!(machine.run(&mut machine.wobble("play yard.toml --renderer soft --ticks 2", "none"))["ticks"], 2);
}
