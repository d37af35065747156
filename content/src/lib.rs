//! Turns bytes into `wobble-core` values. It knows no renderers or windows.
//!
//! Every reader checks its input here and returns a valid value or an [`Error`] with the file and the place.

mod error;
pub use error::{Error, Result};

mod bake;

pub mod files;

pub mod import;

mod level;

mod map;

mod fit;
mod gltf;
pub mod images;
pub mod kind;
pub mod material;
mod obj;
mod parsing;
pub mod sheet;
mod surface;
#[cfg(test)]
mod testing;

pub mod sound;

pub mod cache;
pub mod load;
pub mod pack;
mod shelf;
pub mod story;
mod trace;

pub mod manifest;

pub mod scene;

pub mod placement;
pub mod sky;
