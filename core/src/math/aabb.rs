use serde::{Deserialize, Serialize};

use super::{Affine, Fixed, Vec3};

/// A box along the axes, its faces included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { min: Vec3::splat(Fixed::MAX), max: Vec3::splat(Fixed::MIN) };

    /// The smallest box that holds `points`.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self { min: point, max: point }))
    }

    /// Whether the box holds no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x || self.min.y > self.max.y || self.min.z > self.max.z
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.zip(other.min, Fixed::min), max: self.max.zip(other.max, Fixed::max) }
    }

    /// The box with each face moved outward by `margin`.
    #[inline]
    pub fn grown(&self, margin: Fixed) -> Self {
        Self { min: self.min - Vec3::splat(margin), max: self.max + Vec3::splat(margin) }
    }

    /// Whether the boxes share a point.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        // Without short cuts: in a walk down a tree, six guessed branches cost more than six comparisons.
        let below = |a: Vec3, b: Vec3| (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z);
        below(self.min, other.max) & below(other.min, self.max)
    }

    /// The point of the box nearest to `point`.
    #[inline]
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        point.zip(self.min, Fixed::max).zip(self.max, Fixed::min)
    }

    /// The middle, rounded down.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        self.min.zip(self.max, |min, max| Fixed::from_wide((min.wide() + max.wide()) >> 1))
    }

    /// Half the size, rounded up, so that it reaches both corners from [`Aabb::centre`].
    #[inline]
    pub fn half_size(&self) -> Vec3 {
        self.min.zip(self.max, |min, max| Fixed::from_wide((max.wide() - min.wide() + 1) >> 1))
    }

    /// A box that holds every point of this one after `map`.
    #[inline]
    pub fn transformed(&self, map: &Affine) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let (centre, half) = (*map * self.centre(), self.half_size());
        let reach = Vec3::from(map.linear.rows.map(|row| row.map(Fixed::abs).dot(half) + Fixed::from_bits(2)));
        Self { min: centre - reach, max: centre + reach }
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}
