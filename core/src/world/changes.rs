//! What play has done to a world, apart from the files that it was built from.
//!
//! Saves, scenes that the player has left and hot reload all keep this and lay it over a newly built world. Whatever play
//! did not touch therefore follows the files, however they were edited in between.

use std::collections::{BTreeMap, BTreeSet};

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::waiting::Sequence;
use super::{Id, Identity, World};
use crate::data::{Data, Kind};
use crate::logic::Signal;
use crate::math::Transform;
use crate::picture::Camera;

/// The player's components that describe where they are, and so stay behind with a scene.
const STAYING: [&str; 7] = ["transform", "tweens", "character", "player", "camera", "body", "actor"];

/// All the differences between a world and its plan. Write it in the exact form of [`Data`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    removed: BTreeSet<Id>,
    spawned: Vec<Spawned>,
    entities: BTreeMap<Id, BTreeMap<String, Change>>,
    waiting: Vec<Sequence>,
    signals: Vec<Signal>,
    camera: Option<Camera>,
    focus: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Spawned {
    order: u64,
    prefab: String,
    tag: String,
    transform: Transform,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    Fields(Data),
    Whole(Data),
    Removed,
}

impl Change {
    fn between(before: Option<&Data>, now: Option<Data>) -> Option<Self> {
        let alike = |a: &Data, b: &Data| a.fields().iter().map(|(n, _)| n).eq(b.fields().iter().map(|(n, _)| n));
        match (before, now) {
            (before, now) if before == now.as_ref() => None,
            (_, None) => Some(Self::Removed),
            (Some(before), Some(now)) if !now.fields().is_empty() && alike(before, &now) => {
                let changed = now.fields().iter().zip(before.fields()).filter(|(now, before)| now != before);
                Some(Self::Fields(Kind::Table(changed.map(|(now, _)| now.clone()).collect()).into()))
            }
            (_, Some(now)) => Some(Self::Whole(now)),
        }
    }
}

impl Changes {
    /// Takes out what goes along to the next scene: the game's own entity, most of the player, and scripts that
    /// changed the scene or belong to the game.
    pub fn take_luggage(&mut self) -> Self {
        let mut luggage =
            Self { waiting: self.waiting.extract_if(.., |script| script.travels).collect(), ..Self::default() };
        luggage.entities.extend(self.entities.remove_entry(&Id::game()));
        if let Some(player) = self.entities.get_mut(&Id::player()) {
            let carried = player.extract_if(.., |name, _| !STAYING.contains(&name.as_str()));
            luggage.entities.insert(Id::player(), carried.collect());
        }
        luggage
    }
}

impl World {
    /// All that has happened to the entities since the world was built. [`World::state`] is not part of it.
    pub fn changes(&self) -> Result<Changes, String> {
        let mut changes = Changes {
            removed: self.removed.clone(),
            waiting: self.waiting.iter().cloned().collect(),
            signals: self.signals.clone(),
            camera: Some(self.camera),
            focus: self.focus,
            ..Changes::default()
        };
        for (entity, identity) in self.ecs.query::<(hecs::Entity, &Identity)>().iter() {
            let Ok(entity) = self.ecs.entity(entity) else { continue };
            let has_moved = entity.get::<&Transform>().is_none_or(|now| *now != identity.home);
            for (&name, kind) in
                self.library.registry.components.iter().filter(|(name, _)| has_moved || **name != "transform")
            {
                let home = (name == "transform").then(|| Data::exact(&identity.home).ok()).flatten();
                let baseline = || identity.prefab.baseline.iter().find(|(own, _)| *own == name).map(|(_, data)| data);
                let now = (kind.exact)(entity).transpose().map_err(|error| error.within(name).message)?;
                if let Some(change) = Change::between(home.as_ref().or_else(baseline), now) {
                    changes.entities.entry(identity.id).or_default().insert(name.to_owned(), change);
                }
            }
            if let Some(prefab) = identity.spawned_as.clone() {
                let (order, tag, transform) = (identity.order, identity.tag.clone(), identity.home);
                changes.spawned.push(Spawned { order, prefab, tag, transform });
            }
        }
        changes.spawned.sort_by_key(|spawned| spawned.order);
        Ok(changes)
    }

    /// Lays `changes` over the world. Those to entities that the scene no longer has are passed over.
    pub fn restore(&mut self, changes: &Changes) {
        for Spawned { order, prefab, tag, transform } in &changes.spawned {
            if let Err(message) = self.respawn(*order, prefab, tag, *transform) {
                self.report(&"".into(), 0, format!("the save has an entity that cannot be made: {message}"));
            }
        }
        for entity in changes.removed.iter().filter_map(|&id| self.entity(id)).collect::<Vec<_>>() {
            self.despawn(entity);
        }
        for (id, components) in &changes.entities {
            let Some(entity) = self.entity(*id) else { continue };
            for (name, change) in components {
                if let Err(message) = self.apply(entity, name, change) {
                    self.report(&"".into(), 0, format!("the save's `{name}` no longer fits: {message}"));
                }
            }
        }
        changes.waiting.iter().for_each(|sequence| self.waiting.hold(sequence.clone()));
        self.signals.extend_from_slice(&changes.signals);
        self.camera = changes.camera.unwrap_or(self.camera);
        self.focus = changes.focus.or(self.focus);
    }

    fn apply(&mut self, entity: Entity, name: &str, change: &Change) -> Result<(), String> {
        let kind = self.library.registry.component_type(name)?;
        let data = match change {
            Change::Removed => None,
            Change::Whole(data) => Some(data.clone()),
            Change::Fields(fields) => {
                let Some(Ok(mut data)) = self.ecs.entity(entity).ok().and_then(kind.exact) else { return Ok(()) };
                fields.fields().iter().for_each(|(field, value)| data.field(field).clone_from(value));
                Some(data)
            }
        };
        (kind.put)(&mut self.ecs, entity, data.as_ref()).map_err(|error| error.message)
    }
}
