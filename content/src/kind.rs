//! Tells the kinds of file apart that share an extension.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use crate::files::{Files, extension};
use crate::{Error, Result, images, parsing};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A picture.
    Image,
    /// A sprite sheet's table.
    Sheet,
    /// A material.
    Material,
    /// A scene, or a game's settings.
    Scene,
    /// A model, a map or anything else that its extension tells.
    Other,
}

impl Kind {
    /// The kind of the file at `path`, by its extension and, for TOML and JSON, by its top-level keys.
    pub fn of(files: &dyn Files, path: &str) -> Result<Self> {
        let (label, extension) = (files.label(path), extension(path));
        let keys: BTreeMap<String, IgnoredAny> = match extension.as_str() {
            "toml" => parsing::toml(&label, &files.read_text(path)?)?,
            "json" => parsing::json(&label, &files.read_text(path)?)?,
            "xml" => return Ok(Self::Material),
            "vscn" => return Ok(Self::Scene),
            other => return Ok(if images::EXTENSIONS.contains(&other) { Self::Image } else { Self::Other }),
        };
        if keys.is_empty() {
            return Err(Error::new(label, "the file has no keys, so it is no scene, sheet or material"));
        }
        let has = |names: &[&str]| names.iter().any(|&name| keys.contains_key(name));
        Ok(match () {
            () if has(&["frames", "image", "grid", "meta"]) => Self::Sheet,
            () if extension == "json"
                || has(&["version", "entity", "entities", "title", "scene", "level", "environment"]) =>
            {
                Self::Scene
            }
            () => Self::Material,
        })
    }
}
