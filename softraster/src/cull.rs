//! Decides which triangles of a cluster are drawn, eight at a time.

use fearless_simd::prelude::*;
use wobble_core::asset::TriangleBlock;
use wobble_core::picture::frame::Draw;

use crate::lanes::{Words, short_product};
use crate::vertex::{Column, OUTSIDE};

/// What becomes of eight triangles, a bit for each.
#[derive(Clone, Copy, Default)]
pub struct Fates {
    /// It is inside the view, has area, faces the right way and reaches the band.
    pub drawn: u8,
    /// It crosses the edge of the view.
    pub clipped: u8,
    /// Its corners go counter-clockwise on the screen.
    pub reversed: u8,
}

/// What the triangles of one cluster are tested against.
#[derive(Clone, Copy)]
pub struct Sieve<'a> {
    pub draw: &'a Draw,
    pub two_sided: bool,
    /// Whether any of them may cross the edge of the view.
    pub crossing: bool,
    /// The band's first and last row of blocks.
    pub rows: [i32; 2],
}

impl Sieve<'_> {
    /// Decides on the first `count` triangles of `block`, from the snapped `corners`.
    #[inline(always)]
    pub fn cull<S: Simd>(self, simd: S, corners: &Column, block: &TriangleBlock, count: usize) -> Fates {
        let Self { draw, two_sided, crossing, rows } = self;
        let snapped = three!(i => at_corner(simd, corners, block, i));
        let (x, y) = (three!(i => snapped[i] & 0xffff), three!(i => snapped[i] >> 16 & 0x3ff));
        let area = short_product(x[1] - x[0], y[2] - y[0]) - short_product(x[2] - x[0], y[1] - y[0]);
        let (reversed, clockwise) = (area.simd_lt(0).to_bitmask() as u8, area.simd_gt(0).to_bitmask() as u8);
        let facing = if two_sided {
            reversed | clockwise
        } else if draw.mirrored {
            clockwise
        } else {
            reversed
        };
        let (top, bottom) = (y[0].min(y[1]).min(y[2]), y[0].max(y[1]).max(y[2]));
        let (start, end) = (4 * rows[0], 4 * rows[1] + 4);
        let present = ((1_u32 << count.min(8)) - 1) as u8;
        let drawn = facing & present & (top.simd_lt(end) & bottom.simd_gt(start)).to_bitmask() as u8;
        if !crossing {
            return Fates { drawn, clipped: 0, reversed };
        }
        let [a, b, c] = snapped;
        let (any, all) = ((a | b | c) >> OUTSIDE, (a & b & c) >> OUTSIDE);
        // Ahead of the near plane, the corners' rows bound those of the clipped polygon, but for rounding.
        let slack = 2 + 4096 / draw.near;
        let near_band = (any & 1).simd_eq(1) | (top.simd_lt(end + slack) & bottom.simd_gt(start - slack));
        let clipped = present & (any.simd_gt(0) & all.simd_eq(0) & near_band).to_bitmask() as u8;
        Fates { drawn: drawn & any.simd_eq(0).to_bitmask() as u8, clipped, reversed }
    }
}

/// A bit for each block of vertices that a triangle which is drawn or clipped has a corner in.
#[inline(always)]
pub fn used_blocks(fates: &[Fates], triangles: &[TriangleBlock]) -> u8 {
    let mut used = 0_u32;
    for (fates, block) in fates.iter().zip(triangles) {
        for (lane, [a, b, c, _]) in block.iter().enumerate() {
            let kept = u32::from((fates.drawn | fates.clipped) >> lane & 1);
            used |= kept << (a / 8) | kept << (b / 8) | kept << (c / 8);
        }
    }
    used as u8
}

/// The value in `column` at one corner of each triangle.
#[inline(always)]
fn at_corner<S: Simd>(simd: S, column: &Column, block: &TriangleBlock, corner: usize) -> Words<S> {
    let mut values = [0; 8];
    for (value, triangle) in values.iter_mut().zip(block) {
        *value = column.at(triangle[corner]);
    }
    values.simd_into(simd)
}
