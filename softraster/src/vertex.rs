//! The vertex stage: skinning, the transform to clip space, projection and fog.

use fearless_simd::prelude::*;
use wobble_core::asset::{Cluster, VertexBlock};
use wobble_core::picture::frame::{Draw, FogRamp, Frame, Skinning};

use crate::arithmetic::{Vector, long_quotient, product, quotient, reciprocal, transform};
use crate::lanes::{Eight, Words, byte, down, float, load, signed_byte, words};
use crate::rays::Rays;

/// A cluster's vertices take this many blocks of [`Corners`], and those that clipping makes come after them.
pub const CLUSTER_BLOCKS: usize = Cluster::MAX_VERTICES / 8;
/// The first bit of [`Corners::snapped`] above the position.
pub const OUTSIDE: u32 = 26;
/// As many vertices as a byte can number.
const BLOCKS: usize = 32;

/// One value of each vertex.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Column(pub [Eight; BLOCKS]);

impl Column {
    #[inline(always)]
    pub fn at(&self, vertex: u8) -> i32 {
        self.0.as_flattened()[usize::from(vertex)]
    }

    #[inline(always)]
    pub fn set(&mut self, vertex: u8, value: i32) {
        self.0.as_flattened_mut()[usize::from(vertex)] = value;
    }
}

/// The vertices of the cluster that is being drawn.
#[derive(Default)]
pub struct Corners {
    /// X, Y and W.
    pub clip: [Column; 3],
    pub uv: [Column; 2],
    /// Shade and haze; then, for light per pixel, its colour, its direction and the halfway direction.
    pub colours: [Column; 4],
    /// Shade and fog.
    pub fogged: Column,
    /// X in the low half and Y in the high one, in 1/16 pixel.
    pub screen: Column,
    pub depth: Column,
    /// The snapped position as a pair of halves, and from bit [`OUTSIDE`] one for each plane that it is outside of.
    pub snapped: Column,
    /// For the block that is being lit.
    pub rays: Rays,
}

/// Screen positions moved to the nearest pixel corner, still as pairs of halves.
#[inline(always)]
pub fn snap<S: Simd>(screen: Words<S>) -> Words<S> {
    ((screen + 0x0008_0008) >> 4) & 0x0fff_0fff
}

/// The normal or tangent in `word`, at about length 2048.
#[inline(always)]
pub fn unpack_direction<S: Simd>(word: Words<S>) -> Vector<S> {
    three!(i => signed_byte(word, i) << 4)
}

/// The joints of one block that have any weight, each with its weight at each vertex.
pub struct Shares<S: Simd> {
    joints: Vector<S>,
    last_joint: Words<S>,
    weights: [Words<S>; 4],
}

impl<S: Simd> Shares<S> {
    #[inline(always)]
    pub fn new(simd: S, block: &VertexBlock) -> Self {
        let (joints, weights) = (load(simd, &block.joints), load(simd, &block.weights));
        let [a, b, c] = three!(i => byte(weights, i + 1));
        Self {
            joints: three!(i => byte(joints, i)),
            last_joint: byte(joints, 3),
            weights: [words(simd, 256) - a - b - c, a, b, c],
        }
    }

    /// Takes out the next joint. Going joint by joint needs no gathers, and most blocks have only one or two.
    #[inline(always)]
    pub fn take(&mut self) -> Option<(usize, Words<S>)> {
        let joints = [self.joints[0], self.joints[1], self.joints[2], self.last_joint];
        let (zero, mut highest) = (words(self.last_joint.simd, 0), words(self.last_joint.simd, -1));
        for (joint, weight) in joints.into_iter().zip(self.weights) {
            highest = highest.max(joint | weight.simd_eq(0).to_vector());
        }
        let next = usize::try_from(highest.reduce_max()).ok()?;
        let mut share = zero;
        for (joint, weight) in joints.into_iter().zip(&mut self.weights) {
            let taken = *weight & joint.simd_eq(next as i32).to_vector();
            (share, *weight) = (share + taken, *weight - taken);
        }
        Some((next, share))
    }
}

#[inline(always)]
fn skin<S: Simd>(simd: S, frame: &Frame, skinning: Skinning, block: &VertexBlock, position: &Vector<S>) -> Vector<S> {
    let (mut shares, mut sum) = (Shares::new(simd, block), [words(simd, 0); 3]);
    while let Some((joint, weight)) = shares.take() {
        let Some(joint) = frame.joints.get(skinning.first_joint as usize + joint) else { continue };
        sum = three!(i => {
            let moved = transform(&joint[i], position);
            sum[i] + (moved >> 8) * weight + (((moved & 255) * weight) >> 8)
        });
    }
    sum
}

impl Corners {
    /// Takes `blocks` to clip space and onto the screen.
    #[inline(always)]
    pub fn place<S: Simd>(&mut self, simd: S, frame: &Frame, draw: &Draw, blocks: &[VertexBlock], crossing: bool) {
        for (index, block) in blocks.iter().enumerate().take(CLUSTER_BLOCKS) {
            let mut position = three!(i => load(simd, &block.position[i]));
            if let Some(skinning) = draw.skinning {
                position = skin(simd, frame, skinning, block, &position);
            }
            // Quads are in clip space already, and their matrix changes nothing.
            let clip = if draw.mesh.is_some() { three!(i => transform(&draw.to_clip[i], &position)) } else { position };
            for (column, value) in self.clip.iter_mut().zip(clip) {
                column.0[index] = value.to_array();
            }
            self.project(simd, frame, draw, index);
            if crossing {
                self.snapped.0[index] =
                    (load(simd, &self.snapped.0[index]) | outside(&clip, draw.near) << OUTSIDE).to_array();
            }
        }
    }

    /// Finds the screen positions and depths of one block.
    #[inline(always)]
    pub fn project<S: Simd>(&mut self, simd: S, frame: &Frame, draw: &Draw, index: usize) {
        let w = load(simd, &self.clip[2].0[index]).max(draw.near);
        let inverse = reciprocal(w);
        let mut screen = words(simd, 0);
        for (axis, side) in [frame.size.width(), frame.size.height()].into_iter().enumerate() {
            let (from_edge, scale) = (load(simd, &self.clip[axis].0[index]).max(-w).min(w) + w, 8 * side as i32);
            screen |= quotient(float(from_edge) * scale as f32 * inverse, from_edge * scale, w) << (16 * axis as u32);
        }
        (self.screen.0[index], self.snapped.0[index]) = (screen.to_array(), snap(screen).to_array());
        let estimate = inverse * (draw.near as f32 * 16_777_216.0);
        self.depth.0[index] = long_quotient(estimate, inverse, words(simd, draw.near << 24), w).to_array();
    }

    /// Raises the haze of one block to the fog at its distance.
    #[inline(always)]
    pub fn fog<S: Simd>(&mut self, simd: S, &FogRamp { start, span, shift, scale }: &FogRamp, index: usize) {
        let colour = load(simd, &self.colours[0].0[index]);
        let fog = (((load(simd, &self.clip[2].0[index]) - start).max(0).min(span) >> shift) * scale) >> 16;
        self.fogged.0[index] = ((colour & 0xff_ffff) | (down(colour, 24).max(fog) << 24)).to_array();
    }
}

/// A bit for each plane that a vertex is outside of: near, left, right, top and bottom.
#[inline(always)]
fn outside<S: Simd>(&[x, y, w]: &Vector<S>, near: i32) -> Words<S> {
    down(w - near, 31)
        | (down(w + x, 31) << 1)
        | (down(w - x, 31) << 2)
        | (down(w + y, 31) << 3)
        | (down(w - y, 31) << 4)
}

/// A clip-space position in view space.
#[inline(always)]
pub fn to_view<S: Simd>(frame: &Frame, draw: &Draw, &[x, y, w]: &Vector<S>) -> Vector<S> {
    let [across, up] = [words(x.simd, frame.unzoom[0]), words(x.simd, frame.unzoom[1])];
    [product(x, across) << draw.halvings, product(y, up) << draw.halvings, -w << draw.halvings]
}
