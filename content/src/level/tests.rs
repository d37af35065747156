use std::collections::BTreeMap;
use std::fmt::Write;

use proptest::prelude::*;
use wobble_core::asset::{Shade, Vertex};
use wobble_core::math::{Fixed, Transform, Vec3};
use wobble_core::model::{Model, Node, Part, Surface};

use super::polygon::{area, diameter, edges};
use super::{Point, prepare};
use crate::import::{ImportOptions, Imported};
use crate::testing::{import_first, seeded};

/// The triangles of the parts that `wanted` accepts, with their corners in the model's space.
pub fn triangles(model: &Model, wanted: impl Fn(&Part) -> bool) -> Vec<[Vertex; 3]> {
    let mut triangles = Vec::new();
    for (node, map) in model.nodes.iter().zip(model.rest_transforms()) {
        for geometry in
            node.parts.iter().filter(|part| wanted(part)).map(|part| &model.geometry[part.geometry as usize])
        {
            let placed = |vertex: Vertex| Vertex { position: map * vertex.position, ..vertex };
            triangles
                .extend(geometry.triangles.iter().map(|ends| ends.map(|at| placed(geometry.vertices[at as usize]))));
        }
    }
    triangles
}

pub fn drawn(model: &Model) -> Vec<[Vertex; 3]> {
    triangles(model, |part| part.surface.is_drawn())
}

pub fn points(triangle: &[Vertex; 3]) -> [Point; 3] {
    triangle.map(|vertex| vertex.position.into())
}

/// The area in square metres, to three places.
pub fn surface(triangles: &[[Vertex; 3]]) -> f64 {
    (triangles.iter().map(|triangle| area(&points(triangle))).sum::<f64>() * 1000.0).round() / 1000.0
}

pub fn longest_edge(triangles: &[[Vertex; 3]]) -> f64 {
    triangles.iter().map(|triangle| diameter(&points(triangle))).fold(0.0, f64::max)
}

/// The edges that no other triangle shares bit for bit. A closed surface with no T-junctions has none.
pub fn open_edges(triangles: &[[Vertex; 3]]) -> Vec<(Vec3, Vec3)> {
    let mut balance = BTreeMap::<_, i32>::new();
    for triangle in triangles {
        for (a, b) in edges(&triangle.map(|vertex| vertex.position)) {
            *balance.entry((a.min(b), a.max(b))).or_default() += a.cmp(&b) as i32;
        }
    }
    balance.into_iter().filter(|&(_, count)| count != 0).map(|(edge, _)| edge).collect()
}

fn unbaked() -> ImportOptions {
    ImportOptions { level: true, bake: false, max_edge: Fixed::lit("1.5"), ..ImportOptions::default() }
}

fn level(obj: &str) -> Model {
    import_first(&[("a.obj", obj.as_bytes())], &unbaked()).unwrap().model
}

/// A floor from `x` to `x + width` and from `z` to `z + depth`, with UVs that follow X and Z.
fn floor(obj: &mut String, [x, z, width, depth]: [f64; 4]) {
    for (x, z) in [(x, z), (x, z + depth), (x + width, z + depth), (x + width, z)] {
        writeln!(obj, "v {x} 0 {z}\nvt {x} {}", 1.0 - z).unwrap();
    }
    obj.push_str("f -4/-4 -3/-3 -2/-2 -1/-1\n");
}

#[test]
fn a_floor_becomes_whole_squares_with_its_uvs_and_keeps_a_coarse_hull() {
    let mut obj = String::new();
    floor(&mut obj, [-4.0, -3.0, 8.0, 6.0]);
    let model = level(&obj);
    assert_eq!(drawn(&model).len(), 2 * 8 * 6);
    assert!(drawn(&model).iter().flatten().all(|vertex| vertex.uv == [vertex.position.x, vertex.position.z]));
    assert_eq!(triangles(&model, |part| part.surface.collides()).len(), 2);
}

#[test]
fn the_edge_follows_the_levels_size_and_the_comfort_setting() {
    let count = |side: f64, finer| {
        let mut obj = String::new();
        floor(&mut obj, [0.0, 0.0, side, side]);
        let options = ImportOptions { max_edge: Fixed::ZERO, finer, ..unbaked() };
        drawn(&import_first(&[("a.obj", obj.as_bytes())], &options).unwrap().model).len() as f64 / (side * side)
    };
    assert_eq!([count(4.0, false), count(4.0, true), count(96.0, false)], [8.0, 32.0, 2.0]);
}

#[test]
fn a_gap_under_a_millimetre_is_welded_and_t_junctions_are_mended_across_materials() {
    let mut obj = String::new();
    floor(&mut obj, [0.0, 0.0, 1.0, 1.0]);
    obj.push_str("usemtl other\n");
    floor(&mut obj, [1.0004, 0.0, 0.5, 0.3]);
    obj.push_str("usemtl third\n");
    floor(&mut obj, [1.0004, 0.3, 0.5, 0.7]);
    let open = open_edges(&drawn(&level(&obj)));
    let outline: f64 = open.iter().map(|&(a, b)| (b - a).length().to_f64()).sum();
    assert!((outline - 5.0).abs() < 0.01, "{open:?}");
}

#[test]
fn scenery_shares_one_space_and_marked_objects_keep_their_own() {
    let mut obj = String::new();
    floor(&mut obj, [0.0, 0.0, 2.0, 2.0]);
    let mut imported: Imported = import_first(&[("a.obj", obj.as_bytes())], &ImportOptions::default()).unwrap();
    let tile = imported.model.nodes[0].clone();
    let at = |x, z| Node { transform: Transform::at(Vec3::new(Fixed::int(x), Fixed::ZERO, z)), ..tile.clone() };
    let door = Node { properties: vec![("door.key".into(), "brass".into())], ..at(9, Fixed::ZERO) };
    imported.model.nodes.extend([at(2, Fixed::lit("0.3")), door.clone()]);
    prepare(&mut imported, "a.obj", &ImportOptions { bake: true, ..unbaked() }, &|_, _, _| {});
    let model = &imported.model;
    assert_eq!((model.nodes[1].transform, model.nodes[2].transform), (Transform::IDENTITY, door.transform));
    let baked = |node: usize| model.nodes[node].parts.iter().any(|part| part.baked);
    assert_eq!([0, 1, 2].map(baked), [true, true, false]);
    let open = open_edges(&triangles(model, |part| part.baked));
    let outline: f64 = open.iter().map(|&(a, b)| (b - a).length().to_f64()).sum();
    assert!((outline - 12.6).abs() < 0.01, "{open:?}");
}

#[test]
fn an_artists_colours_are_kept_and_light_the_probes() {
    let obj = "v 0 0 0 1 0 0\nv 0 0 4 1 0 0\nv 4 0 4 0 0 1\nv 4 0 0 0 0 1\nf 1 2 3 4\n";
    let model = import_first(&[("a.obj", obj.as_bytes())], &ImportOptions { bake: true, ..unbaked() }).unwrap().model;
    for vertex in drawn(&model).iter().flatten() {
        let blue = (vertex.position.x * 32).round() as u8;
        assert_eq!(vertex.shade, Shade([128 - blue, 0, blue]));
    }
    let Shade([red, green, blue]) = model.probes.unwrap().sample(Vec3::int(0, 0, 2));
    assert!(red > 2 * blue && red > 80 && green == 0, "{red} {green} {blue}");
}

#[test]
fn a_vast_floor_is_cut_coarsely_with_a_warning() {
    let floor = [[0.0, 0.0], [0.0, 8000.0], [8000.0, 8000.0], [8000.0, 0.0]].map(|[x, z]| Point([x, 0.0, z]));
    let log = super::Log::new("a.map");
    super::Grid::new(1.5, 32.0).within_limit([&floor[..]].into_iter(), &log);
    assert!(log.finish()[0].message.contains("up to 24.00 m"));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_closed_mesh_stays_closed_and_as_large_with_no_long_edge(seed in any::<u64>()) {
        let mut rng = wobble_core::math::Rng::new(seed);
        let mut obj = String::new();
        for _ in 0..4 {
            let [x, y, z] = [(); 3].map(|()| rng.between(Fixed::int(-6), Fixed::int(6)));
            writeln!(obj, "v {x} {y} {z}").unwrap();
        }
        obj.push_str("f 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n");
        let model = level(&obj);
        let (fine, coarse) = (drawn(&model), triangles(&model, |part| part.surface == Surface::Clip));
        prop_assert_eq!(open_edges(&fine), []);
        prop_assert!(longest_edge(&fine) <= 1.5);
        prop_assert!((surface(&fine) - surface(&coarse)).abs() < 0.02);
    }
}
