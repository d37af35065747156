//! Spheres, upright capsules and upright boxes, and the gaps between them.

use serde::{Deserialize, Serialize};

use super::nearby::SLOP;
use super::wide::{WHOLE, Wide, part, share};
use crate::math::{Fixed, Vec3};

/// A convex shape about its centre. Files hold `{ sphere = 0.5 }`, `{ box = [1, 1, 1] }` or `{ capsule = [0.3, 1.8] }`.
///
/// Sizes are taken as 1/32 m to 4 km.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// The radius.
    Sphere(Fixed),
    /// Width, height and depth.
    Box(Vec3),
    /// The radius and the whole height of an upright capsule.
    Capsule([Fixed; 2]),
}

impl Shape {
    /// The shape stretched by an entity's scale. Round shapes stay round, by the widest factor.
    pub fn scaled(self, scale: Vec3) -> Self {
        let scale = scale.map(Fixed::abs);
        match self {
            Self::Sphere(radius) => Self::Sphere(radius * scale.x.max(scale.y).max(scale.z)),
            Self::Box(size) => Self::Box(size.zip(scale, |size, scale| size * scale)),
            Self::Capsule([radius, height]) => Self::Capsule([radius * scale.x.max(scale.z), height * scale.y]),
        }
    }
}

/// How far apart two things are; negative if they overlap. Along any straight move it is a convex function.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub distance: i64,
    /// The direction in which the moving thing gets away fastest.
    pub normal: Wide,
}

impl Gap {
    /// The wider gap; `self` unless `other` is wider by more than rounding.
    #[inline(always)]
    pub fn or_wider(self, other: Self) -> Self {
        if other.distance > self.distance + 2 { other } else { self }
    }

    /// The share of `delta` at which this gap has shrunk to `level`, and the gap there, as given by `after` a move.
    ///
    /// This is Newton's method. The gap is convex along the move, so it never overshoots, at any speed.
    #[inline]
    pub fn approach(self, delta: Wide, level: i64, after: impl Fn(Wide) -> Self) -> Option<(i64, Self)> {
        let (mut at, mut gap) = (0, self);
        // What is too near already may slide along or leave.
        let level = level.min(gap.distance - SLOP);
        for _ in 0..32 {
            let (rate, room) = (-delta.along(gap.normal), gap.distance - level);
            if rate <= 0 || room >= part(rate, WHOLE - at) {
                return None;
            }
            if room <= SLOP {
                break;
            }
            at += share(room - SLOP / 2, rate);
            gap = after(delta * at);
        }
        Some((at, gap))
    }
}

/// Any [`Shape`] as a box with a radius around it, turned about the vertical.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hull {
    pub half: Wide,
    pub radius: i64,
    cos: i64,
    sin: i64,
}

impl Hull {
    pub const POINT: Self = Self { half: Wide::ZERO, radius: 0, cos: WHOLE, sin: 0 };

    pub fn new(shape: Shape) -> Self {
        let limit = |half: i64| half.clamp(1 << 10, 2048 << 16);
        match shape {
            Shape::Sphere(radius) => Self { radius: limit(radius.wide()), ..Self::POINT },
            Shape::Capsule([radius, height]) => {
                let radius = limit(radius.wide());
                Self { radius, half: Wide::up((limit(height.wide() / 2) - radius).max(0)), ..Self::POINT }
            }
            Shape::Box(size) => {
                let [x, y, z] = size.wide().map(|side| limit(side / 2));
                Self { half: Wide::new(x, y, z), ..Self::POINT }
            }
        }
    }

    /// The hull turned so that a box's own X lies under `right`.
    pub fn turned(self, right: Wide) -> Self {
        match self.is_box().then(|| right.flat().split()).flatten() {
            Some((right, _)) => Self { cos: right.x, sin: -right.z, ..self },
            None => self,
        }
    }

    #[inline(always)]
    pub fn is_box(&self) -> bool {
        self.half.x != 0
    }

    /// A world offset along the hull's own axes.
    #[inline(always)]
    pub fn local(&self, v: Wide) -> Wide {
        Self::turn(v, self.cos, -self.sin)
    }

    /// The opposite of [`Hull::local`].
    #[inline(always)]
    pub fn world(&self, v: Wide) -> Wide {
        Self::turn(v, self.cos, self.sin)
    }

    #[inline(always)]
    fn turn(v: Wide, cos: i64, sin: i64) -> Wide {
        if sin == 0 && cos > 0 {
            v
        } else {
            Wide::new(part(v.x, cos) + part(v.z, sin), v.y, part(v.z, cos) - part(v.x, sin))
        }
    }

    /// How far the hull reaches from its centre in `direction`.
    #[inline(always)]
    pub fn reach(&self, direction: Wide) -> i64 {
        self.half.along(self.local(direction).abs()) + self.radius
    }

    /// How far it reaches along each world axis, plus `margin`.
    #[inline(always)]
    pub fn extent(&self, margin: i64) -> Wide {
        let (cos, sin, half) = (self.cos.abs(), self.sin.abs(), self.half);
        Wide::new(part(half.x, cos) + part(half.z, sin), half.y, part(half.x, sin) + part(half.z, cos))
            + Wide::splat(self.radius + margin)
    }

    /// The gap from `other` to this hull, whose centre is `offset` from the other's.
    pub fn gap(&self, offset: Wide, other: &Self) -> Gap {
        let radii = self.radius + other.radius;
        if !(self.is_box() && other.is_box()) || (self.cos, self.sin) == (other.cos, other.sin) {
            // Their cores add up to one box, whose nearest point gives the answer from outside.
            let frame = if self.is_box() { self } else { other };
            let (local, half) = (frame.local(offset), self.half + other.half);
            let beyond = |c: i64, half: i64| c - c.max(-half).min(half);
            let outside = Wide::new(beyond(local.x, half.x), beyond(local.y, half.y), beyond(local.z, half.z));
            if let Some((normal, distance)) = outside.split() {
                return Gap { distance: distance - radii, normal: frame.world(normal) };
            }
        }
        let above = Gap { distance: offset.y.abs() - self.half.y - other.half.y, normal: Wide::up(sign(offset.y)) };
        let beside = self.gap_from_above(offset.flat(), other);
        let diagonal = beside.distance > 0 && above.distance > 0;
        let core = match diagonal.then(|| (beside.normal * beside.distance + above.normal * above.distance).split()) {
            Some(Some((normal, distance))) => Gap { distance, normal },
            _ if beside.distance > above.distance => beside,
            _ => above,
        };
        Gap { distance: core.distance - radii, ..core }
    }

    /// The widest gap between the boxes' outlines on the ground plan, along the axes of either.
    fn gap_from_above(&self, offset: Wide, other: &Self) -> Gap {
        let Wide { x: cos, z: sin, .. } = other.local(Wide::new(self.cos, 0, -self.sin)).abs();
        let widest = |frame: &Self, turned: Wide| {
            let Wide { x, z, .. } = frame.local(offset);
            let along_x = x.abs() - frame.half.x - part(turned.x, cos) - part(turned.z, sin);
            let along_z = z.abs() - frame.half.z - part(turned.x, sin) - part(turned.z, cos);
            let gap = Gap { distance: along_x, normal: Wide::new(sign(x), 0, 0) }
                .or_wider(Gap { distance: along_z, normal: Wide::new(0, 0, sign(z)) });
            Gap { normal: frame.world(gap.normal), ..gap }
        };
        match (self.is_box(), other.is_box()) {
            (true, true) => widest(other, self.half).or_wider(widest(self, other.half)),
            (true, false) => widest(self, other.half),
            (false, _) => widest(other, self.half),
        }
    }
}

/// 1 or -1 as Q2.30.
#[inline(always)]
fn sign(value: i64) -> i64 {
    if value < 0 { -WHOLE } else { WHOLE }
}
