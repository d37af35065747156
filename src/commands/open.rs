//! Opening the game that a command names.

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use wobble::GameFiles;
use wobble::content::cache::Cache;
use wobble::game::{Game, Options};
use wobble::picture::{Frame, Image, Renderer, Shot};
use wobble::softraster::SoftRenderer;

use super::look::{progress, warn};
use super::options::Shared;

/// Opens and begins a game, and prints the warnings about it.
pub fn game(path: &Path, shared: &Shared) -> Result<Game> {
    let found = GameFiles::find(path, options())?;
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
    let mut renderer = shared.offscreen_renderer()?;
    renderer.draw(&Frame::new(&shot, game.assets()), game.assets())?;
    Ok(renderer.image()?)
}
