use serde::{Deserialize, Serialize};

use crate::asset::{Rgb, Shade};
use crate::math::{Angle, Fixed, Vec3};

/// A light that shines on vertices while the game runs. It casts no shadows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// Where a point or spot light is.
    pub position: Vec3,
    /// The way a directional or spot light shines.
    pub direction: Vec3,
    /// Its colour.
    pub colour: Rgb,
    /// Its strength, up to 16. At 1, white light shows a surface that faces it in the surface's own colour.
    pub intensity: Fixed,
    /// Metres at which a point or spot light has faded to nothing, by `(1 - distance / range)^2`. Up to 4096.
    pub range: Fixed,
}

/// The shape of a [`Light`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    /// Parallel rays, everywhere.
    Directional,
    /// Rays in every direction from a point.
    Point,
    /// A cone from a point.
    Spot {
        /// The angle from the axis up to which it has full strength.
        inner: Angle,
        /// The angle from the axis at which it has none.
        outer: Angle,
    },
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            position: Vec3::ZERO,
            direction: Vec3::int(0, 0, -1),
            colour: Rgb::WHITE,
            intensity: Fixed::ONE,
            range: Fixed::int(8),
        }
    }
}

/// What an instance's vertex colours mean, and so how lights combine with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Lighting {
    /// They are light that was baked in. Ambient light and the shot's lights add to them.
    Baked,
    /// They are paint. It shows under this baked light from the surroundings, ambient light and the shot's lights.
    Probe(Shade),
}
