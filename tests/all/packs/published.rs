use std::collections::BTreeSet;

use wobble::content::files::Files;
use wobble::content::pack::Client;

use super::nginx::Nginx;
use super::*;
use crate::desk::refuses;

fn objects(studio: &Studio) -> BTreeSet<String> {
    let names = studio.at("site/objects").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| format!("objects/{}", name.display())).collect()
}

#[test]
fn a_game_plays_alike_from_its_folder_its_pack_and_its_url() {
    let studio = Studio::new();
    studio.edit("stage.toml", "imp.1", "imp.70");
    assert_eq!(studio.run("pack game -o site")["edition"], studio.run("pack game -o again")["edition"]);
    let Some(nginx) = Nginx::start(studio.0.path()) else { return };
    let [yard, cellar] = [10, 60].map(|ticks| studio.hashes("game", ticks));
    assert_ne!(yard[1], cellar[1]);
    assert_eq!(studio.run("play game --headless")["keys"]["power"], 12);
    let (http, https) = (nginx.http(), nginx.https());
    for place in ["site", "site/meta.json", &http, &https] {
        fs::remove_dir_all(studio.at("cache")).unwrap();
        assert_eq!([10, 60].map(|ticks| studio.hashes(place, ticks)), [yard.clone(), cellar.clone()], "{place}");
    }

    let mut stranger = studio.command(&format!("play {https} --headless"));
    refuses(stranger.env_remove("SSL_CERT_FILE").env("WOBBLE_CACHE", "off"), "certificate");
    drop(nginx);
    assert_eq!(studio.hashes(&https, 60), cellar);
}

#[test]
fn an_update_fetches_what_changed_and_nothing_else() {
    let studio = Studio::new();
    let whole = studio.run("pack game -o site")["bytes"].as_u64().unwrap();
    let Some(nginx) = Nginx::start(studio.0.path()) else { return };
    let first = studio.hashes(&nginx.http(), 10);
    assert!(nginx.take_log().iter().map(|(_, size)| size).sum::<u64>() < whole / 8);
    studio.hashes(&nginx.http(), 10);
    assert_eq!(nginx.take_log().iter().map(|(path, _)| path).collect::<Vec<_>>(), ["meta.json"]);

    // Each edit, and how many objects of the earlier edition the client then needs.
    let edits = [("stage.toml", "imp.1", "imp.70", 1), ("definitions.toml", "HP = 10", "HP = 20", 0)];
    for (file, old, new, unchanged) in edits.into_iter().chain([("assets.toml", "imps/0.obj", "imps/2.obj", 1)]) {
        let before = objects(&studio);
        studio.edit(file, old, new);
        studio.run("pack game -o site");
        let hashes = studio.hashes(&nginx.http(), 10);
        assert!(hashes == studio.hashes("game", 10) && hashes != first);
        let log = nginx.take_log();
        let bytes: u64 = log.iter().map(|(_, size)| size).sum();
        println!("{file}: {} requests, {bytes} of {whole} bytes", log.len());
        assert_eq!(log.iter().filter(|(path, _)| before.contains(path)).count(), unchanged, "{file}: {log:?}");
        if file != "assets.toml" {
            // The meta file, the manifest, one catalog and the file itself.
            assert_eq!(log.len() - unchanged, 4, "{file}: {log:?}");
            assert!(bytes * 20 < whole, "{file}: {bytes} of {whole}");
        }
    }
}

#[test]
fn an_optional_visual_that_cannot_be_had_follows_the_policy() {
    let studio = Studio::new();
    let Some(nginx) = Nginx::start(studio.0.path()) else { return };
    studio.edit("stage.toml", "imp.1", "imp.0");
    let plain = studio.hashes("game", 10);
    studio.run("pack game -o site");
    studio.edit("stage.toml", "imp.0", "imp.70");
    let others = objects(&studio);
    studio.write("imps/70.png", noise(7070));
    let lose_the_visual = || {
        studio.run("pack game -o site");
        let size = |path: &String| studio.at("site").join(path).metadata().unwrap().len();
        let lost =
            objects(&studio).into_iter().filter(|path| !others.contains(path) && (1700..2400).contains(&size(path)));
        assert_eq!(lost.map(|path| fs::remove_file(studio.at("site").join(path)).unwrap()).count(), 1);
    };
    lose_the_visual();
    assert_eq!(studio.hashes(&nginx.http(), 10), plain);
    assert_eq!(studio.hashes("site", 10), plain);

    studio.edit("catalog.toml", "[[scene]]", "policy = 'fail'\n[[scene]]");
    lose_the_visual();
    refuses(studio.command(&format!("play {} --headless", nginx.http())).env("WOBBLE_CACHE", "off"), "404");
}

#[test]
fn a_pack_holds_what_the_game_can_name_and_no_more() {
    let studio = Studio::new();
    studio.edit("game.toml", "keys.power = 0", "keys.disguise = 'mask.png'\n# 'unused.png'");
    studio.edit("cellar.toml", "version = 1", "on_step = 'set face = \"art/face{random(1, 2)}.png\"'");
    studio.edit("catalog.toml", "[[scene]]", "include = ['more']\n[[scene]]");
    let paths =
        ["mask.png", "more/deep/a.txt", "art/face2.png", "art/a.png", "unused.png", "more/.hidden", "notes.toml"];
    paths[..6].iter().for_each(|path| studio.write(path, noise(0)));
    studio.run("pack game -o site");
    let pack = Client::open_folder(&studio.at("site")).unwrap();
    assert_eq!(paths.map(|path| pack.exists(path)), [true, true, true, false, false, false, false]);

    refuses(&mut studio.command("pack game -o game"), "choose a new folder");
    studio.edit("cellar.toml", "Moth.PNG", "../outside.png");
    refuses(&mut studio.command("pack game -o site"), "cellar.toml:");
    studio.write("../outside.png", noise(0));
    refuses(&mut studio.command("pack game -o site"), "outside the game's folder");
}
