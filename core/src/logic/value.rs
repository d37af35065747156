use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::data::{Data, Kind};
use crate::math::Fixed;

/// What a key of the store holds, and what an expression gives.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(remote = "Self", rename_all = "snake_case")]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number. Arithmetic saturates.
    Int(i32),
    /// A number with a fraction.
    Number(Fixed),
    /// Text.
    Text(String),
}

/// An operation on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    /// `+`, which also joins text.
    Add,
    /// `-`.
    Subtract,
    /// `*`.
    Multiply,
    /// `/`, which keeps the fraction.
    Divide,
    /// `%`, never negative.
    Remainder,
    /// `==`.
    Equal,
    /// `!=`.
    Unequal,
    /// `<`.
    Less,
    /// `<=`.
    AtMost,
    /// `>`.
    Greater,
    /// `>=`.
    AtLeast,
}

impl Value {
    /// The most bytes that joining text may make.
    pub const MAX_TEXT: usize = 1 << 16;

    /// Whether it counts as true: all but `false`, 0 and empty text do.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Text(text) => !text.is_empty(),
            _ => self.bits() != Some(0),
        }
    }

    /// The number, with true as 1. Text is an error.
    pub fn number(&self) -> Result<Fixed, String> {
        self.number_bits().map(Fixed::from_wide)
    }

    /// Its type as messages name it. Whole numbers and fractions are one type.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Bool(_) => "true or false",
            Self::Int(_) | Self::Number(_) => "a number",
            Self::Text(_) => "text",
        }
    }

    /// The value times 65536.
    pub(super) fn number_bits(&self) -> Result<i64, String> {
        self.bits().ok_or_else(|| format!("expected a number, found the text `{self}`"))
    }

    fn bits(&self) -> Option<i64> {
        match self {
            Self::Bool(value) => Some(i64::from(*value) << 16),
            Self::Int(value) => Some(i64::from(*value) << 16),
            Self::Number(value) => Some(value.wide()),
            Self::Text(_) => None,
        }
    }

    /// A number from its value times 65536. A fraction is kept only within the range of [`Fixed`].
    pub(super) fn from_bits(bits: i128) -> Self {
        match i32::try_from(bits) {
            Ok(bits) if bits & 0xffff != 0 => Self::Number(Fixed::from_bits(bits)),
            _ => Self::Int((bits >> 16).clamp(i32::MIN.into(), i32::MAX.into()) as i32),
        }
    }

    /// `self operator other`.
    pub fn apply(&self, operator: Operator, other: &Self) -> Result<Self, String> {
        use Operator::*;
        let order = match (self, other) {
            (Self::Text(a), Self::Text(b)) => Some(a.cmp(b)),
            _ => self.bits().zip(other.bits()).map(|(a, b)| a.cmp(&b)),
        };
        match operator {
            Equal | Unequal => {
                // A key that was never set is 0, which should equal empty text too.
                let equal = order.map_or(!self.is_true() && !other.is_true(), Ordering::is_eq);
                return Ok(Self::Bool(equal == (operator == Equal)));
            }
            Add if self.bits().is_none() || other.bits().is_none() => {
                let text = format!("{self}{other}");
                let fits = text.len() <= Self::MAX_TEXT;
                return fits
                    .then_some(Self::Text(text))
                    .ok_or_else(|| format!("text is limited to {} bytes", Self::MAX_TEXT));
            }
            _ => {}
        }
        let (a, b) = (i128::from(self.number_bits()?), i128::from(other.number_bits()?));
        Ok(match operator {
            Divide | Remainder if b == 0 => return Err("division by zero".to_owned()),
            Add => Self::from_bits(a + b),
            Subtract => Self::from_bits(a - b),
            Multiply => Self::from_bits((a * b + (1 << 15)) >> 16),
            Divide => Self::from_bits((a << 16) / b),
            Remainder => Self::from_bits(a.rem_euclid(b)),
            Less => Self::Bool(a < b),
            AtMost => Self::Bool(a <= b),
            Greater => Self::Bool(a > b),
            AtLeast | Equal | Unequal => Self::Bool(a >= b),
        })
    }

    /// The value in a file's terms.
    pub fn to_data(&self) -> Data {
        Data::from(match self {
            Self::Bool(value) => Kind::Bool(*value),
            Self::Int(value) => Kind::Int((*value).into()),
            Self::Number(value) => Kind::Decimal(value.to_f64()),
            Self::Text(text) => Kind::Text(text.clone()),
        })
    }

    /// The value that `data` holds, if it is one of these kinds and in range.
    pub fn from_data(data: &Data) -> Option<Self> {
        match &data.kind {
            Kind::Bool(value) => Some(Self::Bool(*value)),
            Kind::Int(value) => i32::try_from(*value).ok().map(Self::Int),
            Kind::Decimal(value) => Fixed::from_f64(*value).map(Self::Number),
            Kind::Text(text) => Some(Self::Text(text.clone())),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Text formats hold the bare value; binary ones and saves say its kind.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !serializer.is_human_readable() => Self::serialize(self, serializer),
            Self::Number(value) => value.serialize(serializer),
            _ => self.to_data().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Self::deserialize(deserializer);
        }
        let data = Data::deserialize(deserializer)?;
        let wrong = || de::Error::custom(format!("expected true, false, a number in range or text, found {data}"));
        Self::from_data(&data).ok_or_else(wrong)
    }
}
