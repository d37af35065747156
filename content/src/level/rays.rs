//! Rays against a fixed set of triangles.
//!
//! Boxes are tested eight at a time in `f32`, with a margin wider than its rounding, so they only rule triangles out.
//! The triangles decide, in `f64`. A result therefore depends neither on the tree nor on the CPU's vector instructions.
//! Nothing here may use `mul_add`, which only some levels fuse. Rust never fuses a product and a sum by itself.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, mask32x8};
use wobble_core::bvh::{Bvh, BvhNode};

use super::{Point, bounds};

/// Triangles are taken to be this share larger, so that no ray slips between two of them.
const OVERLAP: f64 = 1e-6;
/// Metres by which boxes are taken to be larger.
const MARGIN: f64 = 1e-4;
/// The further margin, as a share of the largest coordinates: sixteen roundings of an `f32`.
const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;
/// The children of a node.
const WIDTH: usize = 8;

/// Triangles in a tree of boxes.
pub(crate) struct Rays {
    /// The root is first.
    nodes: Vec<Node>,
    /// In the order of the tree's leaves.
    triangles: Vec<Triangle>,
    /// Their largest coordinate, without sign.
    extent: f64,
    level: Level,
}

#[repr(align(64))]
struct Node {
    /// For each axis, the low and the high side of each child's box.
    sides: [[[f32; WIDTH]; 2]; 3],
    children: [Child; WIDTH],
}

/// `count` triangles from the one at `first`, or without any, the node at `first`. The default is nothing.
#[derive(Clone, Copy, Default)]
struct Child {
    first: u32,
    count: u32,
}

struct Triangle {
    corner: Point,
    sides: [Point; 2],
    number: u32,
}

/// Where a ray met a triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// The triangle's place in the list that was given.
    pub triangle: usize,
    /// In lengths of the ray's direction.
    pub distance: f64,
    /// Whether the ray met its front.
    pub front: bool,
    /// The share of each of its corners in the point.
    pub shares: [f64; 3],
}

impl Rays {
    pub fn new(triangles: &[[Point; 3]]) -> Self {
        let tree = Bvh::new(triangles.iter().map(|corners| bounds(corners)), 2);
        let mut nodes = Vec::new();
        widen(tree.nodes(), tree.nodes().iter().take(1).collect(), &mut nodes);
        let extent = triangles.as_flattened().iter().map(|corner| corner.magnitude()).fold(0.0, f64::max);
        let triangles = tree.order().iter().map(|&number| {
            let [a, b, c] = triangles[number as usize];
            Triangle { corner: a, sides: [b - a, c - a], number }
        });
        Self { nodes, triangles: triangles.collect(), extent, level: Level::new() }
    }

    /// The first triangle along a ray, within `limit` lengths of `direction`; of equally near ones, the earliest.
    pub fn first(&self, origin: Point, direction: Point, limit: f64) -> Option<Hit> {
        dispatch!(self.level, simd => self.trace::<_, false>(simd, origin, direction, limit))
    }

    /// Whether no triangle is between two points.
    pub fn clear(&self, from: Point, to: Point) -> bool {
        dispatch!(self.level, simd => self.trace::<_, true>(simd, from, to - from, 1.0)).is_none()
    }

    #[inline(always)]
    fn trace<S: Simd, const ANY: bool>(&self, simd: S, origin: Point, direction: Point, mut limit: f64) -> Option<Hit> {
        let margin = MARGIN + ROUNDING * (self.extent + origin.magnitude());
        let x = Course::new(simd, origin[0], direction[0], margin);
        let y = Course::new(simd, origin[1], direction[1], margin);
        let z = Course::new(simd, origin[2], direction[2], margin);
        // A node's index, and a bit for each of its children that is still to be tried.
        let (mut index, mut open) = (0, u8::MAX);
        let (mut stack, mut height, mut best) = ([(index, open); Bvh::MAX_DEPTH], 0, None::<Hit>);
        loop {
            if open == 0 {
                if height == 0 {
                    return best;
                }
                height -= 1;
                (index, open) = stack[height];
            }
            let Node { sides, children } = &self.nodes[index as usize];
            let (x, y, z) = (x.span(simd, &sides[0]), y.span(simd, &sides[1]), z.span(simd, &sides[2]));
            let (entry, exit) = (x.0.max(y.0).max(z.0.max(0.0)), x.1.min(y.1).min(z.1.min(limit as f32)));
            open &= entry.simd_le(exit).to_bitmask() as u8;
            if open == 0 {
                continue;
            }
            let mut nearest = open;
            if !ANY && !open.is_power_of_two() {
                let entry = mask32x8::from_bitmask(simd, open.into()).select(entry, f32x8::splat(simd, f32::INFINITY));
                nearest &= entry.simd_eq(entry.reduce_min()).to_bitmask() as u8;
            }
            let lane = nearest.trailing_zeros() as usize % WIDTH;
            open &= !(1 << lane);
            let Child { first, count } = children[lane];
            if count == 0 && first != 0 {
                stack[height] = (index, open);
                height += usize::from(open != 0);
                (index, open) = (first, u8::MAX);
                continue;
            }
            for triangle in &self.triangles[first as usize..(first + count) as usize] {
                let Some(hit) = triangle.meet(origin, direction) else { continue };
                if hit.distance < limit
                    || hit.distance == limit && best.is_some_and(|best| hit.triangle < best.triangle)
                {
                    if ANY {
                        return Some(hit);
                    }
                    (best, limit) = (Some(hit), hit.distance);
                }
            }
        }
    }
}

/// Adds a node for some nodes of a `binary` tree, whose largest are opened until it is full. Returns its index.
fn widen<'a>(binary: &'a [BvhNode], mut members: Vec<&'a BvhNode>, nodes: &mut Vec<Node>) -> u32 {
    let surface = |node: &BvhNode| {
        let Point([x, y, z]) = node.bounds.half_size().into();
        x * y + y * z + z * x
    };
    while members.len() < WIDTH {
        let inner = (0..members.len()).filter(|&at| members[at].count == 0);
        let Some(largest) = inner.max_by(|&a, &b| surface(members[a]).total_cmp(&surface(members[b]))) else { break };
        let first = members.swap_remove(largest).first as usize;
        members.extend(&binary[first..first + 2]);
    }
    let index = nodes.len();
    nodes.push(Node { sides: [[[f32::INFINITY; WIDTH], [f32::NEG_INFINITY; WIDTH]]; 3], children: Default::default() });
    for (lane, member) in members.into_iter().enumerate() {
        let first = if member.count == 0 { widen(binary, vec![member], nodes) } else { member.first };
        nodes[index].children[lane] = Child { first, count: member.count };
        for (axis, [low, high]) in nodes[index].sides.iter_mut().enumerate() {
            [low[lane], high[lane]] = [member.bounds.min, member.bounds.max].map(|corner| corner[axis].to_f64() as f32);
        }
    }
    index as u32
}

/// A ray along one axis.
struct Course<S: Simd> {
    /// Whether it meets a box's high side first.
    descends: bool,
    /// Its start, moved ahead by the margin and back by it, which is as good as making every box larger.
    starts: [f32x8<S>; 2],
    /// Lengths of the ray for each metre.
    pace: f32x8<S>,
}

impl<S: Simd> Course<S> {
    #[inline(always)]
    fn new(simd: S, start: f64, along: f64, margin: f64) -> Self {
        let pace = if along.abs() < 1e-30 { 1e30 } else { 1.0 / along as f32 };
        let ahead = margin.copysign(pace.into());
        let starts = [f32x8::splat(simd, (start + ahead) as f32), f32x8::splat(simd, (start - ahead) as f32)];
        Self { descends: pace < 0.0, starts, pace: f32x8::splat(simd, pace) }
    }

    /// How far along the ray it gets between the `sides` of each box, and how far it leaves them.
    #[inline(always)]
    fn span(&self, simd: S, sides: &[[f32; WIDTH]; 2]) -> (f32x8<S>, f32x8<S>) {
        let near = f32x8::load_array_ref(simd, &sides[usize::from(self.descends)]);
        let far = f32x8::load_array_ref(simd, &sides[usize::from(!self.descends)]);
        ((near - self.starts[0]) * self.pace, (far - self.starts[1]) * self.pace)
    }
}

impl Triangle {
    #[inline(always)]
    fn meet(&self, origin: Point, direction: Point) -> Option<Hit> {
        let across = direction.cross(self.sides[1]);
        let volume = self.sides[0].dot(across);
        let (offset, scale) = (origin - self.corner, 1.0 / volume);
        let u = offset.dot(across) * scale;
        if volume.abs() < 1e-14 || !(-OVERLAP..=1.0 + OVERLAP).contains(&u) {
            return None;
        }
        let turned = offset.cross(self.sides[0]);
        let (v, distance) = (direction.dot(turned) * scale, self.sides[1].dot(turned) * scale);
        let inside = v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance > 0.0;
        let (triangle, front) = (self.number as usize, volume > 0.0);
        inside.then_some(Hit { triangle, distance, front, shares: [1.0 - u - v, u, v] })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use wobble_core::math::Rng;

    use super::*;
    use crate::testing::seeded;

    /// Every level that this CPU has.
    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let lesser =
            [best.as_sse2().map(Simd::level), best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)];
        #[cfg(not(target_arch = "x86_64"))]
        let lesser: [Option<Level>; 0] = [];
        lesser.into_iter().flatten().chain([Level::fallback(), best]).collect()
    }

    proptest! {
        #![proptest_config(seeded(60))]

        /// Corners and rays keep to a coarse grid, so that rays run along boxes' sides and through shared edges.
        #[test]
        fn every_simd_level_finds_what_a_search_of_every_triangle_does(seed: u64, count in 0..150_usize, far: bool) {
            let mut rng = Rng::new(seed);
            let mut within = |steps: i32| Point([(); 3].map(|()| f64::from(rng.int(-steps..=steps)) * 0.3));
            let middle = Point::ONE * if far { 15_000.1 } else { 0.0 };
            let triangle = |_| {
                let at = middle + within(4);
                [(); 3].map(|()| at + within(1))
            };
            let mut rays = Rays::new(&(0..count).map(triangle).collect::<Vec<_>>());
            for _ in 0..200 {
                let (from, to) = (middle + within(5), middle + within(5));
                let hits = rays.triangles.iter().filter_map(|triangle| triangle.meet(from, to - from));
                let first = hits.min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.triangle.cmp(&b.triangle)));
                let bits = |hit: Hit| (hit.triangle, hit.front, hit.distance.to_bits(), hit.shares.map(f64::to_bits));
                for level in levels() {
                    rays.level = level;
                    prop_assert_eq!(rays.first(from, to - from, f64::MAX).map(bits), first.map(bits), "{:?}", level);
                    prop_assert_eq!(rays.clear(from, to), first.is_none_or(|hit| hit.distance >= 1.0), "{:?}", level);
                }
            }
        }
    }
}
