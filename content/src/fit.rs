//! Brings a file's floating-point space into the range where Q16.16 is precise.

use serde::{Deserialize, Serialize};
use wobble_core::math::{Fixed, Vec3};

use crate::import::ImportOptions;

/// The lowest and highest corner of a box.
pub(crate) type Bounds = [[f64; 3]; 2];

/// Coordinates up to this leave room for a camera beside the model.
pub(crate) const REACH: f64 = 16384.0;
/// Half sizes in this range are drawn as they are.
const HALF_SIZES: [f64; 2] = [1.0 / 16.0, 2048.0];

/// The map `(point - origin) * scale`. The scale is a power of two, so it loses nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// The point of the file that becomes the origin.
    pub origin: [f64; 3],
    /// Drawn units for each of the file's.
    pub scale: f64,
}

impl Fit {
    /// The map that changes nothing.
    pub const NONE: Self = Self { origin: [0.0; 3], scale: 1.0 };

    /// The least change that lets `bounds` be drawn with full precision, if `options` allow one.
    pub(crate) fn choose(bounds: Option<Bounds>, options: &ImportOptions) -> Self {
        let Some([min, max]) = bounds.filter(|_| options.fit && !options.level) else { return Self::NONE };
        let half = (0..3).map(|axis| max[axis] / 2.0 - min[axis] / 2.0).fold(0.0, f64::max);
        let scale = match half {
            _ if half > HALF_SIZES[1] => power_of_two_below(HALF_SIZES[1] / half),
            _ if half < HALF_SIZES[0] && half > 1e-300 => power_of_two_below(4.0 / half),
            _ => 1.0,
        };
        let stays = scale == 1.0 && min.iter().chain(&max).all(|c| c.abs() <= REACH);
        if stays { Self::NONE } else { Self { origin: [0, 1, 2].map(|axis| min[axis] / 2.0 + max[axis] / 2.0), scale } }
    }

    /// Where a point of the file lies, or `None` if that is outside the range of Q16.16.
    #[inline]
    pub fn point(&self, point: [f64; 3]) -> Option<Vec3> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.length(point[axis] - self.origin[axis]));
        Some(Vec3::new(x?, y?, z?))
    }

    /// What a length of the file becomes, or `None` if that is outside the range of Q16.16.
    #[inline]
    pub fn length(&self, length: f64) -> Option<Fixed> {
        Fixed::from_f64(length * self.scale)
    }

    /// The point of the file that lies at `point`.
    pub fn original(&self, point: Vec3) -> [f64; 3] {
        [0, 1, 2].map(|axis| point[axis].to_f64() / self.scale + self.origin[axis])
    }
}

impl Default for Fit {
    fn default() -> Self {
        Self::NONE
    }
}

/// The greatest power of two that is not above a positive `value`.
pub(crate) fn power_of_two_below(value: f64) -> f64 {
    libm::ldexp(0.5, libm::frexp(value).1)
}

/// Makes `bounds` hold `point` too.
#[inline]
pub(crate) fn grow(bounds: &mut Option<Bounds>, point: [f64; 3]) {
    let [min, max] = bounds.get_or_insert([point; 2]);
    for axis in 0..3 {
        min[axis] = min[axis].min(point[axis]);
        max[axis] = max[axis].max(point[axis]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn any_box_lands_in_range_with_thousands_of_steps_across_it(power in -30..30_i32, offset in -1e6..1e6_f64) {
            let size = libm::pow(10.0, power.into());
            let bounds = [[offset * size; 3], [(offset + 1.0) * size; 3]];
            let fit = Fit::choose(Some(bounds), &ImportOptions { fit: true, ..ImportOptions::default() });
            let [min, max] = bounds.map(|corner| fit.point(corner).unwrap());
            prop_assert!((8000..=4097 << 16).contains(&(max.x - min.x).to_bits()));
            prop_assert!((fit.original(max)[0] - bounds[1][0]).abs() < size / 8000.0);
        }
    }
}
