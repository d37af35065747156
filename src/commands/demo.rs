//! `wobble` with no command.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};

use anyhow::{Context, Result, bail};
use serde_json::json;
use wobble::content::images::encode_png;
use wobble::input::Input;
use wobble::window;

use super::options::Shared;
use super::play::Session;
use super::{Outcome, open};

/// Ticks before the picture, for the opening to settle.
const OPENING: u32 = 120;

/// Plays the demo, or with no display saves a picture of it.
pub fn run(shared: &Shared) -> Result<Outcome> {
    match Session::default().run(|| open::find(None), shared) {
        Err(error) if matches!(error.downcast_ref(), Some(window::Error::NoWindow(_))) => photograph(shared),
        played => played,
    }
}

fn photograph(shared: &Shared) -> Result<Outcome> {
    let mut game = open::game(None, shared)?;
    (0..OPENING).for_each(|_| game.tick(Input::default()));
    let mut shot = shared.shot();
    game.show(&mut shot);
    shot.fade = [0; 3];
    let image = shared.draw(&shot, game.assets())?;
    let name = keep(&encode_png(image.size.width(), image.size.height(), &image.to_rgb()))
        .context("there is no display, and a picture of the demo could not be saved in this folder")?;
    if shared.json {
        super::print(json!({ "picture": name }))?;
    } else {
        super::print(format!(
            "There is no display, so a picture of the demo was saved as {name}.\n\
             `wobble repl` plays it in the terminal, and `wobble --help` lists the other commands."
        ))?;
    }
    Ok(Outcome::Success)
}

/// Saves `png` under the first name that is free or has this very picture already.
fn keep(png: &[u8]) -> Result<String> {
    let numbered = (2..1000).map(|number| format!("wobble-demo-{number}.png"));
    for name in ["wobble-demo.png".to_owned()].into_iter().chain(numbered) {
        let is_as_long = || fs::metadata(&name).is_ok_and(|file| file.len() == png.len() as u64);
        match File::create_new(&name) {
            Ok(mut file) => file.write_all(png).inspect_err(|_| drop(fs::remove_file(&name)))?,
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
            Err(_) if is_as_long() && fs::read(&name).is_ok_and(|old| old == png) => {}
            Err(_) => continue,
        }
        return Ok(name);
    }
    bail!("every name up to wobble-demo-999.png is taken")
}
