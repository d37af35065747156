//! Turns the brushes of one node into what is drawn and what is collided with.

use rustc_hash::FxHashMap;
use wobble_core::asset::{Define, Geometry, Vertex};
use wobble_core::model::{Part, Surface};

use super::hidden::Remains;
use super::special::{Content, Finish};
use super::textures::Library;
use crate::Result;
use crate::bake::{QUAKE_SHADE, Role};
use crate::level::{Face, Grid, Keys, Plane, Point, Soup};
use crate::surface::add_tangents;

/// The parts that stop bodies, by their number in the hull. Their materials have these names.
const HULLS: [(&str, Surface); 3] = [("solid", Surface::Clip), ("clip", Surface::Clip), ("sky", Surface::Sky)];
/// A part that takes its light from probes is painted a little darker on its sides, so that its form shows.
const FORM: Point = Point([7.0, 14.0, 2.0]);

/// What an entity's keys ask for its brushes.
#[derive(Clone, Copy, Default)]
pub(super) struct Treatment {
    pub role: Role,
    smoothing: Option<(usize, f64)>,
}

impl Treatment {
    /// The treatment of the entity at `index` in the file, whose brushes are part of the world or not.
    pub fn new(keys: &Keys, index: usize, in_world: bool) -> Self {
        let class = keys.class();
        let scenery = matches!(class.as_str(), "func_wall" | "func_illusionary" | "func_static" | "static");
        let receives = in_world || keys.switch("bake").unwrap_or(scenery && !keys.is_lively());
        // What has a name may be hidden in play, and its shadow would stay.
        let casts = keys.switch("shadow").unwrap_or(in_world || receives && !keys.is_named());
        let minimum = keys.number("minlight").filter(|_| class != "worldspawn").unwrap_or(0.0) * QUAKE_SHADE;
        let crease = keys.number("phong_angle").or((keys.switch("phong") == Some(true)).then_some(89.0));
        let smoothing = crease.map(|degrees| (index, libm::cos(degrees.clamp(0.0, 170.0).to_radians())));
        Self { role: Role { receives, casts, minimum: minimum as u8 }, smoothing }
    }
}

/// The polygons of a node, around its origin.
#[derive(Default)]
pub(super) struct Body {
    pub drawn: Soup,
    /// For each part of `drawn`: its material, its role, and whether it is unlit.
    looks: Vec<(u32, Role, bool)>,
    hull: Soup,
    trigger: Geometry,
}

impl Body {
    /// The body of `sides`, whose entities have `treatments`.
    pub fn new(
        sides: &[Remains],
        origin: Point,
        treatments: &[Treatment],
        library: &mut Library,
        units_per_metre: f64,
    ) -> Result<Self> {
        let (mut body, mut numbers) = (Self::default(), FxHashMap::default());
        for Remains { solid, facet, pieces } in sides.iter().filter(|side| !side.pieces.is_empty()) {
            let plane = Plane { distance: -facet.plane.height(origin), ..facet.plane };
            let pieces = pieces.iter().map(|piece| piece.iter().map(|&point| point - origin).collect::<Vec<_>>());
            let hull = match (solid.content, facet.finish) {
                (Content::Opaque | Content::SeeThrough, Finish::Sky) => Some(2),
                (Content::Opaque | Content::SeeThrough, _) => Some(0),
                (Content::Clip, _) => Some(1),
                _ => None,
            };
            if let Some(part) = hull {
                body.hull.add(Face::flat(part, plane, Default::default(), 128), pieces.clone());
            }
            if solid.content == Content::Trigger {
                let vertex = |point: Point| Vertex { position: point.fixed(), ..Vertex::default() };
                pieces.for_each(|piece| body.trigger.add_polygon(piece.into_iter().map(vertex)));
            } else if solid.content.is_drawn() && facet.finish == Finish::Texture {
                let (wet, Treatment { role, smoothing }) = (solid.content == Content::Liquid, treatments[solid.entity]);
                let (look, role) = (library.look(facet.side, wet)?, Role { casts: role.casts && !wet, ..role });
                let part = *numbers.entry((look.material, role)).or_insert_with(|| {
                    body.looks.push((look.material, role, look.unlit));
                    body.looks.len() - 1
                });
                let shade = if role.receives || look.unlit { 128.0 } else { 124.0 + FORM.dot(plane.normal) };
                let face = Face::flat(part, plane, facet.uv(look.size, units_per_metre, origin), shade as u8);
                body.drawn.add(Face { smoothing, ..face }, pieces);
            }
        }
        Ok(body)
    }

    /// Its triangles, each list with its part, which does not name it yet, and its role.
    pub fn finish(self, grid: Grid, library: &mut Library) -> Vec<(Geometry, Part, Role)> {
        let (drawn, hull) = rayon::join(|| self.drawn.triangulate(Some(grid)), || self.hull.triangulate(None));
        let mut parts = Vec::new();
        for (mut geometry, &(material, role, unlit)) in drawn.into_iter().zip(&self.looks) {
            if library.materials[material as usize].1.defines.has(Define::NormalMap) {
                add_tangents(&mut geometry);
            }
            parts.push((geometry, Part { material, surface: Surface::Decoration, baked: unlit, geometry: 0 }, role));
        }
        for (geometry, (name, surface)) in
            hull.into_iter().zip(HULLS).chain([(self.trigger, ("trigger", Surface::Trigger))])
        {
            if !geometry.triangles.is_empty() {
                let part = Part { material: library.marker(name), surface, ..Part::default() };
                parts.push((geometry, part, Role { casts: surface == Surface::Sky, ..Role::default() }));
            }
        }
        parts.retain(|(geometry, ..)| !geometry.triangles.is_empty());
        parts
    }
}
