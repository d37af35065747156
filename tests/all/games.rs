//! `wobble play --headless`, `wobble repl`, and scenes in `convert`, `inspect` and `render`.

use std::fs;
use std::path::PathBuf;

use crate::desk::{Desk, expect, refuses};

fn cellar(name: &str) -> String {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/cellar").join(name).display().to_string()
}

#[test]
fn a_piped_session_becomes_a_replay_with_the_same_hashes_on_any_threads() {
    let (desk, game) = (Desk::empty(), cellar(""));
    let typed = fs::read_to_string(cellar("playthrough.txt")).unwrap() + "hash\r\n";
    let session = expect(&mut desk.typing(&["repl", &game, "--record", "run"], &typed), 0);
    let replay = |more: &[&str]| desk.json(&[&["play", &game, "--headless", "--replay", "run"], more].concat(), 0);
    let whole = replay(&[]);
    assert_eq!(String::from_utf8(session.stdout).unwrap().lines().last(), whole["state_hash"].as_str());
    assert_eq!((&whole["ending"], &whole["keys"]["crates"]), (&"Free".into(), &4.into()));
    let early = replay(&["--ticks", "30", "--threads", "1", "--simd", "scalar"]);
    assert_eq!(early, replay(&["--ticks", "30", "--threads", "3"]));
    assert_ne!(early["frame_hash"], whole["frame_hash"]);

    let other = expect(&mut desk.wobble(&["play", &cellar("yard.toml"), "--headless", "--replay", "run"]), 1);
    assert!(String::from_utf8_lossy(&other.stderr).contains("diverges at tick 1:"));
}

#[test]
fn the_console_saves_loads_takes_pictures_and_names_a_failing_line() {
    let desk = Desk::empty();
    let typed = "\u{feff}set crates 3\nsave my save\nset crates 4\nlod x\nload my save\nget crates\nscreenshot a.png\n";
    let output = expect(&mut desk.typing(&["repl", &cellar(""), "--size", "160x120"], typed), 1);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "saved my save\nloaded my save\n3\nwrote a.png\n");
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 4: unknown command `lod`; did you mean `load`?"));
    assert_eq!(image::open(desk.path("a.png")).unwrap().width(), 160);
}

#[test]
fn a_file_that_could_not_be_written_is_refused_before_anything_is_played() {
    let (desk, game) = (Desk::with(&[("folder/run", "mine")]), cellar(""));
    for (arguments, reason) in [
        ("repl --record gone/run", "gone/run: cannot be written"),
        ("repl --record folder", "not a regular file"),
        ("play --headless --record folder/run --screenshot gone/a.png", "gone/a.png: cannot be written"),
        ("play --headless --ticks 9999999999 --sound a.wav", "at most an hour"),
    ] {
        refuses(desk.typing(&arguments.split(' ').collect::<Vec<_>>(), "save played").arg(&game), reason);
    }
    assert!(!desk.path("played").exists() && desk.read("folder/run") == "mine");
    assert_eq!(desk.path("folder").read_dir().unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_count_of_threads_reaches_the_baker() {
    use std::io::{Read, Write};
    use std::process::Stdio;

    let desk = Desk::empty();
    let [few, many] = ["--threads=1", "--threads=41"].map(|threads| {
        let mut repl = desk.wobble(&["repl", &cellar(""), threads]);
        let mut repl = repl.env("WOBBLE_CACHE", "off").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        // Once it answers, the level is baked. Nothing has been drawn, so no renderer has threads.
        repl.stdin.as_ref().unwrap().write_all(b"hash\n").unwrap();
        repl.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let count = fs::read_dir(format!("/proc/{}/task", repl.id())).unwrap().count();
        assert!(repl.wait().unwrap().success());
        count
    });
    assert_eq!(many, few + 40);
}

#[test]
fn a_scene_converts_around_the_three_forms_and_is_drawn() {
    let (desk, yard) = (Desk::empty(), cellar("yard.toml"));
    let run = |arguments: &[&str]| desk.json(arguments, 0);
    for pair in [&yard, "a.json", "a.vscn", "a.toml", "b.json"].windows(2) {
        run(&["convert", pair[0], pair[1]]);
    }
    assert_eq!(desk.read("a.json"), desk.read("b.json"));
    assert_eq!(run(&["inspect", "a.vscn"])["entities"], 5);
    run(&["render", &yard, "-o", "yard.png"]);
    let picture = image::open(desk.path("yard.png")).unwrap().to_rgb8();
    assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 20);
}
