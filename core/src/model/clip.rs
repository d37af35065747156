use serde::{Deserialize, Serialize};

use crate::math::{Fixed, Quat, Transform, Vec3};

/// A named animation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clip {
    /// Its name.
    pub name: String,
    /// Its length in seconds.
    pub duration: Fixed,
    /// What it moves. Everything else stays at rest.
    pub channels: Vec<Channel>,
}

/// The keys of one property of one node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Channel {
    /// The index into [`Model::nodes`](super::Model::nodes).
    pub node: u32,
    /// What it sets.
    pub property: Property,
    /// The keys' times in seconds, in order. Before the first and after the last, the value holds.
    pub times: Vec<Fixed>,
    /// The keys' values: X, Y, Z and, for a rotation, the scalar.
    pub values: Vec<[Fixed; 4]>,
    /// The way from one key to the next.
    pub curve: Curve,
}

/// A field of a [`Transform`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Property {
    /// [`Transform::position`].
    Position,
    /// [`Transform::rotation`].
    Rotation,
    /// [`Transform::scale`].
    Scale,
}

/// How a [`Channel`] goes from one key to the next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Curve {
    /// It jumps.
    Step,
    /// In a straight line. Importers put rotation keys close enough together that this follows the arc.
    Linear,
    /// Along a Hermite spline, with the slopes at both ends of each interval, as change over the whole interval.
    Cubic(Vec<[[Fixed; 4]; 2]>),
}

/// A moment of one clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Playback {
    /// The index into [`Model::clips`](super::Model::clips).
    pub clip: u32,
    /// Seconds since it began.
    pub time: Fixed,
    /// Whether it starts again at its end, or holds its last pose.
    pub looping: bool,
}

impl Clip {
    /// Writes what the clip sets at `playback` into `transforms`, which are by node.
    pub(super) fn apply(&self, playback: Playback, transforms: &mut [Transform]) {
        let wrapped = playback.time.to_bits().checked_rem_euclid(self.duration.to_bits()).filter(|_| playback.looping);
        let time = wrapped.map_or(playback.time, Fixed::from_bits);
        for channel in &self.channels {
            let (Some(transform), Some([x, y, z, scalar])) =
                (transforms.get_mut(channel.node as usize), channel.at(time))
            else {
                continue;
            };
            let vector = Vec3::new(x, y, z);
            match channel.property {
                Property::Position => transform.position = vector,
                // Its length is left a little short of 1, which `Quat::to_matrix` cancels anyway.
                Property::Rotation => transform.rotation = Quat { vector, scalar },
                Property::Scale => transform.scale = vector,
            }
        }
    }
}

impl Channel {
    /// The value at `time`, if there is any key.
    #[inline]
    pub fn at(&self, time: Fixed) -> Option<[Fixed; 4]> {
        let next = self.times.partition_point(|&key| key <= time);
        let from = *self.values.get(next.saturating_sub(1))?;
        let (Some(index), Some(&end), Some(to)) = (next.checked_sub(1), self.times.get(next), self.values.get(next))
        else {
            return Some(from);
        };
        let t = (time - self.times[index]) / (end - self.times[index]);
        Some(match &self.curve {
            Curve::Step => from,
            Curve::Linear => std::array::from_fn(|i| from[i].lerp(to[i], t)),
            Curve::Cubic(slopes) => {
                let [leaving, arriving] = slopes.get(index)?;
                std::array::from_fn(|i| hermite(from[i], leaving[i], to[i], arriving[i], t))
            }
        })
    }
}

fn hermite(from: Fixed, leaving: Fixed, to: Fixed, arriving: Fixed, t: Fixed) -> Fixed {
    let (change, leaving, arriving) = (to.wide() - from.wide(), leaving.wide(), arriving.wide());
    let powers = [leaving + arriving - 2 * change, 3 * change - 2 * leaving - arriving, leaving, from.wide()];
    Fixed::from_wide(powers.into_iter().fold(0, |sum, factor| ((sum * t.wide() + (1 << 15)) >> 16) + factor))
}

/// Where `name` is among the `names` of clips, or a message that suggests the nearest.
///
/// Letter case counts only between names that are otherwise equal. A number from 0 names a clip too.
pub fn find_clip<'a>(names: impl ExactSizeIterator<Item = &'a str> + Clone, name: &str) -> Result<usize, String> {
    let exact = names.clone().position(|known| known == name);
    let alike = || names.clone().position(|known| known.eq_ignore_ascii_case(name));
    let numbered = || name.parse().ok().filter(|&index| index < names.len());
    exact.or_else(alike).or_else(numbered).ok_or_else(|| match names.len() {
        0 => format!("there is no clip `{name}`: the file has no animation"),
        _ => crate::names::unknown("clip", name, names.clone()),
    })
}
