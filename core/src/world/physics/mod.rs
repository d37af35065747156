//! The components and systems that put [`physics`](crate::physics) in a world. `docs/physics.md` is the reference.

mod actor;
mod colliders;
mod movement;
mod player;
mod rig;
mod triggers;

use hecs::Entity;

pub use actor::{Actor, Mood};
pub use colliders::Collider;
pub use player::{Bearing, Controls, Player};
pub use rig::{CameraMode, CameraZone, Rig};
pub use triggers::Trigger;

use super::{Id, Registry, Stage, World};
use crate::math::{Angle, Fixed, Quat, Transform, Vec3};
use crate::physics::{Body, Character, Filter, Hit, Layers, Navigator, Space};
use crate::picture::Letterbox;

/// What physics derives from a world's components and models. None of it is saved, and none of it changes a result.
#[derive(Default)]
pub(super) struct Physics {
    space: Space,
    navigator: Navigator,
    colliders: colliders::Colliders,
    /// The entities of the space's solids: the bodies, then the characters.
    movers: Vec<Entity>,
    /// How many of those are bodies.
    bodies: usize,
    /// Where those solids were before they moved in this tick.
    starts: Vec<Vec3>,
}

pub(super) fn register(registry: &mut Registry) {
    registry.component::<Collider>("collider").component::<Trigger>("trigger").component::<Body>("body");
    registry.component::<Character>("character").component::<Player>("player").component::<Actor>("actor");
    registry.component::<Rig>("camera").component::<CameraZone>("camera_zone");
    registry.implies("model", "collider", None).implies("actor", "character", None);
    registry.implies("player", "character", None).implies("player", "camera", None);
    registry.system(Stage::Control, player::control).system(Stage::Physics, movement::step);
    registry.system(Stage::Sense, triggers::sense).system(Stage::Sense, actor::think).system(Stage::Sense, rig::ease);
    registry.system(Stage::Camera, rig::place).action("cut_camera", rig::cut).action("push", movement::push);
    registry.signals(&["enter", "leave", "occupied", "vacated", "see", "lose", "catch", "crush", "fell", "step"]);
    registry.line_of_sight = Some(|world, points, entities| world.is_clear(points, entities));
}

impl World {
    /// All that can be hit, as of the end of the last stage that moved anything. Each owner is an [`Id`]'s number.
    pub fn space(&self) -> &Space {
        &self.physics.space
    }

    /// Brings [`World::space`] up to date with changes that were made since.
    pub fn refresh_space(&mut self) {
        let mut physics = std::mem::take(&mut self.physics);
        physics.colliders.refresh(self, &mut physics.space);
        movement::gather(self, &mut physics);
        self.physics = physics;
    }

    /// The surface under an entity, within 16 m, for its blob shadow.
    pub fn ground_below(&self, entity: Entity) -> Option<Hit> {
        self.space().ground_below(self.position(entity), Fixed::int(16), Some(self.id(entity).0))
    }

    /// The entity that shows under a pixel of the window, the player apart, and where it was hit.
    pub fn pick(&self, view: &Letterbox, pixel: [u32; 2]) -> Option<(Entity, Hit)> {
        let hit = self.space().pick(&self.camera, view, pixel, Layers::VISIBLE.without(Layers::PLAYER))?;
        Some((self.entity(Id(hit.owner))?, hit))
    }

    /// Whether nothing visible lies between two points before the second entity, the first one apart.
    pub fn is_clear(&self, [from, to]: [Vec3; 2], [looker, target]: [Entity; 2]) -> bool {
        let hit = self.space().ray(from, to, Filter::from(Layers::VISIBLE).ignoring(self.id(looker).0));
        hit.is_none_or(|hit| {
            std::iter::successors(self.entity(Id(hit.owner)), |&part| self.parent(part)).any(|whole| whole == target)
        })
    }

    /// Ends the fall, ride and path of an entity that has been put somewhere else, and puts its camera behind it.
    pub(super) fn halt(&mut self, entity: Entity) {
        self.get_mut::<Character>(entity).iter_mut().for_each(|character| character.halt());
        self.get_mut::<Body>(entity).iter_mut().for_each(|body| body.halt());
        self.get_mut::<Actor>(entity).iter_mut().for_each(|actor| actor.forget_path());
        self.get_mut::<Player>(entity).iter_mut().for_each(|player| player.forget_bearing());
        self.get_mut::<Rig>(entity).iter_mut().for_each(|rig| rig.reset());
    }

    /// Turns an entity to the left.
    fn turn_by(&self, entity: Entity, angle: Angle) {
        if let Some(mut transform) = self.get_mut::<Transform>(entity).filter(|_| angle != Angle::ZERO) {
            transform.rotation = (Quat::from_axis_angle(Vec3::Y, angle) * transform.rotation).normalize();
        }
    }

    /// Turns an entity toward `yaw` by no more than `most`, and gives what is left of the turn.
    fn turn_toward(&self, entity: Entity, yaw: Angle, most: Angle) -> Angle {
        let (whole, most) = ((yaw - self.yaw(entity)).signed(), most.signed().saturating_abs());
        // Less than this is the rounding of its rotation.
        let turn = if whole.unsigned_abs() < 1 << 18 { 0 } else { whole.clamp(-most, most) };
        self.turn_by(entity, Angle(turn as u32));
        Angle((whole - turn) as u32)
    }

    /// Plays a looping clip on an entity's model or sprite, if one is named.
    fn show_clip(&self, entity: Entity, clip: &str) {
        if clip.is_empty() {
            return;
        }
        // A clip that a rule has started to play once is left to finish.
        let is_busy = |visual: &super::Visual| {
            let clips = self.models.get(&*visual.file).map_or(&[][..], |measured| &measured.model.clips);
            !visual.looping && clips.iter().any(|clip| clip.name == visual.clip && visual.time < clip.duration)
        };
        if let Some(mut visual) = self.get_mut::<super::Visual>(entity).filter(|visual| !is_busy(visual)) {
            visual.play(clip, true, 10);
        }
        if let Some(mut sprite) = self.get_mut::<super::Billboard>(entity).filter(|sprite| sprite.clip != clip) {
            (sprite.clip, sprite.started) = (clip.to_owned(), self.state.tick);
        }
    }
}

/// An angle in degrees a second as the turn of one tick.
fn per_tick(degrees: Fixed) -> Angle {
    Angle::from_degrees((degrees / super::TICKS_PER_SECOND).clamp(Fixed::ZERO, Fixed::int(179)))
}
