use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use wobble::GameFiles;
use wobble::content::files::{extension, write_atomically};
use wobble::content::images::write_picture;
use wobble::content::sound::encode_wav;
use wobble::data::Data;
use wobble::game::sound::{FRAMES_PER_TICK, RATE};
use wobble::game::{Game, Playback, Replay, Save};
use wobble::input::Input;
use wobble::player::{self, Played};

use super::options::Shared;
use super::terminal::warn;
use super::{Outcome, open, saved};

/// Ticks that a headless game runs with no replay to say how long.
const USUAL_TICKS: u64 = 60;
/// An hour, which makes a file of 635 MB.
const MAX_SOUND_TICKS: u64 = 216_000;

/// Play a game
#[derive(Args)]
pub struct Play {
    /// A game's folder, a scene or map to start in, or a pack's folder or URL [default: the demo]
    game: Option<PathBuf>,
    #[command(flatten)]
    session: Session,
}

// How a game is played, by `wobble play` or by an exported program.
#[derive(Args, Default)]
pub struct Session {
    /// Open no window and play no sound; run as fast as possible, and print the hashes
    #[arg(long)]
    headless: bool,
    /// Stop after this many ticks, at 60 a second [default when headless: the replay's length, or 60]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Write what is played to a replay file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play a replay file, and stop at the first tick that differs from it
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Begin from a save
    #[arg(long, value_name = "FILE", conflicts_with = "replay")]
    load: Option<PathBuf>,
    /// Write the last picture to a PNG file
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Write the sound of a headless game to a WAV file, of up to an hour
    #[arg(long, value_name = "FILE", requires = "headless")]
    sound: Option<PathBuf>,
}

impl Play {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        self.session.run(|| open::find(self.game.as_deref()), shared)
    }
}

impl Session {
    /// Plays the game that `find` gives. A lone scene has no title screen.
    pub fn run(&self, find: impl FnOnce() -> Result<GameFiles>, shared: &Shared) -> Result<Outcome> {
        let replay = self.replay.as_deref().map(Replay::read).transpose()?;
        let headless_ticks = self.ticks.or(replay.as_ref().map(Replay::ticks)).unwrap_or(USUAL_TICKS);
        self.check_outputs(headless_ticks)?;
        let (found, playback) = (find()?, replay.map(Playback::new));
        let is_scene = found.options.scene.is_some();
        let mut game = open::begin(found, shared)?;
        if let Some(path) = &self.load {
            game.load(&Save::read(path)?)?;
        }
        if self.record.is_some() {
            game.record()?;
        }
        let played = if self.headless {
            let mut mix = Vec::new();
            let played = self.run_headless(&mut game, playback, &mut mix);
            if let Some(path) = &self.sound {
                write_atomically(path, &encode_wav(RATE, &mix))?;
            }
            Ok(played)
        } else {
            player::run(&mut game, self.window_options(playback, is_scene, shared))
        };
        // What was played is kept even if the window then failed.
        let failed_at_once = |replay: &&Replay| played.is_err() && replay.ticks() == 0;
        if let Some((path, replay)) =
            self.record.as_ref().zip(game.recording().filter(|replay| !failed_at_once(replay)))
        {
            replay.write(path)?;
        }
        self.finish(&mut game, played?, shared)
    }

    /// The files are written at the end, which is too late to refuse one.
    fn check_outputs(&self, headless_ticks: u64) -> Result<()> {
        for (path, wanted) in [(&self.screenshot, "png"), (&self.sound, "wav")] {
            let Some(name) = path.as_ref().map(|path| path.display().to_string()) else { continue };
            ensure!(extension(&name) == wanted, "{name}: the name must end in .{wanted}");
        }
        let fits = self.sound.is_none() || headless_ticks <= MAX_SOUND_TICKS;
        ensure!(fits, "--sound holds at most an hour: {MAX_SOUND_TICKS} ticks");
        [&self.record, &self.screenshot, &self.sound]
            .into_iter()
            .flatten()
            .try_for_each(|path| saved::check_writable(path))
    }

    fn window_options(&self, playback: Option<Playback>, is_scene: bool, shared: &Shared) -> player::Options {
        player::Options {
            renderer: shared.renderer.map(|_| shared.window_options().renderer),
            size: shared.size,
            soft: shared.soft_options(),
            skip_title: is_scene || self.load.is_some() || self.record.is_some() || self.ticks.is_some(),
            ticks: self.ticks,
            playback,
        }
    }

    fn run_headless(&self, game: &mut Game, mut playback: Option<Playback>, mix: &mut Vec<[i16; 2]>) -> Played {
        let (mut played, limit) = (Played::default(), self.ticks.or(playback.is_none().then_some(USUAL_TICKS)));
        while played.tick(game, playback.as_mut(), limit, Input::default) {
            if self.sound.is_some() {
                let mut frames = [[0; 2]; FRAMES_PER_TICK];
                game.mixer().render(frames.as_flattened_mut());
                mix.extend(frames);
            }
        }
        played
    }

    /// Writes the files that were asked for, and the result.
    fn finish(&self, game: &mut Game, played: Played, shared: &Shared) -> Result<Outcome> {
        let (Played { ticks, divergence, mut problems }, unreported) = (played, game.take_problems());
        warn(&unreported);
        problems.extend(unreported);
        divergence.iter().for_each(|divergence| eprintln!("{divergence}"));
        let mut shot = shared.shot();
        game.show(&mut shot);
        let image = shared.draw(&shot, game.assets())?;
        self.screenshot.iter().try_for_each(|path| write_picture(path, &image))?;
        let [state_hash, frame_hash] = [game.state_hash(), image.hash()].map(|hash| format!("{hash:016x}"));
        if shared.json {
            let state = &game.world().state;
            super::print(format!(
                "{:#}",
                json!({
                    "ticks": ticks,
                    "state_hash": state_hash,
                    "frame_hash": frame_hash,
                    "diverged_at": divergence.as_ref().map(|divergence| divergence.tick),
                    "scene": game.scene(),
                    "ending": game.ending().map(|ending| &ending.title),
                    "keys": Data::written(&state.store)?,
                    "items": state.inventory.iter().collect::<serde_json::Value>(),
                    "problems": problems.iter().map(ToString::to_string).collect::<Vec<_>>(),
                })
            ))?;
        } else if self.headless {
            super::print(format!("ticks       {ticks}\nstate_hash  {state_hash}\nframe_hash  {frame_hash}"))?;
        }
        Ok(if divergence.is_some() { Outcome::Problem } else { Outcome::Success })
    }
}
