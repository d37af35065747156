//! JSON and TOML to typed values, with the line of any error.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Error, Result};

pub fn json<T: DeserializeOwned>(label: &str, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::new(label, &error).at_line(error.line().max(1)))
}

pub fn toml<T: DeserializeOwned>(label: &str, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Error::new(label, suggesting(error.message())).at_offset(text, offset)
    })
}

/// Serde's "unknown field `a`, expected one of `b`, `c`" with the nearest name in place of the list, if one is near.
pub fn suggesting(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match names.next().filter(|_| message.starts_with("unknown ")) {
        Some(name) if wobble_core::names::nearest(name, names.clone()).is_some() => {
            wobble_core::names::unknown(if message.starts_with("unknown field") { "key" } else { "value" }, name, names)
        }
        _ => message.trim_end().to_owned(),
    }
}

/// The entries of a table in the file's order, or those of a list with empty keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Ordered<T>(pub Vec<(String, T)>);

impl<T> Default for Ordered<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Ordered<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(Entries(PhantomData))
    }
}

struct Entries<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = Ordered<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Ordered<T>, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<std::result::Result<_, _>>().map(Ordered)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Ordered<T>, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.map(|item| Ok((String::new(), item?))).collect::<std::result::Result<_, _>>().map(Ordered)
    }
}
