//! The colour and depth buffers, in blocks of 4x4 pixels.

use wobble_core::asset::Texture;
use wobble_core::picture::{Image, Letterbox, Size};

use crate::lanes::Eight;

/// RGB555, in rows.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct ColourBlock(pub [i16; 16]);

/// The even pixels, in rows, and then the odd ones: interleaving their halves gives the order of [`ColourBlock`].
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
    /// Its first `rows` rows, and the rest.
    pub fn split(self, rows: usize) -> (Self, Self) {
        let (stride, [first, last], cut) = (self.stride, self.rows, self.rows[0] + rows as i32);
        let (colours, depths) = (self.colours.split_at_mut(rows * stride), self.depths.split_at_mut(rows * stride));
        (
            Self { colours: colours.0, depths: depths.0, stride, rows: [first, cut - 1] },
            Self { colours: colours.1, depths: depths.1, stride, rows: [cut, last] },
        )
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
        let at = |x: usize, y: usize| self.depths[y / 4 * self.stride() + x / 4].0[x % 2][y % 4 * 2 + x % 4 / 2] as u32;
        (0..self.size.height() as usize).flat_map(|y| (0..self.size.width() as usize).map(move |x| at(x, y))).collect()
    }

    /// Fills `pixels` with the picture as a window shows it. `columns` is scratch memory.
    pub fn upscale(&self, window: [u32; 2], pixels: &mut Vec<u32>, columns: &mut Vec<u16>) -> Letterbox {
        const BORDER: u16 = Size::MAX.width() as u16;
        let letterbox = Letterbox::new(self.size, window);
        let [width, height] = letterbox.window.map(|side| side as usize);
        pixels.resize(width * height, 0);
        columns.clear();
        columns.extend((0..width as u32).map(|x| letterbox.source(0, x).map_or(BORDER, |source| source as u16)));
        // A power of two, so that a mask does for a bounds check.
        let mut line = [0; 2048];
        let mut previous = None;
        for y in 0..height {
            let source = letterbox.source(1, y as u32);
            if y > 0 && source == previous {
                pixels.copy_within((y - 1) * width..y * width, y * width);
                continue;
            }
            previous = source;
            let row = &mut pixels[y * width..][..width];
            let Some(source) = source.map(|source| source as usize) else {
                row.fill(0);
                continue;
            };
            for (four, block) in line.as_chunks_mut::<4>().0.iter_mut().zip(self.block_row(source)) {
                *four = block.0.as_chunks::<4>().0[source % 4].map(|colour| {
                    let [red, green, blue] = Texture::expand(colour as u16);
                    u32::from_be_bytes([0, red, green, blue])
                });
            }
            row.iter_mut().zip(&*columns).for_each(|(pixel, &column)| *pixel = line[usize::from(column) % 2048]);
        }
        letterbox
    }

    fn block_row(&self, y: usize) -> &[ColourBlock] {
        &self.colours[y / 4 * self.stride()..][..self.stride()]
    }

    fn colour_row(&self, y: usize) -> impl Iterator<Item = u16> {
        let colours = self.block_row(y).iter().flat_map(move |block| block.0.as_chunks::<4>().0[y % 4]);
        colours.take(self.size.width() as usize).map(|colour| colour as u16)
    }
}
