//! Cuts floors where walls stand on them. Modellers seldom do, and a triangle that passes under a wall carries light
//! from one room into the next.

use wobble_core::bvh::Bvh;

use super::polygon::{Split, area, centre, edges};
use super::weld::WELD;
use super::{Plane, Point, bounds, fixed};

/// Square metres from which a polygon counts as a wall. Smaller ones would shatter the floor around every prop.
const WALL_AREA: f64 = 1.0;
/// Metres over a surface at which a wall must be present to stand on it.
const CLEARANCE: f64 = 0.03;
/// The most walls that cut one piece.
const MAX_CUTS: usize = 4;

/// The large polygons of a level.
pub(super) struct Walls {
    walls: Vec<(Plane, Vec<Point>)>,
    tree: Bvh,
}

impl Walls {
    pub fn new(polygons: impl Iterator<Item = (Plane, Vec<Point>)>) -> Self {
        let walls: Vec<_> = polygons.filter(|(_, corners)| area(corners) >= WALL_AREA).collect();
        Self { tree: Bvh::new(walls.iter().map(|(_, corners)| bounds(corners)), 2), walls }
    }

    /// A small polygon that faces `normal`, in the parts that walls divide it into.
    pub fn divide(&self, corners: Vec<Point>, normal: Point) -> Vec<Vec<Point>> {
        let mut near = Vec::new();
        self.tree.touching(&bounds(&corners).grown(fixed(CLEARANCE)), |wall| near.push(&self.walls[wall as usize]));
        let mut parts = vec![corners];
        for (plane, outline) in near.into_iter().filter(|(plane, _)| plane.normal.dot(normal).abs() < 0.7) {
            for index in 0..parts.len().min(MAX_CUTS) {
                let Split::Across { front, back } = plane.split(&parts[index], WELD) else { continue };
                let seam: Vec<_> = front.iter().copied().filter(|corner| back.contains(corner)).collect();
                let foot = centre(&seam) + normal * CLEARANCE;
                if edges(outline).all(|(from, to)| (to - from).cross(foot - from).dot(plane.normal) >= 0.0) {
                    parts[index] = front;
                    parts.push(back);
                }
            }
        }
        parts
    }
}
