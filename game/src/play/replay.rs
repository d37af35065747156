//! Recordings of play, with a hash for each tick.

use std::path::Path;

use serde::{Deserialize, Serialize};
use wobble_content::files::{Files, Folder};
use wobble_content::{Error, Result};
use wobble_core::input::{Buttons, Input};

use super::save::{read_file, write_file};
use super::{Game, Save};

/// Everything that a player did, from the moment that [`Game::record`] was called.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The game's title.
    pub game: String,
    inputs: Vec<Run>,
    /// What happened between ticks, each after a count of them.
    events: Vec<(u64, Event)>,
    /// The low half of the state hash after each tick.
    hashes: Vec<u32>,
}

/// A count of ticks and the input in each of them: buttons, stick and look.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Run(u32, u32, [i8; 2], [i16; 2]);

impl Run {
    fn of(Input { held, stick, look }: Input) -> Self {
        Self(1, held.0, stick, look)
    }

    fn input(self) -> Input {
        Input { held: Buttons(self.1), stick: self.2, look: self.3 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Event {
    NewGame,
    Load(Box<Save>),
    /// A line of the console that changes the game. It cannot touch files.
    Command(String),
    /// The pointer marked a choice of the dialogue.
    Mark(u32),
}

impl Replay {
    /// Reads a replay file.
    pub fn read(path: &Path) -> Result<Self> {
        let (folder, name) = Folder::holding(path)?;
        Self::read_from(&folder, &name)
    }

    /// Reads the replay at `path` among `files`.
    pub fn read_from(files: &dyn Files, path: &str) -> Result<Self> {
        let replay: Self = read_file(files, path, "replay")?;
        let inputs: u64 = replay.inputs.iter().map(|run| u64::from(run.0)).sum();
        if inputs != replay.ticks() || !replay.events.is_sorted_by_key(|(tick, _)| *tick) {
            return Err(Error::new(files.label(path), "the replay's inputs, events and hashes do not agree"));
        }
        Ok(replay)
    }

    /// Writes the whole file or none of it.
    pub fn write(&self, path: &Path) -> Result<()> {
        write_file(path, "replay", self)
    }

    /// How many ticks it has.
    pub fn ticks(&self) -> u64 {
        self.hashes.len() as u64
    }
}

/// Where a game first did something other than what was recorded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the replay diverges at tick {tick}: {cause}")]
pub struct Divergence {
    /// The tick of the replay, counted from 1.
    pub tick: u64,
    /// What differed.
    pub cause: String,
}

/// A [`Replay`] being played into a game that was just opened.
pub struct Playback {
    replay: Replay,
    tick: u64,
    /// The run that is playing and the ticks of it that are done.
    run: (usize, u32),
    events: usize,
}

impl Playback {
    /// Starts at the replay's beginning.
    pub fn new(replay: Replay) -> Self {
        Self { replay, tick: 0, run: (0, 0), events: 0 }
    }

    /// The ticks that have been played.
    pub fn ticks(&self) -> u64 {
        self.tick
    }

    /// Plays the next tick. False, with no tick played, once the replay is over.
    pub fn step(&mut self, game: &mut Game) -> std::result::Result<bool, Divergence> {
        let tick = self.tick + 1;
        while let Some((_, event)) = self.replay.events.get(self.events).filter(|(after, _)| *after < tick) {
            self.events += 1;
            let done = match event {
                Event::NewGame => game.new_game(),
                Event::Load(save) => game.load(save),
                // One that failed when it was recorded fails again, and the hashes tell if that differs.
                Event::Command(line) => game.interfere(line).or(Ok(())),
                Event::Mark(choice) => {
                    game.mark_choice(*choice as usize);
                    Ok(())
                }
            };
            done.map_err(|error| Divergence { tick, cause: error.to_string() })?;
        }
        while self.replay.inputs.get(self.run.0).is_some_and(|run| run.0 == self.run.1) {
            self.run = (self.run.0 + 1, 0);
        }
        let (Some(run), Some(&recorded)) =
            (self.replay.inputs.get(self.run.0), self.replay.hashes.get(self.tick as usize))
        else {
            return Ok(false);
        };
        game.tick(run.input());
        (self.tick, self.run.1) = (tick, self.run.1 + 1);
        match game.state_hash() as u32 {
            found if found == recorded => Ok(true),
            found => Err(Divergence { tick, cause: format!("the state hash ends in {found:08x}, not {recorded:08x}") }),
        }
    }
}

impl Game {
    /// Records from now on: ticks, new games, loads and the console's changes.
    pub fn record(&mut self) -> Result<()> {
        let start = if self.untouched { None } else { Some((0, Event::Load(Box::new(self.save()?)))) };
        let game = self.project.manifest.title.clone();
        self.recording = Some(Replay { game, events: start.into_iter().collect(), ..Replay::default() });
        Ok(())
    }

    /// What has been recorded so far.
    pub fn recording(&self) -> Option<&Replay> {
        self.recording.as_ref()
    }

    pub(super) fn record_tick(&mut self, input: Input) {
        let hash = self.recording.is_some().then(|| self.state_hash() as u32);
        let Some((replay, hash)) = self.recording.as_mut().zip(hash) else { return };
        match replay.inputs.last_mut() {
            Some(run) if run.input() == input && run.0 < u32::MAX => run.0 += 1,
            _ => replay.inputs.push(Run::of(input)),
        }
        replay.hashes.push(hash);
    }

    pub(super) fn record_event(&mut self, event: impl FnOnce() -> Event) {
        self.untouched = false;
        if let Some(replay) = &mut self.recording {
            replay.events.push((replay.ticks(), event()));
        }
    }
}
