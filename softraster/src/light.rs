//! Light at the vertices. Directions have length 4096, and so has a share of 1.

use fearless_simd::prelude::*;
use wobble_core::asset::{Shade, VertexBlock};
use wobble_core::picture::frame::{ColourMode, Draw, Frame};

use crate::arithmetic::{Vector, dot, log2, quotient, reciprocal, unit};
use crate::lanes::{Words, apart, byte, float, load, words};
use crate::vertex::{Corners, Shares, to_view, unpack_direction};

/// Fills in the UVs, colours and fog of the numbered `blocks`, which [`Corners::place`] has placed.
#[inline(always)]
pub fn shade<'a, S: Simd>(
    simd: S,
    corners: &mut Corners,
    frame: &Frame,
    draw: &Draw,
    blocks: impl Iterator<Item = (usize, &'a VertexBlock)>,
    lamps: u32,
    per_pixel: bool,
) {
    let unchanged = draw.colour_mode == ColourMode::Baked && draw.ambient == [0; 3] && draw.tint == Shade::NEUTRAL;
    for (index, block) in blocks {
        (corners.uv[0].0[index], corners.uv[1].0[index]) = (block.uv[0], block.uv[1]);
        let stage = Stage { simd, frame, draw, block, lamps };
        if per_pixel {
            apart!(simd, stage.for_pixels(corners, index));
        } else if unchanged && lamps == 0 {
            corners.colours[0].0[index] = block.colour;
        } else {
            corners.colours[0].0[index] = stage.for_vertices(corners, index).to_array();
        }
        corners.fog(simd, &draw.fog, index);
    }
}

/// The lighting of one block.
#[derive(Clone, Copy)]
struct Stage<'a, S> {
    simd: S,
    frame: &'a Frame,
    draw: &'a Draw,
    block: &'a VertexBlock,
    lamps: u32,
}

impl<S: Simd> Stage<'_, S> {
    /// The colour word when all light is summed here.
    #[inline(always)]
    fn for_vertices(self, corners: &mut Corners, index: usize) -> Words<S> {
        let (mut light, paint) = self.base();
        if self.lamps != 0 {
            let position = self.position(corners, index);
            let faces_all = self.draw.colour_mode == ColourMode::Sprite;
            let normal = if faces_all { position } else { self.turn(&self.block.normal) };
            let mut sum = [words(self.simd, 0); 3];
            for ray in corners.rays.cast(self.frame, self.lamps, &position) {
                let (lamp, toward, reach) = ray.shine(self.simd, self.frame);
                let strength = if faces_all { reach } else { (reach * facing(&normal, &toward)) >> 12 };
                sum = three!(i => sum[i] + strength * lamp.colour[i]);
            }
            light = three!(i => light[i] + (sum[i] >> 12));
        }
        self.with_haze(painted(&light, &paint))
    }

    /// Stores the ambient shade, and the lamps reduced to one colour and direction in tangent space.
    #[inline(always)]
    fn for_pixels(self, corners: &mut Corners, index: usize) {
        let (ambient, paint) = self.base();
        let position = self.position(corners, index);
        let (normal, tangent) = (self.turn(&self.block.normal), self.turn(&self.block.tangent));
        // Where no lamp shines the direction is the normal, which blends well with a lit neighbour's.
        let (mut sum, mut direction, mut total) = ([words(self.simd, 0); 3], normal, words(self.simd, 1));
        for ray in corners.rays.cast(self.frame, self.lamps, &position) {
            let (lamp, toward, reach) = ray.shine(self.simd, self.frame);
            let strength = (reach * (facing(&normal, &toward) << 3).min(4096)) >> 12;
            let weight = (strength * lamp.colour[0].max(lamp.colour[1]).max(lamp.colour[2])) >> 12;
            sum = three!(i => sum[i] + strength * lamp.colour[i]);
            direction = three!(i => direction[i] + toward[i] * weight);
            total += weight;
        }
        let inverse = reciprocal(total);
        let direction = three!(i => {
            let lifted = direction[i] + (total << 13);
            quotient(float(lifted) * inverse, lifted, total) - 8192
        });
        let largest = (position[0] >> 1).abs() | (position[1] >> 1).abs() | (position[2] >> 1).abs() | 1;
        let shift = (log2(largest) - 11).max(0);
        let away = unit(&three!(i => position[i] >> shift));
        let halfway = unit(&three!(i => direction[i] - away[i]));

        let flip = byte(load(self.simd, &self.block.normal), 3).simd_eq(i32::from(self.draw.mirrored));
        let bitangent = three!(i => {
            let (a, b) = ((i + 1) % 3, (i + 2) % 3);
            let cross = (normal[a] * tangent[b] - normal[b] * tangent[a]) >> 12;
            flip.select(cross, -cross)
        });
        let axes = [tangent, bitangent, normal];
        corners.colours[0].0[index] = self.with_haze(painted(&ambient, &paint)).to_array();
        corners.colours[1].0[index] = painted(&three!(i => sum[i] >> 12), &paint).to_array();
        for (column, vector) in corners.colours[2..].iter_mut().zip([direction, halfway]) {
            column.0[index] = pack(&three!(i => ((dot(&axes[i], &vector) + (257 << 16)) >> 17).max(0))).to_array();
        }
    }

    /// The light before any lamp, and the factor on all light.
    #[inline(always)]
    fn base(self) -> (Vector<S>, Vector<S>) {
        let colour = load(self.simd, &self.block.colour);
        let ambient = three!(i => words(self.simd, self.draw.ambient[i].into()));
        let tint = three!(i => words(self.simd, self.draw.tint.0[i].into()));
        if self.draw.colour_mode == ColourMode::Baked {
            return (three!(i => ambient[i] + byte(colour, i)), tint);
        }
        let probe = if self.draw.colour_mode == ColourMode::Sprite {
            load(self.simd, &self.block.normal)
        } else {
            words(self.simd, 0)
        };
        (three!(i => ambient[i] + byte(probe, i)), three!(i => (byte(colour, i) * tint[i] + 64) >> 7))
    }

    #[inline(always)]
    fn position(self, corners: &Corners, index: usize) -> Vector<S> {
        to_view(self.frame, self.draw, &three!(i => load(self.simd, &corners.clip[i].0[index])))
    }

    /// A packed normal or tangent, skinned and in view space.
    #[inline(always)]
    fn turn(self, packed: &[i32; 8]) -> Vector<S> {
        let mut own = unpack_direction(load(self.simd, packed));
        if let Some(skinning) = self.draw.skinning {
            let (mut shares, mut sum) = (Shares::new(self.simd, self.block), [words(self.simd, 0); 3]);
            while let Some((joint, weight)) = shares.take() {
                let Some(joint) = self.frame.joints.get(skinning.first_joint as usize + joint) else { continue };
                sum = three!(i => {
                    let row = three!(j => words(self.simd, joint[i][j] >> skinning.normal_shift));
                    sum[i] + (dot(&row, &own) >> 4) * weight
                });
            }
            own = three!(i => sum[i] >> 16);
        }
        let rows = &self.draw.to_normal;
        unit(&three!(i => dot(&three!(j => words(self.simd, rows[i][j].into())), &own) >> 14))
    }

    #[inline(always)]
    fn with_haze(self, shade: Words<S>) -> Words<S> {
        shade | (load(self.simd, &self.block.colour) & !0xff_ffff)
    }
}

#[inline(always)]
fn facing<S: Simd>(normal: &Vector<S>, toward: &Vector<S>) -> Words<S> {
    ((dot(normal, toward) + 2048) >> 12).max(0)
}

#[inline(always)]
fn painted<S: Simd>(light: &Vector<S>, paint: &Vector<S>) -> Words<S> {
    pack(&three!(i => (light[i] * paint[i] + 64) >> 7))
}

#[inline(always)]
fn pack<S: Simd>(channels: &Vector<S>) -> Words<S> {
    channels[0].min(255) | (channels[1].min(255) << 8) | (channels[2].min(255) << 16)
}
