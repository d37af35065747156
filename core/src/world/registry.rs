//! Where components, actions and systems get their names and their turn.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::{Entity, EntityBuilderClone, EntityRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{World, hash};
use crate::data::{Data, Kind, Mention, Mismatch};
use crate::logic::{Action, Cause, Signal};
use crate::math::{Transform, Vec3};
use crate::names;

/// What a registered component must be. Keep settings and running state in the one type, with `#[serde(default)]`.
pub trait Component: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Component for T {}

/// When in a tick a system runs. Rules run between `Sense` and `Camera`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The player and actors decide what to do.
    Control,
    /// Doors, platforms and animations move.
    Move,
    /// Bodies move and collide.
    Physics,
    /// Things notice each other and raise signals.
    Sense,
    /// The view is placed. It also runs once on entering a scene.
    Camera,
}

/// Whether nothing solid lies between two points, the two entities apart.
pub type LineOfSight = fn(&mut World, [Vec3; 2], [Entity; 2]) -> bool;

type System = Arc<dyn Fn(&mut World) + Send + Sync>;
type Reaction = Arc<dyn Fn(&mut World, &Signal) + Send + Sync>;
type Handler = Arc<dyn Fn(&mut World, &Action) -> Result<(), String> + Send + Sync>;
type Outcome<T = Data> = Result<T, Mismatch>;

/// The components, actions and systems of a game.
#[derive(Clone)]
pub struct Registry {
    pub(super) components: BTreeMap<&'static str, ComponentType>,
    pub(super) actions: BTreeMap<&'static str, ActionType>,
    pub(super) implied: Vec<(&'static str, &'static str, Data)>,
    pub(super) reactions: Vec<(&'static str, Reaction)>,
    systems: Vec<(Stage, System)>,
    signals: Vec<&'static str>,
    /// How to tell that the player can see what they would use. Physics sets it.
    pub line_of_sight: Option<LineOfSight>,
}

/// All that the world does with a component whose type it does not know.
#[derive(Clone, Copy)]
pub(super) struct ComponentType {
    /// Reads the written form, adds it to a prefab and gives its exact form.
    pub compile: fn(&Data, &mut Vec<Mention>, &mut EntityBuilderClone) -> Outcome,
    pub exact: fn(EntityRef) -> Option<Outcome>,
    pub written: fn(EntityRef) -> Option<Outcome>,
    /// Puts the exact form on an entity, or with none takes the component off.
    pub put: fn(&mut hecs::World, Entity, Option<&Data>) -> Outcome<()>,
    /// A hash of every one in the world, whatever their order.
    pub hash: fn(&hecs::World, &mut hash::Bytes) -> u64,
}

#[derive(Clone)]
pub(super) struct ActionType {
    check: fn(&Data, &mut Vec<Mention>) -> Outcome<()>,
    pub handler: Option<Handler>,
}

impl Registry {
    /// Everything that the engine itself has.
    pub fn standard() -> Self {
        let mut registry = Self {
            components: BTreeMap::new(),
            actions: BTreeMap::new(),
            implied: Vec::new(),
            reactions: Vec::new(),
            systems: Vec::new(),
            signals: vec!["new_game", "start", "arrive", "changed", "pressed"],
            line_of_sight: None,
        };
        registry.component::<Transform>("transform");
        super::components::register(&mut registry);
        super::motion::register(&mut registry);
        super::fields::register(&mut registry);
        super::physics::register(&mut registry);
        super::interact::register(&mut registry);
        super::actions::register(&mut registry);
        super::requests::register(&mut registry);
        registry
    }

    /// Lets files set `T` as `name`, and has saves and the state hash hold it.
    pub fn component<T: Component>(&mut self, name: &'static str) -> &mut Self {
        let kind = ComponentType {
            compile: |data, mentions, builder| {
                let value: T = data.read_noting(mentions)?;
                let exact = Data::exact(&value);
                builder.add(value);
                exact
            },
            exact: |entity| entity.get::<&T>().map(|value| Data::exact(&*value)),
            written: |entity| entity.get::<&T>().map(|value| Data::written(&*value)),
            put: |ecs, entity, data| {
                match data {
                    Some(data) => ecs.insert_one(entity, data.read_exact::<T>()?).ok(),
                    None => ecs.remove_one::<T>(entity).ok().map(drop),
                };
                Ok(())
            },
            hash: hash::column::<T>,
        };
        self.components.insert(name, kind);
        self
    }

    /// Gives every entity that has the component `name` but no `implied` one that too, in the written form `data`.
    pub fn implies(&mut self, name: &'static str, implied: &'static str, data: Option<Data>) -> &mut Self {
        self.implied.push((name, implied, data.unwrap_or(Kind::Bool(true).into())));
        self
    }

    /// Adds an action that `handler` carries out at once. Values without a name fill the fields of `T` in order.
    pub fn action<T: DeserializeOwned>(
        &mut self,
        name: &'static str,
        handler: impl Fn(&mut World, T, Cause) -> Result<(), String> + Send + Sync + 'static,
    ) -> &mut Self {
        let handler: Handler = Arc::new(move |world, action| handler(world, action.read()?, action.cause));
        self.actions.insert(name, ActionType { check: check::<T>, handler: Some(handler) });
        self
    }

    /// Adds an action that waits in [`World::outbox`] for a subsystem outside the core.
    pub fn request<T: DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        self.actions.insert(name, ActionType { check: check::<T>, handler: None });
        self
    }

    /// Runs `system` in every tick, after those that its stage already has.
    pub fn system(&mut self, stage: Stage, system: impl Fn(&mut World) + Send + Sync + 'static) -> &mut Self {
        self.systems.push((stage, Arc::new(system)));
        self
    }

    /// Runs `reaction` for every signal of a name, before the rules that wait for it.
    pub fn reaction(
        &mut self,
        signal: &'static str,
        reaction: impl Fn(&mut World, &Signal) + Send + Sync + 'static,
    ) -> &mut Self {
        self.reactions.push((signal, Arc::new(reaction)));
        self
    }

    /// Says that systems raise these signals, so that a rule which waits for one is not taken for a mistake.
    pub fn signals(&mut self, names: &[&'static str]) -> &mut Self {
        self.signals.extend(names);
        self
    }

    /// The names of the components.
    pub fn component_names(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.components.keys().copied()
    }

    /// The names of the actions.
    pub fn action_names(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.actions.keys().copied()
    }

    /// The names of the signals that systems raise.
    pub fn signal_names(&self) -> &[&'static str] {
        &self.signals
    }

    pub(super) fn systems(&self, stage: Stage) -> impl Iterator<Item = &System> {
        self.systems.iter().filter(move |(own, _)| *own == stage).map(|(_, system)| system)
    }

    pub(super) fn component_type(&self, name: &str) -> Result<ComponentType, String> {
        self.components.get(name).copied().ok_or_else(|| names::unknown("component", name, self.component_names()))
    }

    pub(super) fn action_type(&self, name: &str) -> Result<&ActionType, String> {
        let statements = ["set", "wait", "stop", "if"];
        self.actions.get(name).ok_or_else(|| names::unknown("action", name, self.action_names().chain(statements)))
    }

    pub(super) fn check_action(&self, name: &str, arguments: &Data, mentions: &mut Vec<Mention>) -> Outcome<()> {
        let action = self.action_type(name).map_err(|message| Mismatch::new(arguments.line, message))?;
        (action.check)(arguments, mentions).map_err(|error| error.within(name))
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::standard()
    }
}

fn check<T: DeserializeOwned>(arguments: &Data, mentions: &mut Vec<Mention>) -> Outcome<()> {
    arguments.read_noting::<T>(mentions).map(drop)
}
