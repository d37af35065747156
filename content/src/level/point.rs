//! The floating-point vectors that levels are cut and lit with. They use only operations that IEEE 754 defines
//! exactly, so results are the same on every platform.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Index, Mul, Neg, Sub};

use wobble_core::math::{Aabb, Vec3};

use crate::surface::{Triple, cross, dot, fixed_vector, magnitude};

/// A position, direction or colour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point(pub Triple);

impl Point {
    pub const ZERO: Self = Self([0.0; 3]);
    pub const ONE: Self = Self([1.0; 3]);
    pub const UP: Self = Self([0.0, 1.0, 0.0]);

    /// The unit vector along an axis.
    pub fn axis(axis: usize) -> Self {
        Self([0, 1, 2].map(|other| if other == axis { 1.0 } else { 0.0 }))
    }

    #[inline]
    pub fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self([f(self[0], other[0]), f(self[1], other[1]), f(self[2], other[2])])
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        dot(self.0, other.0)
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self(cross(self.0, other.0))
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction at length 1, if there is a direction.
    #[inline]
    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 1e-14 && length.is_finite()).then(|| self / length)
    }

    /// The greatest component.
    pub fn largest(self) -> f64 {
        self[0].max(self[1]).max(self[2])
    }

    /// The greatest component, without sign.
    #[inline]
    pub fn magnitude(self) -> f64 {
        magnitude(self.0)
    }

    /// The axis that the vector is most nearly along. Of near equals it is the first, whatever the rounding.
    pub fn main_axis(self) -> usize {
        (1..3).fold(0, |best, axis| if self[axis].abs() > self[best].abs() * 1.0001 { axis } else { best })
    }

    /// Two unit vectors across this unit vector, whose cross product it is.
    pub fn across(self) -> [Self; 2] {
        let first = Self::axis((self.main_axis() + 2) % 3).cross(self).unit().unwrap_or_default();
        [first, self.cross(first)]
    }

    /// The nearest fixed-point vector, saturated.
    pub fn fixed(self) -> Vec3 {
        fixed_vector(self.0)
    }
}

/// The fixed-point box around `points`.
pub(crate) fn bounds(points: &[Point]) -> Aabb {
    Aabb::around(points.iter().map(|point| point.fixed()))
}

impl From<Vec3> for Point {
    #[inline]
    fn from(vector: Vec3) -> Self {
        let [x, y, z] = vector.to_bits();
        Self([x.into(), y.into(), z.into()]) * (1.0 / 65536.0)
    }
}

impl Index<usize> for Point {
    type Output = f64;
    #[inline]
    fn index(&self, axis: usize) -> &f64 {
        &self.0[axis]
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl AddAssign for Point {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

impl Neg for Point {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        self.zip(Self([factor; 3]), f64::mul)
    }
}

impl Div<f64> for Point {
    type Output = Self;
    #[inline]
    fn div(self, divisor: f64) -> Self {
        self.zip(Self([divisor; 3]), f64::div)
    }
}

impl Sum for Point {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::ZERO, Self::add)
    }
}
