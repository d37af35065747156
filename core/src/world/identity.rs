//! Who an entity is.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::hash::hash_of;
use super::{Prefab, Scene};
use crate::math::Transform;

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
        Self(hash_of(value))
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
    pub children: BTreeSet<Entity>,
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
        [&self.name, &self.tag]
            .into_iter()
            .find(|name| !name.is_empty())
            .cloned()
            .unwrap_or_else(|| format!("#{}", self.order))
    }

    /// Whether it stands for the scene or the game, whose rules hear what happens to any entity.
    pub(super) fn hears_all(&self) -> bool {
        self.name == Scene::SETTINGS || self.name == "game"
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.tag == name
    }
}
