//! Making, finding and removing entities.

use std::collections::BTreeSet;

use hecs::Entity;

use super::{Entry, Id, Identity, Plan, World};
use crate::logic::{Cause, Signal};
use crate::math::Transform;
use crate::names;

/// The most entities that rules may bring a world to.
const MAX_ENTITIES: u32 = 1 << 20;
/// Where the order of spawned entities begins: after every entity of a plan.
const SPAWNED: u64 = 1 << 32;

impl World {
    pub(super) fn populate(&mut self, plan: &Plan) {
        let mut entities = Vec::with_capacity(plan.entries().len());
        self.index.ids.reserve(plan.entries().len());
        for (entry, order) in plan.entries().iter().zip(0..) {
            let Entry { id, name, tag, parent, transform: home, prefab } = entry.clone();
            let parent = parent.map(|parent| entities[parent]);
            let children = BTreeSet::new();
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
            children: BTreeSet::new(),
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
            parent.children.insert(entity);
        }
        self.ecs.insert(entity, (identity.home, identity)).expect("the entity was just spawned");
        entity
    }

    /// Removes an entity and its children.
    pub fn despawn(&mut self, entity: Entity) {
        if let Some(mut parent) = self.parent(entity).and_then(|parent| self.get_mut::<Identity>(parent)) {
            parent.children.remove(&entity);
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
    pub fn find(&self, name: &str) -> impl Iterator<Item = Entity> + use<'_> {
        self.index.names.get(name)
    }

    /// The names and tags that entities have or had, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.index.names.names()
    }

    /// The entities that a rule means by `target`: `self` (or nothing), `other`, or a name or tag.
    ///
    /// Those that were despawned are simply not among them, but a name that nothing ever had is an error.
    pub fn targets(&self, target: &str, cause: Cause) -> Result<Vec<Entity>, String> {
        Ok(self.meant(target, cause).ok_or_else(|| self.no_such(target))?.collect())
    }

    /// The first of [`World::targets`].
    pub fn target(&self, target: &str, cause: Cause) -> Result<Entity, String> {
        self.meant(target, cause)
            .ok_or_else(|| self.no_such(target))?
            .next()
            .ok_or_else(|| format!("`{target}` is gone"))
    }

    /// [`World::targets`] without the cost of a list, or of a suggestion for a wrong name.
    pub(super) fn meant(&self, target: &str, cause: Cause) -> Option<impl Iterator<Item = Entity> + use<'_>> {
        let (own, name) = match target {
            "" | "self" => (self.entity(cause.this?), ""),
            "other" => (self.entity(cause.other?), ""),
            _ if self.index.names.knows(target) || self.library.prefabs.contains_key(target) => (None, target),
            _ => return None,
        };
        Some(own.into_iter().chain(self.find(name)))
    }

    fn no_such(&self, target: &str) -> String {
        match target {
            "" | "self" => "there is no `self` here; name an entity".to_owned(),
            "other" => "there is no `other` here; name an entity".to_owned(),
            _ => names::unknown("entity", target, self.names()),
        }
    }

    /// An entity's parent.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.get::<Identity>(entity)?.parent
    }
}
