//! What a renderer drew, and where two such drawings differ.

use std::fmt;

use serde::{Deserialize, Serialize};
use wobble_core::asset::{Assets, Texture};
use wobble_core::picture::{DrawError, Frame, Image, Renderer};

/// Everything that can be read back after a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capture {
    /// The colours.
    pub image: Image,
    /// The depths.
    pub depths: Vec<u32>,
    /// The window's width, and the picture upscaled to it. It is empty where there is no window.
    pub upscaled: (u32, Vec<u32>),
}

/// One part of a [`Capture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Buffer {
    /// The colours.
    Colour,
    /// The depths.
    Depth,
    /// The upscaled picture.
    Upscaled,
}

/// How two captures differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// Pixels that differ in colour or depth; if there are none, window pixels that differ.
    pub pixels: u64,
    /// The first buffer that differs.
    pub buffer: Buffer,
    /// The column and row of its first differing pixel.
    pub at: [u32; 2],
    /// The reference's value there.
    pub expected: u32,
    /// The other renderer's.
    pub actual: u32,
}

impl Capture {
    /// Draws `frame` and reads it back.
    pub fn of(
        renderer: &mut dyn Renderer,
        frame: &Frame,
        assets: &Assets,
        window: Option<[u32; 2]>,
    ) -> Result<Self, DrawError> {
        renderer.draw(frame, assets)?;
        Self::read(renderer, window)
    }

    /// Reads back the frame that `renderer` drew last.
    pub fn read(renderer: &mut dyn Renderer, window: Option<[u32; 2]>) -> Result<Self, DrawError> {
        let mut upscaled = (1, Vec::new());
        if let Some(window) = window {
            upscaled.0 = renderer.upscale(window, &mut upscaled.1)?.window[0];
        }
        Ok(Self { image: renderer.image()?, depths: renderer.depths()?, upscaled })
    }

    /// How `actual` differs from this capture, if it does. A pixel that only one of them has counts as `u32::MAX`.
    pub fn difference(&self, actual: &Self) -> Option<Difference> {
        if self == actual {
            return None;
        }
        let [colour, depth, upscaled] = [Buffer::Colour, Buffer::Depth, Buffer::Upscaled].map(|buffer| {
            let ((width, ours), (_, theirs)) = (self.values(buffer), actual.values(buffer));
            let value = |values: &[u32], index: usize| values.get(index).copied().unwrap_or(u32::MAX);
            let wrong: Vec<_> =
                (0..ours.len().max(theirs.len())).filter(|&index| ours.get(index) != theirs.get(index)).collect();
            let first = wrong.first().map(|&index| Difference {
                pixels: wrong.len() as u64,
                buffer,
                at: [index as u32 % width, index as u32 / width],
                expected: value(&ours, index),
                actual: value(&theirs, index),
            });
            (wrong, first)
        });
        let depth_only = depth.0.iter().filter(|index| colour.0.binary_search(index).is_err()).count();
        let pixels = (colour.0.len() + depth_only) as u64;
        colour.1.or(depth.1).map(|first| Difference { pixels, ..first }).or(upscaled.1)
    }

    /// The width of `buffer` and its values.
    pub fn values(&self, buffer: Buffer) -> (u32, Vec<u32>) {
        match buffer {
            Buffer::Colour => (self.image.size.width(), self.image.pixels.iter().map(|&pixel| pixel.into()).collect()),
            Buffer::Depth => (self.image.size.width(), self.depths.clone()),
            Buffer::Upscaled => self.upscaled.clone(),
        }
    }
}

impl Buffer {
    /// One of this buffer's values as 8-bit RGB. Depths show as greys, brighter where nearer.
    pub fn to_rgb(self, value: u32) -> [u8; 3] {
        match self {
            Self::Colour => Texture::expand(value as u16),
            Self::Depth => [value.isqrt().isqrt().saturating_mul(4).min(255) as u8; 3],
            Self::Upscaled => [16, 8, 0].map(|shift| (value >> shift) as u8),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [expected, actual] = [self.expected, self.actual].map(|value| match self.buffer {
            Buffer::Colour => format!("rgb5({}, {}, {})", value & 31, value >> 5 & 31, value >> 10),
            Buffer::Depth => value.to_string(),
            Buffer::Upscaled => format!("#{value:06x}"),
        });
        let (buffer, [x, y]) = (format!("{:?}", self.buffer).to_lowercase(), self.at);
        write!(
            f,
            "{} differing pixels; first at ({x}, {y}) in {buffer}: expected {expected}, got {actual}",
            self.pixels
        )
    }
}

#[cfg(test)]
mod tests {
    use wobble_core::picture::Size;

    use super::*;

    fn blank() -> Capture {
        Capture { image: Image::new(Size::new(4, 3).unwrap()), depths: vec![0; 12], upscaled: (5, vec![0; 20]) }
    }

    #[test]
    fn a_pixel_counts_once_and_colour_is_named_first() {
        let mut actual = blank();
        assert_eq!(blank().difference(&actual), None);
        actual.upscaled.1[7] = 0x0100;
        let text = blank().difference(&actual).unwrap().to_string();
        assert_eq!(text, "1 differing pixels; first at (2, 1) in upscaled: expected #000000, got #000100");
        (actual.depths[1], actual.depths[6]) = (9, 9);
        assert_eq!(blank().difference(&actual).unwrap().buffer, Buffer::Depth);
        actual.image.pixels[6] = 3 << 5;
        let expected = Difference { pixels: 2, buffer: Buffer::Colour, at: [2, 1], expected: 0, actual: 96 };
        assert_eq!(blank().difference(&actual), Some(expected));
    }

    #[test]
    fn a_short_read_back_differs() {
        let mut actual = blank();
        actual.depths.truncate(10);
        assert_eq!(blank().difference(&actual).unwrap().pixels, 2);
    }
}
