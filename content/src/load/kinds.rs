//! Requests for what is drawn.

use std::sync::Arc;

use super::{Request, Source};
use crate::files::extension;
use crate::import::{ImportOptions, Imported, import};
use crate::material::{LoadedMaterial, OwnSemantics};
use crate::sheet::{self, LoadedSheet};
use crate::{Error, Result, images};

/// A model, level or map, through the cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoadModel {
    /// The file.
    pub path: String,
    /// How to import it.
    pub options: ImportOptions,
}

/// The material file at a path, which may use a game's own semantics.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoadMaterial(pub String, pub OwnSemantics);

/// The sprite sheet or image at a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoadSheet(pub String);

impl Request for LoadModel {
    type Output = Imported;

    fn read(&self, source: &Source) -> Result<Imported> {
        source.cache.import(source, &self.path, &self.options, source.progress)
    }

    fn reread(&self, source: &Source, old: &Imported, changed: &[String]) -> Result<Imported> {
        let only_images = changed.iter().all(|path| images::EXTENSIONS.contains(&extension(path).as_str()));
        let repainted = if only_images { self.repaint(source, old, changed)? } else { None };
        let new = repainted.map_or_else(|| self.read(source), Ok)?;
        no_worse(&self.path, changed, &old.warnings, &new.warnings).map(|()| new)
    }
}

impl LoadModel {
    /// A level with new textures on its old geometry and light, unless the new ones would shape it differently.
    fn repaint(&self, source: &Source, old: &Imported, changed: &[String]) -> Result<Option<Imported>> {
        let mut textures = old.model.textures.clone();
        if extension(&self.path) == "map" {
            for path in changed {
                let Some(&(_, index)) = old.images.iter().find(|(image, _)| image == path) else { return Ok(None) };
                // A twin may be another material's copy of the same file.
                if old.model.textures.iter().filter(|&other| *other == old.model.textures[index as usize]).count() > 1 {
                    return Ok(None);
                }
                let (new, old) = (images::read(source, path)?, &mut textures[index as usize]);
                if (new.width(), new.height(), new.is_opaque()) != (old.width(), old.height(), old.is_opaque()) {
                    return Ok(None);
                }
                *old = Arc::new(new);
            }
        } else if self.options.level {
            let bare =
                import(source, &self.path, &ImportOptions { level: false, ..self.options.clone() }, source.progress)?;
            no_worse(&self.path, changed, &old.warnings, &bare.warnings)?;
            if (&bare.model.materials, bare.model.textures.len()) != (&old.model.materials, textures.len()) {
                return Ok(None);
            }
            textures = bare.model.textures;
        } else {
            return Ok(None);
        }
        let mut new = old.clone();
        new.model.textures = textures;
        Ok(Some(new))
    }
}

impl Request for LoadMaterial {
    type Output = LoadedMaterial;

    fn read(&self, source: &Source) -> Result<LoadedMaterial> {
        self.1.read(source, &self.0)
    }

    fn reread(&self, source: &Source, old: &LoadedMaterial, changed: &[String]) -> Result<LoadedMaterial> {
        self.read(source).and_then(|new| no_worse(&self.0, changed, &old.warnings, &new.warnings).map(|()| new))
    }
}

impl Request for LoadSheet {
    type Output = LoadedSheet;

    fn read(&self, source: &Source) -> Result<LoadedSheet> {
        sheet::read(source, &self.0)
    }

    fn reread(&self, source: &Source, old: &LoadedSheet, changed: &[String]) -> Result<LoadedSheet> {
        self.read(source).and_then(|new| no_worse(&self.0, changed, &old.warnings, &new.warnings).map(|()| new))
    }
}

/// A reader gets around a lost texture with a stand-in and a warning, but the last good texture is the better one. A
/// warning counts as an error, then, if it is new and the file at `path` itself was not edited.
fn no_worse(path: &str, changed: &[String], old: &[Error], new: &[Error]) -> Result<()> {
    let is_new = |warning: &&Error| old.iter().all(|known| known.message != warning.message);
    let warning = new.iter().find(is_new).filter(|_| changed.iter().all(|other| other != path));
    warning.map_or(Ok(()), |warning| Err(warning.clone()))
}
