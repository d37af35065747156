//! All that a game needs to add components, actions and systems in Rust. See `examples/custom_component.rs`.

use std::path::Path;

pub use wobble_core::data::Target;
pub use wobble_core::input::{Button, Input};
pub use wobble_core::logic::{Cause, Signal, Value};
pub use wobble_core::math::{Angle, Fixed, Transform, Vec3};
pub use wobble_core::world::{Entity, Id, Registry, Stage, World};
pub use wobble_game::{Game, Options};

pub use crate::player;

/// Opens a game with the components, actions and systems of `registry`: its folder, one of its scenes, its pack's folder
/// or its pack's URL.
pub fn open_game(place: impl AsRef<Path>, registry: Registry) -> wobble_content::Result<Game> {
    let cache = wobble_content::cache::Cache::user();
    crate::GameFiles::find(place.as_ref(), Options { registry, cache, ..Options::default() })?.open()
}
