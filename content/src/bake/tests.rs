use std::sync::Mutex;

use wobble_core::asset::Vertex;
use wobble_core::math::{Fixed, Transform, Vec3};
use wobble_core::model::{Model, Node};
use wobble_core::picture::{Light, LightKind};

use crate::files::Memory;
use crate::import::{ImportOptions, import};
use crate::level::prepare;
use crate::level::tests::drawn;
use crate::map::tests::{cuboid, entity, read_with, room, start};
use crate::testing::import_first;

fn baked(keys: &str, brushes: &str, others: &str) -> Model {
    read_with(&(entity("worldspawn", keys, brushes) + &start() + others), &[], &ImportOptions::default()).unwrap().model
}

/// The least and greatest red shade of the vertices that `wanted` accepts.
fn range(model: &Model, wanted: impl Fn(&Vertex) -> bool) -> (u8, u8) {
    let shades: Vec<_> = drawn(model).concat().into_iter().filter(wanted).map(|vertex| vertex.shade.0[0]).collect();
    (*shades.iter().min().unwrap(), *shades.iter().max().unwrap())
}

fn floor_at(model: &Model, x: i32, z: i32) -> u8 {
    range(model, |vertex| vertex.position == Vec3::int(x, 0, z) && vertex.normal.0[1] > 0).0
}

fn lamp(keys: &str) -> String {
    entity("light", &format!("origin=0 0 96;{keys}"), "")
}

#[test]
fn a_lamp_fades_as_in_quake_and_leaves_no_corner_black() {
    let plain = "_minlight=0;_bounce=0;_dirt=0;_gamma=1";
    // 96 units below a light of 300, 204 is left; each unit is 0.8 of shade.
    assert!(floor_at(&baked(plain, &room("wall"), &lamp("")), 0, 0).abs_diff(163) <= 2);
    assert!(floor_at(&baked(plain, &room("wall"), &lamp("wait=2")), 0, 0).abs_diff(86) <= 2);
    assert!(floor_at(&baked(plain, &room("wall"), &lamp("light=50;delay=2")), 0, 0).abs_diff(71) <= 2);
    assert_eq!(range(&baked(plain, &room("wall"), &lamp("_color=0 128 255")), |_| true), (0, 0));
    assert!(range(&baked("_minlight=0", &room("wall"), &lamp("")), |_| true).0 > 30);
}

#[test]
fn no_light_passes_a_thin_wall_to_vertices_or_probes() {
    let brushes = room("wall") + &cuboid([63, -128, 0], [65, 128, 128], "wall");
    let model = baked("_minlight=0", &brushes, &lamp("light=900"));
    assert_eq!(range(&model, |vertex| vertex.position.x > Fixed::int(2)), (0, 0));
    assert!(range(&model, |vertex| vertex.position.x < Fixed::int(2)).0 > 100);
    let probes = model.probes.unwrap();
    assert!(probes.sample(Vec3::int(1, 1, 0)).0[0] > 150 && probes.sample(Vec3::int(3, 1, 0)).0[0] == 0);
}

#[test]
fn the_sun_shines_through_the_sky_and_casts_shadows() {
    let (sun, roof) = (
        "_sunlight=200;_sun_mangle=0 -90 0;_sunlight2=0;_minlight=0;_gamma=1",
        cuboid([0, -128, 64], [128, 128, 72], "wall"),
    );
    let model = baked(sun, &(room("sky") + &roof), "");
    assert!(floor_at(&model, -2, 0) > 100 && floor_at(&model, 2, 0) < 35);
    assert!(range(&baked(sun, &room("wall"), ""), |_| true).1 == 0);
}

#[test]
fn a_spot_lights_only_its_cone() {
    let model = baked(
        "_minlight=0",
        &room("wall"),
        &(lamp("target=it") + &entity("info_null", "targetname=it;origin=64 0 0", "")),
    );
    assert!(floor_at(&model, 2, 0) > 90 && floor_at(&model, -1, 0) < 20);
}

#[test]
fn a_level_without_lights_is_bright_with_darker_corners() {
    let model = baked("", &room("wall"), "");
    assert!(range(&model, |_| true).0 > 40);
    assert!(floor_at(&model, 0, 0) >= 115 && floor_at(&model, 4, 4) < 90);
}

#[test]
fn a_light_is_baked_or_live_and_never_both() {
    let dark = range(&baked("_minlight=0", &room("wall"), ""), |_| true);
    for (keys, live) in [
        ("", false),
        ("_bake=0", true),
        ("style=1", true),
        ("light.flicker=0.3", true),
        ("targetname=a", true),
        ("style=1;_bake=1", false),
    ] {
        let model = baked("_minlight=0", &room("wall"), &lamp(keys));
        assert_eq!((model.nodes[2].light.is_some(), range(&model, |_| true) == dark), (live, live), "{keys}");
    }
}

#[test]
fn doors_take_probes_and_leave_no_shadow() {
    let slab = cuboid([-64, -64, 32], [64, 64, 40], "wall");
    let [door, wall] = ["func_door", "func_wall"]
        .map(|class| baked("_gamma=1", &room("wall"), &(entity(class, "", &slab) + &lamp(""))));
    assert_eq!([&door, &wall].map(|model| model.nodes[2].parts[0].baked), [false, true]);
    assert!(floor_at(&door, 0, 0) > 2 * floor_at(&wall, 0, 0));
}

#[test]
fn a_models_light_stops_at_a_wall_with_no_thickness() {
    let obj =
        "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nf 1 2 3 4\nv .2 0 -9\nv .2 0 9\nv .2 9 9\nv .2 9 -9\nf 5 6 7 8\n";
    let mut imported = import_first(&[("a.obj", obj.as_bytes())], &ImportOptions::default()).unwrap();
    imported.model.nodes.push(Node {
        transform: Transform::at(Vec3::int(-1, 2, 0)),
        light: Some(Light { kind: LightKind::Point, intensity: Fixed::int(2), ..Light::default() }),
        properties: ["minlight", "sunlight2", "bounce"].map(|key| (key.into(), "0".into())).into(),
        ..Node::default()
    });
    prepare(&mut imported, "a.obj", &ImportOptions::default(), &|_, _, _| {});
    assert_eq!(imported.model.nodes[1].light, None);
    let beyond = drawn(&imported.model)
        .into_iter()
        .filter(|corners| corners.iter().any(|at| at.position.x > Fixed::lit("0.21")));
    assert_eq!(beyond.flatten().map(|vertex| vertex.shade.0[0]).max(), Some(0));
    assert!(
        range(&imported.model, |vertex| vertex.position == Vec3::X * Fixed::lit("0.2") && vertex.normal.0[1] > 0).1
            > 80
    );
}

#[test]
fn a_models_lights_add_up_as_energies() {
    let under = |suns: usize| {
        let floor = b"v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n";
        let mut imported = import_first(&[("a.obj", floor.as_slice())], &ImportOptions::default()).unwrap();
        let sun =
            Light { kind: LightKind::Directional, direction: -Vec3::Y, intensity: Fixed::HALF, ..Light::default() };
        let properties = ["minlight", "sunlight2"].map(|key| (key.into(), "0".into())).into();
        imported.model.nodes.extend(vec![Node { light: Some(sun), properties, ..Node::default() }; suns]);
        prepare(&mut imported, "a.obj", &ImportOptions::default(), &|_, _, _| {});
        floor_at(&imported.model, 0, 0)
    };
    assert_eq!([under(1), under(4)], [64, 128]);
}

#[test]
fn a_map_without_brushes_says_so() {
    let warnings = read_with(&entity("worldspawn", "", ""), &[], &ImportOptions::default()).unwrap().warnings;
    assert_eq!(warnings.iter().map(|warning| &*warning.message).collect::<Vec<_>>(), ["the map has no brushes"]);
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads_and_progress_reaches_its_end() {
    let brushes = room("sky") + &cuboid([10, 20, 0], [50, 70, 90], "wall");
    let map = entity("worldspawn", "_sunlight=99", &brushes) + &start() + &lamp("mangle=10 -50 0;delay=1");
    let on = |threads| {
        let (files, steps) = (Memory::from_iter([("a.map", map.as_bytes())]), Mutex::new(Vec::new()));
        let note =
            |stage: &str, done, total| steps.lock().unwrap().extend(stage.starts_with("Bak").then_some((done, total)));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let imported = pool.install(|| import(&files, "a.map", &ImportOptions::default(), &note)).unwrap();
        let steps = steps.into_inner().unwrap();
        assert!(steps.len() > 1 && steps.is_sorted() && steps.last().is_some_and(|(done, total)| done == total));
        postcard::to_stdvec(&imported).unwrap()
    };
    assert!(on(1) == on(5));
}
