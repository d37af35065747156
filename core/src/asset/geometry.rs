use serde::{Deserialize, Serialize};

use super::Shade;
use crate::math::{Aabb, Fixed, Vec3};

/// A direction in 8 bits an axis: 127 is 1. The default is no direction, which only ambient light reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Direction(pub [i8; 3]);

impl Direction {
    /// The direction of `vector`, whatever its length.
    pub fn of(vector: Vec3) -> Self {
        let unit = vector.normalize().unwrap_or_default();
        Self([unit.x, unit.y, unit.z].map(|c| (c * 127).round() as i8))
    }

    /// The direction as a vector of about length 1.
    pub fn to_vector(self) -> Vec3 {
        self.0.map(|c| Fixed::ratio(c.into(), 127)).into()
    }
}

/// One corner of one or more triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Vertex {
    /// Metres from the mesh's origin.
    pub position: Vec3,
    /// Texture repeats right and down from the top-left corner.
    pub uv: [Fixed; 2],
    /// The vertex colour: baked light or paint, as the instance's [`Lighting`](crate::picture::Lighting) says.
    pub shade: Shade,
    /// The least fog on the vertex, 0 to 128. The sky uses it at the horizon.
    pub haze: u8,
    /// The way the surface faces.
    pub normal: Direction,
    /// The way that U grows, for normal maps.
    pub tangent: Direction,
    /// Whether a normal map's green points along `tangent x normal` instead of `normal x tangent`.
    pub mirrored: bool,
    /// The joints that move a skinned vertex.
    pub joints: [u8; 4],
    /// The shares, out of 256, of the last three joints. The first joint takes the rest.
    pub weights: [u8; 3],
}

/// Indexed triangles as importers, the baker and physics work on them. [`Mesh`](super::Mesh) is the form that is drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Geometry {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`, counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Whether the vertices' joints and weights mean anything.
    pub skinned: bool,
}

impl Geometry {
    /// Adds a convex polygon, counter-clockwise from the front, as a fan of triangles.
    pub fn add_polygon(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles.extend((first + 2..self.vertices.len() as u32).map(|last| [first, last - 1, last]));
    }

    /// The positions of one triangle's corners.
    #[inline]
    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.vertices[index as usize].position)
    }

    /// The box around the triangles.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.triangles.iter().flat_map(|&triangle| self.corners(triangle)))
    }
}
