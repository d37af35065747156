use serde::{Deserialize, Serialize};
use wobble_core::logic::{Operator, Value};

use super::Host;

/// Something that reached a conversation from outside.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Event {
    Advance,
    /// The choice's place and its words.
    Choose(u32, String),
    /// The game changed a key that is a variable.
    Changed(String, Value),
    /// An `EXTERNAL` function, its arguments and its result.
    Called(String, Vec<Value>, Value),
}

/// The game, or the journal of what it once answered.
pub(super) enum Outside<'a, 'j> {
    Live(&'a mut dyn Host, &'a mut Vec<Event>),
    Replay(&'a mut &'j [Event]),
}

impl Outside<'_, '_> {
    /// Tells the game a variable's value, if the story `changed` it or the game has none.
    pub fn tell(&mut self, name: &str, value: &Value, changed: bool) -> Result<(), String> {
        match self {
            Self::Live(host, _) if changed || host.get(name).is_none() => host.set(name, value.clone()),
            _ => Ok(()),
        }
    }

    /// The keys that differ from the story's `variables`.
    pub fn changes<'v>(&mut self, variables: impl Iterator<Item = (&'v str, &'v Value)>) -> Vec<(String, Value)> {
        match self {
            Self::Live(host, journal) => {
                let same = |a: &Value, b| a.apply(Operator::Equal, b).is_ok_and(|equal| equal.is_true());
                let changed =
                    |(name, own): (&str, _)| Some((name.to_owned(), host.get(name).filter(|key| !same(key, own))?));
                let changes: Vec<_> = variables.filter_map(changed).collect();
                journal.extend(changes.iter().cloned().map(|(name, value)| Event::Changed(name, value)));
                changes
            }
            Self::Replay(journal) => {
                let mut changes = Vec::new();
                while let [Event::Changed(name, value), rest @ ..] = **journal {
                    changes.push((name.clone(), value.clone()));
                    **journal = rest;
                }
                changes
            }
        }
    }

    pub fn call(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value, String> {
        match self {
            Self::Live(host, journal) => {
                let result = host.call(name, &arguments)?;
                journal.push(Event::Called(name.to_owned(), arguments, result.clone()));
                Ok(result)
            }
            Self::Replay(journal) => match journal.split_off_first() {
                Some(Event::Called(called, with, result)) if called == name && *with == arguments => Ok(result.clone()),
                _ => Err("the story has changed".to_owned()),
            },
        }
    }
}
