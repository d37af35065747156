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
mod yaw;

pub use body::Body;
pub use character::{Character, Intent, Stride};
pub use layers::Layers;
pub use mesh::{CollisionMesh, PlacedMesh};
pub use path::{Navigator, Path};
pub use shape::Shape;
pub use slide::Footing;
pub use space::{Filter, Hit, Owner, Solid, Space};
pub use yaw::{ahead, heading, yaw_of};

const TICKS_PER_SECOND: i64 = crate::world::TICKS_PER_SECOND as i64;
/// The fastest that anything goes: 128 m/s.
const TOP_SPEED: i64 = 128 << 16;
