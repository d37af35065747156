//! A model, map or scene opened to be looked at: what `render`, `view`, `conform` and `bench` draw.

mod model;
mod viewpoint;

use std::path::Path;

use wobble_content::cache::Cache;
use wobble_content::files::{Folder, extension};
use wobble_content::import::{Fit, ImportOptions, Progress};
use wobble_content::{Error, Result};
use wobble_core::asset::{Assets, Rgb};
use wobble_core::math::{Aabb, Fixed};
use wobble_core::picture::{Camera, Fog, Shot, Size};

use model::ShownModel;
use viewpoint::Viewpoint;

/// A file's content, ready to draw from any camera.
pub struct Subject {
    /// What its shots name.
    pub assets: Assets,
    /// A box around it, in drawn units.
    pub bounds: Aabb,
    /// The map from the file's units to drawn ones. It changes only a model that is huge, tiny or far away.
    pub fit: Fit,
    /// The colour of the background and the fog.
    pub sky: Rgb,
    /// The fog, in drawn units.
    pub fog: Option<Fog>,
    /// Problems that a stand-in or an omission got around.
    pub warnings: Vec<Error>,
    viewpoint: Viewpoint,
    content: Content,
}

enum Content {
    Model(Box<ShownModel>),
}

impl Subject {
    /// Reads `file`.
    pub fn open(file: &Path, options: &ImportOptions, progress: Progress) -> Result<Self> {
        let (folder, path) = Folder::holding(file)?;
        let imported =
            Cache::user().import(&folder, &path, &ImportOptions { fit: true, ..options.clone() }, progress)?;
        let is_level = options.level || extension(&path) == "map";
        let mut assets = Assets::default();
        let (sky, viewpoint) = (model::sky(&imported.model), Viewpoint::of(&imported.model, is_level));
        let shown = ShownModel::new(imported.model, &mut assets);
        let (bounds, content) = (shown.bounds(), Content::Model(Box::new(shown)));
        Ok(Self { assets, bounds, fit: imported.fit, sky, fog: None, warnings: imported.warnings, viewpoint, content })
    }

    /// The camera that shows it best when the user names none.
    pub fn default_camera(&self, size: Size) -> Camera {
        self.default_camera_with(Camera::default(), size)
    }

    /// [`Subject::default_camera`] with the field of view of `lens`.
    pub fn default_camera_with(&self, lens: Camera, size: Size) -> Camera {
        match self.viewpoint {
            Viewpoint::Inside(camera) => Camera { fov: lens.fov, ..camera },
            Viewpoint::Outside(orientation) => Camera { orientation, ..lens }.framing(&self.bounds, size),
        }
    }

    /// The camera at `eye` that looks at `target`, both in the file's units.
    pub fn camera(&self, eye: [f64; 3], target: [f64; 3]) -> std::result::Result<Camera, String> {
        viewpoint::aimed(&self.fit, &self.bounds, eye, target)
    }

    /// Plays a clip, by name or number, from `time` seconds at tick 0. Without a name it is the first one.
    pub fn play(&mut self, clip: Option<&str>, time: Fixed) -> std::result::Result<(), String> {
        match &mut self.content {
            Content::Model(model) => {
                model.play(clip, time)?;
                self.bounds = model.bounds();
            }
        }
        Ok(())
    }

    /// Fills `shot` with the subject as it is at `shot.tick`. The shot's size and camera stay.
    pub fn show(&mut self, shot: &mut Shot) {
        shot.clear();
        (shot.sky, shot.fog) = (self.sky, self.fog);
        match &mut self.content {
            Content::Model(model) => model.show(shot),
        }
    }
}
