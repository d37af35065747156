//! What a rule does: one statement to a line, or with `;` between. Scene files, map editors and the console share it.

use serde::{Deserialize, Serialize};

use super::cursor::{Cursor, Parsed};
use super::expr::note_path;
use super::{Expr, Operator, Scope};
use crate::data::{Data, Kind, Mention, Mismatch, Topic};

/// The deepest that `if` blocks nest.
const MAX_DEPTH: u32 = 16;

/// One statement. Saves hold those that a waiting script has left, so editing the script cannot derail it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// `play_sound creak.wav volume=0.5`.
    Act {
        /// The action's name.
        name: String,
        /// Its arguments; those without a name are called `0`, `1` and so on.
        arguments: Vec<(String, Argument)>,
        /// Its line.
        #[serde(skip)]
        line: u32,
    },
    /// `set coins += 1`.
    Set {
        /// A key, or a path to a component's field.
        path: String,
        /// The operator before the `=`, if any.
        operator: Option<Operator>,
        /// The value.
        value: Expr,
        /// Its line.
        #[serde(skip)]
        line: u32,
    },
    /// `if a { ... } else if b { ... } else { ... }`.
    If {
        /// Each condition with its steps. The first that holds is taken.
        branches: Vec<(Expr, Vec<Step>)>,
        /// The steps for when none holds.
        otherwise: Vec<Step>,
        /// Its line.
        #[serde(skip)]
        line: u32,
    },
    /// `wait ...`.
    Wait {
        /// What for.
        until: Wait,
        /// Its line.
        #[serde(skip)]
        line: u32,
    },
    /// `stop`: the script ends here.
    Stop,
}

/// What a script waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    /// `wait 1.5`.
    Seconds(Expr),
    /// `wait until power`.
    Condition(Expr),
    /// `wait for opened gate`: a signal's name and its subject, which may be empty.
    Signal(String, String),
    /// What is left of [`Wait::Seconds`] once it has begun.
    Ticks(u32),
}

/// A value handed to an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Argument {
    /// As written.
    Plain(Data),
    /// `(coins * 2)`.
    Computed(Expr),
    /// `"You have {coins} coins."`.
    Joined(Vec<Argument>),
}

impl Argument {
    /// Its value now.
    pub fn evaluate(&self, scope: &mut dyn Scope) -> Result<Data, String> {
        Ok(match self {
            Self::Plain(data) => data.clone(),
            Self::Computed(expr) => expr.evaluate(scope)?.to_data(),
            Self::Joined(parts) => {
                let text = |part: &Self| match part {
                    Self::Computed(expr) => expr.evaluate(scope).map(|value| value.to_string()),
                    _ => part.evaluate(scope).map(|data| data.as_text().unwrap_or_default().to_owned()),
                };
                Data::text(parts.iter().map(text).collect::<Result<String, _>>()?)
            }
        })
    }

    /// A value of its shape, with 0 for whatever is computed.
    fn sample(&self, line: u32, mentions: &mut Vec<Mention>) -> Data {
        match self {
            Self::Plain(data) => data.clone(),
            Self::Computed(expr) => {
                expr.note(line, mentions);
                Data::text("0")
            }
            Self::Joined(parts) => {
                let samples: Vec<_> = parts.iter().map(|part| part.sample(line, mentions)).collect();
                Data::text(samples.iter().filter_map(Data::as_text).collect::<String>())
            }
        }
    }
}

/// Checks an action's name and arguments, and notes what they mention.
pub(crate) type CheckAction<'a> = &'a dyn Fn(&str, &Data, &mut Vec<Mention>) -> Result<(), Mismatch>;

impl Step {
    /// The line that it was written on, or 0.
    pub fn line(&self) -> u32 {
        match self {
            Self::Act { line, .. } | Self::Set { line, .. } | Self::If { line, .. } | Self::Wait { line, .. } => *line,
            Self::Stop => 0,
        }
    }

    /// Checks its actions before they ever run, and notes all that it names.
    pub(crate) fn check(&self, action: CheckAction, mentions: &mut Vec<Mention>, errors: &mut Vec<Mismatch>) {
        let line = self.line();
        match self {
            Self::Act { name, arguments, .. } => {
                let samples = arguments.iter().map(|(key, value)| (key.clone(), value.sample(line, mentions)));
                let (samples, mut noted) = (Data::at(line, Kind::Table(samples.collect())), Vec::new());
                errors.extend(action(name, &samples, &mut noted).err());
                // A computed name has no line, and nobody can know it yet.
                mentions
                    .extend(noted.into_iter().filter(|mention| mention.line != 0 || line == 0 && mention.name != "0"));
            }
            Self::Set { path, value, .. } => {
                note_path(path, Topic::KeySet, line, mentions);
                value.note(line, mentions);
            }
            Self::If { branches, otherwise, .. } => {
                branches.iter().for_each(|(condition, _)| condition.note(line, mentions));
                let steps = branches.iter().flat_map(|(_, steps)| steps).chain(otherwise);
                steps.for_each(|step| step.check(action, mentions, errors));
            }
            Self::Wait { until: Wait::Seconds(expr) | Wait::Condition(expr), .. } => expr.note(line, mentions),
            Self::Wait { until: Wait::Signal(name, subject), .. } => {
                super::rule::note_heard(name, subject, line, mentions)
            }
            Self::Wait { .. } | Self::Stop => {}
        }
    }
}

/// The steps of a script: text, a table of an action's name and its arguments, or a list of either.
pub fn parse_script(script: &Data) -> Result<Vec<Step>, Mismatch> {
    let mut steps = Vec::new();
    for item in script.items() {
        match (&item.kind, item.fields()) {
            (Kind::Text(text), _) => {
                let mut cursor = Cursor { rest: text, line: item.line };
                steps.extend(block(&mut cursor, 0)?);
                if cursor.peek().is_some() {
                    return cursor.fail("this `}` closes nothing");
                }
            }
            (_, [(name, given)]) => {
                let mut table = Data::at(item.line, Kind::Table(Vec::new()));
                if let Kind::List(_) = given.kind {
                    table.field("0").clone_from(given)
                } else {
                    table.overlay(given)
                }
                let arguments = table.fields().iter().map(|(key, value)| (key.clone(), Argument::Plain(value.clone())));
                steps.push(Step::Act { name: name.clone(), arguments: arguments.collect(), line: item.line });
            }
            _ => return Err(Mismatch::new(item.line, "expected a script such as \"open gate; say 'Done.'\"")),
        }
    }
    Ok(steps)
}

fn block(cursor: &mut Cursor, depth: u32) -> Parsed<Vec<Step>> {
    let mut steps = Vec::new();
    loop {
        cursor.take_while(|c| c.is_whitespace() || c == ';');
        match cursor.peek() {
            None | Some('}') => return Ok(steps),
            Some('#') => drop(cursor.take_while(|c| c != '\n')),
            _ => {
                let step = statement(cursor, depth)?;
                if !matches!(step, Step::If { .. }) && !at_end(cursor) {
                    return cursor.expected("`;` or a new line");
                }
                steps.push(step);
            }
        }
    }
}

fn at_end(cursor: &mut Cursor) -> bool {
    matches!(cursor.peek(), None | Some('\n' | ';' | '}')) || cursor.rest.starts_with("# ")
}

fn statement(cursor: &mut Cursor, depth: u32) -> Parsed<Step> {
    let line = cursor.line;
    match cursor.name() {
        "" => cursor.expected("an action"),
        "if" => conditional(cursor, depth),
        "else" => cursor.fail("this `else` follows no `if { ... }`"),
        "stop" => Ok(Step::Stop),
        "set" => assignment(cursor),
        "wait" => {
            let until = if cursor.eat("until") {
                Wait::Condition(Expr::parse(cursor)?)
            } else if cursor.eat("for") {
                match cursor.name() {
                    "" => return cursor.expected("a signal"),
                    name => Wait::Signal(name.to_ascii_lowercase(), cursor.name().to_owned()),
                }
            } else {
                Wait::Seconds(Expr::parse(cursor)?)
            };
            Ok(Step::Wait { until, line })
        }
        name if ["=", "+=", "-="].iter().any(|token| cursor.eat(token)) => {
            cursor.fail(format!("write `set {name} ...` to change a key"))
        }
        name => {
            let (mut arguments, mut place) = (Vec::new(), 0..);
            while !at_end(cursor) {
                let mut ahead = *cursor;
                let key = match ahead.name() {
                    key if !key.is_empty() && ahead.eat("=") => {
                        *cursor = ahead;
                        key.to_owned()
                    }
                    _ => place.next().unwrap_or(0).to_string(),
                };
                arguments.push((key, argument(cursor)?));
            }
            Ok(Step::Act { name: name.to_owned(), arguments, line })
        }
    }
}

fn conditional(cursor: &mut Cursor, depth: u32) -> Parsed<Step> {
    if depth == MAX_DEPTH {
        return cursor.fail(format!("`if` nests at most {MAX_DEPTH} deep"));
    }
    let braces = |cursor: &mut Cursor| {
        cursor.require("{")?;
        let steps = block(cursor, depth + 1)?;
        cursor.require("}").map(|()| steps)
    };
    let (line, mut branches) = (cursor.line, Vec::new());
    loop {
        branches.push((Expr::parse(cursor)?, braces(cursor)?));
        cursor.take_while(char::is_whitespace);
        if !cursor.eat("else") {
            return Ok(Step::If { branches, otherwise: Vec::new(), line });
        } else if !cursor.eat("if") {
            return Ok(Step::If { branches, otherwise: braces(cursor)?, line });
        }
    }
}

fn assignment(cursor: &mut Cursor) -> Parsed<Step> {
    use Operator::*;
    let (line, path) = (cursor.line, cursor.name().to_owned());
    if path.is_empty() {
        return cursor.expected("a key");
    }
    let operators =
        [("+=", Some(Add)), ("-=", Some(Subtract)), ("*=", Some(Multiply)), ("/=", Some(Divide)), ("=", None)];
    let operator = operators.into_iter().find(|(token, _)| cursor.eat(token));
    let value = if operator.is_none() && at_end(cursor) { "true".parse()? } else { Expr::parse(cursor)? };
    Ok(Step::Set { path, operator: operator.and_then(|(_, operator)| operator), value, line })
}

fn argument(cursor: &mut Cursor) -> Parsed<Argument> {
    let line = cursor.line;
    let plain = |text: &str| Argument::Plain(Data::at(line, Kind::Text(text.to_owned())));
    if cursor.eat("(") {
        let expr = Expr::parse(cursor)?;
        return cursor.require(")").map(|()| Argument::Computed(expr));
    }
    if cursor.eat("[") {
        let values = cursor.take_while(|c| c != ']' && c != '\n');
        return cursor.require("]").map(|()| plain(&format!("[{values}]")));
    }
    let Some(text) = cursor.quoted()? else {
        return match cursor.take_while(|c| !c.is_whitespace() && c != ';' && c != '}') {
            "" => cursor.expected("a value"),
            word => Ok(plain(word)),
        };
    };
    let (mut inside, mut parts) = (Cursor { rest: &text, line }, Vec::new());
    loop {
        parts.push(plain(inside.take_while(|c| c != '{')));
        if inside.eat("{{") {
            parts.push(plain("{"));
        } else if inside.eat("{") {
            parts.push(Argument::Computed(Expr::parse(&mut inside)?));
            inside.require("}")?;
        } else {
            return Ok(if parts.len() == 1 { parts.remove(0) } else { Argument::Joined(parts) });
        }
    }
}
