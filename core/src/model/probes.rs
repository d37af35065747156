use serde::{Deserialize, Serialize};

use crate::asset::Shade;
use crate::math::{Fixed, Vec3};

/// Baked light in the open space of a level, on a grid.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probes {
    /// Where the first probe is.
    pub origin: Vec3,
    /// Metres between neighbours.
    pub spacing: Fixed,
    /// How many there are along each axis.
    pub counts: [u16; 3],
    /// The probes, with X changing fastest and Z slowest.
    pub probes: Vec<Probe>,
}

/// The light at one point of a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe {
    /// The light.
    pub shade: Shade,
    /// Whether it is inside a wall. Its light is then borrowed from nearby, and counts only where no other does.
    pub buried: bool,
}

impl Probes {
    /// The light at a point of the model's space, blended from the eight probes around it. Outside the grid it is that
    /// of the nearest point inside.
    pub fn sample(&self, point: Vec3) -> Shade {
        let places = [0, 1, 2].map(|axis| {
            let last = i64::from(self.counts[axis].saturating_sub(1));
            let at = ((point[axis].wide() - self.origin[axis].wide()) << 8) / self.spacing.wide().max(1);
            let at = at.clamp(0, last << 8);
            [(at >> 8, 256 - (at & 255)), (((at >> 8) + 1).min(last), at & 255)]
        });
        let (mut sums, mut total) = ([0; 3], 0);
        for corner in 0..8 {
            let [(x, along_x), (y, along_y), (z, along_z)] = [0, 1, 2].map(|axis| places[axis][corner >> axis & 1]);
            let index = (z * i64::from(self.counts[1]) + y) * i64::from(self.counts[0]) + x;
            let Some(probe) = self.probes.get(index as usize) else { return Shade::NEUTRAL };
            let weight = along_x * along_y * along_z * if probe.buried { 1 } else { 256 };
            total += weight;
            sums = [0, 1, 2].map(|channel| sums[channel] + weight * i64::from(probe.shade.0[channel]));
        }
        Shade(sums.map(|sum| ((sum + total / 2) / total) as u8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(buried: bool) -> Probes {
        let probes =
            vec![Probe { shade: Shade([200; 3]), buried: false }, Probe { shade: Shade([0, 100, 200]), buried }];
        Probes { origin: Vec3::X, spacing: Fixed::int(2), counts: [2, 1, 1], probes }
    }

    #[test]
    fn light_blends_between_probes_and_holds_beyond_them() {
        assert_eq!(pair(false).sample(Vec3::int(2, 5, -5)), Shade([100, 150, 200]));
        assert_eq!(pair(false).sample(Vec3::splat(Fixed::MIN)), Shade([200; 3]));
        assert_eq!(pair(false).sample(Vec3::splat(Fixed::MAX)), Shade([0, 100, 200]));
        assert_eq!(Probes::default().sample(Vec3::ONE), Shade::NEUTRAL);
    }

    #[test]
    fn a_probe_in_a_wall_does_not_darken_the_room() {
        assert_eq!(pair(true).sample(Vec3::int(2, 0, 0)), Shade([199, 200, 200]));
    }
}
