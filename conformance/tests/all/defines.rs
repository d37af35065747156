//! The effect of each define and semantic on the picture.

use wobble_conformance::Scene;
use wobble_conformance::kit::shapes::{self, painted};
use wobble_conformance::kit::{binding, fixed, grey, sun, textures, vec3};
use wobble_core::asset::{Define, MapSlot, Material, Rgb, Shade, Texture};
use wobble_core::math::{Affine, Vec3};
use wobble_core::picture::{Fog, Frame, Lighting, Renderer};

use crate::{dark, draw, extent, pixel};

/// A wall 2 m ahead in an undithered colour of 16, 16, 16.
fn wall() -> Scene {
    let mut scene = dark();
    let material = scene.textured(textures::solid([128; 3])).with(Define::NoDither);
    scene.add(scene.backdrop(2.0), &material);
    scene
}

/// The wall under a probe's light and a white sun from `direction`.
fn lit_wall(probe: u8, direction: Vec3) -> Scene {
    let mut scene = wall();
    scene.shot.instances[0].lighting = Lighting::Probe(grey(probe));
    scene.shot.lights.push(sun(direction, [255; 3]));
    scene
}

fn mapped(mut scene: Scene, slot: MapSlot, colour: [u8; 3]) -> Scene {
    scene.materials[0].maps[slot as usize] = Some(scene.texture(textures::solid(colour)));
    scene
}

/// The middle pixel with `define` off, and with it on.
fn off_and_on(mut scene: Scene, define: Define) -> [[u8; 3]; 2] {
    [false, true].map(|on| {
        scene.materials[0].defines.set(define, on);
        pixel(&scene, 64, 48)
    })
}

/// The match has no catch-all, so a new define has to show its effect here.
#[test]
fn each_define_has_its_effect() {
    for define in Define::ALL {
        let mut scene = wall();
        let expected = match define {
            Define::DiffuseMap => [[31; 3], [16; 3]],
            Define::SecondDiffuseMap => {
                scene = mapped(scene, MapSlot::SecondDiffuse, [255, 0, 128]);
                [[16; 3], [16, 0, 8]]
            }
            Define::NormalMap => {
                // The sun grazes the wall from the right, and the map turns the wall to face it.
                scene = mapped(lit_wall(0, vec3(-1.0, 0.0, -0.2)), MapSlot::Normal, [255, 128, 128]);
                scene.materials[0].specular = Rgb::BLACK;
                let [flat, turned] = off_and_on(scene, define);
                assert!((2..=3).contains(&flat[0]) && (14..=16).contains(&turned[0]), "{flat:?} {turned:?}");
                continue;
            }
            Define::SpecularMap => {
                scene = mapped(lit_wall(0, -Vec3::Z), MapSlot::Specular, [255, 0, 0]);
                scene.materials[0].specular = Rgb([100; 3]);
                let [matte, [red, green, _]] = off_and_on(scene, define);
                assert!(red > matte[0] + 4 && green.abs_diff(matte[1]) <= 1, "{matte:?} {red} {green}");
                continue;
            }
            Define::OrmMap => {
                // With the sun behind the wall, all of its light is of the kind that occlusion takes away.
                scene = mapped(lit_wall(128, Vec3::Z), MapSlot::Orm, [0, 255, 255]);
                [[16; 3], [0; 3]]
            }
            Define::EmissiveMap => {
                scene = mapped(scene, MapSlot::Emissive, [40, 0, 255]);
                [[16; 3], [21, 16, 31]]
            }
            Define::Skinning => {
                scene.meshes[0].skinned = true;
                scene.shot.joints.push(Affine::from_translation(Vec3::int(3, 0, 0)));
                scene.shot.instances[0].joints = 0..1;
                [[16; 3], [0; 3]]
            }
            Define::Unlit => {
                scene.shot.ambient = Rgb([128, 0, 0]);
                [[24, 16, 16], [16; 3]]
            }
            Define::TwoSided => {
                scene.meshes[0] = shapes::reversed(scene.backdrop(2.0));
                [[0; 3], [16; 3]]
            }
            Define::NoFog => {
                scene.shot.fog = Some(Fog { start: fixed(0.5), end: fixed(1.0) });
                [[0; 3], [16; 3]]
            }
            // The dither table has -4 at this pixel.
            Define::NoDither => [[15; 3], [16; 3]],
            Define::UvScroll => {
                scene.textures[0] = Texture::from_fn(5, 1, |x, _| [x as u8 * 8, 0, 0, 255]).into();
                (scene.materials[0].scroll[0], scene.shot.tick) = (fixed(0.1), 120);
                [[2, 0, 0], [3, 0, 0]]
            }
            Define::DepthBias => {
                let rival = painted(scene.backdrop(1.9999), Shade([128, 0, 0]));
                scene.add(rival, &Material::default().with(Define::NoDither));
                [[31, 0, 0], [16; 3]]
            }
            Define::Additive | Define::Subtractive => {
                scene.shot.sky = Rgb([84, 164, 244]);
                [[16; 3], if define == Define::Additive { [26, 31, 31] } else { [0, 4, 14] }]
            }
        };
        assert_eq!(off_and_on(scene, define), expected, "{define:?}");
    }
}

#[test]
fn no_map_equals_a_white_orm_and_a_black_emissive_map() {
    let mut scene = dark();
    scene.shot.ambient = Rgb([40, 50, 60]);
    scene.shot.lights.push(sun(vec3(0.4, -0.5, -1.0), [255, 220, 180]));
    let bumpy = scene.textured(textures::ramp()).with_map(MapSlot::Normal, scene.texture(textures::bumps()));
    let ball = scene.add(shapes::ball(1.2, 10), &Material { occlusion: 150, roughness: 90, metallic: 130, ..bumpy });
    (ball.transform.translation, ball.lighting) = (Vec3::int(0, 0, -2), Lighting::Probe(grey(40)));
    let bare = draw(&scene);
    assert!(bare.image.pixels.iter().filter(|&&pixel| pixel != 0).count() > 2000);
    for (slot, colour) in [(MapSlot::Orm, [255; 3]), (MapSlot::Emissive, [0; 3])] {
        scene = mapped(scene, slot, colour);
        scene.materials[0].defines.set(slot.define(), true);
        assert_eq!(bare.difference(&draw(&scene)), None, "{slot:?}");
    }
}

fn bound(mut scene: Scene, name: &str, values: &[f64]) -> Scene {
    scene.materials[0].bindings.push(binding(name, values));
    scene
}

#[test]
fn each_matrix_semantic_replaces_its_part_of_the_transform() {
    // A card 2 m ahead, where a metre is 24 pixels. The instance moves it 1 m right, and the camera is 1 m up.
    let placed = |name, values: &[f64]| {
        let mut scene = dark();
        scene.add(scene.panel([52.0, 36.0, 76.0, 60.0], 2.0), &Material::default()).transform.translation = Vec3::X;
        scene.shot.camera.position = Vec3::Y;
        extent(&bound(scene, name, values)).map(|[left, top, ..]| [left, top])
    };
    let left = [1.0, 0.0, 0.0, -1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let lens = [0.75, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0];
    for (name, values, expected) in [
        ("WORLD", left, [28, 60]),
        ("WORLDVIEW", left, [28, 36]),
        ("VIEWPROJECTION", lens, [76, 36]),
        ("WORLDVIEWPROJECTION", lens, [52, 36]),
    ] {
        assert_eq!([placed(name, &[]), placed(name, &values)], [Some([76, 60]), Some(expected)], "{name}");
    }
}

#[test]
fn each_map_semantic_can_take_another_of_the_maps() {
    let names = ["DIFFUSEMAP0", "DIFFUSEMAP1", "NORMALMAP", "SPECULARMAP", "ORMMAP", "EMISSIVEMAP"];
    let colours = [[200; 3], [255, 180, 90], [128, 128, 255], [0; 3], [90, 200, 40], [8, 16, 24]];
    let maps = MapSlot::ALL.into_iter().zip(colours);
    let mut scene = maps.fold(lit_wall(40, vec3(0.2, 0.1, -1.0)), |scene, (slot, colour)| mapped(scene, slot, colour));
    scene.materials[0].defines = MapSlot::ALL.map(MapSlot::define).into_iter().collect();
    for (slot, name) in names.into_iter().enumerate() {
        let (source, mut swapped) = ((slot + 4) % 6, scene.clone());
        swapped.materials[0].maps[slot] = scene.materials[0].maps[source];
        assert!(draw(&bound(scene.clone(), name, &[])) == draw(&scene), "{name}");
        assert!(draw(&bound(scene.clone(), name, &[source as f64])) == draw(&swapped), "{name}");
        assert!(draw(&swapped) != draw(&scene), "{name}");
    }
}

#[test]
fn ambient_colour_and_time_replace_those_of_the_shot() {
    let mut scene = wall();
    scene.shot.ambient = Rgb([0, 0, 128]);
    assert_eq!(pixel(&bound(scene.clone(), "AMBIENTCOLOR", &[]), 9, 9), [16, 16, 24]);
    assert_eq!(pixel(&bound(scene, "AMBIENTCOLOR", &[128.0, 0.0, 0.0, 255.0]), 9, 9), [24, 16, 16]);

    let mut scene = wall();
    scene.textures[0] = textures::ramp().into();
    scene.materials[0] = Material { scroll: [fixed(0.125); 2], ..scene.materials[0].clone().with(Define::UvScroll) };
    scene.shot.tick = 60;
    assert_eq!(pixel(&bound(scene.clone(), "TIME", &[]), 1, 1)[..2], [4, 4]);
    assert_eq!(pixel(&bound(scene, "TIME", &[3.0]), 1, 1)[..2], [12, 12]);
}

#[test]
fn a_provider_of_the_game_drives_a_tint() {
    let scene = bound(wall(), "WOUND", &[]);
    let (mut assets, mut renderer) = (scene.assets(), wobble_conformance::reference());
    assets.semantics.register("WOUND", &[0], |_, inputs| inputs.tint = Shade([192, 64, 0]));
    renderer.draw(&Frame::new(&scene.shot, &assets), &assets).unwrap();
    assert_eq!(renderer.image().unwrap().channels(9, 9), [24, 8, 0]);
}
