//! The files that a subject is read from, kept so that it can follow them when they are saved.

use std::path::Path;
use std::sync::Arc;

use wobble_content::cache::Cache;
use wobble_content::files::{Folder, extension};
use wobble_content::import::{ImportOptions, Imported, Progress};
use wobble_content::kind::Kind;
use wobble_content::load::{Handle, LoadMaterial, LoadModel, LoadSheet, Loader, Request, Step};
use wobble_content::{Error, Result};

use super::{Content, Subject, preview};

#[derive(Default)]
pub struct Origin {
    /// A material may be in another folder than its model.
    loaders: Vec<(Loader, Folder)>,
    sheet: Option<Handle<LoadSheet>>,
    /// Without a model or a sheet, the material is shown on a preview.
    model: Option<Handle<LoadModel>>,
    material: Option<Handle<LoadMaterial>>,
}

impl Origin {
    pub fn open(
        file: &Path,
        kind: Kind,
        material: Option<&Path>,
        options: &ImportOptions,
        progress: Progress,
    ) -> Result<Self> {
        let ((folder, path), mut origin) = (Folder::holding(file)?, Self::default());
        match kind {
            Kind::Image | Kind::Sheet if material.is_some() => {
                return Err(Error::new(file.display().to_string(), "sprites take no material"));
            }
            Kind::Image | Kind::Sheet => origin.sheet = Some(origin.load(folder, LoadSheet(path), progress)),
            Kind::Material if material.is_none() => {
                origin.material = Some(origin.load(folder, LoadMaterial(path, Default::default()), progress));
            }
            Kind::Material => {}
            _ => {
                let request = LoadModel { path, options: ImportOptions { fit: true, ..options.clone() } };
                origin.model = Some(origin.load(folder, request, progress));
            }
        }
        if let Some((folder, path)) = material.map(Folder::holding).transpose()? {
            origin.material = Some(origin.load(folder, LoadMaterial(path, Default::default()), progress));
        }
        Ok(origin)
    }

    /// The subject as its files last were in good order.
    pub fn build(&self) -> Result<Subject> {
        if let Some(sheet) = &self.sheet {
            return Ok(Subject::of_sheet(Arc::unwrap_or_clone(sheet.wait()?)));
        }
        let mut imported = match &self.model {
            Some(model) => Arc::unwrap_or_clone(model.wait()?),
            None => Imported { model: preview::model(), ..Imported::default() },
        };
        if let Some(material) = self.material.as_ref().map(Handle::wait).transpose()? {
            material.apply_to(&mut imported.model);
            imported.warnings.extend_from_slice(&material.warnings);
        }
        let request = self.model.as_ref().map(Handle::request);
        Ok(Subject::of_model(
            imported,
            request.is_some_and(|model| model.options.level || extension(&model.path) == "map"),
        ))
    }

    fn load<R: Request>(&mut self, folder: Folder, request: R, progress: Progress) -> Handle<R> {
        let mut loader = Loader::new(Arc::new(folder.clone()), Cache::user());
        let handle = loader.load_now(request, progress);
        self.loaders.push((loader, folder));
        handle
    }
}

impl Subject {
    /// Has [`Subject::update`] notice when its files are saved.
    pub fn watch(&mut self) -> Result<()> {
        if let Content::Scene(game) = &mut self.content {
            return game.watch();
        }
        self.origin.loaders.iter_mut().try_for_each(|(loader, folder)| loader.watch(folder.clone()))
    }

    /// Call between frames. Swaps in what has been saved, and returns whether the subject has changed. Its clip, its
    /// fog and a sky that the caller chose stay.
    pub fn update(&mut self) -> bool {
        if let Content::Scene(game) = &mut self.content {
            let news = game.update();
            if news {
                self.follow_scene();
            }
            return news;
        }
        let news = self.origin.loaders.iter_mut().fold(false, |news, (loader, _)| loader.update() | news);
        let Some(mut new) = (news && self.errors().is_empty()).then(|| self.origin.build().ok()).flatten() else {
            return false;
        };
        if let Some((clip, time)) = &self.playing {
            // If the clip has gone, the model stands at rest.
            new.play(clip.as_deref(), *time).ok();
        }
        let sky = if self.sky == self.own_sky { new.sky } else { self.sky };
        *self = Self { sky, fog: self.fog, origin: std::mem::take(&mut self.origin), ..new };
        true
    }

    /// What is wrong with the files that were saved last. Until they are mended, their last good version shows.
    pub fn errors(&self) -> Vec<Error> {
        if let Content::Scene(game) = &self.content {
            return game.errors();
        }
        self.origin.loaders.iter().flat_map(|(loader, _)| loader.errors()).collect()
    }

    /// The slow step of a reload that is under way.
    pub fn progress(&self) -> Option<Step> {
        if let Content::Scene(game) = &self.content {
            return game.progress();
        }
        self.origin.loaders.iter().find_map(|(loader, _)| loader.progress())
    }
}
