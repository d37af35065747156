//! Decides which node each entity belongs to, and where point entities stand and face.

use rustc_hash::FxHashMap;
use wobble_core::math::{Angle, Quat};
use wobble_core::model::Node;

use super::brush::{REACH, upright};
use super::lights::is_light;
use super::parse::Entity;
use crate::level::{Keys, Log, Point, fixed};
use crate::{Error, Result};

/// How deep TrenchBroom's groups may be nested.
const MAX_NESTING: usize = 64;

/// The keys of `entity`.
pub(super) fn keys<'a>(entity: &'a Entity, log: &'a Log) -> Keys<'a> {
    Keys { pairs: &entity.keys, line: Some(entity.line), log }
}

/// The nodes of a map, with no parts or transforms yet.
pub(super) struct Cast {
    /// The world, then the layers and groups, then the other entities in the file's order.
    pub nodes: Vec<Node>,
    /// For each node, the entities that it is made of. Its own is first, though the world may have none.
    pub members: Vec<Vec<usize>>,
}

impl Cast {
    pub fn new(entities: &[Entity], log: &Log) -> Result<Self> {
        let keys: Vec<_> = entities.iter().map(|entity| keys(entity, log)).collect();
        let is_container = |index: usize| keys[index].text("tb_type").is_some();
        let containers = (0..keys.len()).filter(|&index| is_container(index));
        let by_id: FxHashMap<_, _> = containers.filter_map(|index| Some((keys[index].text("tb_id")?, index))).collect();
        let container =
            |&index: &usize| by_id.get(keys[index].text("tb_group").or(keys[index].text("tb_layer"))?).copied();

        // Each entity that is exported, after whether it is a plain one and how deep it is.
        let mut order = Vec::new();
        for index in 0..entities.len() {
            let chain: Vec<_> = std::iter::successors(Some(index), container).take(MAX_NESTING + 2).collect();
            if chain.len() > MAX_NESTING + 1 {
                let message = format!("its groups contain each other, or are nested more than {MAX_NESTING} deep");
                return Err(Error::new(log.file, message).at_line(entities[index].line));
            }
            let omitted = |&at: &usize| is_container(at) && keys[at].switch("tb_layer_omit_from_export") == Some(true);
            if !chain.iter().any(omitted) {
                let rank = if is_container(index) { chain.len() } else { usize::MAX };
                order.push((if keys[index].class() == "worldspawn" { 0 } else { rank }, index));
            }
        }
        order.sort_unstable();

        let world = order.first().filter(|(rank, _)| *rank == 0).map(|&(_, index)| with_line(&entities[index]));
        let properties = world.unwrap_or_else(|| vec![("classname".into(), "worldspawn".into())]);
        let mut cast = Self {
            nodes: vec![Node { name: "worldspawn".into(), properties, ..Node::default() }],
            members: vec![vec![]],
        };
        let mut node_of = FxHashMap::default();
        for (_, index) in order {
            let class = keys[index].class();
            let merged = matches!(class.as_str(), "worldspawn" | "func_group") || class.starts_with("func_detail");
            cast.members[0].extend(merged.then_some(index));
            if !merged || is_container(index) {
                let name = ["targetname", "name", "tb_name", "classname"].iter().find_map(|key| keys[index].text(key));
                node_of.insert(index, cast.nodes.len() as u32);
                cast.members.push(Vec::from_iter((!merged).then_some(index)));
                cast.nodes.push(Node {
                    name: name.unwrap_or_default().to_owned(),
                    parent: container(&index).and_then(|container| node_of.get(&container).copied()),
                    properties: with_line(&entities[index]),
                    ..Node::default()
                });
            }
        }
        Ok(cast)
    }
}

/// An entity's keys and `_line`, so that a mistake in a component can be shown where the entity begins.
fn with_line(entity: &Entity) -> Vec<(String, String)> {
    entity.keys.iter().cloned().chain([("_line".to_owned(), entity.line.to_string())]).collect()
}

/// The point that the `origin` key names, in metres.
pub(super) fn origin(keys: &Keys, units_per_metre: f64) -> Result<Option<Point>> {
    match keys.point("origin").map(|origin| upright(origin) / units_per_metre) {
        Some(origin) if origin.magnitude() > REACH => Err(Error {
            line: keys.line,
            ..Error::new(keys.log.file, "this entity is more than 16 km from the origin")
        }),
        origin => Ok(origin),
    }
}

/// The rotation that turns -Z the way that TrenchBroom's arrow points. With no angle that is +X.
pub(super) fn rotation(keys: &Keys) -> Quat {
    let angles = keys.point("angles").or_else(|| keys.point("mangle").filter(|_| !is_light(keys)));
    let [down, yaw, roll] = angles.map(|angles| angles.0).unwrap_or_else(|| match keys.number("angle") {
        Some(-1.0) => [-90.0, 0.0, 0.0],
        Some(-2.0) => [90.0, 0.0, 0.0],
        yaw => [0.0, yaw.unwrap_or(0.0), 0.0],
    });
    Quat::from_yaw_pitch_roll(degrees(yaw - 90.0), degrees(-down), degrees(-roll))
}

/// The level rotation that turns -Z along a unit vector.
pub(super) fn facing(Point([x, y, z]): Point) -> Quat {
    let [yaw, pitch] = [libm::atan2(-x, -z), libm::atan2(y, (x * x + z * z).sqrt())].map(f64::to_degrees);
    Quat::from_yaw_pitch_roll(degrees(yaw), degrees(pitch), Angle::ZERO)
}

fn degrees(degrees: f64) -> Angle {
    Angle::from_degrees(fixed(degrees % 360.0))
}
