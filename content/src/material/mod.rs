//! Material files. TOML and XML both become one table of keys, and that a [`Material`].

mod table;
#[cfg(test)]
mod tests;
mod xml;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wobble_core::asset::{Assets, Define, Direction, Material, MaterialId, Texture};
use wobble_core::model::Model;
use wobble_core::picture::Semantics;

pub use table::{MaterialTable, define_name};

use crate::files::{Files, extension};
use crate::{Error, Result, parsing, surface};

/// A material with the textures that it names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadedMaterial {
    /// The material. It names `textures` by [`Id::nth`](wobble_core::asset::Id::nth).
    pub material: Material,
    /// Its textures.
    pub textures: Vec<Arc<Texture>>,
    /// Problems that a stand-in or an omission got around.
    pub warnings: Vec<Error>,
}

/// The semantics that a game has added or changed, without their providers: all that reading a material depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct OwnSemantics(Vec<(String, &'static [usize])>);

impl OwnSemantics {
    /// Those of `semantics` that are not standard.
    pub fn of(semantics: &Semantics) -> Self {
        let standard = Semantics::default();
        let own = semantics.signatures().filter(|own| standard.signatures().all(|usual| usual != *own));
        Self(own.map(|(name, counts)| (name.to_owned(), counts)).collect())
    }

    /// Reads a material file that may use them.
    pub fn read(&self, files: &dyn Files, path: &str) -> Result<LoadedMaterial> {
        let mut semantics = Semantics::default();
        self.0.iter().for_each(|(name, counts)| semantics.register(name, counts, |_, _| {}));
        read_with(files, path, &semantics)
    }
}

/// Reads a material file: XML if its name ends in `.xml`, and otherwise TOML.
pub fn read(files: &dyn Files, path: &str) -> Result<LoadedMaterial> {
    read_with(files, path, &Semantics::default())
}

/// [`read`] for a game that has providers of its own.
pub fn read_with(files: &dyn Files, path: &str, semantics: &Semantics) -> Result<LoadedMaterial> {
    let (label, text) = (files.label(path), files.read_text(path)?);
    match extension(path).as_str() {
        "xml" => xml::read(files, path, &text, semantics),
        _ => parsing::toml::<MaterialTable>(&label, &text)?.load_from(files, path, &text, semantics),
    }
}

/// Whether what is behind a material shows through it.
pub(crate) fn is_blended(material: &Material) -> bool {
    material.defines.has(Define::Additive) || material.defines.has(Define::Subtractive)
}

impl LoadedMaterial {
    /// Adds the material and its textures to `assets`.
    pub fn add_to(&self, assets: &mut Assets) -> MaterialId {
        let textures: Vec<_> = self.textures.iter().map(|texture| assets.textures.add(texture.clone())).collect();
        let maps = self.material.maps.map(|map| textures.get(map?.index()).copied());
        assets.materials.add(Material { maps, ..self.material.clone() })
    }

    /// Puts the material in the place of all of `model`'s own.
    pub fn apply_to(&self, model: &mut Model) {
        model.textures.clone_from(&self.textures);
        model.materials.iter_mut().for_each(|(_, material)| material.clone_from(&self.material));
        for geometry in model.geometry.iter_mut().filter(|_| self.material.defines.has(Define::NormalMap)) {
            if geometry.vertices.iter().all(|vertex| vertex.tangent == Direction::default()) {
                surface::add_tangents(Arc::make_mut(geometry));
            }
        }
    }
}
