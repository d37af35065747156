//! A model, map or scene opened to be looked at: what `render`, `view`, `conform` and `bench` draw.

mod model;
mod origin;
mod outline;
mod preview;
mod scene;
mod sheet;
mod viewpoint;

use std::path::Path;

use wobble_content::files::Folder;
use wobble_content::import::{Fit, ImportOptions, Imported, Progress};
use wobble_content::kind::Kind;
use wobble_content::{Error, Result};
use wobble_core::asset::{Assets, Rgb};
use wobble_core::math::{Aabb, Angle, Fixed, Mat3};
use wobble_core::picture::{Camera, Fog, Shot, Size};

use model::ShownModel;
use origin::Origin;
use outline::Outline;
use sheet::ShownSheet;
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
    origin: Origin,
    /// The sky and the fog that its file gives it.
    own_sky: Rgb,
    own_fog: Option<Fog>,
    /// What [`Subject::play`] was last asked for.
    playing: Option<(Option<String>, Fixed)>,
}

enum Content {
    Model(Box<ShownModel>),
    Sheet(Box<ShownSheet>),
    Scene(Box<wobble_game::Game>),
}

impl Subject {
    /// Reads `file`.
    pub fn open(file: &Path, options: &ImportOptions, progress: Progress) -> Result<Self> {
        Self::open_with_material(file, None, options, progress)
    }

    /// Reads `file`, and gives a model the material in another file in place of all of its own.
    pub fn open_with_material(
        file: &Path,
        material: Option<&Path>,
        options: &ImportOptions,
        progress: Progress,
    ) -> Result<Self> {
        let (folder, path) = Folder::holding(file)?;
        match Kind::of(&folder, &path)? {
            Kind::Scene if material.is_some() => {
                Err(Error::new(file.display().to_string(), "a scene's entities name their own materials"))
            }
            Kind::Scene => Self::open_scene(file),
            kind => {
                let origin = Origin::open(file, kind, material, options, progress)?;
                origin.build().map(|subject| Self { origin, ..subject })
            }
        }
    }

    fn new(content: Content, assets: Assets, bounds: Aabb, viewpoint: Viewpoint, sky: Rgb) -> Self {
        Self {
            assets,
            bounds,
            fit: Fit::NONE,
            sky,
            fog: None,
            warnings: Vec::new(),
            viewpoint,
            content,
            origin: Origin::default(),
            own_sky: sky,
            own_fog: None,
            playing: None,
        }
    }

    fn of_model(Imported { model, fit, warnings, .. }: Imported, is_level: bool) -> Self {
        let mut assets = Assets::default();
        let (sky, viewpoint) = (model::sky(&model), Viewpoint::of(&model, is_level));
        let shown = ShownModel::new(model, &mut assets);
        let (bounds, content) = (shown.bounds(), Content::Model(Box::new(shown)));
        Self { fit, warnings, ..Self::new(content, assets, bounds, viewpoint, sky) }
    }

    fn of_sheet(loaded: wobble_content::sheet::LoadedSheet) -> Self {
        let (mut assets, warnings) = (Assets::default(), loaded.warnings.clone());
        let shown = ShownSheet::new(loaded, &mut assets);
        let (bounds, content) = (shown.bounds(), Content::Sheet(Box::new(shown)));
        Self { warnings, ..Self::new(content, assets, bounds, Viewpoint::Outside(Mat3::IDENTITY), model::BACKDROP) }
    }

    /// The camera that shows it best when the user names none.
    pub fn default_camera(&self, size: Size) -> Camera {
        self.default_camera_with(None, size)
    }

    /// [`Subject::default_camera`] with another field of view, if there is one.
    pub fn default_camera_with(&self, fov: Option<Angle>, size: Size) -> Camera {
        let lens = |camera: Camera| Camera { fov: fov.unwrap_or(camera.fov), ..camera };
        match self.viewpoint {
            Viewpoint::Inside(camera) => lens(camera),
            Viewpoint::Outside(orientation) => {
                let camera = lens(Camera { orientation, ..Camera::default() }).framing(&self.bounds, size);
                let Content::Model(model) = &self.content else { return camera };
                let mut outline = Outline::new(camera, self.bounds, size);
                model.visit_vertices(|point| outline.add(point));
                outline.closest_camera()
            }
        }
    }

    /// The camera at `eye` that looks at `target`, both in the file's units.
    pub fn camera(&self, eye: [f64; 3], target: [f64; 3]) -> std::result::Result<Camera, String> {
        viewpoint::aimed(&self.fit, &self.bounds, eye, target)
    }

    /// The names of its clips, in order.
    pub fn clips(&self) -> Vec<String> {
        match &self.content {
            Content::Model(model) => model.clips(),
            Content::Sheet(sheet) => sheet.clips(),
            Content::Scene(_) => Vec::new(),
        }
    }

    /// Plays a clip, by name or number, from `time` seconds at tick 0. Without a name it is the first one.
    pub fn play(&mut self, clip: Option<&str>, time: Fixed) -> std::result::Result<(), String> {
        match &mut self.content {
            Content::Scene(_) if clip.is_some() => return Err("a scene's entities name their own clips".to_owned()),
            Content::Scene(_) => {}
            Content::Model(model) => {
                model.play(clip, time)?;
                self.bounds = model.bounds();
            }
            Content::Sheet(sheet) => {
                sheet.play(clip, time)?;
                self.bounds = sheet.bounds();
            }
        }
        self.playing = Some((clip.map(str::to_owned), time));
        Ok(())
    }

    /// Fills `shot` with the subject as it is at `shot.tick`. The shot's size and camera stay.
    pub fn show(&mut self, shot: &mut Shot) {
        shot.clear();
        match &mut self.content {
            Content::Scene(game) => game.show_scene(shot),
            Content::Model(model) => model.show(shot),
            Content::Sheet(sheet) => sheet.show(shot),
        }
        (shot.sky, shot.fog) = (self.sky, self.fog);
    }
}
