use serde::{Deserialize, Serialize};

/// An image in RGB555 with one alpha bit. A texel has red in its low five bits and its top bit set if it is opaque.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Texture {
    width: u32,
    height: u32,
    /// Rows from the top.
    texels: Vec<u16>,
    #[serde(skip)]
    opaque: bool,
}

#[derive(Deserialize)]
struct Stored {
    width: u32,
    height: u32,
    texels: Vec<u16>,
}

/// Why texels do not make a texture.
#[derive(Debug, thiserror::Error)]
pub enum TextureError {
    /// A side is 0 or too long.
    #[error("the image is {0}x{1}, and a texture has 1 to {max} texels a side", max = Texture::MAX_SIDE)]
    Size(u32, u32),
    /// The count of texels is not width times height.
    #[error("{2} texels do not fill {0}x{1}")]
    Count(u32, u32, usize),
}

impl Texture {
    /// The longest side.
    pub const MAX_SIDE: u32 = 4096;
    /// The bit of a texel that passes the alpha test.
    pub const OPAQUE: u16 = 1 << 15;

    /// The texel of a normal map that tilts nothing.
    pub const FLAT: u16 = 16 | 16 << 5 | 31 << 10;

    /// A texture from its texels, in rows from the top.
    pub fn new(width: u32, height: u32, texels: Vec<u16>) -> Result<Self, TextureError> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(TextureError::Size(width, height));
        }
        if texels.len() != (width * height) as usize {
            return Err(TextureError::Count(width, height, texels.len()));
        }
        let opaque = texels.iter().fold(Self::OPAQUE, |all, texel| all & texel) != 0;
        Ok(Self { width, height, texels, opaque })
    }

    /// A texture from 8-bit RGBA, texel for texel.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Result<Self, TextureError> {
        Self::new(width, height, rgba.as_chunks().0.iter().map(|&pixel| Self::texel(pixel)).collect())
    }

    /// A texture whose texel at `(x, y)` is the 8-bit RGBA that `pixel` returns. Each side is clamped to the limits.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let [width, height] = [width, height].map(|side| side.clamp(1, Self::MAX_SIDE));
        let texels = (0..width * height).map(|index| Self::texel(pixel(index % width, index / width))).collect();
        Self::new(width, height, texels).expect("the sides were clamped and the texels counted")
    }

    /// The texel for 8-bit RGBA: the top five bits of each channel, and opaque from alpha 128 up.
    #[inline]
    pub const fn texel([r, g, b, a]: [u8; 4]) -> u16 {
        (r as u16 >> 3) | (g as u16 >> 3) << 5 | (b as u16 >> 3) << 10 | (a as u16 >> 7) << 15
    }

    /// A texel or a drawn pixel as 8-bit RGB, so that 31 becomes 255.
    #[inline]
    pub const fn expand(texel: u16) -> [u8; 3] {
        const fn channel(bits: u16) -> u8 {
            ((bits & 31) << 3 | (bits & 31) >> 2) as u8
        }
        [channel(texel), channel(texel >> 5), channel(texel >> 10)]
    }

    /// The texels as 8-bit RGBA.
    pub fn to_rgba(&self) -> Vec<u8> {
        let rgba = |&texel: &u16| {
            let [r, g, b] = Self::expand(texel);
            [r, g, b, if texel & Self::OPAQUE == 0 { 0 } else { 255 }]
        };
        self.texels().iter().flat_map(rgba).collect()
    }

    /// Texels in a row.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The texels, in rows from the top.
    #[inline]
    pub fn texels(&self) -> &[u16] {
        &self.texels
    }

    /// Whether every texel passes the alpha test.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.opaque
    }
}

impl TryFrom<Stored> for Texture {
    type Error = TextureError;
    fn try_from(Stored { width, height, texels }: Stored) -> Result<Self, TextureError> {
        Self::new(width, height, texels)
    }
}
