use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Fixed;

/// An angle in 1/2^32 of a turn, so sums wrap around the circle.
///
/// Text formats hold it in degrees, to 1/65536 of one; binary formats hold its bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Angle(pub u32);

const ONE_Q30: i64 = 1 << 30;
/// Pi / 2 as Q2.30.
const HALF_PI_Q30: i64 = 1_686_629_713;
const FULL_TURN_DEGREES: i64 = 360 << 16;

impl Angle {
    /// No turn.
    pub const ZERO: Self = Self(0);
    /// 90 degrees.
    pub const QUARTER: Self = Self(1 << 30);
    /// 180 degrees.
    pub const HALF: Self = Self(1 << 31);

    /// The nearest angle to `degrees`.
    pub const fn from_degrees(degrees: Fixed) -> Self {
        Self(
            (((degrees.wide().rem_euclid(FULL_TURN_DEGREES) << 32) + FULL_TURN_DEGREES / 2) / FULL_TURN_DEGREES) as u32,
        )
    }

    /// A whole number of degrees.
    pub const fn degrees(degrees: i32) -> Self {
        Self::from_degrees(Fixed::int(degrees % 360))
    }

    /// The angle in degrees, above -180 and up to 180.
    pub const fn to_degrees(self) -> Fixed {
        let signed = -(self.0.wrapping_neg() as i32 as i64);
        Fixed::from_wide((signed * FULL_TURN_DEGREES + (1 << 31)) >> 32)
    }

    /// The angle as a signed share of a turn: -2^31 is half a turn clockwise.
    pub const fn signed(self) -> i32 {
        self.0 as i32
    }

    /// The signed angle times `factor`.
    pub const fn scaled(self, factor: Fixed) -> Self {
        Self(((self.signed() as i64 * factor.wide()) >> 16) as u32)
    }

    /// The sine, within one step of the true value, and exact at multiples of 90 degrees.
    pub const fn sin(self) -> Fixed {
        let magnitude = (self.sin_q30().abs() + (1 << 13)) >> 14;
        Fixed::from_wide(if self.signed() < 0 { -magnitude } else { magnitude })
    }

    /// The cosine, as accurate as [`Angle::sin`].
    pub const fn cos(self) -> Fixed {
        Self(self.0.wrapping_add(1 << 30)).sin()
    }

    /// The sine as Q2.30, by its Taylor series on the first quadrant.
    pub(crate) const fn sin_q30(self) -> i64 {
        let within_half = (self.0 & !(1 << 31)) as i64;
        let folded = if within_half > ONE_Q30 { 2 * ONE_Q30 - within_half } else { within_half };
        let x = (folded * HALF_PI_Q30) >> 30;
        let square = (x * x) >> 30;
        let (mut series, mut n) = (ONE_Q30, 12);
        while n > 0 {
            series = ONE_Q30 - ((series * square) >> 30) / (n * (n + 1));
            n -= 2;
        }
        let magnitude = (x * series) >> 30;
        if self.signed() < 0 { -magnitude } else { magnitude }
    }

    /// The cosine as Q2.30.
    pub(crate) const fn cos_q30(self) -> i64 {
        Self(self.0.wrapping_add(1 << 30)).sin_q30()
    }

    /// The angle from +X to the point `(x, y)`, counter-clockwise; zero for the origin.
    pub fn atan2(y: Fixed, x: Fixed) -> Self {
        let (across, along) = (y.wide().abs(), x.wide().abs());
        let (small, large) = (across.min(along), across.max(along));
        let in_octant = if small == large { ONE_Q30 / 2 * small.signum() } else { atan_q30((small << 30) / large) };
        let in_quadrant = if across > along { ONE_Q30 - in_octant } else { in_octant };
        let in_half = if x < Fixed::ZERO { 2 * ONE_Q30 - in_quadrant } else { in_quadrant };
        Self(if y < Fixed::ZERO { -in_half } else { in_half } as u32)
    }
}

/// The arctangent of a Q2.30 slope from 0 to 1, in 1/2^32 turns, by Euler's series, whose terms at least halve.
fn atan_q30(slope: i64) -> i64 {
    let square = (slope * slope) >> 30;
    let ratio = (square << 30) / (ONE_Q30 + square);
    let (mut term, mut radians, mut n) = ((slope << 30) / (ONE_Q30 + square), 0, 0);
    while term > 0 {
        radians += term;
        n += 2;
        term = ((term * ratio) >> 30) * n / (n + 1);
    }
    (radians << 30) / HALF_PI_Q30
}

impl Add for Angle {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl AddAssign for Angle {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Angle {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Serialize for Angle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.to_degrees().serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Angle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Fixed::deserialize(deserializer).map(Self::from_degrees)
        } else {
            u32::deserialize(deserializer).map(Self)
        }
    }
}
