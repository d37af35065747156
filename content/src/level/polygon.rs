//! Convex polygons, as lists of corners counter-clockwise from the front, and the planes that cut them.

use super::Point;

/// The points where `normal . point = distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    /// The unit vector toward the front.
    pub normal: Point,
    pub distance: f64,
}

impl Plane {
    /// The plane of a triangle, unless its corners are in a line.
    pub fn through([a, b, c]: [Point; 3]) -> Option<Self> {
        (b - a).cross(c - a).unit().map(|normal| Self { normal, distance: normal.dot(a) })
    }

    /// How far `point` is in front.
    #[inline]
    pub fn height(&self, point: Point) -> f64 {
        self.normal.dot(point) - self.distance
    }

    /// Cuts a polygon. Corners within `slack` of the plane count as on it.
    pub fn split(&self, corners: &[Point], slack: f64) -> Split {
        let height = |point| Some(self.height(point)).filter(|height| height.abs() > slack).unwrap_or(0.0);
        match (corners.iter().any(|&point| height(point) > 0.0), corners.iter().any(|&point| height(point) < 0.0)) {
            (false, false) => return Split::On,
            (true, false) => return Split::Front,
            (false, true) => return Split::Back,
            (true, true) => {}
        }
        let (mut front, mut back) = (Vec::new(), Vec::new());
        for (from, to) in edges(corners) {
            let (start, end) = (height(from), height(to));
            front.extend((start >= 0.0).then_some(from));
            back.extend((start <= 0.0).then_some(from));
            if start * end < 0.0 {
                let crossing = from + (to - from) * (start / (start - end));
                front.push(crossing);
                back.push(crossing);
            }
        }
        Split::Across { front, back }
    }
}

/// Where a polygon lies against a plane.
pub(crate) enum Split {
    Front,
    Back,
    On,
    Across { front: Vec<Point>, back: Vec<Point> },
}

/// Each corner with the next.
pub(crate) fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The mean of the corners.
pub(crate) fn centre(corners: &[Point]) -> Point {
    corners.iter().copied().sum::<Point>() / corners.len() as f64
}

/// The area.
pub(crate) fn area(corners: &[Point]) -> f64 {
    edges(corners).map(|(a, b)| (a - corners[0]).cross(b - corners[0])).sum::<Point>().length() / 2.0
}

/// The greatest distance between two corners.
pub(crate) fn diameter(corners: &[Point]) -> f64 {
    let pairs = (0..corners.len()).flat_map(|last| corners[..last].iter().map(move |&other| corners[last] - other));
    pairs.map(|between| between.dot(between)).fold(0.0, f64::max).sqrt()
}
