//! Opening the game that a command names.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use wobble::GameFiles;
use wobble::content::cache::Cache;
use wobble::game::{Game, Options};
use wobble::picture::{Frame, Image, Renderer, Shot};
use wobble::softraster::SoftRenderer;

use super::bundled;
use super::look::{progress, warn};
use super::options::Shared;

/// Opens and begins the game at `path`, or without one the demo, and prints the warnings about it.
pub fn game(path: Option<&Path>, shared: &Shared) -> Result<Game> {
    let demo = || Ok(GameFiles { files: Arc::new(bundled::DEMO), options: options(), warning: None });
    begin(path.map_or_else(demo, |path| GameFiles::find(path, options()))?, shared)
}

/// Opens and begins a game that has been found, and prints the warnings about it.
pub fn begin(found: GameFiles, shared: &Shared) -> Result<Game> {
    warn(found.warning.as_slice());
    let mut game = found.open()?;
    warn(&game.take_problems());
    let options = shared.soft_options();
    game.set_photographer(Box::new(move |shot, assets| {
        let mut renderer = SoftRenderer::new(options);
        renderer
            .draw(&Frame::new(shot, assets), assets)
            .and_then(|()| renderer.image())
            .map_err(|error| error.to_string())
    }));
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

/// What the player sees now, drawn by the renderer that the options name.
pub fn picture(game: &mut Game, shared: &Shared) -> Result<Image> {
    let mut shot = Shot { size: shared.size.unwrap_or_default(), ..Shot::default() };
    game.show(&mut shot);
    draw(&shot, game, shared)
}

/// A shot of `game`, drawn by the renderer that the options name.
pub fn draw(shot: &Shot, game: &Game, shared: &Shared) -> Result<Image> {
    let mut renderer = shared.offscreen_renderer()?;
    renderer.draw(&Frame::new(shot, game.assets()), game.assets())?;
    Ok(renderer.image()?)
}
