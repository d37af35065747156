//! Spheres and boxes that fall, bounce, slide, stack and sleep.

use serde::{Deserialize, Serialize};

use super::{Footing, Layers, Owner, Shape, Solid, TICKS_PER_SECOND};
use crate::math::{Fixed, Vec3};

/// The `body` component. Its shape lies about the middle of its model. A box stays upright: it does not tumble.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Body {
    /// Its shape; without one, the box of its model, or else a cube of 1 m.
    pub shape: Option<Shape>,
    /// Kilograms.
    pub mass: Fixed,
    /// The share of its speed, 0 to 1, that it keeps in a bounce.
    pub bounce: Fixed,
    /// The coefficient of friction, 0 to 4. A sphere rolls, and so feels an eighth of it.
    pub friction: Fixed,
    /// Its downward acceleration in m/s².
    pub gravity: Fixed,
    /// What it is.
    pub layers: Layers,
    /// What it collides with.
    pub hits: Layers,
    /// Metres a second, up to 128, without what it rides.
    pub velocity: Vec3,
    /// State: ticks for which it has been still, up to those that put it to sleep.
    pub still: u8,
    /// State: ticks for which it has stayed near one place, up to 60.
    pub creeping: u8,
    /// State: how far it has come from that place.
    pub drift: Vec3,
    /// State: a fingerprint of what was around it when it was last still. A change wakes it.
    pub surroundings: u32,
    /// State: the mesh under it, or under the stack that it is in.
    pub footing: Option<Footing>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            shape: None,
            mass: Fixed::int(20),
            bounce: Fixed::lit("0.2"),
            friction: Fixed::HALF,
            gravity: Fixed::lit("9.8"),
            layers: Layers::BODY,
            hits: Layers::ALL,
            velocity: Vec3::ZERO,
            still: 0,
            creeping: 0,
            drift: Vec3::ZERO,
            surroundings: 0,
            footing: None,
        }
    }
}

impl Body {
    /// The downward speed that it gains in a tick.
    #[inline]
    pub(super) fn fall(&self) -> i64 {
        self.gravity.wide() / TICKS_PER_SECOND
    }

    /// Its solid at `centre`, with the shape that it has there.
    pub fn solid(&self, owner: Owner, shape: Shape, centre: Vec3) -> Solid {
        Solid { hits: self.hits, loose: true, ..Solid::new(owner, shape, centre, self.layers) }
    }

    /// Lets a character of some `strength` push it at `velocity`. The heavier it is, the slower it goes.
    pub fn shove(&mut self, velocity: Vec3, strength: Fixed) {
        let Some(direction) = velocity.normalize() else { return };
        self.creeping = 0;
        let speed = velocity.length() * (strength / (strength + self.mass.max(Fixed::EPSILON)));
        self.velocity += direction * (speed - self.velocity.dot(direction)).max(Fixed::ZERO);
    }

    /// Forgets its motion and its footing, as after a teleport.
    pub fn halt(&mut self) {
        (self.velocity, self.still, self.creeping, self.footing) = (Vec3::ZERO, 0, 0, None);
    }
}
