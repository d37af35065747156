//! The pixel stage: depth test, texture, shade, fog, dither and blending, for a batch of 4x4 blocks.
//!
//! Each step has a short loop of its own, so that the CPU overlaps the slow instructions of many blocks.

use fearless_simd::mask16x16;
use fearless_simd::prelude::*;
use wobble_core::asset::{Assets, Rgb};
use wobble_core::picture::Blend;
use wobble_core::picture::frame::{Shading, Style};

use crate::bits::Bits;
use crate::lanes::{Eight, Halves, Words, apart, both, down, halves, load, tops, words};
use crate::maps::Maps;
use crate::scan::{BATCH, Scan};
use crate::setup::{DEPTH, Triangles, UV, WEIGHTS};
use crate::target::{Band, ColourBlock, DepthBlock};
use crate::texels::{Addresses, Sampler};

/// The forms of the last step: plain shading that is opaque and writes depth, any plain shading, and any shading.
const SOLID: u8 = 0;
const PLAIN: u8 = 1;
const RICH: u8 = 2;
/// In columns.
const DITHER: [i16; 16] = [-4, 2, -3, 3, 0, -2, 1, -1, -3, 3, -4, 2, 1, -1, 0, -2];

/// Red, green and blue of a block.
pub type Channels<S> = [Halves<S>; 3];

/// What the steps leave of a block for the last one.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Pending<'a> {
    depths: [Eight; 2],
    covered: [i16; 16],
    diffuse: Addresses<'a>,
}

/// Eight triangles and the band that they go into.
pub struct Pixels<'a, 'frame> {
    pub band: &'a mut Band<'frame>,
    pub width: f32,
    pub sky: Rgb,
    pub assets: &'a Assets,
    pub triangles: &'a Triangles,
    /// The style of one of them. The others differ from it only in their set-up and their diffuse map.
    pub style: &'a Style,
    pub diffuse: &'a [Sampler<'frame>; 8],
    pub pending: &'a mut [Pending<'frame>; BATCH],
}

/// One block of one triangle.
pub struct Fragment<'a, S: Simd> {
    pub triangles: &'a Triangles,
    pub lane: usize,
    /// The weights of the second and third corner, out of 256.
    pub weights: [Halves<S>; 2],
}

impl<S: Simd> Fragment<'_, S> {
    /// One byte of one of the corners' colour words, blended between them.
    #[inline(always)]
    pub fn blend(&self, word: usize, byte: usize) -> Halves<S> {
        let (simd, ramp) = (self.weights[0].simd, &self.triangles.colours[word][byte]);
        let [start, second, third] = three!(i => words(simd, ramp[i][self.lane]).bitcast::<Halves<S>>());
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

impl Pixels<'_, '_> {
    /// Draws the first `count` blocks of `scan`, in their order.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, scan: &Scan, count: usize) {
        let seen = self.test(simd, scan, count);
        if self.style.shading != Shading::Plain {
            return apart!(simd, self.shade::<S, RICH>(simd, scan, seen));
        }
        let (triangles, diffuse, pending) = (self.triangles, self.diffuse, &mut *self.pending);
        for index in Bits(seen) {
            let block = &scan.blocks[index];
            let (u, v) = (scan.values(simd, triangles, UV, block), scan.values(simd, triangles, UV + 1, block));
            pending[index].diffuse = diffuse[block.lane()].locate(u, v);
        }
        if self.style.writes_depth() {
            self.shade::<S, SOLID>(simd, scan, seen);
        } else {
            apart!(simd, self.shade::<S, PLAIN>(simd, scan, seen));
        }
    }

    /// Finds the blocks' depths and coverage. Returns a bit for each one that earlier batches do not hide.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, scan: &Scan, count: usize) -> u64 {
        let (triangles, depths, mut seen) = (self.triangles, &*self.band.depths, 0);
        for (index, (block, pending)) in scan.blocks[..count.min(BATCH)].iter().zip(&mut *self.pending).enumerate() {
            let [even, odd] = scan.values(simd, triangles, DEPTH, block);
            let mut new = [even >> 6, odd >> 6];
            if triangles.strays >> block.lane() & 1 != 0 {
                let (least, greatest) =
                    (triangles.depth_range[0][block.lane()], triangles.depth_range[1][block.lane()]);
                new = [new[0].max(least).min(greatest), new[1].max(least).min(greatest)];
            }
            let (covered, old) = (scan.covered(simd, block), &depths[block.index()].0);
            let drawn = nearer(new, [load(simd, &old[0]), load(simd, &old[1])]) & covered;
            (pending.depths, pending.covered) = ([new[0].to_array(), new[1].to_array()], covered.to_array());
            seen |= u64::from(mask16x16::from_vector(drawn).any_true()) << index;
        }
        seen
    }

    /// Colours the blocks and stores them.
    #[inline(always)]
    fn shade<S: Simd, const KIND: u8>(&mut self, simd: S, scan: &Scan, seen: u64) {
        let (triangles, style, pending) = (self.triangles, self.style, &*self.pending);
        let (blend, writes_depth) =
            if KIND == SOLID { (Blend::Opaque, true) } else { (style.blend, style.writes_depth()) };
        let maps = (KIND == RICH).then(|| Maps::new(style, self.assets));
        let offsets = if style.dither { DITHER.simd_into(simd) } else { halves(simd, 0) };
        let fog_colour = style.fog_colour(self.sky);
        let (fogged, fog_colour) = (triangles.fogged, three!(i => halves(simd, fog_colour.0[i].into())));
        let colours = &mut *self.band.colours;
        let depths = &mut self.band.depths[..colours.len()];
        for index in Bits(seen) {
            let (block, pending) = (&scan.blocks[index], &pending[index]);
            let (second, third) =
                (scan.values(simd, triangles, WEIGHTS, block), scan.values(simd, triangles, WEIGHTS + 1, block));
            let weights = [down(tops(second[0], second[1]), 7), down(tops(third[0], third[1]), 7)];
            let fragment = Fragment { triangles, lane: block.lane(), weights };
            let (texel, mut colour) = if let Some(maps) = &maps {
                let uv = [scan.values(simd, triangles, UV, block), scan.values(simd, triangles, UV + 1, block)];
                maps.colour(simd, &fragment, uv)
            } else {
                let texel = pending.diffuse.read(simd);
                (texel, three!(i => modulate(channel(texel, i), fragment.blend(0, i))))
            };
            if fogged {
                let fog = fragment.blend(0, 3);
                colour = three!(i => {
                    let own = colour[i].min(255);
                    own + (((fog_colour[i] - own) * fog) >> 7)
                });
            }

            let (colours, depths) = (&mut colours[block.index()].0, &mut depths[block.index()].0);
            let (colour, behind) = (dither(&colour, offsets), Halves::load_array_ref(simd, colours));
            let colour = if blend == Blend::Opaque { colour } else { mix(colour, behind, blend) };
            // An earlier block of this batch may have come in front since the first test.
            let new = [load(simd, &pending.depths[0]), load(simd, &pending.depths[1])];
            let old = [load(simd, &depths[0]), load(simd, &depths[1])];
            let drawn = nearer(new, old) & Halves::load_array_ref(simd, &pending.covered) & texel;
            *colours = drawn.simd_lt(0).select(colour, behind).to_array();
            if writes_depth {
                let pairs: Words<S> = drawn.bitcast();
                depths[0] = (pairs << 16).simd_lt(0).select(new[0], old[0]).to_array();
                depths[1] = pairs.simd_lt(0).select(new[1], old[1]).to_array();
            }
        }
    }
}

/// All ones at the pixels where `new` wins the depth test.
#[inline(always)]
fn nearer<S: Simd>(new: [Words<S>; 2], old: [Words<S>; 2]) -> Halves<S> {
    both(new[0].simd_gt(old[0]).to_vector(), new[1].simd_gt(old[1]).to_vector())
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

/// RGB555 from channels of eight bits and more, of which none is negative.
#[inline(always)]
fn dither<S: Simd>(colour: &Channels<S>, offsets: Halves<S>) -> Halves<S> {
    // At the top of the range, one step adds the offset and clamps to 255, and one more clamps to 0.
    let lift = halves(offsets.simd, -256);
    let [red, green, blue] = three!(i => {
        let lifted = colour[i].cast_unsigned().saturating_add((offsets + lift).cast_unsigned());
        lifted.saturating_sub(lift.cast_unsigned()).cast_signed()
    });
    (red >> 3) | ((green & 0xf8) << 2) | ((blue & 0xf8) << 7)
}

#[inline(always)]
fn mix<S: Simd>(colour: Halves<S>, behind: Halves<S>, blend: Blend) -> Halves<S> {
    let sign = if blend == Blend::Add { 1 } else { -1 };
    let [red, green, blue] = three!(i => (channel(behind, i) + channel(colour, i) * sign).max(0).min(31));
    red | (green << 5) | (blue << 10)
}
