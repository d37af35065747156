//! Turns a brush's planes into polygons in the engine's space, and projects textures onto them.

use wobble_core::math::Aabb;

use super::parse::{Brush, Side};
use super::special::{Content, Finish};
use crate::level::polygon::Split;
use crate::level::{Plane, Point, Ramp, SLACK, bounds};

/// Metres from the origin within which a brush must lie, so that differences of its corners fit Q16.16.
pub(super) const REACH: f64 = 16000.0;

/// A direction or position of the map, where Z is up, in the engine's axes. TrenchBroom's OBJ export turns alike.
pub(super) fn upright(Point([x, y, z]): Point) -> Point {
    Point([x, z, -y])
}

/// A convex volume.
pub(super) struct Solid<'a> {
    /// The entity that it was written in.
    pub entity: usize,
    pub content: Content,
    pub facets: Vec<Facet<'a>>,
    pub bounds: Aabb,
}

/// One side of a [`Solid`].
pub(super) struct Facet<'a> {
    pub side: &'a Side<'a>,
    pub finish: Finish,
    pub plane: Plane,
    pub corners: Vec<Point>,
}

impl<'a> Solid<'a> {
    /// The volume inside all of a brush's planes, or why there is none.
    pub fn new(brush: &'a Brush<'a>, entity: usize, units_per_metre: f64) -> Result<Self, &'static str> {
        let mut planes = Vec::<(&Side, Plane)>::new();
        for side in &brush.sides {
            let [a, b, c] = side.points.map(upright);
            let Some(plane) = Plane::through([a, c, b]) else { continue };
            let plane = Plane { distance: plane.distance / units_per_metre, ..plane };
            let same = |other: &Plane| {
                (other.normal - plane.normal).length() < 1e-7 && (other.distance - plane.distance).abs() <= SLACK
            };
            if !planes.iter().any(|(_, other)| same(other)) {
                planes.push((side, plane));
            }
        }
        let facet = |&(side, plane): &(&'a Side<'a>, Plane)| {
            let others = planes.iter().map(|(_, other)| other).filter(|&other| *other != plane);
            Some(Facet { side, finish: Finish::of(side), plane, corners: outline(&plane, others)? })
        };
        let facets: Vec<_> = planes.iter().filter_map(facet).collect();
        let corners: Vec<_> = facets.iter().flat_map(|facet| &facet.corners).copied().collect();
        if corners.iter().any(|corner| corner.magnitude() > REACH) {
            Err("this brush is not closed, or reaches more than 16 km from the origin, so it is left out")
        } else if facets.len() < 4 {
            Err("this brush encloses no space, so it is left out")
        } else {
            Ok(Self { entity, content: Content::of(brush), facets, bounds: bounds(&corners) })
        }
    }
}

/// The part of `plane` that is behind all `others`.
fn outline<'a>(plane: &Plane, others: impl Iterator<Item = &'a Plane>) -> Option<Vec<Point>> {
    let [right, up] = plane.normal.across().map(|direction| direction * 65536.0);
    let middle = plane.normal * plane.distance;
    let mut corners = vec![middle - right - up, middle + right - up, middle + right + up, middle - right + up];
    for other in others {
        match other.split(&corners, SLACK / 8.0) {
            Split::Front => return None,
            Split::Across { back, .. } => corners = back,
            Split::Back | Split::On => {}
        }
    }
    Some(corners)
}

impl Facet<'_> {
    /// U and V for a texture of `size` texels, at positions in metres from `origin`.
    pub fn uv(&self, size: [u32; 2], units_per_metre: f64, origin: Point) -> [Ramp; 2] {
        let axes = self.side.axes.unwrap_or_else(|| self.standard_axes());
        [0, 1].map(|i| {
            let scale = if self.side.scale[i].abs() < 1e-6 { 1.0 } else { self.side.scale[i] };
            let slope = upright(axes[i]) * (units_per_metre / scale / f64::from(size[i]));
            let offset = self.side.offset[i] / f64::from(size[i]);
            // Far from the origin, whole repeats are dropped to keep the numbers in range.
            let surplus = ((slope.dot(self.corners[0]) + offset) / 1024.0).round() * 1024.0;
            Ramp { slope, offset: offset + slope.dot(origin) - surplus }
        })
    }

    /// The Standard format projects along the nearest axis, preferring Z and then X, and turns about that axis.
    fn standard_axes(&self) -> [Point; 2] {
        let [x, z, y] = self.plane.normal.0.map(|component| component.abs());
        let (u, v) = if z + 1e-9 >= x.max(y) {
            (0, 1)
        } else if x + 1e-9 >= y {
            (1, 2)
        } else {
            (0, 2)
        };
        let (sine, cosine) = libm::sincos(self.side.rotation.to_radians());
        let (u, v) = (Point::axis(u), Point::axis(v));
        [u * cosine + v * sine, u * sine - v * cosine]
    }
}
