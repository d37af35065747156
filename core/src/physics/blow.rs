//! Colliders that move so far in a tick that they could jump over what is in their way.

use super::nearby::{Nearby, SKIN};
use super::shape::Hull;
use super::slide::carried;
use super::wide::Wide;
use super::{Owner, PlacedMesh, Solid, Space};
use crate::bvh::Bvh;
use crate::math::{Aabb, Affine, Vec3};

/// A shorter move than this is left to the push out of overlaps: it is half the width of the smallest shape.
const SHORTEST: i64 = 1 << 10;

/// One fast move of a mesh or of a round collider.
#[derive(Clone, Debug)]
pub(super) struct Blow {
    striker: Striker,
    before: Affine,
    /// Around it before and after.
    bounds: Aabb,
}

#[derive(Clone, Debug)]
enum Striker {
    Mesh(PlacedMesh),
    Round(Solid),
}

impl Blow {
    /// Moves `mesh` to `transform`, and gives the blow if that is fast.
    pub fn by_placing(mesh: &mut PlacedMesh, transform: Affine) -> Option<Self> {
        let (before, bounds) = (mesh.transform, mesh.bounds);
        mesh.place(transform);
        let shift = Wide::from(transform.translation) - before.translation.into();
        let is_fast = shift.longest() > SHORTEST || transform.linear != before.linear;
        is_fast.then(|| Self { striker: Striker::Mesh(mesh.clone()), before, bounds: bounds.union(&mesh.bounds) })
    }
}

/// The blows of one tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Blows {
    list: Vec<Blow>,
    tree: Bvh,
}

impl Blows {
    pub fn add(&mut self, blows: Vec<Blow>) {
        if !blows.is_empty() {
            self.list.extend(blows);
            self.tree = Bvh::new(self.list.iter().map(|blow| blow.bounds), 1);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Those that reach `bounds`, in their order.
    fn touching(&self, bounds: &Aabb) -> impl Iterator<Item = &Blow> + use<'_> {
        let mut found = Vec::new();
        self.tree.touching(bounds, |index| found.push(index as usize));
        found.sort_unstable();
        found.into_iter().map(move |index| &self.list[index])
    }
}

impl Space {
    /// Says that solids which nothing can push have come straight from other centres, and so drive things before them.
    /// Like the moves of meshes, this holds until [`Space::set_meshes`] or [`Space::forget_moves`].
    pub fn note_moves(&mut self, moves: impl IntoIterator<Item = (Solid, Vec3)>) {
        let blows = moves.into_iter().filter_map(|(solid, from)| {
            let back = Wide::from(from) - solid.centre.into();
            let bounds = Wide::from(solid.centre).swept(back, solid.hull.extent(0));
            let before = Affine { translation: from, ..Affine::IDENTITY };
            (back.longest() > SHORTEST).then_some(Blow { striker: Striker::Round(solid), before, bounds })
        });
        self.blows.add(blows.collect());
    }

    /// Takes everything as standing where it is, as [`Space::set_meshes`] does when nothing has moved.
    pub fn forget_moves(&mut self) {
        self.blows = Blows::default();
    }
}

impl<'a> Nearby<'a> {
    /// Drives `hull` before the fast colliders that have hit it, but for the `carrier` that it has ridden already.
    /// Returns where it ends and what, for lack of room, has passed through it.
    pub fn give_way(
        &mut self,
        space: &'a Space,
        hull: &Hull,
        mut at: Wide,
        carrier: Option<Owner>,
    ) -> (Wide, Option<Owner>) {
        let (mut crusher, thinnest) = (None, hull.radius + hull.half.x.min(hull.half.y).min(hull.half.z));
        let bounds = at.swept(Wide::ZERO, hull.extent(SKIN));
        for blow in space.blows.touching(&bounds) {
            let (owner, layers, now) = match &blow.striker {
                Striker::Mesh(mesh) => (mesh.owner, mesh.layers, mesh.transform),
                Striker::Round(solid) => {
                    (solid.owner, solid.layers, Affine { translation: solid.centre, ..blow.before })
                }
            };
            if carrier == Some(owner) || !self.filter.accepts(owner, layers) {
                continue;
            }
            let Some((delta, _)) = carried(&blow.before, &now, at) else { continue };
            if delta.longest() <= thinnest / 2 {
                continue;
            }
            let mut striker = Nearby::default();
            match &blow.striker {
                Striker::Mesh(mesh) => striker.add_mesh(mesh, &at.swept(delta, hull.extent(2 * delta.longest()))),
                Striker::Round(solid) => striker.add_solid(solid),
            }
            // Seen from the collider, it is the hull that moves, from where it would be if it had been carried along.
            let start = at + delta;
            let mut push_at = |at: Wide| striker.slide(hull, start, at - start, |_| None) - at;
            let mut push = push_at(at);
            // A slope or a slanting wall takes a part of each push.
            for _ in 0..4 {
                if push.longest() > SKIN {
                    at = self.carry(hull, at, push, owner);
                    push = push_at(at);
                }
            }
            crusher = crusher.or((push.longest() > thinnest / 2).then_some(owner));
        }
        (at, crusher)
    }
}
