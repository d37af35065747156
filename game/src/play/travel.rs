//! Beginning a game, and going from scene to scene.

use wobble_content::{Error, Result};
use wobble_core::data::Topic;
use wobble_core::logic::{Cause, Signal};
use wobble_core::math::Rng;
use wobble_core::world::{Billboard, Changes, Environment, Id, Stage, State, Visual};

use super::Game;
use super::project::all_of;
use super::replay::Event;
use super::scenery::Scenery;

impl Game {
    /// Begins again from the first scene.
    pub fn new_game(&mut self) -> Result<()> {
        self.begin()?;
        self.hush();
        self.settle();
        self.record_event(|| Event::NewGame);
        Ok(())
    }

    pub(super) fn begin(&mut self) -> Result<()> {
        let manifest = self.project.manifest.clone();
        let mut state = State { store: manifest.keys.clone(), rng: Rng::new(manifest.seed), ..State::default() };
        manifest.inventory.iter().for_each(|item| state.inventory.add(item, 1));
        self.enter(&self.project.first_scene()?, state, None)?;
        (self.away, self.checkpoint, self.ending) = Default::default();
        self.resume_story(None);
        self.rehash_past();
        self.place_player(None, true);
        ["new_game", "start", "arrive"].into_iter().for_each(|name| self.world.signal(Signal::named(name)));
        Ok(())
    }

    /// Makes `path` the scene that is played, with `changes` laid over it. An error leaves everything as it was.
    pub(super) fn enter(&mut self, path: &str, state: State, changes: Option<&Changes>) -> Result<()> {
        if path != self.scenery.path {
            let mut scenery = Scenery::load(&mut self.project, path, &mut self.assets)?;
            let loaded = all_of(&scenery.errors);
            if loaded.is_ok() {
                scenery.warnings.iter().for_each(|warning| self.note(warning.clone()));
                std::mem::swap(&mut scenery, &mut self.scenery);
            }
            scenery.kit.release(&mut self.assets);
            self.tidy();
            loaded?;
        }
        self.take_world_problems();
        self.world = self.scenery.world(state);
        changes.iter().for_each(|changes| self.world.restore(changes));
        self.load_newly_named();
        self.world.refresh_space();
        Ok(())
    }

    pub(super) fn change_scene(&mut self, path: &str, entrance: Option<&str>) -> Result<()> {
        let from = self.scenery.path.clone();
        let mut left = self.world.changes().map_err(|message| Error::new(&from, message))?;
        let luggage = left.take_luggage();
        let remembered = if path == from { Some(left.clone()) } else { self.away.get(path).cloned() };
        self.enter(path, self.world.state.clone(), remembered.as_ref())?;
        self.away.insert(from, left);
        self.away.remove(path);
        self.rehash_past();
        self.world.restore(&luggage);
        self.place_player(entrance, remembered.is_none());
        ["start", "arrive"][usize::from(remembered.is_some())..]
            .iter()
            .for_each(|name| self.world.signal(Signal::named(*name)));
        Ok(())
    }

    /// Puts the player at `entrance`, or on a first visit at the entity called `spawn`, and the camera with them.
    pub(super) fn place_player(&mut self, entrance: Option<&str>, first_visit: bool) {
        let world = &mut self.world;
        let named = entrance.and_then(|name| {
            let file = self.scenery.path.as_str().into();
            world.target(name, Cause::default()).map_err(|message| world.report(&file, 0, message)).ok()
        });
        let usual = || world.find("spawn").chain(world.find("info_player_deathmatch")).next().filter(|_| first_visit);
        if let (Some(player), Some(place)) = (world.player(), named.or_else(usual)) {
            world.teleport(player, world.position(place), Some(world.yaw(place)));
        }
        world.run_stage(Stage::Camera);
    }

    /// Loads the files that rules have named in ways that could not be foreseen, before the next tick needs them.
    pub(super) fn load_newly_named(&mut self) {
        let (kit, mut missing) = (&self.scenery.kit, Vec::new());
        let mut look = |topic, name: &str| missing.extend((!kit.knows(topic, name)).then(|| (topic, name.to_owned())));
        for visual in self.world.ecs.query_mut::<&Visual>() {
            look(Topic::Model, &visual.file);
            visual.material.iter().for_each(|name| look(Topic::Material, name));
        }
        self.world.ecs.query_mut::<&Billboard>().into_iter().for_each(|sprite| look(Topic::Sheet, &sprite.sheet));
        self.world
            .ecs
            .query_mut::<&Environment>()
            .into_iter()
            .flat_map(|own| &own.sky_box)
            .for_each(|name| look(Topic::Sky, name));
        self.load_named(missing);
    }

    /// Loads those of the files that the scene does not have yet.
    pub(super) fn load_named(&mut self, mut missing: Vec<(Topic, String)>) {
        let kit = &mut self.scenery.kit;
        // Many entities may name one file, and a search for a missing one lists folders.
        let mut seen = std::collections::BTreeSet::new();
        missing.retain(|(topic, name)| !kit.knows(*topic, name) && seen.insert((*topic, name.clone())));
        if missing.is_empty() {
            return;
        }
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        for (topic, name) in missing {
            // First, so that a file which appears between the two searches is not lost.
            let lookout = self.project.look_out_for(&self.scenery.path, &name);
            if let Err(message) = kit.want(&mut self.project, &self.scenery.path, topic, &name) {
                errors.push(Error::new(self.project.files().label(&self.scenery.path), message));
                kit.missed.insert(name, lookout);
            }
        }
        kit.make(&mut self.assets, &mut errors, &mut warnings);
        self.world.models = kit.measured();
        errors.into_iter().chain(warnings).for_each(|problem| self.note(problem));
    }

    pub(super) fn rehash_past(&mut self) {
        self.past_hash = Id::of(&(&self.away, &self.checkpoint)).0;
    }
}
