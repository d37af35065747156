//! The light in a level's open space.

use std::collections::VecDeque;

use wobble_core::asset::Shade;
use wobble_core::model::{Probe, Probes};

use super::Crew;
use super::stage::{End, Lights, Stage};
use crate::level::directions::sphere;
use crate::level::{Point, bounds, fixed};

/// Probes are a metre apart, or further where that would make more than this many.
const MAX_PROBES: f64 = 400_000.0;
const RAYS: usize = 16;
/// Metres of air over the highest surface that get probes too.
const HEADROOM: f64 = 2.0;

/// The grid around the tiles that stop light, with no probes yet, and the place of each probe.
pub(super) fn lay_out(stage: &Stage) -> (Probes, Vec<Point>) {
    let walls = stage.tiles.iter().filter(|tile| !tile.sky).map(|tile| bounds(&tile.corners));
    let extent = walls.reduce(|all, tile| all.union(&tile)).unwrap_or(bounds(&[Point::ZERO]));
    let size = Point::from(extent.max) - Point::from(extent.min) + Point::UP * HEADROOM;
    let counts = |spacing: f64| size.0.map(|side| (side / spacing).ceil().max(1.0));
    let mut spacing = 1.0;
    while counts(spacing).iter().product::<f64>() > MAX_PROBES || Point(counts(spacing)).largest() > 4096.0 {
        spacing = (spacing * 5.0).round() / 4.0;
    }
    // Just off the middle of each cube, where walls built on an editor's grid never are.
    let origin = Point::from(extent.min) + Point::ONE * (spacing * 0.49);
    let [x, y, z] = counts(spacing).map(|count| count as usize);
    let place = |index: usize| origin + Point([index % x, index / x % y, index / x / y].map(|at| at as f64)) * spacing;
    let grid =
        Probes { origin: origin.fixed(), spacing: fixed(spacing), counts: [x, y, z].map(|n| n as u16), probes: vec![] };
    (grid, (0..x * y * z).map(place).collect())
}

/// Fills `grid` from the rig, or, where an artist `painted` most of the light, from the surfaces around each probe.
pub(super) fn light(grid: &mut Probes, places: &[Point], stage: &Stage, lights: &Lights, painted: bool, crew: &Crew) {
    let directions = sphere(RAYS);
    let measure = |&place: &Point| {
        let (mut indirect, mut seen, mut nearness) = (Point::ZERO, Point::ZERO, 0.0);
        let (mut nearest, mut backs) = ((f64::MAX, true), 0);
        for &direction in &directions {
            let End::Tile(hit) = stage.trace(place, direction) else {
                // A figure is seen from the side and from above, so the upper sky counts for more than its half.
                indirect += stage.sky(direction) * 1.5;
                continue;
            };
            if hit.distance < nearest.0 {
                nearest = (hit.distance, hit.front);
            }
            if hit.front {
                let (light, bounced) = stage.light_at(&hit, lights);
                indirect += bounced * stage.rig.bounce / 2.0;
                seen += light / (hit.distance + 0.5);
                nearness += 1.0 / (hit.distance + 0.5);
            } else {
                backs += 1;
            }
        }
        // The void around a sealed level sees only backs.
        let void = nearness == 0.0 && (painted || backs > 0);
        let light = || match painted {
            true => Shade((seen / nearness).0.map(|channel| channel.round() as u8)),
            false => {
                let direct = stage.direct(&stage.lamps_near(&bounds(&[place])), place, None);
                stage.rig.expose(stage.rig.sum([direct, stage.rig.ambient * 0.8, indirect / RAYS as f64]))
            }
        };
        (nearest.1 && !void).then(|| Probe { shade: light(), buried: false })
    };
    grid.probes = spread(crew.map(places, measure), grid.counts.map(usize::from));
}

/// Gives each buried probe the light of the nearest open one.
fn spread(mut probes: Vec<Option<Probe>>, counts: [usize; 3]) -> Vec<Probe> {
    let mut front: VecDeque<_> =
        probes.iter().enumerate().filter_map(|(index, probe)| Some((index, (*probe)?))).collect();
    while let Some((index, probe)) = front.pop_front() {
        for (stride, count) in [1, counts[0], counts[0] * counts[1]].into_iter().zip(counts) {
            let at = index / stride % count;
            let beside = [(at > 0).then(|| index - stride), (at + 1 < count).then_some(index + stride)];
            for next in beside.into_iter().flatten() {
                if probes[next].is_none() {
                    probes[next] = Some(Probe { buried: true, ..probe });
                    front.push_back((next, probe));
                }
            }
        }
    }
    probes.into_iter().map(Option::unwrap_or_default).collect()
}
