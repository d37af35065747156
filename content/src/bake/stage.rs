//! The level as rays meet it, and the light that arrives at any point of it.

use wobble_core::asset::{Define, MapSlot, Material, Texture};
use wobble_core::bvh::Bvh;
use wobble_core::math::Aabb;
use wobble_core::model::{Model, Surface};

use super::rig::Falloff;
use super::{Lamp, Rig, Role};
use crate::level::directions::sphere;
use crate::level::rays::{Hit, Rays};
use crate::level::{Point, bounds, fixed, turned};
use crate::material::is_blended;

/// Light weaker than this, in shade, is not worth a ray.
const FAINT: f64 = 0.75;
/// A lamp shines through this many metres around it, so that one placed on a wall is not hidden by it.
const LAMP_RADIUS: f64 = 0.02;

/// A triangle that takes part in the bake, in the model's space.
pub(super) struct Tile {
    /// Its geometry, and its place in that.
    pub source: (usize, usize),
    /// Which of its triangle's corners each of its own is. A mirroring transform changes that.
    pub order: [usize; 3],
    pub corners: [Point; 3],
    pub normals: [Point; 3],
    /// The share of light that it passes on.
    pub albedo: Point,
    pub role: Role,
    pub sky: bool,
}

/// For each tile, the light at each corner.
pub(super) type Lights = Vec<[Point; 3]>;

pub(super) struct Stage {
    pub tiles: Vec<Tile>,
    pub rig: Rig,
    /// The tiles that stop light.
    pub rays: Rays,
    /// For each of those, its place in `tiles` and whether it is sky, which spares every ray a read of the large tile.
    blockers: Vec<(u32, bool)>,
    lamps: Bvh,
}

/// Where a ray ends.
pub(super) enum End {
    Sky,
    /// Its `triangle` is a place in [`Stage::tiles`].
    Tile(Hit),
}

impl Stage {
    pub fn new(model: &Model, roles: &[Role], rig: Rig) -> Self {
        let tiles = tiles(model, roles);
        let blockers: Vec<_> =
            tiles.iter().zip(0..).filter(|(tile, _)| tile.role.casts).map(|(tile, at)| (at, tile.sky)).collect();
        let rays = Rays::new(&blockers.iter().map(|&(at, _)| tiles[at as usize].corners).collect::<Vec<_>>());
        Self { tiles, rays, blockers, lamps: lamp_tree(&rig.lamps), rig }
    }

    /// Whether most lamps fade out before they reach any surface, as those of a map for another game may.
    pub fn lamps_are_too_weak(&self) -> bool {
        let directions = sphere(32);
        let reaches = |lamp: &&Lamp| {
            let reach = lamp.reach(FAINT) / 2.0;
            lamp.falloff == Falloff::Sun
                || directions.iter().any(|&to| self.rays.first(lamp.position, to, reach).is_some())
        };
        2 * self.rig.lamps.iter().filter(reaches).count() < self.rig.lamps.len()
    }

    pub fn add_daylight(&mut self) {
        self.rig.add_daylight();
        self.lamps = lamp_tree(&self.rig.lamps);
    }

    /// The end of a ray along a unit vector. Past an open level's edge there is sky.
    pub fn trace(&self, from: Point, direction: Point) -> End {
        let Some(hit) = self.rays.first(from, direction, f64::MAX) else { return End::Sky };
        let (tile, sky) = self.blockers[hit.triangle];
        if hit.front && sky { End::Sky } else { End::Tile(Hit { triangle: tile as usize, ..hit }) }
    }

    /// The light of `lights` where a traced ray ended, and the part of it that the tile passes on.
    pub fn light_at(&self, hit: &Hit, lights: &Lights) -> (Point, Point) {
        let light: Point = (0..3).map(|corner| lights[hit.triangle][corner] * hit.shares[corner]).sum();
        (light, light.zip(self.tiles[hit.triangle].albedo, |light, albedo| light * albedo))
    }

    /// The sky's light along a unit vector.
    pub fn sky(&self, direction: Point) -> Point {
        self.rig.sky[usize::from(direction[1] < 0.0)]
    }

    /// The lamps that may reach into a box.
    pub fn lamps_near(&self, place: &Aabb) -> Vec<&Lamp> {
        let mut lamps = Vec::new();
        self.lamps.touching(place, |lamp| lamps.push(&self.rig.lamps[lamp as usize]));
        lamps
    }

    /// The light of `lamps` at a point of a surface that faces `normal`, or on a figure that stands there.
    pub fn direct(&self, lamps: &[&Lamp], point: Point, normal: Option<Point>) -> Point {
        let arriving = |lamp: &&Lamp| {
            let (toward, distance, share) = lamp.seen_from(point);
            let facing = normal.map_or(0.6, |normal| normal.dot(toward));
            // Wrapped light fades in over the first few degrees, or a lamp near a wall's plane would flood it.
            let share = share * (facing + lamp.wrap * (1.0 - facing)).min(facing * 6.0);
            let arrives = || match lamp.falloff {
                Falloff::Sun => matches!(self.trace(point, toward), End::Sky),
                _ => self.rays.clear(point, point + toward * (distance - LAMP_RADIUS).max(0.0)),
            };
            (share * lamp.strength() >= FAINT && arrives()).then(|| lamp.colour * share)
        };
        self.rig.sum(lamps.iter().filter_map(arriving)).zip(Point::ZERO, f64::max)
    }
}

fn lamp_tree(lamps: &[Lamp]) -> Bvh {
    let reach = |lamp: &Lamp| match fixed(lamp.reach(FAINT)) {
        metres if metres.floor() < 16384 => bounds(&[lamp.position]).grown(metres),
        _ => Aabb { min: Aabb::EMPTY.max, max: Aabb::EMPTY.min },
    };
    Bvh::new(lamps.iter().map(reach), 1)
}

fn tiles(model: &Model, roles: &[Role]) -> Vec<Tile> {
    let colours: Vec<_> = model.textures.iter().map(|texture| mean_colour(texture)).collect();
    let mut tiles = Vec::new();
    for (node, map) in model.nodes.iter().zip(model.rest_transforms()) {
        for part in &node.parts {
            let (index, material) = (part.geometry as usize, &model.materials[part.material as usize].1);
            let (colour, cover) = diffuse(material).map_or((Point::ONE, 1.0), |texture| colours[texture]);
            let mut role = roles[index];
            role.receives &= !material.defines.has(Define::Unlit);
            role.casts &= !is_blended(material) && cover > 0.9;
            if !role.receives && !role.casts {
                continue;
            }
            // Shade is not linear light: a dark texture passes on more of it than its colour suggests.
            let tint = Point(material.tint.0.map(f64::from)) / 128.0;
            let albedo = Point([0.2; 3]) + colour.zip(tint, |colour, tint| (colour * tint).min(1.0)) * 0.35;
            let (geometry, sky) = (&model.geometry[index], part.surface == Surface::Sky);
            let order = if map.linear.mirrors() { [0, 2, 1] } else { [0, 1, 2] };
            for (place, &triangle) in geometry.triangles.iter().enumerate() {
                let vertices = order.map(|corner| &geometry.vertices[triangle[corner] as usize]);
                let corners = vertices.map(|vertex| Point::from(map * vertex.position));
                let normals = vertices.map(|vertex| turned(vertex.normal.to_vector(), &map));
                tiles.push(Tile { source: (index, place), order, corners, normals, albedo, role, sky });
            }
        }
    }
    tiles
}

fn diffuse(material: &Material) -> Option<usize> {
    material.maps[MapSlot::Diffuse as usize].filter(|_| material.defines.has(Define::DiffuseMap)).map(|id| id.index())
}

/// The mean colour from 0 to 1, and the share of texels that are opaque.
fn mean_colour(texture: &Texture) -> (Point, f64) {
    let texels = texture.texels().iter().step_by((texture.texels().len() / 4096) | 1);
    let count = texels.len() as f64;
    let colour = texels.clone().map(|&texel| Point(Texture::expand(texel).map(f64::from))).sum::<Point>();
    (colour / (255.0 * count), texels.filter(|&texel| texel & Texture::OPAQUE != 0).count() as f64 / count)
}
