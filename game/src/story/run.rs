//! One conversation in the Ink runtime.
//!
//! Ink runs on past the end of a line, to see whether glue follows. What it does there must not happen in the game
//! until that line has been read, so a call waits behind the line, and variables reach the store at the next step.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};

use brink_format::{SourceLocation, Value as Ink};
use brink_runtime::{
    DebugPosition, DotNetRng, ExternalFnHandler, ExternalResult, OutputPart, RuntimeError, Step, StepOutcome,
};
use wobble_content::Error;
use wobble_content::story::MEASURE;
use wobble_core::logic::Value;
use wobble_core::names;

use super::journal::{Event, Outside};
use super::memory::{Memory, Variable, Variables, from_key, to_key};
use super::{Host, Line, Linked};

/// The most lines and calls between two choices.
const MAX_EVENTS_IN_A_TURN: u32 = 10_000;
/// The most instructions between two choices. The runtime has its own limit for one line.
const MAX_STEPS_IN_A_TURN: u64 = 20_000_000;
/// The most pieces of output that are searched for a line that waits.
const MAX_LINE_PARTS: usize = 256;
const ENDLESS: &str = "the story goes round without end here; give the loop a choice or a way to `-> END`";

pub(super) struct Run {
    pub line: Line,
    pub choices: Vec<String>,
    ended: bool,
    linked: Linked,
    ink: brink_runtime::Story<DotNetRng>,
    provided: Provided,
    /// Each variable, with its value when the store last heard of it.
    shared: Vec<(String, Option<Value>)>,
    portraits: BTreeMap<String, String>,
    /// What the runtime has ready before its choices.
    queue: VecDeque<Step>,
    /// A line that was shown before the runtime let go of it.
    shown_early: Option<String>,
    last_source: Option<SourceLocation>,
    turn: Turn,
}

/// The runtime's counters at the last choice, and the events since.
#[derive(Default)]
struct Turn {
    output: usize,
    steps: u64,
    choices_presented: u64,
    events: u32,
}

/// The functions that the host has. The runtime stops at each, for [`Run::call`] to answer.
struct Provided(BTreeSet<String>);

impl ExternalFnHandler for Provided {
    fn call(&self, name: &str, arguments: &[Ink]) -> ExternalResult {
        match (name, arguments) {
            (MEASURE, [Ink::String(text), ..]) if text.len() > Value::MAX_TEXT => ExternalResult::Fallback,
            (MEASURE, [value, ..]) => ExternalResult::Resolved(value.clone()),
            _ if self.0.contains(name) => ExternalResult::Pending,
            _ => ExternalResult::Fallback,
        }
    }
}

impl Run {
    pub fn new(linked: Linked, memory: &Memory, knot: &str, host: &dyn Host) -> Result<Self, Error> {
        let (script, mut ink) =
            (&linked.script, brink_runtime::Story::new(linked.program.clone(), linked.lines.to_vec()));
        let variables: BTreeSet<_> = script.variables().collect();
        ink.load_state(&memory.to_ink(|name| variables.contains(name)));
        if !knot.is_empty() {
            ink.choose_path_string(knot).map_err(|error| match error {
                RuntimeError::UnknownPath(_) => script.error(None, names::unknown("knot", knot, script.knots())),
                _ => script.error(None, error),
            })?;
        }
        let provided = script.externals().map(|external| external.name.to_owned()).filter(|name| host.provides(name));
        Ok(Self {
            line: Line::default(),
            choices: Vec::new(),
            ended: false,
            provided: Provided(provided.collect()),
            shared: variables.iter().map(|&name| (name.to_owned(), ink.variable(name).and_then(to_key))).collect(),
            portraits: BTreeMap::new(),
            queue: VecDeque::new(),
            shown_early: None,
            last_source: None,
            turn: Turn::default(),
            ink,
            linked,
        })
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn memory(&self) -> Memory {
        Memory::from_ink(&self.ink.save_state())
    }

    pub fn variables(&self) -> Variables {
        let variable = |(name, _): &(String, _)| Some((name.clone(), Variable::from_ink(self.ink.variable(name)?)?));
        self.shared.iter().filter_map(variable).collect()
    }

    /// Follows an [`Event::Advance`] or an [`Event::Choose`].
    pub fn step(&mut self, event: &Event, outside: &mut Outside) -> Result<Vec<Line>, Error> {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.take(event).and_then(|()| self.run(outside))));
        outcome.unwrap_or_else(|_| Err("the Ink runtime failed here".to_owned())).map_err(|message| self.error(message))
    }

    fn take(&mut self, event: &Event) -> Result<(), String> {
        match event {
            Event::Advance if self.choices.is_empty() => {}
            Event::Choose(index, text) if self.choices.get(*index as usize) == Some(text) => {
                self.ink.choose(*index as usize).map_err(|error| error.to_string())?;
                let (stats, output) = (self.ink.stats(), self.ink.transcript_len());
                self.turn = Turn { output, steps: stats.steps, choices_presented: stats.choices_presented, events: 0 };
                self.choices.clear();
            }
            _ => return Err("the story has changed".to_owned()),
        }
        Ok(())
    }

    fn run(&mut self, outside: &mut Outside) -> Result<Vec<Line>, String> {
        let mut lines = Vec::new();
        self.exchange(outside)?;
        loop {
            self.turn.events += 1;
            if self.turn.events > MAX_EVENTS_IN_A_TURN || self.ink.stats().steps - self.turn.steps > MAX_STEPS_IN_A_TURN
            {
                return Err(ENDLESS.to_owned());
            }
            let line = match self.next()? {
                StepOutcome::AwaitingExternal => match self.waiting_line() {
                    Some(line) => line,
                    None => {
                        self.call(outside)?;
                        continue;
                    }
                },
                StepOutcome::Step(Step::Line(line)) => {
                    self.last_source = line.source.or(self.last_source.take());
                    let Some(line) = self.unshown(Line::new(line.text, line.tags)) else { continue };
                    line
                }
                StepOutcome::Step(Step::Choices(choices)) => {
                    self.choices = choices.into_iter().map(|choice| choice.text).collect();
                    return self.exchange(outside).map(|()| lines);
                }
                StepOutcome::Step(end) => {
                    self.ended = true;
                    self.exchange(outside)?;
                    if end == Step::Done && !self.ink.did_safe_exit() {
                        self.next()?;
                    }
                    return Ok(lines);
                }
            };
            lines.push(line);
            if !lines[lines.len() - 1].is_blank() {
                self.say(&lines);
                if !self.only_choices_follow()? {
                    return Ok(lines);
                }
            }
        }
    }

    fn next(&mut self) -> Result<StepOutcome, String> {
        if let Some(step) = self.queue.pop_front() {
            return Ok(StepOutcome::Step(step));
        } else if self.ink.has_pending_external() {
            return Ok(StepOutcome::AwaitingExternal);
        }
        self.ink.advance_with(&self.provided).map_err(|error| match (&error, self.ink.pending_external_name()) {
            (RuntimeError::StepLimitExceeded(_), _) => ENDLESS.to_owned(),
            (RuntimeError::UnresolvedExternalCall(_), Some(MEASURE)) => {
                format!("text is limited to {} bytes", Value::MAX_TEXT)
            }
            (RuntimeError::UnresolvedExternalCall(_), Some(name)) => {
                format!("`{name}` is EXTERNAL, but the game has no such action and the story no such function")
            }
            _ => error.to_string(),
        })
    }

    /// Whether the choices belong on screen with the line just said.
    fn only_choices_follow(&mut self) -> Result<bool, String> {
        // Once the runtime has reached its choices, taking the rest of its output runs nothing.
        if self.ink.stats().choices_presented == self.turn.choices_presented {
            return Ok(false);
        }
        while !self.queue.back().is_some_and(Step::is_terminal) {
            self.queue.push_back(self.ink.continue_single().map_err(|error| error.to_string())?);
        }
        Ok(self.queue.iter().all(|step| step.text().trim().is_empty()))
    }

    /// The finished line that the runtime is still holding back at a call.
    fn waiting_line(&mut self) -> Option<Line> {
        let end = self.ink.transcript_len();
        let start = end.saturating_sub(MAX_LINE_PARTS).max(self.turn.output);
        if self.shown_early.is_some() || !matches!(self.ink.transcript().get(start..)?, [.., OutputPart::Newline]) {
            return None;
        }
        let (text, tags) = self.ink.resolve_transcript_slice(start..end - 1).pop()?;
        let line = Some(Line::new(format!("{text}\n"), tags)).filter(|line| !line.is_blank())?;
        self.shown_early = Some(text);
        Some(line)
    }

    /// What is new in `line`: all of it, unless it was shown early.
    fn unshown(&mut self, mut line: Line) -> Option<Line> {
        let Some(rest) = self.shown_early.take().and_then(|shown| line.text.strip_prefix(shown.trim_end())) else {
            return Some(line);
        };
        line.text = rest.trim_start().to_owned();
        line.tags.retain(|tag| wobble_content::story::tag_value(tag, "sound").is_none());
        Some(line).filter(|line| !line.is_blank())
    }

    fn say(&mut self, lines: &[Line]) {
        let tags = lines.iter().flat_map(|line| line.tags.iter().cloned()).collect();
        self.line = Line { text: lines[lines.len() - 1].text.clone(), tags };
        let Some(speaker) = self.line.tag("speaker") else { return };
        if let Some(portrait) = self.line.tag("portrait") {
            self.portraits.insert(speaker.to_owned(), portrait.to_owned());
        } else if let Some(portrait) = self.portraits.get(speaker) {
            self.line.tags.insert(0, format!("portrait: {portrait}"));
        }
    }

    fn call(&mut self, outside: &mut Outside) -> Result<(), String> {
        let name = self.ink.pending_external_name().unwrap_or_default().to_owned();
        let argument = |value: &Ink| match value {
            Ink::List(list) => {
                let items: Vec<_> = self.linked.program.list_members(list).into_iter().map(|item| item.name).collect();
                Some(Value::Text(items.join(", ")))
            }
            Ink::DivertTarget(target) => self.linked.program.divert_target_path(*target).map(Value::Text),
            Ink::FragmentRef(fragment) => Some(Value::Text(self.ink.resolve_fragment(*fragment))),
            _ => to_key(value),
        };
        let arguments: Option<_> = self.ink.pending_external_args().iter().map(argument).collect();
        let arguments = arguments.ok_or_else(|| format!("an argument of `{name}` has no value"))?;
        self.exchange(outside)?;
        let result = outside.call(&name, arguments).map_err(|message| format!("{name}: {message}"))?;
        self.ink.resolve_external(from_key(&result));
        self.exchange(outside)
    }

    /// Makes the store and the variables agree. Where both have changed, the story wins.
    fn exchange(&mut self, outside: &mut Outside) -> Result<(), String> {
        for (name, heard) in &mut self.shared {
            let now = self.ink.variable(name).and_then(to_key);
            if let Some(value) = &now {
                outside.tell(name, value, now != *heard)?;
            }
            *heard = now;
        }
        let variables = self.shared.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_ref()?)));
        for (name, value) in outside.changes(variables) {
            let Ok(at) = self.shared.binary_search_by(|(known, _)| known.cmp(&name)) else { continue };
            // The store has one kind of number, but Ink divides whole numbers differently.
            let value = match (self.ink.variable(&name), &value) {
                (Some(Ink::Float(_)), Value::Int(whole)) => Ink::Float(*whole as f32),
                _ => from_key(&value),
            };
            self.shared[at].1 = to_key(&value);
            self.ink.set_variable(&name, value);
        }
        Ok(())
    }

    fn error(&self, message: String) -> Error {
        let snapshot = self.ink.debug_snapshot();
        let mut positions =
            snapshot.position.into_iter().chain(snapshot.call_stack.iter().filter_map(|frame| frame.position));
        // A position is that of the next instruction.
        let place = positions.find_map(|at| {
            self.linked.program.resolve_debug_line(DebugPosition { offset: at.offset.saturating_sub(1), ..at })
        });
        let place = place.map(|place| (place.file, place.range_start));
        let last_line = self.last_source.as_ref().map(|source| (source.file.as_str(), source.range_start));
        self.linked.script.error(place.or(last_line), message)
    }
}
