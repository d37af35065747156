//! Serde types from [`Data`], with the shorthands that people write and the line of any mistake.

use std::fmt::Display;

use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::{Data, Kind, Mention, Mismatch, Topic};
use crate::names;

type Result<T> = std::result::Result<T, Mismatch>;

pub(super) struct Reader<'a> {
    pub data: &'a Data,
    pub exact: bool,
    pub mentions: &'a mut Vec<Mention>,
}

impl de::Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(0, message)
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self::new(0, one_of("field", field, known))
    }

    fn unknown_variant(variant: &str, known: &'static [&'static str]) -> Self {
        Self::new(0, one_of("choice", variant, known))
    }
}

fn one_of(kind: &str, name: &str, known: &[&str]) -> String {
    match names::nearest(name, known.iter().copied()) {
        None if !known.is_empty() => format!("unknown {kind} `{name}`; there are: {}", known.join(", ")),
        _ => names::unknown(kind, name, known.iter().copied()),
    }
}

fn on_line(line: u32) -> impl Fn(Mismatch) -> Mismatch {
    move |error| Mismatch { line: if error.line == 0 { line } else { error.line }, ..error }
}

impl Reader<'_> {
    pub fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        let line = self.data.line;
        seed.deserialize(self).map_err(on_line(line))
    }

    fn with<'b>(&'b mut self, data: &'b Data) -> Reader<'b> {
        Reader { data, exact: self.exact, mentions: self.mentions }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        Err(Mismatch::new(self.data.line, format!("expected {what}, found {:.60}", self.data.to_string())))
    }

    fn items<'de, V: Visitor<'de>>(mut self, items: &[Data], visitor: V) -> Result<V::Value> {
        let data = self.data;
        visitor.visit_seq(Items { reader: self.with(data), items: items.iter() })
    }

    fn fields<'de, V: Visitor<'de>>(mut self, fields: Vec<(&str, &Data)>, visitor: V) -> Result<V::Value> {
        let data = self.data;
        visitor.visit_map(Fields { reader: self.with(data), fields: fields.into_iter(), current: ("", data) })
    }

    /// The values in text such as `1 2 3`, `1, 2, 3` or `[1, 2, 3]`.
    fn words(&self, text: &str) -> Vec<Data> {
        let words = text.split([' ', '\t', ',', '[', ']']).filter(|word| !word.is_empty());
        words.map(|word| Data::at(self.data.line, Kind::Text(word.to_owned()))).collect()
    }

    fn hex_colour(&self, digits: &str) -> Result<Data> {
        let Some(bits) = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6) else {
            return self.expected("a colour such as \"#ff8040\" or [255, 128, 64]");
        };
        Ok(Kind::List([16, 8, 0].map(|shift| Kind::Int((bits >> shift & 255).into()).into()).into()).into())
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
            // Editors write whole numbers as text, and Blender with a point.
            let text = match &self.data.kind {
                Kind::Int(_) => return self.deserialize_any(visitor),
                Kind::Text(text) => text.clone(),
                _ => self.data.to_string(),
            };
            match text.trim().trim_end_matches(".0").parse() {
                Ok(value) => self.with(&Kind::Int(value).into()).deserialize_any(visitor),
                Err(_) => self.expected("a whole number"),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Mismatch;

    fn is_human_readable(&self) -> bool {
        !self.exact
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.data.kind {
            Kind::Null => visitor.visit_unit(),
            Kind::Bool(value) => visitor.visit_bool(*value),
            Kind::Int(value) => match (i64::try_from(*value), u64::try_from(*value)) {
                (Ok(value), _) => visitor.visit_i64(value),
                (_, Ok(value)) => visitor.visit_u64(value),
                _ => visitor.visit_i128(*value),
            },
            Kind::Decimal(value) => visitor.visit_f64(*value),
            Kind::Text(text) => visitor.visit_str(text),
            Kind::List(items) => self.items(items, visitor),
            Kind::Table(fields) => self.fields(fields.iter().map(|(name, value)| (&**name, value)).collect(), visitor),
        }
    }

    whole_numbers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    whole_numbers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.data.kind {
            Kind::Bool(value) => visitor.visit_bool(*value),
            Kind::Int(value @ (0 | 1)) => visitor.visit_bool(*value == 1),
            Kind::Text(text) => match text.trim().to_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => visitor.visit_bool(true),
                "false" | "off" | "no" | "0" => visitor.visit_bool(false),
                _ => self.expected("true or false"),
            },
            _ => self.expected("true or false"),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match (&self.data.kind, self.data.as_text().and_then(|text| text.trim().parse().ok())) {
            (Kind::Int(_) | Kind::Decimal(_), _) => self.deserialize_any(visitor),
            (_, Some(value)) => visitor.visit_f64(value),
            _ => self.expected("a number"),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.data.kind {
            Kind::Text(text) => visitor.visit_str(text),
            Kind::Bool(_) | Kind::Int(_) | Kind::Decimal(_) => visitor.visit_string(self.data.to_string()),
            _ => self.expected("text"),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let none = self.data.kind == Kind::Null || !self.exact && self.data.as_text() == Some("none");
        if none { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(mut self, name: &'static str, visitor: V) -> Result<V::Value> {
        let text = self.data.as_text();
        if let (Some(topic), Some(text)) = (Topic::of_type(name), text.filter(|text| !text.is_empty())) {
            let name = if topic == Topic::SignalRaised { text.to_ascii_lowercase() } else { text.to_owned() };
            self.mentions.push(Mention { topic, name, line: self.data.line });
        }
        match text.filter(|_| name == "Rgb").and_then(|text| text.trim().strip_prefix('#')) {
            Some(digits) => {
                let channels = self.hex_colour(digits)?;
                visitor.visit_newtype_struct(self.with(&channels))
            }
            None => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let items = self.data.items();
        self.items(items, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let words = self.data.as_text().map(|text| self.words(text));
        let items = words.as_deref().unwrap_or(self.data.items());
        if items.len() == length { self.items(items, visitor) } else { self.expected(&format!("{length} values")) }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &'static str, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        // An editor writes `[4, 18]` as `4 18`.
        let is_number = |word: &Data| word.as_text().is_some_and(|text| text.parse::<f64>().is_ok());
        let numbers = self.data.as_text().map(|text| self.words(text)).filter(|words| words.iter().all(is_number));
        let items = numbers.as_deref().unwrap_or(self.data.items());
        let given: Vec<(&str, &Data)> = match &self.data.kind {
            Kind::Table(fields) => fields.iter().map(|(name, value)| (&**name, value)).collect(),
            Kind::Null | Kind::Bool(true) => Vec::new(),
            _ if items.len() == known.len() && known.len() > 1 && !self.exact => {
                known.iter().copied().zip(items).collect()
            }
            _ => vec![("0", self.data)],
        };
        let mut fields = Vec::<(&str, &Data)>::with_capacity(given.len());
        for (name, value) in given {
            let too_many = || format!("too many values at {value}; put quotes around text with spaces");
            let name = match (known.iter().find(|known| **known == name), name.parse::<usize>()) {
                (Some(name), _) => name,
                // A save may be older than the type.
                _ if self.exact => continue,
                (None, Ok(place)) => known.get(place).ok_or_else(|| Mismatch::new(value.line, too_many()))?,
                (None, Err(_)) => return Err(Mismatch::new(value.line, one_of("field", name, known))),
            };
            fields.retain(|(earlier, _)| earlier != name);
            fields.push((name, value));
        }
        self.fields(fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let data = self.data;
        match (data.as_text(), data.fields()) {
            (Some(name), _) => visitor.visit_enum(Variant { name, reader: self.with(&Data::default()) }),
            (_, [(name, value)]) => visitor.visit_enum(Variant { name, reader: self.with(value) }),
            _ => self.expected("the name of a choice"),
        }
    }

    serde::forward_to_deserialize_any!(char bytes byte_buf unit map identifier ignored_any);
}

struct Items<'a> {
    reader: Reader<'a>,
    items: std::slice::Iter<'a, Data>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.items.next().map(|item| self.reader.with(item).read(seed)).transpose()
    }
}

struct Fields<'a> {
    reader: Reader<'a>,
    fields: std::vec::IntoIter<(&'a str, &'a Data)>,
    current: (&'a str, &'a Data),
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((name, value)) = self.fields.next() else { return Ok(None) };
        self.current = (name, value);
        self.reader.with(&Data::at(value.line, Kind::Text(name.to_owned()))).read(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (name, value) = self.current;
        self.reader.with(value).read(seed).map_err(|error| error.within(name))
    }
}

struct Variant<'a> {
    name: &'a str,
    reader: Reader<'a>,
}

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Mismatch;
    type Variant = Reader<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Reader<'a>)> {
        let name: de::value::StrDeserializer<Mismatch> = self.name.into_deserializer();
        Ok((seed.deserialize(name)?, self.reader))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Mismatch;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.read(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, known: &'static [&'static str], visitor: V) -> Result<V::Value> {
        self.deserialize_struct("", known, visitor)
    }
}
