//! Things that move or count by themselves.

use hecs::Entity;

use super::components::settings;
use super::{Identity, Registry, Stage, TICKS_PER_SECOND, World, ticks};
use crate::data::SoundFile;
use crate::logic::Signal;
use crate::math::{Angle, Fixed, Quat, Transform, Vec3};

settings! {
    /// `mover`: a door, lift or lever that goes between where it was placed (closed) and one other place (open).
    pub struct Mover {
        /// Metres that it slides to open, in its parent's space.
        slide: Vec3,
        /// Degrees that it turns to open, about its own X, Y and Z.
        turn: Vec3,
        /// The point that it turns about, in its own space.
        hinge: Vec3,
        /// How long the way takes.
        seconds: Fixed = Fixed::ONE,
        /// Whether it is open or opening.
        open: bool,
        /// Seconds after which it closes by itself.
        close_after: Option<Fixed>,
        /// Seconds after which it opens by itself.
        open_after: Option<Fixed>,
        /// A sound for when it sets off.
        sound: Option<SoundFile>,
        /// Ticks of the way that it has gone toward open; none before its first tick.
        progress: Option<u32>,
        /// Ticks that it has stood still, while it waits to set off by itself.
        rested: u32,
    }
}

settings! {
    /// `spin`: turns for ever.
    pub struct Spin {
        /// Degrees a second about its own X, Y and Z.
        degrees: Vec3 = Vec3::int(0, 90, 0),
    }
}

settings! {
    /// `timer`: raises the signal `timer`.
    pub struct Timer {
        /// How long it takes.
        seconds: Fixed = Fixed::ONE,
        /// Whether it starts again.
        repeat: bool = true,
        /// Whether it counts.
        running: bool = true,
        /// Ticks that it has counted.
        elapsed: u32,
    }
}

pub(super) fn register(registry: &mut Registry) {
    registry.component::<Mover>("mover").component::<Spin>("spin").component::<Timer>("timer");
    registry.system(Stage::Move, move_movers).system(Stage::Move, spin).system(Stage::Sense, count_timers);
    registry.signals(&["opened", "closed", "timer"]);
}

impl World {
    /// Sends a [`Mover`] on its way, with its sound. False if the entity has none.
    pub fn set_open(&mut self, entity: Entity, open: bool) -> bool {
        let Some(mover) = self.cloned::<Mover>(entity) else { return false };
        if mover.open != open {
            self.play_sound(mover.sound.as_ref(), Some(entity));
            let progress = mover.progress.or(Some(mover.goal()));
            self.put(entity, Mover { open, progress, rested: 0, ..mover });
        }
        true
    }
}

impl Mover {
    fn length(&self) -> u32 {
        ticks(self.seconds).max(1)
    }

    fn goal(&self) -> u32 {
        if self.open { self.length() } else { 0 }
    }

    fn transform(&self, home: Transform, progress: u32) -> Transform {
        if progress == 0 {
            return home;
        }
        let t = Fixed::ratio(progress as i32, self.length() as i32);
        let eased = t * t * (Fixed::int(3) - t * 2);
        let rotation = home.rotation * Quat::from_degrees(self.turn * eased);
        let hinge = self.hinge.zip(home.scale, |length, scale| length * scale);
        let position = home.position + self.slide * eased + home.rotation * hinge - rotation * hinge;
        Transform { position, rotation, ..home }
    }
}

fn move_movers(world: &mut World) {
    for entity in world.each::<Mover>() {
        let parts = world.ecs.query_one_mut::<(&Identity, &mut Mover, &mut Transform)>(entity);
        let Ok((identity, mover, transform)) = parts else { continue };
        let (id, open, goal) = (identity.id, mover.open, mover.goal());
        let before = mover.progress.unwrap_or(goal).min(mover.length());
        let progress = before + u32::from(before < goal) - u32::from(before > goal);
        // Placed from its home in every tick, so that it is right even in a level that was edited since the save.
        (mover.progress, *transform) = (Some(progress), mover.transform(identity.home, progress));
        if before != goal && progress == goal {
            world.signal(Signal::to(if open { "opened" } else { "closed" }, id));
        } else if let Some(delay) = if open { mover.close_after } else { mover.open_after }.filter(|_| before == goal) {
            mover.rested = mover.rested.saturating_add(1);
            if mover.rested >= ticks(delay) {
                world.set_open(entity, !open);
            }
        }
    }
}

fn spin(world: &mut World) {
    let tick = i128::from(world.state.tick);
    for (identity, spin, transform) in world.ecs.query_mut::<(&Identity, &Spin, &mut Transform)>() {
        let turned =
            |speed: i64| Angle((((i128::from(speed) * tick) << 16) / i128::from(360 * TICKS_PER_SECOND)) as u32);
        let [pitch, yaw, roll] = spin.degrees.wide().map(turned);
        transform.rotation = identity.home.rotation * Quat::from_yaw_pitch_roll(yaw, pitch, roll);
    }
}

fn count_timers(world: &mut World) {
    for entity in world.each::<Timer>() {
        let Ok(timer) = world.ecs.query_one_mut::<&mut Timer>(entity) else { continue };
        timer.elapsed = timer.elapsed.saturating_add(timer.running.into());
        if timer.running && timer.elapsed >= ticks(timer.seconds) {
            (timer.elapsed, timer.running) = (0, timer.repeat);
            world.signal(Signal::to("timer", world.id(entity)));
        }
    }
}
