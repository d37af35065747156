use serde::{Deserialize, Serialize};

use super::Lighting;
use crate::asset::{Shade, TextureId};
use crate::math::{Angle, Fixed, Quat, Vec3};

/// A rectangle of texels in a sheet, from its top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    /// The left column.
    pub x: u16,
    /// The top row.
    pub y: u16,
    /// Columns, as the frame shows on screen.
    pub width: u16,
    /// Rows, as the frame shows on screen.
    pub height: u16,
    /// Whether the sheet holds the frame turned a quarter clockwise, so that it covers `height` columns there.
    pub turned: bool,
}

impl Rect {
    /// A rectangle that is not turned.
    pub const fn new(x: u16, y: u16, width: u16, height: u16) -> Self {
        Self { x, y, width, height, turned: false }
    }
}

/// How a colour meets the picture behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    /// It replaces it.
    #[default]
    Opaque,
    /// It is added, up to white.
    Add,
    /// It is taken away, down to black.
    Subtract,
}

/// Which way a [`Sprite`] looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Facing {
    /// Parallel to the screen.
    #[default]
    Billboard,
    /// Standing up, and turned about Y toward the screen.
    Upright,
    /// Along +Z after this rotation, and seen from both sides.
    World(Quat),
}

/// A flat picture in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sprite {
    /// The sheet; without one the sprite is a white rectangle.
    pub sheet: Option<TextureId>,
    /// The frame in the sheet.
    pub rect: Rect,
    /// Texels right and down from the frame's top-left corner to the point that flips, scale and roll keep still.
    pub pivot: [Fixed; 2],
    /// Where the pivot is.
    pub position: Vec3,
    /// Which way it looks.
    pub facing: Facing,
    /// Texels in a metre.
    pub pixels_per_unit: Fixed,
    /// The stretch along its width and height. A negative one flips it.
    pub scale: [Fixed; 2],
    /// A counter-clockwise turn in its own plane.
    pub roll: Angle,
    /// A factor on its colours.
    pub tint: Shade,
    /// With [`Lighting::Probe`], lights reach it as if it faced each one. With [`Lighting::Baked`], none do.
    pub lighting: Lighting,
    /// How it meets the picture behind it.
    pub blend: Blend,
    /// Up to 15. At equal depth a higher layer is in front, of lower ones and of meshes; within one, the earlier sprite.
    pub layer: u8,
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            sheet: None,
            rect: Rect::new(0, 0, 1, 1),
            pivot: [Fixed::ZERO; 2],
            position: Vec3::ZERO,
            facing: Facing::Billboard,
            pixels_per_unit: Fixed::int(32),
            scale: [Fixed::ONE; 2],
            roll: Angle::ZERO,
            tint: Shade::NEUTRAL,
            lighting: Lighting::Baked,
            blend: Blend::Opaque,
            layer: 0,
        }
    }
}

/// A sprite in screen space: a glyph, a panel or an icon. It covers the world and is neither fogged nor dithered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Overlay {
    /// The sheet; without one the overlay is a white rectangle.
    pub sheet: Option<TextureId>,
    /// The frame in the sheet.
    pub rect: Rect,
    /// Texels right and down from the frame's top-left corner to the point that flips, scale and roll keep still.
    pub pivot: [Fixed; 2],
    /// Pixels right and down from the picture's top-left corner to the pivot.
    pub position: [Fixed; 2],
    /// Pixels for each texel along its width and height. A negative number flips it.
    pub scale: [Fixed; 2],
    /// A counter-clockwise turn.
    pub roll: Angle,
    /// A factor on its colours.
    pub tint: Shade,
    /// How it meets the picture behind it.
    pub blend: Blend,
}

impl Overlay {
    /// `rect` of `sheet`, texel for pixel, with its top-left corner at a pixel.
    pub fn at(sheet: Option<TextureId>, rect: Rect, [x, y]: [i32; 2]) -> Self {
        Self { sheet, rect, position: [Fixed::int(x), Fixed::int(y)], ..Self::default() }
    }
}

impl Default for Overlay {
    fn default() -> Self {
        Self {
            sheet: None,
            rect: Rect::new(0, 0, 1, 1),
            pivot: [Fixed::ZERO; 2],
            position: [Fixed::ZERO; 2],
            scale: [Fixed::ONE; 2],
            roll: Angle::ZERO,
            tint: Shade::NEUTRAL,
            blend: Blend::Opaque,
        }
    }
}
