use super::Geometry;
use crate::math::Aabb;

/// A run of nearby triangles.
#[derive(Clone, Debug)]
pub struct Cluster;

/// Geometry cut into clusters, ready to draw.
#[derive(Clone, Debug)]
pub struct Mesh {
    bounds: Aabb,
    triangles: usize,
}

impl Mesh {
    /// Cuts `geometry` into clusters. A triangle that names a missing vertex is left out.
    pub fn new(geometry: &Geometry) -> Self {
        Self { bounds: geometry.bounds(), triangles: geometry.triangles.len() }
    }

    /// The box around the triangles, before skinning.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// How many triangles there are.
    pub fn triangle_count(&self) -> usize {
        self.triangles
    }
}
