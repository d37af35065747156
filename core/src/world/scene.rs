//! The one data model behind the TOML, JSON and binary scene files.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::data::{Data, Kind, Mismatch, Table};
use crate::math::{Fixed, Quat, Transform, Vec3};

/// A scene as its file has it. Components are plain data, so those that nothing knows are kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The entities. One named [`Scene::SETTINGS`] holds the scene's own settings and rules.
    pub entities: Vec<SceneEntity>,
}

/// One entity of a [`Scene`].
#[derive(Clone, Debug, Default)]
pub struct SceneEntity {
    /// A name that no other entity of the scene has, or empty. Saves know the entity by it.
    pub name: String,
    /// A name that it may share with others, or empty.
    pub tag: String,
    /// An index into [`Scene::entities`].
    pub parent: Option<usize>,
    /// Its place in its parent.
    pub transform: Place,
    /// Its components by name.
    pub components: Table,
    /// Its line, or 0.
    pub line: u32,
}

/// A transform as people write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// Metres.
    pub position: Vec3,
    /// Degrees about X, Y and Z. See [`Quat::from_degrees`].
    pub rotation: Vec3,
    /// The stretch along each axis.
    pub scale: Vec3,
}

impl Default for Place {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Vec3::ZERO, scale: Vec3::ONE }
    }
}

impl Place {
    /// Reads `value` if `key` is `position`, `rotation` or `scale`. One number is a turn about Y, or the same stretch on
    /// every axis.
    pub fn read_field(&mut self, key: &str, value: &Data) -> Result<(), Mismatch> {
        let vector = |from_one: fn(Fixed) -> Vec3| match value.kind {
            Kind::Int(_) | Kind::Decimal(_) => value.read().map(from_one),
            _ => value.read(),
        };
        match key {
            "position" => self.position = value.read()?,
            "rotation" => self.rotation = vector(|yaw| Vec3::Y * yaw)?,
            "scale" => self.scale = vector(Vec3::splat)?,
            _ => {}
        }
        Ok(())
    }
}

impl From<Place> for Transform {
    fn from(place: Place) -> Self {
        Self { position: place.position, rotation: Quat::from_degrees(place.rotation), scale: place.scale }
    }
}

impl PartialEq for SceneEntity {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.tag, self.parent, self.transform, &self.components)
            == (&other.name, &other.tag, other.parent, other.transform, &other.components)
    }
}

impl Scene {
    /// The name of the entity that stands for the scene itself.
    pub const SETTINGS: &str = "scene";
    /// The longest chain of parents.
    pub const MAX_DEPTH: usize = 256;

    /// The entities' indices with each parent before its children, and otherwise in order.
    ///
    /// A missing parent, a cycle of parents, too long a chain of them and a name used twice are errors.
    pub fn parents_first(&self) -> Result<Vec<usize>, Mismatch> {
        let label = |index: usize| match &self.entities[index] {
            entity if entity.name.is_empty() => format!("entity {index}"),
            entity => format!("`{}`", entity.name),
        };
        let (mut order, mut names) = (Vec::new(), BTreeSet::new());
        let mut depths = vec![0; self.entities.len()];
        for (index, entity) in self.entities.iter().enumerate() {
            let fail = |message: String| Err(Mismatch::new(entity.line, message));
            let too_deep = || fail(format!("{} has more than {} parents above it", label(index), Self::MAX_DEPTH));
            if !entity.name.is_empty() && !names.insert(&entity.name) {
                return fail(format!("two entities are named {}; use `tag` for a name that they share", label(index)));
            }
            let (mut chain, mut next) = (Vec::new(), Some(index));
            while let Some(at) = next.filter(|&at| depths.get(at).is_none_or(|&depth| depth == 0)) {
                if at >= depths.len() {
                    let child = label(chain[chain.len() - 1]);
                    return fail(format!("the parent of {child} is entity {at}, but there are only {}", depths.len()));
                } else if let Some(start) = chain.iter().position(|&earlier| earlier == at) {
                    let cycle: Vec<_> = chain[start..].iter().chain([&at]).map(|&at| label(at)).collect();
                    return fail(format!("parents form a cycle: {}", cycle.join(" -> ")));
                } else if chain.len() > Self::MAX_DEPTH {
                    return too_deep();
                }
                chain.push(at);
                next = self.entities[at].parent;
            }
            for (&at, depth) in chain.iter().rev().zip(next.map_or(0, |parent| depths[parent]) + 1..) {
                depths[at] = depth;
                order.push(at);
            }
            if depths[index] > Self::MAX_DEPTH + 1 {
                return too_deep();
            }
        }
        Ok(order)
    }
}
