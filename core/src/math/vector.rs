use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::Fixed;

/// A point or direction. Files hold it as `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[Fixed; 3]", into = "[Fixed; 3]")]
pub struct Vec3 {
    /// Right.
    pub x: Fixed,
    /// Up.
    pub y: Fixed,
    /// Toward the viewer.
    pub z: Fixed,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::int(0, 0, 0);
    /// 1 on every axis.
    pub const ONE: Self = Self::int(1, 1, 1);
    /// Right.
    pub const X: Self = Self::int(1, 0, 0);
    /// Up.
    pub const Y: Self = Self::int(0, 1, 0);
    /// Backward: things face -Z until they are turned.
    pub const Z: Self = Self::int(0, 0, 1);

    /// A vector from its components.
    #[inline]
    pub const fn new(x: Fixed, y: Fixed, z: Fixed) -> Self {
        Self { x, y, z }
    }

    /// A vector of whole numbers.
    pub const fn int(x: i32, y: i32, z: i32) -> Self {
        Self::new(Fixed::int(x), Fixed::int(y), Fixed::int(z))
    }

    /// The same value on every axis.
    #[inline]
    pub const fn splat(value: Fixed) -> Self {
        Self::new(value, value, value)
    }

    /// A vector from the bits of its components.
    #[inline]
    pub const fn from_bits([x, y, z]: [i32; 3]) -> Self {
        Self::new(Fixed::from_bits(x), Fixed::from_bits(y), Fixed::from_bits(z))
    }

    /// The bits of the components.
    #[inline]
    pub const fn to_bits(self) -> [i32; 3] {
        [self.x.to_bits(), self.y.to_bits(), self.z.to_bits()]
    }

    /// The bits of the components, widened so that products cannot overflow.
    #[inline]
    pub const fn wide(self) -> [i64; 3] {
        [self.x.wide(), self.y.wide(), self.z.wide()]
    }

    /// The horizontal part.
    #[inline]
    pub const fn flat(self) -> Self {
        Self::new(self.x, Fixed::ZERO, self.z)
    }

    /// Applies `f` to each component.
    #[inline]
    pub fn map(self, mut f: impl FnMut(Fixed) -> Fixed) -> Self {
        Self::new(f(self.x), f(self.y), f(self.z))
    }

    /// Applies `f` to each pair of components.
    #[inline]
    pub fn zip(self, other: Self, mut f: impl FnMut(Fixed, Fixed) -> Fixed) -> Self {
        Self::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }

    /// The dot product as Q32.32, which holds it exactly for vectors up to 46 km long.
    #[inline]
    pub fn dot_wide(self, other: Self) -> i64 {
        let (a, b) = (self.wide(), other.wide());
        (a[0] * b[0]).saturating_add(a[1] * b[1]).saturating_add(a[2] * b[2])
    }

    /// The dot product, rounded once.
    #[inline]
    pub fn dot(self, other: Self) -> Fixed {
        Fixed::from_product(self.dot_wide(other))
    }

    /// The cross product as Q32.32.
    #[inline]
    pub fn cross_wide(self, other: Self) -> [i64; 3] {
        let (a, b) = (self.wide(), other.wide());
        let minor = |i: usize, j: usize| (a[i] * b[j]).saturating_sub(a[j] * b[i]);
        [minor(1, 2), minor(2, 0), minor(0, 1)]
    }

    /// The cross product, rounded once.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        self.cross_wide(other).map(Fixed::from_product).into()
    }

    /// The length, rounded down.
    #[inline]
    pub fn length(self) -> Fixed {
        Fixed::from_wide(self.wide().iter().map(|&c| (c * c) as u64).sum::<u64>().isqrt() as i64)
    }

    /// The same direction at length 1, or `None` for the zero vector.
    pub fn normalize(self) -> Option<Self> {
        Self::direction(self.wide())
    }

    /// The unit vector along `components` at any common scale, such as a wide cross product.
    pub fn direction(components: [i64; 3]) -> Option<Self> {
        let largest = components.iter().map(|c| c.unsigned_abs()).max().filter(|&largest| largest != 0)?;
        // At 30 bits, a tiny vector keeps its direction and a huge one's squares still fit.
        let shift = largest.leading_zeros() as i32 - 34;
        let scaled = components.map(|c| if shift >= 0 { c << shift } else { c >> -shift });
        let length = scaled.iter().map(|c| c * c).sum::<i64>().isqrt();
        Some(scaled.map(|c| Fixed::from_wide(((c << 17) / length + c.signum()) / 2)).into())
    }

    /// `self` at `t` = 0 and `other` at `t` = 1.
    #[inline]
    pub fn lerp(self, other: Self, t: Fixed) -> Self {
        self.zip(other, |a, b| a.lerp(b, t))
    }
}

impl From<[Fixed; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [Fixed; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for [Fixed; 3] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        [vector.x, vector.y, vector.z]
    }
}

impl Index<usize> for Vec3 {
    type Output = Fixed;
    #[inline]
    fn index(&self, axis: usize) -> &Fixed {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl IndexMut<usize> for Vec3 {
    #[inline]
    fn index_mut(&mut self, axis: usize) -> &mut Fixed {
        [&mut self.x, &mut self.y, &mut self.z][axis]
    }
}

impl Add for Vec3 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, Fixed::add)
    }
}

impl Sub for Vec3 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Fixed::sub)
    }
}

impl Neg for Vec3 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self.map(Fixed::neg)
    }
}

impl<T: Copy> Mul<T> for Vec3
where
    Fixed: Mul<T, Output = Fixed>,
{
    type Output = Self;
    #[inline]
    fn mul(self, factor: T) -> Self {
        self.map(|c| c * factor)
    }
}

impl<T: Copy> Div<T> for Vec3
where
    Fixed: Div<T, Output = Fixed>,
{
    type Output = Self;
    #[inline]
    fn div(self, divisor: T) -> Self {
        self.map(|c| c / divisor)
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
