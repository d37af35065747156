//! Where entities are, whether they show, and how much room they take.

use std::sync::Arc;

use hecs::Entity;

use super::{Hidden, Identity, Visual, World};
use crate::asset::Geometry;
use crate::math::{Aabb, Affine, Angle, Quat, Transform, Vec3};
use crate::model::{Model, Surface};

/// A model with the measures of it that the simulation needs.
#[derive(Debug)]
pub struct Shape {
    /// The model.
    pub model: Arc<Model>,
    /// A box around all that it draws.
    pub bounds: Aabb,
    /// For each node, a box around its own parts in its own space.
    pub node_bounds: Vec<Aabb>,
}

impl Shape {
    /// Measures `model`.
    pub fn new(model: Arc<Model>) -> Self {
        let boxes: Vec<_> = model.geometry.iter().map(|geometry| geometry.bounds()).collect();
        let node_bounds = model.nodes.iter().map(|node| {
            node.parts.iter().fold(Aabb::EMPTY, |bounds, part| bounds.union(&boxes[part.geometry as usize]))
        });
        Self { node_bounds: node_bounds.collect(), bounds: model.bounds(), model }
    }

    /// The box of one node, or with none of the whole model, unless that is empty.
    pub fn bounds_of(&self, node: Option<usize>) -> Option<Aabb> {
        node.map_or(Some(&self.bounds), |node| self.node_bounds.get(node)).copied().filter(|bounds| !bounds.is_empty())
    }
}

impl World {
    /// The map from an entity's space to the world's.
    pub fn global(&self, entity: Entity) -> Affine {
        let local = self.get::<Transform>(entity).map_or(Affine::IDENTITY, |transform| transform.to_affine());
        self.parent(entity).map_or(local, |parent| self.global(parent) * local)
    }

    /// Where an entity is in the world.
    pub fn position(&self, entity: Entity) -> Vec3 {
        let local = self.get::<Transform>(entity).map_or(Vec3::ZERO, |transform| transform.position);
        self.parent(entity).map_or(local, |parent| self.global(parent) * local)
    }

    /// How far left of -Z an entity faces in the world.
    pub fn yaw(&self, entity: Entity) -> Angle {
        let back = self.global(entity).linear.column(2);
        Angle::atan2(back.x, back.z)
    }

    /// A point of the world in the space of an entity's parent.
    pub fn in_parent(&self, entity: Entity, point: Vec3) -> Vec3 {
        self.parent(entity).and_then(|parent| self.global(parent).inverse()).map_or(point, |inverse| inverse * point)
    }

    /// Puts an entity at a point of the world, perhaps facing a new way, without passing through the space between.
    pub fn teleport(&mut self, entity: Entity, position: Vec3, yaw: Option<Angle>) {
        let position = self.in_parent(entity, position);
        let turned = self.parent(entity).map_or(Angle::ZERO, |parent| self.yaw(parent));
        if let Some(mut transform) = self.get_mut::<Transform>(entity) {
            transform.position = position;
            transform.rotation = yaw.map_or(transform.rotation, |yaw| Quat::from_axis_angle(Vec3::Y, yaw - turned));
        }
        self.halt(entity);
    }

    /// Whether an entity or one above it is hidden, so that it is not drawn, heard, touched or used.
    pub fn is_hidden(&self, entity: Entity) -> bool {
        self.get::<Hidden>(entity).is_some_and(|hidden| hidden.0)
            || self.parent(entity).is_some_and(|up| self.is_hidden(up))
    }

    /// As [`World::each`], but only those that are not hidden, each with its [`World::global`].
    pub fn shown<T: hecs::Component>(&self) -> Vec<(Entity, Affine)> {
        let mut query = self.ecs.query::<(Entity, &Identity, &Transform, Option<&Hidden>)>().with::<&T>();
        // Neighbours mostly share their parent: the level.
        let (mut found, mut last_parent) = (Vec::new(), (None, None));
        for (entity, identity, transform, hidden) in query.iter() {
            if identity.parent.is_some() && identity.parent != last_parent.0 {
                let place = identity.parent.filter(|&up| !self.is_hidden(up)).map(|up| self.global(up));
                last_parent = (identity.parent, place);
            }
            let place = match (identity.parent, last_parent.1) {
                _ if hidden.is_some_and(|hidden| hidden.0) => continue,
                (None, _) => transform.to_affine(),
                (Some(_), Some(parent)) => parent * transform.to_affine(),
                (Some(_), None) => continue,
            };
            found.push((identity.order, entity, place));
        }
        found.sort_unstable_by_key(|&(order, ..)| order);
        found.into_iter().map(|(_, entity, place)| (entity, place)).collect()
    }

    /// The model that an entity shows, and the one node of it that it stands for if it is a part of a level.
    pub fn shape(&self, entity: Entity) -> Option<(&Arc<Shape>, Option<usize>)> {
        let visual = self.get::<Visual>(entity)?;
        Some((self.models.get(&*visual.file)?, visual.node.map(|node| node as usize)))
    }

    /// An entity's triangles at rest, each list with the map from its space to the entity's.
    pub fn mesh_parts(&self, entity: Entity) -> Vec<(&Geometry, Surface, Affine)> {
        let Some((shape, node)) = self.shape(entity) else { return Vec::new() };
        let model = &*shape.model;
        let parts = model.parts_at_rest(node);
        parts.map(|(part, map)| (&*model.geometry[part.geometry as usize], part.surface, map)).collect()
    }

    /// A box in the world around an entity's model, or just its position.
    pub fn bounds(&self, entity: Entity) -> Aabb {
        let own = self.shape(entity).and_then(|(model, node)| model.bounds_of(node));
        own.unwrap_or(Aabb::around([Vec3::ZERO])).transformed(&self.global(entity))
    }
}
