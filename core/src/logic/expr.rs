//! Conditions and arithmetic.

use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cursor::{Cursor, Parsed};
use super::{Operator, Value};
use crate::data::{Mention, Mismatch, Topic};
use crate::math::Fixed;
use crate::names;

/// Each function with its count of arguments and, where they are names, what they name.
pub const FUNCTIONS: [(&str, usize, Option<Topic>); 12] = [
    ("has", 1, Some(Topic::Item)),
    ("count", 1, Some(Topic::Item)),
    ("exists", 1, Some(Topic::Entity)),
    ("visible", 1, Some(Topic::Entity)),
    ("distance", 2, Some(Topic::Entity)),
    ("same", 2, Some(Topic::Entity)),
    ("chance", 1, None),
    ("random", 2, None),
    ("min", 2, None),
    ("max", 2, None),
    ("abs", 1, None),
    ("floor", 1, None),
];

/// The most values and brackets in one expression, which bounds the recursion over it.
const MAX_TERMS: u32 = 200;

/// What an expression can see.
pub trait Scope {
    /// The value of a key, or of a path such as `door.door.open`.
    fn read(&mut self, path: &str) -> Result<Value, String>;

    /// The result of one of the [`FUNCTIONS`] that is more than arithmetic.
    fn function(&mut self, name: &str, arguments: &[Value]) -> Result<Value, String>;
}

/// A parsed expression such as `has(key) and coins >= 3`. Files hold its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "ExpressionText", into = "ExpressionText")]
pub struct Expr(Arc<(String, Node)>);

#[derive(Serialize, Deserialize)]
struct ExpressionText(String);

#[derive(Debug, PartialEq, Eq)]
enum Node {
    Value(Value),
    Read(String),
    Call(usize, Vec<Node>),
    Not(Box<Node>),
    /// `or` stops at the first true side, and `and` at the first false one.
    Either {
        stops_at: bool,
        sides: Box<[Node; 2]>,
    },
    Binary(Operator, Box<[Node; 2]>),
}

/// Operators from the loosest to the tightest; within a level, a token comes before any that it starts with.
const LEVELS: [&[(&str, Operator)]; 3] = {
    use Operator::*;
    [
        &[("==", Equal), ("!=", Unequal), ("<=", AtMost), (">=", AtLeast), ("<", Less), (">", Greater)],
        &[("+", Add), ("-", Subtract)],
        &[("*", Multiply), ("/", Divide), ("%", Remainder)],
    ]
};

impl Expr {
    /// Its value now.
    pub fn evaluate(&self, scope: &mut dyn Scope) -> Result<Value, String> {
        self.0.1.evaluate(scope)
    }

    /// Adds the keys, items and entities that it names to `mentions`.
    pub fn note(&self, line: u32, mentions: &mut Vec<Mention>) {
        self.0.1.note(line, mentions);
    }

    pub(super) fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let start = cursor.rest;
        let node = Parser { cursor, terms: 0 }.either(true)?;
        if cursor.peek() == Some('=') {
            return cursor.fail("use `==` to compare");
        }
        Ok(Self(Arc::new((start[..start.len() - cursor.rest.len()].trim().to_owned(), node))))
    }
}

/// The result of one of the [`FUNCTIONS`].
pub(crate) fn call_function(name: &str, arguments: &[Value], scope: &mut dyn Scope) -> Result<Value, String> {
    match (name, arguments) {
        ("min", [a, b]) => Ok(if a.number_bits()? <= b.number_bits()? { a } else { b }.clone()),
        ("max", [a, b]) => Ok(if a.number_bits()? >= b.number_bits()? { a } else { b }.clone()),
        ("abs", [a]) => Ok(Value::from_bits(a.number_bits()?.abs().into())),
        ("floor", [a]) => Ok(Value::from_bits((a.number_bits()? & !0xffff).into())),
        _ => scope.function(name, arguments),
    }
}

/// Notes the key, or the entity, that `path` starts with.
pub(super) fn note_path(path: &str, key: Topic, line: u32, mentions: &mut Vec<Mention>) {
    let (topic, name) = split_path(path).map_or((key, path), |(entity, _)| (Topic::Entity, entity));
    mentions.push(Mention { topic, name: name.to_owned(), line });
}

/// The entity that a path begins with, and the rest. Blender numbers its copies, so `Cube.001` is one name.
pub(crate) fn split_path(path: &str) -> Option<(&str, &str)> {
    let (dot, _) = path.match_indices('.').find(|(at, _)| !path[at + 1..].starts_with(|c: char| c.is_ascii_digit()))?;
    Some((&path[..dot], &path[dot + 1..]))
}

impl Node {
    fn evaluate(&self, scope: &mut dyn Scope) -> Result<Value, String> {
        match self {
            Self::Value(value) => Ok(value.clone()),
            Self::Read(path) => scope.read(path),
            Self::Not(inner) => Ok(Value::Bool(!inner.evaluate(scope)?.is_true())),
            Self::Either { stops_at, sides } => {
                let stopped = sides[0].evaluate(scope)?.is_true() == *stops_at;
                Ok(Value::Bool(if stopped { *stops_at } else { sides[1].evaluate(scope)?.is_true() }))
            }
            Self::Binary(operator, sides) => sides[0].evaluate(scope)?.apply(*operator, &sides[1].evaluate(scope)?),
            Self::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|node| node.evaluate(scope)).collect::<Result<_, _>>()?;
                call_function(FUNCTIONS[*function].0, &arguments, scope)
            }
        }
    }

    fn note(&self, line: u32, mentions: &mut Vec<Mention>) {
        match self {
            Self::Value(_) => {}
            Self::Read(path) => note_path(path, Topic::KeyRead, line, mentions),
            Self::Not(inner) => inner.note(line, mentions),
            Self::Either { sides, .. } | Self::Binary(_, sides) => sides.iter().for_each(|s| s.note(line, mentions)),
            Self::Call(function, arguments) => {
                for argument in arguments {
                    match (argument, FUNCTIONS[*function].2) {
                        (Self::Value(name), Some(topic)) => {
                            mentions.push(Mention { topic, name: name.to_string(), line })
                        }
                        _ => argument.note(line, mentions),
                    }
                }
            }
        }
    }
}

struct Parser<'a, 'b> {
    cursor: &'b mut Cursor<'a>,
    terms: u32,
}

impl Parser<'_, '_> {
    fn either(&mut self, or: bool) -> Parsed<Node> {
        let side = |parser: &mut Self| if or { parser.either(false) } else { parser.negation() };
        let mut node = side(self)?;
        while if or { ["or", "||"] } else { ["and", "&&"] }.iter().any(|token| self.cursor.eat(token)) {
            node = Node::Either { stops_at: or, sides: Box::new([node, side(self)?]) };
        }
        Ok(node)
    }

    fn negation(&mut self) -> Parsed<Node> {
        if self.cursor.eat("not") || self.cursor.eat("!") {
            self.count_term()?;
            return Ok(Node::Not(Box::new(self.negation()?)));
        }
        self.binary(0)
    }

    fn binary(&mut self, level: usize) -> Parsed<Node> {
        let Some(operators) = LEVELS.get(level) else { return self.term() };
        let mut node = self.binary(level + 1)?;
        while let Some((_, operator)) = operators.iter().find(|(token, _)| self.cursor.eat(token)) {
            node = Node::Binary(*operator, Box::new([node, self.binary(level + 1)?]));
        }
        Ok(node)
    }

    fn count_term(&mut self) -> Parsed<()> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            self.cursor.fail(format!("an expression has at most {MAX_TERMS} terms"))
        } else {
            Ok(())
        }
    }

    fn term(&mut self) -> Parsed<Node> {
        self.count_term()?;
        if self.cursor.eat("-") {
            return Ok(Node::Binary(Operator::Subtract, Box::new([Node::Value(Value::Int(0)), self.term()?])));
        }
        if self.cursor.eat("(") {
            let inner = self.either(true)?;
            return self.cursor.require(")").map(|()| inner);
        }
        if let Some(text) = self.cursor.quoted()? {
            return Ok(Node::Value(Value::Text(text)));
        }
        match self.cursor.name() {
            "" => self.cursor.expected("a value"),
            word @ ("true" | "false") => Ok(Node::Value(Value::Bool(word == "true"))),
            word if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                let number = word.parse().map(Value::Int).ok().or(word.parse::<Fixed>().map(Value::Number).ok());
                number.map_or_else(
                    || self.cursor.fail(format!("`{word}` is not a number in range")),
                    |n| Ok(Node::Value(n)),
                )
            }
            word if self.cursor.eat("(") => self.call(word),
            word => Ok(Node::Read(word.to_owned())),
        }
    }

    fn call(&mut self, name: &str) -> Parsed<Node> {
        let Some(function) = FUNCTIONS.iter().position(|function| function.0 == name) else {
            return self.cursor.fail(names::unknown("function", name, FUNCTIONS.map(|function| function.0)));
        };
        let (_, count, topic) = FUNCTIONS[function];
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.cursor.eat(",") {
            arguments.push(match self.either(true)? {
                Node::Read(word) if topic.is_some() => Node::Value(Value::Text(word)),
                node => node,
            });
        }
        self.cursor.require(")")?;
        if arguments.len() != count {
            return self.cursor.fail(format!("`{name}` takes {count} in brackets, not {}", arguments.len()));
        }
        Ok(Node::Call(function, arguments))
    }
}

impl FromStr for Expr {
    type Err = Mismatch;
    fn from_str(text: &str) -> Parsed<Self> {
        let mut cursor = Cursor { rest: &text.replace('\n', " "), line: 0 };
        let expr = Self::parse(&mut cursor)?;
        if cursor.peek().is_some() { cursor.expected("an operator") } else { Ok(expr) }
    }
}

impl TryFrom<ExpressionText> for Expr {
    type Error = Mismatch;
    fn try_from(text: ExpressionText) -> Parsed<Self> {
        text.0.parse()
    }
}

impl From<Expr> for ExpressionText {
    fn from(expr: Expr) -> Self {
        Self(expr.0.0.clone())
    }
}
