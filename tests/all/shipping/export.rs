use std::fs::{self, File};
use std::io::Write;

use crate::desk::{Desk, NO_DRIVERS, expect, json, refuses};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[test]
fn an_export_plays_alone_from_anywhere_with_nothing_to_bake() {
    let desk = Desk::empty();
    desk.json(&["new", "g", "--title", "It's $(Dark) & Ü"], 0);
    desk.write("g/secret.blend", "source art");
    desk.play_through();
    let expected = desk.json(&["play", "g", "--headless", "--replay", "run.replay"], 0);
    desk.json(&["export", "g", "-o", "out"], 0);
    fs::remove_dir_all(desk.path("g")).unwrap();
    fs::rename(desk.path("out"), desk.path("moved $x")).unwrap();

    for program in ["moved $x/its-dark-ü", "moved $x/its-dark-ü-software.sh"] {
        let mut command = desk.command(desk.path(program), &["--headless", "--json", "--replay", "run.replay"]);
        let output = expect(command.env("WOBBLE_CACHE", "off"), 0);
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap(), expected);
        assert!(!String::from_utf8_lossy(&output.stderr).contains("Baking"));
    }
    let program = desk.path("moved $x/its-dark-ü");
    assert_eq!(json(desk.command(&program, &["--doctor", "--json"]).envs(NO_DRIVERS), 0)["renderer"], "soft");

    refuses(&mut desk.command(&program, &[]), "display");
    let home = format!("wobble/{}", wobble::player::folder_name("It's $(Dark) & Ü"));
    assert!(desk.read(&format!("home/{home}/log.txt")).contains("error: no window"));
    assert!(desk.read("moved $x/README.txt").contains(&home));
    let notices = desk.read("moved $x/NOTICES.txt");
    assert!(["Wobble", "Unifont", "wgpu", "Permission is hereby granted"].iter().all(|word| notices.contains(word)));

    fs::rename(&program, desk.path("alone")).unwrap();
    refuses(&mut desk.command(desk.path("alone"), &["--headless"]), "is missing");
}

/// A desk whose Windows archive is a small stand-in, with the mark of `version`.
fn with_an_archive(version: &str) -> Desk {
    let (desk, name) = (Desk::with_a_game(), format!("wobble-{VERSION}-windows-x86_64"));
    let mut zip = zip::ZipWriter::new(File::create(desk.path(&format!("{name}.zip"))).unwrap());
    for (file, text) in
        [("wobble.exe", format!("MZ \u{1}wobble {version} is the:T")), ("NOTICES.txt", "its\nown".into())]
    {
        zip.start_file(format!("{name}/{file}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    desk
}

const FOR_WINDOWS: [&str; 5] = ["export", "g", "-o", "out", "--target=windows"];

#[test]
fn another_systems_player_comes_from_its_archive() {
    let desk = with_an_archive(VERSION);
    desk.json(&FOR_WINDOWS, 0);
    assert!(desk.read("out/g.exe").ends_with("the:P") && desk.read("out/NOTICES.txt").ends_with("its\r\nown\r\n"));
    assert!(desk.read("out/g-software.bat").ends_with("--renderer soft %*\r\n"));

    let archive = format!("wobble-{VERSION}-windows-x86_64.zip");
    refuses(&mut desk.wobble(&["export", "g", "-o", "out", "--target=linux", "--player", &archive]), "not linux");
    refuses(&mut with_an_archive("0.0.0").wobble(&FOR_WINDOWS), "not the program of Wobble");

    desk.write("linux/wobble", format!("\u{7f}ELF \u{1}wobble {VERSION} is the:T"));
    desk.write("linux/NOTICES.txt", "");
    expect(&mut desk.command("tar", &["-czf", "linux.tar.gz", "linux"]), 0);
    for player in ["linux", "linux.tar.gz"] {
        assert_eq!(desk.json(&["export", "g", "-o", "out", "--player", player], 0)["target"], "linux");
        assert!(desk.read("out/g").ends_with("the:P") && !desk.path("out/g.exe").exists());
    }
}

#[test]
fn only_its_own_files_are_replaced_or_deleted() {
    let desk = with_an_archive(VERSION);
    refuses(&mut desk.wobble(&["export", "g", "-o", "g", "--target=windows"]), "neither empty");
    desk.json(&FOR_WINDOWS, 0);
    desk.write("out/data/notes.txt", "mine");
    desk.write("out/g-software.bat", "mine");
    desk.edit("g/game.toml", "title = \"g\"", "title = \"h\"");
    desk.json(&FOR_WINDOWS, 0);
    assert!(desk.path("out/h.exe").exists() && !desk.path("out/g.exe").exists());
    assert_eq!([desk.read("out/data/notes.txt"), desk.read("out/g-software.bat")], ["mine"; 2]);

    desk.write("out/README.txt", "mine");
    refuses(&mut desk.wobble(&FOR_WINDOWS), "README.txt");
    assert_eq!(desk.read("out/README.txt"), "mine");

    desk.edit("g/room.map", "key.obj", "lost.obj");
    refuses(&mut desk.wobble(&["export", "g", "-o", "broken", "--target=windows"]), "lost.obj");
    assert!(!desk.path("broken").exists());
}
