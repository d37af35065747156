//! [`Data`]: what a scene file says, before anyone knows its types, with the line of each value.
//!
//! Any serde type can be read from it and written to it, in two forms. The *written* form is the one people type, with
//! decimals, degrees and shorthands. The *exact* form holds every bit, for saves.

mod mention;
mod read;
mod write;

use std::fmt;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use mention::*;

/// A value from a file. Two are equal whatever their lines.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// The value.
    pub kind: Kind,
    /// Its line, counted from 1, or 0 if it has none.
    pub line: u32,
}

/// Named values in the file's order.
pub type Table = Vec<(String, Data)>;

/// The kinds of value that TOML and JSON have.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    /// Nothing.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i128),
    /// A number with a fraction, as the file has it. It is only carried, never computed with.
    Decimal(f64),
    /// Text.
    Text(String),
    /// Values in order.
    List(Vec<Data>),
    /// Named values.
    Table(Table),
}

/// Why data does not fit a type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Mismatch {
    /// The line of the value, or 0.
    pub line: u32,
    /// The cause, with a suggestion where there is one.
    pub message: String,
}

impl Mismatch {
    /// A mismatch on `line`.
    pub fn new(line: u32, message: impl fmt::Display) -> Self {
        Self { line, message: message.to_string() }
    }

    /// The same mismatch, said to be inside `name`.
    pub fn within(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }
}

impl Data {
    /// A value on a line.
    pub fn at(line: u32, kind: Kind) -> Self {
        Self { kind, line }
    }

    /// Text with no line.
    pub fn text(text: impl Into<String>) -> Self {
        Kind::Text(text.into()).into()
    }

    /// `value` in the written form.
    pub fn written<T: Serialize + ?Sized>(value: &T) -> Result<Self, Mismatch> {
        value.serialize(write::Writer { exact: false })
    }

    /// `value` in the exact form.
    pub fn exact<T: Serialize + ?Sized>(value: &T) -> Result<Self, Mismatch> {
        value.serialize(write::Writer { exact: true })
    }

    /// Reads the written form.
    ///
    /// It takes what people and editors write: one value for a list of one, a struct's first field for the struct,
    /// `true` for a struct's defaults, `"#rrggbb"` for a colour, and text for a number, a switch or a vector.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Mismatch> {
        self.read_noting(&mut Vec::new())
    }

    /// As [`Data::read`], and adds each file, entity or other thing that the value names to `mentions`.
    pub fn read_noting<T: DeserializeOwned>(&self, mentions: &mut Vec<Mention>) -> Result<T, Mismatch> {
        read::Reader { data: self, exact: false, mentions }.read(std::marker::PhantomData)
    }

    /// Reads the exact form.
    pub fn read_exact<T: DeserializeOwned>(&self) -> Result<T, Mismatch> {
        read::Reader { data: self, exact: true, mentions: &mut Vec::new() }.read(std::marker::PhantomData)
    }

    /// The text, if this is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// The fields of a table; none for anything else.
    pub fn fields(&self) -> &[(String, Data)] {
        if let Kind::Table(fields) = &self.kind { fields } else { &[] }
    }

    /// The items of a list, or else this value as a list of one.
    pub fn items(&self) -> &[Data] {
        if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    /// A table's field.
    pub fn get(&self, name: &str) -> Option<&Data> {
        self.fields().iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// A table's field, added as null if it is missing.
    ///
    /// Anything but a table first becomes one, in which a shorthand value stays as the field `0`: the first field.
    pub fn field(&mut self, name: &str) -> &mut Data {
        let mut fields = match std::mem::take(&mut self.kind) {
            Kind::Table(fields) => fields,
            Kind::Null | Kind::Bool(true) => Vec::new(),
            shorthand => vec![("0".to_owned(), Self::at(self.line, shorthand))],
        };
        let index = fields.iter().position(|(key, _)| key == name).unwrap_or_else(|| {
            fields.push((name.to_owned(), Self::at(self.line, Kind::Null)));
            fields.len() - 1
        });
        self.kind = Kind::Table(fields);
        let Kind::Table(fields) = &mut self.kind else { unreachable!("it was just made a table") };
        &mut fields[index].1
    }

    /// Lays `other` over this value, field by field.
    pub fn overlay(&mut self, other: &Data) {
        match (&self.kind, &other.kind) {
            (Kind::Null | Kind::List(_), _) => self.clone_from(other),
            (_, Kind::Table(fields)) => fields.iter().for_each(|(name, value)| self.field(name).overlay(value)),
            (Kind::Table(_), Kind::Bool(true)) => {}
            (Kind::Table(_), Kind::Text(_) | Kind::Int(_) | Kind::Decimal(_)) => self.field("0").clone_from(other),
            _ => self.clone_from(other),
        }
    }

    /// Puts this value and all inside it on `line`.
    pub fn move_to_line(&mut self, line: u32) {
        self.line = line;
        match &mut self.kind {
            Kind::List(items) => items.iter_mut().for_each(|item| item.move_to_line(line)),
            Kind::Table(fields) => fields.iter_mut().for_each(|(_, value)| value.move_to_line(line)),
            _ => {}
        }
    }
}

impl From<Kind> for Data {
    fn from(kind: Kind) -> Self {
        Self { kind, line: 0 }
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

/// As a person would write it on one line.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Null => f.write_str("none"),
            Kind::Bool(value) => value.fmt(f),
            Kind::Int(value) => value.fmt(f),
            Kind::Decimal(value) => value.fmt(f),
            Kind::Text(text) => write!(f, "{text:?}"),
            Kind::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Kind::Table(fields) => {
                let fields: Vec<_> = fields.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                write!(f, "{{ {} }}", fields.join(", "))
            }
        }
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.kind {
            Kind::Null => serializer.serialize_unit(),
            Kind::Bool(value) => serializer.serialize_bool(*value),
            Kind::Int(value) => serializer.serialize_i128(*value),
            Kind::Decimal(value) => serializer.serialize_f64(*value),
            Kind::Text(text) => serializer.serialize_str(text),
            Kind::List(items) => serializer.collect_seq(items),
            Kind::Table(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Anything).map(Self::from)
    }
}

struct Anything;

impl<'de> de::Visitor<'de> for Anything {
    type Value = Kind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Kind, E> {
        Ok(Kind::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Kind, E> {
        Ok(Kind::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Kind, E> {
        Ok(Kind::Int(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Kind, E> {
        Ok(Kind::Int(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Kind, E> {
        Ok(Kind::Decimal(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Kind, E> {
        Ok(Kind::Text(text.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Kind, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Kind::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Kind, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose()).collect::<Result<_, _>>().map(Kind::Table)
    }
}
