//! What the vertex stage needs for one instance, and for one of its clusters.

use super::CLIP_LIMIT;
use super::three;
use crate::asset::{Cluster, MeshId, Shade};
use crate::math::Affine;
use crate::picture::Fog;

/// Three rows of Q16.16: factors on X, Y and Z, then an offset. Products and sums wrap.
pub type Matrix = [[i32; 4]; 3];

/// `map` as a [`Matrix`].
pub(super) fn matrix(map: &Affine) -> Matrix {
    three(|row| {
        let [x, y, z] = map.linear.rows[row].to_bits();
        [x, y, z, map.translation[row].to_bits()]
    })
}

/// One instance, or one run of quads, as the vertex stage sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    /// Where its clusters are; without a mesh, in [`Frame::quads`](super::Frame::quads).
    pub mesh: Option<MeshId>,
    /// The index of its style.
    pub style: u32,
    /// From its vertices, after skinning, to clip space.
    pub to_clip: Matrix,
    /// How often its clip space was halved to stay below 2^29. `near` and `fog` are halved alike.
    pub halvings: u32,
    /// W at the near plane.
    pub near: i32,
    /// Fog by W.
    pub fog: FogRamp,
    /// Whether it is mirrored, which swaps its front and back faces.
    pub mirrored: bool,
    /// What its vertex colours mean.
    pub colour_mode: ColourMode,
    /// Light that reaches every vertex, up to 383 a channel; 128 is neutral.
    pub ambient: [u16; 3],
    /// A factor on its colours.
    pub tint: Shade,
    /// From its normals to view space, with entries up to 2^14. Zero if no light needs it.
    pub to_normal: [[i16; 3]; 3],
    /// Its joints, if they move it.
    pub skinning: Option<Skinning>,
}

/// What a vertex's colour means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColourMode {
    /// It is light, which other light adds to.
    Baked,
    /// It is paint, which light multiplies.
    Painted,
    /// It is paint that faces every light, and the normal's bytes are more ambient light.
    Sprite,
}

/// The joints of one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skinning {
    /// The index of its joint 0 in [`Frame::joints`](super::Frame::joints).
    pub first_joint: u32,
    /// The right shift that brings their factors below 2^11, for turning normals.
    pub normal_shift: u32,
}

/// Fog from 0 to 128 as `((clamp(w - start, 0, span) >> shift) * scale) >> 16`. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FogRamp {
    /// W where it begins.
    pub start: i32,
    /// The rise in W over which it thickens.
    pub span: i32,
    /// Brings `span` below 2^15.
    pub shift: u32,
    /// Up to 2^23.
    pub scale: i32,
}

impl FogRamp {
    pub(super) fn new(fog: Option<Fog>, halvings: u32) -> Self {
        let Some(fog) = fog else { return Self::default() };
        let [start, end] =
            [fog.start, fog.end].map(|metres| (metres.to_bits() >> halvings).clamp(-CLIP_LIMIT, i32::MAX / 2));
        let start = start.min(end - 1);
        let span = end - start;
        let shift = span.ilog2().saturating_sub(14);
        Self { start, span, shift, scale: (128_u32 << 16).div_ceil((span >> shift) as u32) as i32 }
    }

    /// W from which only fog shows, if there is any.
    pub(super) fn end(&self) -> Option<i64> {
        (self.span > 0).then(|| i64::from(self.start + self.span))
    }
}

/// One cluster of one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    /// The index of its draw.
    pub draw: u32,
    /// Its vertices and triangles.
    pub cluster: Cluster,
    /// A bit for each plane that it may cross: near, left, right, top and bottom, from the lowest.
    pub planes: u8,
    /// A bit for each of [`Frame::lamps`](super::Frame::lamps) that shines on it.
    pub lamps: u32,
    /// The middle of a box around it, in clip space.
    pub centre: [i32; 3],
    /// Half of that box's size along the axes of its vertices' own space, as Q16.16.
    pub half_size: [i32; 3],
}
