//! When bodies fall asleep and wake.
//!
//! A body sleeps by itself once it is still. In a heap, some have no room to be still in and would tremble for ever,
//! waking their neighbours, so an island that gets nowhere is put to sleep as a whole.

use super::nearby::SKIN;
use super::solver::Motion;
use super::wide::{Wide, fingerprint};
use super::{Body, Solid, Space, TICKS_PER_SECOND, TOP_SPEED};
use crate::math::{Aabb, Fixed, Vec3};

/// A body sleeps when it and everything around it have been still for this many ticks.
const TICKS_TO_SLEEP: u8 = 10;
/// Slower than these, a body is still: on its own, and among others, where the solver leaves more behind.
pub(super) const STILL_SPEEDS: [i64; 2] = [Fixed::lit("0.004").wide(), Fixed::lit("0.06").wide()];
/// A body that stays within 1/16 m of one place for a second, at under 1 m/s, is getting nowhere.
const JAM_REACH: i64 = 1 << 12;
const JAM_TICKS: u8 = 60;
const JAM_SPEED: i64 = 1 << 16;

impl Body {
    /// Whether it is at rest and costs next to nothing. It wakes when it is given a velocity or a neighbour moves.
    pub fn is_asleep(&self) -> bool {
        self.still >= TICKS_TO_SLEEP
    }

    /// Wakes it unless its `surroundings` are as they were. One that has a velocity has none.
    #[inline]
    pub(super) fn wake_if_changed(&mut self, surroundings: Option<u32>) {
        if surroundings.is_none_or(|now| std::mem::replace(&mut self.surroundings, now) != now) {
            self.creeping *= u8::from(!self.is_asleep());
            self.still = 0;
        }
    }

    /// Counts a tick in which it `moved` so far.
    #[inline]
    pub(super) fn count_rest(&mut self, moved: Wide, is_still: bool) {
        self.still = if is_still { self.still + 1 } else { 0 };
        let drift = if self.creeping == 0 { moved } else { moved + self.drift.into() };
        self.creeping = if drift.longest() < JAM_REACH { self.creeping.min(JAM_TICKS - 1) + 1 } else { 0 };
        self.drift = drift.narrow();
    }

    pub(super) fn fall_asleep(&mut self) {
        (self.velocity, self.still) = (Vec3::ZERO, TICKS_TO_SLEEP);
    }
}

/// Whether an island is getting nowhere. Each body has the velocity from before the tick, and its motion that after.
///
/// What is in the air or gathering speed is left alone: it may only just have lost what held it.
#[inline]
pub(super) fn is_jammed<'a>(mut island: impl Iterator<Item = (&'a Body, &'a Motion)> + Clone) -> bool {
    let is_stuck = |(body, motion): (&Body, &Motion)| {
        let lift = motion.velocity.y - body.velocity.y.wide() + body.fall();
        let is_borne = if body.fall() == 0 { motion.touches_solid } else { lift * body.fall().signum() > 0 };
        let speed = motion.velocity.longest().max(Wide::from(body.velocity).longest());
        speed < JAM_SPEED && (motion.is_still || body.creeping == JAM_TICKS && (motion.is_held || is_borne))
    };
    let gain = |(body, motion): (&Body, &Motion)| motion.velocity.square() - Wide::from(body.velocity).square();
    island.clone().all(is_stuck)
        && island.clone().map(gain).sum::<i64>() <= 0
        && island.any(|(body, _)| body.creeping == JAM_TICKS)
}

/// The box in which a solid may meet others during this tick.
#[inline]
pub(super) fn reach(solid: &Solid, body: Option<&Body>) -> Aabb {
    let (velocity, fall) = body.map_or((Wide::ZERO, 0), |body| (body.velocity.into(), body.fall()));
    let delta = velocity.at_most(TOP_SPEED).over(TICKS_PER_SECOND);
    Wide::from(solid.centre).swept(delta, solid.hull.extent(SKIN + fall.abs() / TICKS_PER_SECOND))
}

/// Adds a neighbour to the fingerprint of those `around` a body. Their order does not matter.
#[inline]
pub(super) fn notice(around: &mut u64, neighbour: &Solid) {
    *around = around.wrapping_add(fingerprint(0, neighbour.centre.to_bits()));
}

/// A fingerprint of where a solid is, of the meshes within its `reach`, and of the neighbours `around` it.
pub(super) fn surroundings(space: &Space, solid: &Solid, reach: &Aabb, around: u64) -> u32 {
    fingerprint(around.wrapping_add(space.fingerprint(reach)), solid.centre.to_bits()) as u32
}
