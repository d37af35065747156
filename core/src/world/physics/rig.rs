//! First-person, following and fixed cameras.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::triggers::Volume;
use super::{Controls, Player};
use crate::data::Target;
use crate::logic::Cause;
use crate::math::{Angle, Fixed, Mat3, Vec3};
use crate::physics::{Character, Layers, Shape, Solid};
use crate::picture::Camera;
use crate::world::components::settings;
use crate::world::{Id, World};

/// The eye keeps this far from walls, which is more than the corners of the near plane reach.
const CLEARANCE: Fixed = Fixed::lit("0.12");
const STEEPEST_LOOK: Angle = Angle::degrees(85);
/// Metres a tick at which a following camera backs away again after a wall has pushed it in.
const RECOVERY: Fixed = Fixed::lit("0.06");

/// How the player is seen outside every camera zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CameraMode {
    /// Through their own eyes.
    #[default]
    FirstPerson,
    /// From behind.
    Follow,
    /// By the camera of the last zone that they were in; before any, from behind.
    Fixed,
}

settings! {
    /// `camera`: on the player, how they are seen. On anything else, a fixed camera that looks along its -Z.
    pub struct Rig {
        /// How the player is seen.
        mode: CameraMode,
        /// The vertical field of view.
        fov: Angle = Angle::degrees(60),
        /// What a fixed camera turns to keep in view.
        look_at: Option<Target>,
        /// The height over the feet of the eyes, or of the point that is followed; without one, near the head's top.
        height: Option<Fixed>,
        /// How far behind a following camera is.
        distance: Fixed = Fixed::int(3),
        /// How far up it looks; without one, level, or a little down from behind.
        pitch: Option<Angle>,
        /// Where a following camera looks; without one, the way that the player faces.
        yaw: Option<Angle>,
        /// How far behind the walls have let it be.
        arm: Option<Fixed>,
        /// Metres by which it trails behind a change in the ground's height.
        lag: Fixed,
        /// The zone that the player is in, or was in last.
        zone: Option<Id>,
        /// The camera that a rule has cut to.
        cut: Option<Id>,
        /// The fixed camera that shows now.
        shot: Option<Id>,
    }
}

settings! {
    /// `camera_zone`: while the player is in it, a fixed camera shows.
    pub struct CameraZone {
        /// The entity that is the camera.
        camera: Target,
        /// Its shape, as for a `trigger`.
        shape: Option<Shape>,
        /// The middle of the shape, in its entity's space.
        offset: Vec3,
        /// Where zones overlap the highest wins, and of equals the one that the player was in already.
        priority: i32,
    }
}

impl Rig {
    fn pitch(&self) -> Angle {
        self.pitch.unwrap_or(Angle::degrees(if self.mode == CameraMode::FirstPerson { 0 } else { -15 }))
    }

    /// Tilts it, and with `orbit` turns it about a player who faces `yaw`.
    pub(super) fn look(&mut self, orbit: Option<Angle>, tilt: Angle, yaw: Angle) {
        if tilt != Angle::ZERO {
            let (pitch, most) = (self.pitch().signed().saturating_add(tilt.signed()), STEEPEST_LOOK.signed());
            self.pitch = Some(Angle(pitch.clamp(-most, most) as u32));
        }
        self.yaw = orbit.map(|turn| self.yaw.unwrap_or(yaw) + turn).or(self.yaw);
    }

    /// Takes in a tick in which the player went up by `climb` along the ground and was turned by what they ride.
    pub(super) fn follow(&mut self, climb: Fixed, turn: Angle) {
        self.lag = (self.lag - climb).clamp(-Fixed::HALF, Fixed::HALF) * 4 / 5;
        self.yaw = self.yaw.map(|yaw| yaw + turn);
    }

    pub(super) fn reset(&mut self) {
        (self.yaw, self.arm, self.lag) = (None, None, Fixed::ZERO);
    }

    /// The view of a player through this rig, and how far behind them that is.
    fn view(&self, world: &World, player: Entity, reach: Fixed) -> (Camera, Fixed) {
        let character = world.cloned::<Character>(player).unwrap_or_default();
        let (feet, ball) = (world.position(player), Shape::Sphere(CLEARANCE.min(character.radius)));
        let toward = |from, to| world.space().cast(ball, from, to, Layers::LEVEL).map_or(to, |hit| hit.position);
        // From the middle of the capsule, which is never in a wall.
        let height = self.height.unwrap_or(character.height * Fixed::lit("0.92")) + self.lag;
        let head = toward(character.solid(0, feet).centre, feet + Vec3::Y * height);
        let follows = self.mode != CameraMode::FirstPerson;
        let yaw = self.yaw.filter(|_| follows).unwrap_or(world.yaw(player));
        let camera = Camera { fov: self.fov, ..Camera::turned(head, yaw, self.pitch()) };
        let position = if follows { toward(head, head - camera.ahead() * reach) } else { head };
        (Camera { position, ..camera }, (position - head).length())
    }
}

impl World {
    /// Whether the picture is from inside the player's head, so that their own model should not be drawn.
    pub fn is_seen_from_within(&self, entity: Entity) -> bool {
        self.get::<Rig>(entity).filter(|_| Some(entity) == self.viewer()).is_some_and(|rig| {
            rig.shot.is_none() && (rig.mode == CameraMode::FirstPerson || rig.arm.is_some_and(|arm| arm < Fixed::HALF))
        })
    }

    /// The entity whose `camera` decides the view: the player's, or else the first.
    fn viewer(&self) -> Option<Entity> {
        let has_rig = |entity: &Entity| self.get::<Rig>(*entity).is_some();
        let steered = || self.each::<Player>().into_iter().find(has_rig);
        self.player().filter(has_rig).or_else(steered).or_else(|| self.each::<Rig>().first().copied())
    }
}

/// Moves the following camera on by a tick.
pub(super) fn ease(world: &mut World) {
    let Some((player, mut rig)) = world.viewer().and_then(|entity| Some((entity, world.cloned::<Rig>(entity)?))) else {
        return;
    };
    if rig.mode != CameraMode::FirstPerson {
        let controls = world.get::<Player>(player).and_then(|player| player.controls);
        let (facing, yaw) = (world.yaw(player), rig.yaw.unwrap_or(world.yaw(player)));
        rig.yaw = match controls {
            Some(Controls::FirstPerson) => None,
            Some(Controls::Tank) => Some(yaw + (facing - yaw).scaled(Fixed::ratio(1, 8))),
            // Behind the player when a fixed camera gives the view back.
            _ => Some(if rig.shot.is_some() { facing } else { yaw }),
        };
        let reach = rig.arm.map_or(rig.distance, |arm| (arm + RECOVERY).min(rig.distance));
        rig.arm = Some(rig.view(world, player, reach).1);
        world.put(player, rig);
    }
}

/// Sets the view. Doing it twice changes nothing, so it can be done at any time.
pub(super) fn place(world: &mut World) {
    world.refresh_space();
    let Some((viewer, mut rig)) = world.viewer().and_then(|entity| Some((entity, world.cloned::<Rig>(entity)?))) else {
        return;
    };
    let is_player = world.get::<Character>(viewer).is_some() || Some(viewer) == world.player();
    if is_player {
        rig.zone = zone(world, viewer, rig.zone).or(rig.zone.filter(|_| rig.mode == CameraMode::Fixed));
    }
    let zone = rig.zone.and_then(|id| Some((id, world.cloned::<CameraZone>(world.entity(id)?)?)));
    let of_zone = zone.and_then(|(id, zone)| world.target(&zone.camera, Cause { this: Some(id), other: None }).ok());
    let shot = rig.cut.and_then(|id| world.entity(id)).or(of_zone).or((!is_player).then_some(viewer));
    world.camera = match shot {
        Some(camera) => fixed(world, camera),
        None => rig.view(world, viewer, rig.arm.unwrap_or(rig.distance)).0,
    };
    rig.shot = shot.map(|camera| world.id(camera));
    world.put(viewer, rig);
}

fn zone(world: &mut World, player: Entity, current: Option<Id>) -> Option<Id> {
    let body = world.cloned::<Character>(player).unwrap_or_default().solid(0, world.position(player));
    // Its axis and not its width, or standing on a border would count as being in both.
    let axis = Shape::Capsule([Fixed::ZERO, body.bounds().half_size().y * 2]);
    let axis = Solid::new(0, axis, body.centre, Layers::ALL);
    let mut best = None;
    for entity in world.each::<CameraZone>() {
        let Some(zone) = world.cloned::<CameraZone>(entity).filter(|_| !world.is_hidden(entity)) else { continue };
        let is_current = Some(world.id(entity)) == current;
        // The current zone lets go only when the whole capsule has left, so the cut does not flicker at a border.
        let (rank, probe) = ((zone.priority, is_current), if is_current { &body } else { &axis });
        if best.is_none_or(|(best, _)| rank > best)
            && Volume::of(world, entity, zone.shape, zone.offset).notices(probe, body.centre)
        {
            best = Some((rank, world.id(entity)));
        }
    }
    best.map(|(_, id)| id)
}

fn fixed(world: &World, camera: Entity) -> Camera {
    let (place, rig) = (world.global(camera), world.cloned::<Rig>(camera).unwrap_or_default());
    let cause = Cause { this: Some(world.id(camera)), other: None };
    let orientation = match rig.look_at.and_then(|target| world.target(&target, cause).ok()) {
        Some(target) => {
            let chest = world.get::<Character>(target).map(|character| Vec3::Y * character.height * 2 / 3);
            let point = chest.map_or(world.bounds(target).centre(), |chest| world.position(target) + chest);
            Mat3::facing(point - place.translation)
        }
        None => Mat3::from_columns([0, 1, 2].map(|axis| place.linear.column(axis).normalize().unwrap_or_default())),
    };
    Camera { position: place.translation, orientation, fov: rig.fov, ..Camera::default() }
}

settings! { pub(super) struct Cut { camera: Option<Target>, } }

/// The action `cut_camera`: shows the view from an entity, or with none gives the view back.
pub(super) fn cut(world: &mut World, Cut { camera }: Cut, cause: Cause) -> Result<(), String> {
    let cut = camera.map(|camera| world.target(&camera, cause)).transpose()?.map(|camera| world.id(camera));
    let viewer = world.viewer().ok_or("the scene has no `player` or `camera`")?;
    world.get_mut::<Rig>(viewer).into_iter().for_each(|mut rig| rig.cut = cut);
    Ok(())
}
