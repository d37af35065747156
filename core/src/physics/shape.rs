//! Spheres, upright capsules and upright boxes, and the gaps between them.

use serde::{Deserialize, Serialize};

use super::wide::{WHOLE, Wide, part};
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
        let sign = |c: i64| if c < 0 { -1 } else { 1 };
        let above =
            Gap { distance: offset.y.abs() - self.half.y - other.half.y, normal: Wide::up(sign(offset.y) * WHOLE) };
        let beside = self.gap_from_above(offset.flat(), other);
        let diagonal = beside.distance > 0 && above.distance > 0;
        let core = match diagonal.then(|| (beside.normal * beside.distance + above.normal * above.distance).split()) {
            Some(Some((normal, distance))) => Gap { distance, normal },
            _ if beside.distance > above.distance => beside,
            _ => above,
        };
        Gap { distance: core.distance - self.radius - other.radius, ..core }
    }

    /// The gap between the boxes' outlines on the ground plan.
    fn gap_from_above(&self, offset: Wide, other: &Self) -> Gap {
        let axes = [Wide::new(WHOLE, 0, 0), Wide::new(0, 0, WHOLE)];
        let on_axis = |axis: Wide| {
            let along = offset.along(axis);
            let reach = self.reach(axis) - self.radius + other.reach(axis) - other.radius;
            Gap { distance: along.abs() - reach, normal: if along < 0 { -axis } else { axis } }
        };
        let widest = |hull: &Self| on_axis(hull.world(axes[0])).or_wider(on_axis(hull.world(axes[1])));
        if self.is_box() && other.is_box() && (self.cos, self.sin) != (other.cos, other.sin) {
            return widest(other).or_wider(widest(self));
        }
        let frame = if self.is_box() { self } else { other };
        let (local, half) = (frame.local(offset), self.half + other.half);
        let outside = Wide::new(local.x - local.x.clamp(-half.x, half.x), 0, local.z - local.z.clamp(-half.z, half.z));
        match outside.split() {
            Some((normal, distance)) => Gap { distance, normal: frame.world(normal) },
            None => widest(frame),
        }
    }
}
