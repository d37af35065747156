//! The colour and depth buffers, in blocks of 4x4 pixels.

use wobble_core::picture::{Image, Size};

use crate::lanes::Eight;

/// The rows of blocks in the largest picture, raised to a power of two so that a mask does for a bounds check.
pub const MOST_ROWS: usize = (Size::MAX.height() as usize / 4).next_power_of_two();
/// The column of each pixel in a block.
pub const PIXEL_X: [i16; 16] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
/// The column and the row of the even pixels. Each odd one is below its even one.
pub const EVEN_X: Eight = [0, 0, 1, 1, 2, 2, 3, 3];
pub const EVEN_Y: Eight = [0, 2, 0, 2, 0, 2, 0, 2];

/// RGB555, in columns.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct ColourBlock(pub [i16; 16]);

impl ColourBlock {
    /// Its part of row `y` of the picture.
    pub fn row(&self, y: usize) -> [i16; 4] {
        [0, 4, 8, 12].map(|column| self.0[column + y % 4])
    }
}

/// The even pixels and then the odd ones: interleaving their halves gives the order of [`ColourBlock`].
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct DepthBlock(pub [Eight; 2]);

/// A whole picture.
#[derive(Default)]
pub struct Target {
    size: Size,
    pub colours: Vec<ColourBlock>,
    pub depths: Vec<DepthBlock>,
}

/// Whole rows of blocks, which one thread draws.
pub struct Band<'a> {
    pub colours: &'a mut [ColourBlock],
    pub depths: &'a mut [DepthBlock],
    /// Blocks in a row.
    pub stride: usize,
    /// The first and last row of blocks.
    pub rows: [i32; 2],
}

impl Band<'_> {
    /// Takes its first `rows` rows away.
    pub fn take_top(&mut self, rows: usize) -> Self {
        let (stride, first) = (self.stride, self.rows[0]);
        let (colours, depths) = (std::mem::take(&mut self.colours), std::mem::take(&mut self.depths));
        let (colours, depths) = (colours.split_at_mut(rows * stride), depths.split_at_mut(rows * stride));
        (self.colours, self.depths, self.rows[0]) = (colours.1, depths.1, first + rows as i32);
        Self { colours: colours.0, depths: depths.0, stride, rows: [first, self.rows[0] - 1] }
    }
}

impl Target {
    pub fn new(size: Size) -> Self {
        let mut target = Self::default();
        target.resize(size);
        target
    }

    pub fn resize(&mut self, size: Size) {
        self.size = size;
        self.colours.resize(self.stride() * self.rows(), ColourBlock::default());
        self.depths.resize(self.stride() * self.rows(), DepthBlock::default());
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Blocks in a row.
    pub fn stride(&self) -> usize {
        self.size.width().div_ceil(4) as usize
    }

    /// Rows of blocks.
    pub fn rows(&self) -> usize {
        self.size.height().div_ceil(4) as usize
    }

    pub fn image(&self) -> Image {
        let pixels = (0..self.size.height() as usize).flat_map(|y| self.colour_row(y));
        Image { size: self.size, pixels: pixels.collect() }
    }

    pub fn depths(&self) -> Vec<u32> {
        let at = |x: usize, y: usize| self.depths[y / 4 * self.stride() + x / 4].0[y % 2][x % 4 * 2 + y % 4 / 2] as u32;
        (0..self.size.height() as usize).flat_map(|y| (0..self.size.width() as usize).map(move |x| at(x, y))).collect()
    }

    /// The blocks that hold row `y` of the pixels.
    pub fn block_row(&self, y: usize) -> &[ColourBlock] {
        &self.colours[y / 4 * self.stride()..][..self.stride()]
    }

    fn colour_row(&self, y: usize) -> impl Iterator<Item = u16> {
        let colours = self.block_row(y).iter().flat_map(move |block| block.row(y));
        colours.take(self.size.width() as usize).map(|colour| colour as u16)
    }
}
