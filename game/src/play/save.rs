//! Saves and checkpoints. `docs/saves.md` describes the file.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wobble_content::files::{Files, Folder, write_atomically};
use wobble_content::scene::{located, parse_json};
use wobble_content::{Error, Result};
use wobble_core::data::{Data, Kind, Mismatch};
use wobble_core::logic::Signal;
use wobble_core::world::{Changes, State};

use super::replay::Event;
use super::talk::{Talk, TalkSave};
use super::{Ending, Game};

/// The version of saves and replays that is written, and the newest that is read.
const VERSION: i128 = 1;

/// One moment of a game, whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    /// The game's title.
    pub game: String,
    now: Snapshot,
    checkpoint: Option<Box<Snapshot>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Snapshot {
    scene: String,
    state: State,
    changes: Changes,
    away: BTreeMap<String, Changes>,
    ending: Option<Ending>,
    talk: Option<TalkSave>,
}

impl Save {
    /// Reads a save file.
    pub fn read(path: &Path) -> Result<Self> {
        let (folder, name) = Folder::holding(path)?;
        read_file(&folder, &name, "save")
    }

    /// Writes the whole file or none of it: a kill or a full disk leaves the old save as it was.
    pub fn write(&self, path: &Path) -> Result<()> {
        write_file(path, "save", self)
    }
}

/// Reads JSON in the exact form that says it is a `kind` of a version that this release knows.
pub(super) fn read_file<T: DeserializeOwned>(files: &dyn Files, path: &str, kind: &str) -> Result<T> {
    let fail = |message: String| located(files.label(path), Mismatch::new(0, message));
    let damaged = |error: Mismatch| fail(format!("this is not a whole Wobble {kind}: {error}"));
    let data = parse_json(&files.read_text(path)?).map_err(damaged)?;
    match (data.get("wobble").and_then(Data::as_text), data.get("version").map(|version| &version.kind)) {
        (Some(found), Some(Kind::Int(VERSION))) if found == kind => data.read_exact().map_err(damaged),
        (Some(found), Some(Kind::Int(version))) if found == kind => {
            Err(fail(format!("the {kind} is version {version}, and this Wobble reads {VERSION}")))
        }
        _ => Err(fail(format!("this is not a Wobble {kind}"))),
    }
}

pub(super) fn write_file(path: &Path, kind: &str, value: &impl Serialize) -> Result<()> {
    let fail = |error: &dyn std::fmt::Display| Error::new(path.display().to_string(), error);
    let mut data = Data::exact(value).map_err(|error| fail(&error))?;
    if let Kind::Table(fields) = &mut data.kind {
        fields
            .splice(..0, [("wobble".to_owned(), Data::text(kind)), ("version".to_owned(), Kind::Int(VERSION).into())]);
    }
    write_atomically(path, &serde_json::to_vec(&data).map_err(|error| fail(&error))?)
}

impl Game {
    /// This moment of the game. Loading it and going on gives the same hashes as never stopping.
    pub fn save(&self) -> Result<Save> {
        Ok(Save {
            game: self.project.manifest.title.clone(),
            now: self.snapshot()?,
            checkpoint: self.checkpoint.clone(),
        })
    }

    /// Goes on from `save`, whatever has been edited since. An error leaves the game as it was.
    pub fn load(&mut self, save: &Save) -> Result<()> {
        self.resume(&save.now)?;
        self.checkpoint.clone_from(&save.checkpoint);
        self.rehash_past();
        self.hush();
        self.follow_with_sound();
        self.take_world_problems();
        self.record_event(|| Event::Load(Box::new(save.clone())));
        Ok(())
    }

    pub(super) fn snapshot(&self) -> Result<Snapshot> {
        let changes = self.world.changes().map_err(|message| Error::new(&self.scenery.path, message))?;
        let (scene, state) = (self.scenery.path.clone(), self.world.state.clone());
        Ok(Snapshot {
            scene,
            state,
            changes,
            away: self.away.clone(),
            ending: self.ending.clone(),
            talk: self.talk.as_ref().map(Talk::save),
        })
    }

    pub(super) fn resume(&mut self, snapshot: &Snapshot) -> Result<()> {
        let missing =
            |cause| Error::new(&snapshot.scene, format!("the save is of a scene that this game lacks: {cause}"));
        let (path, mut state) = (self.project.locate("", &snapshot.scene).map_err(missing)?, snapshot.state.clone());
        state.store.declare(&self.project.manifest.keys);
        self.enter(&path, state, Some(&snapshot.changes))?;
        (self.away, self.ending) = (snapshot.away.clone(), snapshot.ending.clone());
        self.resume_story(snapshot.talk.as_ref());
        Ok(())
    }

    pub(super) fn reach_checkpoint(&mut self) {
        match self.snapshot() {
            Ok(snapshot) => self.checkpoint = Some(Box::new(snapshot)),
            Err(error) => return self.note(error),
        }
        self.checkpoints_reached += 1;
        self.rehash_past();
    }

    /// Goes back to the last checkpoint, or to the beginning.
    pub(super) fn restart(&mut self) -> Result<()> {
        match self.checkpoint.clone() {
            Some(checkpoint) => self.resume(&checkpoint)?,
            None => self.begin()?,
        }
        self.rehash_past();
        self.world.signal(Signal::named("restarted"));
        Ok(())
    }
}
