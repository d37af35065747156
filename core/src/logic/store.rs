use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Value;

/// The game's keys. Each keeps the type of its first value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Store(BTreeMap<String, Value>);

impl Store {
    /// The value of `key`, if it was ever set.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    /// Sets `key`, and says whether that changed it. A value of another type than the key has is refused.
    ///
    /// Use [`World::set`](crate::world::World::set) for rules to hear of the change.
    pub fn set(&mut self, key: &str, value: Value) -> Result<bool, String> {
        match self.0.get_mut(key) {
            Some(old) if old.type_name() != value.type_name() => {
                Err(format!("the key `{key}` holds {}, so it cannot be set to `{value}`", old.type_name()))
            }
            Some(old) => Ok(!std::mem::replace(old, value).apply(super::Operator::Equal, old)?.is_true()),
            None => {
                // Until now it read as 0.
                let changed = value.is_true();
                self.0.insert(key.to_owned(), value);
                Ok(changed)
            }
        }
    }

    /// Every key with its value, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// Adds the keys of `declared` that are missing here or have another type, as after a game was edited.
    pub fn declare(&mut self, declared: &Store) {
        for (key, value) in declared.iter() {
            if self.get(key).is_none_or(|old| old.type_name() != value.type_name()) {
                self.0.insert(key.to_owned(), value.clone());
            }
        }
    }
}

/// What the player carries, in the order that it was picked up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Inventory(Vec<(String, u32)>);

impl Inventory {
    /// How many of `item` there are.
    pub fn count(&self, item: &str) -> u32 {
        self.iter().find(|(name, _)| *name == item).map_or(0, |(_, count)| count)
    }

    /// Adds `change` of `item`, or takes as many away as there are.
    pub fn add(&mut self, item: &str, change: i32) {
        match self.0.iter_mut().find(|(name, _)| name == item) {
            Some((_, count)) => *count = count.saturating_add_signed(change),
            None => self.0.push((item.to_owned(), change.max(0) as u32)),
        }
        self.0.retain(|(_, count)| *count > 0);
    }

    /// Each item with its count.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.0.iter().map(|(name, count)| (name.as_str(), *count))
    }
}
