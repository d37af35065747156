//! Making, finding and placing entities.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use hecs::Entity;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::registry::hash_with;
use super::{Entry, Hidden, Plan, Prefab, Scene, Visual, World};
use crate::asset::Geometry;
use crate::logic::{Cause, Signal};
use crate::math::{Aabb, Affine, Angle, Quat, Transform, Vec3};
use crate::model::{Model, Surface};
use crate::names;

/// The most entities that rules may bring a world to.
const MAX_ENTITIES: u32 = 1 << 20;
/// Where the order of spawned entities begins: after every entity of a plan.
const SPAWNED: u64 = 1 << 32;

/// What an entity is known by in saves and in other components. It outlasts edits to the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u64);

impl Id {
    /// The id of the entity with this name.
    pub fn named(name: &str) -> Self {
        Self::of(&name)
    }

    /// An id made from anything that will be the same next time.
    pub fn of(value: &impl Serialize) -> Self {
        Self(hash_with(&mut Vec::new(), value))
    }

    /// The player's id.
    pub fn player() -> Self {
        static PLAYER: LazyLock<Id> = LazyLock::new(|| Id::named("player"));
        *PLAYER
    }

    /// The id of the entity that stands for the scene.
    pub fn scene() -> Self {
        Self::named(Scene::SETTINGS)
    }

    /// The id of the entity that holds the rules of the whole game.
    pub fn game() -> Self {
        Self::named("game")
    }
}

/// The component that says who an entity is. It never changes, but for its children.
pub struct Identity {
    /// Its id.
    pub id: Id,
    /// Its place in the order of the scene's file, and then of spawning. Saves keep it.
    pub order: u64,
    /// Its own name, or empty.
    pub name: String,
    /// A name that it may share, or empty.
    pub tag: String,
    /// The entity that its transform is within.
    pub parent: Option<Entity>,
    /// The entities whose parent it is.
    pub children: Vec<Entity>,
    /// The transform that it started with.
    pub home: Transform,
    /// What it was made from.
    pub prefab: Arc<Prefab>,
    /// The prefab's name, if it was spawned in play.
    pub spawned_as: Option<String>,
}

impl Identity {
    /// What messages call it.
    pub fn label(&self) -> String {
        [&self.name, &self.tag].into_iter().find(|name| !name.is_empty()).cloned().unwrap_or(format!("#{}", self.order))
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.tag == name
    }
}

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
}

/// Entities under names, each group in the world's order.
#[derive(Default)]
pub(super) struct Groups(FxHashMap<String, BTreeMap<u64, Entity>>);

impl Groups {
    pub fn get(&self, name: &str) -> impl Iterator<Item = Entity> + '_ {
        self.0.get(name).into_iter().flat_map(|group| group.values().copied())
    }

    fn set(&mut self, name: &str, order: u64, entity: Option<Entity>) {
        match (self.0.get_mut(name), entity) {
            _ if name.is_empty() => {}
            (Some(group), Some(entity)) => drop(group.insert(order, entity)),
            (Some(group), None) => drop(group.remove(&order)),
            (None, _) => self.0.extend(entity.map(|entity| (name.to_owned(), BTreeMap::from([(order, entity)])))),
        }
    }
}

#[derive(Default)]
pub(super) struct Index {
    ids: FxHashMap<Id, Entity>,
    names: Groups,
    /// The entities with any rule for a signal.
    pub listeners: Groups,
    /// The entities with a rule for a signal that happens to others.
    pub watchers: Groups,
}

impl Index {
    /// Lists an entity, or with none takes it off.
    fn set(&mut self, identity: &Identity, entity: Option<Entity>) {
        match entity {
            Some(entity) => self.ids.insert(identity.id, entity),
            None => self.ids.remove(&identity.id),
        };
        self.names.set(&identity.name, identity.order, entity);
        self.names.set(&identity.tag, identity.order, entity);
        for rule in &identity.prefab.rules {
            self.listeners.set(&rule.signal, identity.order, entity);
            if !rule.subject.is_empty() || identity.hears_all() {
                self.watchers.set(&rule.signal, identity.order, entity);
            }
        }
    }
}

impl World {
    pub(super) fn populate(&mut self, plan: &Plan) {
        let mut entities = Vec::with_capacity(plan.entries().len());
        self.index.ids.reserve(plan.entries().len());
        for (entry, order) in plan.entries().iter().zip(0..) {
            let Entry { id, name, tag, parent, transform: home, prefab } = entry.clone();
            let parent = parent.map(|parent| entities[parent]);
            let children = Vec::new();
            entities.push(self.insert(Identity {
                id,
                order,
                name,
                tag,
                parent,
                children,
                home,
                prefab,
                spawned_as: None,
            }));
        }
    }

    /// Makes an entity from a prefab of the library. It is tagged `tag`, or else with the prefab's name.
    pub fn spawn(&mut self, prefab: &str, tag: &str, transform: Transform) -> Result<Entity, String> {
        if self.ecs.len() >= MAX_ENTITIES {
            return Err(format!("a scene has at most {MAX_ENTITIES} entities"));
        }
        let transform = self.library.prefab(prefab)?.posed(transform);
        self.state.spawned = self.state.spawned.saturating_add(1);
        let order = SPAWNED.saturating_add(self.state.spawned);
        let entity = self.respawn(order, prefab, if tag.is_empty() { prefab } else { tag }, transform)?;
        self.signal(Signal::to("start", self.id(entity)));
        Ok(entity)
    }

    pub(super) fn respawn(&mut self, order: u64, name: &str, tag: &str, home: Transform) -> Result<Entity, String> {
        let identity = Identity {
            id: Id::of(&("spawned", order)),
            order,
            name: String::new(),
            tag: tag.to_owned(),
            parent: None,
            children: Vec::new(),
            home,
            prefab: self.library.prefab(name)?.clone(),
            spawned_as: Some(name.to_owned()),
        };
        Ok(self.insert(identity))
    }

    fn insert(&mut self, identity: Identity) -> Entity {
        let entity = self.ecs.spawn(&identity.prefab.bundle);
        self.index.set(&identity, Some(entity));
        if let Some(mut parent) = identity.parent.and_then(|parent| self.get_mut::<Identity>(parent)) {
            parent.children.push(entity);
        }
        self.ecs.insert(entity, (identity.home, identity)).expect("the entity was just spawned");
        entity
    }

    /// Removes an entity and its children.
    pub fn despawn(&mut self, entity: Entity) {
        if let Some(mut parent) = self.parent(entity).and_then(|parent| self.get_mut::<Identity>(parent)) {
            parent.children.retain(|&child| child != entity);
        }
        let mut doomed = vec![entity];
        while let Some(entity) = doomed.pop() {
            let Ok(identity) = self.ecs.remove_one::<Identity>(entity) else { continue };
            self.ecs.despawn(entity).ok();
            self.index.set(&identity, None);
            self.removed.extend(identity.spawned_as.is_none().then_some(identity.id));
            doomed.extend(identity.children);
        }
    }

    /// One component of an entity.
    pub fn get<T: hecs::Component>(&self, entity: Entity) -> Option<hecs::Ref<'_, T>> {
        self.ecs.get::<&T>(entity).ok()
    }

    /// One component of an entity, to change.
    pub fn get_mut<T: hecs::Component>(&self, entity: Entity) -> Option<hecs::RefMut<'_, T>> {
        self.ecs.get::<&mut T>(entity).ok()
    }

    /// A copy of one component of an entity.
    pub fn cloned<T: hecs::Component + Clone>(&self, entity: Entity) -> Option<T> {
        self.get::<T>(entity).map(|component| T::clone(&component))
    }

    /// Gives an entity a component, in place of any of its type.
    pub fn put<T: hecs::Component>(&mut self, entity: Entity, component: T) {
        self.ecs.insert_one(entity, component).ok();
    }

    /// The entities that have a `T`, in an order that saves keep.
    pub fn each<T: hecs::Component>(&self) -> Vec<Entity> {
        let mut query = self.ecs.query::<(Entity, &Identity)>().with::<&T>();
        let mut found: Vec<_> = query.iter().map(|(entity, identity)| (identity.order, entity)).collect();
        found.sort_unstable_by_key(|(order, _)| *order);
        found.into_iter().map(|(_, entity)| entity).collect()
    }

    /// The entity with an id.
    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.index.ids.get(&id).copied()
    }

    /// An entity's id; the default once it is gone.
    pub fn id(&self, entity: Entity) -> Id {
        self.get::<Identity>(entity).map_or(Id::default(), |identity| identity.id)
    }

    /// The entity named or tagged `player`.
    pub fn player(&self) -> Option<Entity> {
        self.entity(Id::player())
    }

    /// The entities with a name or tag, in order.
    pub fn find(&self, name: &str) -> impl Iterator<Item = Entity> + '_ {
        self.index.names.get(name)
    }

    /// The names and tags that entities have or had, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.index.names.0.keys().map(String::as_str)
    }

    /// The entities that a rule means by `target`: `self` (or nothing), `other`, or a name or tag.
    ///
    /// Those that were despawned are simply not among them, but a name that nothing ever had is an error.
    pub fn targets(&self, target: &str, cause: Cause) -> Result<Vec<Entity>, String> {
        let id = match target {
            "" | "self" => cause.this,
            "other" => cause.other,
            _ if self.index.names.0.contains_key(target) || self.library.prefabs.contains_key(target) => {
                return Ok(self.find(target).collect());
            }
            _ => return Err(names::unknown("entity", target, self.names())),
        };
        let id = id.ok_or_else(|| {
            format!("there is no `{}` here; name an entity", if target.is_empty() { "self" } else { target })
        })?;
        Ok(self.entity(id).into_iter().collect())
    }

    /// The first of [`World::targets`].
    pub fn target(&self, target: &str, cause: Cause) -> Result<Entity, String> {
        self.targets(target, cause)?.first().copied().ok_or_else(|| format!("`{target}` is gone"))
    }

    /// An entity's parent.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.get::<Identity>(entity)?.parent
    }

    /// The map from an entity's space to the world's.
    pub fn global(&self, entity: Entity) -> Affine {
        let local = self.get::<Transform>(entity).map_or(Affine::IDENTITY, |transform| transform.to_affine());
        self.parent(entity).map_or(local, |parent| self.global(parent) * local)
    }

    /// Where an entity is in the world.
    pub fn position(&self, entity: Entity) -> Vec3 {
        self.global(entity).translation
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

    /// The model that an entity shows, and the one node of it that it stands for if it is a part of a level.
    pub fn shape(&self, entity: Entity) -> Option<(&Arc<Shape>, Option<usize>)> {
        let visual = self.get::<Visual>(entity)?;
        Some((self.models.get(&*visual.file)?, visual.node.map(|node| node as usize)))
    }

    /// An entity's triangles at rest, each list with the map from its space to the entity's.
    pub fn mesh_parts(&self, entity: Entity) -> Vec<(&Geometry, Surface, Affine)> {
        let Some((shape, node)) = self.shape(entity) else { return Vec::new() };
        let model = &*shape.model;
        let nodes: Vec<_> = match node {
            Some(node) => model.nodes.get(node).map(|node| (node, Affine::IDENTITY)).into_iter().collect(),
            None => model.nodes.iter().zip(model.rest_transforms()).collect(),
        };
        let parts = nodes.into_iter().flat_map(|(node, map)| node.parts.iter().map(move |part| (part, map)));
        parts.map(|(part, map)| (&*model.geometry[part.geometry as usize], part.surface, map)).collect()
    }

    /// A box in the world around an entity's model, or just its position.
    pub fn bounds(&self, entity: Entity) -> Aabb {
        let own =
            self.shape(entity).and_then(|(shape, node)| node.map_or(Some(&shape.bounds), |n| shape.node_bounds.get(n)));
        own.filter(|own| !own.is_empty()).unwrap_or(&Aabb::around([Vec3::ZERO])).transformed(&self.global(entity))
    }
}
