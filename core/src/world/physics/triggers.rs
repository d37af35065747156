//! Volumes that notice what comes and goes.

use hecs::Entity;

use super::colliders::{CUBE, box_map};
use crate::logic::Signal;
use crate::math::{Transform, Vec3};
use crate::physics::{Layers, PlacedMesh, Shape, Solid};
use crate::world::components::settings;
use crate::world::{Id, World};

settings! {
    /// `trigger`: gets `enter` and `leave` for each thing, `occupied` for the first in and `vacated` for the last out.
    pub struct Trigger {
        /// Its shape; without one, its trigger brushes, or else the box of its model, or else a cube of 1 m.
        shape: Option<Shape>,
        /// The middle of the shape, in its entity's space.
        offset: Vec3,
        /// What sets it off.
        hits: Layers = Layers::PLAYER | Layers::BODY,
        /// How many things are in it.
        count: u32,
        /// Those things.
        inside: Vec<Id>,
    }
}

/// The space that a trigger or a camera zone takes.
pub(super) enum Volume {
    Mesh(PlacedMesh),
    Round(Solid),
}

impl Volume {
    pub fn of(world: &mut World, entity: Entity, shape: Option<Shape>, offset: Vec3) -> Self {
        let place = world.global(entity);
        let model = world.shape(entity).filter(|_| shape.is_none()).map(|(model, node)| (model.clone(), node));
        let brushes =
            model.as_ref().and_then(|(model, node)| world.physics.colliders.meshes(model, *node).volume.clone());
        let bounds = model.and_then(|(model, node)| model.bounds_of(node));
        let cube = |size, offset| (CUBE.clone(), place * box_map(size, offset));
        let (mesh, place) = match (shape, brushes, bounds) {
            (Some(Shape::Box(size)), ..) => cube(size, offset),
            (Some(round), ..) => {
                let scale = world.cloned::<Transform>(entity).unwrap_or_default().scale;
                return Self::Round(Solid::new(0, round.scaled(scale), place * offset, Layers::ALL));
            }
            (None, Some(brushes), _) => (brushes, place),
            // Grown, so that what stands on a solid model is in it.
            (None, None, Some(bounds)) => cube(bounds.max - bounds.min + Vec3::ONE / 16, bounds.centre() + offset),
            (None, None, None) => cube(Vec3::ONE, offset),
        };
        Self::Mesh(PlacedMesh::new(0, mesh, place, Layers::ALL))
    }

    /// Whether `solid` is in it, or went through it on its way from `from`.
    pub fn notices(&self, solid: &Solid, from: Vec3) -> bool {
        match self {
            Self::Mesh(mesh) => solid.passed_through_volume(from, mesh),
            Self::Round(round) => solid.passed_through(from, round),
        }
    }
}

pub(super) fn sense(world: &mut World) {
    for entity in world.each::<Trigger>() {
        let (Some(trigger), id) = (world.cloned::<Trigger>(entity), world.id(entity)) else { continue };
        let mut inside = Vec::new();
        if !world.is_hidden(entity) {
            let volume = Volume::of(world, entity, trigger.shape, trigger.offset);
            let movers = world.physics.space.solids.iter().zip(&world.physics.starts).take(world.physics.movers.len());
            let noticed = movers.filter(|&(solid, &from)| {
                solid.layers.meets(trigger.hits) && solid.owner != id.0 && volume.notices(solid, from)
            });
            inside.extend(noticed.map(|(solid, _)| Id(solid.owner)));
            inside.sort_unstable();
        }
        if inside == trigger.inside {
            continue;
        }
        for (names, these, those) in
            [(["leave", "vacated"], &trigger.inside, &inside), (["enter", "occupied"], &inside, &trigger.inside)]
        {
            for &other in these.iter().filter(|other| those.binary_search(other).is_err()) {
                world.signal(Signal::to(names[0], id).by(other));
            }
            if let Some(&other) = these.first().filter(|_| those.is_empty()) {
                world.signal(Signal::to(names[1], id).by(other));
            }
        }
        world.put(entity, Trigger { count: inside.len() as u32, inside, ..trigger });
    }
}
