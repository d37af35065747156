//! TrenchBroom's `.map` files, in the Standard, Valve 220 and Quake 2 formats. See `docs/levels.md`.

mod body;
mod brush;
#[cfg(test)]
mod corpus;
mod entities;
mod hidden;
mod lights;
mod parse;
mod special;
#[cfg(test)]
pub(crate) mod tests;
mod textures;
mod wad;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wobble_core::math::{Aabb, Angle, Transform};
use wobble_core::model::{Model, Part};

use body::{Body, Treatment};
use brush::Solid;
use entities::Cast;
use hidden::Remains;
use parse::Entity;
use special::{Content, Finish};
use textures::Library;

use crate::bake::{Lamp, Rig, Tradition, bake};
use crate::files::Files;
use crate::import::{Facts, ImportOptions, Imported, Progress};
use crate::level::polygon::centre;
use crate::level::{Grid, Keys, Log, Point};
use crate::{Error, Result, fit};

/// The largest piece of a glowing surface that one lamp stands for, in metres across.
const GLOW_SPACING: f64 = 6.0;

/// Reads the map at `path`.
pub(crate) fn read(files: &dyn Files, path: &str, options: &ImportOptions, progress: Progress) -> Result<Imported> {
    let (label, text) = (files.label(path), files.read_text(path)?);
    let units_per_metre = options.units_per_metre.to_f64();
    if units_per_metre <= 0.0 {
        return Err(Error::new(label, "`units_per_metre` must be above 0"));
    }
    let (entities, log) = (parse::parse(&text, &label)?, Log::new(&label));
    let Cast { nodes, members } = Cast::new(&entities, &log)?;
    let keys: Vec<_> = entities.iter().map(|entity| entities::keys(entity, &log)).collect();
    let world = members[0].first().map(|&first| keys[first]).filter(|keys| keys.class() == "worldspawn");
    let world = world.unwrap_or(Keys { pairs: &[], line: None, log: &log });
    let mut map = Map {
        entities: &entities,
        keys: &keys,
        members: &members,
        world,
        units_per_metre,
        library: Library::new(files, path, world, options.semantics.clone()),
        model: Model { nodes, ..Model::default() },
        facts: Facts::default(),
        lamps: Vec::new(),
        glows: Vec::new(),
    };

    progress("Building brushes", 0, 2);
    let inhabitants = map.place_point_entities(options.bake)?;
    let bodies = map.shape_brush_entities(&inhabitants)?;
    progress("Building brushes", 1, 2);
    let Map { mut model, mut library, mut facts, lamps, .. } = map;
    let grid = Grid::choose(bodies.iter().flat_map(|(_, body)| body.drawn.polygons()), options, world, units_per_metre);
    let mut roles = Vec::new();
    for (node, body) in bodies {
        for (geometry, part, role) in body.finish(grid, &mut library) {
            model.nodes[node].parts.push(Part { geometry: model.geometry.len() as u32, ..part });
            model.geometry.push(geometry.into());
            roles.push(role);
        }
    }
    let images = library.textures.files();
    (model.materials, model.textures) = (library.materials, library.textures.textures);
    progress("Building brushes", 2, 2);
    if options.bake {
        let rig = Rig::new(world, lamps, Tradition::Quake, model.nodes.iter().any(|node| node.light.is_some()));
        bake(&mut model, &roles, rig, &log, progress);
    }
    if facts.triangles == 0 {
        log.warn(world.line, "the map has no brushes");
    }
    facts.entities = Some(entities.len() as u64);
    facts.brushes = Some(entities.iter().map(|entity| entity.brushes.len() as u64).sum());
    Ok(Imported { model, facts, images, warnings: log.finish(), ..Imported::default() })
}

/// A map on its way to becoming a model.
struct Map<'a> {
    entities: &'a [Entity<'a>],
    /// For each entity.
    keys: &'a [Keys<'a>],
    /// For each node, its entities.
    members: &'a [Vec<usize>],
    world: Keys<'a>,
    units_per_metre: f64,
    library: Library<'a>,
    model: Model,
    facts: Facts,
    lamps: Vec<Lamp>,
    /// Lamps to be copied over every side that has a texture.
    glows: Vec<(&'a str, Lamp)>,
}

impl<'a> Map<'a> {
    /// Places the point entities and sorts out their lights. Returns the points that show where the level's inside is.
    fn place_point_entities(&mut self, baking: bool) -> Result<Vec<Point>> {
        let own = self.members.iter().enumerate().skip(1).filter_map(|(node, members)| Some((node, *members.first()?)));
        let mut points = Vec::new();
        for (node, entity) in own.filter(|&(_, entity)| self.entities[entity].brushes.is_empty()) {
            points.push((node, self.keys[entity], entities::origin(&self.keys[entity], self.units_per_metre)?));
        }
        let named = points.iter().filter_map(|(_, keys, origin)| Some((keys.text("targetname")?, (*origin)?)));
        let named: FxHashMap<_, _> = named.collect();
        let mut inhabitants = Vec::new();
        for &(node, keys, origin) in &points {
            let (node, position) = (&mut self.model.nodes[node], origin.unwrap_or_default());
            node.transform = Transform { rotation: entities::rotation(&keys), ..Transform::at(position.fixed()) };
            if matches!(keys.class().as_str(), "info_intermission" | "info_camera") {
                node.camera = Some(Angle::degrees(60));
            }
            if !lights::is_light(&keys) {
                inhabitants.extend(origin);
                continue;
            }
            let target = keys.text("target").and_then(|name| named.get(name)).copied();
            let lamp = lights::lamp(&keys, position, target, self.units_per_metre);
            if lamp.is_aimed() {
                node.transform.rotation = entities::facing(lamp.direction);
            }
            match keys.text("surface") {
                Some(texture) => self.glows.push((texture, lamp)),
                None if baking && lights::is_baked(&keys) => self.lamps.push(lamp),
                None => node.light = Some(lights::live(&lamp)),
            }
        }
        Ok(inhabitants)
    }

    /// The body of each node that has brushes. Their nodes are placed too.
    fn shape_brush_entities(&mut self, inhabitants: &[Point]) -> Result<Vec<(usize, Body)>> {
        let (mut bodies, mut treatments) = (Vec::new(), vec![Treatment::default(); self.entities.len()]);
        for (node, members) in self.members.iter().enumerate() {
            let solids = self.solids(members)?;
            if solids.is_empty() {
                continue;
            }
            for &entity in members {
                treatments[entity] = Treatment::new(&self.keys[entity], entity, node == 0);
            }
            let mut sides = hidden::exposed(&solids);
            let mut origin = Point::ZERO;
            if node > 0 {
                origin = self.pivot(&solids)?.fixed().into();
                self.model.nodes[node].transform = Transform::at(origin.fixed());
            } else if self.world.switch("keep_outside") != Some(true) {
                hidden::remove_outside(&mut sides, inhabitants);
            }
            self.spread_glows(&sides);
            bodies.push((node, Body::new(&sides, origin, &treatments, &mut self.library, self.units_per_metre)?));
        }
        Ok(bodies)
    }

    /// The volumes of the brushes of some entities.
    fn solids(&mut self, members: &[usize]) -> Result<Vec<Solid<'a>>> {
        let (entities, units_per_metre) = (self.entities, self.units_per_metre);
        let brushes =
            members.iter().flat_map(|&entity| entities[entity].brushes.iter().map(move |brush| (entity, brush)));
        let brushes: Vec<_> = brushes.collect();
        let made: Vec<_> =
            brushes.par_iter().map(|&(entity, brush)| Solid::new(brush, entity, units_per_metre)).collect();
        let mut solids = Vec::new();
        for (solid, (_, brush)) in made.into_iter().zip(brushes) {
            let Ok(mut solid) = solid.inspect_err(|reason| self.world.log.warn(Some(brush.line), reason)) else {
                continue;
            };
            solid.content = solid.content.in_class(&self.keys[solid.entity].class());
            for facet in &solid.facets {
                self.facts.triangles += facet.corners.len() as u64 - 2;
                let in_units = |corner: &Point| corner.0.map(|at| (at * units_per_metre * 1e6).round() / 1e6 + 0.0);
                facet.corners.iter().for_each(|corner| fit::grow(&mut self.facts.bounds, in_units(corner)));
                let walled = solid.content == Content::Opaque && facet.finish == Finish::Texture;
                if walled && !self.library.look(facet.side, false)?.opaque {
                    solid.content = Content::SeeThrough;
                }
            }
            solids.push(solid);
        }
        Ok(solids)
    }

    /// What a brush entity turns about: its origin brush, its `origin` key, or else its middle.
    fn pivot(&self, solids: &[Solid]) -> Result<Point> {
        let brush =
            solids.iter().find(|solid| solid.content == Content::Origin).map(|solid| solid.bounds.centre().into());
        let key = entities::origin(&self.keys[solids[0].entity], self.units_per_metre)?;
        let middle = solids.iter().fold(Aabb::EMPTY, |all, solid| all.union(&solid.bounds)).centre();
        Ok(brush.or(key).unwrap_or(middle.into()))
    }

    fn spread_glows(&mut self, sides: &[Remains]) {
        for (texture, lamp) in &self.glows {
            for side in sides.iter().filter(|side| side.facet.side.texture.eq_ignore_ascii_case(texture)) {
                let (normal, pieces) = (side.facet.plane.normal, side.pieces.iter());
                let grid = Grid::new(GLOW_SPACING, 1.0).within_limit(pieces.clone().map(Vec::as_slice), self.world.log);
                for piece in pieces {
                    grid.cut(piece.clone(), normal, &mut |piece| {
                        self.lamps.push(Lamp { position: centre(&piece) + normal * 0.25, ..*lamp });
                    });
                }
            }
        }
    }
}
