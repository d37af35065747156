//! TOML and JSON as [`Data`], with the line of every value.

use std::cell::Cell;
use std::collections::BTreeSet;

use serde::de::{self, DeserializeSeed};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use wobble_core::data::{Data, Kind, Mismatch};

type Result<T = Data> = std::result::Result<T, Mismatch>;

/// The deepest that a component's tables and lists nest: what all three forms can hold.
pub(super) const MAX_DEPTH: usize = 48;
/// TOML has no null, so a table of just this key stands for it.
const NULL: &str = "$null";

/// Where each line of a text begins.
struct Lines<'a>(&'a str, Vec<usize>);

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self(text, text.match_indices('\n').map(|(at, _)| at).collect())
    }

    fn at(&self, offset: usize) -> u32 {
        self.1.partition_point(|&end| end < offset) as u32 + 1
    }
}

/// Parses a TOML document. Tables keep the order of the file.
pub fn parse_toml(text: &str) -> Result {
    let lines = Lines::new(text);
    let table = DeTable::parse(text).map_err(|error| {
        let line = error.span().map_or(0, |span| lines.at(span.start));
        // It cannot be seen, and comes along with text that is copied from a web page.
        let is_pasted = text.lines().zip(1..).any(|(text, number)| number == line && text.contains('\u{a0}'));
        let hint = if is_pasted { "this line has a no-break space (U+00A0): " } else { "" };
        Mismatch::new(line, format!("{hint}{}", error.message()))
    })?;
    from_toml(&Spanned::new(0..0, DeValue::Table(table.into_inner())), &lines, 2 * MAX_DEPTH)
}

fn from_toml(value: &Spanned<DeValue>, lines: &Lines, depth: usize) -> Result {
    let mut line = lines.at(value.span().start);
    let fail = move |message: &str| Mismatch::new(line, message);
    let depth = depth.checked_sub(1).ok_or_else(|| fail("tables and lists nest too deep"))?;
    let kind = match value.get_ref() {
        DeValue::Boolean(value) => Kind::Bool(*value),
        DeValue::Datetime(time) => Kind::Text(time.to_string()),
        DeValue::Integer(number) => {
            let number = i64::from_str_radix(number.as_str(), number.radix());
            Kind::Int(number.map_err(|_| fail("the number does not fit in 64 bits"))?.into())
        }
        DeValue::Float(number) => {
            let number = number.as_str().parse().ok().filter(|number: &f64| number.is_finite());
            Kind::Decimal(number.ok_or_else(|| fail("the number is not finite"))?)
        }
        DeValue::String(text) => {
            // A line break straight after the opening quotes is not part of the text.
            line += u32::from(
                lines
                    .0
                    .get(value.span().start + 3..value.span().end)
                    .is_some_and(|rest| rest.starts_with(['\n', '\r'])),
            );
            Kind::Text(if lines.0[value.span()].contains('\r') { text.replace("\r\n", "\n") } else { text.to_string() })
        }
        DeValue::Array(items) => {
            Kind::List(items.iter().map(|item| from_toml(item, lines, depth)).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => {
            let mut fields: Vec<_> = table.iter().collect();
            fields.sort_by_key(|(key, _)| key.span().start);
            let field = |(key, value): &(&Spanned<toml::de::DeString>, &Spanned<DeValue>)| {
                Ok((key.get_ref().to_string(), from_toml(value, lines, depth)?))
            };
            match &fields[..] {
                [(key, _)] if key.get_ref() == NULL => Kind::Null,
                _ => Kind::Table(fields.iter().map(field).collect::<Result<_>>()?),
            }
        }
    };
    Ok(Data::at(line, kind))
}

/// Parses JSON. Objects keep the order of the file, and a key that one has twice is an error.
pub fn parse_json(text: &str) -> Result {
    let (lines, read) = (Lines::new(text), Cell::new(0));
    let mut parser = serde_json::Deserializer::from_reader(Counting { bytes: text.as_bytes(), read: &read });
    let data =
        Json { lines: &lines, read: &read }.deserialize(&mut parser).and_then(|data| parser.end().map(|()| data));
    data.map_err(|error| Mismatch::new(error.line() as u32, crate::parsing::json_cause(&error)))
}

/// Tells how far the parser has read, which it does byte by byte, since serde hands a visitor no places.
struct Counting<'a> {
    bytes: &'a [u8],
    read: &'a Cell<usize>,
}

impl std::io::Read for Counting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.bytes.read(buffer).inspect(|count| self.read.set(self.read.get() + count))
    }
}

#[derive(Clone, Copy)]
struct Json<'a> {
    lines: &'a Lines<'a>,
    read: &'a Cell<usize>,
}

impl Json<'_> {
    fn here(self, kind: Kind) -> Data {
        Data::at(self.lines.at(self.read.get().saturating_sub(1)), kind)
    }
}

impl<'de> DeserializeSeed<'de> for Json<'_> {
    type Value = Data;
    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> std::result::Result<Data, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Json<'_> {
    type Value = Data;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> std::result::Result<Data, E> {
        Ok(self.here(Kind::Null))
    }

    fn visit_bool<E>(self, value: bool) -> std::result::Result<Data, E> {
        Ok(self.here(Kind::Bool(value)))
    }

    fn visit_i64<E>(self, value: i64) -> std::result::Result<Data, E> {
        Ok(self.here(Kind::Int(value.into())))
    }

    fn visit_u64<E>(self, value: u64) -> std::result::Result<Data, E> {
        Ok(self.here(Kind::Int(value.into())))
    }

    fn visit_f64<E>(self, value: f64) -> std::result::Result<Data, E> {
        // The parser's own value may be a bit off, and a scene must convert without loss.
        let in_number = |byte: &u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
        let digits =
            self.lines.0.as_bytes()[..self.read.get()].rsplit(|byte| !in_number(byte)).find(|run| !run.is_empty());
        let exact = digits.and_then(|digits| std::str::from_utf8(digits).ok()?.parse().ok());
        Ok(self.here(Kind::Decimal(exact.filter(|exact: &f64| exact.is_finite()).unwrap_or(value))))
    }

    fn visit_str<E>(self, text: &str) -> std::result::Result<Data, E> {
        Ok(self.here(Kind::Text(text.to_owned())))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Data, A::Error> {
        let line = self.here(Kind::Null).line;
        let items = std::iter::from_fn(|| items.next_element_seed(self).transpose());
        Ok(Data::at(line, Kind::List(items.collect::<std::result::Result<_, _>>()?)))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> std::result::Result<Data, A::Error> {
        let (line, mut fields) = (self.here(Kind::Null).line, Vec::new());
        while let Some(key) = entries.next_key::<String>()? {
            fields.push((key, entries.next_value_seed(self)?));
        }
        let mut keys = BTreeSet::new();
        match fields.iter().find(|(key, _)| !keys.insert(key)) {
            Some((key, _)) => Err(de::Error::custom(format!("the key `{key}` is given twice"))),
            None => Ok(Data::at(line, Kind::Table(fields))),
        }
    }
}

pub(super) fn check_depth(data: &Data, depth: usize) -> Result<()> {
    let depth = depth
        .checked_sub(1)
        .ok_or_else(|| Mismatch::new(data.line, format!("values nest more than {MAX_DEPTH} deep")))?;
    match &data.kind {
        Kind::List(items) => items.iter().try_for_each(|item| check_depth(item, depth)),
        _ => data.fields().iter().try_for_each(|(_, value)| check_depth(value, depth)),
    }
}

/// A key as TOML writes it.
pub(super) fn toml_key(key: &str) -> String {
    let bare = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if bare { key.to_owned() } else { serde_json::Value::from(key).to_string().replace('\x7f', "\\u007f") }
}

/// A value as TOML writes it after `=`.
pub(super) fn toml_value(data: &Data, out: &mut String) -> std::result::Result<(), String> {
    match &data.kind {
        Kind::Null => out.push_str(&format!("{{ \"{NULL}\" = true }}")),
        Kind::Int(number) if i64::try_from(*number).is_err() => return Err(format!("TOML cannot hold {number}")),
        Kind::Bool(_) | Kind::Int(_) => out.push_str(&data.to_string()),
        Kind::Decimal(number) => out.push_str(&format!("{number:?}")),
        Kind::Text(text) => out.push_str(&toml::Value::from(text.as_str()).to_string()),
        Kind::List(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                toml_value(item, out)?;
            }
            out.push(']');
        }
        Kind::Table(fields) => {
            out.push('{');
            for (index, (key, value)) in fields.iter().enumerate() {
                out.push_str(&format!("{} {} = ", if index == 0 { "" } else { "," }, toml_key(key)));
                toml_value(value, out)?;
            }
            out.push_str(if fields.is_empty() { "}" } else { " }" });
        }
    }
    Ok(())
}
