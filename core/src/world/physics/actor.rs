//! Characters that patrol, see, chase, give up and catch.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::per_tick;
use crate::data::Target;
use crate::logic::{Cause, Signal};
use crate::math::{Angle, Fixed, Vec3};
use crate::physics::{Character, Shape, Solid, heading};
use crate::world::components::settings;
use crate::world::{TICKS_PER_SECOND, World, ticks};

/// Ticks between searches for a path: in a chase, and otherwise or when there was no way.
const REPLAN: [u32; 2] = [15, 60];
/// For this many ticks out of sight it still knows where its target is, so one corner does not shake it off.
const HUNCH: u32 = 45;
/// An actor that has made no headway for this many ticks gives up on a patrol point.
const STALLED: u32 = 120;

/// What an actor is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    /// Walking its round, or standing at its post.
    #[default]
    Patrol,
    /// It sees its target.
    Chase,
    /// It is going to where its target was last.
    Search,
}

settings! {
    /// `actor`: a character with a mind of its own. It gets the signals `see`, `lose` and `catch`.
    pub struct Actor {
        /// The names or tags of the entities that it walks between, round and round.
        patrol: Vec<Target>,
        /// Seconds that it waits at each.
        pause: Fixed = Fixed::ONE,
        /// Metres a second on patrol.
        speed: Fixed = Fixed::lit("1.2"),
        /// Metres a second in a chase.
        chase_speed: Fixed = Fixed::lit("2.6"),
        /// Degrees a second that it turns.
        turn_speed: Fixed = Fixed::int(360),
        /// Whom it looks out for.
        target: Target = "player".into(),
        /// Whether it goes after them, or only notices them.
        chases: bool = true,
        /// Metres that it sees; 0 for one that ignores its target.
        sight: Fixed = Fixed::int(10),
        /// The width of its view in degrees, up to 360. In a chase it sees all round.
        fov: Fixed = Fixed::int(120),
        /// Metres within which it notices them behind it too.
        hearing: Fixed = Fixed::lit("1.5"),
        /// The gap between the two, in metres, at which it catches them.
        catch: Fixed = Fixed::lit("0.25"),
        /// Seconds out of sight after which it loses them.
        patience: Fixed = Fixed::int(5),
        /// Whether it does anything. It also stands still during a dialogue.
        active: bool = true,
        /// The clip of its model or sprite for standing.
        idle_clip: String,
        /// The clip for walking.
        walk_clip: String,
        /// The clip for a chase; without one, that for walking.
        run_clip: String,
        /// What it is doing.
        mood: Mood,
        /// Where its target was when it last knew.
        last_seen: Vec3,
        /// Ticks since it saw them.
        unseen: u32,
        /// Whether it has hold of them.
        caught: bool,
        /// The patrol point that it is going to.
        leg: u32,
        /// Ticks for which it has got no farther.
        waited: u32,
        /// Where a chase took it away from, if it has no patrol, and the way that it faced.
        post: Option<(Vec3, Angle)>,
        /// The corners of its path, the next one last.
        path: Vec<Vec3>,
        /// Ticks until it looks for a path again.
        replan: u32,
    }
}

impl Actor {
    pub(super) fn forget_path(&mut self) {
        (self.path, self.replan, self.waited) = (Vec::new(), 0, 0);
    }
}

pub(super) fn think(world: &mut World) {
    for entity in world.each::<Actor>() {
        let (Some(actor), Some(character)) = (world.cloned::<Actor>(entity), world.cloned::<Character>(entity)) else {
            continue;
        };
        let is_active = actor.active && !world.state.in_dialogue && !world.is_hidden(entity);
        let was_walking = character.intent.walk != Vec3::ZERO;
        let mut mind = Mind { feet: world.position(entity), world, entity, actor, character };
        let walk = if is_active { mind.decide() } else { Vec3::ZERO };
        let Mind { actor, .. } = mind;
        let is_running = actor.mood != Mood::Patrol && actor.chases && !actor.run_clip.is_empty();
        let moving_clip = if is_running { &actor.run_clip } else { &actor.walk_clip };
        // Once it stands, rules are free to animate it.
        if is_active || was_walking {
            world.show_clip(entity, if walk == Vec3::ZERO { &actor.idle_clip } else { moving_clip });
        }
        world.get_mut::<Character>(entity).into_iter().for_each(|mut character| character.intent.walk = walk);
        world.put(entity, actor);
    }
}

/// An actor in the middle of a tick.
struct Mind<'a> {
    world: &'a mut World,
    entity: Entity,
    actor: Actor,
    character: Character,
    feet: Vec3,
}

impl Mind<'_> {
    fn decide(&mut self) -> Vec3 {
        self.watch();
        if self.actor.mood == Mood::Patrol || !self.actor.chases {
            self.patrol()
        } else if self.actor.caught {
            Vec3::ZERO
        } else {
            self.go(self.actor.last_seen, self.actor.chase_speed, REPLAN[0])
        }
    }

    fn find(&self, name: &str) -> Vec<Entity> {
        let cause = Cause { this: Some(self.world.id(self.entity)), other: None };
        self.world.meant(name, cause).into_iter().flatten().collect()
    }

    /// Looks for the target, changes its mood and raises its signals.
    fn watch(&mut self) {
        let mut targets = self.find(&self.actor.target);
        targets.retain(|&target| target != self.entity && !self.world.is_hidden(target));
        targets.sort_by_key(|&target| (self.world.position(target) - self.feet).length());
        let seen = targets.iter().copied().find(|&target| self.sees(target));
        let (target, before) = (seen.or(targets.first().copied()), self.actor.mood);
        let actor = &mut self.actor;
        actor.unseen = if seen.is_some() { 0 } else { actor.unseen.saturating_add(u32::from(before != Mood::Patrol)) };
        actor.mood = match seen {
            Some(_) => Mood::Chase,
            None if before == Mood::Patrol || actor.unseen > ticks(actor.patience) => Mood::Patrol,
            None => Mood::Search,
        };
        if let Some(target) = target.filter(|_| actor.mood != Mood::Patrol && actor.unseen <= HUNCH) {
            actor.last_seen = self.world.position(target);
        }
        let was_caught = actor.caught;
        // It lets go only at a wider gap, so that one catch is one signal.
        let reach = actor.catch + if was_caught { Fixed::HALF } else { Fixed::ZERO };
        self.actor.caught = self.actor.chases && seen.is_some_and(|target| self.gap_to(target) <= reach);

        let is_calm = [before, self.actor.mood].map(|mood| mood == Mood::Patrol);
        if is_calm[0] != is_calm[1] && self.actor.chases {
            self.actor.forget_path();
            let here = (self.feet, self.world.yaw(self.entity));
            self.actor.post = self.actor.post.or(Some(here)).filter(|_| self.actor.patrol.is_empty());
        }
        let events = [
            ("see", is_calm == [true, false]),
            ("lose", is_calm == [false, true]),
            ("catch", self.actor.caught && !was_caught),
        ];
        for (name, _) in events.into_iter().filter(|&(_, happened)| happened) {
            let other = target.map(|target| self.world.id(target));
            self.world.signal(Signal { other, ..Signal::to(name, self.world.id(self.entity)) });
        }
    }

    fn sees(&self, target: Entity) -> bool {
        let (place, actor) = (self.world.position(target), &self.actor);
        let distance = (place - self.feet).length();
        let off_axis = || (heading(place - self.feet) - self.world.yaw(self.entity)).to_degrees().abs();
        if distance >= actor.sight
            || actor.mood == Mood::Patrol && distance > actor.hearing && off_axis() * 2 > actor.fov
        {
            return false;
        }
        let eye = self.feet + Vec3::Y * self.character.height * 9 / 10;
        let height = self.world.get::<Character>(target).map_or(Fixed::ZERO, |character| character.height);
        [9, 5]
            .into_iter()
            .any(|tenths| self.world.is_clear([eye, place + Vec3::Y * height * tenths / 10], [self.entity, target]))
    }

    fn gap_to(&self, target: Entity) -> Fixed {
        let place = self.world.position(target);
        let other = self.world.get::<Character>(target).map(|character| character.solid(0, place));
        let point = || Solid::new(0, Shape::Sphere(Fixed::ZERO), place, self.character.layers);
        self.character.solid(0, self.feet).distance_to(&other.unwrap_or_else(point))
    }

    fn patrol(&mut self) -> Vec3 {
        let points: Vec<_> = self.actor.patrol.iter().flat_map(|name| self.find(name)).collect();
        let point = points.get(self.actor.leg as usize % points.len().max(1)).map(|&point| self.world.position(point));
        let Some(goal) = point.or(self.actor.post.map(|(place, _)| place)) else { return Vec3::ZERO };
        let walk = self.go(goal, self.actor.speed, REPLAN[1]);
        let is_stalled = self.character.velocity.flat().length() * 8 < self.actor.speed;
        self.actor.waited = if is_stalled { self.actor.waited.saturating_add(1) } else { 0 };
        let has_arrived = self.actor.path.is_empty();
        if let Some((_, yaw)) = self.actor.post.filter(|_| has_arrived) {
            let left = self.world.turn_toward(self.entity, yaw, per_tick(self.actor.turn_speed));
            self.actor.post.take_if(|_| left.to_degrees().abs() < Fixed::ONE);
        } else if self.actor.waited > if has_arrived { ticks(self.actor.pause) } else { STALLED } {
            self.actor.leg = (self.actor.leg % points.len().max(1) as u32) + 1;
            self.actor.forget_path();
        }
        walk
    }

    /// The velocity that takes it along its path to `goal`, which it looks for anew every `interval` ticks.
    fn go(&mut self, goal: Vec3, speed: Fixed, interval: u32) -> Vec3 {
        let Self { world, actor, character, feet, entity } = self;
        if actor.replan == 0 {
            let physics = &mut world.physics;
            let path = physics.navigator.path(&physics.space, character, *feet, goal);
            actor.replan = if path.arrives { interval } else { REPLAN[1] };
            actor.path = path.points.into_iter().rev().collect();
        }
        actor.replan -= 1;
        let way = |point: &Vec3| (*point - *feet).flat();
        let near = (speed / TICKS_PER_SECOND).max(Fixed::lit("0.08"));
        while actor.path.pop_if(|point| way(point).length() <= near).is_some() {}
        let Some(direction) = actor.path.last().and_then(|point| way(point).normalize()) else { return Vec3::ZERO };
        let left = world.turn_toward(*entity, heading(direction), per_tick(actor.turn_speed));
        // It slows for a sharp turn, so that it never walks backward.
        let walk = direction * (speed * left.cos().max(Fixed::ratio(1, 4)));
        // Two who meet head on both keep to their right.
        let probe = character.solid(world.id(*entity).0, *feet + direction / 4);
        let others = &world.physics.space.solids[world.physics.bodies..];
        let is_blocked = others.iter().any(|other| {
            let is_goal = actor.mood != Mood::Patrol && Vec3 { y: goal.y, ..other.centre } == goal;
            other.owner != probe.owner
                && !is_goal
                && other.layers.meets(probe.hits)
                && probe.passed_through(probe.centre, other)
        });
        if is_blocked { (walk + walk.cross(Vec3::Y)) * Fixed::lit("0.7") } else { walk }
    }
}
