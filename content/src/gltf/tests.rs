use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use serde_json::{Value, json};
use wobble_core::asset::{Define, Direction, MapSlot, Rgb, Shade, Wrap};
use wobble_core::math::{Angle, Fixed, Vec3};
use wobble_core::model::{Model, Playback, Pose};

use super::matrix::{Placement, unit_quaternion};
use crate::Result;
use crate::images::{encode_png, stand_in};
use crate::import::{ImportOptions, Imported};
use crate::testing::{import_first, png, seeded};

const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// A file in the making. It starts as one node with one triangle.
struct File {
    json: Value,
    bytes: Vec<u8>,
}

impl File {
    fn new(positions: &[f32]) -> Self {
        let json = json!({"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}]});
        Self { json, bytes: Vec::new() }.attribute("POSITION", "VEC3", positions)
    }

    fn accessor(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = if kind == "SCALAR" {
            1
        } else if kind == "MAT4" {
            16
        } else {
            kind[3..].parse().unwrap()
        };
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": 4 * numbers.len()});
        self.bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self.json["bufferViews"].as_array_mut().unwrap().push(view);
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(
            json!({"bufferView": accessors.len(), "componentType": 5126, "count": numbers.len() / width, "type": kind}),
        );
        accessors.len() - 1
    }

    fn attribute(mut self, name: &str, kind: &str, numbers: &[f32]) -> Self {
        let index = self.accessor(kind, numbers);
        self.set(&format!("{PRIMITIVE}/attributes"), json!({name: index}))
    }

    /// Adds the keys of `patch` to the object at `pointer`.
    fn set(mut self, pointer: &str, patch: Value) -> Self {
        self.json.pointer_mut(pointer).unwrap().as_object_mut().unwrap().extend(patch.as_object().unwrap().clone());
        self
    }

    fn animated(mut self, node: usize, path: &str, interpolation: &str, values: &[f32]) -> Self {
        let (input, output) = (
            self.accessor("SCALAR", &[0.0, 2.0]),
            self.accessor(if path == "rotation" { "VEC4" } else { "VEC3" }, values),
        );
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        self.set("", json!({"animations": [{"samplers": samplers, "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}]}))
    }

    fn material(self, material: Value, uris: &[&str]) -> Self {
        let images: Value = uris.iter().map(|uri| json!({"uri": uri})).collect();
        let textures: Value = (0..uris.len()).map(|source| json!({"source": source, "sampler": 0})).collect();
        let samplers = json!([{"wrapS": 33071, "wrapT": 33648}]);
        let root = json!({"materials": [material], "images": images, "textures": textures, "samplers": samplers});
        self.set("", root).set(PRIMITIVE, json!({"material": 0})).attribute(
            "TEXCOORD_0",
            "VEC2",
            &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0],
        )
    }

    fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.bytes.len()}]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let total = word(28 + text.len() + self.bytes.len());
        [
            &b"glTF"[..],
            &word(2),
            &total,
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.bytes.len()),
            b"BIN\0",
            &self.bytes,
        ]
        .concat()
    }

    fn read_with(&self, options: &ImportOptions) -> Result<Imported> {
        let (leaf, orm) = (encode_png(2, 1, &[255, 0, 0, 40, 255, 0, 0, 200]), png(1, 1, [8, 16, 24, 255]));
        import_first(
            &[("a.glb", &self.glb()), ("a leaf.png", &leaf), ("orm.png", &orm), ("data.bin", &self.bytes)],
            options,
        )
    }

    fn read(&self) -> Result<Imported> {
        self.read_with(&ImportOptions::default())
    }
}

fn bounds_at(model: &Model, seconds: f64) -> [[f64; 3]; 2] {
    let mut pose = Pose::default();
    pose.set(model, Some(Playback { clip: 0, time: Fixed::from_f64(seconds).unwrap(), looping: false }), None);
    let bounds = model.bounds_at(&pose.nodes);
    [bounds.min, bounds.max].map(|corner| [0, 1, 2].map(|axis| (corner[axis].to_f64() * 500.0).round() / 500.0))
}

#[test]
fn glb_embedded_and_external_buffers_give_one_model() {
    let file = File::new(&TRIANGLE);
    let expected = file.read().unwrap();
    assert_eq!(expected.model.geometry[0].vertices[0].normal, Direction([0, 0, 127]));
    for uri in
        [format!("data:application/octet-stream;base64,{}", STANDARD.encode(&file.bytes)), "My%20Data.bin".into()]
    {
        let text = format!("\u{feff}{}", File::new(&TRIANGLE).set("", json!({"buffers": [{"uri": uri}]})).json);
        let files = [("a.gltf", text.as_bytes()), ("my data.bin", &file.bytes)];
        assert_eq!(import_first(&files, &ImportOptions::default()).unwrap(), expected);
    }
}

#[test]
fn strips_and_fans_keep_their_side_and_sparse_items_replace_others() {
    for (mode, last_two) in [(5, [0.0, 1.0, 0.0, 1.0, 1.0, 0.0]), (6, [1.0, 1.0, 0.0, 0.0, 1.0, 0.0])] {
        let imported =
            File::new(&[&TRIANGLE[..6], &last_two].concat()).set(PRIMITIVE, json!({"mode": mode})).read().unwrap();
        let normals: Vec<_> = imported.model.geometry[0].vertices.iter().map(|vertex| vertex.normal).collect();
        assert_eq!((imported.facts.triangles, normals), (2, vec![Direction([0, 0, 127]); 4]));
    }
    let mut file = File::new(&TRIANGLE);
    let (indices, values) = (file.accessor("SCALAR", &[f32::from_bits(2)]), file.accessor("VEC3", &[0.0, 7.0, 0.0]));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5125}, "values": {"bufferView": values}});
    assert_eq!(
        file.set("/accessors/0", json!({"sparse": sparse})).read().unwrap().facts.bounds.unwrap()[1],
        [1.0, 7.0, 0.0]
    );
}

#[test]
fn nodes_keep_their_tree_lights_cameras_and_properties() {
    let nodes = json!([
        {"mesh": 0, "extras": {"door": {"key": "brass"}, "speed": [1, 2.5]}},
        {"children": [0, 2], "matrix": [0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1], "extras": 4},
        {"mesh": 0, "translation": [3, 0, 0], "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    let lights = json!({"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 683.0 * std::f64::consts::PI}]}});
    let cameras = json!([{"perspective": {"yfov": std::f64::consts::FRAC_PI_2}}]);
    let Imported { model, facts, .. } =
        File::new(&TRIANGLE).set("", json!({"nodes": nodes, "extensions": lights, "cameras": cameras})).read().unwrap();
    assert_eq!(
        (facts.triangles, model.geometry.len(), bounds_at(&model, 0.0)),
        (2, 1, [[5.0, 0.0, 0.0], [7.0, 8.0, 0.0]])
    );
    assert_eq!(
        (model.nodes[1].property("door.key"), model.nodes[1].property("speed")),
        (Some("brass"), Some("[1,2.5]"))
    );
    assert_eq!((model.nodes[2].camera, model.nodes[2].light.unwrap().intensity), (Some(Angle::QUARTER), Fixed::ONE));
}

#[test]
fn linear_colours_are_converted_once() {
    let material =
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0.214, 1, 0, 1]}, "emissiveFactor": [0.216, 0, 1]});
    let model =
        File::new(&TRIANGLE).attribute("COLOR_0", "VEC3", &[0.214; 9]).material(material, &[]).read().unwrap().model;
    assert_eq!((model.geometry[0].vertices[0].shade, model.nodes[0].parts[0].baked), (Shade([64; 3]), true));
    assert_eq!((model.materials[0].1.tint, model.materials[0].1.emissive), (Shade([64, 128, 0]), Rgb([128, 0, 255])));
}

#[test]
fn each_alpha_mode_treats_the_texture_its_own_way() {
    for (mode, blend, texels) in [
        ("OPAQUE", false, [0x801f, 0x801f]),
        ("MASK", false, [0x1f, 0x1f]),
        ("BLEND", false, [0x1f, 0x801f]),
        ("BLEND", true, [0x8005, 0x8019]),
    ] {
        let map = json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2], "offset": [0.5, 0]}}});
        let material =
            json!({"alphaMode": mode, "alphaCutoff": 0.9, "pbrMetallicRoughness": {"baseColorTexture": map}});
        let file = File::new(&TRIANGLE).material(material, &["a%20leaf.png"]);
        let Imported { model, .. } = file.read_with(&ImportOptions { blend, ..ImportOptions::default() }).unwrap();
        assert_eq!(
            (model.textures[0].texels(), model.materials[0].1.defines.has(Define::Additive)),
            (&texels[..], blend)
        );
        assert_eq!(
            (model.materials[0].1.wrap, model.geometry[0].vertices[0].uv),
            ([Wrap::Clamp, Wrap::Mirror], [Fixed::HALF, Fixed::int(2)])
        );
    }
}

#[test]
fn per_pixel_maps_wait_to_be_asked_for_and_red_is_occlusion_only_if_named() {
    for (occlusion, red) in [(json!(null), 31), (json!({"index": 0}), 1)] {
        let surface = json!({"metallicRoughnessTexture": {"index": 0}, "metallicFactor": 0.2});
        let material =
            json!({"pbrMetallicRoughness": surface, "occlusionTexture": occlusion, "normalTexture": {"index": 0}});
        let file = File::new(&TRIANGLE).material(material, &["orm.png"]);
        assert_eq!(file.read().unwrap().model.textures, []);
        let model = file.read_with(&ImportOptions { per_pixel: true, ..ImportOptions::default() }).unwrap().model;
        let material = &model.materials[0].1;
        assert_eq!(model.textures[material.maps[MapSlot::Orm as usize].unwrap().index()].texels(), [0x8c40 | red]);
        assert_eq!((material.metallic, model.geometry[0].vertices[0].tangent), (51, Direction([127, 0, 0])));
    }
}

#[test]
fn references_stay_among_files_and_what_is_not_drawn_is_named() {
    for uri in ["gone.png", "https://example.invalid/orm.png", "file:///orm.png"] {
        let imported = File::new(&TRIANGLE)
            .material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}), &[uri])
            .read()
            .unwrap();
        assert!(*imported.model.textures[0] == stand_in() && imported.warnings[0].message.contains(uri));
    }
    let text =
        File::new(&TRIANGLE).set("", json!({"buffers": [{"uri": "https://example.invalid/a.bin"}]})).json.to_string();
    assert!(
        import_first(&[("a.gltf", text.as_bytes())], &ImportOptions::default()).unwrap_err().message.contains("URL")
    );
    assert!(
        File::new(&TRIANGLE).set(PRIMITIVE, json!({"targets": [{}]})).read().unwrap().warnings[0]
            .message
            .contains("morph targets")
    );
}

#[test]
fn a_texture_without_an_image_takes_the_one_named_like_the_model() {
    let file = File::new(&TRIANGLE).material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}), &[]);
    let files = [("a.glb", &file.set("", json!({"textures": [{}]})).glb()[..]), ("a.png", &png(3, 1, [255; 4]))];
    let imported = import_first(&files, &ImportOptions::default()).unwrap();
    assert_eq!((imported.model.textures[0].width(), imported.warnings.len()), (3, 1));
}

#[test]
fn a_file_that_is_only_named_glb_is_told_apart() {
    let error =
        import_first(&[("a.glb", b"version 1\noid sha256:0".as_slice())], &ImportOptions::default()).unwrap_err();
    assert!(error.message.starts_with("this is no GLB file"), "{error}");
}

#[test]
fn a_bad_file_is_refused_with_the_place() {
    for (pointer, patch, message) in [
        ("", json!({"extensionsRequired": ["KHR_draco_mesh_compression"]}), "Draco"),
        ("", json!({"asset": {"version": "1.0"}, "nodes": {"a": {}}}), "not glTF 2.0"),
        ("", json!({"scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}]}), "nodes[0]: it has two parents"),
        ("/nodes/0", json!({"mesh": 3}), "nodes[0]: meshes[3] does not exist"),
        ("/accessors/0", json!({"count": u64::MAX}), "accessors[0]: it reaches past"),
        ("/accessors/0", json!({"count": 3_u64 << 40, "bufferView": null}), "limit"),
        ("/accessors/0", json!({"type": "VEC2"}), "does not suit"),
        ("/bufferViews/0", json!({"byteOffset": 4}), "bufferViews[0]: it reaches past"),
    ] {
        let error = File::new(&TRIANGLE).set(pointer, patch).read().unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
    assert!(File::new(&[f32::NAN; 9]).read().unwrap_err().message.contains("accessors[0]: item 0 holds a NaN"));
    let glb = File::new(&TRIANGLE).glb();
    assert!(
        (0..glb.len()).all(|length| import_first(&[("a.glb", &glb[..length])], &ImportOptions::default()).is_err())
    );
}

#[test]
fn rotations_keep_an_even_speed_and_cubic_slopes_are_per_second() {
    let half = 80_f32.to_radians();
    let turning = File::new(&TRIANGLE).animated(
        0,
        "rotation",
        "LINEAR",
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -half.sin(), -half.cos()],
    );
    let mut pose = Pose::default();
    pose.set(&turning.read().unwrap().model, Some(Playback { clip: 0, time: Fixed::ratio(3, 8), looping: true }), None);
    assert!(((pose.nodes[0] * Vec3::X).y - Fixed::HALF).abs() < Fixed::lit("0.001"));
    let mut values = [0.0; 18];
    (values[8], values[14]) = (4.0, 2.0);
    let sliding = File::new(&TRIANGLE).animated(0, "translation", "CUBICSPLINE", &values);
    assert_eq!(bounds_at(&sliding.read().unwrap().model, 1.0)[0][2], 2.0);
}

#[test]
fn a_skeleton_at_any_scale_and_of_any_size_moves_its_vertices() {
    for (scale, joints) in [(1.0_f32, 2), (0.0001, 2), (1000.0, 300)] {
        let last = joints as f32 - 1.0;
        let mut file = File::new(&TRIANGLE.map(|c| c / scale))
            .attribute("JOINTS_0", "VEC4", &[0.0, last, 0.0, 0.0].repeat(3))
            .attribute("WEIGHTS_0", "VEC4", &[0.25, 0.75, 0.0, 0.0].repeat(3))
            .animated(joints, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 0.0, 4.0 / scale]);
        let mut nodes = vec![json!({"mesh": 0, "skin": 0, "translation": [9, 9, 9]})];
        nodes.push(json!({"scale": [scale, scale, scale], "children": (2..=joints).collect::<Vec<_>>()}));
        nodes.resize(joints + 1, json!({}));
        file = file.set("", json!({"nodes": nodes, "skins": [{"joints": (1..=joints).collect::<Vec<_>>()}]}));
        assert_eq!(bounds_at(&file.read().unwrap().model, 1.0), [[0.0, 0.0, 1.5], [1.0, 1.0, 1.5]], "{scale}");
    }
}

#[test]
fn a_far_model_is_fitted_whether_its_node_or_its_vertices_are_far() {
    let by_node = File::new(&TRIANGLE).set("/nodes/0", json!({"translation": [1e6, 1e6, 1e6]}));
    for file in [by_node, File::new(&TRIANGLE.map(|c| c + 1e6))] {
        let model = file.read_with(&ImportOptions { fit: true, ..ImportOptions::default() }).unwrap().model;
        assert_eq!(bounds_at(&model, 0.0), [[-0.5, -0.5, 0.0], [0.5, 0.5, 0.0]]);
        assert!(file.read().unwrap_err().message.contains("outside the range"));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_matrix_comes_apart_into_the_same_map(rotation in [-1.0..1.0, -1.0..1.0, -1.0..1.0, -1.0..1.0_f64], scale in [-9.0..9.0, -9.0..9.0, -9.0..9.0_f64]) {
        let axes = Placement { position: [0.0; 3], rotation: unit_quaternion(rotation), scale }.to_matrix().axes;
        let matrix = Some(std::array::from_fn(|at| if at < 12 && at % 4 < 3 { axes[at / 4][at % 4] } else { 0.0 }));
        let again = Placement::of(&super::schema::Node { matrix, ..Default::default() }).to_matrix().axes;
        prop_assert!(axes.as_flattened().iter().zip(again.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-9));
    }

    #[test]
    fn a_damaged_file_gives_an_error_or_a_model_that_can_be_posed(damage in prop::collection::vec((any::<prop::sample::Index>(), b'0'..=b'9'), 1..4)) {
        let file = File::new(&TRIANGLE).attribute("JOINTS_0", "VEC4", &[0.0; 12]).attribute("WEIGHTS_0", "VEC4", &[1.0; 12]);
        let file = file.animated(0, "scale", "STEP", &[2.0; 6]).set("", json!({"skins": [{"joints": [0]}], "nodes": [{"mesh": 0, "skin": 0}]}));
        let mut glb = file.glb();
        let digits: Vec<_> = (0..glb.len()).filter(|&at| glb[at].is_ascii_digit() || glb[at] < b' ').collect();
        damage.iter().for_each(|(at, digit)| glb[*at.get(&digits)] = *digit);
        match import_first(&[("a.glb", &glb)], &ImportOptions::default()) {
            Ok(imported) => prop_assert!(bounds_at(&imported.model, 1.0)[0][0].is_finite()),
            Err(error) => prop_assert_eq!(error.file, "a.glb"),
        }
    }
}
