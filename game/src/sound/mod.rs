//! An integer mixer. The game tells it what to play and never asks it anything, so sound cannot change a state hash.

mod mixer;
#[cfg(test)]
mod tests;
mod voice;

pub use mixer::{Mixer, Voice};
use serde::{Deserialize, Serialize};
use wobble_core::math::{Fixed, Vec3};

/// Frames in a second of the mix.
pub const RATE: u32 = 44_100;
/// Frames in one tick of the game.
pub const FRAMES_PER_TICK: usize = RATE as usize / wobble_core::world::TICKS_PER_SECOND as usize;

/// A kind of sound with a volume of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// Music. It plays on during a pause.
    Music,
    /// The sounds of the world.
    #[default]
    Effects,
    /// Speech.
    Voice,
}

/// How loud each [`Group`] is, from 0 to 100. The gain is the square, which sounds like even steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volumes {
    /// Everything.
    pub master: u8,
    /// [`Group::Music`].
    pub music: u8,
    /// [`Group::Effects`].
    pub effects: u8,
    /// [`Group::Voice`].
    pub voice: u8,
}

impl Volumes {
    fn gain(self, group: Group) -> Fixed {
        let own = match group {
            Group::Music => self.music,
            Group::Effects => self.effects,
            Group::Voice => self.voice,
        };
        let both = Fixed::ratio(i32::from(self.master.min(100)) * i32::from(own.min(100)), 100 * 100);
        both * both
    }
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 100, music: 100, effects: 100, voice: 100 }
    }
}

/// Where a sound is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Its source.
    pub position: Vec3,
    /// Metres at which it has died away. It is at full volume within an eighth of that.
    pub range: Fixed,
}

/// How to play a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Play {
    /// A factor on its samples, from 0 to 4.
    pub volume: Fixed,
    /// A factor on its speed, from 1/16 to 16.
    pub pitch: Fixed,
    /// Whether it repeats until it is stopped.
    pub looped: bool,
    /// Whose volume it follows.
    pub group: Group,
    /// Where it comes from. Without a place it keeps its own left and right.
    pub place: Option<Place>,
}

impl Default for Play {
    fn default() -> Self {
        Self { volume: Fixed::ONE, pitch: Fixed::ONE, looped: false, group: Group::Effects, place: None }
    }
}
