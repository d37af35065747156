//! Opening the game that a command names.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, ensure};
use wobble::GameFiles;
use wobble::content::cache::Cache;
use wobble::content::files::Folder;
use wobble::game::{Game, Options, find_game};

use super::bundled;
use super::options::Shared;
use super::terminal::{progress, warn};

/// Opens and begins the game that [`find`] finds.
pub fn game(path: Option<&Path>, shared: &Shared) -> Result<Game> {
    begin(find(path)?, shared)
}

/// The game at `path`, or without one the demo.
pub fn find(path: Option<&Path>) -> Result<GameFiles> {
    Ok(match path {
        Some(path) => GameFiles::find(path, options())?,
        None => GameFiles { files: Arc::new(bundled::DEMO), options: options(), warning: None },
    })
}

/// Opens and begins a game that has been found, and prints the warnings about it.
pub fn begin(found: GameFiles, shared: &Shared) -> Result<Game> {
    warn(found.warning.as_slice());
    let mut game = found.open()?;
    warn(&game.take_problems());
    // The console's screenshots load no driver.
    let soft = Shared { renderer: None, ..shared.clone() };
    game.set_photographer(Box::new(move |shot, assets| soft.draw(shot, assets).map_err(|error| error.to_string())));
    Ok(game)
}

/// The user's cache, with downloads and bakes shown on standard error.
pub fn options() -> Options {
    let show = progress();
    let loading_screen = Rc::new(move |step: &wobble::content::load::Step| {
        show(&step.stage, step.done, step.total);
        true
    });
    Options { cache: Cache::user(), loading_screen: Some(loading_screen), ..Options::default() }
}

/// The folder of the game that is to be packed or exported whole.
pub fn whole_game(path: &Path) -> Result<Folder> {
    let (folder, scene) = find_game(path)?;
    ensure!(scene.is_none(), "{}: give a game's folder, not one of its files", path.display());
    Ok(folder)
}
