use std::sync::Arc;
use std::time::{Duration, Instant};

use wobble::Subject;
use wobble::asset::Assets;
use wobble::content::files::{Files, Folder};
use wobble::content::import::ImportOptions;
use wobble::content::pack::Client;
use wobble::content::sound::encode_wav;
use wobble::picture::{Frame, Renderer, Shot};
use wobble::prelude::{Cause, Game, Input, Options};
use wobble::softraster::SoftRenderer;

use super::*;

#[track_caller]
fn until(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn draw(shot: &Shot, assets: &Assets) -> u64 {
    let mut renderer = SoftRenderer::new(Default::default());
    renderer.draw(&Frame::new(shot, assets), assets).unwrap();
    renderer.image().unwrap().hash()
}

fn picture(game: &mut Game) -> u64 {
    let mut shot = Shot::default();
    game.show(&mut shot);
    draw(&shot, game.assets())
}

fn read(game: &Game, path: &str) -> String {
    game.world().read(path, Cause::default()).unwrap().to_string()
}

/// The studio's game with a sprite and a material too, after the player has walked and the guard has been hurt.
fn played(studio: &Studio) -> Game {
    let mut game = Game::open(Arc::new(Folder::new(studio.at("game"))), Options::default()).unwrap();
    game.watch().unwrap();
    (0..10).for_each(|_| game.tick(Input { stick: [0, 100], ..Input::default() }));
    game.command("set guard.HP = 3").unwrap();
    game
}

#[test]
fn saved_files_swap_in_and_the_state_stays() {
    let studio = Studio::new();
    let more = "[[entity]]\nsprite = 'moth.png'\nposition = [0, 2, -3]\n\
                [[entity]]\nmodel = { file = 'imps/9.obj', material = 'paint.toml' }\nposition = [4, 0, -6]\n[[entity]]";
    studio.edit("yard.toml", "[[entity]]", more);
    studio.write("paint.toml", "tint = [255, 0, 0]");
    let mut game = played(&studio);
    let (state, place) = (game.state_hash(), read(&game, "player.z"));
    assert_ne!(place, "0");
    let saves: [(&str, &dyn Fn(), bool); 8] = [
        ("a level's texture", &|| studio.write("ground.png", noise(1)), true),
        ("a shared texture", &|| studio.write("imps/horns.png", noise(2)), true),
        ("a sprite", &|| studio.write("moth.png", noise(3)), true),
        ("a material", &|| studio.edit("paint.toml", "255, 0", "0, 255"), true),
        ("a model", &|| studio.edit("imps/0.obj", "v 1 2 0", "v 1 3 0"), true),
        ("a scene", &|| studio.edit("yard.toml", "[0, 2, -3]", "[1, 2, -3]"), false),
        ("a stage", &|| studio.edit("stage.toml", "imp.1", "imp.70"), false),
        ("the index", &|| studio.edit("assets.toml", "imps/70.obj", "imps/71.obj"), false),
    ];
    for (what, save, only_looks) in saves {
        let before = picture(&mut game);
        save();
        until(|| game.update() && picture(&mut game) != before);
        assert_eq!(
            (read(&game, "guard.HP"), read(&game, "player.z"), game.errors()),
            ("3".into(), place.clone(), vec![]),
            "{what}"
        );
        assert!(!only_looks || game.state_hash() == state, "{what}");
    }
    studio.edit("game.toml", "keys", "on_ping = 'set power = 99'\nkeys");
    until(|| game.update());
    game.command("signal ping").unwrap();
    assert_eq!(read(&game, "power"), "99");
}

#[test]
fn stories_and_sounds_reload_and_are_packed() {
    let studio = Studio::new();
    studio.edit("game.toml", "keys", "story = 'main.ink'\nkeys");
    studio.write("main.ink", "INCLUDE part.ink\nEXTERNAL get(path)\nEXTERNAL play_sound(file)\nVAR told = 0");
    studio.write("part.ink", "== ask\n~ told = get(\"guard.HP\") + 100\n~ play_sound(\"bell.wav\")\nHello.\n-> END");
    studio.edit("yard.toml", "[[entity]]", "[[entity]]\nsound = { file = 'hum.wav', range = 0 }\n[[entity]]");
    let hum = |level| encode_wav(44100, &[[level; 2]; 2000]);
    ["hum.wav", "bell.wav"].iter().for_each(|path| studio.write(path, hum(1000)));
    let mut game = played(&studio);
    let level = |game: &mut Game| {
        let mut samples = vec![0; 40_000];
        game.tick(Input::default());
        game.mixer().render(&mut samples);
        samples[samples.len() - 1]
    };
    assert!(level(&mut game) > 0);
    studio.write("hum.wav", hum(-1000));
    studio.edit("part.ink", "100", "200");
    assert!(game.refresh());
    assert!(level(&mut game) < 0);
    game.command("start_story ask").unwrap();
    assert_eq!(read(&game, "told"), "203");

    studio.run("pack game -o site");
    let pack = Client::open_folder(&studio.at("site")).unwrap();
    assert!(["part.ink", "hum.wav", "bell.wav"].iter().all(|path| pack.exists(path)));
    assert_eq!(studio.hashes("site", 10), studio.hashes("game", 10));
}

#[test]
fn a_broken_file_keeps_the_last_good_version_until_it_is_mended() {
    let studio = Studio::new();
    let mut game = played(&studio);
    let (state, before) = (game.state_hash(), picture(&mut game));
    let assets = |game: &Game| (game.assets().meshes.iter().count(), game.assets().materials.iter().count());
    let count = assets(&game);
    let damage = [
        ("ground.png", noise(1)[..500].to_vec()),
        ("imps/1.png", Vec::new()),
        ("yard.toml", b"[[entity".to_vec()),
        ("yard.toml", b"on_start = 'explode()'".to_vec()),
        ("stage.toml", b"placement = [{ entity = 'ipm' }]".to_vec()),
        ("game.toml", b"title = 'No scene'".to_vec()),
    ];
    for (path, broken) in damage {
        let good = fs::read(studio.at("game").join(path)).unwrap();
        studio.write(path, broken);
        until(|| (game.update(), game.errors().iter().any(|error| error.file.ends_with(path))).1);
        assert_eq!((game.state_hash(), picture(&mut game), assets(&game)), (state, before, count), "{path}");
        studio.write(path, good);
        until(|| (game.update(), game.errors().is_empty()).1);
    }

    studio.edit("yard.toml", "[[entity]]", "[[entity]]\nsprite = 'new/bat.png'\nposition = [0, 2, -3]\n[[entity]]");
    until(|| (game.update(), game.errors().iter().any(|error| error.message.contains("bat.png"))).1);
    studio.write("new/bat.png", noise(5));
    until(|| game.update() && game.errors().is_empty());
    assert_ne!(picture(&mut game), before);
}

#[test]
fn a_subject_follows_its_files() {
    let studio = Studio::new();
    let sides = ["0 0 0 0 1 0 0 0 1", "0 0 0 0 0 1 1 0 0", "0 0 0 1 0 0 0 1 0", "64 0 0 0 0 64 0 64 0"];
    let side = |side: &str| {
        let n: Vec<_> = side.split(' ').collect();
        n.chunks(3).map(|point| format!("( {} ) ", point.join(" "))).collect::<String>() + "moth 0 0 0 1 1\n"
    };
    studio.write("rock.map", format!("{{\n\"classname\" \"worldspawn\"\n{{\n{}}}\n}}\n", sides.map(side).concat()));
    for (file, texture) in [
        ("rock.map", "moth.png"),
        ("imps/5.obj", "imps/5.png"),
        ("moth.png", "moth.png"),
        ("cellar.toml", "ground.png"),
    ] {
        let mut subject =
            Subject::open(&studio.at("game").join(file), &ImportOptions::default(), &|_, _, _| {}).unwrap();
        subject.watch().unwrap();
        let mut shot = Shot::default();
        shot.camera = subject.default_camera(shot.size);
        let mut look = |subject: &mut Subject| {
            subject.update();
            subject.show(&mut shot);
            draw(&shot, &subject.assets)
        };
        let before = look(&mut subject);
        studio.write(texture, "half a file");
        until(|| look(&mut subject) == before && !subject.errors().is_empty());
        studio.write(texture, noise(before));
        until(|| look(&mut subject) != before && subject.errors().is_empty());
    }
}
