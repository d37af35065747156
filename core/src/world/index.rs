//! Entities by id, by name and by the signals that their rules hear.

use std::collections::BTreeMap;

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::{Id, Identity};

/// Entities under names, each group in the world's order.
#[derive(Default)]
pub(super) struct Groups(FxHashMap<String, BTreeMap<u64, Entity>>);

impl Groups {
    pub fn get(&self, name: &str) -> impl Iterator<Item = Entity> + use<'_> {
        self.0.get(name).into_iter().flat_map(|group| group.values().copied())
    }

    /// Whether any entity is or was under `name`.
    pub fn knows(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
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
    pub ids: FxHashMap<Id, Entity>,
    /// By name and by tag.
    pub names: Groups,
    /// The entities with any rule for a signal.
    pub listeners: Groups,
    /// The entities with a rule for a signal that happens to others.
    pub watchers: Groups,
}

impl Index {
    /// Lists an entity, or with none takes it off.
    pub fn set(&mut self, identity: &Identity, entity: Option<Entity>) {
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
