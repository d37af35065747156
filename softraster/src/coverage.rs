//! Which pixels a snapped triangle covers: those whose centres are inside it, or on a top or a left edge.
//!
//! An edge crosses a row of centres at a fraction whose denominator is at most 1920. So it is either on a centre or
//! more than 2^-11 from one, and `f32`, whose error here is below 2^-12, finds the first covered pixel exactly.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::lanes::{Eight, Halves, Words, float};

/// Turns truncation into "the first pixel whose centre is not left of this".
const TO_PIXEL: f32 = 0.5 - 1.0 / 4096.0;

/// The edges of eight triangles.
#[derive(Default)]
pub struct Edges {
    /// Two left edges, then two right ones; a triangle has one of them twice. Each is X, Y and X's change in a row.
    lines: [[[f32; 8]; 3]; 4],
    /// The first and last column of blocks.
    pub columns: [Eight; 2],
    /// The first and last row of blocks.
    pub rows: [Eight; 2],
}

impl Edges {
    /// `corners` are clockwise on the screen.
    #[inline(always)]
    pub fn set_up<S: Simd>(&mut self, corners: &[Words<S>; 3]) {
        let (x, y) = (three!(i => corners[i] & 0xffff), three!(i => corners[i] >> 16));
        self.columns = block_range(&x);
        self.rows = block_range(&y);
        let rise = three!(i => y[(i + 1) % 3] - y[i]);
        let lines = three!(i => {
            // A level edge becomes a left one so steep that it bars all rows on its outer side.
            let divisor = rise[i].simd_eq(0).select(f32x8::splat(x[0].simd, -1.0 / 8192.0), float(rise[i]));
            [float(x[i]) + TO_PIXEL, float(y[i]), float(x[(i + 1) % 3] - x[i]) / divisor]
        });
        let right = three!(i => rise[i].simd_gt(0));
        for (part, [a, b, c]) in three!(part => three!(i => lines[i][part])).into_iter().enumerate() {
            self.lines[0][part] = right[0].select(right[1].select(c, b), a).to_array();
            self.lines[1][part] = right[2].select(right[1].select(a, b), c).to_array();
            self.lines[2][part] = right[0].select(a, right[1].select(b, c)).to_array();
            self.lines[3][part] = right[2].select(c, right[1].select(b, a)).to_array();
        }
    }

    /// For the pixel row of each lane of `y`, the first covered column and the one after the last.
    #[inline(always)]
    pub fn span<S: Simd>(&self, lane: usize, y: Words<S>, width: f32) -> [Words<S>; 2] {
        let centre = float(y) + 0.5;
        let (a, b) = (self.crossing(0, lane, centre), self.crossing(1, lane, centre));
        let (c, d) = (self.crossing(2, lane, centre), self.crossing(3, lane, centre));
        [a.max(b).max(0.0).min(width).to_int(), c.min(d).max(0.0).min(width).to_int()]
    }

    #[inline(always)]
    fn crossing<S: Simd>(&self, line: usize, lane: usize, centre: f32x8<S>) -> f32x8<S> {
        let [x, y, slope] = &self.lines[line];
        (centre - y[lane]) * slope[lane] + x[lane]
    }
}

#[inline(always)]
fn block_range<S: Simd>(at: &[Words<S>; 3]) -> [Eight; 2] {
    [(at[0].min(at[1]).min(at[2]) >> 2).to_array(), ((at[0].max(at[1]).max(at[2]) - 1) >> 2).to_array()]
}

/// The first and last column of blocks that a span of four rows touches. The last is the lower if it is empty.
#[inline(always)]
pub fn touched_columns<S: Simd>([start, end]: [Words<S>; 2]) -> [i32; 2] {
    // Both ends go through one reduction, as the two halves of a word.
    let both: Halves<S> = ((((start ^ 0x7ff) << 16) | end) & start.simd_lt(end).to_vector()).bitcast();
    let (low, high) = both.split();
    let rows = low.max(high);
    let widest: fearless_simd::i32x4<S> = rows.max(rows.slide::<4>(rows)).bitcast();
    [((widest[0] >> 16) ^ 0x7ff) >> 2, ((widest[0] & 0xffff) - 1) >> 2]
}
