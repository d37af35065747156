//! The models, sheets, materials, skies and sounds of one scene, by the names that its files call them.

use std::collections::BTreeMap;
use std::sync::Arc;

use wobble_content::load::{Handle, LoadMaterial, LoadModel, LoadSheet, Request, Source};
use wobble_content::material::OwnSemantics;
use wobble_content::sound::Sound;
use wobble_content::story::Script;
use wobble_content::{Error, Result, sheet, sky};
use wobble_core::asset::{Assets, MaterialId, Texture, TextureId};
use wobble_core::data::Topic;
use wobble_core::model::Figure;
use wobble_core::picture::SkyBox;
use wobble_core::world::Shape;

use super::project::{Lookout, Project};
use crate::panels::Picture;

macro_rules! requests {
    ($($name:ident => $output:ty = $read:path,)*) => {$(
        #[derive(PartialEq, Eq, Hash)]
        pub(crate) struct $name(pub String);

        impl Request for $name {
            type Output = $output;

            fn read(&self, source: &Source) -> Result<$output> {
                $read(source, &self.0)
            }
        }
    )*};
}

requests! {
    LoadSky => Vec<Arc<Texture>> = sky::read,
    LoadSound => Sound = Sound::load,
    LoadScript => Script = Script::load,
}

/// A file, and what was made of it once it had loaded.
pub(crate) struct Held<R: Request, T> {
    pub handle: Handle<R>,
    pub made: Option<T>,
}

/// The files of one kind by name.
pub(crate) struct Shelf<R: Request, T>(pub BTreeMap<String, Held<R, T>>);

impl<R: Request, T> Shelf<R, T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(name)?.made.as_ref()
    }

    fn want(&mut self, name: &str, handle: Handle<R>) {
        self.0.insert(name.to_owned(), Held { handle, made: None });
    }

    fn make(&mut self, errors: &mut Vec<Error>, mut make: impl FnMut(Arc<R::Output>) -> T) {
        for held in self.0.values_mut().filter(|held| held.made.is_none()) {
            held.made = held.handle.wait().map(&mut make).map_err(|error| errors.push(error)).ok();
        }
    }
}

impl<R: Request, T> Default for Shelf<R, T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

#[derive(Default)]
pub(crate) struct Kit {
    pub models: Shelf<LoadModel, (Figure, Arc<Shape>)>,
    /// The levels among the models, cut finer for the comfort setting.
    pub finer: Shelf<LoadModel, Figure>,
    pub sheets: Shelf<LoadSheet, (Arc<sheet::LoadedSheet>, TextureId)>,
    pub materials: Shelf<LoadMaterial, MaterialId>,
    pub skies: Shelf<LoadSky, SkyBox>,
    pub sounds: Shelf<LoadSound, Arc<Sound>>,
    /// The names that came up in play and are no file's. One that appears causes a reload, which makes a new kit.
    pub missed: BTreeMap<String, Handle<Lookout>>,
}

impl Kit {
    /// Whether there is nothing more to ask for under `name`.
    pub fn knows(&self, topic: Topic, name: &str) -> bool {
        self.has_asked_for(topic, name) || self.missed.contains_key(name)
    }

    fn has_asked_for(&self, topic: Topic, name: &str) -> bool {
        match topic {
            _ if name.is_empty() => true,
            Topic::Model | Topic::Level => self.models.0.contains_key(name),
            Topic::Sheet => self.sheets.0.contains_key(name),
            Topic::Material => self.materials.0.contains_key(name),
            Topic::Sky => self.skies.0.contains_key(name),
            Topic::Sound | Topic::Music => self.sounds.0.contains_key(name),
            _ => true,
        }
    }

    /// Starts to load a file that is named in `scene`, if it is of a kind that the kit holds.
    pub fn want(
        &mut self,
        project: &mut Project,
        scene: &str,
        topic: Topic,
        name: &str,
    ) -> std::result::Result<(), String> {
        if self.has_asked_for(topic, name) {
            return Ok(());
        }
        let path = project.locate(scene, name)?;
        let (loader, semantics) = (&mut project.loader, OwnSemantics::of(&project.options.semantics));
        match topic {
            Topic::Sheet => self.sheets.want(name, loader.load(LoadSheet(path))),
            Topic::Material => self.materials.want(name, loader.load(LoadMaterial(path, semantics))),
            Topic::Sky => self.skies.want(name, loader.load(LoadSky(path))),
            Topic::Sound | Topic::Music => self.sounds.want(name, loader.load(LoadSound(path))),
            _ => {
                let given = project.manifest.import.get(name).or(project.manifest.import.get(&path));
                let mut options = given.cloned().unwrap_or_default();
                options.level |= topic == Topic::Level;
                options.semantics = semantics;
                self.models.want(name, loader.load(LoadModel { path, options }));
            }
        }
        Ok(())
    }

    /// Waits for all that was wanted, and adds it to `assets`.
    pub fn make(&mut self, assets: &mut Assets, errors: &mut Vec<Error>, warnings: &mut Vec<Error>) {
        self.models.make(errors, |imported| {
            warnings.extend_from_slice(&imported.warnings);
            let model = Arc::new(imported.model.clone());
            (Figure::new(model.clone(), assets), Arc::new(Shape::new(model)))
        });
        self.sheets.make(errors, |loaded| {
            warnings.extend_from_slice(&loaded.warnings);
            let texture = assets.textures.add(loaded.texture.clone());
            (loaded, texture)
        });
        self.materials.make(errors, |loaded| {
            warnings.extend_from_slice(&loaded.warnings);
            loaded.add_to(assets)
        });
        self.sounds.make(errors, |sound| sound);
        self.skies.make(errors, |faces| SkyBox {
            faces: std::array::from_fn(|face| assets.textures.add(faces[face].clone())),
        });
    }

    /// The models as the simulation needs them.
    pub fn measured(&self) -> BTreeMap<String, Arc<Shape>> {
        self.models.0.iter().filter_map(|(name, held)| Some((name.clone(), held.made.as_ref()?.1.clone()))).collect()
    }

    /// The first frame of a sheet, as a portrait or an icon.
    pub fn picture(&self, name: &str) -> Option<Picture> {
        let (loaded, texture) = self.sheets.get(name)?;
        Some(Picture { texture: *texture, rect: loaded.sheet.frames.first()?.rect })
    }

    pub fn release_finer(&mut self, assets: &mut Assets) {
        std::mem::take(&mut self.finer.0)
            .into_values()
            .filter_map(|held| held.made)
            .for_each(|figure| figure.remove(assets));
    }

    /// Takes everything out of `assets` again.
    pub fn release(mut self, assets: &mut Assets) {
        self.release_finer(assets);
        self.models.0.into_values().filter_map(|held| held.made).for_each(|(figure, _)| figure.remove(assets));
        let mut textures: Vec<_> = self.sheets.0.into_values().filter_map(|held| Some(held.made?.1)).collect();
        textures.extend(self.skies.0.into_values().filter_map(|held| held.made).flat_map(|sky| sky.faces));
        for material in self.materials.0.into_values().filter_map(|held| assets.materials.remove(held.made?)) {
            textures.extend(material.maps.iter().flatten());
        }
        textures.into_iter().for_each(|texture| drop(assets.textures.remove(texture)));
    }
}
