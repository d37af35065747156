//! Animations to clips.

use wobble_core::math::Fixed;
use wobble_core::model::{Channel, Clip, Curve, Property};

use super::accessor::Accessor;
use super::document::Document;
use super::matrix::unit_quaternion;
use super::schema::Keys;
use super::tree::{Branch, Tree};
use crate::Result;
use crate::surface::{fixed, magnitude};

/// The most keys in all of a file's clips.
const MAX_KEYS: usize = 1 << 24;
/// The cosine of half the widest turn, 23 degrees, between two keys. Within it a straight blend is 0.02 degrees off.
const NEAR_TURN: f64 = 0.98;

type Value = [f64; 4];

/// A clip in the file's numbers.
pub struct Animation {
    name: String,
    duration: f64,
    tracks: Vec<Track>,
}

struct Track {
    branch: usize,
    property: Property,
    stepped: bool,
    keys: Vec<(f64, Value)>,
    /// For a cubic spline, the slopes before and after each key, per second.
    slopes: Vec<[Value; 2]>,
}

/// Reads every animation, and notes in `tree` how large each node gets.
pub fn read(document: &Document, tree: &mut Tree) -> Result<Vec<Animation>> {
    let (mut animations, mut keys) = (Vec::new(), 0_usize);
    for (index, source) in document.root.animations.iter().enumerate() {
        let name = source.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| index.to_string());
        let mut animation = Animation { name, duration: 0.0, tracks: Vec::new() };
        for (number, channel) in source.channels.iter().enumerate() {
            let place = format!("animations[{index}].channels[{number}]");
            let sampler = document.item(&place, "samplers", &source.samplers, channel.sampler)?;
            let times = Accessor::<1>::new(document, &place, sampler.input)?;
            keys = keys.saturating_add(times.count);
            if keys > MAX_KEYS {
                return Err(document.error(place, format!("there are more keys than the limit of {MAX_KEYS}")));
            }
            animation.duration = animation.duration.max(times.get(times.count.saturating_sub(1))?[0]);
            if Fixed::from_f64(animation.duration).is_none() {
                return Err(document.error(place, "the clip is longer than the limit of 32767 seconds"));
            }
            let property = match channel.target.path.as_str() {
                "translation" => Property::Position,
                "rotation" => Property::Rotation,
                "scale" => Property::Scale,
                // Morph weights and pointers, which have their own warnings.
                _ => continue,
            };
            let Some(node) = channel.target.node else { continue };
            document.item(&place, "nodes", &document.root.nodes, node)?;
            let Some(branch) = tree.find(node) else { continue };
            let track = Track::read(document, &place, sampler, &times, branch, property)?;
            for &(_, [x, y, z, _]) in track.keys.iter().filter(|_| property == Property::Scale) {
                let scale = &mut tree.branches[branch].largest_scale;
                *scale = scale.max(magnitude([x, y, z]));
            }
            animation.tracks.push(track);
        }
        animations.push(animation);
    }
    Ok(animations)
}

impl Animation {
    /// The clip for nodes that have their spaces.
    pub fn into_clip(self, tree: &Tree) -> Clip {
        let channels = self.tracks.iter().filter_map(|track| track.channel(&tree.branches[track.branch]));
        Clip { name: self.name, duration: fixed(self.duration), channels: channels.collect() }
    }
}

impl Track {
    fn read(
        document: &Document,
        place: &str,
        sampler: &Keys,
        times: &Accessor<1>,
        branch: usize,
        property: Property,
    ) -> Result<Self> {
        let (stepped, cubic) = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => (false, false),
            Some("STEP") => (true, false),
            Some("CUBICSPLINE") => (false, true),
            Some(other) => return Err(document.error(place, format!("the interpolation `{other}` is unknown"))),
        };
        let values = Accessor::<4>::new(document, place, sampler.output)?;
        let mut track = Self { branch, property, stepped, keys: Vec::new(), slopes: Vec::new() };
        for key in 0..times.count {
            let [time] = times.get(key)?;
            if track.keys.last().is_some_and(|&(earlier, _)| earlier > time) {
                return Err(times.error(format!("the time of key {key} is before that of the key before it")));
            }
            if cubic {
                track.slopes.push([values.get(3 * key)?, values.get(3 * key + 2)?]);
                track.keys.push((time, values.get(3 * key + 1)?));
            } else if property == Property::Rotation && !stepped {
                track.turn_to(time, unit_quaternion(values.get(key)?));
            } else {
                track.keys.push((time, values.get(key)?));
            }
        }
        Ok(track)
    }

    /// Adds a rotation key, after as many on the shorter arc toward it as make straight blends follow that arc.
    fn turn_to(&mut self, time: f64, mut rotation: Value) {
        if let Some(&(start, from)) = self.keys.last() {
            let cosine: f64 = from.iter().zip(rotation).map(|(a, b)| a * b).sum();
            rotation = rotation.map(|c| c * cosine.signum());
            if cosine.abs() < NEAR_TURN {
                self.turn_to(start.midpoint(time), unit_quaternion(std::array::from_fn(|at| from[at] + rotation[at])));
                return self.turn_to(time, rotation);
            }
        }
        self.keys.push((time, rotation));
    }

    /// The channel, unless it only holds the node at rest. Exporters sample every joint in every clip.
    fn channel(&self, branch: &Branch) -> Option<Channel> {
        let rest = branch.transform();
        let (factor, vector, scalar) = match self.property {
            Property::Position => (branch.position_factor(), rest.position, Fixed::ZERO),
            Property::Rotation => (1.0, rest.rotation.vector, rest.rotation.scalar),
            Property::Scale => (branch.scale_factor(), rest.scale, Fixed::ZERO),
        };
        let convert = |&(_, [x, y, z, w]): &(f64, Value)| {
            let [x, y, z] = if self.property == Property::Position {
                branch.position([x, y, z])
            } else {
                [x, y, z].map(|c| c * factor)
            };
            [x, y, z, if self.property == Property::Rotation { w } else { 0.0 }].map(fixed)
        };
        let mut values: Vec<_> = self.keys.iter().map(convert).collect();
        if self.slopes.is_empty() && values.iter().all(|value| *value == values[0]) {
            values.truncate(1);
            values.first().filter(|&&value| value != [vector.x, vector.y, vector.z, scalar])?;
        }
        let intervals = self.keys.windows(2).zip(self.slopes.windows(2)).map(|(keys, slopes)| {
            [slopes[0][1], slopes[1][0]].map(|slope| slope.map(|c| fixed(c * factor * (keys[1].0 - keys[0].0))))
        });
        let curve = match (self.stepped, self.slopes.is_empty()) {
            (true, _) => Curve::Step,
            (false, true) => Curve::Linear,
            (false, false) => Curve::Cubic(intervals.collect()),
        };
        // Rounding down lets a key at 1/30 s take effect on the tick that falls on it.
        let times = self.keys.iter().take(values.len()).map(|&(time, _)| fixed(libm::floor(time * 65536.0) / 65536.0));
        Some(Channel { node: self.branch as u32, property: self.property, times: times.collect(), values, curve })
    }
}
