//! Evenly spread directions to send rays in.

use super::Point;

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
