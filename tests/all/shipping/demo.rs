use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;
use wobble::game::{Playback, Replay};
use wobble::gpu::GpuRenderer;
use wobble::picture::Shot;
use wobble::prelude::*;
use wobble::softraster::{SoftOptions, SoftRenderer};
use wobble_conformance::{Judge, Sample, gpu_for_test};

use crate::desk::Desk;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
/// Ticks between the frames that are compared. An emulated GPU would take many minutes over all of them.
const STRIDE: u64 = 97;

/// Plays the bundled demo to an ending, and then its files, with both renderers drawing.
fn check_playthrough(name: &str, ending: &str, [set, unset]: [&str; 2]) {
    let replay = format!("{ASSETS}/playthroughs/{name}.replay");
    let end = Desk::empty().json(&["play", "--headless", "--replay", &replay], 0);
    assert_eq!([&end["ending"], &end["problems"]], [&json!(ending), &json!([])]);
    assert_eq!([&end["keys"][set], &end["keys"][unset]], [true, false]);

    let Some(gpu) = gpu_for_test() else { return };
    let (mut gpu, mut soft) = (GpuRenderer::new(gpu).unwrap(), SoftRenderer::new(SoftOptions::default()));
    let mut game = open_game(format!("{ASSETS}/demo"), Registry::standard()).unwrap();
    let mut playback = Playback::new(Replay::read(Path::new(&replay)).unwrap());
    let (mut shot, mut scenes, mut pictures) = (Shot::default(), BTreeSet::new(), BTreeSet::new());
    while playback.step(&mut game).unwrap() {
        if playback.ticks().is_multiple_of(STRIDE) {
            game.show(&mut shot);
            let judge = Judge::new(&mut soft, Sample { shot: &shot, assets: game.assets(), window: None }).unwrap();
            let difference = judge.check(&mut gpu).unwrap().map(|(difference, _)| difference);
            assert!(difference.is_none(), "tick {}: {difference:?}", playback.ticks());
            scenes.insert(game.scene().to_owned());
            pictures.insert(wobble::picture::Renderer::image(&mut soft).unwrap().hash());
        }
    }
    assert_eq!(end["state_hash"], format!("{:016x}", game.state_hash()));
    assert!(scenes.len() >= 3 && pictures.len() as u64 > playback.ticks() / STRIDE / 2, "too little was seen");
}

#[test]
fn the_bell_is_rung() {
    check_playthrough("high_ground", "High Ground", ["rang", "drowned_tongue"]);
}

#[test]
fn the_tongue_is_drowned() {
    check_playthrough("slack_water", "Slack Water", ["drowned_tongue", "rang"]);
}

#[test]
fn the_demo_has_no_problems() {
    assert_eq!(Desk::empty().json(&["check", &format!("{ASSETS}/demo")], 0)["problems"], json!([]));
}

#[test]
fn bench_and_conform_take_the_demo_when_no_game_is_named() {
    let (desk, replay) = (Desk::empty(), format!("{ASSETS}/playthroughs/slack_water.replay"));
    let run = &desk.json(&["bench", "--scene=demo", "--renderer=soft", "--size=160x120", "--frames=3"], 0)["runs"][0];
    assert_eq!([&run["scene"], &run["wrong_frames"]], [&json!("demo"), &json!(0)]);
    let arguments = ["conform", "--replay", &replay, "--renderer=soft", "--threads=2", "--frames=2"];
    assert_eq!(desk.json(&arguments, 0)["software"][0]["frames"], 2);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_a_picture_is_saved_beside_what_is_there() {
    let desk = Desk::empty();
    desk.write("wobble-demo.png", "mine");
    for _ in 0..2 {
        assert_eq!(desk.json(&[], 0)["picture"], "wobble-demo-2.png");
    }
    assert_eq!(desk.read("wobble-demo.png"), "mine");
    let picture = image::open(desk.path("wobble-demo-2.png")).unwrap().into_rgb8();
    assert!(picture.pixels().map(|pixel| pixel.0).collect::<BTreeSet<_>>().len() > 50);
}
