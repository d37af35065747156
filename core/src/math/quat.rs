use std::ops::Mul;

use serde::{Deserialize, Serialize};

use super::{Angle, Fixed, Mat3, Vec3};

/// A rotation as a quaternion of length 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Quat {
    /// The axis times the sine of half the angle.
    pub vector: Vec3,
    /// The cosine of half the angle.
    pub scalar: Fixed,
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self { vector: Vec3::ZERO, scalar: Fixed::ONE };

    /// A counter-clockwise turn about `axis`, which has length 1.
    pub fn from_axis_angle(axis: Vec3, angle: Angle) -> Self {
        if angle == Angle::ZERO {
            return Self::IDENTITY;
        }
        let half = Angle((angle.signed() / 2) as u32);
        Self { vector: axis * half.sin(), scalar: half.cos() }
    }

    /// Roll about Z, then pitch about X, then yaw about Y, each about the fixed axes.
    pub fn from_yaw_pitch_roll(yaw: Angle, pitch: Angle, roll: Angle) -> Self {
        Self::from_axis_angle(Vec3::Y, yaw)
            * Self::from_axis_angle(Vec3::X, pitch)
            * Self::from_axis_angle(Vec3::Z, roll)
    }

    /// [`Quat::from_yaw_pitch_roll`] from degrees about X, Y and Z, as scene files give them.
    pub fn from_degrees(degrees: Vec3) -> Self {
        let [pitch, yaw, roll] = [degrees.x, degrees.y, degrees.z].map(Angle::from_degrees);
        Self::from_yaw_pitch_roll(yaw, pitch, roll)
    }

    /// The opposite rotation.
    pub fn inverse(self) -> Self {
        Self { vector: -self.vector, ..self }
    }

    /// The same rotation at length 1 again, after rounding has moved it.
    pub fn normalize(self) -> Self {
        let square: u128 = self.vector.wide().into_iter().chain([self.scalar.wide()]).map(|c| (c * c) as u128).sum();
        match (square << 28).isqrt() as i64 {
            0 => Self::IDENTITY,
            length => self.map(|c| Fixed::from_wide(((c.wide() << 31) / length + c.wide().signum()) / 2)),
        }
    }

    /// Blends toward `other` along the shorter arc. The speed is nearly even for turns under 90 degrees.
    pub fn nlerp(self, other: Self, t: Fixed) -> Self {
        let other = if self.dot_wide(other) < 0 { other.map(|c| -c) } else { other };
        Self { vector: self.vector.lerp(other.vector, t), scalar: self.scalar.lerp(other.scalar, t) }.normalize()
    }

    /// The rotation as a matrix. Quarter turns about an axis come out exact, so tiles that were turned still meet.
    pub fn to_matrix(self) -> Mat3 {
        if self == Self::IDENTITY {
            return Mat3::IDENTITY;
        }
        let [x, y, z, w] =
            [self.vector.x, self.vector.y, self.vector.z, self.scalar].map(|c| c.wide().clamp(-2 << 16, 2 << 16));
        let square = x * x + y * y + z * z + w * w;
        if square < 1 << 24 {
            return Mat3::IDENTITY;
        }
        // Dividing by the squared length cancels the rounding of the components.
        let scale = (1 << 58) / square;
        let entry = |product: i64| Fixed::from_wide((product * scale + (1 << 41)) >> 42);
        let rows = [
            [w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)],
            [2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)],
            [2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z],
        ];
        Mat3 { rows: rows.map(|row| row.map(entry).into()) }
    }

    fn dot_wide(self, other: Self) -> i64 {
        self.vector.dot_wide(other.vector).saturating_add(self.scalar.wide() * other.scalar.wide())
    }

    fn map(self, f: impl Fn(Fixed) -> Fixed) -> Self {
        Self { vector: self.vector.map(&f), scalar: f(self.scalar) }
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `a * b` turns by `b` first.
impl Mul for Quat {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self {
            vector: other.vector * self.scalar + self.vector * other.scalar + self.vector.cross(other.vector),
            scalar: self.scalar * other.scalar - self.vector.dot(other.vector),
        }
    }
}

impl Mul<Vec3> for Quat {
    type Output = Vec3;
    fn mul(self, vector: Vec3) -> Vec3 {
        self.to_matrix() * vector
    }
}
