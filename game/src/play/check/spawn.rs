//! Whether the player fits, and has a floor, wherever they arrive.

use std::collections::BTreeSet;

use wobble_content::Error;
use wobble_content::scene::located;
use wobble_core::asset::Define;
use wobble_core::data::Mismatch;
use wobble_core::math::{Fixed, Transform, Vec3};
use wobble_core::physics::{Body, Character, Layers, Shape};
use wobble_core::world::{Collider, Entity, Identity, Item, World};

use crate::play::project::Project;
use crate::play::scenery::Scenery;

/// How far a free place is looked for, in steps of a quarter of a metre.
const SEARCH_STEPS: i32 = 16;
const DROP: Fixed = Fixed::int(1000);

/// A warning for each of the scene's spawn points and `entrances` that is in a wall or over nothing.
pub fn faults(project: &Project, scenery: &Scenery, world: &mut World, entrances: &BTreeSet<&str>) -> Vec<Error> {
    world.refresh_space();
    let world = &*world;
    let Some((player, character)) = world.player().and_then(|it| Some((it, world.cloned::<Character>(it)?))) else {
        return Vec::new();
    };
    let mut places: Vec<_> = ["spawn"].iter().chain(entrances).flat_map(|name| world.find(name)).collect();
    let is_placed = world.get::<Identity>(player).is_some_and(|own| own.home != Transform::IDENTITY);
    if is_placed && world.find("spawn").next().is_none() {
        places.push(player);
    }
    if places.is_empty() || world.space().bounds().is_empty() {
        return Vec::new();
    }
    let ground = Ground { world, faces: one_sided_faces(world), character };
    let fault = |entity: Entity| {
        let feet = world.position(entity);
        let trouble = match (ground.is_walled(feet), ground.has_floor(feet)) {
            (true, _) => "is inside a wall",
            (false, false) => "has no floor under it",
            (false, true) => return None,
        };
        let advice = ground.way_out(feet).map_or("move it into the level".to_owned(), |step| {
            let [x, y, z] = [step.x, step.y, step.z].map(Fixed::to_f64);
            format!("move it by [{x}, {y}, {z}] metres, where the player can stand")
        });
        let own = world.get::<Identity>(entity)?;
        let name = if own.name.is_empty() { &own.tag } else { &own.name };
        let message = format!("the spawn point `{name}` {trouble}; {advice}");
        Some(located(project.files().label(&own.prefab.file), Mismatch::new(line_of(&own, scenery, world), message)))
    };
    places.into_iter().filter_map(fault).collect()
}

/// The line on which an entity is written in its scene or map, or 0.
fn line_of(own: &Identity, scenery: &Scenery, world: &World) -> u32 {
    if *own.prefab.file == scenery.path
        && let Some(scene) = scenery.handle.get()
        && let Some(entity) =
            scene.entities.iter().find(|it| (&it.name, &it.tag, it.transform.into()) == (&own.name, &own.tag, own.home))
    {
        return entity.line;
    }
    let mut nodes = world.models.values().flat_map(|measured| &measured.model.nodes);
    let node = nodes.find(|node| node.transform == own.home && node.parts.is_empty() && node.light.is_none());
    node.and_then(|node| node.property("_line")?.parse().ok()).unwrap_or(0)
}

/// The solid triangles whose winding tells inside from outside.
fn one_sided_faces(world: &World) -> Vec<[[f64; 3]; 3]> {
    let mut faces = Vec::new();
    for entity in world.each::<Collider>() {
        let is_loose = world.get::<Body>(entity).is_some()
            || world.get::<Character>(entity).is_some()
            || world.get::<Item>(entity).is_some();
        let is_solid = world.get::<Collider>(entity).is_some_and(|own| own.solid && own.shape.is_none());
        let Some((model, node)) = world.shape(entity).map(|(measured, node)| (&measured.model, node)) else { continue };
        let has_sides = model.materials.iter().any(|(_, it)| !it.defines.has(Define::TwoSided));
        if is_loose || !is_solid || !has_sides || world.is_hidden(entity) {
            continue;
        }
        for (part, map) in model.parts_at_rest(node).filter(|(part, _)| part.surface.collides()) {
            let (geometry, map) = (&model.geometry[part.geometry as usize], world.global(entity) * map);
            let order = if map.linear.mirrors() { [0, 2, 1] } else { [0, 1, 2] };
            let corners = geometry.triangles.iter().map(|&triangle| geometry.corners(triangle));
            faces.extend(corners.map(|corners| order.map(|corner| floats(map * corners[corner]))));
        }
    }
    faces
}

fn floats(point: Vec3) -> [f64; 3] {
    [point.x, point.y, point.z].map(Fixed::to_f64)
}

struct Ground<'a> {
    world: &'a World,
    faces: Vec<[[f64; 3]; 3]>,
    character: Character,
}

impl Ground<'_> {
    fn walls(&self) -> Layers {
        self.character.hits.without(Layers::BODY | Layers::CHARACTER | Layers::PLAYER)
    }

    fn has_floor(&self, feet: Vec3) -> bool {
        let waist = feet + Vec3::Y * (self.character.height / 2);
        self.character.gravity == Fixed::ZERO
            || self.world.space().ray(waist, waist - Vec3::Y * DROP, self.walls()).is_some()
    }

    /// Physics frees a body that only grazes something, so this tries a slimmer and shorter one.
    fn is_walled(&self, feet: Vec3) -> bool {
        let Character { radius, height, .. } = self.character;
        let (core, middle) = (Shape::Capsule([radius / 2, height / 2]), feet + Vec3::Y * (height * 3 / 8));
        self.world.space().overlap(core, middle, self.walls()).is_some() || self.is_buried(floats(middle))
    }

    /// Whether, looking along the six axes from `point`, the nearest faces mostly show their backs.
    fn is_buried(&self, point: [f64; 3]) -> bool {
        let mut nearest = [(f64::INFINITY, 0); 6];
        for face in &self.faces {
            for axis in 0..3 {
                let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
                let shares = [0, 1, 2].map(|corner| {
                    let (a, b) = (face[(corner + 1) % 3], face[(corner + 2) % 3]);
                    (a[u] - point[u]) * (b[v] - point[v]) - (a[v] - point[v]) * (b[u] - point[u])
                });
                let area: f64 = shares.iter().sum();
                if area != 0.0 && shares.iter().all(|share| share * area >= 0.0) {
                    let along =
                        (0..3).map(|corner| shares[corner] * face[corner][axis]).sum::<f64>() / area - point[axis];
                    // Where a front and a back touch, as a wall and a floor do, the front counts.
                    let hit = if along * area > 0.0 { (along.abs() + 0.001, 1) } else { (along.abs(), -1) };
                    let slot = &mut nearest[2 * axis + usize::from(along > 0.0)];
                    if hit.0 < slot.0 {
                        *slot = hit;
                    }
                }
            }
        }
        nearest.iter().map(|(_, back)| back).sum::<i32>() > 0
    }

    /// The shortest step along an axis to where the player can stand.
    fn way_out(&self, feet: Vec3) -> Option<Vec3> {
        let ways = [Vec3::Y, Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z, -Vec3::Y];
        let mut steps = (1..=SEARCH_STEPS).flat_map(|count| ways.map(|way| way * Fixed::ratio(count, 4)));
        steps.find(|&step| {
            let Character { radius, height, .. } = self.character;
            let (whole, middle) = (Shape::Capsule([radius, height]), feet + step + Vec3::Y * (height * 33 / 64));
            self.world.space().overlap(whole, middle, self.walls()).is_none()
                && self.has_floor(feet + step)
                && !self.is_buried(floats(middle))
        })
    }
}
