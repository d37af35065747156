use serde::{Deserialize, Serialize};

use crate::asset::Shade;
use crate::math::Vec3;

/// Baked light in the open space of a level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probes {}

impl Probes {
    /// The light at a point of the model's space.
    pub fn sample(&self, _point: Vec3) -> Shade {
        Shade::NEUTRAL
    }
}
