//! What is painted on a flat surface, as a function of position, so that cutting and joining move only corners.

use wobble_core::asset::{Shade, Vertex};

use super::{Plane, Point, fixed};
use crate::surface::direction;

/// A number that changes evenly through space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ramp {
    pub slope: Point,
    pub offset: f64,
}

impl Ramp {
    pub fn constant(offset: f64) -> Self {
        Self { slope: Point::ZERO, offset }
    }

    pub fn at(&self, point: Point) -> f64 {
        self.slope.dot(point) + self.offset
    }
}

/// The plane and the vertex attributes of one or more polygons.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    /// Which of the resulting geometries it belongs to.
    pub part: usize,
    pub plane: Plane,
    pub uv: [Ramp; 2],
    pub shade: [Ramp; 3],
    pub normal: [Ramp; 3],
    /// Whether the texture repeats, so that whole numbers added to the UVs change nothing.
    pub repeats: bool,
    /// Faces with the same group share normals where the cosine between them is above the number.
    pub smoothing: Option<(usize, f64)>,
}

impl Face {
    /// An evenly coloured face.
    pub fn flat(part: usize, plane: Plane, uv: [Ramp; 2], shade: u8) -> Self {
        Self {
            part,
            plane,
            uv,
            shade: [Ramp::constant(shade.into()); 3],
            normal: plane.normal.0.map(Ramp::constant),
            repeats: true,
            smoothing: None,
        }
    }

    /// The face that has these attributes at these corners, unless they are in a line.
    pub fn of_triangle(part: usize, corners: [Point; 3], vertices: [Vertex; 3]) -> Option<Self> {
        let plane = Plane::through(corners)?;
        let (first, second) = (corners[1] - corners[0], corners[2] - corners[0]);
        let twice_area = first.cross(second).length();
        let toward = [second.cross(plane.normal) / twice_area, plane.normal.cross(first) / twice_area];
        let ramp = |read: &dyn Fn(&Vertex) -> f64| {
            let [a, b, c] = vertices.each_ref().map(read);
            let slope = toward[0] * (b - a) + toward[1] * (c - a);
            Ramp { slope, offset: a - slope.dot(corners[0]) }
        };
        Some(Self {
            part,
            plane,
            uv: [0, 1].map(|i| ramp(&|vertex| vertex.uv[i].to_f64())),
            shade: [0, 1, 2].map(|i| ramp(&|vertex| vertex.shade.0[i].into())),
            normal: [0, 1, 2].map(|i| ramp(&|vertex| f64::from(vertex.normal.0[i]) / 127.0)),
            repeats: false,
            smoothing: None,
        })
    }

    /// Whether this face, carried on over `corners`, looks as `other` does there.
    pub fn continues(&self, other: &Self, corners: &[Point]) -> bool {
        let agree = |ours: &[Ramp], theirs: &[Ramp], within: f64, wraps: bool| {
            ours.iter().zip(theirs).all(|(ours, theirs)| {
                let gap = |&point: &Point| ours.at(point) - theirs.at(point);
                let whole = if wraps { gap(&corners[0]).round() } else { 0.0 };
                corners.iter().all(|point| (gap(point) - whole).abs() <= within)
            })
        };
        (self.part, self.smoothing) == (other.part, other.smoothing)
            && self.plane.normal.dot(other.plane.normal) > 0.999
            && corners.iter().all(|&point| self.plane.height(point).abs() < super::SLACK)
            && agree(&self.uv, &other.uv, 1.0 / 8192.0, self.repeats)
            && agree(&self.shade, &other.shade, 0.5, false)
            && agree(&self.normal, &other.normal, 0.01, false)
    }

    /// The vertex at `point`.
    pub fn vertex(&self, point: Point) -> Vertex {
        let vector = |ramps: &[Ramp; 3]| Point(ramps.map(|ramp| ramp.at(point)));
        Vertex {
            position: point.fixed(),
            uv: self.uv.map(|ramp| fixed(ramp.at(point))),
            shade: Shade(vector(&self.shade).0.map(|channel| channel.round() as u8)),
            normal: direction(vector(&self.normal).0),
            ..Vertex::default()
        }
    }
}
