//! [`Game`]: input in; pictures, sound and hashes out.

mod audio;
mod check;
mod comfort;
mod console;
mod kit;
mod pack;
mod project;
mod reload;
mod replay;
mod save;
mod scenery;
mod shadow;
mod show;
mod talk;
mod travel;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wobble_content::cache::Cache;
use wobble_content::files::Files;
use wobble_content::load::Step;
use wobble_content::manifest::Manifest;
use wobble_content::scene::problem_in;
use wobble_content::{Error, Result};
use wobble_core::asset::Assets;
use wobble_core::input::{Button, Input};
use wobble_core::logic::Action;
use wobble_core::picture::{Image, Semantics, Shot, Size};
use wobble_core::world::requests::{ChangeScene, EndGame, StartStory};
use wobble_core::world::{Changes, Id, Plan, Registry, State, World};

use audio::Audio;
pub use check::{Cost, Findings, check};
pub use pack::plan_pack;
pub use project::find_game;
pub use replay::{Divergence, Playback, Replay};
pub use save::Save;

use crate::panels::Font;
use crate::sound::Mixer;
use project::{Project, all_of};
use save::Snapshot;
use scenery::Scenery;
use talk::Talk;

/// The most rounds of actions and signals that may follow from one tick, as when a scene leads straight to another.
const MAX_ROUNDS: usize = 64;
/// The most problems that are kept until someone takes them.
const MAX_PROBLEMS: usize = 200;

/// Draws a picture for the console's `screenshot`.
pub type Photographer = Box<dyn FnMut(&Shot, &Assets) -> std::result::Result<Image, String>>;

/// Shows a slow step while a game waits for it, and returns whether the player still wants to.
pub type LoadingScreen = Rc<dyn Fn(&Step) -> bool>;

/// How to open a game.
#[derive(Clone)]
pub struct Options {
    /// The components, actions and systems; add the game's own to the standard ones.
    pub registry: Registry,
    /// What material files may bind; add the game's own providers to the standard ones.
    pub semantics: Semantics,
    /// Where imported and baked files are kept between runs.
    pub cache: Cache,
    /// A scene or map to start in, in place of the game's first. With one, `game.toml` may be missing.
    pub scene: Option<String>,
    /// What to call while the game waits for a download or a bake.
    pub loading_screen: Option<LoadingScreen>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            registry: Registry::standard(),
            semantics: Semantics::default(),
            cache: Cache::none(),
            scene: None,
            loading_screen: None,
        }
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// The ending's name.
    pub title: String,
    /// What shows under it.
    pub text: String,
    /// Ticks since it came.
    pub ticks: u32,
}

/// A running game. The same files and inputs give the same hashes and pictures on every machine.
pub struct Game {
    project: Project,
    scenery: Scenery,
    world: World,
    /// What play has done to each scene that the player has left.
    away: BTreeMap<String, Changes>,
    checkpoint: Option<Box<Snapshot>>,
    /// A hash of `away` and `checkpoint`, which seldom change.
    past_hash: u64,
    ending: Option<Ending>,
    talk: Option<Talk>,
    /// How often the story has moved on, for the console to tell when it does.
    story_steps: u64,
    assets: Assets,
    font: Font,
    /// The picture of a blob shadow.
    disc: wobble_core::asset::TextureId,
    /// The size of the last picture.
    size: Size,
    comfort: bool,
    mixer: Mixer,
    audio: Audio,
    problems: Vec<Error>,
    checkpoints_reached: u64,
    /// Whether nothing has happened since the game began.
    untouched: bool,
    recording: Option<Replay>,
    photographer: Option<Photographer>,
    reload: reload::Reload,
}

/// What has to wait until every other action of the tick is done.
#[derive(Default)]
struct Later {
    checkpoint: bool,
    departure: Option<Action>,
}

impl Game {
    /// Opens the game whose `game.toml` is at the root of `files`, and begins it.
    ///
    /// Any mistake in that file or the first scene is an error, which lists the next few too.
    pub fn open(files: Arc<dyn Files>, options: Options) -> Result<Self> {
        let mut game = Self::with_empty_world(files, options)?;
        game.new_game()?;
        game.untouched = true;
        Ok(game)
    }

    /// Opens a game only to look at its first scene, as its files have it: no rule has run.
    pub fn preview(files: Arc<dyn Files>, options: Options) -> Result<Self> {
        let mut game = Self::with_empty_world(files, options)?;
        game.world = game.scenery.world(State::default());
        game.place_player(None, true);
        Ok(game)
    }

    /// Loads the first scene, and leaves it to the caller to enter it.
    fn with_empty_world(files: Arc<dyn Files>, options: Options) -> Result<Self> {
        let mut project = Project::open(files, &options)?;
        let mut assets = Assets { semantics: options.semantics, ..Assets::default() };
        all_of(&project.errors)?;
        let path = project.first_scene()?;
        let scenery = Scenery::load(&mut project, &path, &mut assets)?;
        all_of(&scenery.errors)?;
        Ok(Self {
            world: World::new(scenery.library.clone(), &Plan::default(), State::default()),
            problems: scenery.warnings.clone(),
            project,
            scenery,
            away: BTreeMap::new(),
            checkpoint: None,
            past_hash: 0,
            ending: None,
            talk: None,
            story_steps: 0,
            disc: shadow::disc(&mut assets),
            assets,
            font: Font::default(),
            size: Size::default(),
            comfort: false,
            mixer: Mixer::default(),
            audio: Audio::default(),
            checkpoints_reached: 0,
            untouched: false,
            recording: None,
            photographer: None,
            reload: Default::default(),
        })
    }

    /// Advances by 1/60 of a second.
    pub fn tick(&mut self, input: Input) {
        self.untouched = false;
        match &mut self.ending {
            Some(ending) => ending.ticks = ending.ticks.saturating_add(1),
            None => {
                let confirm = input.held.since(self.world.state.held).has(Button::Use);
                self.world.step(input);
                self.read_on(input, confirm);
                self.settle();
            }
        }
        self.record_tick(input);
    }

    /// Carries out the actions that wait in the world's outbox, and whatever follows from them.
    fn settle(&mut self) {
        let mut later = Later::default();
        for round in 0.. {
            self.world.dispatch();
            let actions = std::mem::take(&mut self.world.outbox);
            if actions.is_empty() && std::mem::take(&mut later.checkpoint) {
                self.reach_checkpoint();
            }
            if round == MAX_ROUNDS {
                let file = self.scenery.path.as_str().into();
                self.world.report(&file, 0, "scenes or stories lead to one another without end");
                break;
            } else if !actions.is_empty() {
                actions
                    .into_iter()
                    .for_each(|action| self.attempt(action, |game, action| game.consume(action, &mut later)));
            } else if let Some(departure) = later.departure.take() {
                self.attempt(departure, Self::depart);
            } else {
                break;
            }
        }
        self.load_newly_named();
        self.follow_with_sound();
        self.take_world_problems();
    }

    fn attempt(&mut self, action: Action, run: impl FnOnce(&mut Self, &Action) -> std::result::Result<(), String>) {
        if let Err(message) = run(self, &action) {
            self.world.report(&action.file, action.arguments.line, format!("{}: {message}", action.name));
        }
    }

    /// Hands one action to the subsystem that it is for.
    fn consume(&mut self, action: &Action, later: &mut Later) -> std::result::Result<(), String> {
        match action.name.as_str() {
            "change_scene" | "restart" => later.departure = Some(action.clone()),
            "checkpoint" => later.checkpoint = true,
            "play_sound" => self.play_sound(action)?,
            "start_story" => self.start_story(&action.read::<StartStory>()?.knot, action.cause)?,
            "end_game" => {
                let EndGame { title, text } = action.read()?;
                let title = if title.is_empty() { "The End".to_owned() } else { title };
                self.ending.get_or_insert(Ending { title, text, ticks: 0 });
                self.stop_story();
            }
            _ => {}
        }
        Ok(())
    }

    fn depart(&mut self, action: &Action) -> std::result::Result<(), String> {
        if action.name == "restart" {
            return self.restart().map_err(|error| error.to_string());
        }
        let ChangeScene { scene, at } = action.read()?;
        let path = self.project.locate(&self.scenery.path, &scene);
        let arrived = path.and_then(|path| self.change_scene(&path, at.as_deref()).map_err(|error| error.to_string()));
        if arrived.is_err() {
            // An exit fades out and takes the controls, and counts on the next scene to undo that.
            (self.world.state.input_locked, self.world.state.fade) = Default::default();
        }
        arrived
    }

    fn take_world_problems(&mut self) {
        for mut problem in std::mem::take(&mut self.world.problems) {
            if problem.file.is_empty() {
                problem.file = self.scenery.path.as_str().into();
            }
            self.note(problem_in(self.project.files(), &problem));
        }
    }

    fn note(&mut self, problem: Error) {
        if self.problems.len() < MAX_PROBLEMS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Takes the warnings about the game's files, and what has gone wrong in its rules, since the last call.
    pub fn take_problems(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.problems)
    }

    /// A hash of everything that a save holds.
    pub fn state_hash(&self) -> u64 {
        Id::of(&(
            self.world.hash(),
            &self.scenery.path,
            self.past_hash,
            &self.ending,
            self.talk.as_ref().map(Talk::hash),
        ))
        .0
    }

    /// What `game.toml` says.
    pub fn manifest(&self) -> &Manifest {
        &self.project.manifest
    }

    /// The URL of its pack, if it is downloaded.
    pub fn url(&self) -> Option<&str> {
        self.project.files().url()
    }

    /// The file of the scene that is being played.
    pub fn scene(&self) -> &str {
        &self.scenery.path
    }

    /// The scene that is being played.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The scene that is being played, to change. A recording does not hold such changes.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// How the game ended, if it has. From then on ticks change nothing else.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// How many checkpoints were reached since the game was opened, so that a front end can save at each.
    pub fn checkpoints_reached(&self) -> u64 {
        self.checkpoints_reached
    }

    /// What the game's shots name.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Where its sound comes out.
    pub fn mixer(&self) -> &Mixer {
        &self.mixer
    }
}
