//! Everything that can be hit, and the questions that a game asks about it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::blow::{Blow, Blows};
use super::nearby::{Nearby, SKIN};
use super::shape::Hull;
use super::wide::{Wide, part, share};
use super::{CollisionMesh, Layers, PlacedMesh, Shape};
use crate::bvh::Bvh;
use crate::math::{Aabb, Affine, Fixed, Mat3, Vec3};
use crate::picture::{Camera, Letterbox};

/// The caller's number for the thing that a mesh or a solid belongs to.
pub type Owner = u64;

/// Long casts go in legs of this length, so each looks at few triangles and the first hit ends the search.
const LEG: i64 = 2 << 16;
/// How far a mesh is looked for in the old list when those before it have gone. Beyond that it counts as new.
const LOOK_AHEAD: usize = 8;

/// A character, a body or a fixed round thing, where it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solid {
    /// What it belongs to.
    pub owner: Owner,
    /// The middle of its shape.
    pub centre: Vec3,
    /// What it is.
    pub layers: Layers,
    /// What it collides with.
    pub hits: Layers,
    pub(super) hull: Hull,
    /// Whether it is a body, which characters push.
    pub(super) loose: bool,
}

impl Solid {
    /// A solid that nothing can push.
    pub fn new(owner: Owner, shape: Shape, centre: Vec3, layers: Layers) -> Self {
        Self { owner, centre, layers, hits: Layers::ALL, hull: Hull::new(shape), loose: false }
    }

    /// The solid with a box turned about the vertical as far as `rotation` turns it.
    pub fn turned(self, rotation: &Mat3) -> Self {
        Self { hull: self.hull.turned(rotation.column(0).into()), ..self }
    }

    /// Metres between the two; negative if they overlap.
    pub fn distance_to(&self, other: &Self) -> Fixed {
        Fixed::from_wide(self.hull.gap(Wide::from(self.centre) - other.centre.into(), &other.hull).distance)
    }

    /// The box around it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Wide::from(self.centre).swept(Wide::ZERO, self.hull.extent(0))
    }

    /// Whether it overlaps `other` now, or did at any moment of its straight move from `from`.
    pub fn passed_through(&self, from: Vec3, other: &Self) -> bool {
        self.path(from).touches(&other.bounds()) && {
            let mut nearby = Nearby::default();
            nearby.add_solid(other);
            nearby.meets(&self.hull, from.into(), self.centre.into())
        }
    }

    /// As [`Solid::passed_through`], for the inside of a closed mesh.
    pub fn passed_through_volume(&self, from: Vec3, volume: &PlacedMesh) -> bool {
        let path = self.path(from);
        volume.bounds.touches(&path) && {
            let mut nearby = Nearby::default();
            nearby.add_mesh(volume, &path);
            nearby.meets(&self.hull, from.into(), self.centre.into()) || volume.contains(self.centre)
        }
    }

    /// What it can hit.
    #[inline]
    pub(super) fn filter(&self) -> Filter {
        Filter::from(self.hits).ignoring(self.owner)
    }

    fn path(&self, from: Vec3) -> Aabb {
        Wide::from(from).swept(Wide::from(self.centre) - from.into(), self.hull.extent(SKIN))
    }
}

/// What a query can hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    /// Only things on one of these layers.
    pub layers: Layers,
    /// Nothing that belongs to this owner.
    pub ignore: Option<Owner>,
}

impl Filter {
    /// The same filter, blind to `owner`.
    pub fn ignoring(self, owner: Owner) -> Self {
        Self { ignore: Some(owner), ..self }
    }

    #[inline]
    pub(super) fn accepts(&self, owner: Owner, layers: Layers) -> bool {
        self.layers.meets(layers) && self.ignore != Some(owner)
    }
}

impl From<Layers> for Filter {
    fn from(layers: Layers) -> Self {
        Self { layers, ignore: None }
    }
}

/// The first thing in the way of a ray or a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// What was hit.
    pub owner: Owner,
    /// Metres from the start.
    pub distance: Fixed,
    /// Where the ray ends, or where the shape's centre stops, 4 mm short of touching.
    pub position: Vec3,
    /// The direction away from the surface, at length 1.
    pub normal: Vec3,
}

/// The meshes and solids of one moment. Its only history is the last move, which is spent within its tick, so it is
/// rebuilt and never saved.
#[derive(Clone, Debug, Default)]
pub struct Space {
    /// Characters, bodies and fixed round things. Their order is part of the simulation.
    pub solids: Vec<Solid>,
    meshes: Vec<PlacedMesh>,
    /// Over all meshes, as they were when the list last changed.
    tree: Bvh,
    /// The meshes that have moved since, in order, with a tree of their own: one door does not rebuild a forest's.
    restless: Vec<u32>,
    restless_tree: Bvh,
    by_owner: FxHashMap<Owner, usize>,
    pub(super) blows: Blows,
}

impl Space {
    /// Says which meshes there are and where. Those that are as they were cost a comparison each.
    /// Until the next call, those that it moves strike the characters and bodies on their way.
    pub fn set_meshes<'a>(&mut self, all: impl IntoIterator<Item = (Owner, &'a Arc<CollisionMesh>, Affine, Layers)>) {
        let (mut count, mut moved, mut blows) = (0, false, Vec::new());
        // The old meshes from the first difference on. Those before it stay where they are.
        let mut rest = None;
        for (owner, mesh, transform, layers) in all {
            let is_same = |old: &PlacedMesh| old.is(owner, mesh, layers);
            if rest.is_some() || !self.meshes.get(count).is_some_and(is_same) {
                let rest = rest.get_or_insert_with(|| self.meshes.split_off(count).into_iter());
                let old = rest.as_slice().iter().take(LOOK_AHEAD).position(is_same).and_then(|gone| rest.nth(gone));
                self.meshes.push(old.unwrap_or_else(|| PlacedMesh::new(owner, mesh.clone(), transform, layers)));
            }
            if self.meshes[count].transform != transform {
                blows.extend(Blow::by_placing(&mut self.meshes[count], transform));
                self.restless.push(count as u32);
                moved = true;
            }
            count += 1;
        }
        self.forget_moves();
        self.blows.add(blows);
        if rest.is_some() || count < self.meshes.len() {
            self.meshes.truncate(count);
            self.tree = Bvh::new(self.meshes.iter().map(|mesh| mesh.bounds), 2);
            self.by_owner.clear();
            self.by_owner.extend(self.meshes.iter().map(|mesh| mesh.owner).zip(0..));
            (self.restless, self.restless_tree) = Default::default();
        } else if moved {
            self.restless.sort_unstable();
            self.restless.dedup();
            self.restless_tree = Bvh::new(self.restless.iter().map(|&index| self.meshes[index as usize].bounds), 2);
        }
    }

    /// The first surface on the line from `from` to `to`.
    pub fn ray(&self, from: Vec3, to: Vec3, filter: impl Into<Filter>) -> Option<Hit> {
        self.march(Hull::POINT, from, to, filter.into())
    }

    /// The first thing that `shape` meets as its centre goes from `from` to `to`.
    pub fn cast(&self, shape: Shape, from: Vec3, to: Vec3, filter: impl Into<Filter>) -> Option<Hit> {
        self.march(Hull::new(shape), from, to, filter.into())
    }

    /// What `shape` at `centre` overlaps most, and by how many metres.
    pub fn overlap(&self, shape: Shape, centre: Vec3, filter: impl Into<Filter>) -> Option<(Owner, Fixed)> {
        let deepest = Nearby::new(self, filter.into()).deepest(&Hull::new(shape), centre.into(), 0);
        deepest.map(|(obstacle, gap)| (obstacle.owner, Fixed::from_wide(-gap.distance)))
    }

    /// The visible surface up to `depth` metres under `point`, as for a blob shadow. Characters are not ground.
    pub fn ground_below(&self, point: Vec3, depth: Fixed, ignore: Option<Owner>) -> Option<Hit> {
        let layers = Layers::VISIBLE.without(Layers::CHARACTER | Layers::PLAYER);
        self.ray(point + Vec3::Y / 8, point - Vec3::Y * depth, Filter { layers, ignore })
    }

    /// What lies under a pixel of the window, up to 1 km away. The black border picks nothing.
    pub fn pick(&self, camera: &Camera, view: &Letterbox, pixel: [u32; 2], filter: impl Into<Filter>) -> Option<Hit> {
        let direction = camera.ray(view.picture, view.pixel_at(pixel)?);
        self.ray(camera.position, camera.position + direction * 1000, filter)
    }

    /// The box around all meshes.
    pub fn bounds(&self) -> Aabb {
        self.meshes.iter().fold(Aabb::EMPTY, |all, mesh| all.union(&mesh.bounds))
    }

    /// Where an owner's meshes are.
    pub(super) fn transform_of(&self, owner: Owner) -> Option<&Affine> {
        self.by_owner.get(&owner).map(|&index| &self.meshes[index].transform)
    }

    /// Calls `found` with each mesh whose box touches `bounds`, and its place in the list, in no fixed order.
    #[inline]
    pub(super) fn meshes_touching<'a>(&'a self, bounds: &Aabb, mut found: impl FnMut(u32, &'a PlacedMesh)) {
        let mut offer = |index: u32| {
            let mesh = &self.meshes[index as usize];
            if mesh.bounds.touches(bounds) {
                found(index, mesh);
            }
        };
        self.tree.touching(bounds, |index| {
            if self.restless.binary_search(&index).is_err() {
                offer(index);
            }
        });
        self.restless_tree.touching(bounds, |at| offer(self.restless[at as usize]));
    }

    /// A number that changes when a mesh near `bounds` comes, goes or moves.
    pub(super) fn fingerprint(&self, bounds: &Aabb) -> u64 {
        let mut sum = 0u64;
        self.meshes_touching(bounds, |_, mesh| sum = sum.wrapping_add(mesh.fingerprint));
        sum
    }

    fn march(&self, hull: Hull, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        let (from, delta) = (Wide::from(from), Wide::from(to) - from.into());
        let legs = delta.longest() / LEG + 1;
        let mut nearby = Nearby::new(self, filter);
        (0..legs).find_map(|leg| {
            let [start, end] = [leg, leg + 1].map(|at| from + delta * share(at, legs));
            let is_ray = hull == Hull::POINT;
            let touch = if is_ray { nearby.ray(start, end - start) } else { nearby.sweep(&hull, start, end - start) }?;
            let position = start + (end - start) * touch.at;
            let length = delta.split().unwrap_or_default().1;
            Some(Hit {
                owner: touch.owner,
                distance: Fixed::from_wide((length * leg + part(length, touch.at)) / legs),
                position: position.narrow(),
                normal: touch.normal.narrow_direction(),
            })
        })
    }
}
