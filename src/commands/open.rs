//! Opening the game that a command names.

use std::path::Path;

use anyhow::Result;
use wobble::game::Game;
use wobble::picture::{Frame, Image, Renderer, Shot};
use wobble::prelude::open_game;
use wobble::softraster::SoftRenderer;
use wobble::world::Registry;

use super::look::warn;
use super::options::Shared;

/// Opens and begins a game, and prints the warnings about it.
pub fn game(path: &Path, shared: &Shared) -> Result<Game> {
    let mut game = open_game(path, Registry::standard())?;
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

/// What the player sees now, drawn by the renderer that the options name.
pub fn picture(game: &mut Game, shared: &Shared) -> Result<Image> {
    let mut shot = Shot { size: shared.size.unwrap_or_default(), ..Shot::default() };
    game.show(&mut shot);
    let mut renderer = shared.offscreen_renderer()?;
    renderer.draw(&Frame::new(&shot, game.assets()), game.assets())?;
    Ok(renderer.image()?)
}
