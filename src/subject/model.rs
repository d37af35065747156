//! A bare model or map: lit so that its shape reads, and posed.

use std::collections::BTreeMap;

use wobble_core::asset::{Assets, Define, Geometry, Rgb, Shade};
use wobble_core::math::{Aabb, Fixed, Vec3};
use wobble_core::model::{Appearance, Figure, Model, Playback, Pose, Skin};
use wobble_core::picture::{Light, LightKind, Shot};

/// A background that shows both black and white models.
pub const BACKDROP: Rgb = Rgb([44, 52, 68]);
/// The default light on faces that are turned away. With the key light, a face toward the camera has its own colour.
const FILL: Shade = Shade([52; 3]);
const KEY: Fixed = Fixed::lit("0.72");
/// The way the key light shines, in the camera's axes: from over the left shoulder.
const KEY_DIRECTION: Vec3 = Vec3::new(Fixed::lit("0.3"), Fixed::lit("-0.48"), Fixed::lit("-0.824"));

const BOUNDS_SAMPLES: i32 = 24;
/// About the most vertices that a model is framed by. The margin covers what lies between them.
const FRAMING_VERTICES: usize = 100_000;

pub struct ShownModel {
    figure: Figure,
    /// Whether some part has no light of its own.
    needs_light: bool,
    playback: Option<Playback>,
    pose: Pose,
}

impl ShownModel {
    pub fn new(mut model: Model, assets: &mut Assets) -> Self {
        let is_painted = |geometry: &Geometry| geometry.vertices.iter().any(|vertex| vertex.shade != Shade::NEUTRAL);
        let painted: Vec<_> = model.geometry.iter().map(|geometry| is_painted(geometry)).collect();
        let parts = model.nodes.iter_mut().flat_map(|node| &mut node.parts).filter(|part| part.surface.is_drawn());
        let mut parts: Vec<_> = parts.collect();
        parts.iter_mut().for_each(|part| part.baked |= painted[part.geometry as usize]);
        let needs_light = model.probes.is_none() && parts.iter().any(|part| !part.baked);
        // Lights add to baked colours, so these get twins of their materials that no light reaches.
        let mut twins = BTreeMap::new();
        for part in parts.into_iter().filter(|part| needs_light && part.baked) {
            part.material = *twins.entry(part.material).or_insert_with(|| {
                let (name, material) = model.materials[part.material as usize].clone();
                model.materials.push((name, material.with(Define::Unlit)));
                model.materials.len() as u32 - 1
            });
        }
        let mut pose = Pose::default();
        pose.set(&model, None, None);
        Self { figure: Figure::new(model, assets), needs_light, playback: None, pose }
    }

    /// A box around it at rest, or all through its clip, so that the framing stays still.
    pub fn bounds(&self) -> Aabb {
        self.poses().fold(Aabb::EMPTY, |bounds, pose| bounds.union(&self.figure.model().bounds_at(&pose.nodes)))
    }

    /// Hands `visit` the places of its drawn vertices, or of a sample if they are many, at rest or all through its clip.
    pub fn visit_vertices(&self, mut visit: impl FnMut(Vec3)) {
        let model = self.figure.model();
        let parts = model.nodes.iter().flat_map(|node| &node.parts);
        let count: usize = parts.map(|part| model.geometry[part.geometry as usize].vertices.len()).sum();
        let step = (count / FRAMING_VERTICES) | 1;
        for pose in self.poses() {
            for (node, map) in model.nodes.iter().zip(&pose.nodes) {
                for part in node.parts.iter().filter(|part| part.surface.is_drawn()) {
                    let vertices = model.geometry[part.geometry as usize].vertices.iter().step_by(step);
                    if let Some(skin) = model.skin_of(node, part) {
                        let joints: Vec<_> = model.skins[skin].posed(&pose.nodes).collect();
                        vertices.for_each(|vertex| visit(Skin::place(&joints, vertex)));
                    } else {
                        vertices.for_each(|vertex| visit(*map * vertex.position));
                    }
                }
            }
        }
    }

    /// Its pose at rest, or at even steps through its clip.
    fn poses(&self) -> impl Iterator<Item = Pose> {
        let (model, last) = (self.figure.model(), if self.playback.is_some() { BOUNDS_SAMPLES } else { 0 });
        (0..=last).map(move |sample| {
            let moment = self.playback.map(|playback| {
                let time = model.clips[playback.clip as usize].duration * Fixed::ratio(sample, BOUNDS_SAMPLES);
                Playback { time, looping: false, ..playback }
            });
            let mut pose = Pose::default();
            pose.set(model, moment, None);
            pose
        })
    }

    pub fn clips(&self) -> Vec<String> {
        self.figure.model().clips.iter().map(|clip| clip.name.clone()).collect()
    }

    pub fn play(&mut self, clip: Option<&str>, time: Fixed) -> Result<(), String> {
        let model = self.figure.model();
        let first = (!model.clips.is_empty()).then_some(0);
        let clip = clip.map(|name| model.clip_named(name)).transpose()?.or(first);
        self.playback = clip.map(|clip| Playback { clip, time, looping: true });
        Ok(())
    }

    pub fn show(&mut self, shot: &mut Shot) {
        let model = self.figure.model();
        if let Some(start) = self.playback {
            let duration = model.clips[start.clip as usize].duration.wide().max(1);
            let elapsed = (i128::from(shot.tick) << 16) / 60 % i128::from(duration);
            let time = start.time + Fixed::from_wide(elapsed as i64);
            // Asking for the very end of a clip shows its end.
            self.pose.set(model, Some(Playback { time, looping: time.wide() != duration, ..start }), None);
        }
        let mut appearance = Appearance { pose: Some(&self.pose), ..Appearance::default() };
        let placed = model.nodes.iter().zip(&self.pose.nodes).filter_map(|(node, map)| {
            let light = node.light?;
            Some(Light { position: *map * light.position, direction: map.linear * light.direction, ..light })
        });
        if let Some(probes) = &model.probes {
            // The baker took its lights out of the nodes, so these are the live ones.
            shot.lights.extend(placed);
            for (index, map) in self.pose.nodes.iter().enumerate() {
                if model.nodes[index].parts.iter().any(|part| !part.baked) {
                    appearance.surroundings = probes.sample(map.translation);
                }
                self.figure.show_nodes(shot, &appearance, [index]);
            }
            return;
        }
        if self.needs_light {
            shot.lights.extend(placed);
            let has_own = !shot.lights.is_empty();
            expose(&mut shot.lights);
            appearance.surroundings = if has_own { FILL.times(Shade([64; 3])) } else { FILL };
            shot.lights.insert(0, key_light(shot, if has_own { KEY / 3 } else { KEY }));
        }
        self.figure.show(shot, &appearance);
    }
}

/// Dims a file's own lights, whose exposure it does not say, until they would not wash out a white surface.
fn expose(lights: &mut [Light]) {
    let total = lights
        .iter()
        .filter(|light| light.kind == LightKind::Directional)
        .fold(Fixed::ZERO, |sum, sun| sum + sun.intensity);
    let lamp = lights.iter().filter(|light| light.kind != LightKind::Directional).map(|lamp| lamp.intensity).max();
    let factor = KEY / (total + lamp.unwrap_or_default()).max(KEY);
    lights.iter_mut().for_each(|light| light.intensity *= factor);
}

fn key_light(shot: &Shot, intensity: Fixed) -> Light {
    let direction = shot.camera.orientation * KEY_DIRECTION;
    Light { kind: LightKind::Directional, direction, intensity, ..Light::default() }
}

/// The sky's colour that a map's world entity gives, from 0 to 1 or from 0 to 255.
pub fn sky(model: &Model) -> Rgb {
    let given = || {
        let text = model.nodes.iter().find_map(|node| node.property("_sky_color").or(node.property("_fog_color")))?;
        let channels: Vec<f64> = text.split_whitespace().map_while(|word| word.parse().ok()).collect();
        let scale = if channels.iter().all(|&channel| channel <= 1.0) { 255.0 } else { 1.0 };
        Some(Rgb(<[f64; 3]>::try_from(channels).ok()?.map(|channel| (channel * scale + 0.5) as u8)))
    };
    given().unwrap_or(BACKDROP)
}
