//! Triangle set-up, eight at a time: from three corners to the planes that the pixel stage reads.

use fearless_simd::prelude::*;

use crate::arithmetic::{log2, long_quotient, quotient, reciprocal};
use crate::coverage::Edges;
use crate::lanes::{Eight, Words, bottoms, byte, down, float, load, short_product, words};
use crate::queue::Queue;
use crate::vertex::snap;

/// A value at the middle of pixel (x, y) is `origin + x * across + y * down`, wrapping.
#[derive(Clone, Copy, Default)]
pub struct Plane {
    pub across: Eight,
    pub down: Eight,
    pub origin: Eight,
}

/// The indices of the planes: depth, with 6 fraction bits; the fractions of U and V, out of 2^32; and the weights of
/// the second and third corner, out of 2^31.
pub const DEPTH: usize = 0;
pub const UV: usize = 1;
pub const WEIGHTS: usize = 3;
pub const PLANES: usize = 5;

/// One byte of a colour: 256 times its value at the first corner, and its rise to the other two. Each is in both
/// halves of its word, since a word is quicker to spread over a vector.
pub type Ramp = [Eight; 3];

/// Eight triangles after set-up.
#[derive(Default)]
#[repr(align(32))]
pub struct Triangles {
    pub planes: [Plane; PLANES],
    /// The least and the greatest depth.
    pub depth_range: [Eight; 2],
    /// A bit for each triangle whose depth plane may leave that range.
    pub strays: u8,
    /// For U and V: the value at the first corner, and 1/256 of the rise to the other two. They count whole repeats.
    pub repeats: [[Eight; 3]; 2],
    pub colours: [[Ramp; 4]; 4],
    /// Whether any corner has fog. Fog of zero changes no pixel.
    pub fogged: bool,
}

/// The sides from the first corner to the other two, in pixels.
struct Sides<S: Simd> {
    x: [Words<S>; 2],
    y: [Words<S>; 2],
    first: [Words<S>; 2],
}

impl<S: Simd> Sides<S> {
    #[inline(always)]
    fn new(corners: &[Words<S>; 3]) -> Self {
        let (x, y) = (three!(i => corners[i] & 0xffff), three!(i => corners[i] >> 16));
        Self { x: [x[1] - x[0], x[2] - x[0]], y: [y[1] - y[0], y[2] - y[0]], first: [x[0], y[0]] }
    }

    /// Twice the area.
    #[inline(always)]
    fn area(&self) -> Words<S> {
        short_product(self.x[0], self.y[1]) - short_product(self.x[1], self.y[0])
    }

    /// Across and down, for a value that rises by `rises` at the second and third corner, times the area.
    #[inline(always)]
    fn gradient(&self, rises: [Words<S>; 2]) -> [Words<S>; 2] {
        [rises[0] * self.y[1] - rises[1] * self.y[0], rises[1] * self.x[0] - rises[0] * self.x[1]]
    }

    /// The plane that is `start` at the first corner and has this gradient for each half pixel.
    #[inline(always)]
    fn plane(&self, start: Words<S>, [across, down]: [Words<S>; 2]) -> Plane {
        let origin = start + across + down - ((across * self.first[0] + down * self.first[1]) << 1);
        Plane { across: (across << 1).to_array(), down: (down << 1).to_array(), origin: origin.to_array() }
    }
}

impl Triangles {
    #[inline(always)]
    pub fn set_up<S: Simd>(&mut self, simd: S, queue: &Queue, rich: bool) -> Edges<S> {
        let screen = three!(i => load(simd, &queue.screen[i]));
        let snapped = three!(i => snap(screen[i]));
        self.set_up_depth(simd, queue, &screen);

        let sides = Sides::new(&snapped);
        self.strays = self.find_strays(simd, &sides);
        let area = sides.area().max(1);
        let inverse = reciprocal(area);
        // Together these are 2^39 / area.
        let high = long_quotient(inverse * 2_147_483_648.0, inverse, words(simd, i32::MIN), area);
        let remainder = (words(simd, i32::MIN) - high * area) << 8;
        let low = quotient(float(remainder) * inverse, remainder, area);

        let (unit, zero) = (down(high, 1), words(simd, 0));
        self.planes[WEIGHTS] = sides.plane(zero, [unit * sides.y[1], -(unit * sides.x[1])]);
        self.planes[WEIGHTS + 1] = sides.plane(zero, [-(unit * sides.y[0]), unit * sides.x[0]]);
        for axis in 0..2 {
            let [start, second, third] = three!(i => load(simd, &queue.uv[axis][i]));
            let rises = [second - start, third - start];
            self.planes[UV + axis] =
                sides.plane(start << 16, sides.gradient([slope(rises[0], high, low), slope(rises[1], high, low)]));
            if rich {
                self.repeats[axis] = [start.to_array(), (rises[0] >> 8).to_array(), (rises[1] >> 8).to_array()];
            }
        }
        for (ramps, queued) in self.colours.iter_mut().zip(&queue.colours).take(if rich { 4 } else { 1 }) {
            for (index, ramp) in ramps.iter_mut().enumerate() {
                let [a, b, c] = three!(i => {
                    let own = byte(load(simd, &queued[i]), index);
                    bottoms(own, own)
                });
                let parts = [(a << 8) + 128, b - a, c - a];
                *ramp = three!(i => parts[i].bitcast::<Words<S>>().to_array());
            }
        }
        let [a, b, c] = three!(i => load(simd, &queue.colours[0][i]));
        self.fogged = down(a | b | c, 24).simd_gt(0).any_true();
        Edges::new(&snapped)
    }

    /// The depth plane comes from the corners before snapping, so that close surfaces keep their order.
    #[inline(always)]
    fn set_up_depth<S: Simd>(&mut self, simd: S, queue: &Queue, screen: &[Words<S>; 3]) {
        let (sides, depth) = (Sides::new(screen), three!(i => load(simd, &queue.depth[i])));
        let rises = [depth[1] - depth[0], depth[2] - depth[0]];
        let coarse = (log2(rises[0].abs() | rises[1].abs() | 1) - 14).max(0);
        let [across, down] = sides.gradient([rises[0] >> coarse, rises[1] >> coarse]);

        let area = sides.area();
        let bits = log2(area.max(1));
        let top = ((area.max(1) << (words(simd, 30) - bits)) >> 15).max(1);
        let inverse =
            quotient(reciprocal(top) * 1_073_741_824.0, words(simd, 1 << 30), top) & area.simd_gt(0).to_vector();
        let shift = bits - coarse - 10;
        let (across, down) = (depth_slope(across, inverse, shift), depth_slope(down, inverse, shift));

        let (least, greatest) = (depth[0].min(depth[1]).min(depth[2]), depth[0].max(depth[1]).max(depth[2]));
        let [steps, floor, ceiling] = three!(i => load(simd, &queue.limits[i]));
        let bias = steps * ((((greatest >> 12) + 2) << 6) + ((across >> 3).abs() + (down >> 3).abs()));
        let [x, y] = sides.first;
        let to_centre = (across >> 4) * (words(simd, 8) - (x & 15)) + (down >> 4) * (words(simd, 8) - (y & 15));
        let origin = (depth[0] << 6) + 32 + bias + to_centre - across * (x >> 4) - down * (y >> 4);
        self.planes[DEPTH] = Plane { across: across.to_array(), down: down.to_array(), origin: origin.to_array() };
        self.depth_range[0] = (least - (least >> 3)).max(floor).min(ceiling).to_array();
        self.depth_range[1] = deepest(greatest).max(floor).min(ceiling).to_array();
    }

    /// Few triangles need their depths clamped. A plane that is in range at the snapped corners is in range between them.
    #[inline(always)]
    fn find_strays<S: Simd>(&self, simd: S, sides: &Sides<S>) -> u8 {
        let Plane { across, down, origin } = &self.planes[DEPTH];
        let (across, down) = (load(simd, across), load(simd, down));
        let first = float(load(simd, origin) + across * sides.first[0] + down * sides.first[1]);
        let (across, down) = (float(across), float(down));
        let (second, third) = (
            across * float(sides.x[0]) + down * float(sides.y[0]),
            across * float(sides.x[1]) + down * float(sides.y[1]),
        );
        // A corner is half a pixel from a centre. The rest covers the rounding of the floats.
        let slack = (across.abs() + down.abs()) * 0.51 + first.abs() * (1.0 / 65536.0);
        let (least, greatest) = (load(simd, &self.depth_range[0]) << 6, load(simd, &self.depth_range[1]) << 6);
        let above = (first + second.min(third).min(0.0) - slack).simd_ge(float(least));
        let below = (first + second.max(third).max(0.0) + slack).simd_le(float(greatest));
        !((above & below).to_bitmask() as u8)
    }
}

/// The greatest depth that a triangle with `greatest` at a corner can draw.
#[inline(always)]
pub fn deepest<S: Simd>(greatest: Words<S>) -> Words<S> {
    greatest + (greatest >> 3) + 32
}

/// `rise * 2^15 / area`, rounded, from the two parts of `2^39 / area`.
#[inline(always)]
fn slope<S: Simd>(rise: Words<S>, high: Words<S>, low: Words<S>) -> Words<S> {
    let fraction = rise & 0xffff;
    let small = down(fraction * (high & 0xffff), 2) + (((rise >> 8) * low) >> 2) + 8192;
    (rise >> 16) * high + fraction * down(high, 16) + (small >> 14)
}

#[inline(always)]
fn depth_slope<S: Simd>(gradient: Words<S>, inverse: Words<S>, shift: Words<S>) -> Words<S> {
    let scaled = (gradient >> 15) * inverse + (((gradient & 0x7fff) * inverse) >> 15);
    let right = shift.max(0);
    ((scaled << (right - shift)) + ((words(shift.simd, 1) << right) >> 1)) >> right
}
