use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Material, Mesh, Texture};
use crate::picture::Semantics;

/// The name of a value in a [`Store`]. Once the value is removed, the id names nothing, even if its slot is reused.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Id<T> {
    index: u32,
    generation: u32,
    kind: PhantomData<fn() -> T>,
}

/// The name of a mesh.
pub type MeshId = Id<Mesh>;
/// The name of a texture.
pub type TextureId = Id<Texture>;
/// The name of a material.
pub type MaterialId = Id<Material>;

impl<T> Id<T> {
    /// The id that the value added `index`th to a new store gets. A model's materials name its textures this way.
    pub const fn nth(index: u32) -> Self {
        Self { index, generation: 0, kind: PhantomData }
    }

    /// The slot in the store.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    fn key(self) -> (u32, u32) {
        (self.index, self.generation)
    }
}

/// Shared values by id. A clone shares the values, so it is cheap to hand to another thread.
#[derive(Debug)]
pub struct Store<T> {
    slots: Vec<(u32, Option<Arc<T>>)>,
    free: Vec<u32>,
}

impl<T> Store<T> {
    /// Stores `value` under a new id.
    pub fn add(&mut self, value: impl Into<Arc<T>>) -> Id<T> {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push((0, None));
            self.slots.len() as u32 - 1
        });
        let (generation, slot) = &mut self.slots[index as usize];
        *slot = Some(value.into());
        Id { index, generation: *generation, kind: PhantomData }
    }

    /// The value that `id` names.
    #[inline]
    pub fn get(&self, id: Id<T>) -> Option<&Arc<T>> {
        self.slots.get(id.index()).filter(|slot| slot.0 == id.generation)?.1.as_ref()
    }

    /// Puts `value` in the place of the one that `id` names, and returns that one. Renderers notice by themselves.
    pub fn replace(&mut self, id: Id<T>, value: impl Into<Arc<T>>) -> Option<Arc<T>> {
        self.get(id)?;
        self.slots[id.index()].1.replace(value.into())
    }

    /// Takes the value out.
    pub fn remove(&mut self, id: Id<T>) -> Option<Arc<T>> {
        self.get(id)?;
        let (generation, slot) = &mut self.slots[id.index()];
        *generation = generation.wrapping_add(1);
        self.free.push(id.index);
        slot.take()
    }

    /// Every value with its id, by slot.
    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &Arc<T>)> {
        self.slots.iter().zip(0..).filter_map(|((generation, slot), index)| {
            Some((Id { index, generation: *generation, kind: PhantomData }, slot.as_ref()?))
        })
    }
}

/// Everything that a [`Frame`](crate::picture::Frame) names by id.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    /// The meshes.
    pub meshes: Store<Mesh>,
    /// The textures.
    pub textures: Store<Texture>,
    /// The materials.
    pub materials: Store<Material>,
    /// The providers that the materials' bindings name.
    pub semantics: Semantics,
}

// Derives would ask these traits of `T` as well.
impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

impl<T> Clone for Store<T> {
    fn clone(&self) -> Self {
        Self { slots: self.slots.clone(), free: self.free.clone() }
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}v{}", self.index, self.generation)
    }
}
