//! Scripts in mid-wait. A signal finds those that wait for it without a look at the others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Id, Identity};
use crate::logic::{Cause, Expr, Signal, Step, Wait};

/// The rest of a script. While it is stored, its first step is the wait.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sequence {
    pub steps: Vec<Step>,
    pub cause: Cause,
    /// Whether it goes along to the next scene instead of pausing with this one.
    pub travels: bool,
    #[serde(skip)]
    pub file: Arc<str>,
}

impl Sequence {
    /// The name of the signal that it waits for, with each subject that will do.
    fn awaited(&self) -> impl Iterator<Item = (&str, Subject)> {
        let wait = match self.steps.first() {
            Some(Step::Wait { until: Wait::Signal(name, subject), .. }) => Some((name.as_str(), subject)),
            _ => None,
        };
        wait.into_iter().flat_map(|(name, subject)| {
            let own = (subject == "self").then_some(Subject::Target(self.cause.this));
            own.into_iter().chain([Subject::Named(subject.clone())]).map(move |subject| (name, subject))
        })
    }
}

/// What a signal is about.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    /// A key, item, button, name or tag; empty for anything.
    Named(String),
    /// The entity that it happened to.
    Target(Option<Id>),
}

/// The scripts that wait, oldest first.
#[derive(Default)]
pub(super) struct Waiting {
    scripts: BTreeMap<u64, Sequence>,
    next_key: u64,
    /// For each signal's name, the subjects and keys of the scripts that wait for it.
    by_signal: FxHashMap<String, BTreeSet<(Subject, u64)>>,
}

impl Waiting {
    pub fn len(&self) -> usize {
        self.scripts.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Sequence> {
        self.scripts.values()
    }

    pub fn hold(&mut self, sequence: Sequence) {
        for (name, subject) in sequence.awaited() {
            self.by_signal.entry(name.to_owned()).or_default().insert((subject, self.next_key));
        }
        self.scripts.insert(self.next_key, sequence);
        self.next_key += 1;
    }

    /// Counts a tick, and takes out those whose time is up or whose condition, on its line, `holds`.
    pub fn take_due(&mut self, mut holds: impl FnMut(&Expr, u32, &Sequence) -> bool) -> Vec<Sequence> {
        let due = self.scripts.extract_if(.., |_, sequence| {
            if let Some(Step::Wait { until: Wait::Ticks(left), .. }) = sequence.steps.first_mut() {
                *left = left.saturating_sub(1);
                return *left == 0;
            }
            match sequence.steps.first() {
                Some(Step::Wait { until: Wait::Condition(condition), line }) => holds(condition, *line, sequence),
                Some(Step::Wait { until: Wait::Signal(..), .. }) => false,
                _ => true,
            }
        });
        due.map(|(_, sequence)| sequence).collect()
    }

    /// Takes out those that wait for `signal`, which happened to `target`.
    pub fn take_hearing(&mut self, signal: &Signal, target: Option<&Identity>) -> Vec<Sequence> {
        let Some(listed) = self.by_signal.get_mut(&signal.name) else { return Vec::new() };
        let names = ["", &signal.subject].into_iter().chain(target.into_iter().flat_map(|own| [&*own.name, &*own.tag]));
        let subjects = names.map(|name| Subject::Named(name.to_owned())).chain([Subject::Target(signal.target)]);
        let found = subjects.flat_map(|subject| listed.range((subject.clone(), 0)..=(subject, u64::MAX)));
        let keys: BTreeSet<u64> = found.map(|&(_, key)| key).collect();
        let take = |key| {
            let sequence = self.scripts.remove(&key)?;
            sequence.awaited().for_each(|(_, subject)| _ = listed.remove(&(subject, key)));
            Some(sequence)
        };
        keys.into_iter().filter_map(take).collect()
    }
}
