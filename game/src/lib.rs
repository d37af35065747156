//! A running Wobble game: tick loop, story, panels, mixer, saves and replays.
//!
//! It knows no renderers, windows or sound devices: input goes in, and shots and samples come out.

pub mod menus;

pub mod panels;

pub mod settings;

pub mod sound;

pub mod story;

mod play;
pub use play::{
    Cost, Divergence, Ending, Findings, Game, LoadingScreen, Options, Photographer, Playback, Replay, Save, check,
    find_game, plan_pack,
};
