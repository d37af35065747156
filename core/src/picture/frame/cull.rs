//! Tests boxes against the view.

use super::placement::WideMatrix;
use super::{Frame, Item};
use crate::asset::{Assets, Cluster};
use crate::math::Vec3;

/// The bits of [`Item::planes`](super::Item::planes).
pub(super) const ALL_PLANES: u8 = 0b11111;
/// More than the rounding of a vertex and of a box's centre can add up to.
const MARGIN: i64 = 16;

/// The view as one instance meets it.
pub(super) struct Frustum<'a> {
    pub to_clip: &'a WideMatrix,
    pub near: i64,
    pub far: Option<i64>,
}

/// A box that may be in view.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    /// Its middle in clip space.
    pub centre: [i64; 3],
    /// How far it reaches from there along each axis of clip space.
    pub reach: [i64; 3],
    /// Half its size in its own space.
    pub half_size: Vec3,
    /// The planes that it may cross.
    pub planes: u8,
}

impl Frustum<'_> {
    /// Where a box lies, or `None` if it is out of view. It is known to be inside all but `planes`.
    #[inline(always)]
    pub fn sight(&self, centre: Vec3, half_size: Vec3, mut planes: u8) -> Option<Sighting> {
        let WideMatrix { rows, pivot, offset } = self.to_clip;
        let ([x, y, z], half) = (centre.wide(), half_size.wide());
        let at = |i: usize| {
            ((rows[i][0] * (x - pivot[0]) + rows[i][1] * (y - pivot[1]) + rows[i][2] * (z - pivot[2])) >> 16)
                + offset[i]
        };
        let reach = |[a, b, c]: [i64; 3]| ((a.abs() * half[0] + b.abs() * half[1] + c.abs() * half[2]) >> 16) + MARGIN;
        let (w, deep) = (at(2), reach(rows[2]));
        if w + deep < self.near || self.far.is_some_and(|far| w - deep > far) {
            return None;
        }
        if w - deep >= self.near {
            planes &= !1;
        }
        let (centre, reaches) = ([at(0), at(1), w], [reach(rows[0]), reach(rows[1]), deep]);
        for (bit, axis, sign) in [(2, 0, 1), (4, 0, -1), (8, 1, 1), (16, 1, -1)] {
            let distance = w + sign * centre[axis];
            // The radius below is at most this sum.
            if distance >= deep + reaches[axis] {
                planes &= !bit;
            } else if planes & bit != 0 {
                let (side, ahead) = (&rows[axis], &rows[2]);
                let radius = reach([ahead[0] + sign * side[0], ahead[1] + sign * side[1], ahead[2] + sign * side[2]]);
                if distance < -radius {
                    return None;
                } else if distance >= radius {
                    planes &= !bit;
                }
            }
        }
        Some(Sighting { centre, reach: reaches, half_size, planes })
    }
}

impl Frame {
    /// For each block of an item's triangles, those of [`Item::planes`] that it may cross, or `None` if it is wholly
    /// outside one. This is for a renderer that pays for every triangle that might be clipped.
    #[inline]
    pub fn planes_by_block(&self, item: &Item, assets: &Assets) -> [Option<u8>; Cluster::MAX_TRIANGLES / 8] {
        let (draw, mut found) = (&self.draws[item.draw as usize], [Some(item.planes); _]);
        if item.planes != 0
            && draw.skinning.is_none()
            && let Some(mesh) = draw.mesh.and_then(|id| assets.meshes.get(id))
            && let Some(boxes @ [first, _, ..]) = mesh.block_bounds.get(item.cluster.triangle_blocks())
        {
            let frustum =
                Frustum { to_clip: &WideMatrix::around(&draw.to_clip, first.min), near: draw.near.into(), far: None };
            for (planes, bounds) in found.iter_mut().zip(boxes) {
                *planes = frustum.sight(bounds.centre(), bounds.half_size(), item.planes).map(|seen| seen.planes);
            }
        }
        found
    }
}

/// The planes that a point in clip space is outside of.
#[inline]
pub(super) fn outside([x, y, w]: [i64; 3], near: i64) -> u8 {
    u8::from(w < near)
        | u8::from(w + x < 0) << 1
        | u8::from(w - x < 0) << 2
        | u8::from(w + y < 0) << 3
        | u8::from(w - y < 0) << 4
}
