//! Lights in the form that the vertex stage uses, and the choice of them for each cluster.

use super::Frame;
use super::three;
use super::view::View;
use crate::math::{Angle, Fixed, Vec3};
use crate::picture::{Light, LightKind};

/// One light in view space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lamp {
    /// Where it is, as Q16.16.
    pub position: [i32; 3],
    /// The right shift from Q16.16 to the units of `range`.
    pub shift: u32,
    /// Where it has faded to nothing, below 2^14; 0 for parallel rays.
    pub range: i32,
    /// `2^28 / range`, rounded down.
    pub inverse_range: i32,
    /// Against the way it shines, at length 4096.
    pub axis: [i32; 3],
    /// The cosine, out of 4096, at the edge of its cone.
    pub cone_edge: i32,
    /// `2^16` over the rise in that cosine up to full strength, rounded up; 0 if it has no cone.
    pub cone_scale: i32,
    /// The shade that it adds at full strength, up to 2048 a channel.
    pub colour: [i32; 3],
}

impl Lamp {
    /// The most lights in a frame.
    pub const MAX: usize = 32;

    fn new(view: &View, light: &Light) -> Self {
        let range = range(light);
        let shift = range.ilog2().saturating_sub(13);
        let cosine = |angle: Angle| (Angle(angle.0.min(Angle::HALF.0)).cos().to_bits() + 8) >> 4;
        let (cone_edge, cone_scale) = match light.kind {
            LightKind::Spot { inner, outer } => {
                (cosine(outer), (1_u32 << 16).div_ceil((cosine(inner) - cosine(outer)).max(1) as u32) as i32)
            }
            _ => (0, 0),
        };
        let axis = (view.to_view * -light.direction.normalize().unwrap_or(-Vec3::Z)).normalize().unwrap_or(Vec3::Z);
        let intensity = light.intensity.clamp(Fixed::ZERO, Fixed::int(16)).wide();
        Self {
            position: view.relative(&view.to_view, light.position).map(|at| Fixed::from_wide(at).to_bits()),
            shift,
            range: if light.kind == LightKind::Directional { 0 } else { range >> shift },
            inverse_range: (1 << 28) / (range >> shift),
            axis: axis.to_bits().map(|c| (c + 8) >> 4),
            cone_edge,
            cone_scale,
            colour: light.colour.0.map(|channel| ((i64::from(channel) * intensity / 255 + 256) >> 9) as i32),
        }
    }
}

fn range(light: &Light) -> i32 {
    light.range.clamp(Fixed::ratio(1, 256), Fixed::int(4096)).to_bits()
}

impl Frame {
    /// Takes the nearest of the lights that reach into the view.
    pub(super) fn choose_lamps(&mut self, view: &View, lights: &[Light]) {
        let ranks = &mut self.scratch.ranks;
        ranks.clear();
        let [slope_x, slope_y] = [0, 1].map(|axis| view.projection.rows[axis][axis].abs());
        for (light, index) in lights.iter().zip(0..).filter(|(light, _)| light.intensity > Fixed::ZERO) {
            let at: Vec3 = view.relative(&view.to_view, light.position).map(Fixed::from_wide).into();
            let range = Fixed::from_bits(range(light));
            let sides = [Vec3::new(slope_x, Fixed::ZERO, Fixed::ONE), Vec3::new(Fixed::ZERO, slope_y, Fixed::ONE)];
            let folded = Vec3::new(at.x.abs(), at.y.abs(), at.z);
            if light.kind == LightKind::Directional {
                ranks.push((-1, index));
            } else if at.z < range
                && sides.iter().all(|side| side.normalize().is_none_or(|side| side.dot(folded) < range))
            {
                ranks.push(((at.length() - range / 2).wide().max(0), index));
            }
        }
        ranks.sort_unstable();
        self.lamps.extend(ranks.iter().take(Lamp::MAX).map(|&(_, index)| Lamp::new(view, &lights[index as usize])));
    }

    /// A bit for every lamp.
    pub(super) fn all_lamps(&self) -> u32 {
        ((1_u64 << self.lamps.len()) - 1) as u32
    }

    /// Those of `candidates` that reach a box in a clip space that was halved `halvings` times.
    #[inline]
    pub(super) fn lamps_reaching(&self, candidates: u32, centre: [i64; 3], reach: [i64; 3], halvings: u32) -> u32 {
        if candidates == 0 {
            return 0;
        }
        let factors = [self.unzoom[0], self.unzoom[1], -1 << 16].map(i64::from);
        let centre = three(|i| (centre[i] * factors[i]) >> (16 - halvings));
        let reach = three(|i| (reach[i] * factors[i].abs()) >> (16 - halvings));
        let (mut found, mut left) = (0, candidates);
        while left != 0 {
            let index = left.trailing_zeros();
            let lamp = &self.lamps[index as usize];
            let range = i64::from(lamp.range);
            let gap =
                |i: usize| (((centre[i] - i64::from(lamp.position[i])).abs() - reach[i]) >> lamp.shift).clamp(0, range);
            found |= u32::from(range == 0 || gap(0).pow(2) + gap(1).pow(2) + gap(2).pow(2) < range * range) << index;
            left &= left - 1;
        }
        found
    }
}
