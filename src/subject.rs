//! A model, map or scene opened to be looked at: what `render`, `view`, `conform` and `bench` draw.

use std::path::Path;

use wobble_content::files::Folder;
use wobble_content::import::{ImportOptions, Progress, import};
use wobble_content::{Error, Result};
use wobble_core::asset::Assets;
use wobble_core::math::{Aabb, Angle, Vec3};
use wobble_core::model::{Appearance, Figure};
use wobble_core::picture::{Camera, Shot, Size};

/// A file's content, ready to draw from any camera.
pub struct Subject {
    /// What its shots name.
    pub assets: Assets,
    /// A box around it.
    pub bounds: Aabb,
    /// Problems that a stand-in or an omission got around.
    pub warnings: Vec<Error>,
    figure: Figure,
}

impl Subject {
    /// Reads `file`.
    pub fn open(file: &Path, options: &ImportOptions, progress: Progress) -> Result<Self> {
        let (folder, path) = Folder::holding(file)?;
        let imported = import(&folder, &path, options, progress)?;
        let (mut assets, bounds) = (Assets::default(), imported.model.bounds());
        let figure = Figure::new(imported.model, &mut assets);
        Ok(Self { assets, bounds, warnings: imported.warnings, figure })
    }

    /// The camera that shows it best when the user names none.
    pub fn default_camera(&self, size: Size) -> Camera {
        Camera::turned(Vec3::ZERO, Angle::degrees(30), Angle::degrees(-20)).framing(&self.bounds, size)
    }

    /// Fills `shot` with the subject as it is at `shot.tick`. The shot's size and camera stay.
    pub fn show(&mut self, shot: &mut Shot) {
        shot.clear();
        self.figure.show(shot, &Appearance::default());
    }
}
