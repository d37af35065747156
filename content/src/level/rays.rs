//! Rays against a fixed set of triangles.

use wobble_core::bvh::Bvh;

use super::{Point, bounds};

/// Triangles are taken to be this share larger, so that no ray slips between two of them.
const OVERLAP: f64 = 1e-6;

/// Triangles in a tree of boxes.
pub(crate) struct Rays {
    nodes: Vec<Node>,
    /// In the order of the tree's leaves.
    triangles: Vec<Triangle>,
}

struct Node {
    corners: [[f64; 3]; 2],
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
        let tree = Bvh::new(triangles.iter().map(|corners| bounds(corners)), 4);
        let margin = Point([1e-4; 3]);
        let nodes = tree.nodes().iter().map(|node| Node {
            corners: [(Point::from(node.bounds.min) - margin).0, (Point::from(node.bounds.max) + margin).0],
            first: node.first,
            count: node.count,
        });
        let triangles = tree.order().iter().map(|&number| {
            let [a, b, c] = triangles[number as usize];
            Triangle { corner: a, sides: [b - a, c - a], number }
        });
        Self { nodes: nodes.collect(), triangles: triangles.collect() }
    }

    /// The first triangle along a ray, within `limit` lengths of `direction`.
    pub fn first(&self, origin: Point, direction: Point, limit: f64) -> Option<Hit> {
        self.trace::<false>(origin, direction, limit)
    }

    /// Whether no triangle is between two points.
    pub fn clear(&self, from: Point, to: Point) -> bool {
        self.trace::<true>(from, to - from, 1.0).is_none()
    }

    fn trace<const ANY: bool>(&self, origin: Point, direction: Point, mut limit: f64) -> Option<Hit> {
        let slab = |along: f64| (if along.abs() < 1e-30 { 1e30 } else { 1.0 / along }, usize::from(along <= -1e-30));
        let ((x, flip_x), (y, flip_y), (z, flip_z)) = (slab(direction[0]), slab(direction[1]), slab(direction[2]));
        // Comparisons, because `f64::max` spends instructions on NaNs, which cannot arise here.
        let (max, min) = (|a: f64, b: f64| if a > b { a } else { b }, |a: f64, b: f64| if a < b { a } else { b });
        let entry = |node: &Node, limit: f64| {
            let [from_x, from_y, from_z] = origin.0;
            let reach = |side: usize| {
                let x = (node.corners[(side ^ flip_x) & 1][0] - from_x) * x;
                let y = (node.corners[(side ^ flip_y) & 1][1] - from_y) * y;
                (x, y, (node.corners[(side ^ flip_z) & 1][2] - from_z) * z)
            };
            let (near, far) = (reach(0), reach(1));
            let (near, far) = (max(max(near.0, near.1), max(near.2, 0.0)), min(min(far.0, far.1), min(far.2, limit)));
            if near <= far { near } else { f64::INFINITY }
        };
        let (mut stack, mut height, mut best) = ([0; Bvh::MAX_DEPTH], 0, None);
        let mut node = self.nodes.first()?;
        loop {
            let first = node.first as usize;
            if node.count == 0 {
                let (left, right) = (entry(&self.nodes[first], limit), entry(&self.nodes[first + 1], limit));
                if min(left, right) < f64::INFINITY {
                    let nearer = u32::from(right < left);
                    stack[height] = node.first + (nearer ^ 1);
                    height += usize::from(max(left, right) < f64::INFINITY);
                    node = &self.nodes[first + nearer as usize];
                    continue;
                }
            }
            for triangle in &self.triangles[first..first + node.count as usize] {
                if let Some(hit) = triangle.meet(origin, direction, limit) {
                    if ANY {
                        return Some(hit);
                    }
                    (best, limit) = (Some(hit), hit.distance);
                }
            }
            if height == 0 {
                return best;
            }
            height -= 1;
            node = &self.nodes[stack[height] as usize];
        }
    }
}

impl Triangle {
    #[inline]
    fn meet(&self, origin: Point, direction: Point, limit: f64) -> Option<Hit> {
        let across = direction.cross(self.sides[1]);
        let volume = self.sides[0].dot(across);
        let (offset, scale) = (origin - self.corner, 1.0 / volume);
        let u = offset.dot(across) * scale;
        if volume.abs() < 1e-14 || !(-OVERLAP..=1.0 + OVERLAP).contains(&u) {
            return None;
        }
        let turned = offset.cross(self.sides[0]);
        let (v, distance) = (direction.dot(turned) * scale, self.sides[1].dot(turned) * scale);
        let inside = v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance > 0.0 && distance < limit;
        let (triangle, front) = (self.number as usize, volume > 0.0);
        inside.then_some(Hit { triangle, distance, front, shares: [1.0 - u - v, u, v] })
    }
}

/// `count` unit vectors, each the last turned by the golden angle about Z, at the heights that `height` gives for
/// evenly spaced shares from 0 to 1.
fn spiral(count: usize, height: impl Fn(f64) -> f64) -> Vec<Point> {
    let golden_angle = std::f64::consts::PI * (3.0 - 5f64.sqrt());
    let direction = |index: usize| {
        let z = height((index as f64 + 0.5) / count as f64);
        let ((sine, cosine), radius) = (libm::sincos((index as f64 + 0.5) * golden_angle), (1.0 - z * z).sqrt());
        Point([radius * cosine, radius * sine, z])
    };
    (0..count).map(direction).collect()
}

/// Directions spread evenly all round.
pub(crate) fn sphere(count: usize) -> Vec<Point> {
    spiral(count, |share| 1.0 - 2.0 * share)
}

/// Directions around +Z, each of which brings a surface an equal share of its light.
pub(crate) fn dome(count: usize) -> Vec<Point> {
    spiral(count, |share| (1.0 - share).sqrt())
}

/// A direction of a [`dome`], turned so that +Z becomes `normal`.
#[inline]
pub(crate) fn tilt(direction: Point, normal: Point, [right, up]: [Point; 2]) -> Point {
    right * direction[0] + up * direction[1] + normal * direction[2]
}
