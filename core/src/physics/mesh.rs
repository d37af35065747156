//! Triangle meshes, and their places in the world.

use std::sync::{Arc, OnceLock};

use super::triangle::Triangle;
use super::wide::{Wide, fingerprint};
use super::{Layers, Owner};
use crate::bvh::Bvh;
use crate::math::{Aabb, Affine, Fixed, Mat3, Vec3};
use crate::model::{Model, Part};

/// Triangles in a tree, ready for collision. It is built from content and never saved.
#[derive(Debug)]
pub struct CollisionMesh {
    /// In the order of the tree's leaves.
    triangles: Vec<Triangle>,
    tree: Bvh,
    fingerprint: u64,
}

impl CollisionMesh {
    /// The mesh of `triangles`. Those without area are left out.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let triangles: Vec<_> = triangles.into_iter().map(Triangle::new).collect();
        let bits = triangles.iter().flat_map(|triangle| triangle.corners).flat_map(Vec3::to_bits);
        let (fingerprint, tree) = (fingerprint(0, bits), Bvh::new(triangles.iter().map(|triangle| triangle.bounds), 4));
        Self {
            fingerprint,
            triangles: tree.order().iter().map(|&index| triangles[index as usize].clone()).collect(),
            tree,
        }
    }

    /// The `wanted` parts of a model at rest, or of one node in its own space. Skinned parts are left out.
    pub fn of_model(model: &Model, node: Option<usize>, wanted: impl Fn(&Part) -> bool) -> Self {
        let mut triangles = Vec::new();
        for (part, map) in model.parts_at_rest(node).filter(|(part, _)| wanted(part)) {
            let geometry = &model.geometry[part.geometry as usize];
            if !geometry.skinned {
                let corners = geometry.triangles.iter().map(|&triangle| geometry.corners(triangle));
                triangles.extend(corners.map(|corners| corners.map(|corner| map * corner)));
            }
        }
        Self::new(triangles)
    }

    /// The twelve triangles of a box, facing outward.
    pub fn box_triangles(bounds: Aabb) -> impl Iterator<Item = [Vec3; 3]> {
        let corner = move |bits: usize| {
            Vec3::from([0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { bounds.min[axis] } else { bounds.max[axis] }))
        };
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        faces.into_iter().flat_map(move |[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)])
    }

    /// The box around the triangles.
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds()
    }

    /// How many triangles there are.
    pub fn triangle_count(&self) -> usize {
        self.tree.order().len()
    }
}

/// A mesh at a place. One that is put somewhere else from tick to tick carries and pushes what it touches.
#[derive(Clone, Debug)]
pub struct PlacedMesh {
    pub(super) owner: Owner,
    pub(super) layers: Layers,
    pub(super) transform: Affine,
    pub(super) bounds: Aabb,
    pub(super) fingerprint: u64,
    mesh: Arc<CollisionMesh>,
    turned: Option<Arc<Turned>>,
}

/// A mesh's triangles after rotation and scale. They are made when something first comes near.
#[derive(Debug)]
struct Turned {
    inverse: Option<Mat3>,
    triangles: OnceLock<Vec<Triangle>>,
}

impl PlacedMesh {
    /// `mesh` at `transform`, which may turn, stretch and mirror it.
    pub fn new(owner: Owner, mesh: Arc<CollisionMesh>, transform: Affine, layers: Layers) -> Self {
        let mut placed = Self {
            owner,
            layers,
            transform: Affine::IDENTITY,
            bounds: Aabb::EMPTY,
            fingerprint: 0,
            mesh,
            turned: None,
        };
        placed.place(transform);
        placed
    }

    /// Moves the mesh.
    pub fn place(&mut self, transform: Affine) {
        let linear = transform.linear;
        if linear != self.transform.linear {
            let turned = || Arc::new(Turned { inverse: linear.inverse(), triangles: OnceLock::new() });
            self.turned = (linear != Mat3::IDENTITY).then(turned);
        }
        let bits = linear.rows.into_iter().chain([transform.translation]).flat_map(Vec3::to_bits);
        self.fingerprint = fingerprint(self.mesh.fingerprint ^ u64::from(self.layers.0), bits);
        self.bounds = self.mesh.bounds().transformed(&transform);
        self.transform = transform;
    }

    /// Whether this is that very mesh, for that owner and on those layers.
    pub(super) fn is(&self, owner: Owner, mesh: &Arc<CollisionMesh>, layers: Layers) -> bool {
        self.owner == owner && self.layers == layers && Arc::ptr_eq(&self.mesh, mesh)
    }

    /// Calls `found` with each triangle whose box touches `bounds`. Its corners count from the mesh's translation.
    #[inline]
    pub(super) fn touching<'a>(&'a self, bounds: &Aabb, mut found: impl FnMut(&'a Triangle)) {
        let origin = self.transform.translation;
        let near = Aabb { min: bounds.min - origin, max: bounds.max - origin };
        let (triangles, in_tree) = match &self.turned {
            None => (&self.mesh.triangles, near),
            Some(turned) => (turned.triangles.get_or_init(|| self.turn()), self.unturn(turned, &near)),
        };
        self.mesh.tree.touching_leaves(&in_tree, |places| {
            triangles[places].iter().filter(|triangle| triangle.bounds.touches(&near)).for_each(&mut found);
        });
    }

    /// Whether `point` is inside the mesh, taken as closed volumes that may overlap.
    pub(super) fn contains(&self, point: Vec3) -> bool {
        let column = Aabb { min: point, max: Vec3 { y: self.bounds.max.y, ..point } };
        let (local, mut winding) = (Wide::from(point - self.transform.translation), 0);
        self.touching(&column, |triangle| winding += triangle.winding(local));
        winding != 0
    }

    fn turn(&self) -> Vec<Triangle> {
        let turn = |triangle: &Triangle| Triangle::new(triangle.corners.map(|corner| self.transform.linear * corner));
        self.mesh.triangles.iter().map(turn).collect()
    }

    /// A box in the mesh's own space that holds `near`, allowing for the rounding of the inverse.
    fn unturn(&self, turned: &Turned, near: &Aabb) -> Aabb {
        let Some(linear) = turned.inverse else { return self.mesh.bounds() };
        let far = Wide::from(near.min).longest().max(Wide::from(near.max).longest());
        let back = Affine { linear, translation: Vec3::ZERO };
        near.grown(Fixed::from_bits(4)).transformed(&back).grown(Fixed::from_wide(far >> 14))
    }
}
