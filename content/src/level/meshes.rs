//! Makes a level of an OBJ or glTF model.

use std::collections::BTreeMap;
use std::sync::Arc;

use wobble_core::asset::{Define, Geometry};
use wobble_core::math::{Affine, Transform, Vec3};
use wobble_core::model::{Model, Node, Part, Surface};

use super::{Face, Grid, Keys, Log, Point, Soup};
use crate::bake::{Lamp, Rig, Role, Tradition, bake};
use crate::import::{ImportOptions, Imported, Progress};
use crate::surface::{add_tangents, direction};

/// Subdivides, welds and bakes the model of `imported`, which came from `file`.
pub(crate) fn prepare(imported: &mut Imported, file: &str, options: &ImportOptions, progress: Progress) {
    let (model, log) = (&mut imported.model, Log::new(file));
    progress("Subdividing", 0, 1);
    let habits = habits(model, &log);
    let is_root = |node: &&Node| {
        let keys = Keys { pairs: &node.properties, line: None, log: &log };
        Rig::is_set_by(&keys) || keys.text("max_edge").is_some()
    };
    let settings: Vec<_> = model.nodes.iter().filter(is_root).flat_map(|node| node.properties.clone()).collect();
    let settings = Keys { pairs: &settings, line: None, log: &log };
    let rig = options.bake.then(|| take_lights(model, &habits, settings));
    let roles = subdivide(model, &habits, options, settings);
    progress("Subdividing", 1, 1);
    if let Some(rig) = rig {
        bake(model, &roles, rig, &log, progress);
    }
    imported.warnings.extend(log.finish());
}

/// How free a node must stay. Each is freer than the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Habit {
    /// It is scenery. All scenery goes into the model's own space, because seams hold only under one transform.
    Scenery,
    /// It has custom properties, so the game may need its place.
    Marked,
    /// It is animated, or the game moves it.
    Moving,
}

fn habits(model: &Model, log: &Log) -> Vec<Habit> {
    let mut habits = vec![Habit::Scenery; model.nodes.len()];
    let joints = model.skins.iter().flat_map(|skin| &skin.joints).map(|&(node, _)| node);
    let animated = model.clips.iter().flat_map(|clip| &clip.channels).map(|channel| channel.node);
    for node in joints.chain(animated) {
        habits[node as usize] = Habit::Moving;
    }
    for (index, node) in model.nodes.iter().enumerate() {
        let keys = Keys { pairs: &node.properties, line: None, log };
        let own = match keys.switch("bake") {
            _ if node.skin.is_some() => Habit::Moving,
            Some(false) => Habit::Moving,
            None if keys.is_lively() => Habit::Moving,
            None if !node.properties.is_empty() => Habit::Marked,
            _ => Habit::Scenery,
        };
        habits[index] = own.max(habits[index]).max(node.parent.map_or(own, |parent| habits[parent as usize]));
    }
    habits
}

/// Takes the lights that stay still out of their nodes, so that they shine only through the bake.
fn take_lights(model: &mut Model, habits: &[Habit], settings: Keys) -> Rig {
    let mut lamps = Vec::new();
    for ((map, node), &habit) in model.rest_transforms().iter().zip(&mut model.nodes).zip(habits) {
        lamps.extend(node.light.take_if(|_| habit != Habit::Moving).map(|light| Lamp::of(&light, map)));
    }
    Rig::new(settings, lamps, Tradition::Physical, model.nodes.iter().any(|node| node.light.is_some()))
}

/// Replaces the model's geometry, and returns what each new geometry is to the baker.
fn subdivide(model: &mut Model, habits: &[Habit], options: &ImportOptions, settings: Keys) -> Vec<Role> {
    let (maps, old) = (model.rest_transforms(), std::mem::take(&mut model.geometry));
    // The scenery's soup is under `None`, and every other node has its own. Each has its parts, with their nodes.
    let mut soups = BTreeMap::<Option<usize>, (Soup, Vec<(usize, Part)>)>::new();
    let mut roles = Vec::new();
    let mut keep = |geometry: Geometry, role: Role, list: &mut Vec<Arc<Geometry>>| {
        roles.push(role);
        list.push(Arc::new(geometry));
        list.len() as u32 - 1
    };
    for index in 0..model.nodes.len() {
        let scenery = habits[index] == Habit::Scenery;
        let map = if scenery { maps[index] } else { Affine::IDENTITY };
        for mut part in std::mem::take(&mut model.nodes[index].parts) {
            let geometry = placed(&old[part.geometry as usize], &map);
            if part.surface.is_drawn() && !geometry.skinned {
                let (soup, parts) = soups.entry((!scenery).then_some(index)).or_default();
                soup.crossing = true;
                add_triangles(soup, parts.len(), &geometry);
                parts.push((index, Part { surface: Surface::Decoration, ..part }));
                if part.surface == Surface::Decoration {
                    continue;
                }
                part.surface = Surface::Clip;
            }
            part.geometry = keep(geometry, Role::default(), &mut model.geometry);
            model.nodes[index].parts.push(part);
        }
    }
    let grid = Grid::choose(soups.values().flat_map(|(soup, _)| soup.polygons()), options, settings, 1.0);
    for (node, (soup, parts)) in soups {
        let stretch =
            |node: usize| (0..3).map(|axis| maps[node].linear.column(axis).length().to_f64()).fold(0.0, f64::max);
        let grid = match node {
            Some(node) => {
                grid.scaled(1.0 / stretch(node).clamp(1e-3, 16.0)).within_limit(soup.polygons(), settings.log)
            }
            None => grid,
        };
        for (mut geometry, (node, mut part)) in soup.triangulate(Some(grid)).into_iter().zip(parts) {
            if model.materials[part.material as usize].1.defines.has(Define::NormalMap) {
                add_tangents(&mut geometry);
            }
            let still = habits[node] != Habit::Moving;
            let role = Role { receives: still && !part.baked, casts: still, ..Role::default() };
            part.geometry = keep(geometry, role, &mut model.geometry);
            model.nodes[node].parts.push(part);
        }
    }
    uproot(model, habits, &maps);
    roles
}

/// Frees the scenery's parts from the transforms that are now in their vertices.
fn uproot(model: &mut Model, habits: &[Habit], maps: &[Affine]) {
    let mut has_children = vec![false; habits.len()];
    model.nodes.iter().filter_map(|node| node.parent).for_each(|parent| has_children[parent as usize] = true);
    for index in (0..habits.len()).filter(|&index| habits[index] == Habit::Scenery && maps[index] != Affine::IDENTITY) {
        let node = &mut model.nodes[index];
        if node.parts.is_empty() {
        } else if has_children[index] || node.light.is_some() || node.camera.is_some() {
            let twin = Node { name: node.name.clone(), parts: std::mem::take(&mut node.parts), ..Node::default() };
            model.nodes.push(twin);
        } else {
            (node.parent, node.transform) = (None, Transform::IDENTITY);
        }
    }
}

/// `geometry` after `map`.
fn placed(geometry: &Geometry, map: &Affine) -> Geometry {
    let mut geometry = geometry.clone();
    if *map == Affine::IDENTITY {
        return geometry;
    }
    for vertex in &mut geometry.vertices {
        vertex.position = *map * vertex.position;
        vertex.normal = direction(turned(vertex.normal.to_vector(), map).0);
    }
    if map.linear.mirrors() {
        geometry.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    geometry
}

/// The unit normal of a surface after `map`, or zero if it has none.
pub(crate) fn turned(normal: Vec3, map: &Affine) -> Point {
    let ([x, y, z], normal) = (map.linear.rows.map(Point::from), Point::from(normal));
    let turned = Point([y.cross(z), z.cross(x), x.cross(y)].map(|row| row.dot(normal)));
    turned.unit().unwrap_or_default() * x.dot(y.cross(z)).signum()
}

fn add_triangles(soup: &mut Soup, part: usize, geometry: &Geometry) {
    for &triangle in &geometry.triangles {
        let corners = geometry.corners(triangle).map(Point::from);
        if let Some(face) = Face::of_triangle(part, corners, triangle.map(|index| geometry.vertices[index as usize])) {
            soup.add(face, [corners.to_vec()]);
        }
    }
}
