use serde_json::json;
use wobble::prelude::*;

use crate::desk::{Desk, expect, refuses};

#[test]
fn a_new_game_has_no_problems_and_plays_to_its_ending() {
    let desk = Desk::with_a_game();
    assert_eq!(desk.json(&["check", "g"], 0)["problems"], json!([]));
    desk.play_through();
    let end = desk.json(&["play", "g", "--headless", "--replay", "run.replay"], 0);
    assert_eq!(
        [&end["ending"], &end["keys"]["polite"], &end["problems"]],
        [&json!("Farewell"), &json!(true), &json!([])]
    );
}

#[test]
fn its_gate_holds_without_the_key_and_its_keeper_notices_the_key() {
    let desk = Desk::with_a_game();
    let mut game = open_game(desk.path("g"), Registry::standard()).unwrap();
    let mut say = |line: &str| game.command(line).unwrap();
    say("tick 150 forward");
    assert!(say("tick use").contains("Locked"));
    say("tick 300 forward");
    assert_eq!(say("get escaped"), "false");
    say("use key");
    assert!(say("use keeper").contains("Go on, then."));
}

#[test]
fn every_key_that_trenchbroom_offers_is_known() {
    let desk = Desk::with_a_game();
    let definitions = desk.read("g/trenchbroom/Wobble.fgd");
    let keys = definitions.lines().filter_map(|line| line.strip_prefix("    ")?.split_once('(')?.0.split_once('.'));
    let fields: Vec<_> = keys.filter(|(component, _)| *component != "rule").collect();
    assert!(fields.len() > 20);
    // The values are of the wrong types, but a wrong name is reported first.
    let entity = |(component, field): &(&str, &str)| format!("[[entity]]\n{component}.{field} = 1\n");
    desk.write("g/all.toml", fields.iter().chain([&("door", "kye")]).map(entity).collect::<String>());
    let report = desk.json(&["check", "g/all.toml"], 1)["problems"].to_string();
    assert_eq!(report.matches("unknown field").count() + report.matches("unknown component").count(), 1, "{report}");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&desk.read("g/trenchbroom/GameConfig.cfg")).unwrap()["name"],
        "Wobble"
    );
}

#[test]
fn nothing_is_overwritten_and_a_title_is_only_text() {
    let (desk, title) = (Desk::empty(), "\"\\ 井戸 $(x)'");
    desk.write("g/Story.ink", "mine");
    refuses(&mut desk.wobble(&["new", "g"]), "is there already");
    assert_eq!((desk.read("g/Story.ink").as_str(), desk.path("g").read_dir().unwrap().count()), ("mine", 1));

    desk.write("h/notes.txt", "mine");
    expect(&mut desk.wobble(&["new", "h", "--title", title]), 0);
    assert_eq!(open_game(desk.path("h"), Registry::standard()).unwrap().manifest().title, title);
}

#[test]
fn a_games_own_semantic_reaches_its_material_files() {
    let desk = Desk::with_a_game();
    desk.write("g/textures/stone.toml", "semantics = ['DARK']");
    desk.write("g/dark.toml", "semantics = ['DARK']");
    desk.edit("g/room.map", "\"talk\"", "\"model.material\" \"dark.toml\"\n\"talk\"");
    let open = |options| wobble::GameFiles::find(&desk.path("g"), options).unwrap().open();
    assert!(open(Options::default()).err().unwrap().message.contains("unknown semantic `DARK`"));

    let (mut options, mut shot) = (Options::default(), Default::default());
    let tint = wobble::asset::Shade([1, 2, 3]);
    options.semantics.register("DARK", &[0], move |_, inputs| inputs.tint = tint);
    let mut game = open(options).unwrap();
    game.show(&mut shot);
    assert!(wobble::picture::Frame::new(&shot, game.assets()).draws.iter().any(|draw| draw.tint == tint));
}

#[test]
fn the_tutorial_does_what_it_says() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tutorial.md")).unwrap();
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let blocks: Vec<_> = blocks.filter(|(language, _)| *language != "sh").map(|(_, text)| text).collect();
    let [entity, item, choice, well, yard, trigger, warning, typed] = blocks[..] else { panic!("{blocks:?}") };
    let desk = Desk::with_a_game();
    desk.write("g/room.map", desk.read("g/room.map") + entity);
    desk.write("g/game.toml", desk.read("g/game.toml") + item);
    desk.edit("g/story.ink", "+ [Never mind.]", &format!("{choice}+ [Never mind.]"));
    desk.write("g/well.toml", well);
    desk.write("g/yard.map", yard);
    desk.edit("g/room.map", "\"on_enter\" \"signal escaped\"\n", trigger);
    let said = String::from_utf8(expect(desk.wobble(&["check", "."]).current_dir(desk.path("g")), 1).stdout).unwrap();
    assert_eq!(said.replace('\\', "/"), format!("{warning}0 errors and 1 warning in 2 scenes.\n"));

    let manifest = desk.read("g/game.toml");
    desk.edit("g/game.toml", &manifest[manifest.rfind("[[rule]]").unwrap()..manifest.find(item).unwrap()], "");
    desk.json(&["check", "g"], 0);
    desk.write("g/playthrough.txt", typed);
    desk.play_through();
    assert_eq!(desk.json(&["play", "g", "--headless", "--replay", "run.replay"], 0)["ending"], "A Wish");
}
