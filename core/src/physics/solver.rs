//! Turns contacts into velocities, by sequential impulses.
//!
//! It keeps nothing between ticks. Stacks stand all the same, because the last pass goes from the bottom up and
//! treats whatever is already held up as immovable.

use super::nearby::SKIN;
use super::wide::{WHOLE, Wide, part, share};
use super::{Body, Footing, Shape, TICKS_PER_SECOND, TOP_SPEED};
use crate::math::Fixed;

const PASSES: usize = 3;
/// A pass that changes no velocity by more than this, 1 mm/s, is the last.
const SETTLED: i64 = 64;
/// Slower impacts than this do not bounce, so things come to rest.
const BOUNCE_SPEED: i64 = 1 << 16;
/// A contact whose normal has this much Y holds a body up.
pub(super) const HOLDING: i64 = WHOLE * 6 / 10;

/// One solid during a tick. The default is one that nothing moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pub velocity: Wide,
    /// A move out of overlaps, kept apart from the velocity so that it adds no energy.
    pub shift: Wide,
    /// 0 if it is not moved in this tick.
    pub mass: i64,
    /// As Q2.30.
    pub bounce: i64,
    /// As Q2.30, or `None` to take the other party's.
    pub friction: Option<i64>,
    /// How many contacts it has.
    pub contacts: u32,
    pub is_held: bool,
    pub is_still: bool,
    pub touches_solid: bool,
    pub footing: Option<Footing>,
}

impl Motion {
    /// The motion of a body that is awake, with this tick's gravity.
    #[inline]
    pub fn awake(body: &Body) -> Self {
        let velocity = (Wide::from(body.velocity) - Wide::up(body.fall())).at_most(TOP_SPEED);
        Self { velocity, mass: body.mass.wide().max(1), footing: None, ..Self::of(body) }
    }

    /// The motion of a body that is asleep.
    #[inline]
    pub fn of(body: &Body) -> Self {
        let friction = body.friction.wide().clamp(0, 4 << 16) << 14;
        Self {
            bounce: body.bounce.clamp(Fixed::ZERO, Fixed::ONE).wide() << 14,
            friction: Some(if matches!(body.shape, Some(Shape::Sphere(_))) { friction / 8 } else { friction }),
            footing: body.footing,
            ..Self::default()
        }
    }

    /// The speed at which to leave a surface that was hit at `speed`.
    pub fn rebound(speed: i64, bounce: i64) -> i64 {
        if speed > BOUNCE_SPEED { part(speed, bounce) } else { 0 }
    }
}

/// Two motions that must not close by more than the room between them. Impulses are changes of relative velocity.
pub(super) struct Contact {
    upper: usize,
    lower: usize,
    /// From the lower to the upper.
    normal: Wide,
    /// The upper's Q2.30 share of an impulse; the lower takes the rest.
    share: i64,
    friction: i64,
    /// How far they may close in this tick; negative if they overlap.
    room: i64,
    rebound: i64,
    push: i64,
    grip: Wide,
}

impl Contact {
    /// The contact of two motions, of which at least one has mass. `normal` points from the second to the first.
    #[inline]
    pub fn new(motions: &mut [Motion], [first, second]: [usize; 2], normal: Wide, room: i64) -> Self {
        let (upper, lower, normal) = if normal.y < 0 { (second, first, -normal) } else { (first, second, normal) };
        motions[upper].contacts += 1;
        motions[lower].contacts += 1;
        let (a, b) = (&motions[upper], &motions[lower]);
        let share = if b.mass == 0 { WHOLE } else { i64::from(a.mass != 0) * share(b.mass, a.mass + b.mass) };
        let friction = a.friction.into_iter().chain(b.friction).min().unwrap_or(0);
        let rebound = Motion::rebound((b.velocity - a.velocity).along(normal), a.bounce.max(b.bounce));
        Self { upper, lower, normal, share, friction, room, rebound, push: 0, grip: Wide::ZERO }
    }

    #[inline(always)]
    fn relative(&self, motions: &[Motion]) -> Wide {
        motions[self.upper].velocity - motions[self.lower].velocity
    }

    #[inline(always)]
    fn apply(&self, motions: &mut [Motion], impulse: Wide) {
        if self.share == WHOLE {
            motions[self.upper].velocity += impulse;
        } else {
            let upper = impulse * self.share;
            motions[self.upper].velocity += upper;
            motions[self.lower].velocity -= impulse - upper;
        }
    }

    /// Returns whether it changed a velocity by enough to be worth another pass.
    #[inline]
    fn solve(&mut self, motions: &mut [Motion]) -> bool {
        let relative = self.relative(motions);
        let parting = relative.along(self.normal);
        let push = (self.push - parting - self.room.max(0) * TICKS_PER_SECOND).max(0);
        if push == 0 && self.push == 0 {
            return false;
        }
        let grip = (self.grip - relative + self.normal * parting).at_most(part(push.min(1 << 28), self.friction));
        let impulse = self.normal * (push - self.push) + grip - self.grip;
        self.apply(motions, impulse);
        (self.push, self.grip) = (push, grip);
        impulse.longest() > SETTLED
    }
}

/// Gives `motions` the velocities and shifts with which to move in this tick. `contacts` go from the bottom up.
pub(super) fn solve(contacts: &mut [Contact], motions: &mut [Motion]) {
    // A body that touches only one fixed thing is solved by the last pass alone.
    let is_coupled = |motion: &Motion| (motion.contacts > 1) & (motion.mass != 0);
    for _ in 0..if contacts.len() > 1 { PASSES } else { 0 } {
        let mut has_changed = false;
        for contact in &mut *contacts {
            if is_coupled(&motions[contact.upper]) | is_coupled(&motions[contact.lower]) {
                has_changed |= contact.solve(motions);
            }
        }
        if !has_changed {
            break;
        }
    }
    for contact in contacts {
        let Motion { is_held, mass, footing, .. } = motions[contact.lower];
        let holds = contact.normal.y >= HOLDING && contact.share != 0 && (is_held || mass == 0);
        if holds && contact.room <= SKIN {
            contact.share = WHOLE;
            let upper = &mut motions[contact.upper];
            (upper.is_held, upper.footing) = (true, upper.footing.or(footing));
        }
        contact.solve(motions);
        if contact.room < -SKIN / 2 {
            let shift = contact.normal * (-contact.room / 3 + 1);
            motions[contact.upper].shift += shift * contact.share;
            motions[contact.lower].shift -= shift * (WHOLE - contact.share);
        }
    }
}

/// After the move: what has now met stops closing, or bounces.
pub(super) fn bounce(contacts: &[Contact], motions: &mut [Motion]) {
    for contact in contacts.iter().filter(|contact| contact.push > 0 && (contact.rebound > 0 || contact.room > 0)) {
        let short = contact.rebound - contact.relative(motions).along(contact.normal);
        contact.apply(motions, contact.normal * short.max(0));
    }
}
