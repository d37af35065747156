use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::script::CheckAction;
use super::{Expr, Step, parse_script};
use crate::data::{Data, Mention, Mismatch, Topic};
use crate::names;
use crate::world::Id;

/// Something that happened, for rules to answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signal {
    /// Such as `use`, `enter` or a name of the game's own.
    pub name: String,
    /// The entity that it happened to. Without one, every entity hears it.
    pub target: Option<Id>,
    /// The entity that did it.
    pub other: Option<Id>,
    /// The key, item or button that it is about, if any.
    pub subject: String,
}

impl Signal {
    /// A signal that everything hears.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// A signal that happened to one entity.
    pub fn to(name: impl Into<String>, target: Id) -> Self {
        Self { target: Some(target), ..Self::named(name) }
    }

    /// The same signal, caused by `other`.
    pub fn by(self, other: Id) -> Self {
        Self { other: Some(other), ..self }
    }

    /// The same signal, about a key, item or button.
    pub fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: subject.into(), ..self }
    }
}

/// Who `self` and `other` are while a script runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// The entity that has the rule; in a rule of the scene or the game, the one that the signal happened to.
    pub this: Option<Id>,
    /// The entity that caused the signal.
    pub other: Option<Id>,
}

/// A request to some subsystem, as data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// Its registered name.
    pub name: String,
    /// Its arguments, in the written form.
    pub arguments: Data,
    /// Who asked.
    pub cause: Cause,
    /// The file of the rule that asked; the line is that of `arguments`.
    #[serde(skip)]
    pub file: Arc<str>,
}

impl Action {
    /// The arguments as the type that the action was registered with.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, String> {
        self.arguments.read().map_err(|error| error.message)
    }
}

/// When a signal comes, and if a condition holds, run a script.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The signal's name.
    pub signal: String,
    /// The entity's name or tag, or the key, item or button, that the signal must be about; empty for any.
    pub subject: String,
    /// What must hold.
    pub condition: Option<Expr>,
    /// What to do then.
    pub then: Vec<Step>,
    /// What to do otherwise.
    pub otherwise: Vec<Step>,
    /// Whether the rule is spent once its condition has held.
    pub once: bool,
    /// What saves know the rule by, among those of its entity.
    pub key: String,
    /// Its file.
    pub file: Arc<str>,
    /// Its line.
    pub line: u32,
}

impl Rule {
    /// Reads a table of `on`, `if`, `do`, `else`, `once` and `name`.
    pub fn parse(data: &Data, file: &Arc<str>) -> Result<Self, Mismatch> {
        const FIELDS: [&str; 6] = ["on", "if", "do", "else", "once", "name"];
        if let Some((name, value)) = data.fields().iter().find(|(name, _)| !FIELDS.contains(&name.as_str())) {
            return Err(Mismatch::new(value.line, names::unknown("field", name, FIELDS)));
        }
        let on: String =
            data.get("on").ok_or(Mismatch::new(data.line, "a rule needs `on`, such as \"use\""))?.read()?;
        let (signal, subject) = on.trim().split_once(' ').unwrap_or((on.trim(), ""));
        let script = |name| data.get(name).map_or(Ok(Vec::new()), parse_script);
        let condition = data.get("if");
        Ok(Self {
            signal: signal.to_ascii_lowercase(),
            subject: subject.trim().to_owned(),
            condition: condition.map(Data::read).transpose()?,
            then: script("do")?,
            otherwise: script("else")?,
            once: data.get("once").map_or(Ok(false), Data::read)?,
            key: match data.get("name") {
                Some(name) => name.read()?,
                None => format!("{on} {}", condition.and_then(Data::as_text).unwrap_or_default()),
            },
            file: file.clone(),
            line: data.get("on").map_or(data.line, |on| on.line),
        })
    }

    /// Checks its actions before they ever run, and notes all that it names.
    pub(crate) fn check(&self, action: CheckAction, mentions: &mut Vec<Mention>, errors: &mut Vec<Mismatch>) {
        note_heard(&self.signal, &self.subject, self.line, mentions);
        self.condition.iter().for_each(|condition| condition.note(self.line, mentions));
        self.then.iter().chain(&self.otherwise).for_each(|step| step.check(action, mentions, errors));
    }
}

pub(super) fn note_heard(signal: &str, subject: &str, line: u32, mentions: &mut Vec<Mention>) {
    mentions.push(Mention { topic: Topic::SignalHeard, name: signal.to_owned(), line });
    let topic = match signal {
        "changed" => Topic::KeyRead,
        "got" | "lost_item" | "use_item" => Topic::Item,
        "pressed" | "story_end" => return,
        _ => Topic::Entity,
    };
    if !subject.is_empty() {
        mentions.push(Mention { topic, name: subject.to_owned(), line });
    }
}
