//! Ink stories as they run: one conversation at a time, joined to a game through a [`Host`].
//!
//! The Ink runtime cannot save its position. So a save holds the story's memory from the start of the conversation and
//! a journal of all that came from outside since, and loading plays the journal again without touching the game.

mod journal;
mod memory;
mod run;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use brink_format::LineEntry;
use brink_runtime::Program;
use serde::{Deserialize, Serialize};
use wobble_content::Result;
use wobble_content::story::{Script, tag_value};
use wobble_core::logic::Value;

use self::journal::{Event, Outside};
use self::memory::{Memory, Variables};
use self::run::Run;

/// The game around a story.
pub trait Host {
    /// The value of a key of the store. Each Ink variable that holds a truth, a number or text is the key of its name.
    fn get(&self, key: &str) -> Option<Value>;

    /// Sets a key of the store.
    fn set(&mut self, key: &str, value: Value) -> std::result::Result<(), String>;

    /// Whether an `EXTERNAL` function of this name can be called. If not, the story's own function stands in.
    fn provides(&self, name: &str) -> bool;

    /// Calls an `EXTERNAL` function.
    fn call(&mut self, name: &str, arguments: &[Value]) -> std::result::Result<Value, String>;
}

/// A line of a story.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The words, with the newline that ends them if the story has one.
    pub text: String,
    /// The tags, without their `#`.
    pub tags: Vec<String>,
}

impl Line {
    fn new(text: String, tags: Vec<String>) -> Self {
        // The compiler leaves the `#` on a tag that follows a brace.
        Self { text, tags: tags.iter().map(|tag| tag.trim_start_matches('#').trim().to_owned()).collect() }
    }

    /// The value of the last tag `key: value`, unless it is empty.
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags.iter().rev().find_map(|tag| tag_value(tag, key)).filter(|value| !value.is_empty())
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// All of a [`Story`]'s state. It can be loaded into a later edition of the story.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StorySave {
    /// From before the conversation, if there is one.
    memory: Memory,
    conversation: Option<Conversation>,
}

impl StorySave {
    /// Whether it was made during a conversation.
    pub fn is_running(&self) -> bool {
        self.conversation.is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Conversation {
    knot: String,
    journal: Vec<Event>,
    variables: Variables,
}

/// A story with what it remembers between conversations.
pub struct Story {
    linked: Linked,
    state: StorySave,
    run: Option<Run>,
}

#[derive(Clone)]
struct Linked {
    script: Arc<Script>,
    program: Arc<Program>,
    lines: Arc<Vec<Vec<LineEntry>>>,
}

impl Story {
    /// A story that has not been begun. `seed` decides its `RANDOM` numbers and shuffles.
    pub fn new(script: Arc<Script>, seed: i32) -> Result<Self> {
        let (program, lines) = brink_runtime::link(script.data()).map_err(|error| script.error(None, error))?;
        let linked = Linked { script, program: Arc::new(program), lines: Arc::new(lines) };
        Ok(Self { linked, state: StorySave { memory: Memory::new(seed), conversation: None }, run: None })
    }

    /// The story's variables as keys, with the values that it declares.
    pub fn keys(&self) -> Vec<(&str, Value)> {
        let defaults = self.linked.program.global_defaults();
        let key = |name| Some((name, memory::to_key(&defaults[self.linked.program.global_index(name)? as usize])?));
        self.linked.script.variables().filter_map(key).collect()
    }

    /// Begins a conversation at a knot, or at the top for `""`, in the place of any that is going on.
    ///
    /// This, [`advance`](Self::advance) and [`choose`](Self::choose) run up to the next line with words in it, to
    /// choices or to the end, and return the lines on the way. An error ends the conversation.
    pub fn start(&mut self, knot: &str, host: &mut dyn Host) -> Result<Vec<Line>> {
        self.stop();
        self.run = Some(Run::new(self.linked.clone(), &self.state.memory, knot, host)?);
        let conversation = Conversation { knot: knot.to_owned(), journal: Vec::new(), variables: Variables::new() };
        self.state.conversation = Some(conversation);
        self.step(Event::Advance, host)
    }

    /// Goes on from a line. It does nothing while there are choices.
    pub fn advance(&mut self, host: &mut dyn Host) -> Result<Vec<Line>> {
        if self.choices().is_empty() { self.step(Event::Advance, host) } else { Ok(Vec::new()) }
    }

    /// Takes one of the [`choices`](Self::choices), counted from 0. If there is no such choice, that is an error that
    /// changes nothing.
    pub fn choose(&mut self, index: usize, host: &mut dyn Host) -> Result<Vec<Line>> {
        let missing = || format!("there is no choice {} of {}", index.saturating_add(1), self.choices().len());
        let text = self.choices().get(index).ok_or_else(|| self.linked.script.error(None, missing()))?.clone();
        self.step(Event::Choose(index as u32, text), host)
    }

    fn step(&mut self, event: Event, host: &mut dyn Host) -> Result<Vec<Line>> {
        let (Some(run), Some(conversation)) = (&mut self.run, &mut self.state.conversation) else {
            return Ok(Vec::new());
        };
        conversation.journal.push(event.clone());
        let lines = run.step(&event, &mut Outside::Live(host, &mut conversation.journal));
        conversation.variables = run.variables();
        if lines.is_err() || run.has_ended() {
            self.stop();
        }
        lines
    }

    /// Breaks the conversation off. What has happened in it is remembered.
    pub fn stop(&mut self) {
        if let Some(run) = self.run.take() {
            self.state = StorySave { memory: run.memory(), conversation: None };
        }
    }

    /// Whether a conversation is going on.
    pub fn is_running(&self) -> bool {
        self.run.is_some()
    }

    /// The conversation's latest line with words in it. It has the tags of any blank lines before it, and the
    /// `portrait` that its `speaker` last had.
    pub fn line(&self) -> Option<&Line> {
        self.run.as_ref().map(|run| &run.line).filter(|line| !line.is_blank())
    }

    /// What the player can choose from.
    pub fn choices(&self) -> &[String] {
        self.run.as_ref().map_or(&[], |run| &run.choices)
    }

    /// The state, to save or to hash.
    pub fn save(&self) -> &StorySave {
        &self.state
    }

    /// Goes back to a save, and says whether its conversation, if any, is at the same point.
    ///
    /// If the story has been edited so that the conversation no longer goes as it did, it starts again with the
    /// variables that it had reached, or ends if its knot is gone. Only then is `host` changed.
    pub fn restore(&mut self, save: &StorySave, host: &mut dyn Host) -> Result<bool> {
        (self.run, self.state) = (None, save.clone());
        let Some(conversation) = &save.conversation else { return Ok(true) };
        let run = Run::new(self.linked.clone(), &save.memory, &conversation.knot, host).ok();
        let knot_exists = run.is_some();
        self.run = run.and_then(|run| replay(run, conversation));
        if self.run.is_none() {
            self.state.conversation = None;
            self.state.memory.variables = conversation.variables.clone();
            if knot_exists {
                self.start(&conversation.knot, host)?;
            }
            return Ok(false);
        }
        Ok(true)
    }

    /// Swaps in a new edition of the story, as if by saving and [restoring](Self::restore).
    pub fn reload(&mut self, script: Arc<Script>, host: &mut dyn Host) -> Result<bool> {
        self.linked = Self::new(script, 0)?.linked;
        self.restore(&self.state.clone(), host)
    }

    /// What it was compiled from.
    pub fn script(&self) -> &Arc<Script> {
        &self.linked.script
    }
}

fn replay(mut run: Run, conversation: &Conversation) -> Option<Run> {
    let mut journal = conversation.journal.as_slice();
    while let Some(event) = journal.split_off_first() {
        run.step(event, &mut Outside::Replay(&mut journal)).ok().filter(|_| !run.has_ended())?;
    }
    let agrees = |(name, value): (&String, _)| conversation.variables.get(name).is_none_or(|saved| saved == value);
    run.variables().iter().all(agrees).then_some(run)
}
