use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The size of a picture, from 1x1 to 1280x960. As text, `320x240`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// 320x240, the default.
    pub const LOW: Self = Self { width: 320, height: 240 };
    /// 640x480.
    pub const HIGH: Self = Self { width: 640, height: 480 };
    /// 1280x960, the most that the pipeline's 32-bit ranges allow.
    pub const MAX: Self = Self { width: 1280, height: 960 };

    /// The size, if it is within the limits.
    pub const fn new(width: u32, height: u32) -> Option<Self> {
        let fits = width >= 1 && height >= 1 && width <= Self::MAX.width && height <= Self::MAX.height;
        if fits { Some(Self { width, height }) } else { None }
    }

    /// Pixels in a row.
    #[inline]
    pub const fn width(self) -> u32 {
        self.width
    }

    /// Rows.
    #[inline]
    pub const fn height(self) -> u32 {
        self.height
    }

    /// Pixels in all.
    #[inline]
    pub const fn area(self) -> usize {
        (self.width * self.height) as usize
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::LOW
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

impl FromStr for Size {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once(['x', 'X'])
            .and_then(|(width, height)| Self::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
            .ok_or_else(|| format!("`{text}` is not a size: give WIDTHxHEIGHT, from 1x1 to {}", Self::MAX))
    }
}

impl TryFrom<String> for Size {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Size> for String {
    fn from(size: Size) -> Self {
        size.to_string()
    }
}

/// Where a picture lies in a window: as large as fits with its shape kept, centred, with black around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letterbox {
    /// The picture's size.
    pub picture: Size,
    /// The window's width and height in pixels.
    pub window: [u32; 2],
    /// The window pixel of the picture's top-left corner.
    pub origin: [u32; 2],
    /// The width and height that the picture covers.
    pub extent: [u32; 2],
}

impl Letterbox {
    /// The longest side of a window.
    pub const MAX_SIDE: u32 = 16384;

    /// Fits `picture` into a window. Each side of the window is clamped to 1 and [`Letterbox::MAX_SIDE`].
    pub fn new(picture: Size, window: [u32; 2]) -> Self {
        let window @ [width, height] = window.map(|side| side.clamp(1, Self::MAX_SIDE));
        let extent = [
            (height * picture.width / picture.height).clamp(1, width),
            (width * picture.height / picture.width).clamp(1, height),
        ];
        Self { picture, window, origin: [(width - extent[0]) / 2, (height - extent[1]) / 2], extent }
    }

    /// The picture's column (`axis` 0) or row (`axis` 1) at the window's, or `None` in the black border.
    #[inline]
    pub fn source(&self, axis: usize, at: u32) -> Option<u32> {
        let side = [self.picture.width, self.picture.height][axis];
        let inside = at.checked_sub(self.origin[axis]).filter(|&inside| inside < self.extent[axis])?;
        Some((2 * inside + 1) * side / (2 * self.extent[axis]))
    }

    /// The picture's pixel under a window pixel, or `None` in the black border.
    pub fn pixel_at(&self, [x, y]: [u32; 2]) -> Option<[u32; 2]> {
        Some([self.source(0, x)?, self.source(1, y)?])
    }
}
