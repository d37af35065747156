//! Textures in which a wrong texel shows.

use wobble_core::asset::Texture;
use wobble_core::math::{Angle, Rng};

use super::channels;

/// One opaque texel.
pub fn solid([r, g, b]: [u8; 3]) -> Texture {
    Texture::from_fn(1, 1, |_, _| [r, g, b, 255])
}

/// Random opaque texels.
pub fn noise(width: u32, height: u32, rng: &mut Rng) -> Texture {
    Texture::from_fn(width, height, |_, _| (rng.bits() | 0xff00_0000).to_le_bytes())
}

/// Random texels, of which one in four is a hole.
pub fn lace(width: u32, height: u32, rng: &mut Rng) -> Texture {
    Texture::from_fn(width, height, |_, _| (rng.bits() >> 8 | if rng.one_in(4) { 0 } else { 255 << 24 }).to_le_bytes())
}

/// 64x64 texels of speckled bricks in `colour`.
pub fn bricks(colour: [u8; 3], rng: &mut Rng) -> Texture {
    Texture::from_fn(64, 64, |x, y| {
        let mortar = y % 16 == 0 || (x + y / 16 * 16) % 32 == 0;
        let speckle = channels(rng, 0, 40);
        let [r, g, b] = [0, 1, 2].map(|c| (if mortar { 90 } else { colour[c] }).saturating_sub(speckle[c]));
        [r, g, b, 255]
    })
}

/// 32x32 texels in which each channel takes all its values: red to the right, green downward, blue diagonally.
pub fn ramp() -> Texture {
    Texture::from_fn(32, 32, |x, y| [x * 8, y * 8, (x + y) % 32 * 8, 255].map(|channel| channel as u8))
}

/// A 16x16 letter F, which no flip or turn leaves alike, on a graded ground with its bottom-right corner cut away.
pub fn letter() -> Texture {
    Texture::from_fn(16, 16, |x, y| match (x, y) {
        (3..=5, 2..=13) | (3..=12, 2..=4) | (3..=9, 7..=9) => [255, 240, 200, 255],
        _ => [x as u8 * 16, 60, y as u8 * 16, if x + y > 24 { 0 } else { 255 }],
    })
}

/// A 32x32 normal map of round bumps.
pub fn bumps() -> Texture {
    Texture::from_fn(32, 32, |x, y| {
        let [x, y] = [x, y].map(|at| Angle(at << 28).sin().to_f64() * 0.6);
        [x, y, (1.0 - x * x - y * y).sqrt(), 1.0].map(|c| (127.5 + 127.5 * c) as u8)
    })
}
