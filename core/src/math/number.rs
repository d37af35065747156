use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};
use std::str::FromStr;

use fixed::types::I16F16;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A Q16.16 number: -32768 to 32767.99998 in steps of 1/65536. Every operator saturates.
///
/// Text formats hold it as the shortest decimal that reads back to the same bits, binary formats as its bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fixed(I16F16);

impl Fixed {
    /// 0.
    pub const ZERO: Self = Self::from_bits(0);
    /// 0.5.
    pub const HALF: Self = Self::from_bits(1 << 15);
    /// 1.
    pub const ONE: Self = Self::from_bits(1 << 16);
    /// The smallest step, 1/65536.
    pub const EPSILON: Self = Self::from_bits(1);
    /// -32768.
    pub const MIN: Self = Self(I16F16::MIN);
    /// Just under 32768.
    pub const MAX: Self = Self(I16F16::MAX);

    /// The number `bits / 65536`.
    #[inline]
    pub const fn from_bits(bits: i32) -> Self {
        Self(I16F16::from_bits(bits))
    }

    /// The number `bits / 65536`, saturated.
    #[inline]
    pub const fn from_wide(bits: i64) -> Self {
        Self::from_bits(if bits as i32 as i64 == bits { bits as i32 } else { (bits >> 63) as i32 ^ i32::MAX })
    }

    /// A sum of products of bits (Q32.32), rounded to nearest and saturated.
    #[inline]
    pub const fn from_product(product: i64) -> Self {
        Self::from_wide(product.saturating_add(1 << 15) >> 16)
    }

    /// A whole number, saturated.
    #[inline]
    pub const fn int(value: i32) -> Self {
        Self::from_wide((value as i64) << 16)
    }

    /// `numerator / denominator`, rounded toward zero. Division by zero saturates, and 0/0 is 0.
    #[inline]
    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        match denominator {
            0 => Self::from_wide((numerator as i64) << 32),
            _ => Self::from_wide(((numerator as i64) << 16) / denominator as i64),
        }
    }

    /// A decimal constant such as `"0.35"`.
    ///
    /// # Panics
    /// If the text is not a number in range. Use [`str::parse`] for text from users.
    pub const fn lit(text: &str) -> Self {
        Self(I16F16::lit(text))
    }

    /// The nearest number, or `None` for a NaN or a value out of range. For importers.
    pub fn from_f64(value: f64) -> Option<Self> {
        value.is_finite().then(|| I16F16::checked_from_num(value)).flatten().map(Self)
    }

    /// The exact value. For reports and importers.
    pub fn to_f64(self) -> f64 {
        self.0.to_num()
    }

    /// The value times 65536.
    #[inline]
    pub const fn to_bits(self) -> i32 {
        self.0.to_bits()
    }

    /// The bits, widened so that products cannot overflow.
    #[inline]
    pub const fn wide(self) -> i64 {
        self.to_bits() as i64
    }

    /// The greatest whole number not above the value.
    #[inline]
    pub const fn floor(self) -> i32 {
        self.to_bits() >> 16
    }

    /// The nearest whole number; halves round up.
    #[inline]
    pub const fn round(self) -> i32 {
        ((self.wide() + (1 << 15)) >> 16) as i32
    }

    /// The magnitude.
    #[inline]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The square root, rounded down; 0 for a negative number.
    pub fn sqrt(self) -> Self {
        Self(self.0.max(I16F16::ZERO).sqrt())
    }

    /// `self` at `t` = 0 and `other` at `t` = 1.
    #[inline]
    pub fn lerp(self, other: Self, t: Self) -> Self {
        Self::from_wide(self.wide() + ((((other.wide() - self.wide()).saturating_mul(t.wide()) >> 15) + 1) >> 1))
    }
}

impl Add for Fixed {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Fixed {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// Rounds to nearest, so repeated products do not drift toward negative infinity.
impl Mul for Fixed {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::from_product(self.wide() * other.wide())
    }
}

impl Mul<i32> for Fixed {
    type Output = Self;
    #[inline]
    fn mul(self, other: i32) -> Self {
        Self(self.0.saturating_mul_int(other))
    }
}

/// As [`Fixed::ratio`].
impl Div for Fixed {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        Self::ratio(self.to_bits(), other.to_bits())
    }
}

/// As [`Fixed::ratio`].
impl Div<i32> for Fixed {
    type Output = Self;
    #[inline]
    fn div(self, other: i32) -> Self {
        if other == 0 { self / Self::ZERO } else { Self(self.0.saturating_div_int(other)) }
    }
}

impl AddAssign for Fixed {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fixed {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign for Fixed {
    #[inline]
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Fixed {
    type Err = fixed::ParseFixedError;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl Serialize for Fixed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            serializer.serialize_i32(self.to_bits())
        } else if self.0.frac() == 0 {
            serializer.serialize_i32(self.floor())
        } else {
            // `Display` may round a step too far. Five places always read back, and most numbers need fewer.
            let exact = self.to_f64();
            let mut shorter = (1..=5).filter_map(|places| format!("{exact:.places$}").parse().ok());
            serializer.serialize_f64(shorter.find(|&value| Self::from_f64(value) == Some(*self)).unwrap_or(exact))
        }
    }
}

impl<'de> Deserialize<'de> for Fixed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return i32::deserialize(deserializer).map(Self::from_bits);
        }
        let value = f64::deserialize(deserializer)?;
        Self::from_f64(value)
            .ok_or_else(|| de::Error::custom(format_args!("{value} is not a number from -32768 to 32767")))
    }
}
