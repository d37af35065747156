//! Shows the picture in a window: nearest upscaling, letterboxed.

use wobble_core::asset::Texture;
use wobble_core::picture::{Letterbox, Size};

use crate::target::Target;

/// A column past the widest picture, which stays black.
const BORDER: u16 = Size::MAX.width() as u16;
/// A power of two above it, so that a mask does for a bounds check.
const LINE: usize = 2048;

/// For each column of the window, the picture's column that it shows.
#[derive(Default)]
pub struct Upscaler(Vec<u16>);

impl Upscaler {
    pub fn fill(&mut self, target: &Target, letterbox: &Letterbox, pixels: &mut [u32]) {
        let [width, height] = letterbox.window.map(|side| side as usize);
        self.0.clear();
        self.0.extend((0..width as u32).map(|x| letterbox.source(0, x).map_or(BORDER, |source| source as u16)));
        let (mut line, mut previous) = ([0; LINE], None);
        for y in 0..height.min(pixels.len() / width) {
            let source = letterbox.source(1, y as u32).map(|source| source as usize);
            if previous.replace(source) == Some(source) {
                pixels.copy_within((y - 1) * width..y * width, y * width);
                continue;
            }
            let row = &mut pixels[y * width..][..width];
            let Some(source) = source else {
                row.fill(0);
                continue;
            };
            for (four, block) in line.as_chunks_mut::<4>().0.iter_mut().zip(target.block_row(source)) {
                *four = block.row(source).map(|colour| {
                    let [red, green, blue] = Texture::expand(colour as u16);
                    u32::from_be_bytes([0, red, green, blue])
                });
            }
            row.iter_mut().zip(&self.0).for_each(|(pixel, &column)| *pixel = line[usize::from(column) % LINE]);
        }
    }
}
