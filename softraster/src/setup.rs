//! Triangle set-up, eight at a time: from three corners to the planes that the pixel stage reads.

use fearless_simd::prelude::*;
use wobble_core::asset::Texture;
use wobble_core::picture::frame::{Shading, Style};

use crate::arithmetic::{log2, long_quotient, quotient, reciprocal};
use crate::coverage::Edges;
use crate::lanes::{Eight, Halves, Words, down, float, load, words};
use crate::vertex::{Corners, snap};

/// A style with its diffuse map looked up.
#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub style: &'a Style,
    pub diffuse: Option<&'a Texture>,
}

/// Triangles that wait for set-up. Each value is given for the three corners, clockwise on the screen.
#[derive(Default)]
#[repr(align(32))]
pub struct Queue<'a> {
    screen: [Eight; 3],
    depth: [Eight; 3],
    uv: [[Eight; 3]; 2],
    colours: [[Eight; 3]; 4],
    /// Depth bias, then the least and the greatest depth.
    limits: [Eight; 3],
    pub brushes: [Option<Brush<'a>>; 8],
    pub count: usize,
    /// Whether any of them needs more than plain shading.
    rich: bool,
}

impl<'a> Queue<'a> {
    /// Adds a triangle. The queue must not be full.
    #[inline(always)]
    pub fn push(&mut self, corners: &Corners, triangle: [usize; 3], brush: Brush<'a>) {
        let (lane, style) = (self.count % 8, brush.style);
        for (corner, vertex) in triangle.into_iter().enumerate() {
            self.screen[corner][lane] = corners.screen.at(vertex);
            self.depth[corner][lane] = corners.depth.at(vertex);
            self.uv[0][corner][lane] = corners.uv[0].at(vertex).wrapping_add(style.scroll[0]);
            self.uv[1][corner][lane] = corners.uv[1].at(vertex).wrapping_add(style.scroll[1]);
            self.colours[0][corner][lane] = corners.fogged.at(vertex);
        }
        if style.shading != Shading::Plain {
            self.rich = true;
            for (queued, column) in self.colours.iter_mut().zip(&corners.colours).skip(1) {
                for (corner, vertex) in triangle.into_iter().enumerate() {
                    queued[corner][lane] = column.at(vertex);
                }
            }
        }
        self.limits[0][lane] = style.depth_bias.into();
        [self.limits[1][lane], self.limits[2][lane]] = style.layer.depths();
        self.brushes[lane] = Some(brush);
        self.count += 1;
    }

    pub fn clear(&mut self) {
        (self.count, self.rich) = (0, false);
    }
}

/// A value at the middle of pixel (x, y) is `origin + x * across + y * down`, wrapping.
#[derive(Clone, Copy, Default)]
pub struct Plane {
    pub across: Eight,
    pub down: Eight,
    pub origin: Eight,
}

/// For each of a word's bytes: 256 times its value at the first corner, and its rise to the other two.
/// Bytes 0 and 2 are in the halves of the first array, bytes 1 and 3 in those of the second.
pub type Ramps = [[[i16; 16]; 2]; 3];

/// Eight triangles after set-up.
#[derive(Default)]
#[repr(align(32))]
pub struct Triangles {
    pub edges: Edges,
    /// With 6 fraction bits.
    pub depth: Plane,
    /// The least and the greatest depth.
    pub depth_range: [Eight; 2],
    /// The weights of the second and third corner, out of 2^31.
    pub weights: [Plane; 2],
    /// The fractions of U and V, out of 2^32.
    pub uv: [Plane; 2],
    /// For U and V: the value at the first corner, and 1/256 of the rise to the other two. They count whole repeats.
    pub repeats: [[Eight; 3]; 2],
    pub colours: [Ramps; 4],
    /// Not zero if any corner has fog.
    pub fogged: Eight,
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
        self.x[0] * self.y[1] - self.x[1] * self.y[0]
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
    pub fn set_up<S: Simd>(&mut self, simd: S, queue: &Queue) {
        let screen = three!(i => load(simd, &queue.screen[i]));
        let snapped = three!(i => snap(screen[i]));
        self.edges.set_up(&snapped);
        self.set_up_depth(simd, queue, &screen);

        let sides = Sides::new(&snapped);
        let area = sides.area().max(1);
        let inverse = reciprocal(area);
        // Together these are 2^39 / area.
        let high = long_quotient(inverse * 2_147_483_648.0, inverse, words(simd, i32::MIN), area);
        let remainder = (words(simd, i32::MIN) - high * area) << 8;
        let low = quotient(float(remainder) * inverse, remainder, area);

        let (unit, zero) = (down(high, 1), words(simd, 0));
        self.weights[0] = sides.plane(zero, [unit * sides.y[1], -(unit * sides.x[1])]);
        self.weights[1] = sides.plane(zero, [-(unit * sides.y[0]), unit * sides.x[0]]);
        for axis in 0..2 {
            let [start, second, third] = three!(i => load(simd, &queue.uv[axis][i]));
            let rises = [second - start, third - start];
            self.uv[axis] =
                sides.plane(start << 16, sides.gradient([slope(rises[0], high, low), slope(rises[1], high, low)]));
            if queue.rich {
                self.repeats[axis] = [start.to_array(), (rises[0] >> 8).to_array(), (rises[1] >> 8).to_array()];
            }
        }
        for (ramps, queued) in self.colours.iter_mut().zip(&queue.colours).take(if queue.rich { 4 } else { 1 }) {
            for (pair, shift) in [(0, 0), (1, 8)] {
                let bytes = three!(i => ((load(simd, &queued[i]) >> shift) & 0x00ff_00ff).bitcast::<Halves<S>>());
                ramps[0][pair] = ((bytes[0] << 8) + 128).to_array();
                ramps[1][pair] = (bytes[1] - bytes[0]).to_array();
                ramps[2][pair] = (bytes[2] - bytes[0]).to_array();
            }
        }
        let [a, b, c] = three!(i => load(simd, &queue.colours[0][i]));
        self.fogged = ((a | b | c) >> 24).to_array();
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
        self.depth = Plane { across: across.to_array(), down: down.to_array(), origin: origin.to_array() };
        self.depth_range[0] = (least - (least >> 3)).max(floor).min(ceiling).to_array();
        self.depth_range[1] = deepest(greatest).max(floor).min(ceiling).to_array();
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
