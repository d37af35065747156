//! From loose convex polygons to seamless triangles.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wobble_core::asset::{Geometry, Vertex};

use super::imprint::Walls;
use super::join::{Ring, join};
use super::polygon::area;
use super::weld::{Corners, Junctions, WELD};
use super::{Face, Grid, Point};
use crate::surface::direction;

/// Convex polygons in one space, in any order, that touch wherever they happen to.
#[derive(Default)]
pub(crate) struct Soup {
    faces: Vec<Face>,
    polygons: Vec<(usize, Vec<Point>)>,
    /// Whether polygons may pass through or end on one another, as they do in a model but not in a map.
    pub crossing: bool,
}

impl Soup {
    /// Adds a face and the polygons that show it.
    pub fn add(&mut self, face: Face, polygons: impl IntoIterator<Item = Vec<Point>>) {
        self.polygons.extend(polygons.into_iter().map(|corners| (self.faces.len(), corners)));
        self.faces.push(face);
    }

    /// Every polygon's corners.
    pub fn polygons(&self) -> impl Iterator<Item = &[Point]> + Clone {
        self.polygons.iter().map(|(_, corners)| corners.as_slice())
    }

    /// Welded triangles with no T-junctions, by [`Face::part`]. With a grid, they are cut to fit it.
    pub fn triangulate(&self, grid: Option<Grid>) -> Vec<Geometry> {
        let mut corners = Corners::default();
        let rings = self.polygons.iter().map(|(face, points)| Ring { face: *face, corners: corners.weld(points) });
        let rings = rings.filter(|ring| ring.corners.len() >= 3).collect();
        let mut rings = join(rings, &self.faces, &corners, |_, _| true);
        if let Some(grid) = grid {
            rings = self.subdivide(rings, &grid, &mut corners);
        }
        let junctions = Junctions::new(&corners.points, rings.iter().flat_map(|ring| &ring.corners).copied());
        rings.par_iter_mut().for_each(|ring| ring.corners = junctions.mend(&ring.corners));
        self.assemble(&rings, &corners)
    }

    fn subdivide(&self, rings: Vec<Ring>, grid: &Grid, corners: &mut Corners) -> Vec<Ring> {
        let crossing = rings.iter().filter(|_| self.crossing);
        let walls = Walls::new(crossing.map(|ring| (self.faces[ring.face].plane, corners.of(&ring.corners))));
        let mut pieces = Vec::new();
        for Ring { face, corners: ring } in rings {
            grid.cut(corners.of(&ring), self.faces[face].plane.normal, &mut |piece| {
                pieces.push(Ring { face, corners: corners.weld(&piece) });
            });
        }
        pieces.retain(|ring| ring.corners.len() >= 3);
        // Whole squares are restored first, so that their halves do not pair off across the grid's lines.
        let fit = |a: &[Point], b: &[Point]| grid.fits(&[a, b].concat());
        let squares = join(pieces, &self.faces, corners, |a, b| grid.cell(a) == grid.cell(b) && fit(a, b));
        let mut rings = Vec::new();
        for Ring { face, corners: ring } in join(squares, &self.faces, corners, fit) {
            let parts = walls.divide(corners.of(&ring), self.faces[face].plane.normal);
            let parts = parts.iter().map(|part| Ring { face, corners: corners.weld(part) });
            rings.extend(parts.filter(|ring| ring.corners.len() >= 3));
        }
        rings
    }

    fn assemble(&self, rings: &[Ring], corners: &Corners) -> Vec<Geometry> {
        let mut smooth = FxHashMap::<(u32, usize), Vec<Point>>::default();
        for ring in rings {
            let face = &self.faces[ring.face];
            let Some((group, _)) = face.smoothing else { continue };
            for &corner in &ring.corners {
                let normals = smooth.entry((corner, group)).or_default();
                if normals.iter().all(|normal| normal.dot(face.plane.normal) < 0.9999) {
                    normals.push(face.plane.normal);
                }
            }
        }
        let count = self.faces.iter().map(|face| face.part + 1).max().unwrap_or(0);
        let mut parts = vec![(Geometry::default(), FxHashMap::<Vertex, u32>::default()); count];
        for ring in rings {
            let (face, points) = (&self.faces[ring.face], corners.of(&ring.corners));
            let (geometry, known) = &mut parts[face.part];
            let index = |(&corner, &point): (&u32, &Point)| {
                let mut vertex = face.vertex(point);
                if let Some((group, cosine)) = face.smoothing {
                    let alike = smooth[&(corner, group)].iter().filter(|other| other.dot(face.plane.normal) >= cosine);
                    vertex.normal = direction((alike.copied().sum::<Point>() + face.plane.normal * 1e-3).0);
                }
                *known.entry(vertex).or_insert_with(|| {
                    geometry.vertices.push(vertex);
                    geometry.vertices.len() as u32 - 1
                })
            };
            let indices: Vec<_> = ring.corners.iter().zip(&points).map(index).collect();
            let triangles = ears(&points, face.plane.normal).into_iter().map(|ear| ear.map(|at| indices[at]));
            geometry.triangles.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a));
        }
        parts.into_iter().map(|(geometry, _)| geometry).collect()
    }
}

/// Triangles that use every edge of a convex polygon, which may have corners along its sides.
///
/// The shortest chord goes first, which gives plump triangles, unless it would leave a flat one on either side.
fn ears(points: &[Point], normal: Point) -> Vec<[usize; 3]> {
    let mut left: Vec<_> = (0..points.len()).collect();
    let mut twice_area = 2.0 * area(points);
    let mut triangles = Vec::with_capacity(points.len() - 2);
    while left.len() > 3 {
        let ear = |at: usize| [at + left.len() - 1, at, at + 1].map(|at| left[at % left.len()]);
        let rate = |at: usize| {
            let [before, tip, after] = ear(at).map(|corner| points[corner]);
            let (chord, cut) = (after - before, (tip - before).cross(after - tip).dot(normal));
            let thickness = cut.min(twice_area - cut) / chord.length().max(WELD);
            // The slight lean makes every square take the same diagonal.
            let lean = 1e-4 * chord.dot(Point([0.9, 0.7, 0.5])).abs();
            (if thickness > 3.0 * WELD { chord.length() + lean } else { 1e6 - thickness }, cut, at)
        };
        let Some((_, cut, at)) = (0..left.len()).map(rate).min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        triangles.push(ear(at));
        twice_area -= cut;
        left.remove(at);
    }
    triangles.push([left[0], left[1], left[2]]);
    triangles
}
