//! The light at the corners of triangles.
//!
//! A vertex often lies exactly where a wall meets a floor, so light is never measured at it. Each triangle around it
//! is sampled a little way in, and the vertex gets the mean of the samples that can see one another. That keeps corners
//! from going black, softens shadows, and keeps the light of one side of a thin wall from the other.

use rustc_hash::FxHashMap;

use super::Crew;
use super::stage::{End, Lights, Stage, Tile};
use crate::level::directions::{dome, tilt};
use crate::level::polygon::{area, centre};
use crate::level::{Plane, Point, Sets, bounds};

/// Rays from each vertex for the sky, bounced light and ambient occlusion.
const DOME_RAYS: usize = 40;
/// Metres within which a surface dims its neighbour.
const OCCLUSION_REACH: f64 = 1.25;
/// Metres that samples hover over their surface.
const HOVER: f64 = 0.01;
/// A sample that sees the back of a face within this many metres is inside something.
const BURIAL_DEPTH: f64 = 0.6;
/// Ambient light is brightest from here, so that unlit walls differ from each other.
const AMBIENT_LEAN: Point = Point([0.09, 0.13, 0.05]);

/// Where one corner of one tile is measured.
#[derive(Clone, Copy)]
struct Sample {
    tile: usize,
    corner: usize,
    point: Point,
    /// The tile's own normal, and the one that it is lit by.
    flat: Point,
    smooth: Point,
    /// The tile's area; zero if the sample is buried.
    weight: f64,
}

/// The corners of the receiving tiles, grouped by position and normal.
pub(super) fn vertices(stage: &Stage) -> Vec<Vec<(usize, usize)>> {
    let (mut vertices, mut known) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for (index, tile) in stage.tiles.iter().enumerate().filter(|(_, tile)| tile.role.receives) {
        for corner in 0..3 {
            let key = (tile.corners[corner].fixed(), tile.normals[corner].0.map(|along| (along * 24.0).round() as i8));
            let vertex = *known.entry(key).or_insert_with(|| {
                vertices.push(Vec::new());
                vertices.len() - 1
            });
            vertices[vertex].push((index, corner));
        }
    }
    vertices
}

/// The light of every receiving tile. `vertices` are its corners, and `lights` holds that of the other tiles.
pub(super) fn light(stage: &Stage, vertices: &[Vec<(usize, usize)>], lights: &mut Lights, crew: &Crew) {
    let mut direct = vec![[Point::ZERO; 3]; stage.tiles.len()];
    let patches = crew.map(vertices, |corners| {
        let samples: Vec<_> = corners.iter().map(|&(tile, corner)| Sample::new(stage, tile, corner)).collect();
        let lamps = stage.lamps_near(&bounds(&samples.iter().map(|sample| sample.point).collect::<Vec<_>>()));
        let lit = |patch: Vec<Sample>| {
            let light = mean(&patch, |sample| stage.direct(&lamps, sample.point, Some(sample.smooth)));
            (patch, light)
        };
        patches(stage, samples).into_iter().map(lit).collect::<Vec<_>>()
    });
    for (patch, light) in patches.iter().flatten() {
        patch.iter().for_each(|sample| direct[sample.tile][sample.corner] = light.zip(Point([255.0; 3]), f64::min));
    }
    let directions = dome(DOME_RAYS);
    let totals = crew.map(&patches, |patches| {
        patches.iter().map(|(patch, light)| gather(stage, patch, *light, &direct, &directions)).collect::<Vec<_>>()
    });
    let mut buried = Vec::new();
    for ((patch, _), total) in patches.iter().flatten().zip(totals.into_iter().flatten()) {
        patch.iter().for_each(|sample| lights[sample.tile][sample.corner] = total);
        buried.extend(patch.iter().all(|sample| sample.weight == 0.0).then_some(patch));
    }
    // A vertex inside a wall or a pillar would smear its darkness over the part of its triangles that shows.
    let brightest = |patch: &[Sample]| {
        let around = patch.iter().flat_map(|sample| lights[sample.tile]);
        around.max_by(|a, b| a.dot(Point::ONE).total_cmp(&b.dot(Point::ONE))).unwrap_or_default()
    };
    for (patch, light) in buried.into_iter().map(|patch| (patch, brightest(patch))).collect::<Vec<_>>() {
        patch.iter().for_each(|sample| lights[sample.tile][sample.corner] = light);
    }
}

impl Sample {
    fn new(stage: &Stage, tile: usize, corner: usize) -> Self {
        let Tile { corners, normals, .. } = &stage.tiles[tile];
        let flat = Plane::through(*corners).map_or(normals[corner], |plane| plane.normal);
        let smooth = if normals[corner].dot(flat) > 0.1 { normals[corner] } else { flat };
        let inward = centre(corners) - corners[corner];
        let point = corners[corner] + inward * 0.4 + flat * HOVER;
        let behind = |direction, limit| stage.rays.first(point, direction, limit).is_some_and(|hit| !hit.front);
        let buried = behind(flat, BURIAL_DEPTH) || behind(inward, 0.6);
        Self { tile, corner, point, flat, smooth, weight: if buried { 0.0 } else { area(corners) } }
    }
}

/// The samples of one vertex, split where something stands between them. Buried ones go with the largest group.
fn patches(stage: &Stage, mut samples: Vec<Sample>) -> Vec<Vec<Sample>> {
    samples.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut sets = Sets::new(samples.len());
    // Over a convex edge, samples see each other only from higher up.
    let joined = |a: &Sample, b: &Sample| {
        let rise = (a.flat + b.flat) * ((a.flat - b.flat).length() * (a.point - b.point).length() / 2.0);
        stage.rays.clear(a.point + rise, b.point + rise)
    };
    for (index, sample) in samples.iter().enumerate() {
        if sample.weight <= samples[0].weight * 0.02 {
            sets.join(0, index);
            continue;
        }
        for (other, earlier) in samples[..index.min(16)].iter().enumerate() {
            if sets.find(other) != sets.find(index) && joined(sample, earlier) {
                sets.join(other, index);
            }
        }
    }
    let mut patches = vec![Vec::new(); samples.len()];
    samples.into_iter().enumerate().for_each(|(index, sample)| patches[sets.find(index)].push(sample));
    patches.retain(|patch| !patch.is_empty());
    patches
}

/// The samples of a patch that are large enough to matter. There is at least one.
fn telling(patch: &[Sample]) -> &[Sample] {
    &patch[..patch.partition_point(|sample| sample.weight > patch[0].weight * 0.1).clamp(1, 8)]
}

fn mean(patch: &[Sample], light: impl Fn(&Sample) -> Point) -> Point {
    let weight = |sample: &Sample| sample.weight.max(1e-12);
    let sum = telling(patch).iter().map(|sample| light(sample) * weight(sample)).sum::<Point>();
    sum / telling(patch).iter().map(weight).sum::<f64>()
}

/// All the light of a patch: its `own` direct light, and what arrives from the sky and from other tiles.
fn gather(stage: &Stage, patch: &[Sample], own: Point, direct: &Lights, directions: &[Point]) -> Point {
    let (mut sky, mut bounced, mut closed) = (Point::ZERO, Point::ZERO, 0.0);
    let samples: Vec<_> = telling(patch).iter().map(|sample| (sample, sample.flat.across())).collect();
    // Every vertex uses the same directions: the error then changes smoothly across a wall, and does not speckle it.
    for (&direction, &(sample, across)) in directions.iter().zip(samples.iter().cycle()) {
        let direction = tilt(direction, sample.flat, across);
        match stage.trace(sample.point, direction) {
            End::Sky => sky += stage.sky(direction),
            End::Tile(hit) => {
                closed += (1.0 - hit.distance / OCCLUSION_REACH).max(0.0);
                if hit.front {
                    bounced += stage.light_at(&hit, direct).1;
                }
            }
        }
    }
    let (rig, count) = (&stage.rig, directions.len() as f64);
    let dimming = rig.occlusion * (closed / count).min(0.5);
    let ambient = rig.ambient * (0.87 + AMBIENT_LEAN.dot(patch[0].smooth));
    let indirect = rig.sum([ambient, bounced * (rig.bounce / count)]);
    rig.sum([own * (1.0 - 0.6 * dimming), indirect * (1.0 - dimming), sky / count])
}
