//! TOML and JSON as [`Data`], with the line of every value.

mod json;
mod toml;

use wobble_core::data::{Data, Kind, Mismatch};

pub use self::json::parse_json;
pub use self::toml::parse_toml;
pub(super) use self::toml::{toml_key, toml_value};

type Result<T = Data> = std::result::Result<T, Mismatch>;

/// The deepest that a component's tables and lists nest: what all three forms can hold.
pub(super) const MAX_DEPTH: usize = 48;

/// A text, and where each of its lines ends.
struct Lines<'a> {
    text: &'a str,
    ends: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, ends: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    /// The line, counted from 1, of the byte at `offset`.
    fn at(&self, offset: usize) -> u32 {
        self.ends.partition_point(|&end| end < offset) as u32 + 1
    }
}

/// Refuses `data` if it nests more than `depth` deep.
pub(super) fn check_depth(data: &Data, depth: usize) -> Result<()> {
    let depth = depth
        .checked_sub(1)
        .ok_or_else(|| Mismatch::new(data.line, format!("values nest more than {MAX_DEPTH} deep")))?;
    match &data.kind {
        Kind::List(items) => items.iter().try_for_each(|item| check_depth(item, depth)),
        _ => data.fields().iter().try_for_each(|(_, value)| check_depth(value, depth)),
    }
}
