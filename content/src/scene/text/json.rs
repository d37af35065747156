//! Reads JSON.

use std::cell::Cell;
use std::collections::BTreeSet;

use serde::de::{self, DeserializeSeed};
use wobble_core::data::{Data, Kind, Mismatch};

use super::{Lines, Result};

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
            self.lines.text.as_bytes()[..self.read.get()].rsplit(|byte| !in_number(byte)).find(|run| !run.is_empty());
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
