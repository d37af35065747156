//! A running Wobble game: tick loop, story, panels, mixer, saves and replays.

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
