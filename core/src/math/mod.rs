//! Q16.16 numbers and the geometry built on them. Space is right-handed, +Y is up and the unit is the metre.
//!
//! Nothing here panics or wraps on overflow: results saturate, alike in every build profile.

mod aabb;
mod angle;
mod matrix;
mod number;
mod quat;
mod rng;
mod transform;
mod vector;

pub use aabb::Aabb;
pub use angle::Angle;
pub use matrix::{Affine, Mat3};
pub use number::Fixed;
pub use quat::Quat;
pub use rng::Rng;
pub use transform::Transform;
pub use vector::Vec3;
