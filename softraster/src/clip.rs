//! Cuts triangles to the near plane and the four edges of the screen.

use wobble_core::asset::{Cluster, TriangleBlock};

use crate::bits::Bits;
use crate::vertex::{Corners, OUTSIDE};

/// Each of the five planes adds at most one corner to a polygon.
const MOST_CORNERS: usize = 8;

/// What becomes of one block of triangles: a fan for each, over the cluster's vertices and new ones after them.
///
/// A triangle makes at most 22 new vertices on the way, so a byte numbers those of eight.
pub struct Fans {
    pub triangles: [TriangleBlock; MOST_CORNERS],
    pub triangle_count: usize,
    /// One past the last new vertex.
    pub vertex_end: usize,
}

/// The numbers of a polygon's vertices, with room for the writes that are not kept.
#[derive(Clone, Copy)]
struct Polygon {
    vertices: [u8; 2 * MOST_CORNERS],
    count: usize,
}

/// An edge that crosses a plane: each end's vertex and distance.
#[derive(Clone, Copy, Default)]
struct Crossing {
    inside: (u8, i32),
    outside: (u8, i32),
}

impl Fans {
    /// Clips the triangles of `block` that have a bit in `lanes`. Only the first `words` of the colours count.
    pub fn new(corners: &mut Corners, block: &TriangleBlock, lanes: u8, near: i32, words: usize) -> Self {
        let mut fans = Self { triangles: Default::default(), triangle_count: 0, vertex_end: Cluster::MAX_VERTICES };
        for triangle in Bits(lanes.into()).map(|lane| &block[lane]) {
            let mut polygon = Polygon { vertices: [0; _], count: 3 };
            polygon.vertices[..4].copy_from_slice(triangle);
            let planes = triangle[..3].iter().fold(0, |any, &vertex| any | corners.snapped.at(vertex)) >> OUTSIDE;
            for plane in Bits(planes as u64) {
                polygon = fans.clip(corners, &polygon, plane, near, words);
            }
            fans.add(&polygon);
        }
        fans
    }

    /// Every step writes, and counts only what is to be kept, since no CPU can predict which corners are inside.
    #[inline(always)]
    fn clip(&mut self, corners: &mut Corners, from: &Polygon, plane: usize, near: i32, words: usize) -> Polygon {
        let (axis, sign, offset) = [(2, 0, -near), (0, 1, 0), (0, -1, 0), (1, 1, 0), (1, -1, 0)][plane];
        let measured = |index: usize| {
            let vertex = from.vertices[index % MOST_CORNERS];
            let side = corners.clip[axis].at(vertex).wrapping_mul(sign);
            (vertex, corners.clip[2].at(vertex).wrapping_add(side).wrapping_add(offset))
        };
        let (mut to, mut start) = (Polygon { count: 0, ..*from }, measured(0));
        let (mut crossings, mut cuts) = ([Crossing::default(); MOST_CORNERS], 0);
        for index in 1..=from.count {
            let end = measured(if index == from.count { 0 } else { index });
            // Rounding can bend the polygon, so that it crosses a plane four times. The extra corners are dropped.
            to.vertices[to.count % (2 * MOST_CORNERS)] = start.0;
            to.count += usize::from((start.1 >= 0) & (to.count <= from.count));
            // Always cutting from the inside gives both triangles on an edge the same corner.
            let (inside, outside) = std::hint::select_unpredictable(start.1 >= 0, (start, end), (end, start));
            crossings[cuts % MOST_CORNERS] = Crossing { inside, outside };
            to.vertices[to.count % (2 * MOST_CORNERS)] = (self.vertex_end + cuts) as u8;
            let is_cut = usize::from(((start.1 ^ end.1) < 0) & (to.count <= from.count));
            (to.count, cuts, start) = (to.count + is_cut, cuts + is_cut, end);
        }
        for crossing in crossings.iter().take(cuts) {
            let vertex = self.vertex_end as u8;
            cut(corners, crossing, vertex, words);
            // The new corner goes exactly on the plane.
            let pinned = corners.clip[2].at(vertex).wrapping_mul(-sign) - offset;
            corners.clip[axis].set(vertex, pinned);
            self.vertex_end += 1;
        }
        to
    }

    #[inline(always)]
    fn add(&mut self, Polygon { vertices, count }: &Polygon) {
        let fan = &mut self.triangles.as_flattened_mut()[self.triangle_count..][..MOST_CORNERS - 2];
        for (index, triangle) in fan.iter_mut().enumerate() {
            *triangle = [vertices[0], vertices[index + 1], vertices[index + 2], 0];
        }
        self.triangle_count += count.saturating_sub(2);
    }
}

/// Makes `vertex` the point where an edge crosses a plane.
#[inline(always)]
fn cut(corners: &mut Corners, &Crossing { inside, outside }: &Crossing, vertex: u8, words: usize) {
    let share = ((inside.1 as u64) << 32) / u64::from(inside.1.abs_diff(outside.1));
    let ([x, y, w], [u, v]) = (&mut corners.clip, &mut corners.uv);
    for column in [x, y, w, u, v] {
        let (start, end) = (column.at(inside.0), column.at(outside.0));
        let step = ((u64::from(start.abs_diff(end)) * share + (1 << 31)) >> 32) as i32;
        column.set(vertex, start.wrapping_add(std::hint::select_unpredictable(end < start, step.wrapping_neg(), step)));
    }
    let weight = (share >> 24) as u32;
    for column in &mut corners.colours[..words] {
        let pairs = |shift: u32| {
            let [a, b] = [inside.0, outside.0].map(|end| column.at(end) as u32 >> shift & 0x00ff_00ff);
            ((a * (256 - weight) + b * weight + 0x0080_0080) >> 8 & 0x00ff_00ff) << shift
        };
        column.set(vertex, (pairs(0) | pairs(8)) as i32);
    }
}
