//! Answering signals with rules.
//!
//! In each tick the scripts that were waiting go on first, oldest first. Then signals are answered in the order that they
//! were raised: by the engine's own reactions, the scripts that wait for them, the rules of the entity that they
//! happened to, and last the other entities' rules in the scene's order. A signal that a rule raises joins the end of
//! the queue, and is answered in the same tick.

use std::sync::Arc;

use hecs::Entity;

use super::waiting::Sequence;
use super::{Id, Identity, Problem, Spent, World};
use crate::data::Mismatch;
use crate::logic::{Cause, Expr, Rule, Signal};

/// The longest chain of signals, each raised in answer to the one before, in one tick.
const MAX_CHAIN: u32 = 1000;
/// The most signals that rules may raise in one tick.
const MAX_RAISED: usize = 100_000;
/// The most problems that are kept until someone takes them.
const MAX_PROBLEMS: usize = 100;

impl World {
    /// Raises a signal. Rules answer it in their next turn, whatever the letter case of its name.
    pub fn signal(&mut self, mut signal: Signal) {
        signal.name.make_ascii_lowercase();
        self.signals.push(signal);
    }

    /// Notes something that went wrong, unless it is noted already.
    pub fn report(&mut self, file: &Arc<str>, line: u32, message: impl std::fmt::Display) {
        let problem = Problem::new(file, Mismatch::new(line, message));
        if self.problems.len() < MAX_PROBLEMS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Answers every signal that waits, and those that this raises. An endless chain is cut and reported.
    pub fn dispatch(&mut self) {
        // For each signal, the one that it answers and the length of the chain behind it.
        let mut causes: Vec<(usize, u32)> = vec![(0, 0); self.signals.len()];
        let (limit, mut next, mut cut) = (causes.len() + MAX_RAISED, 0, false);
        while let Some(signal) = self.signals.get(next).cloned() {
            let depth = causes[next].1;
            // Only what rules raised is dropped: a mistake in one place must not lose the player's `use` in another.
            if depth > 0 && (cut || depth > MAX_CHAIN || causes.len() > limit) {
                if !std::mem::replace(&mut cut, true) {
                    self.report_chain(&causes, next);
                }
            } else {
                self.answer(&signal);
                causes.resize(self.signals.len(), (next, depth + 1));
            }
            next += 1;
        }
        self.signals.clear();
    }

    fn report_chain(&mut self, causes: &[(usize, u32)], last: usize) {
        let chain = std::iter::successors(Some(last), |&at| Some(causes[at].0).filter(|_| causes[at].1 > 0));
        let mut chain: Vec<_> = chain.map(|at| &self.signals[at]).collect();
        chain.reverse();
        let label = |signal: &&Signal| {
            let target = signal.target.and_then(|id| self.get::<Identity>(self.entity(id)?)).map(|to| to.label());
            format!("{} {}", signal.name, target.as_ref().unwrap_or(&signal.subject)).trim_end().to_owned()
        };
        // By label, since a chain of spawns never comes back to the same entity.
        let mut path: Vec<_> = chain.iter().map(label).collect();
        let repeat = (1..path.len()).find(|&at| path[..at].contains(&path[at])).unwrap_or(path.len() - 1);
        path.truncate(repeat + 1);
        let rules = self.rules_for(chain[repeat]);
        let rule = rules.first().map(|(_, prefab, index)| &prefab.rules[*index]);
        let (file, line) = rule.map(|rule| (rule.file.clone(), rule.line)).unwrap_or_default();
        self.report(&file, line, format!("an endless chain of signals was cut: {} -> ...", path.join(" -> ")));
    }

    fn answer(&mut self, signal: &Signal) {
        let library = self.library.clone();
        for (_, reaction) in library.registry.reactions.iter().filter(|(name, _)| *name == signal.name) {
            reaction(self, signal);
        }
        let target =
            signal.target.and_then(|id| self.entity(id)).and_then(|entity| self.ecs.get::<&Identity>(entity).ok());
        let ready = self.waiting.take_hearing(signal, target.as_deref());
        drop(target);
        self.resume(ready);
        for (entity, prefab, index) in self.rules_for(signal) {
            self.fire(entity, &prefab.rules[index], signal);
        }
    }

    fn is_about(&self, signal: &Signal, subject: &str) -> bool {
        let target = signal.target.and_then(|id| self.get::<Identity>(self.entity(id)?));
        signal.subject == subject || target.is_some_and(|target| target.is_called(subject))
    }

    /// The rules that hear `signal`, in order, each as its entity, that one's prefab and its place there.
    fn rules_for(&self, signal: &Signal) -> Vec<(Entity, Arc<super::Prefab>, usize)> {
        let target = signal.target.and_then(|id| self.entity(id));
        let others = if signal.target.is_some() { &self.index.watchers } else { &self.index.listeners };
        let mut rules = Vec::new();
        for entity in target.into_iter().chain(others.get(&signal.name).filter(|&other| Some(other) != target)) {
            let Some(identity) = self.get::<Identity>(entity) else { continue };
            // The scene's own `start` is not that of something spawned in it.
            let hears =
                signal.target.is_none_or(|id| id == identity.id) || identity.hears_all() && signal.name != "start";
            for (index, rule) in identity.prefab.rules.iter().enumerate().filter(|(_, rule)| rule.signal == signal.name)
            {
                if if rule.subject.is_empty() { hears } else { self.is_about(signal, &rule.subject) } {
                    rules.push((entity, identity.prefab.clone(), index));
                }
            }
        }
        rules
    }

    fn fire(&mut self, entity: Entity, rule: &Rule, signal: &Signal) {
        let Some((id, hears_all)) = self.get::<Identity>(entity).map(|own| (own.id, own.hears_all())) else { return };
        if rule.once && self.get::<Spent>(entity).is_some_and(|spent| spent.0.contains(&rule.key)) {
            return;
        }
        let cause = Cause { this: signal.target.filter(|_| hears_all).or(Some(id)), other: signal.other };
        let holds = match rule.condition.as_ref().map(|condition| self.evaluate(condition, cause)).transpose() {
            Ok(value) => value.is_none_or(|value| value.is_true()),
            Err(message) => return self.report(&rule.file, rule.line, message),
        };
        if holds && rule.once {
            let mut spent = self.cloned::<Spent>(entity).unwrap_or_default();
            spent.0.insert(rule.key.clone());
            self.put(entity, spent);
        }
        let travels = hears_all && id == Id::game();
        let sequence = Sequence { steps: Vec::new(), cause, travels, file: rule.file.clone() };
        self.start(if holds { &rule.then } else { &rule.otherwise }, sequence);
    }

    /// Whether a condition in one of `entity`'s components holds. A faulty one is reported, and does not.
    pub fn holds(&mut self, condition: &Expr, cause: Cause, entity: Entity) -> bool {
        self.evaluate(condition, cause).map(|value| value.is_true()).unwrap_or_else(|message| {
            let file = self.get::<Identity>(entity).map(|identity| identity.prefab.file.clone());
            self.report(&file.unwrap_or_default(), 0, message);
            false
        })
    }
}
