//! Wobble: a PS1-style 3D game engine whose software and GPU renderers draw the same picture, bit for bit.

pub use wobble_content as content;
pub use wobble_core::{asset, data, input, logic, math, model, physics, picture, world};
pub use wobble_game as game;
pub use wobble_gpu as gpu;
pub use wobble_softraster as softraster;

pub mod audio;
pub mod child;
pub mod drivers;
pub mod log;
pub mod player;
pub mod window;

pub mod prelude;

mod game_files;
pub use game_files::GameFiles;

mod subject;
pub use subject::Subject;
