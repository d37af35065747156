//! Turns the input into the player's walk.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{CameraMode, Rig, per_tick};
use crate::input::Button;
use crate::logic::Signal;
use crate::math::{Angle, Fixed, Vec3};
use crate::physics::{Character, Intent, ahead, heading, yaw_of};
use crate::world::components::settings;
use crate::world::{Id, TICKS_PER_SECOND, World};

/// After a cut, the stick keeps its old meaning until it is let go or moved by more than this.
const NEW_DIRECTION: Angle = Angle::degrees(60);

/// What the walking keys and the stick mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Controls {
    /// Walk and step sideways; looking turns the player.
    FirstPerson,
    /// Walk ahead and back; left and right turn.
    Tank,
    /// Walk that way on the screen, and turn to face it.
    Camera,
}

settings! {
    /// `player`: a character that the input steers. It brings a `character` and a `camera`.
    pub struct Player {
        /// The controls; without them, those that suit its camera.
        controls: Option<Controls>,
        /// Metres a second.
        speed: Fixed = Fixed::int(3),
        /// Metres a second while running.
        run_speed: Fixed = Fixed::int(5),
        /// The height of a jump; 0 for none.
        jump: Fixed = Fixed::lit("0.9"),
        /// Degrees a second that tank controls turn it. Camera-relative ones turn it five times as fast.
        turn_speed: Fixed = Fixed::int(150),
        /// Metres between `step` signals.
        stride: Fixed = Fixed::lit("1.4"),
        /// The clip of its model or sprite for standing.
        idle_clip: String,
        /// The clip for walking.
        walk_clip: String,
        /// The clip for running; without one, that for walking.
        run_clip: String,
        /// Metres since the last step.
        walked: Fixed,
        /// What the stick means, while it is held.
        bearing: Option<Bearing>,
    }
}

impl Player {
    /// Makes a stick that is being held take its meaning from the camera again.
    pub(super) fn forget_bearing(&mut self) {
        self.bearing = None;
    }
}

/// The meaning of a stick that is being held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bearing {
    /// The yaw that forward stands for.
    forward: Angle,
    /// The direction of the stick when that was last taken from the camera.
    stick: Angle,
    /// The fixed camera that it was taken from.
    shot: Option<Id>,
}

pub(super) fn control(world: &mut World) {
    for entity in world.each::<Player>() {
        let Some(mut player) = world.cloned::<Player>(entity).filter(|_| !world.is_hidden(entity)) else { continue };
        let is_running = world.input.held.has(Button::Run);
        let walk = steer(world, entity, &mut player) * if is_running { player.run_speed } else { player.speed };
        let jump = if world.pressed.has(Button::Jump) { player.jump } else { Fixed::ZERO };
        if let Some(mut character) = world.get_mut::<Character>(entity) {
            character.intent = Intent { walk, jump };
            let speed = character.velocity.flat().length();
            player.walked += speed * i32::from(character.is_grounded()) / TICKS_PER_SECOND;
        }
        let moving_clip = if is_running && !player.run_clip.is_empty() { &player.run_clip } else { &player.walk_clip };
        world.show_clip(entity, if walk == Vec3::ZERO { &player.idle_clip } else { moving_clip });
        if player.walked >= player.stride && player.stride > Fixed::ZERO {
            player.walked = Fixed::ZERO;
            world.signal(Signal::to("step", world.id(entity)));
        }
        world.put(entity, player);
    }
}

/// Turns the player and their camera, and gives the way to walk, at a length of up to 1.
fn steer(world: &World, entity: Entity, player: &mut Player) -> Vec3 {
    let ([right, forward], [turn, tilt]) = (world.input.walk(), world.input.turn());
    let mut rig = world.get_mut::<Rig>(entity);
    let (mode, shot) = rig.as_ref().map_or((CameraMode::FirstPerson, None), |rig| (rig.mode, rig.shot));
    let suitable = if mode == CameraMode::FirstPerson { Controls::FirstPerson } else { Controls::Camera };
    let controls = player.controls.unwrap_or(suitable);
    let orbits = controls == Controls::Camera && mode != CameraMode::FirstPerson;
    if let Some(rig) = rig.as_mut().filter(|_| shot.is_none()) {
        rig.look(orbits.then_some(turn), tilt, world.yaw(entity));
    }
    let stick = Vec3::new(right, Fixed::ZERO, -forward);
    let strength = stick.length().min(Fixed::ONE);
    if controls == Controls::Tank {
        world.turn_by(entity, turn + per_tick(player.turn_speed).scaled(-right));
        return ahead(world.yaw(entity)) * if forward < Fixed::ZERO { forward / 2 } else { forward };
    }
    if !orbits {
        world.turn_by(entity, turn);
        return ahead(world.yaw(entity) + heading(stick)) * strength;
    }
    if strength == Fixed::ZERO {
        player.bearing = None;
        return Vec3::ZERO;
    }
    let now = Bearing { forward: yaw_of(&world.camera.orientation), stick: heading(stick), shot };
    let is_steady = |old: &Bearing| (now.stick - old.stick).signed().unsigned_abs() <= NEW_DIRECTION.0;
    let bearing = player.bearing.filter(|old| old.shot != shot && is_steady(old)).unwrap_or(now);
    player.bearing = Some(bearing);
    world.turn_toward(entity, bearing.forward + now.stick, per_tick(player.turn_speed * 5));
    ahead(bearing.forward + now.stick) * strength
}
