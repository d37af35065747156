//! Bakes a level's lights, with shadows, one bounce and ambient occlusion, into its vertices and a grid of probes.
//!
//! Each result is computed alone and in a fixed order, so the bytes do not depend on the number of threads.

mod probes;
mod rig;
mod stage;
mod surfaces;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wobble_core::asset::{Shade, Vertex};
use wobble_core::model::Model;

pub(crate) use rig::{Falloff, Lamp, QUAKE_SHADE, Rig, Tradition, heading};
use stage::{Lights, Stage, Tile};

use crate::import::Progress;
use crate::level::polygon::area;
use crate::level::{Log, Point};

/// What a geometry is to the baker. A geometry that is anything to it belongs to only one part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Role {
    /// Its vertex colours become light.
    pub receives: bool,
    /// It casts shadows.
    pub casts: bool,
    /// The least shade that it gets.
    pub minimum: u8,
}

/// Lights `model` by `rig`. There is a role for each of its geometries.
pub(crate) fn bake(model: &mut Model, roles: &[Role], rig: Rig, log: &Log, progress: Progress) {
    let mut stage = Stage::new(model, roles, rig);
    if stage.tiles.is_empty() {
        return;
    }
    if !stage.rig.deliberate && stage.lamps_are_too_weak() {
        let cause = "most lights fade out before they reach a surface, so the level is lit evenly";
        log.warn(None, format!("{cause}; brighten them, or give the level a `_minlight`"));
        stage.add_daylight();
    }
    let vertices = surfaces::vertices(&stage);
    let (mut grid, places) = probes::lay_out(&stage);
    let crew = Crew { progress, done: Cell::new(0), total: (2 * vertices.len() + places.len()) as u64 };

    let given = |tile: &Tile| {
        let (geometry, triangle) = (&model.geometry[tile.source.0], tile.source.1);
        let shade = |corner: usize| geometry.vertices[geometry.triangles[triangle][corner] as usize].shade;
        tile.order.map(|corner| Point(shade(corner).0.map(f64::from)))
    };
    let mut lights: Lights = stage.tiles.iter().map(given).collect();
    surfaces::light(&stage, &vertices, &mut lights, &crew);
    let surface = |receives: bool| -> f64 {
        let tiles = stage.tiles.iter().filter(|tile| !tile.sky && tile.role.receives == receives);
        tiles.map(|tile| area(&tile.corners)).sum()
    };
    probes::light(&mut grid, &places, &stage, &lights, surface(false) > surface(true), &crew);
    model.probes = Some(grid);
    store(model, &stage, &lights);
}

/// Writes the light into the vertices, splitting those whose triangles differ in it.
fn store(model: &mut Model, stage: &Stage, lights: &Lights) {
    let mut baked = vec![false; model.geometry.len()];
    let mut lights = lights.iter();
    for run in stage.tiles.chunk_by(|a, b| a.source.0 == b.source.0) {
        let lit = run.iter().zip(lights.by_ref().take(run.len()).collect::<Vec<_>>());
        let (index, role) = (run[0].source.0, run[0].role);
        if !role.receives {
            continue;
        }
        baked[index] = true;
        let geometry = Arc::make_mut(&mut model.geometry[index]);
        let (old, mut known) = (std::mem::take(&mut geometry.vertices), FxHashMap::default());
        for (tile, light) in lit {
            for (corner, &light) in tile.order.into_iter().zip(light) {
                let vertex = &mut geometry.triangles[tile.source.1][corner];
                let shade = Shade(stage.rig.expose(light).0.map(|channel| channel.max(role.minimum)));
                *vertex = *known.entry((*vertex, shade)).or_insert_with(|| {
                    geometry.vertices.push(Vertex { shade, ..old[*vertex as usize] });
                    geometry.vertices.len() as u32 - 1
                });
            }
        }
    }
    model
        .nodes
        .iter_mut()
        .flat_map(|node| &mut node.parts)
        .for_each(|part| part.baked |= baked[part.geometry as usize]);
}

/// Spreads work over the threads, and reports from the calling one.
struct Crew<'a> {
    progress: Progress<'a>,
    done: Cell<u64>,
    total: u64,
}

impl Crew<'_> {
    fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let mut results = Vec::with_capacity(items.len());
        for batch in items.chunks(4096) {
            results.par_extend(batch.par_iter().map(&work));
            self.done.set(self.done.get() + batch.len() as u64);
            (self.progress)("Baking light", self.done.get(), self.total);
        }
        results
    }
}
