//! A level's nodes as entities, with the components and rules that TrenchBroom keys or Blender properties give them.

use std::sync::Arc;

use wobble_core::asset::Rgb;
use wobble_core::data::{Data, Kind, Table};
use wobble_core::math::{Aabb, Angle, Fixed, Vec3};
use wobble_core::model::{Model, Node, Surface};
use wobble_core::picture::{Light, LightKind};
use wobble_core::world::{Draft, Lamp, LampKind, Library, Plan, Scene};

use super::{parse_json, parse_toml};
use crate::files::extension;

/// The part of a sliding door that still shows when it is open.
const LIP: Fixed = Fixed::lit("0.125");

/// Adds an entity for each node of `model` to `plan`, under the entry `parent`.
///
/// Components call the model `name`, and messages call it `file`.
pub fn unfold_level(plan: &mut Plan, library: &Library, parent: usize, model: &Model, name: &str, file: &Arc<str>) {
    // For each node, its entry and how deep it is.
    let mut entries = Vec::<(usize, usize)>::with_capacity(model.nodes.len());
    let rest = model.rest_transforms();
    for (index, node) in model.nodes.iter().enumerate() {
        let class = node.property("classname");
        // A map's nodes are named for their class when they have no name of their own.
        let own_name = node.property("name").or(node.property("targetname")).or(class.is_none().then_some(&node.name));
        let start = class.is_some_and(|class| class.starts_with("info_player_start"));
        let line = node.property("_line").and_then(|line| line.parse().ok()).unwrap_or(0);
        let mut components = components(library, model, index, name);
        components.iter_mut().for_each(|(_, data)| data.move_to_line(line));
        let (above, depth) = node.parent.and_then(|up| entries.get(up as usize).copied()).unwrap_or((parent, 0));
        let mut draft = Draft {
            name: own_name.filter(|name| ![Scene::SETTINGS, "game"].contains(name)).unwrap_or_default().to_owned(),
            tag: node.property("tag").or(start.then_some("spawn")).or(class).unwrap_or_default().to_owned(),
            parent: Some(above),
            transform: node.transform,
            components,
        };
        if depth >= Scene::MAX_DEPTH {
            (draft.parent, draft.transform.position) = (Some(parent), rest[index].translation);
        }
        let known = plan.problems.len();
        entries.push((plan.add(library, draft, file), depth + 1));
        for problem in &mut plan.problems[known..] {
            problem.message = format!("`{}`: {}", node.name, problem.message);
        }
    }
}

fn components(library: &Library, model: &Model, index: usize, file: &str) -> Table {
    let node = &model.nodes[index];
    let class = node.property("classname").unwrap_or_default();
    let mut given = Data::default();
    for (key, text) in node.properties.iter().filter(|(key, text)| is_ours(library, key, text)) {
        // A whole component is switched with 1 and 0 in editors that have no true and false.
        let text = match text.trim() {
            "1" | "1.0" | "True" if !key.contains('.') && key != "timer" => "true",
            "0" | "0.0" | "False" if !key.contains('.') => "false",
            text => text,
        };
        key.split('.').take(16).fold(&mut given, Data::field).overlay(&value(text));
    }
    if library.prefabs.contains_key(class) && given.get("prefab").is_none() {
        *given.field("prefab") = Data::text(class);
    }
    let has = |name: &str| given.get(name).is_some();
    let mut usual = Data::default();
    let own_file =
        given.get("model").is_some_and(|own| own.as_text().is_some() || own.get("0").or(own.get("file")).is_some());
    if !node.parts.is_empty() && !own_file {
        *usual.field("model").field("file") = Data::text(file);
        *usual.field("model").field("node") = Kind::Int(index as i128).into();
        let volume = has("trigger") || has("camera_zone");
        if volume || has("item") {
            *usual.field("collider") = Kind::Bool(false).into();
        } else if node.parts.iter().any(|part| part.surface == Surface::Trigger) {
            *usual.field("trigger") = Kind::Bool(true).into();
        }
    }
    if let Some(light) = &node.light {
        *usual.field("light") = Data::written(&lamp(light)).unwrap_or_default();
    }
    if class == "func_door" {
        *usual.field("door") = Kind::Bool(true).into();
        if given.get("mover").is_none_or(|mover| mover.get("turn").is_none()) {
            *usual.field("mover").field("slide") = Data::written(&slide(model, node)).unwrap_or_default();
        }
    }
    if let Some(sky) = node.property("_sky_color").or(node.property("_fog_color")).and_then(colour) {
        *usual.field("environment").field("sky") = Data::written(&sky).unwrap_or_default();
    }
    given.fields().iter().for_each(|(name, data)| usual.field(name).overlay(data));
    usual.fields().to_vec()
}

/// Whether a key is meant for the game. Maps made for other engines have `light`, `model` and `sound` keys of their own.
fn is_ours(library: &Library, key: &str, text: &str) -> bool {
    let rule = key.starts_with("on_") || matches!(key.trim_end_matches(|c: char| c.is_ascii_digit()), "rule" | "rules");
    let is_numbers = text.split_whitespace().all(|word| word.parse::<f64>().is_ok());
    match key {
        _ if text.trim().is_empty() || !key.starts_with(char::is_alphabetic) => false,
        "light" | "sound" | "level" if is_numbers => false,
        "model" | "sprite"
            if text.starts_with('*') || ["mdl", "md2", "md3", "bsp", "spr"].contains(&&*extension(text)) =>
        {
            false
        }
        _ => rule || key == "prefab" || key.contains('.') || library.registry.component_names().any(|name| name == key),
    }
}

/// What an editor's text stands for: a TOML or JSON table or list, a number, true or false, or else itself.
fn value(text: &str) -> Data {
    let text = text.trim();
    let as_toml = || parse_toml(&format!("value = {text}")).ok()?.get("value").cloned();
    let meant = |data: &Data| text.starts_with(['{', '[']) || data.as_text().is_none() && data.to_string() == text;
    parse_json(text).ok().or_else(as_toml).filter(meant).unwrap_or_else(|| Data::text(text))
}

fn lamp(light: &Light) -> Lamp {
    let Light { colour, intensity, range, position: offset, .. } = *light;
    let point = Lamp { colour, intensity, range, offset, ..Lamp::default() };
    match light.kind {
        LightKind::Point => point,
        LightKind::Directional => Lamp { kind: LampKind::Directional, ..point },
        LightKind::Spot { outer, .. } => Lamp { kind: LampKind::Spot, cone: outer, ..point },
    }
}

/// As in Quake, a door slides its own length the way that `angle` says: -1 is up, -2 down and 0 along +X.
fn slide(model: &Model, node: &Node) -> Vec3 {
    let bounds =
        node.parts.iter().fold(Aabb::EMPTY, |all, part| all.union(&model.geometry[part.geometry as usize].bounds()));
    let degrees = node.property("angle").and_then(|angle| angle.trim().parse().ok()).unwrap_or(Fixed::ZERO);
    let direction = match Angle::from_degrees(degrees) {
        _ if degrees == Fixed::int(-1) => Vec3::Y,
        _ if degrees == Fixed::int(-2) => -Vec3::Y,
        angle => Vec3::new(angle.cos(), Fixed::ZERO, -angle.sin()),
    };
    direction * (direction.map(Fixed::abs).dot(bounds.half_size()) * 2 - LIP).max(Fixed::ZERO)
}

/// Three channels from 0 to 1, or from 0 to 255.
fn colour(text: &str) -> Option<Rgb> {
    let channels = <[Fixed; 3]>::from(Data::text(text).read::<Vec3>().ok()?);
    let scale = if channels.iter().all(|&channel| channel <= Fixed::ONE) { 255 } else { 1 };
    Some(Rgb(channels.map(|channel| (channel * scale).round().clamp(0, 255) as u8)))
}
