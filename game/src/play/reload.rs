//! Swaps saved files into a running game.
//!
//! The scene is built again from its files, of which only the saved ones are read again, and what play has done is laid
//! over it as a save would be. So every kind of file reloads in the one way, and dependants need no care.

use std::collections::BTreeSet;
use std::mem::swap;

use wobble_content::load::{Keep, Step};
use wobble_content::{Error, Result};
use wobble_core::asset::Assets;
use wobble_core::world::Stage;

use super::Game;
use super::project::{Project, all_of};
use super::scenery::Scenery;

#[derive(Default)]
pub(super) struct Reload {
    /// Whether the files on disk are followed.
    watching: bool,
    /// Whether a file has been read again since the scene was built.
    stale: bool,
    /// Why the last reload failed, and all that it had loaded or missed, since mending one of those may cure it.
    failure: Option<(Error, Keep)>,
}

impl Game {
    /// Has [`Game::update`] notice saved files, if the game's files are a folder on disk.
    pub fn watch(&mut self) -> Result<()> {
        let Some(folder) = self.project.files().folder().cloned() else { return Ok(()) };
        self.reload.watching = true;
        self.project.loader.watch(folder)
    }

    /// Call between ticks. Swaps in the files that have been saved, and returns whether it did. The game's state and
    /// the player's place stay.
    pub fn update(&mut self) -> bool {
        self.tidy();
        self.reload.watching && self.rebuild_if_stale()
    }

    /// Swaps in, now, every file that has changed, with no need to [`watch`](Game::watch). Returns whether it did.
    pub fn refresh(&mut self) -> bool {
        self.reload.stale |= self.project.loader.refresh();
        self.rebuild_if_stale()
    }

    /// What is wrong with saved files. Until they are mended, their last good version plays.
    pub fn errors(&self) -> Vec<Error> {
        let mut errors = self.project.loader.errors();
        errors.extend(self.reload.failure.iter().map(|(error, _)| error.clone()));
        errors
    }

    /// The slow step of a reload that is under way, such as a bake.
    pub fn progress(&self) -> Option<Step> {
        self.project.loader.progress()
    }

    /// Has `show` called many times a second while the game waits for a download or a bake, as it may in
    /// [`Game::tick`] and [`Game::load`]. If that returns false, downloads are given up.
    pub fn set_loading_screen(&mut self, show: Option<super::LoadingScreen>) {
        self.project.options.loading_screen = show;
    }

    /// Frees the files of scenes that have been left.
    pub(super) fn tidy(&mut self) {
        self.reload.stale |= self.project.loader.update();
    }

    fn rebuild_if_stale(&mut self) -> bool {
        if !std::mem::take(&mut self.reload.stale) {
            return false;
        }
        let result = self.rebuild();
        self.reload.failure = result.err().map(|error| (error, self.project.loader.keep_all()));
        self.reload.failure.is_none()
    }

    fn rebuild(&mut self) -> Result<()> {
        let snapshot = self.snapshot()?;
        let mut project = Project::read(&mut self.project.loader, &self.project.options)?;
        swap(&mut project.loader, &mut self.project.loader);
        let loaded = load_again(&mut project, &self.scenery.path, &mut self.assets);
        let scenery = loaded.inspect_err(|_| swap(&mut project.loader, &mut self.project.loader))?;
        self.project = project;
        let old = std::mem::replace(&mut self.scenery, scenery);
        let known: BTreeSet<_> = old.warnings.iter().map(Error::to_string).collect();
        for warning in self.scenery.warnings.clone().into_iter().filter(|warning| !known.contains(&warning.to_string()))
        {
            self.note(warning);
        }
        old.kit.release(&mut self.assets);
        self.resume(&snapshot)?;
        self.world.run_stage(Stage::Camera);
        self.take_world_problems();
        Ok(())
    }
}

fn load_again(project: &mut Project, path: &str, assets: &mut Assets) -> Result<Scenery> {
    all_of(&project.errors)?;
    let scenery = Scenery::load(project, path, assets)?;
    let Err(error) = all_of(&scenery.errors) else { return Ok(scenery) };
    scenery.kit.release(assets);
    for (_, mention) in &scenery.mentions {
        project.look_out_for(path, &mention.name);
    }
    Err(error)
}
