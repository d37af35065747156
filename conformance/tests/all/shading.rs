//! Light at vertices and at pixels, against models in f64.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wobble_conformance::Scene;
use wobble_conformance::kit::shapes::{self, edited};
use wobble_conformance::kit::{channels, fixed, lamp, spot, sun, textures, uniform, vec3};
use wobble_core::asset::{Define, Direction, MapSlot, Rgb, Shade};
use wobble_core::math::{Rng, Vec3};
use wobble_core::picture::{Light, LightKind, Lighting};

use crate::{dark, draw, pixel};

type Vector = [f64; 3];

fn exact(vector: Vec3) -> Vector {
    [0, 1, 2].map(|axis| vector[axis].to_f64())
}

fn dot(a: Vector, b: Vector) -> f64 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

fn unit(vector: Vector) -> Vector {
    vector.map(|c| c / dot(vector, vector).sqrt())
}

/// The direction from `point` toward `light`, and the light's colour there, where 1 is white.
fn arriving(light: &Light, point: Vector) -> (Vector, Vector) {
    let (offset, back) = ([0, 1, 2].map(|axis| light.position[axis].to_f64() - point[axis]), exact(-light.direction));
    let falloff = (1.0 - dot(offset, offset).sqrt() / light.range.to_f64()).max(0.0).powi(2);
    let (toward, share) = match light.kind {
        LightKind::Directional => (back, 1.0),
        LightKind::Point => (unit(offset), falloff),
        LightKind::Spot { inner, outer } => {
            let [inner, outer] = [inner, outer].map(|angle| angle.cos().to_f64());
            (unit(offset), falloff * ((dot(unit(offset), back) - outer) / (inner - outer)).clamp(0.0, 1.0))
        }
    };
    (toward, light.colour.0.map(|channel| f64::from(channel) / 255.0 * light.intensity.to_f64() * share))
}

fn any_direction(rng: &mut Rng, z: f64) -> Vec3 {
    vec3(uniform(rng, -1.0, 1.0), uniform(rng, -1.0, 1.0), z)
}

/// A patch 2 m ahead, so small and so magnified that its corners are lit alike.
fn patch(rng: &mut Rng, texel: [u8; 3]) -> Scene {
    let mut scene = dark();
    scene.shot.camera.fov = wobble_core::math::Angle::degrees(1);
    let material = scene.textured(textures::solid(texel)).with(Define::NoDither);
    let (normal, shade) = (Direction::of(any_direction(rng, 1.0)), Shade(channels(rng, 20, 140)));
    scene.add(edited(scene.panel([60.0, 44.0, 68.0, 52.0], 2.0), |v| (v.normal, v.shade) = (normal, shade)), &material);
    scene.shot.ambient = Rgb(channels(rng, 0, 50));
    scene
}

/// Checks five-bit `drawn` against `exact`, where 1 is white: the cut to five bits, and `slack` steps of rounding.
#[track_caller]
fn check_close(drawn: [u8; 3], exact: Vector, slack: f64) -> Result<(), TestCaseError> {
    let exact = exact.map(|channel| (channel * 31.0).clamp(0.0, 31.0));
    let is_close = (0..3).all(|c| (-1.0 - slack..=slack).contains(&(f64::from(drawn[c]) - exact[c])));
    prop_assert!(is_close, "{drawn:?} for {exact:?}");
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn light_at_vertices_follows_the_model(seed: u64, baked: bool, count in 1..=8) {
        let rng = &mut Rng::new(seed);
        let (mut scene, probe) = (patch(rng, [255; 3]), Shade(channels(rng, 0, 50)));
        scene.shot.instances[0].lighting = if baked { Lighting::Baked } else { Lighting::Probe(probe) };
        for _ in 0..count {
            let (place, colour) = (any_direction(rng, -0.3), channels(rng, 0, 255 / count as u8));
            let kinds = [sun(any_direction(rng, -0.5), colour), lamp(place, colour, uniform(rng, 1.0, 9.0)), spot(place, colour, [15, 45])];
            scene.shot.lights.push(Light { intensity: fixed(uniform(rng, 0.2, 1.5)), ..rng.pick(&kinds) });
        }
        let vertex = scene.meshes[0].vertices[0];
        let expected = [0, 1, 2].map(|c| {
            let lit = |light| { let (toward, colour) = arriving(light, [0.0, 0.0, -2.0]); colour[c] * dot(toward, unit(exact(vertex.normal.to_vector()))).max(0.0) };
            let added = f64::from(scene.shot.ambient.0[c]) / 255.0 + scene.shot.lights.iter().map(lit).sum::<f64>();
            let [own, probe] = [vertex.shade, probe].map(|shade| f64::from(shade.0[c]) / 128.0);
            if baked { own + added } else { own * (probe + added) }
        });
        check_close(pixel(&scene, 64, 48), expected, 0.6)?;
    }

    #[test]
    fn light_at_pixels_follows_the_model(seed: u64, mirrored: bool) {
        let rng = &mut Rng::new(seed);
        let bump = unit(exact(any_direction(rng, 2.0))).map(|c| ((c * 15.0).round() as i8 + 16) as u8 * 8);
        let [albedo, gloss, orm] = [(40, 255), (0, 255), (130, 255)].map(|(low, high)| channels(rng, low, high));
        let mut scene = patch(rng, albedo);
        scene.meshes[0] = edited(scene.meshes[0].clone(), |v| (v.normal, v.mirrored) = (Direction([0, 0, 127]), mirrored));
        for (slot, colour) in [(MapSlot::Normal, bump), (MapSlot::Specular, gloss), (MapSlot::Orm, orm)] {
            scene.materials[0] = scene.materials[0].clone().with_map(slot, scene.texture(textures::solid(colour)));
        }
        let material = &mut scene.materials[0];
        (material.specular, material.occlusion) = (Rgb(channels(rng, 0, 120)), rng.bits() as u8);
        (material.roughness, material.metallic) = (rng.int(220..=255) as u8, rng.pick(&[0, 120, 255]));
        let (light, probe) = (sun(any_direction(rng, -1.0), channels(rng, 60, 255)), Shade(channels(rng, 0, 50)));
        scene.shot.lights.push(light);
        scene.shot.instances[0].lighting = Lighting::Probe(probe);

        let [albedo, gloss, orm] = [albedo, gloss, orm].map(|texel| texel.map(|channel| f64::from(channel >> 3) / 31.0));
        let (material, share) = (&scene.materials[0], |byte: u8| f64::from(byte) / 255.0);
        let [occlusion, roughness, metal] = [0, 1, 2].map(|c| orm[c] * share([material.occlusion, material.roughness, material.metallic][c]));
        let [x, y, z] = unit(bump.map(|channel| f64::from(channel >> 3) - 16.0));
        let (normal, (toward, colour)) = ([x, if mirrored { -y } else { y }, z], arriving(&light, [0.0; 3]));
        let (cosine, width) = (dot(normal, unit([toward[0], toward[1], toward[2] + 1.0])), roughness.powi(4));
        let ggx = (width / (cosine * cosine * (width - 1.0) + 1.0)).powi(2);
        let expected = [0, 1, 2].map(|c| {
            let paint = f64::from(scene.meshes[0].vertices[0].shade.0[c]) / 128.0;
            let ambient = paint * (share(scene.shot.ambient.0[c]) + f64::from(probe.0[c]) / 128.0);
            let direct = paint * colour[c] * dot(normal, toward).max(0.0);
            let mirror = gloss[c] * share(material.specular.0[c]) * (1.0 - metal) + albedo[c] * metal;
            albedo[c] * (ambient * occlusion + direct * (1.0 - metal)) + 2.0 * mirror * direct * ggx * (1.0 - 0.75 * roughness)
        });
        check_close(pixel(&scene, 64, 48), expected, 1.5)?;
    }
}

#[test]
fn a_flashlight_reads_as_a_cone_on_a_wall_two_metres_away() {
    let mut scene = dark();
    let wall = shapes::grid(Vec3::int(-3, 3, -2), Vec3::X * 6, Vec3::Y * -6, 12);
    scene.add(shapes::painted(wall, Shade::BLACK), &Default::default());
    scene.shot.lights.push(spot(Vec3::ZERO, [255; 3], [12, 28]));
    let image = draw(&scene).image;
    // 24 pixels are a metre there, and the cone ends 1.06 m from its middle.
    let [middle, half_way, outside, corner] =
        [(64, 48), (82, 48), (103, 48), (94, 78)].map(|(x, y)| image.channels(x, y)[0]);
    assert!(
        middle > 28 && (6..26).contains(&half_way) && outside == 0 && corner == 0,
        "{middle} {half_way} {outside} {corner}"
    );
}
