//! Skips clusters that miss a band or lie behind what it holds. It errs toward drawing, so it changes no pixel.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use wobble_core::picture::frame::{Frame, Item};

use crate::lanes::{Words, load};
use crate::level::Kernel;
use crate::setup::deepest;
use crate::target::Band;

/// For each axis, the side of a box that each of its eight corners is on.
const SIGNS: [[f32; 8]; 3] = [
    [-1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0],
    [-1.0, -1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0],
    [-1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0],
];

/// Where on the screen an item can draw.
#[derive(Clone, Copy)]
pub struct Extent {
    /// The first and last column of blocks.
    pub columns: [i32; 2],
    /// The first and last row of blocks.
    pub rows: [i32; 2],
    /// No pixel of it has a greater depth.
    depth: i32,
}

/// Finds the extent of every item.
pub struct Survey<'a> {
    pub frame: &'a Frame,
    pub extents: &'a mut Vec<Extent>,
}

impl Kernel for Survey<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.extents.clear();
        for item in &self.frame.items {
            self.extents.push(Extent::of(simd, self.frame, item));
        }
    }
}

impl Extent {
    #[inline(always)]
    fn of<S: Simd>(simd: S, frame: &Frame, item: &Item) -> Self {
        let draw = &frame.draws[item.draw as usize];
        let sides = [frame.size.width() as i32, frame.size.height() as i32];
        let steps = three!(i => f32x8::load_array(simd, SIGNS[i]) * (item.half_size[i] as f32 / 65536.0));
        let [x, y, w] = three!(row => {
            let [a, b, c] = three!(i => steps[i] * draw.to_clip[row][i] as f32);
            a + b + c + item.centre[row] as f32
        });
        // This covers the rounding of the vertices and of the floats here.
        let margin = 16.0 + x.abs().max(y.abs()).max(w.abs()).reduce_max() / 500_000.0;
        let nearest = w.reduce_min() - margin;
        let [floor, ceiling] = frame.styles[draw.style as usize].layer.depths();
        let mut extent = Self { columns: [0, (sides[0] - 1) >> 2], rows: [0, (sides[1] - 1) >> 2], depth: ceiling };
        if nearest < draw.near as f32 {
            return extent;
        }
        let (inverse, error) = (f32x8::splat(simd, 1.0) / w, margin / nearest);
        for (range, at, side) in [(&mut extent.columns, x, sides[0]), (&mut extent.rows, y, sides[1])] {
            let (across, half) = ((at * inverse).max(-1.0).min(1.0), side as f32 / 2.0);
            // Snapping moves a corner by up to half a pixel, which reaches no further centre; clipping adds a little.
            let slack = 4.0 * error * half + 0.25;
            let (low, high) = ((across.reduce_min() + 1.0) * half - slack, (across.reduce_max() + 1.0) * half + slack);
            *range = [(low as i32).max(0) >> 2, (high as i32).min(side - 1) >> 2];
        }
        let corner: Words<S> = f32x8::splat(simd, draw.near as f32 * 16_777_300.0 / nearest + 1.0).to_int();
        extent.depth = deepest(corner)[0].clamp(floor, ceiling);
        extent
    }

    /// Whether the item may change a pixel of `band`.
    #[inline(always)]
    pub fn shows<S: Simd>(&self, simd: S, band: &Band) -> bool {
        for row in self.rows[0].max(band.rows[0])..self.rows[1].min(band.rows[1]) + 1 {
            let base = (row - band.rows[0]) as usize * band.stride;
            for block in
                band.depths.get(base + self.columns[0] as usize..=base + self.columns[1] as usize).unwrap_or_default()
            {
                if load(simd, &block.0[0]).min(load(simd, &block.0[1])).simd_lt(self.depth).any_true() {
                    return true;
                }
            }
        }
        false
    }
}
