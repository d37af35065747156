//! Collision and movement in fixed point: meshes, characters, bodies, queries and paths.
//!
//! Everything that lasts from tick to tick is in a [`Character`] or a [`Body`], so saving those saves the physics.
//! A [`Space`] and a [`Navigator`] are made from content and may be thrown away at any time.

mod blow;
mod body;
mod character;
mod dynamics;
mod ground;
mod island;
mod layers;
mod mesh;
mod nearby;
mod pairs;
mod path;
mod shape;
mod sleep;
mod slide;
mod solver;
mod space;
mod triangle;
mod wide;

pub use body::Body;
pub use character::{Character, Intent, Stride};
pub use layers::Layers;
pub use mesh::{CollisionMesh, PlacedMesh};
pub use path::{Navigator, Path};
pub use shape::Shape;
pub use slide::{Footing, ahead, heading, yaw_of};
pub use space::{Filter, Hit, Owner, Solid, Space};

const TICKS_PER_SECOND: i64 = 60;
/// The fastest that anything goes: 128 m/s.
const TOP_SPEED: i64 = 128 << 16;
