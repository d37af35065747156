//! Which pixels a snapped triangle covers: those whose centres are inside it, or on a top or a left edge.
//!
//! An edge crosses a row of centres at a fraction whose denominator is at most 1920. So it is either on a centre or
//! more than 2^-11 from one, and `f32`, whose error here is below 2^-12, finds the first covered pixel exactly.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i64x4, mask16x16};

use crate::lanes::{Halves, Words, bottoms, down, float, halves, words};
use crate::target::PIXEL_X;

/// Turns truncation into "the first pixel whose centre is not left of this".
const TO_PIXEL: f32 = 0.5 - 1.0 / 4096.0;

/// The edges of eight triangles.
pub struct Edges<S: Simd> {
    /// Two left edges, then two right ones; a triangle has one of them twice. Each is X, Y and X's change in a row.
    lines: [[f32x8<S>; 3]; 4],
    /// The first and last row of blocks.
    pub rows: [Words<S>; 2],
}

/// For each of eight triangles, what it covers of four rows of pixels: a row in each quarter of a word.
///
/// Both values have their top bit flipped, so that one signed comparison tests both ends of a span.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Spans {
    starts: [[i64; 4]; 2],
    lengths: [[i64; 4]; 2],
}

impl<S: Simd> Edges<S> {
    /// `corners` are clockwise on the screen.
    #[inline(always)]
    pub fn new(corners: &[Words<S>; 3]) -> Self {
        let (x, y) = (three!(i => corners[i] & 0xffff), three!(i => corners[i] >> 16));
        let rise = three!(i => y[(i + 1) % 3] - y[i]);
        let [a, b, c] = three!(i => {
            // A level edge becomes a left one so steep that it bars all rows on its outer side.
            let divisor = rise[i].simd_eq(0).select(f32x8::splat(x[0].simd, -1.0 / 8192.0), float(rise[i]));
            [float(x[i]) + TO_PIXEL, float(y[i]) - 0.5, float(x[(i + 1) % 3] - x[i]) / divisor]
        });
        let right = three!(i => rise[i].simd_gt(0));
        let lines = [
            three!(i => right[0].select(right[1].select(c[i], b[i]), a[i])),
            three!(i => right[2].select(right[1].select(a[i], b[i]), c[i])),
            three!(i => right[0].select(a[i], right[1].select(b[i], c[i]))),
            three!(i => right[2].select(c[i], right[1].select(b[i], a[i]))),
        ];
        Self { lines, rows: [y[0].min(y[1]).min(y[2]) >> 2, (y[0].max(y[1]).max(y[2]) - 1) >> 2] }
    }

    /// Finds the `spans` in the four rows of pixels from `top`. Returns the first column of blocks that they touch,
    /// and how many.
    #[inline(always)]
    pub fn cover(&self, top: Words<S>, width: f32, spans: &mut Spans) -> [Words<S>; 2] {
        let (simd, top) = (top.simd, float(top));
        let (upper, lower) = (self.two_spans(top, width), self.two_spans(top + 2.0, width));
        for (stored, part) in [&mut spans.starts, &mut spans.lengths].into_iter().zip([0, 1]) {
            let flip = halves(simd, i16::MIN);
            let (upper, lower): (Words<S>, Words<S>) = ((upper[part] ^ flip).bitcast(), (lower[part] ^ flip).bitcast());
            let (low, high) = upper.interleave(lower);
            *stored = [low.bitcast::<i64x4<S>>().to_array(), high.bitcast::<i64x4<S>>().to_array()];
        }
        // An empty span gives zero, which loses to every other: the start counts down from the far right.
        let filled = [upper[1].simd_gt(0).to_vector(), lower[1].simd_gt(0).to_vector()];
        let start = greater_half(((upper[0] ^ 0x7ff) & filled[0]).max((lower[0] ^ 0x7ff) & filled[1])) ^ 0x7ff;
        let end = greater_half(((upper[0] + upper[1]) & filled[0]).max((lower[0] + lower[1]) & filled[1]));
        [start >> 2, (((end + 3) >> 2) - (start >> 2)).max(0)]
    }

    /// The starts and the lengths in row `y` and the next, as pairs of halves.
    #[inline(always)]
    fn two_spans(&self, y: f32x8<S>, width: f32) -> [Halves<S>; 2] {
        let (first, second) = (self.span(y, width), self.span(y + 1.0, width));
        [bottoms(first[0], second[0]), bottoms(first[1], second[1])]
    }

    #[inline(always)]
    fn span(&self, y: f32x8<S>, width: f32) -> [Words<S>; 2] {
        let start: Words<S> = self.crossing(0, y).max(self.crossing(1, y)).max(0.0).to_int();
        let end: Words<S> = self.crossing(2, y).min(self.crossing(3, y)).min(width).to_int();
        [start, (end - start).max(words(y.simd, 0))]
    }

    #[inline(always)]
    fn crossing(&self, line: usize, row: f32x8<S>) -> f32x8<S> {
        let [x, y, slope] = self.lines[line];
        (row - y).mul_add(slope, x)
    }
}

impl Spans {
    /// The pixels that one triangle covers in the block whose left column is `x`.
    #[inline(always)]
    pub fn covered<S: Simd>(&self, lane: usize, x: Halves<S>) -> mask16x16<S> {
        let simd = x.simd;
        let starts: Halves<S> = i64x4::splat(simd, self.starts.as_flattened()[lane]).bitcast();
        let lengths: Halves<S> = i64x4::splat(simd, self.lengths.as_flattened()[lane]).bitcast();
        lengths.simd_gt(Halves::simd_from(simd, PIXEL_X) + x - starts)
    }
}

/// The greater half of each word. None is negative.
#[inline(always)]
fn greater_half<S: Simd>(pairs: Halves<S>) -> Words<S> {
    let pairs: Words<S> = pairs.bitcast();
    down(pairs, 16).max(pairs & 0xffff)
}
