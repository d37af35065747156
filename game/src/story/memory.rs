//! What a story remembers, in a form of our own that does not change with the Ink runtime.

use std::collections::BTreeMap;
use std::sync::Arc;

use brink_format::{DefinitionId, ListValue, SAVE_FORMAT_VERSION, SaveState, Value as Ink, VisitEntry};
use serde::{Deserialize, Serialize};
use wobble_core::logic::Value;
use wobble_core::math::Fixed;

pub(super) type Variables = BTreeMap<String, Variable>;

/// Knots and list items are named by the hashes of their paths, which an edit elsewhere leaves alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Memory {
    pub variables: Variables,
    visits: Vec<(u64, u32)>,
    turns: Vec<(u64, u32)>,
    turn: u32,
    seed: i32,
    last_random: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Variable {
    Bool(bool),
    Int(i32),
    /// The bits of an `f32`.
    Float(u32),
    Text(String),
    /// The items, and the lists that they may come from.
    List(Vec<u64>, Vec<u64>),
    Divert(u64),
}

impl Memory {
    pub fn new(seed: i32) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn from_ink(state: &SaveState) -> Self {
        let counts = |entries: &[VisitEntry]| entries.iter().map(|entry| (entry.id.to_raw(), entry.count)).collect();
        let variable = |(name, value): (&String, _)| Some((name.clone(), Variable::from_ink(value)?));
        Self {
            variables: state.globals.iter().filter_map(variable).collect(),
            visits: counts(&state.visits),
            turns: counts(&state.turns),
            turn: state.turn_index,
            seed: state.rng_seed,
            last_random: state.previous_random,
        }
    }

    /// The state of the variables that `is_variable` accepts. A `CONST` takes its value from the story, not the save.
    pub fn to_ink(&self, is_variable: impl Fn(&str) -> bool) -> SaveState {
        let entry = |&(id, count): &(u64, u32)| Some(VisitEntry { id: DefinitionId::from_raw(id)?, path: None, count });
        let variables = self.variables.iter().filter(|(name, _)| is_variable(name));
        SaveState {
            version: SAVE_FORMAT_VERSION,
            globals: variables.filter_map(|(name, value)| Some((name.clone(), value.to_ink()?))).collect(),
            global_ids: BTreeMap::new(),
            visits: self.visits.iter().filter_map(entry).collect(),
            turns: self.turns.iter().filter_map(entry).collect(),
            turn_index: self.turn,
            rng_seed: self.seed,
            previous_random: self.last_random,
            suspended: None,
        }
    }
}

impl Variable {
    pub fn from_ink(value: &Ink) -> Option<Self> {
        let raw = |ids: &[DefinitionId]| ids.iter().map(|id| id.to_raw()).collect();
        Some(match value {
            Ink::Bool(value) => Self::Bool(*value),
            Ink::Int(value) => Self::Int(*value),
            // The bits of a NaN differ between processors.
            Ink::Float(value) => Self::Float(if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() }),
            Ink::String(text) => Self::Text(text.to_string()),
            Ink::List(list) => Self::List(raw(&list.items), raw(&list.origins)),
            Ink::DivertTarget(id) => Self::Divert(id.to_raw()),
            _ => return None,
        })
    }

    fn to_ink(&self) -> Option<Ink> {
        let ids = |raw: &[u64]| raw.iter().copied().filter_map(DefinitionId::from_raw).collect();
        Some(match self {
            Self::Bool(value) => Ink::Bool(*value),
            Self::Int(value) => Ink::Int(*value),
            Self::Float(bits) => Ink::Float(f32::from_bits(*bits)),
            Self::Text(text) => Ink::String(text.as_str().into()),
            Self::List(items, origins) => Ink::List(Arc::new(ListValue { items: ids(items), origins: ids(origins) })),
            Self::Divert(id) => Ink::DivertTarget(DefinitionId::from_raw(*id)?),
        })
    }
}

/// An Ink value as the store holds it. Lists and diverts stay inside the story.
pub(super) fn to_key(value: &Ink) -> Option<Value> {
    Some(match value {
        Ink::Bool(value) => Value::Bool(*value),
        Ink::Int(value) => Value::Int(*value),
        Ink::Float(value) => Fixed::from_f64((*value).into())
            .filter(|_| value.fract() != 0.0)
            .map_or(Value::Int(*value as i32), Value::Number),
        Ink::String(text) => Value::Text(text.to_string()),
        _ => return None,
    })
}

pub(super) fn from_key(value: &Value) -> Ink {
    match value {
        Value::Bool(value) => Ink::Bool(*value),
        Value::Int(value) => Ink::Int(*value),
        Value::Number(value) => Ink::Float(value.to_f64() as f32),
        Value::Text(text) => Ink::String(text.as_str().into()),
    }
}
