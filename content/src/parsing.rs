//! JSON and TOML to typed values, with the line of any error.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Error, Result};

pub fn json<T: DeserializeOwned>(label: &str, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let message = format!("{}, in column {}", in_plain_words(&json_cause(&error)), error.column().max(1));
        Error::new(label, message).at_line(error.line().max(1))
    })
}

/// What is wrong, without the place.
pub fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}

/// Serde's "expected u32" for someone who does not write Rust.
fn in_plain_words(message: &str) -> String {
    let Some((found, wanted)) = message.rsplit_once(", expected ") else { return message.to_owned() };
    let wanted = match wanted {
        "f32" | "f64" => "a number",
        "i32" | "i64" => "a whole number",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" | "u64" | "usize" => "a whole number from 0 up",
        other => other,
    };
    format!("{found}, expected {wanted}")
}

pub fn toml<T: DeserializeOwned>(label: &str, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Error::new(label, unseen_cause(text, offset).to_owned() + &suggesting(error.message())).at_offset(text, offset)
    })
}

/// What to put before an error at a byte of `text`, if its line has a no-break space. That cannot be seen, and comes
/// along with text that is copied from a web page.
pub fn unseen_cause(text: &str, offset: usize) -> &'static str {
    let start = text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |end| end + 1);
    let is_pasted = text[start..].lines().next().is_some_and(|line| line.contains('\u{a0}'));
    if is_pasted { "this line has a no-break space (U+00A0): " } else { "" }
}

/// Serde's "unknown field `a`, expected one of `b`, `c`" with the nearest name in place of the list, if one is near.
pub fn suggesting(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match names.next().filter(|_| message.starts_with("unknown ")) {
        Some(name) if wobble_core::names::nearest(name, names.clone()).is_some() => {
            wobble_core::names::unknown(if message.starts_with("unknown field") { "key" } else { "value" }, name, names)
        }
        _ => in_plain_words(message.trim_end()),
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    #[test]
    fn a_no_break_space_is_named_only_on_the_faulty_line() {
        let error = |text| super::toml::<toml::Table>("a", text).unwrap_err().to_string();
        assert!(error("b = 1\nc =\u{a0}'d'").starts_with("a:2: this line has a no-break space"));
        assert!(!error("b = '\u{a0}'\nc = ").contains("no-break"));
    }

    #[test]
    fn a_wrong_type_is_named_in_plain_words_with_its_place_once() {
        let json = super::json::<Vec<u32>>("a", "[\n2.5]").unwrap_err().to_string();
        assert_eq!(json, "a:2: invalid type: floating point `2.5`, expected a whole number from 0 up, in column 3");
        let toml = super::toml::<BTreeMap<String, f64>>("a", "\nb = 'c'").unwrap_err().to_string();
        assert_eq!(toml, "a:2: invalid type: string \"c\", expected a number");
    }
}
