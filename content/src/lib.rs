//! Turns bytes into `wobble-core` values. It knows no renderers or windows.
//!
//! Every reader checks its input here and returns a valid value or an [`Error`] with the file and the place.

pub mod cache;
pub mod files;
pub mod images;
pub mod import;
pub mod kind;
pub mod load;
pub mod manifest;
pub mod material;
pub mod pack;
pub mod placement;
pub mod scene;
pub mod sheet;
pub mod sky;
pub mod sound;
pub mod story;

mod bake;
mod error;
mod fit;
mod gltf;
mod level;
mod listings;
mod map;
mod obj;
mod parsing;
mod shelf;
mod surface;
mod sync;
#[cfg(test)]
mod testing;
mod texture_set;
mod trace;

pub use error::{Error, Result};
