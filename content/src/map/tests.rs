use proptest::prelude::*;
use wobble_core::asset::{Define, Texture};
use wobble_core::math::{Fixed, Rng, Vec3};
use wobble_core::model::{Model, Node, Surface};

use crate::Result;
use crate::import::{ImportOptions, Imported};
use crate::level::Point;
use crate::level::tests::{drawn, longest_edge, open_edges, surface, triangles};
use crate::testing::{import_first, png, seeded};

/// A brush that is the box from `min` to `max` after `place`, with `paint` after each side's points.
fn placed_cuboid(min: [i32; 3], max: [i32; 3], paint: &str, place: impl Fn(Point) -> Point) -> String {
    let side = |(axis, high): (usize, bool)| {
        let corner = Point(if high { max } else { min }.map(f64::from));
        let [u, v] = if high { [2, 1] } else { [1, 2] }.map(|turn| corner + Point::axis((axis + turn) % 3) * 64.0);
        [corner, u, v].map(&place).map(|Point([x, y, z])| format!("( {x} {y} {z} ) ")).concat() + paint + "\n"
    };
    format!("{{\n{}}}\n", (0..3).flat_map(|axis| [(axis, false), (axis, true)]).map(side).collect::<String>())
}

pub fn cuboid(min: [i32; 3], max: [i32; 3], texture: &str) -> String {
    placed_cuboid(min, max, &format!("{texture} 0 0 0 1 1"), |point| point)
}

/// Six overlapping walls around 8 x 8 x 4 m of air, whose floor's middle is the origin.
pub fn room(ceiling: &str) -> String {
    let wall = |(axis, high): (usize, bool)| {
        let (mut min, mut max) = ([-144, -144, -16], [144, 144, 144]);
        if high {
            min[axis] = 128
        } else {
            max[axis] = min[axis] + 16
        }
        cuboid(min, max, if axis == 2 && high { ceiling } else { "wall" })
    };
    (0..3).rev().flat_map(|axis| [(axis, false), (axis, true)]).map(wall).collect()
}

/// An entity with `keys` written as `key=value;key=value`.
pub fn entity(class: &str, keys: &str, brushes: &str) -> String {
    let pairs = keys.split(';').filter_map(|pair| pair.split_once('='));
    let keys: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{keys}{brushes}}}\n")
}

pub fn start() -> String {
    entity("info_player_start", "origin=-100 -100 24", "")
}

pub fn read_with(map: &str, more: &[(&str, &[u8])], options: &ImportOptions) -> Result<Imported> {
    let (wall, grate) = (png(64, 32, [200, 200, 200, 255]), png(4, 4, [0; 4]));
    let files = [("maps/a.map", map.as_bytes()), ("textures/wall.png", &wall), ("textures/grate.png", &grate)];
    import_first(&[&files, more].concat(), options)
}

fn read(map: &str) -> Result<Imported> {
    read_with(map, &[], &ImportOptions { bake: false, max_edge: Fixed::lit("1.5"), ..ImportOptions::default() })
}

fn world(brushes: &str, others: &str) -> Model {
    read(&(entity("worldspawn", "", brushes) + others)).unwrap().model
}

fn named<'a>(model: &'a Model, name: &str) -> &'a Node {
    model.nodes.iter().find(|node| node.name == name).unwrap()
}

fn surface_of(model: &Model, material: &str) -> f64 {
    surface(&triangles(model, |part| model.materials[part.material as usize].0 == material))
}

#[test]
fn a_sealed_room_keeps_only_its_inside_in_whole_squares() {
    let model = world(&room("wall"), &start());
    assert_eq!((drawn(&model).len(), surface(&drawn(&model))), (2 * 256, 256.0));
    assert_eq!(open_edges(&drawn(&model)), []);
    assert_eq!(triangles(&model, |part| part.surface.collides()).len(), 12);
}

#[test]
fn a_floor_under_a_crowd_of_brushes_loses_just_their_footprints() {
    let post = |index: i32| [index % 10 * 24 - 120, index / 10 * 24 - 120];
    let posts: String = (0..100).map(post).map(|[x, y]| cuboid([x, y, 0], [x + 16, y + 16, 32], "wall")).collect();
    let triangles = drawn(&world(&(room("wall") + &posts), &start().replace("-100 -100 24", "0 0 99")));
    assert_eq!((surface(&triangles), open_edges(&triangles)), (256.0 + 100.0 * 2.0, vec![]));
}

#[test]
fn the_outside_stays_if_anyone_could_see_it() {
    let outside = 2.0 * 81.0 + 4.0 * 45.0;
    let visitor = start() + &entity("npc", "origin=0 0 300", "");
    for others in ["", &visitor] {
        assert_eq!(surface(&drawn(&world(&room("wall"), others))), 256.0 + outside);
    }
    assert!(surface(&drawn(&world(&room("grate"), &start()))) > 256.0 + outside - 81.0);
}

#[test]
fn special_brushes_become_their_kinds_of_part() {
    let extras = [(0, "CLIP"), (40, "common/trigger"), (80, "*water"), (-40, "hint"), (-80, "skip")];
    let extras = extras.map(|(x, texture)| cuboid([x, 0, 0], [x + 32, 32, 32], texture)).concat();
    let model = world(&(room("sky1") + &extras), &start());
    let areas = ["wall", "sky", "clip", "trigger", "*water", "solid"].map(|name| surface_of(&model, name));
    assert_eq!(areas, [191.0, 64.0, 5.0, 6.0, 5.0, 196.0]);
    let water = model.materials.iter().find(|(name, _)| name == "*water").unwrap();
    assert!(water.1.defines.has(Define::TwoSided));
    assert_eq!(surface(&triangles(&model, |part| part.surface.collides())), 64.0 + 5.0 + 196.0);
}

#[test]
fn the_three_formats_project_textures_alike() {
    let top = |paint: &str| {
        let mut vertices = drawn(&world(&placed_cuboid([0; 3], [32; 3], paint, |point| point), "")).concat();
        vertices.retain(|vertex| vertex.normal.0 == [0, 127, 0] && vertex.position == Vec3::int(1, 1, -1));
        vertices[0].uv.map(Fixed::to_f64)
    };
    // At (32, 32) on a 64 x 32 texture, turned a quarter, U is y / 2 + 8 texels and V is x / 0.5 - 4.
    let expected = [24.0 / 64.0, 60.0 / 32.0];
    assert_eq!(top("wall 8 -4 90 2 0.5"), expected);
    assert_eq!(top("WALL 8 -4 90 2 .5 0 0 0"), expected);
    assert_eq!(top("\"wall\" [ 0 1 0 8 ] [ 1 0 0 -4 ] 33 2 5e-1"), expected);
}

#[test]
fn entities_keep_their_keys_and_get_a_place_and_a_facing() {
    let door = cuboid([32, 0, 0], [96, 16, 64], "wall");
    let others = [
        entity("func_door", "targetname=gate;angle=90;say=\\\"Locked\\\" here", &door),
        entity("func_door", "targetname=hinged", &(door.clone() + &cuboid([24, 0, 0], [40, 16, 16], "origin"))),
        entity("trigger_once", "", &door),
        entity("npc", "origin=32 64 96;angle=180", ""),
        entity("info_intermission", "mangle=90 0 0", ""),
    ];
    let model = world("", &others.concat());
    let gate = named(&model, "gate");
    assert_eq!(gate.property("say"), Some("\"Locked\" here"));
    assert_eq!(gate.transform.position, Vec3::int(8, 4, -1) / 4);
    assert_eq!(model.geometry[gate.parts[0].geometry as usize].bounds().max, Vec3::int(4, 4, 1) / 4);
    assert_eq!(named(&model, "hinged").transform.position, Vec3::int(4, 1, -1) / 4);
    assert_eq!(
        named(&model, "trigger_once").parts.iter().map(|part| part.surface).collect::<Vec<_>>(),
        [Surface::Trigger]
    );
    let npc = named(&model, "npc").transform;
    assert_eq!((npc.position, npc.rotation * -Vec3::Z), (Vec3::int(1, 3, -2), -Vec3::X));
    assert_eq!(named(&model, "info_intermission").transform.rotation * -Vec3::Z, -Vec3::Y);
}

#[test]
fn groups_join_the_world_and_omitted_layers_vanish() {
    let cube = |x| cuboid([x, 0, 0], [x + 32, 32, 32], "wall");
    let others = [
        entity("npc", "_tb_group=2", ""),
        entity("func_group", "_tb_type=_tb_group;_tb_name=Hut;_tb_id=2;_tb_layer=1", &cube(32)),
        entity("func_group", "_tb_type=_tb_layer;_tb_name=Village;_tb_id=1", ""),
        entity("func_group", "_tb_type=_tb_layer;_tb_name=Notes;_tb_id=3;_tb_layer_omit_from_export=1", &cube(99)),
        entity("func_detail", "_tb_layer=3", &cube(200)),
    ];
    let model = world(&cube(0), &others.concat());
    let tree: Vec<_> = model.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect();
    assert_eq!(tree, [("worldspawn", None), ("Village", None), ("Hut", Some(1)), ("npc", Some(2))]);
    assert_eq!(surface(&drawn(&model)), 10.0);
    let looped = entity("func_group", "_tb_type=_tb_group;_tb_id=1;_tb_group=1", "");
    assert!(read(&looped).unwrap_err().message.contains("contain each other"));
}

#[test]
fn the_scale_is_a_setting() {
    let map = entity("worldspawn", "", &cuboid([0; 3], [128, 64, 32], "wall"));
    let options = ImportOptions { units_per_metre: Fixed::int(64), bake: false, ..ImportOptions::default() };
    let imported = read_with(&map, &[], &options).unwrap();
    assert_eq!(imported.model.bounds().centre(), Vec3::int(4, 1, -2) / 4);
    assert_eq!(imported.facts.bounds, Some([[0.0, 0.0, -64.0], [128.0, 32.0, 0.0]]));
}

#[test]
fn a_material_file_beside_a_texture_is_used() {
    let map = entity("worldspawn", "", &cuboid([0; 3], [32; 3], "wall"));
    let glowing: [(&str, &[u8]); 1] = [("textures/wall.toml", b"defines = [\"unlit\"]")];
    let model = read_with(&map, &glowing, &ImportOptions::default()).unwrap().model;
    assert!([Define::Unlit, Define::DiffuseMap].iter().all(|&define| model.materials[0].1.defines.has(define)));
    assert!(drawn(&model).concat().iter().all(|vertex| vertex.shade.0 == [128; 3]));
}

/// An archive with one 8 x 8 texture whose first texel is colour 255 and whose others are colour 1, which is red.
fn wad(magic: &[u8; 4], name: &str) -> (Vec<u8>, Vec<u8>) {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let palette: Vec<u8> = (0..256).flat_map(|index| if index == 1 { [255, 0, 0] } else { [0, 0, 255] }).collect();
    let name = format!("{name:\0<16}").into_bytes();
    let mut lump = [name.clone(), words(&[8, 8, 40, 104, 120, 124]), vec![255], vec![1; 84]].concat();
    if magic == b"WAD3" {
        lump.extend([vec![0, 1], palette.clone()].concat());
    }
    let (size, kind) = (lump.len() as u32, if magic == b"WAD3" { 0x43 } else { 0x44 });
    ([magic.to_vec(), words(&[1, 12 + size]), lump, words(&[12, size, size, kind]), name].concat(), palette)
}

#[test]
fn textures_come_from_both_kinds_of_wad() {
    let map = entity("worldspawn", "wad=C:\\Games\\Quake\\Base.wad", &cuboid([0; 3], [32; 3], "{Fence"));
    for magic in [b"WAD2", b"WAD3"] {
        let (wad, palette) = wad(magic, "{FENCE");
        let with =
            |wad: &[u8]| read_with(&map, &[("maps/base.wad", wad), ("gfx/palette.lmp", &palette)], &Default::default());
        let imported = with(&wad).unwrap();
        assert_eq!(imported.warnings, []);
        assert_eq!(imported.model.textures[0].texels()[..2], [31 << 10, Texture::OPAQUE | 31]);
        assert!((0..wad.len()).step_by(7).all(|length| with(&wad[..length]).unwrap_err().file == "maps/base.wad"));
    }
}

#[test]
fn problems_are_named_with_their_lines() {
    let good = entity("worldspawn", "", &cuboid([0; 3], [32; 3], "wall"));
    for (from, to, line, words) in [
        ("( 32 32 32 )", "( 32 3,2 32 )", 5, "expected a number, found `3,2`"),
        ("( 32 32 32 )", "( 32 nan 32 )", 5, "expected a number"),
        (" \"worldspawn\"", "", 2, "needs a value"),
        ("worldspawn\"", "worldspawn", 2, "not closed"),
        ("}\n}", "}", 11, "the file ends"),
        ("{\n(", "{\npatchDef2 (", 4, "Quake 3"),
    ] {
        let error = read(&good.replacen(from, to, 1).replace('\n', "\r\n")).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(words), "{error}");
    }
    let open: String =
        good.lines().enumerate().filter(|&(line, _)| line != 4).map(|(_, line)| format!("{line}\n")).collect();
    let odd = open + &entity("npc", "origin=1 2", "") + &entity("func_wall", "", &cuboid([0; 3], [32; 3], "wal"));
    let lines: Vec<_> = read(&odd).unwrap().warnings.iter().map(|warning| warning.line).collect();
    assert_eq!(lines, [Some(3), Some(11), Some(18)]);
}

#[test]
fn every_missing_texture_is_named_and_the_first_get_suggestions() {
    let brushes: String = (0..30).map(|n| cuboid([n * 16, 0, 0], [n * 16 + 8, 8, 8], &format!("brick{n}"))).collect();
    let (map, options) =
        (entity("worldspawn", "", &brushes), ImportOptions { bake: false, ..ImportOptions::default() });
    let warnings = read_with(&map, &[("maps/textures/brick.png", b"")], &options).unwrap().warnings;
    let suggestions = warnings.iter().filter(|warning| warning.message.contains("did you mean `brick`"));
    assert_eq!((warnings.len(), suggestions.count()), (30, 20));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_heap_of_brushes_in_a_room_is_watertight(seed in any::<u64>()) {
        let (mut rng, mut brushes) = (Rng::new(seed), room("wall"));
        for _ in 0..8 {
            let min = [rng.int(-9..=7), rng.int(-9..=7), rng.int(-1..=7)].map(|at| at * 16);
            let [spin, tip] = [(); 2].map(|()| libm::sincos(f64::from(rng.int(-60..=60).max(0)).to_radians()));
            let turn = |Point([x, y, z]), (sine, cosine): (f64, f64)| Point([x * cosine - y * sine, x * sine + y * cosine, z]);
            let rolled = |Point([x, y, z])| Point([y, z, x]);
            let place = |point| rolled(rolled(turn(rolled(turn(point, spin)), tip)));
            let paint = format!("wall {} 0 0 1 1", rng.int(0..=1));
            brushes += &placed_cuboid(min, min.map(|at| at + rng.int(1..=12) * 8), &paint, place);
        }
        let model = world(&brushes, &start());
        prop_assert_eq!(open_edges(&drawn(&model)), []);
        prop_assert_eq!(open_edges(&triangles(&model, |part| part.surface.collides())), []);
        prop_assert!(longest_edge(&drawn(&model)) <= 1.5);
    }

    #[test]
    fn a_damaged_map_is_read_or_refused_with_its_line(
        at in any::<prop::sample::Index>(), cut in 0..12usize, patch in "[-0-9e. \n{}()\"\\[é]{0,3}"
    ) {
        let mut map = entity("worldspawn", "", &cuboid([0; 3], [32; 3], "wall")) + &entity("light", "origin=0 0 50", "");
        let at = at.index(map.len());
        map.replace_range(at..(at + cut).min(map.len()), &patch);
        prop_assert!(read(&map).err().is_none_or(|error| error.line.is_some()));
    }
}
