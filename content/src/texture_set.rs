//! Collects the textures of a model or material.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wobble_core::asset::{Texture, TextureId};

use crate::files::{Files, extension};
use crate::images::MAX_MODEL_TEXELS;
use crate::images::{EXTENSIONS, find, read, stand_in};
use crate::{Error, Result};

/// The textures of one model or material, each read once.
#[derive(Default)]
pub(crate) struct TextureSet {
    pub textures: Vec<Arc<Texture>>,
    by_key: FxHashMap<String, TextureId>,
    texels: usize,
}

impl TextureSet {
    /// The texture known as `key`, made at its first use. `label` names the file that needs it.
    pub fn get_or_make(
        &mut self,
        label: &str,
        key: &str,
        make: impl FnOnce(&Self) -> Result<Texture>,
    ) -> Result<TextureId> {
        if let Some(id) = self.known(key) {
            return Ok(id);
        }
        let texture = make(self)?;
        self.texels += texture.texels().len();
        if self.texels > MAX_MODEL_TEXELS {
            return Err(Error::new(label, format!("the textures pass the limit of {MAX_MODEL_TEXELS} texels in all")));
        }
        let id = TextureId::nth(self.textures.len() as u32);
        self.textures.push(Arc::new(texture));
        self.by_key.insert(key.to_owned(), id);
        Ok(id)
    }

    pub fn known(&self, key: &str) -> Option<TextureId> {
        self.by_key.get(key).copied()
    }

    pub fn get(&self, id: TextureId) -> &Texture {
        &self.textures[id.index()]
    }

    /// The image that `reference` in the file `from` names. The inner error, a missing or foreign file, is a warning.
    pub fn load(&mut self, files: &dyn Files, from: &str, reference: &str) -> Result<Result<TextureId>> {
        let path = match find(files, from, reference) {
            Ok(path) => path,
            Err(missing) => return Ok(Err(missing)),
        };
        match self.get_or_make(&files.label(from), &format!("file {path}"), |_| read(files, &path)) {
            Err(_) if !EXTENSIONS.contains(&extension(&path).as_str()) => {
                Ok(Err(Error::new(files.label(from), format!("`{reference}` is not a PNG, TGA, JPEG or WebP image"))))
            }
            result => result.map(Ok),
        }
    }

    /// The files that [`TextureSet::load`] has read, sorted, each with its texture's index.
    pub fn files(&self) -> Vec<(String, u32)> {
        let file = |(key, id): (&String, &TextureId)| Some((key.strip_prefix("file ")?.to_owned(), id.index() as u32));
        let mut files: Vec<_> = self.by_key.iter().filter_map(file).collect();
        files.sort_unstable();
        files
    }

    pub fn stand_in(&mut self, label: &str) -> Result<TextureId> {
        self.get_or_make(label, "stand-in", |_| Ok(stand_in()))
    }

    /// One white texel, for a factor that needs a map to act through.
    pub fn white(&mut self, label: &str) -> Result<TextureId> {
        self.get_or_make(label, "white", |_| Ok(Texture::from_fn(1, 1, |_, _| [255; 4])))
    }
}

/// `base` with each texel changed by `merge`, which also gets the texel of `other` at the same UV.
pub(crate) fn merged(base: &Texture, other: &Texture, merge: impl Fn(u16, u16) -> u16) -> Texture {
    let (width, height) = (base.width().max(other.width()), base.height().max(other.height()));
    let at = |map: &Texture, index: u32| {
        let (x, y) = (index % width * map.width() / width, index / width * map.height() / height);
        map.texels()[(y * map.width() + x) as usize]
    };
    let texels = (0..width * height).map(|index| merge(at(base, index), at(other, index))).collect();
    Texture::new(width, height, texels).expect("each side is that of a texture")
}
