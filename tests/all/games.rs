//! `wobble play --headless`, `wobble repl`, and scenes in `convert`, `inspect` and `render`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

fn cellar(name: &str) -> String {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/cellar").join(name).display().to_string()
}

/// Runs the program in `folder`, with `typed` as its input.
fn wobble(folder: &Path, arguments: &[&str], typed: &str) -> Output {
    fs::write(folder.join("typed"), typed).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_wobble"));
    command.current_dir(folder).args(arguments).stdin(File::open(folder.join("typed")).unwrap()).output().unwrap()
}

fn json(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_piped_session_becomes_a_replay_with_the_same_hashes_on_any_threads() {
    let (folder, game) = (tempfile::tempdir().unwrap(), cellar(""));
    let typed = fs::read_to_string(cellar("playthrough.txt")).unwrap() + "hash\r\n";
    let session = wobble(folder.path(), &["repl", &game, "--record", "run"], &typed);
    let replay = |more: &[&str]| {
        wobble(folder.path(), &[&["play", &game, "--headless", "--json", "--replay", "run"], more].concat(), "")
    };
    let whole = json(replay(&[]));
    assert_eq!(String::from_utf8(session.stdout).unwrap().lines().last(), whole["state_hash"].as_str());
    assert_eq!((&whole["ending"], &whole["keys"]["crates"]), (&"Free".into(), &4.into()));
    let early = json(replay(&["--ticks", "30", "--threads", "1", "--simd", "scalar"]));
    assert_eq!(early, json(replay(&["--ticks", "30", "--threads", "3"])));
    assert_ne!(early["frame_hash"], whole["frame_hash"]);

    let other = wobble(folder.path(), &["play", &cellar("yard.toml"), "--headless", "--replay", "run"], "");
    assert_eq!(other.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&other.stderr).contains("diverges at tick 1:"));
}

#[test]
fn the_console_saves_loads_takes_pictures_and_names_a_failing_line() {
    let folder = tempfile::tempdir().unwrap();
    let typed = "\u{feff}set crates 3\nsave my save\nset crates 4\nlod x\nload my save\nget crates\nscreenshot a.png\n";
    let output = wobble(folder.path(), &["repl", &cellar(""), "--size", "160x120"], typed);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "saved my save\nloaded my save\n3\nwrote a.png\n");
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 4: unknown command `lod`; did you mean `load`?"));
    assert_eq!((output.status.code(), image::open(folder.path().join("a.png")).unwrap().width()), (Some(1), 160));
}

#[test]
fn a_scene_converts_around_the_three_forms_and_is_drawn() {
    let (folder, yard) = (tempfile::tempdir().unwrap(), cellar("yard.toml"));
    let run = |arguments: &[&str]| json(wobble(folder.path(), &[arguments, &["--json"]].concat(), ""));
    for pair in [&yard, "a.json", "a.vscn", "a.toml", "b.json"].windows(2) {
        run(&["convert", pair[0], pair[1]]);
    }
    assert_eq!(fs::read(folder.path().join("a.json")).unwrap(), fs::read(folder.path().join("b.json")).unwrap());
    assert_eq!(run(&["inspect", "a.vscn"])["entities"], 5);
    run(&["render", &yard, "-o", "yard.png"]);
    let picture = image::open(folder.path().join("yard.png")).unwrap().to_rgb8();
    assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 20);
}
