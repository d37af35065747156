//! Scene files: one data model as TOML, JSON or binary VSCN. `docs/scenes.md` defines the three.

mod binary;
mod layout;
mod level;
mod text;

#[cfg(test)]
mod tests;

use wobble_core::data::{Data, Mismatch};
use wobble_core::world::{Problem, Scene, SceneEntity};

pub use level::unfold_level;
pub use text::{parse_json, parse_toml};

use crate::files::{Files, decode_text, extension};
use crate::{Error, Result};

/// The version that is written, and the newest that is read.
pub const VERSION: u32 = 1;

/// A form of scene file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For writing by hand.
    Toml,
    /// For tools.
    Json,
    /// Binary.
    Vscn,
}

impl Format {
    /// The form that the extension of `path` names.
    pub fn of(path: &str) -> Option<Self> {
        match extension(path).as_str() {
            "toml" => Some(Self::Toml),
            "json" => Some(Self::Json),
            "vscn" => Some(Self::Vscn),
            _ => None,
        }
    }

    /// The scene in `bytes`, whose parents and names are sound.
    pub fn decode(self, bytes: &[u8]) -> std::result::Result<Scene, Mismatch> {
        let scene = match self {
            Self::Toml => layout::scene(&parse_toml(&decode_text(bytes))?),
            Self::Json => layout::scene(&parse_json(&decode_text(bytes))?),
            Self::Vscn => binary::decode(bytes),
        }?;
        for (name, data) in scene.entities.iter().flat_map(|entity| &entity.components) {
            text::check_depth(data, text::MAX_DEPTH).map_err(|error| error.within(name))?;
        }
        scene.parents_first().map(|_| scene)
    }

    /// The bytes of `scene`, or what in it this form cannot hold.
    pub fn encode(self, scene: &Scene) -> std::result::Result<Vec<u8>, String> {
        match self {
            Self::Toml => layout::toml(scene).map(String::into_bytes),
            Self::Json => layout::json(scene).map(String::into_bytes),
            Self::Vscn => binary::encode(scene),
        }
    }
}

/// Reads the scene at `path`. Any other file, such as a map, stands for a scene with it as the level.
pub fn read(files: &dyn Files, path: &str) -> Result<Scene> {
    let Some(format) = Format::of(path) else {
        let components = vec![("level".to_owned(), Data::text(path))];
        let settings = SceneEntity { name: Scene::SETTINGS.to_owned(), components, ..SceneEntity::default() };
        return Ok(Scene { entities: vec![settings] });
    };
    format.decode(&files.read(path)?).map_err(|mismatch| located(files.label(path), mismatch))
}

/// `mismatch` as an error in the file that messages call `label`.
pub fn located(label: impl Into<String>, mismatch: Mismatch) -> Error {
    Error { line: (mismatch.line != 0).then_some(mismatch.line as usize), ..Error::new(label, mismatch.message) }
}

/// `problem` as an error in one of `files`.
pub fn problem_in(files: &dyn Files, problem: &Problem) -> Error {
    located(files.label(&problem.file), Mismatch::new(problem.line, &problem.message))
}
