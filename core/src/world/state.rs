use serde::{Deserialize, Serialize};

use crate::input::Buttons;
use crate::logic::{Inventory, Store};
use crate::math::Rng;

/// The part of a game that belongs to no scene.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// Ticks since the game began.
    pub tick: u64,
    /// The keys.
    pub store: Store,
    /// What the player carries.
    pub inventory: Inventory,
    /// The source of all chance.
    pub rng: Rng,
    /// Whether a rule has taken the controls away.
    pub input_locked: bool,
    /// Whether a dialogue has the controls.
    pub in_dialogue: bool,
    /// The buttons that were down in the last tick.
    pub held: Buttons,
    /// The fade over the picture.
    pub fade: Fade,
    /// The lines on screen, oldest first.
    pub captions: Vec<Caption>,
    /// How many entities rules have spawned.
    pub spawned: u64,
}

/// A line of text that shows for a while.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caption {
    /// The text.
    pub text: String,
    /// Ticks until it goes.
    pub ticks: u32,
}

/// A change of the whole picture toward black or white.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fade {
    /// What is added to each channel now: -255 is black and 255 white.
    pub level: i16,
    /// The level that it is heading for.
    pub goal: i16,
    /// Ticks until it gets there.
    pub ticks: u32,
}

impl State {
    /// Shows `text` for `ticks`, or for as long as it takes to read. The oldest of more than three lines goes.
    pub fn say(&mut self, text: String, ticks: Option<u32>) {
        self.captions.retain(|caption| caption.text != text);
        self.captions.drain(..self.captions.len().saturating_sub(2));
        self.captions.push(Caption { ticks: ticks.unwrap_or(100 + 3 * text.chars().count() as u32), text });
    }

    pub(super) fn advance(&mut self) {
        self.tick = self.tick.saturating_add(1);
        let fade = &mut self.fade;
        let step = (i64::from(fade.goal) - i64::from(fade.level)) / i64::from(fade.ticks.max(1));
        (fade.level, fade.ticks) = ((i64::from(fade.level) + step) as i16, fade.ticks.saturating_sub(1));
        self.captions.retain_mut(|caption| {
            caption.ticks = caption.ticks.saturating_sub(1);
            caption.ticks > 0
        });
    }
}
