//! Small games for the other tests to play.

use std::path::Path;
use std::sync::Arc;

use wobble_content::files::Memory;
use wobble_game::{Game, Options};

/// The files of `examples/cellar`, to edit.
pub fn cellar() -> Memory {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/cellar");
    let names = ["game.toml", "cellar.map", "yard.toml", "crate.obj", "textures/brick.png", "playthrough.txt"];
    names.into_iter().map(|name| (name, std::fs::read(root.join(name)).unwrap())).collect()
}

pub fn text(files: &Memory, name: &str) -> String {
    String::from_utf8(files.0[name].clone()).unwrap()
}

pub fn edit(files: &mut Memory, name: &str, from: &str, to: &str) {
    let old = text(files, name);
    assert!(old.contains(from), "{name} has no `{from}`");
    files.0.insert(name.to_owned(), old.replace(from, to).into_bytes());
}

/// A game of one scene, `a.toml`, with more in its `game.toml`.
pub fn files(manifest: &str, scene: &str) -> Memory {
    Memory::from_iter([("game.toml", format!("scene = 'a.toml'\n{manifest}")), ("a.toml", scene.to_owned())])
}

pub fn open(files: Memory) -> Game {
    Game::open(Arc::new(files), Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// Runs console lines, none of which may go wrong, and gives what they print.
#[track_caller]
pub fn run(game: &mut Game, lines: &str) -> String {
    let replies = lines.lines().map(|line| game.command(line).unwrap_or_else(|error| panic!("{line}: {error}")));
    let replies: Vec<_> = replies.filter(|reply| !reply.is_empty()).collect();
    assert_eq!(game.take_problems(), []);
    replies.join("\n")
}
