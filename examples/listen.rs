//! Plays a WAV or Ogg Vorbis file on the sound device: `cargo run --example listen -- FILE`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use wobble::audio::Speaker;
use wobble::content::files::Folder;
use wobble::content::sound::Sound;
use wobble_game::sound::{Mixer, Play};

fn main() -> Result<()> {
    let file = PathBuf::from(std::env::args_os().nth(1).context("name a sound file")?);
    let (folder, name) = Folder::holding(&file)?;
    let sound = Sound::load(&folder, &name)?;
    let length = Duration::from_secs(sound.frames()) / sound.rate();

    let mixer = Mixer::default();
    mixer.play(sound.into(), Play::default());
    let _speaker = Speaker::open(mixer);
    std::thread::sleep(length + Duration::from_millis(300));
    Ok(())
}
