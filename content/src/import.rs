//! Reads a model, level or map of any supported format.

use serde::{Deserialize, Serialize};
use wobble_core::asset::Shade;
use wobble_core::math::Fixed;
use wobble_core::model::Model;

use crate::files::{Files, extension};
pub use crate::fit::Fit;
use crate::listings::Listed;
use crate::material::OwnSemantics;
use crate::{Error, Result, level, map, obj};

/// The most triangles in an OBJ or glTF file, every instance counted.
pub(crate) const MAX_TRIANGLES: u64 = 1 << 24;

/// Choices that change what a file becomes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImportOptions {
    /// Map units in a metre.
    pub units_per_metre: Fixed,
    /// Treats an OBJ or glTF file as a level: subdivided, welded and freed of T-junctions. A map always is one.
    pub level: bool,
    /// The longest edge, in metres, that a level keeps. At 0 it is the level's own `max_edge` key, or else 0.75, or 1.5
    /// for a large level.
    pub max_edge: Fixed,
    /// Halves the longest edge, for the player's comfort setting. Collision does not change.
    pub finer: bool,
    /// Bakes a level's own lights into the parts that have no vertex colours.
    pub bake: bool,
    /// Lights each pixel where a material has a normal, specular or ORM map.
    pub per_pixel: bool,
    /// Blends the materials that ask for it, in place of testing their alpha.
    pub blend: bool,
    /// Moves and scales a model that Q16.16 cannot hold well, as [`Imported::fit`] then says. A level never is.
    pub fit: bool,
    /// What a map's material files may use besides the standard semantics.
    #[serde(skip_deserializing)]
    pub semantics: OwnSemantics,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self {
            units_per_metre: Fixed::int(32),
            level: false,
            max_edge: Fixed::ZERO,
            finer: false,
            bake: true,
            per_pixel: false,
            blend: false,
            fit: false,
            semantics: OwnSemantics::default(),
        }
    }
}

/// A model with what was learned while reading it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    /// The model.
    pub model: Model,
    /// What the file itself holds.
    pub facts: Facts,
    /// The map from the file's space to the model's.
    pub fit: Fit,
    /// The image files that are a map's textures as they are, each with its index in the model's textures.
    pub images: Vec<(String, u32)>,
    /// Problems that a stand-in or an omission got around.
    pub warnings: Vec<Error>,
}

/// What a file holds, in its own units, before any subdivision.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// Triangles.
    pub triangles: u64,
    /// The lowest and highest corner around them, if there are any.
    pub bounds: Option<[[f64; 3]; 2]>,
    /// A map's entities.
    pub entities: Option<u64>,
    /// A map's brushes.
    pub brushes: Option<u64>,
}

/// Told the name of a slow stage, the steps done and the steps in all.
pub type Progress<'a> = &'a (dyn Fn(&str, u64, u64) + Sync);

/// Reads the model at `path`, by its extension.
pub fn import(files: &dyn Files, path: &str, options: &ImportOptions, progress: Progress) -> Result<Imported> {
    let files = &Listed::new(files);
    let mut imported = match extension(path).as_str() {
        "map" => return map::read(files, path, options, progress),
        "gltf" | "glb" => crate::gltf::read(files, path, options),
        "obj" => obj::read(files, path, options),
        _ => Err(Error::new(
            files.label(path),
            "this is not a kind of model that Wobble reads: .obj, .gltf, .glb or .map",
        )),
    }?;
    forget_blank_colours(&mut imported.model);
    if options.level {
        level::prepare(&mut imported, &files.label(path), options, progress);
    }
    Ok(imported)
}

/// Exporters write a colour attribute that was never painted as pure white, which is no artist's light.
fn forget_blank_colours(model: &mut Model) {
    if model.geometry.iter().flat_map(|geometry| &geometry.vertices).all(|vertex| vertex.shade == Shade::NEUTRAL) {
        model.nodes.iter_mut().flat_map(|node| &mut node.parts).for_each(|part| part.baked = false);
    }
}
