//! `render`, `inspect` and `convert` on models, images, sheets and materials.

use std::process::Command;

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::Value;

use crate::desk::{Desk, corpus, expect, json, refuses};

const BLACK: Rgb<u8> = Rgb([0; 3]);

impl Desk {
    fn uncached(&self, arguments: &str) -> Command {
        let mut command = self.wobble(&arguments.split(' ').collect::<Vec<_>>());
        command.env("WOBBLE_CACHE", "off");
        command
    }

    fn render(&self, arguments: &str) -> RgbImage {
        expect(&mut self.uncached(&format!("render -o out.png --sky 0,0,0 {arguments}")), 0);
        image::open(self.path("out.png")).unwrap().into_rgb8()
    }
}

/// A red square that faces +Z, in front of a larger green one by a thousandth of its size.
fn squares(size: f64, offset: f64) -> String {
    let mut text = String::new();
    for (half, z, colour) in [(1.0, -0.001, "0 1 0"), (0.5, 0.0, "1 0 0")] {
        for (x, y) in [(-half, -half), (half, -half), (half, half), (-half, half)] {
            text += &format!("v {} {} {} {colour}\n", x * size + offset, y * size + offset, z * size + offset);
        }
        text += "f -4 -3 -2 -1\n";
    }
    text
}

fn count(picture: &RgbImage, colour: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0.map(|channel| channel > 128) == colour.map(|channel| channel > 128)).count()
}

#[test]
fn a_model_is_framed_alike_whatever_its_size_and_origin() {
    let framed = |size, offset| Desk::with(&[("a.obj", &squares(size, offset))]).render("a.obj");
    let usual = framed(1.0, 0.0);
    assert!(count(&usual, [255, 0, 0]) > 3000 && count(&usual, [0, 255, 0]) > 9000);
    assert!(usual.enumerate_pixels().all(|(x, y, &pixel)| pixel == BLACK || x % 319 != 0 && y % 239 != 0));
    for (size, offset) in [(1e-7, 0.0), (1e9, 0.0), (1.0, 5e6), (1e-3, 8000.0), (2000.0, 14000.0)] {
        let picture = framed(size, offset);
        for colour in [[255, 0, 0], [0, 255, 0]] {
            assert!(count(&picture, colour).abs_diff(count(&usual, colour)) < 200, "{size} at {offset}");
        }
    }
}

#[test]
fn the_eye_and_the_target_are_in_the_files_units() {
    let desk = Desk::with(&[("near.obj", &squares(1.0, 0.0)), ("far.obj", &squares(1.0, -1e6))]);
    let near = desk.render("near.obj --eye=0,0,3 --target=0,0,0 --fov 90");
    // At 90 degrees the picture's 240 rows span 6 units, so the red square is 40 pixels a side.
    assert_eq!(count(&near, [255, 0, 0]), 1600);
    assert!(desk.render("far.obj --eye -1e6,-1e6,-999997 --target -1e6,-1e6,-1e6 --fov 90") == near);
}

#[test]
fn only_faces_without_vertex_colours_get_the_default_light() {
    let roof = "v 0 -1 1\nv 0 1 1\nv -2 0 0\nv 2 0 0\nf 1 2 3\nf 1 4 2\n";
    let grey = "v -1 2 0 .5 .5 .5\nv 1 2 0 .5 .5 .5\nv 0 3 0 .5 .5 .5\nf -3 -2 -1\n";
    let desk = Desk::with(&[("both.obj", &format!("{roof}{grey}")), ("grey.obj", grey)]);
    let [both, grey] = ["both", "grey"].map(|name| desk.render(&format!("{name}.obj --eye=0,0,6 --target=0,0,0")));
    assert!(both[(140, 120)][0] > both[(180, 120)][0] + 24);
    assert!(both[(160, 42)] == grey[(160, 42)] && (115..140).contains(&grey[(160, 42)][0]));
}

#[test]
fn a_prop_with_vertex_colours_takes_the_light_of_a_baked_level() {
    let room = |light: u32| {
        let keys = format!("\"worldspawn\"\n\"_minlight\" \"{light}\"\n\"_sunlight2\" \"0\"");
        let sides = ["0 0 -9) (0 1 -9) (0 0 1", "0 0 -9) (0 0 1) (1 0 -9", "0 0 -9) (1 0 -9) (0 1 -9"];
        let others = ["9 9 -8) (9 10 -8) (10 9 -8", "9 9 -8) (10 9 -8) (9 9 1", "9 9 -8) (9 9 1) (9 10 -8"];
        let brush = sides.iter().chain(&others).map(|side| format!("({side}) a 0 0 0 1 1\n")).collect::<Vec<_>>();
        format!("{{\n\"classname\" {keys}\n{{\n{}}}\n}}\n", brush.concat())
    };
    let green = |light| {
        let scene = "level = 'a.map'\n[[entity]]\nmodel = 'a.obj'\nposition = [0, 1, 0]";
        let desk = Desk::with(&[("a.map", &room(light)), ("a.obj", &squares(1.0, 0.0)), ("a.toml", scene)]);
        count(&desk.render("a.toml --eye=0,1,3 --target=0,1,0"), [0, 255, 0])
    };
    assert!(green(200) > 5000 && green(10) == 0);
}

#[test]
fn a_thin_slanted_model_fills_the_picture() {
    let desk =
        Desk::with(&[("a.obj", "v 0 0 0 0 1 0\nv 1 0 0 0 1 0\nv 9 9 -9 0 1 0\nv 0 0 1 0 1 0\nf 1 2 3\nf 4 2 3")]);
    let picture = desk.render("a.obj");
    let rows: Vec<_> = picture.enumerate_pixels().filter(|(_, _, pixel)| **pixel != BLACK).map(|(_, y, _)| y).collect();
    assert!(
        (1..25).contains(&rows[0]) && (215..239).contains(&rows[rows.len() - 1]),
        "{:?}",
        [rows.first(), rows.last()]
    );
}

#[test]
fn a_levels_own_camera_keeps_its_field_of_view() {
    let file = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 3]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1.5707964, "znear": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "a.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]}"#;
    let desk = Desk::with(&[("a.gltf", file)]);
    let corners = [0, 0, 0, 1, 0, 0, 0, 1, 0_u8].map(|number| f32::from(number).to_le_bytes());
    desk.write("a.bin", corners.concat());
    let drawn = |options: &str| desk.render(options).pixels().filter(|&&pixel| pixel != BLACK).count();
    assert!(drawn("a.gltf --level").abs_diff(800) <= 40 && drawn("a.gltf --level --fov 60") > 2000);
}

#[test]
fn a_material_file_shows_on_its_own_and_on_a_model() {
    let white = squares(1.0, 0.0).replace(" 0 1 0\n", "\n").replace(" 1 0 0\n", "\n");
    let desk = Desk::with(&[("a.obj", &white), ("blue.toml", "tint = '#0000ff'\ndefines = ['unlit']")]);
    assert!(count(&desk.render("blue.toml"), [0, 0, 255]) > 10_000);
    assert!(count(&desk.render("a.obj --material blue.toml"), [0, 0, 255]) > 10_000);
}

#[test]
fn a_sheet_shows_all_its_frames_or_a_moment_of_a_clip() {
    let desk = Desk::with(&[("a.toml", "grid.size = [4, 4]\nclips.blink = { frames = [0, 1], milliseconds = 500 }")]);
    RgbImage::from_fn(8, 4, |x, _| Rgb(if x < 4 { [255, 0, 0] } else { [0, 255, 0] }))
        .save(desk.path("a.png"))
        .unwrap();
    for (options, shown) in [("", [true, true]), (" --clip blink", [true, false]), (" --time 0.5", [false, true])] {
        let picture = desk.render(&format!("a.toml{options}"));
        assert_eq!([[255, 0, 0], [0, 255, 0]].map(|colour| count(&picture, colour) > 1000), shown, "{options}");
    }
}

#[test]
fn convert_writes_the_texels() {
    let desk = Desk::empty();
    RgbaImage::from_pixel(3, 2, Rgba([255, 135, 7, 200])).save(desk.path("a.tga")).unwrap();
    expect(&mut desk.uncached("convert a.tga b.png"), 0);
    assert_eq!(
        image::open(desk.path("b.png")).unwrap().into_rgba8(),
        RgbaImage::from_pixel(3, 2, Rgba([255, 132, 0, 255]))
    );
}

#[test]
fn bad_input_gives_exit_code_2_and_writes_nothing() {
    let desk = Desk::with(&[
        ("a.obj", &squares(1.0, 0.0)),
        ("bad.obj", "v 0 0 0\nf 1 1 2"),
        ("bad.png", "no"),
        ("bad.gltf", "{\n["),
    ]);
    for (arguments, message) in [
        ("render bad.obj -o out.png", "bad.obj:2:"),
        ("render bad.gltf -o out.png", "bad.gltf:2:"),
        ("render gone.obj -o out.png", "gone.obj:"),
        ("render a.obj -o out.png --clip walk", "no animation"),
        ("render a.obj -o out.png --eye=1,1,1 --target=1,1,1", "must differ"),
        ("render a.obj -o a.obj", ".png"),
        ("convert bad.png out.png", "bad.png:"),
        ("convert bad.png ./bad.png", "the input file"),
    ] {
        refuses(&mut desk.uncached(arguments), message);
        assert!(!desk.path("out.png").exists(), "{arguments}");
    }
}

#[test]
fn the_corpus_has_the_facts_that_other_readers_measured() {
    let Some(corpus) = corpus() else { return };
    let text = std::fs::read_to_string(corpus.join("expected.json")).unwrap();
    let (expected, desk): (Value, _) = (serde_json::from_str(&text).unwrap(), Desk::empty());
    let is_ours = |file: &Value| ["mesh", "image", "sheet"].iter().any(|kind| file["kind"] == *kind);
    for (path, file) in
        expected["files"].as_object().unwrap().iter().filter(|(path, file)| is_ours(file) && !path.starts_with("map/"))
    {
        let facts = json(desk.uncached("inspect --json").arg(corpus.join(path)), 0);
        for key in ["triangles", "width", "height", "frames", "rotated", "animations", "joints_per_skin"] {
            assert!(file[key].is_null() || file[key] == facts[key], "{path}: {key} is {}", facts[key]);
        }
        // The format gives a vertex's fourth number no meaning for polygons, so the reader that ignores it is right.
        let file = if path.contains("w-component") { &file["trimesh"] } else { file };
        for (key, axis) in ["bbox_min", "bbox_max"].into_iter().flat_map(|key| [0, 1, 2].map(|axis| (key, axis))) {
            let [wanted, found] = [file, &facts].map(|facts| facts[key][axis].as_f64().unwrap_or_default());
            assert!((wanted - found).abs() < 2e-4, "{path}: {key} is {}", facts[key]);
        }
    }
}
