use serde::{Deserialize, Serialize};

use super::{Affine, Fixed, Mat3, Quat, Vec3};

/// Scale, then rotation, then position: the form that people edit and animations blend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Transform {
    /// Metres from the parent's origin.
    pub position: Vec3,
    /// The turn about the position.
    pub rotation: Quat,
    /// The stretch along each of the object's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// The transform that only moves.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// The same map as a matrix.
    pub fn to_affine(&self) -> Affine {
        let rows = self.rotation.to_matrix().rows.map(|row| row.zip(self.scale, |entry, scale| entry * scale));
        Affine { linear: Mat3 { rows }, translation: self.position }
    }

    /// `self` at `t` = 0 and `other` at `t` = 1.
    pub fn lerp(&self, other: &Self, t: Fixed) -> Self {
        Self {
            position: self.position.lerp(other.position, t),
            rotation: self.rotation.nlerp(other.rotation, t),
            scale: self.scale.lerp(other.scale, t),
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
