//! Makes neighbours share corners exactly, which is the only way that their seam survives snapping to pixels.

use rustc_hash::FxHashMap;
use wobble_core::bvh::Bvh;
use wobble_core::math::Aabb;

use super::polygon::edges;
use super::{Point, bounds, fixed};

/// Corners closer than this many metres become one, and an edge takes in a corner this close to it.
pub(super) const WELD: f64 = 1.0 / 1024.0;

/// Numbered corners, no two of them within [`WELD`].
#[derive(Default)]
pub(super) struct Corners {
    pub points: Vec<Point>,
    /// The last corner added to each small cube, and for each corner the one before it in its cube.
    last: FxHashMap<[i64; 3], u32>,
    earlier: Vec<Option<u32>>,
}

impl Corners {
    /// The numbers of a polygon's corners, without repeats in a row.
    pub fn weld(&mut self, polygon: &[Point]) -> Vec<u32> {
        let mut ring: Vec<_> = polygon.iter().map(|&point| self.number(point)).collect();
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        ring
    }

    /// The positions of numbered corners.
    pub fn of(&self, ring: &[u32]) -> Vec<Point> {
        ring.iter().map(|&corner| self.points[corner as usize]).collect()
    }

    fn number(&mut self, point: Point) -> u32 {
        // Round coordinates fall in the middle of a cube, so that most searches look in only one.
        let cube = |shift: f64| point.0.map(|at| ((at + shift) / (16.0 * WELD) + 0.5).floor() as i64);
        let (low, high) = (cube(-WELD), cube(WELD));
        for x in low[0]..=high[0] {
            for y in low[1]..=high[1] {
                for z in low[2]..=high[2] {
                    let last = self.last.get(&[x, y, z]).copied();
                    let mut inside = std::iter::successors(last, |&corner| self.earlier[corner as usize]);
                    if let Some(near) = inside.find(|&corner| (self.points[corner as usize] - point).length() <= WELD) {
                        return near;
                    }
                }
            }
        }
        let number = self.points.len() as u32;
        self.earlier.push(self.last.insert(cube(0.0), number));
        self.points.push(point);
        number
    }
}

/// Finds the corners that lie along edges: the T-junctions.
pub(super) struct Junctions<'a> {
    points: &'a [Point],
    tree: Bvh,
}

impl<'a> Junctions<'a> {
    /// A search among the corners in `used`.
    pub fn new(points: &'a [Point], used: impl Iterator<Item = u32>) -> Self {
        let mut boxes = vec![Aabb::EMPTY; points.len()];
        used.for_each(|corner| boxes[corner as usize] = bounds(&[points[corner as usize]]));
        Self { points, tree: Bvh::new(boxes, 4) }
    }

    /// `ring` with every corner that lies along one of its edges.
    pub fn mend(&self, ring: &[u32]) -> Vec<u32> {
        let mut mended = Vec::with_capacity(ring.len());
        for (from, to) in edges(ring) {
            mended.push(from);
            let start = mended.len();
            // Both polygons at an edge must find the same corners, so both search from the same end.
            self.between(from.min(to), from.max(to), 2, &mut mended);
            if from > to {
                mended[start..].reverse();
            }
        }
        mended
    }

    /// Adds the corners along an edge, in order. Those bend it a little, so its pieces are searched `again` times.
    fn between(&self, from: u32, to: u32, again: u32, found: &mut Vec<u32>) {
        let (start, end) = (self.points[from as usize], self.points[to as usize]);
        let Some(direction) = (end - start).unit() else { return };
        let (length, reach) = ((end - start).length(), bounds(&[start, end]).grown(fixed(2.0 * WELD)));
        let off_line = |point: Point| (point - start).cross(direction).length();
        let near = |node: &Aabb| {
            node.touches(&reach)
                && off_line(node.centre().into()) <= Point::from(node.half_size()).length() + 2.0 * WELD
        };
        let mut along = Vec::new();
        self.tree.visit(near, |corner| {
            let point = self.points[corner as usize];
            let distance = (point - start).dot(direction);
            if corner != from && corner != to && distance > 0.0 && distance < length && off_line(point) <= WELD {
                along.push((distance, corner));
            }
        });
        if along.is_empty() {
            return;
        }
        along.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut previous = from;
        for corner in along.into_iter().map(|(_, corner)| corner).chain([to]) {
            if again > 0 {
                self.between(previous, corner, again - 1, found);
            }
            found.extend((corner != to).then_some(corner));
            previous = corner;
        }
    }
}
