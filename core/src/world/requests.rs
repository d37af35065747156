//! The arguments of the actions that wait in [`World::outbox`]. The core only checks them and passes them on.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{Registry, World};
use crate::data::{Data, Entrance, Knot, SceneFile, SoundFile, Target};
use crate::logic::{Action, Cause};
use crate::math::Fixed;

/// `play_sound`: plays a sound once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaySound {
    /// The sound.
    pub sound: SoundFile,
    /// The entity that it comes from; without one it is heard alike everywhere.
    pub at: Option<Target>,
    /// Its loudness; 1 without.
    pub volume: Option<Fixed>,
    /// Its speed; 1 without.
    pub pitch: Option<Fixed>,
    /// Metres at which it has faded to nothing.
    pub range: Option<Fixed>,
}

/// `start_story`: opens the dialogue.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StartStory {
    /// Where in the story; empty for its top.
    pub knot: Knot,
}

/// `change_scene`: leaves this scene, which remembers its state, at the end of the tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeScene {
    /// The scene.
    pub scene: SceneFile,
    /// The entity there at which the player arrives.
    pub at: Option<Entrance>,
}

/// `end_game`: stops the game on an ending.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EndGame {
    /// The ending's name.
    pub title: String,
    /// What shows under it.
    pub text: String,
}

/// The arguments of an action that has none: `checkpoint`, `restart`, `lock_input` and `unlock_input`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nothing {}

pub(super) fn register(registry: &mut Registry) {
    registry.request::<PlaySound>("play_sound").request::<StartStory>("start_story").signals(&["story_end"]);
    registry.request::<ChangeScene>("change_scene").request::<EndGame>("end_game");
    registry.request::<Nothing>("checkpoint").request::<Nothing>("restart").signals(&["restarted"]);
}

impl World {
    /// Puts an action into the outbox.
    pub fn request(&mut self, name: &str, arguments: &impl Serialize, cause: Cause) {
        let arguments = Data::written(arguments).unwrap_or_default();
        self.outbox.push(Action { name: name.to_owned(), arguments, cause, file: "".into() });
    }

    /// Asks for `sound`, if there is one, from an entity or from everywhere.
    pub fn play_sound(&mut self, sound: Option<&SoundFile>, at: Option<Entity>) {
        let Some(sound) = sound.cloned() else { return };
        let cause = Cause { this: at.map(|entity| self.id(entity)), other: None };
        let arguments = PlaySound { sound, at: at.map(|_| "self".into()), volume: None, pitch: None, range: None };
        self.request("play_sound", &arguments, cause);
    }
}
