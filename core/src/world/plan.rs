//! A scene with its levels unfolded and everything checked: what a world is built from, as often as needed.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Id, Library, Prefab, Problem, Scene};
use crate::data::{Data, Table};
use crate::math::Transform;

/// An entity on its way into a [`Plan`].
#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// Its own name, or empty.
    pub name: String,
    /// A name that it may share, or empty.
    pub tag: String,
    /// An earlier entry of the plan.
    pub parent: Option<usize>,
    /// Its place in its parent.
    pub transform: Transform,
    /// Its components and rules, in the written form.
    pub components: Table,
}

/// One entity of a [`Plan`].
#[derive(Clone)]
pub struct Entry {
    /// What saves know it by.
    pub id: Id,
    /// Its own name, or empty.
    pub name: String,
    /// A name that it may share, or empty.
    pub tag: String,
    /// An earlier entry.
    pub parent: Option<usize>,
    /// Its place in its parent.
    pub transform: Transform,
    /// Its components and rules.
    pub prefab: Arc<Prefab>,
}

/// The entities that a world starts with.
#[derive(Clone, Default)]
pub struct Plan {
    /// What was wrong with the drafts. Faulty components and rules were left out.
    pub problems: Vec<Problem>,
    entries: Vec<Entry>,
    ids: FxHashSet<Id>,
}

impl Plan {
    /// The entities, each after its parent.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Whether an entity has this id.
    pub fn has(&self, id: Id) -> bool {
        self.ids.contains(&id)
    }

    /// Adds the entities of `scene`, which was read from `file`. A scene whose parents are wrong adds none.
    pub fn add_scene(&mut self, library: &Library, scene: &Scene, file: &Arc<str>) {
        let order = match scene.parents_first() {
            Ok(order) => order,
            Err(error) => return self.problems.push(Problem::new(file, error)),
        };
        let mut entries = vec![0; order.len()];
        for index in order {
            let entity = scene.entities[index].clone();
            let draft = Draft {
                name: entity.name,
                tag: entity.tag,
                parent: entity.parent.map(|parent| entries[parent]),
                transform: entity.transform.into(),
                components: entity.components,
            };
            entries[index] = self.add(library, draft, file);
        }
    }

    /// Adds an entity that was written in `file`, and gives its index.
    ///
    /// Its id comes from its name. Without one it comes from its tag and position, and the id of its parent. The player
    /// builds on the prefab `player`.
    pub fn add(&mut self, library: &Library, draft: Draft, file: &Arc<str>) -> usize {
        let Draft { name, tag, parent, transform, mut components } = draft;
        let is_player = (name == "player" || tag == "player") && library.prefabs.contains_key("player");
        if is_player && components.iter().all(|(name, _)| name != "prefab") {
            components.push(("prefab".to_owned(), Data::text("player")));
        }
        let id = match (name.as_str(), tag.as_str()) {
            (_, "player") if !self.has(Id::player()) => Id::player(),
            ("", _) => {
                let mut kinds: Vec<_> = components.iter().map(|(name, _)| name.as_str()).collect();
                kinds.retain(|name| ["item", "door", "mover", "actor", "body", "trigger"].contains(name));
                kinds.sort_unstable();
                Id::of(&(&tag, transform.position, kinds, parent.map(|parent| self.entries[parent].id)))
            }
            _ => Id::named(&name),
        };
        let prefab = Arc::new(library.compile(&components, file, &mut self.problems));
        self.push(Entry { id, name, tag, parent, transform, prefab })
    }

    /// Adds an entity of a prefab that is ready, and gives its index. If its id is taken, it gets another.
    ///
    /// The prefab's own `rotation` and `scale` are added to its transform.
    pub fn push(&mut self, mut entry: Entry) -> usize {
        entry.transform = entry.prefab.posed(entry.transform);
        // The first few twins get ids that depend only on their order among themselves. Jumping ahead after them
        // keeps this quick however many there are.
        let (wanted, mut twin) = (entry.id, 0_usize);
        while !self.ids.insert(entry.id) {
            twin = if twin < 16 { twin + 1 } else { twin + self.entries.len() };
            entry.id = Id::of(&(wanted, twin as u64));
        }
        self.entries.push(entry);
        self.entries.len() - 1
    }
}
