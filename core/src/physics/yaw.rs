//! Turns about the vertical, to and from directions.

use crate::math::{Angle, Fixed, Mat3, Vec3};

/// The turn to the left, from -Z, that gives the horizontal part of `direction`.
pub fn heading(direction: Vec3) -> Angle {
    Angle::atan2(-direction.x, -direction.z)
}

/// The horizontal direction, at length 1, of something turned left from -Z by `yaw`.
pub fn ahead(yaw: Angle) -> Vec3 {
    Vec3::new(-yaw.sin(), Fixed::ZERO, -yaw.cos())
}

/// How far a rotation turns about the vertical. For one that looks straight down, up on the screen counts as ahead.
pub fn yaw_of(rotation: &Mat3) -> Angle {
    let right = rotation.column(0);
    Angle::atan2(-right.z, right.x)
}
