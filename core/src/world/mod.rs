//! One scene while it is played: entities, their components, and the systems and rules that step them.
//!
//! A [`Scene`] is what a file says. It is checked once into a [`Plan`], from which a [`World`] is built. All that play
//! has done to a world since is its [`Changes`], which is what saves hold.

mod actions;
mod changes;
mod components;
mod dispatch;
mod entities;
mod fields;
mod hash;
mod identity;
mod index;
mod interact;
mod motion;
mod physics;
mod placement;
mod plan;
mod prefab;
mod registry;
pub mod requests;
mod scene;
mod scope;
mod scripts;
mod state;
mod waiting;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use hecs::{self, Entity};

pub use changes::Changes;
pub use components::*;
pub use identity::{Id, Identity};
pub use interact::{Door, Item, Talk, Usable};
pub use motion::{Mover, Spin, Timer};
pub use physics::{Actor, Bearing, CameraMode, CameraZone, Collider, Controls, Mood, Player, Rig, Trigger};
pub use placement::Shape;
pub use plan::{Draft, Entry, Plan};
pub use prefab::{Library, Prefab, Problem};
pub use registry::{Component, LineOfSight, Registry, Stage};
pub use scene::{Place, Scene, SceneEntity};
pub use state::{Caption, Fade, State};

use crate::input::{Button, Buttons, Input};
use crate::logic::{Action, Signal};
use crate::math::Fixed;
use crate::picture::Camera;

/// The simulation's rate.
pub const TICKS_PER_SECOND: i32 = 60;

/// The whole ticks nearest to `seconds`, and none for a negative time.
pub fn ticks(seconds: Fixed) -> u32 {
    ((seconds.wide().max(0) * i64::from(TICKS_PER_SECOND) + (1 << 15)) >> 16) as u32
}

/// The entities of one scene, and the game's state while it is there.
pub struct World {
    /// The components. Every entity has an [`Identity`] and a [`Transform`](crate::math::Transform) within its parent.
    ///
    /// Its own order and its [`Entity`] handles do not survive a save: use [`World::each`] where order matters, store
    /// [`Id`]s, and spawn and despawn through the world. Components that are not registered are not saved or hashed.
    pub ecs: hecs::World,
    /// What goes along from scene to scene.
    pub state: State,
    /// This tick's input; none while a rule has locked it.
    pub input: Input,
    /// The buttons that went down in this tick.
    pub pressed: Buttons,
    /// The view, which systems of [`Stage::Camera`] set.
    pub camera: Camera,
    /// The loaded models, by the names that components call them.
    pub models: BTreeMap<String, Arc<Shape>>,
    /// Actions that wait for a subsystem outside the core, oldest first.
    pub outbox: Vec<Action>,
    /// What went wrong while rules ran, until someone takes it.
    pub problems: Vec<Problem>,
    library: Arc<Library>,
    index: index::Index,
    /// The signals that rules have yet to answer, oldest first.
    signals: Vec<Signal>,
    waiting: waiting::Waiting,
    /// The plan's entities that were despawned.
    removed: BTreeSet<Id>,
    focus: Option<Id>,
    physics: physics::Physics,
}

impl World {
    /// A world with the entities of `plan`.
    pub fn new(library: Arc<Library>, plan: &Plan, state: State) -> Self {
        let mut world = Self {
            ecs: hecs::World::new(),
            state,
            input: Input::default(),
            pressed: Buttons::default(),
            camera: Camera::default(),
            models: BTreeMap::new(),
            outbox: Vec::new(),
            problems: Vec::new(),
            library,
            index: index::Index::default(),
            signals: Vec::new(),
            waiting: waiting::Waiting::default(),
            removed: BTreeSet::new(),
            focus: None,
            physics: physics::Physics::default(),
        };
        world.populate(plan);
        world
    }

    /// Advances one tick.
    pub fn step(&mut self, input: Input) {
        self.take_input(input);
        for stage in [Stage::Control, Stage::Move, Stage::Physics, Stage::Sense] {
            self.run_stage(stage);
        }
        self.resume_scripts();
        self.dispatch();
        // After the rules, so that a teleport or a cut shows in the picture of the same tick.
        self.run_stage(Stage::Camera);
        self.state.advance();
    }

    /// Runs the systems of one stage, in the order that they were registered.
    pub fn run_stage(&mut self, stage: Stage) {
        let library = self.library.clone();
        library.registry.systems(stage).for_each(|system| system(self));
    }

    /// The components, actions and prefabs that it knows.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    fn take_input(&mut self, input: Input) {
        let pressed = input.held.since(std::mem::replace(&mut self.state.held, input.held));
        let free = !self.state.input_locked && !self.state.in_dialogue;
        (self.input, self.pressed) = if free { (input, pressed) } else { Default::default() };
        for (button, name) in Button::ALL {
            if self.pressed.has(button) {
                self.signal(Signal::named("pressed").about(name).by(Id::player()));
            }
        }
    }
}
