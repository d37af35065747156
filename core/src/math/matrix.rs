use std::ops::Mul;

use serde::{Deserialize, Serialize};

use super::{Fixed, Vec3};

/// A linear map that acts on column vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mat3 {
    /// The rows: component `i` of the result is `rows[i]` dotted with the vector.
    pub rows: [Vec3; 3],
}

impl Mat3 {
    /// The map that changes nothing.
    pub const IDENTITY: Self = Self { rows: [Vec3::X, Vec3::Y, Vec3::Z] };

    /// The map that takes the three axes to `columns`.
    #[inline]
    pub fn from_columns(columns: [Vec3; 3]) -> Self {
        Self { rows: columns }.transpose()
    }

    /// The map that stretches each axis.
    pub fn from_scale(scale: Vec3) -> Self {
        Self { rows: [Vec3::X * scale.x, Vec3::Y * scale.y, Vec3::Z * scale.z] }
    }

    /// The rotation that turns -Z toward `ahead` and keeps +X level. Straight up or down, +X stays +X.
    pub fn facing(ahead: Vec3) -> Self {
        let back = (-ahead).normalize().unwrap_or(Vec3::Z);
        let right = Vec3::Y.cross(-ahead).normalize().unwrap_or(Vec3::X);
        Self::from_columns([right, back.cross(right), back])
    }

    /// Where the map takes one axis.
    #[inline]
    pub fn column(&self, axis: usize) -> Vec3 {
        Vec3::new(self.rows[0][axis], self.rows[1][axis], self.rows[2][axis])
    }

    /// Rows and columns swapped: the inverse of a rotation.
    #[inline]
    pub fn transpose(&self) -> Self {
        Self { rows: [self.column(0), self.column(1), self.column(2)] }
    }

    /// The cofactors as Q32.32. They carry normals, whatever the scale.
    #[inline]
    pub fn cofactors(&self) -> [[i64; 3]; 3] {
        let [a, b, c] = self.rows;
        [b.cross_wide(c), c.cross_wide(a), a.cross_wide(b)]
    }

    /// The determinant as Q.48.
    #[inline]
    fn determinant(&self) -> i128 {
        let cofactors = self.rows[1].cross_wide(self.rows[2]);
        self.rows[0].wide().iter().zip(cofactors).map(|(&a, b)| i128::from(a) * i128::from(b)).sum()
    }

    /// Whether the map mirrors, which turns front faces into back faces.
    #[inline]
    pub fn mirrors(&self) -> bool {
        self.determinant() < 0
    }

    /// The inverse, or `None` if the map flattens space.
    pub fn inverse(&self) -> Option<Self> {
        let determinant = Some(self.determinant()).filter(|&determinant| determinant != 0)?;
        let divide = |cofactor: i64| {
            let doubled = ((i128::from(cofactor) << 33) / determinant).clamp(-1 << 40, 1 << 40) as i64;
            Fixed::from_wide((doubled + doubled.signum()) / 2)
        };
        Some(Self::from_columns(self.cofactors().map(|row| row.map(divide).into())))
    }
}

impl Default for Mat3 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul<Vec3> for Mat3 {
    type Output = Vec3;
    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        Vec3::new(self.rows[0].dot(vector), self.rows[1].dot(vector), self.rows[2].dot(vector))
    }
}

/// `a * b` applies `b` first.
impl Mul for Mat3 {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let columns = other.transpose();
        Self { rows: [columns * self.rows[0], columns * self.rows[1], columns * self.rows[2]] }
    }
}

/// A linear map followed by a translation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Affine {
    /// Rotation, scale and shear.
    pub linear: Mat3,
    /// Where the origin goes.
    pub translation: Vec3,
}

impl Affine {
    /// The map that changes nothing.
    pub const IDENTITY: Self = Self::from_translation(Vec3::ZERO);

    /// The map that only moves.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { linear: Mat3::IDENTITY, translation }
    }

    /// The inverse, or `None` if the map flattens space.
    pub fn inverse(&self) -> Option<Self> {
        self.linear.inverse().map(|linear| Self { linear, translation: -(linear * self.translation) })
    }
}

impl Mul<Vec3> for Affine {
    type Output = Vec3;
    #[inline]
    fn mul(self, point: Vec3) -> Vec3 {
        self.linear * point + self.translation
    }
}

/// `a * b` applies `b` first.
impl Mul for Affine {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self { linear: self.linear * other.linear, translation: self * other.translation }
    }
}
