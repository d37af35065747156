//! The 64-bit vectors that collision works in. Lengths are the bits of a [`Fixed`]; directions and shares are Q2.30.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use crate::math::{Aabb, Fixed, Vec3};

/// 1 as Q2.30: the whole of a move, or the length of a direction.
pub(super) const WHOLE: i64 = 1 << 30;

/// `value` times a Q2.30 `share`, rounded to nearest.
#[inline(always)]
pub(super) fn part(value: i64, share: i64) -> i64 {
    (value * share + WHOLE / 2) >> 30
}

/// `amount / total` as Q2.30.
#[inline(always)]
pub(super) fn share(amount: i64, total: i64) -> i64 {
    (amount << 30) / total
}

/// Folds `values` into a fingerprint that is the same on every machine.
pub(super) fn fingerprint(seed: u64, values: impl IntoIterator<Item = i32>) -> u64 {
    values.into_iter().fold(seed, |hash, value| {
        let mixed = (hash ^ u64::from(value as u32)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 29)
    })
}

/// A point, offset or velocity in 1/65536 m, or a direction of length [`WHOLE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Wide {
    pub x: i64,
    pub y: i64,
    pub z: i64,
}

impl Wide {
    pub const ZERO: Self = Self::new(0, 0, 0);
    pub const UP: Self = Self::new(0, WHOLE, 0);

    #[inline(always)]
    pub const fn new(x: i64, y: i64, z: i64) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub const fn up(y: i64) -> Self {
        Self::new(0, y, 0)
    }

    #[inline(always)]
    pub const fn splat(value: i64) -> Self {
        Self::new(value, value, value)
    }

    /// The horizontal part.
    #[inline(always)]
    pub const fn flat(self) -> Self {
        Self::new(self.x, 0, self.z)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The magnitude of the longest component.
    #[inline(always)]
    pub fn longest(self) -> i64 {
        self.x.abs().max(self.y.abs()).max(self.z.abs())
    }

    /// The dot product with a direction, in the units of `self`.
    #[inline(always)]
    pub fn along(self, direction: Self) -> i64 {
        (self.x * direction.x + self.y * direction.y + self.z * direction.z + WHOLE / 2) >> 30
    }

    /// The cross product with a direction, in the units of `self`.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self::new((a.y * b.z - a.z * b.y) >> 30, (a.z * b.x - a.x * b.z) >> 30, (a.x * b.y - a.y * b.x) >> 30)
    }

    /// The squared length, saturated.
    #[inline(always)]
    pub fn square(self) -> i64 {
        let square = |c: i64| c.saturating_mul(c);
        square(self.x).saturating_add(square(self.y)).saturating_add(square(self.z))
    }

    /// The direction and the length, or `None` for the zero vector.
    #[inline]
    pub fn split(self) -> Option<(Self, i64)> {
        let longest = self.longest();
        if longest == 0 {
            return None;
        }
        // At 30 bits, a tiny vector keeps its direction and a huge one's squares still fit.
        let shift = longest.leading_zeros() as i32 - 34;
        let scale = |c: i64| if shift >= 0 { c << shift } else { c >> -shift };
        let (x, y, z) = (scale(self.x), scale(self.y), scale(self.z));
        if u8::from(self.x != 0) + u8::from(self.y != 0) + u8::from(self.z != 0) == 1 {
            return Some((Self::new(self.x.signum() << 30, self.y.signum() << 30, self.z.signum() << 30), longest));
        }
        let length = ((x * x + y * y + z * z) as u64).isqrt() as i64;
        let inverse = (1 << 61) / length;
        let unit = |c: i64| (c * inverse + WHOLE) >> 31;
        let length = if shift >= 0 { length >> shift } else { length.saturating_mul(1 << -shift) };
        Some((Self::new(unit(x), unit(y), unit(z)), length))
    }

    /// The same direction, no longer than `limit`.
    #[inline]
    pub fn at_most(self, limit: i64) -> Self {
        if self.square() <= limit * limit { self } else { self.split().map_or(self, |(unit, _)| unit * limit) }
    }

    /// Each component divided, toward zero.
    #[inline(always)]
    pub const fn over(self, divisor: i64) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }

    /// The point in Q16.16, saturated.
    #[inline(always)]
    pub fn narrow(self) -> Vec3 {
        Vec3::new(Fixed::from_wide(self.x), Fixed::from_wide(self.y), Fixed::from_wide(self.z))
    }

    /// The direction at length 1 in Q16.16.
    pub fn narrow_direction(self) -> Vec3 {
        (self * Fixed::ONE.wide()).narrow()
    }

    /// The box that reaches `reach` around this point all the way along `delta`.
    #[inline(always)]
    pub fn swept(self, delta: Self, reach: Self) -> Aabb {
        let low = Self::new(delta.x.min(0), delta.y.min(0), delta.z.min(0));
        Aabb { min: (self + low - reach).narrow(), max: (self + delta - low + reach).narrow() }
    }
}

impl From<Vec3> for Wide {
    #[inline(always)]
    fn from(vector: Vec3) -> Self {
        Self::new(vector.x.wide(), vector.y.wide(), vector.z.wide())
    }
}

impl Add for Wide {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Wide {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Neg for Wide {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

/// A direction times a length, or an offset times a Q2.30 share.
impl Mul<i64> for Wide {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: i64) -> Self {
        Self::new(part(self.x, factor), part(self.y, factor), part(self.z, factor))
    }
}

impl AddAssign for Wide {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Wide {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
