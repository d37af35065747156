//! The pixel stage, a block of 4x4 at a time: depth test, texture, shade, fog, dither and blending.

use fearless_simd::prelude::*;
use wobble_core::asset::{Assets, Rgb, Texture};
use wobble_core::picture::{Blend, Frame};

use crate::coverage::touched_columns;
use crate::lanes::{Halves, Words, bottoms, down, gather, halves, load, product_tops, tops, words};
use crate::maps::Maps;
use crate::setup::{Brush, Plane, Ramps, Triangles};
use crate::target::{Band, ColourBlock, DepthBlock};

const DITHER: [i16; 16] = [-4, 0, -3, 1, 2, -2, 3, -1, -3, 1, -4, 0, 3, -1, 2, -2];
/// The column and the row, in their block, of the even pixels.
const EVEN_X: [i32; 8] = [0, 2, 0, 2, 0, 2, 0, 2];
const EVEN_Y: [i32; 8] = [0, 0, 1, 1, 2, 2, 3, 3];
const PIXEL_X: [i16; 16] = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];

/// Red, green and blue of a block.
pub type Channels<S> = [Halves<S>; 3];

/// A plane as it moves along a row of blocks.
#[derive(Clone, Copy)]
pub struct Walk<S: Simd> {
    even: Words<S>,
    across: Words<S>,
}

impl<S: Simd> Walk<S> {
    #[inline(always)]
    fn new(plane: &Plane, lane: usize, x: Words<S>, y: Words<S>) -> Self {
        let across = words(x.simd, plane.across[lane]);
        Self { even: across * x + y * plane.down[lane] + plane.origin[lane], across }
    }

    #[inline(always)]
    fn step(&mut self) {
        self.even += self.across << 2;
    }

    /// The values at the even pixels and at the odd ones.
    #[inline(always)]
    pub fn values(self) -> [Words<S>; 2] {
        [self.even, self.even + self.across]
    }

    #[inline(always)]
    pub fn tops(self) -> Halves<S> {
        tops(self.even, self.even + self.across)
    }
}

/// One block of one triangle.
pub struct Fragment<'a, S: Simd> {
    pub triangles: &'a Triangles,
    pub lane: usize,
    pub uv: [Walk<S>; 2],
    /// The weights of the second and third corner, out of 256.
    pub weights: [Halves<S>; 2],
}

impl<S: Simd> Fragment<'_, S> {
    /// One byte of one of the corners' colour words, blended between them.
    #[inline(always)]
    pub fn blend(&self, word: usize, byte: usize) -> Halves<S> {
        let ramps: &Ramps = &self.triangles.colours[word];
        let [start, second, third] = three!(i => ramps[i][byte % 2][2 * self.lane + byte / 2]);
        down(self.weights[0] * second + self.weights[1] * third + start, 8)
    }
}

/// Fills `band` with the dithered background.
#[inline(always)]
pub fn clear<S: Simd>(simd: S, band: &mut Band, sky: Rgb) {
    let colour = dither(&three!(i => halves(simd, sky.0[i].into())), DITHER.simd_into(simd));
    band.colours.fill(ColourBlock(colour.to_array()));
    band.depths.fill(DepthBlock::default());
}

/// Draws the part of one triangle that is in `band`. Without `RICH`, it has plain shading.
#[inline(always)]
pub fn draw<S: Simd, const RICH: bool>(
    simd: S,
    band: &mut Band,
    frame: &Frame,
    assets: &Assets,
    triangles: &Triangles,
    lane: usize,
    brush: Brush,
) {
    let (lane, style, edges) = (lane % 8, brush.style, &triangles.edges);
    let maps = RICH.then(|| Maps::new(style, assets));
    let offsets = if style.dither { DITHER.simd_into(simd) } else { halves(simd, 0) };
    let (fogged, writes_depth) = (triangles.fogged[lane] != 0, style.writes_depth());
    // What is added or taken away fades to nothing.
    let fog_colour = if style.blend == Blend::Opaque { frame.sky } else { Rgb::BLACK };
    let (least, greatest) = (triangles.depth_range[0][lane], triangles.depth_range[1][lane]);
    let columns = [edges.columns[0][lane], edges.columns[1][lane]];

    for row in edges.rows[0][lane].max(band.rows[0])..edges.rows[1][lane].min(band.rows[1]) + 1 {
        let y = load(simd, &EVEN_Y) + 4 * row;
        let span = edges.span(lane, y, frame.size.width() as f32);
        let [first, last] = if columns[1] - columns[0] < 2 { columns } else { touched_columns(span) };
        if first > last {
            continue;
        }
        let x = load(simd, &EVEN_X) + 4 * first;
        let (start, end) = (bottoms(span[0], span[0]), bottoms(span[1], span[1]));
        let mut column = Halves::simd_from(simd, PIXEL_X) + 4 * first as i16;
        let mut depth = Walk::new(&triangles.depth, lane, x, y);
        let mut uv = [Walk::new(&triangles.uv[0], lane, x, y), Walk::new(&triangles.uv[1], lane, x, y)];
        let mut weights = [Walk::new(&triangles.weights[0], lane, x, y), Walk::new(&triangles.weights[1], lane, x, y)];
        let base = (row - band.rows[0]) as usize * band.stride;
        let blocks = base + first as usize..base + last as usize + 1;

        for (colours, depths) in band.colours[blocks.clone()].iter_mut().zip(&mut band.depths[blocks]) {
            let [even, odd] = depth.values();
            let new = [(even >> 6).max(least).min(greatest), (odd >> 6).max(least).min(greatest)];
            let old = [load(simd, &depths.0[0]), load(simd, &depths.0[1])];
            // A lane is negative where its pixel is drawn: nearer, not left of the span, and left of its end.
            let mut drawn = tops(old[0] - new[0], old[1] - new[1]) & !(column - start) & (column - end);
            if drawn.simd_lt(0).any_true() {
                let fragment =
                    Fragment { triangles, lane, uv, weights: [down(weights[0].tops(), 7), down(weights[1].tops(), 7)] };
                let (texel, mut colour) = match &maps {
                    Some(maps) => maps.colour(simd, &fragment),
                    None => plain_colour(simd, brush.diffuse, &fragment),
                };
                drawn &= texel;
                if fogged {
                    let fog = fragment.blend(0, 3);
                    colour = three!(i => {
                        let own = colour[i].min(255);
                        own + (((halves(simd, fog_colour.0[i].into()) - own) * fog) >> 7)
                    });
                }
                let (colour, behind) = (dither(&colour, offsets), Halves::load_array_ref(simd, &colours.0));
                let colour = if style.blend == Blend::Opaque { colour } else { blend(colour, behind, style.blend) };
                colours.0 = drawn.simd_lt(0).select(colour, behind).to_array();
                if writes_depth {
                    let pairs: Words<S> = drawn.bitcast();
                    depths.0[0] = (pairs << 16).simd_lt(0).select(new[0], old[0]).to_array();
                    depths.0[1] = pairs.simd_lt(0).select(new[1], old[1]).to_array();
                }
            }
            column += 4;
            depth.step();
            for axis in 0..2 {
                uv[axis].step();
                weights[axis].step();
            }
        }
    }
}

/// The diffuse texels and the colour before fog.
#[inline(always)]
fn plain_colour<S: Simd>(simd: S, diffuse: Option<&Texture>, fragment: &Fragment<S>) -> (Halves<S>, Channels<S>) {
    let texel = match diffuse {
        Some(texture) => {
            let (u, v) = (fragment.uv[0].values(), fragment.uv[1].values());
            sample(texture, [tops(u[0], v[0]), tops(u[1], v[1])])
        }
        None => halves(simd, -1),
    };
    (texel, three!(i => modulate(channel(texel, i), fragment.blend(0, i))))
}

/// The texels at the fractions of U and V, which come in pairs, for the even pixels and for the odd ones.
#[inline(always)]
pub fn sample<S: Simd>(texture: &Texture, [even, odd]: [Halves<S>; 2]) -> Halves<S> {
    let size: Halves<S> = words(even.simd, (texture.width() | texture.height() << 16) as i32).bitcast();
    let steps: Halves<S> = words(even.simd, (1 | texture.width() << 16) as i32).bitcast();
    gather(
        texture,
        product_tops(even, size).pairwise_dot_product(steps),
        product_tops(odd, size).pairwise_dot_product(steps),
    )
}

/// Five bits of each texel.
#[inline(always)]
pub fn channel<S: Simd>(texel: Halves<S>, index: usize) -> Halves<S> {
    (texel >> (5 * index as u32)) & 31
}

#[inline(always)]
pub fn modulate<S: Simd>(texel: Halves<S>, shade: Halves<S>) -> Halves<S> {
    (texel * shade) >> 4
}

/// RGB555 from channels of eight bits and more.
#[inline(always)]
fn dither<S: Simd>(colour: &Channels<S>, offsets: Halves<S>) -> Halves<S> {
    let [red, green, blue] = three!(i => (colour[i] + offsets).max(0).min(255));
    (red >> 3) | ((green & 0xf8) << 2) | ((blue & 0xf8) << 7)
}

#[inline(always)]
fn blend<S: Simd>(colour: Halves<S>, behind: Halves<S>, blend: Blend) -> Halves<S> {
    let sign = if blend == Blend::Add { 1 } else { -1 };
    let [red, green, blue] = three!(i => (channel(behind, i) + channel(colour, i) * sign).max(0).min(31));
    red | (green << 5) | (blue << 10)
}
