//! Typed values from an entity's keys or an object's custom properties.

use super::{Log, Point};

/// Components that move an object or take it away, so that light baked into it, or its shadow, would be left behind.
const MOVERS: [&str; 8] = ["door", "mover", "body", "character", "actor", "player", "item", "prefab"];

/// Keys are found in any letter case, and with or without the underscore that Quake's tools put before their own.
/// An empty value counts as none, and so does one that cannot be read, after a warning.
#[derive(Clone, Copy)]
pub(crate) struct Keys<'a> {
    pub pairs: &'a [(String, String)],
    pub line: Option<usize>,
    pub log: &'a Log<'a>,
}

impl<'a> Keys<'a> {
    pub fn text(&self, key: &str) -> Option<&'a str> {
        let named = |(name, _): &&(String, String)| name.strip_prefix('_').unwrap_or(name).eq_ignore_ascii_case(key);
        self.pairs.iter().rev().filter(named).map(|(_, value)| value.trim()).find(|value| !value.is_empty())
    }

    /// The class of a map's entity, in lower case.
    pub fn class(&self) -> String {
        self.text("classname").unwrap_or_default().to_lowercase()
    }

    /// Whether it has a name, by which rules can switch or hide it.
    pub fn is_named(&self) -> bool {
        self.text("targetname").or(self.text("name")).is_some()
    }

    /// Whether the keys give a component that moves the object, or that drives its light.
    pub fn is_lively(&self) -> bool {
        let component = |key: &'a str| key.split('.').next().unwrap_or(key);
        self.pairs.iter().any(|(key, _)| key.starts_with("light.") || MOVERS.contains(&component(key)))
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.numbers(key, "a number, such as 1.5").map(|[number]| number)
    }

    pub fn point(&self, key: &str) -> Option<Point> {
        self.numbers(key, "three numbers, such as 0 1.5 -8").map(Point)
    }

    /// A colour from 0 to 1, written either so or from 0 to 255.
    pub fn colour(&self, key: &str) -> Option<Point> {
        let colour = self.point(key)?.zip(Point::ZERO, f64::max);
        Some(if colour.largest() > 1.0 { colour / colour.largest().max(255.0) } else { colour })
    }

    /// `true`, `false` or a number, which is true above zero.
    pub fn switch(&self, key: &str) -> Option<bool> {
        let word = self.text(key)?.to_lowercase().parse().ok();
        word.or_else(|| self.numbers(key, "1 or 0").map(|[number]| number > 0.0))
    }

    fn numbers<const N: usize>(&self, key: &str, wanted: &str) -> Option<[f64; N]> {
        let text = self.text(key)?;
        let words = text.split([' ', '\t', ',', '[', ']']).filter(|word| !word.is_empty());
        let numbers: Option<Vec<f64>> = words.map(|word| word.parse().ok().filter(|n: &f64| n.abs() < 1e9)).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        if numbers.is_none() {
            self.log.warn(self.line, format!("`{key}` is `{text}`, which is ignored: it should be {wanted}"));
        }
        numbers
    }
}
