use proptest::prelude::*;
use wobble_core::asset::{Define, Direction, Rgb, Shade, Wrap};
use wobble_core::math::{Fixed, Vec3};

use crate::Result;
use crate::images::stand_in;
use crate::import::{ImportOptions, Imported};
use crate::testing::{import_first, png, seeded};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn read(text: impl AsRef<[u8]>) -> Result<Imported> {
    import_first(&[("a.obj", text.as_ref())], &ImportOptions::default())
}

fn with_library(statement: &str, library: &str, options: &ImportOptions) -> Imported {
    let obj = format!("{statement}\n{CORNERS}vt 0.25 0.25\nusemtl Old stone #2 \nf 1/1 2/1 3/1\n");
    let library = format!("newmtl Old stone #2\n{library}");
    let (red, black) = (png(2, 2, [255, 0, 0, 255]), png(1, 1, [0, 0, 0, 255]));
    let files = [
        ("a.obj", obj.as_bytes()),
        ("lib/b c.mtl", library.as_bytes()),
        ("lib/art/Red wall.png", &red),
        ("lib/black.png", &black),
    ];
    import_first(&files, options).unwrap()
}

fn with_material(library: &str) -> Imported {
    with_library("mtllib lib/b c.mtl", library, &ImportOptions::default())
}

#[test]
fn every_spelling_of_a_triangle_gives_the_same_model() {
    let plain = format!("{CORNERS}f 1 2 3\n");
    let utf16: Vec<_> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let spellings: [Vec<u8>; 11] = [
        utf16,
        format!("\u{feff}{plain}").into(),
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        plain.replace(' ', " \t ").into(),
        [b"# caf\xe9 \\\n", plain.as_bytes()].concat(),
        format!("{CORNERS}f 1 \\\n 2 3 # the only face").into(),
        format!("{CORNERS}f -3 -2 -1\nv 9 9 9").into(),
        format!("f 1/ 2// +3\n{CORNERS}").into(),
        "v 0. -0 +0 0.5\nv 1e0 0 .0\nv 0 10E-1 0\nv 1e10 0 3.1+e2\nf 1 2 3".into(),
        format!("{CORNERS}o thing\ng a b\nusemtl None\nl 1 2\np 1\nf 1 2 3").into(),
    ];
    let expected = read(&plain).unwrap();
    assert_eq!(expected.facts.bounds, Some([[0.0; 3], [1.0, 1.0, 0.0]]));
    for (index, spelling) in spellings.iter().enumerate() {
        let imported = read(spelling).unwrap();
        assert_eq!((&imported.model.geometry, &imported.facts), (&expected.model.geometry, &expected.facts), "{index}");
    }
}

#[test]
fn bad_input_is_refused_with_its_line() {
    for (last_lines, cause) in [
        ("v 1 nan 0\nf 1 2 3", "`nan` is not a finite"),
        ("v 1e999 0 0\nf 1 2 3", "not a finite"),
        ("v 1,5 0 0", "with a point"),
        ("v 1 2", "after 2 of its 3"),
        ("v 1 2 3.1+e2\nf 1 2 4", "`3.1+e2`"),
        ("f 1 2", "this has 2"),
        ("f 1 2 4", "vertex 4 does not exist"),
        ("f 1/1 2/1 3/1", "texture coordinate 1 does not exist"),
        ("f 0 1 2", "count from 1"),
        ("f -4 1 2", "past the start"),
        ("f 1 2 99999999999999999999999", "too large"),
        ("f 1 2 3/1/1/1", "not of the form"),
        ("f 1 2 4\nv 40000 0 0", "vertex 4 lies outside"),
        ("<html>", "not an OBJ statement"),
        ("l 1 2", "no faces"),
    ] {
        let error = read(format!("{CORNERS}{last_lines}")).unwrap_err();
        assert!(error.line == Some(4) && error.file == "a.obj" && error.message.contains(cause), "{error}");
    }
}

#[test]
fn only_blenders_material_colours_are_linear() {
    let obj = format!("{CORNERS}usemtl a\nf 1 2 3");
    for (header, red) in [("# Blender 3.4.1 MTL File: 'None'", 64), ("# Another tool", 27)] {
        let library = format!("{header}\nnewmtl a\nKd 0.214 1 0");
        let files = [("a.obj", obj.as_bytes()), ("a.mtl", library.as_bytes())];
        let model = import_first(&files, &ImportOptions::default()).unwrap().model;
        assert_eq!(model.materials[0].1.tint, Shade([red, 128, 0]));
    }
}

#[test]
fn colours_that_were_never_painted_are_no_baked_light() {
    let model = read(CORNERS.replace('\n', " 1 1 1\n") + "f 1 2 3").unwrap().model;
    assert!(!model.nodes[0].parts[0].baked);
}

#[test]
fn coloured_faces_are_baked_and_the_rest_are_not() {
    for colours in [["1 0.5 0", "1 1 1"], ["255 127.5 0", "255 255 255"]] {
        let text = format!("{CORNERS}f 1 2 3\nv 0 0 1 {}\nv 1 0 1 {}\nf 4 5 3", colours[0], colours[1]);
        let model = read(text).unwrap().model;
        assert_eq!(model.nodes[0].parts.iter().map(|part| part.baked).collect::<Vec<_>>(), [false, true]);
        let shades: Vec<_> = model.geometry[1].vertices.iter().map(|vertex| vertex.shade).collect();
        assert_eq!(shades, [Shade([128, 64, 0]), Shade::NEUTRAL, Shade::NEUTRAL]);
    }
}

#[test]
fn normals_are_given_or_flat_or_shared_within_a_smoothing_group() {
    let roof = |before: &str, normal: &str| {
        let text = format!("{CORNERS}v 0 0 1\nvn 0 -2 0\n{before}\nf 1{normal} 2 3\nf 1{normal} 3 4");
        let geometry = read(text).unwrap().model.geometry.remove(0);
        (geometry.vertices.len(), geometry.vertices[0].normal)
    };
    assert_eq!(roof("s off", ""), (6, Direction([0, 0, 127])));
    assert_eq!(roof("s 1", ""), (4, Direction([90, 0, 90])));
    assert_eq!(roof("", "//1"), (5, Direction([0, -127, 0])));
}

#[test]
fn a_far_model_is_moved_only_when_asked() {
    let text = b"v 5000000 0 0\nv 5000002 0 0\nv 5000000 2 0\nf 1 2 3";
    let imported = import_first(&[("a.obj", text)], &ImportOptions { fit: true, ..ImportOptions::default() }).unwrap();
    assert_eq!(imported.model.bounds().centre(), Vec3::ZERO);
    assert_eq!(imported.fit.point([5_000_002.0, 2.0, 0.0]), Some(Vec3::int(1, 1, 0)));
    assert!(read(text).is_err());
}

#[test]
fn maps_are_found_beside_their_library_with_options_and_windows_paths() {
    let imported = with_material("Kd 1 0.5 0\nKe 0 1 0\nmap_Kd -s 2 2 1 -o 0.5 -clamp on .\\ART\\red wall.PNG");
    assert_eq!(imported.warnings, []);
    let material = &imported.model.materials[0].1;
    assert_eq!(
        (material.tint, material.emissive, material.wrap),
        (Shade([128, 64, 0]), Rgb([0, 255, 0]), [Wrap::Clamp; 2])
    );
    assert!(material.defines.has(Define::EmissiveMap));
    assert_eq!(imported.model.textures[0].texels(), [0x801f; 4]);
    assert_eq!(imported.model.geometry[0].vertices[0].uv, [Fixed::ONE, Fixed::HALF]);
}

#[test]
fn one_statement_may_name_several_libraries() {
    let imported = with_library("mtllib gone.MTL  lib/b\\ c.mtl", "Kd 0 1 0", &ImportOptions::default());
    assert_eq!((imported.model.materials[0].1.tint, imported.warnings.len()), (Shade([0, 128, 0]), 1));
}

#[test]
fn a_dissolve_map_cuts_holes() {
    let model = with_material("map_Kd art/Red wall.png\nmap_d black.png").model;
    assert_eq!(model.textures[model.materials[0].1.maps[0].unwrap().index()].texels(), [0x001f; 4]);
}

#[test]
fn what_is_missing_gets_a_warning_and_a_stand_in() {
    let no_library = with_library("mtllib gone.mtl", "", &ImportOptions::default());
    for (imported, place) in [(with_material("Kd 0 0 1\nmap_Kd gone.png"), "lib/b c.mtl:3"), (no_library, "a.obj:1")] {
        assert!(
            matches!(&imported.warnings[..], [only] if only.to_string().starts_with(place)),
            "{:?}",
            imported.warnings
        );
        assert_eq!((&*imported.model.textures[0], imported.model.materials[0].1.tint), (&stand_in(), Shade::NEUTRAL));
    }
}

#[test]
fn per_pixel_light_and_blending_wait_to_be_asked_for() {
    let library = "d 0.5\nmap_Bump -bm 1 art/Red wall.png";
    for asked in [false, true] {
        let options = ImportOptions { per_pixel: asked, blend: asked, ..ImportOptions::default() };
        let defines = with_library("mtllib lib/b\\ c.mtl", library, &options).model.materials[0].1.defines;
        assert_eq!([defines.has(Define::NormalMap), defines.has(Define::Additive)], [asked; 2]);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_concave_face_is_covered_once_and_keeps_its_side(
        heights in prop::collection::vec(1..20_i64, 2..20), axis in 0..3_usize, flip: bool, start in 0..20_usize,
    ) {
        let mut outline = vec![(0, 0), (heights.len() as i64 - 1, 0)];
        outline.extend(heights.iter().enumerate().rev().map(|(x, &height)| (x as i64, height)));
        let start = start % outline.len();
        outline.rotate_left(start);
        let mut text = String::new();
        for &(x, y) in &outline {
            let mut point = if flip { [0, y, x] } else { [0, x, y] };
            point.rotate_right(axis);
            text += &format!("v {} {} {}\n", point[0], point[1], point[2]);
        }
        text += &(1..=outline.len()).fold("f".to_owned(), |face, index| format!("{face} {index}"));
        let geometry = read(text).unwrap().model.geometry.remove(0);
        let areas = geometry.triangles.iter().map(|&triangle| geometry.corners(triangle));
        let areas: Vec<_> = areas.map(|[a, b, c]| (b - a).cross_wide(c - a)[axis] * if flip { -1 } else { 1 }).collect();
        prop_assert!(areas.iter().all(|&area| area >= 0));
        prop_assert_eq!(areas.iter().sum::<i64>() >> 32, heights.windows(2).map(|pair| pair[0] + pair[1]).sum::<i64>());
    }

    #[test]
    fn any_text_gives_valid_geometry_or_a_line(text in "((v|vt|vn|f|s|usemtl)( -?[0-3](/[0-2]?|e300|é)?){2,6}\\\\?\n){0,6}") {
        match read(format!("{CORNERS}{text}")) {
            Ok(imported) => for geometry in imported.model.geometry {
                prop_assert!(geometry.triangles.iter().flatten().all(|&index| (index as usize) < geometry.vertices.len()));
            },
            Err(error) => prop_assert!(error.line.is_some()),
        }
    }
}
