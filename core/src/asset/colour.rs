use serde::{Deserialize, Serialize};

/// A colour as files and screens have it: 255 is full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// No light.
    pub const BLACK: Self = Self([0; 3]);
    /// Full light.
    pub const WHITE: Self = Self([255; 3]);
}

/// A factor on a colour: 128 leaves it as it is, 0 blackens it and 255 nearly doubles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shade(pub [u8; 3]);

impl Shade {
    /// The factor 0.
    pub const BLACK: Self = Self([0; 3]);
    /// The factor 1.
    pub const NEUTRAL: Self = Self([128; 3]);

    /// Both factors at once, rounded to nearest and saturated.
    pub fn times(self, other: Self) -> Self {
        Self([0, 1, 2].map(|i| ((u32::from(self.0[i]) * u32::from(other.0[i]) + 64) >> 7).min(255) as u8))
    }
}

impl Default for Shade {
    fn default() -> Self {
        Self::NEUTRAL
    }
}

/// White becomes neutral.
impl From<Rgb> for Shade {
    fn from(colour: Rgb) -> Self {
        Self(colour.0.map(|channel| channel.div_ceil(2)))
    }
}
