//! The comfort setting: levels drawn from a finer cut. The simulation keeps the usual one, and so its hashes.

use wobble_content::files::extension;
use wobble_content::import::ImportOptions;
use wobble_content::load::LoadModel;
use wobble_core::model::Figure;

use super::Game;
use super::kit::Held;

impl Game {
    /// Draws levels with edges half as long, so that their textures swim less. The finer cut is made in the
    /// background, and shows once it is ready.
    pub fn set_comfort(&mut self, on: bool) {
        self.comfort = on;
    }

    /// Brings the kit's finer levels in line with the setting.
    pub(super) fn refine_levels(&mut self) {
        let kit = &mut self.scenery.kit;
        if !self.comfort {
            return kit.release_finer(&mut self.assets);
        }
        for (name, usual) in &kit.models.0 {
            let LoadModel { path, options } = usual.handle.request();
            if (options.level || extension(path) == "map") && !kit.finer.0.contains_key(name) {
                let options = ImportOptions { finer: true, ..options.clone() };
                let handle = self.project.loader.load(LoadModel { path: path.clone(), options });
                kit.finer.0.insert(name.clone(), Held { handle, made: None });
            }
        }
        for held in kit.finer.0.values_mut().filter(|held| held.made.is_none()) {
            held.made = held.handle.get().map(|imported| Figure::new(imported.model.clone(), &mut self.assets));
        }
    }
}
