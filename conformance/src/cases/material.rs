//! Each map, define and semantic, and skinning.

use wobble_core::asset::{Define, Geometry, Id, MapSlot, Material, Rgb, Shade, Texture, Wrap};
use wobble_core::math::{Affine, Angle, Mat3, Rng, Vec3};
use wobble_core::picture::Lighting;

use super::{Case, case};
use crate::Scene;
use crate::kit::shapes::{self, edited, mapped, mottled, painted};
use crate::kit::{binding, channels, fixed, grey, lamp, placed, sun, textures, vec3};

pub const CASES: &[Case] = &[
    case("material/second-diffuse", |s, rng| {
        let detail = s.texture(textures::lace(7, 8, rng));
        let plain = s.textured(textures::letter()).with_map(MapSlot::SecondDiffuse, detail);
        for (tile, second_repeats) in [0, 1, 2, 3, 4, 7, 16, 255].into_iter().enumerate() {
            s.add(s.tile(tile), &Material { second_repeats, ..plain.clone() });
        }
        s.add(s.tile(8), &Material::default().with_map(MapSlot::SecondDiffuse, detail));
        s.add(
            mapped(s.tile(9), -1.0, 2.0),
            &Material { wrap: [Wrap::Mirror, Wrap::Clamp], second_repeats: 3, ..plain },
        );
    }),
    case("material/normal-map", |s, rng| balls(s, rng, MapSlot::Normal, textures::bumps(), |_, _| {})),
    case("material/normal-map-noise", |s, rng| {
        let noise = textures::noise(32, 32, rng);
        balls(s, rng, MapSlot::Normal, noise, |_, _| {});
    }),
    case("material/normal-map-mirrored", |s, _| {
        let material =
            Material::default().with_map(MapSlot::Normal, s.texture(textures::bumps())).with(Define::TwoSided);
        s.shot.lights.push(sun(vec3(0.5, -1.0, -0.6), [255; 3]));
        for tile in 0..12 {
            let panel = edited(s.tile(tile), |v| v.mirrored = tile % 2 == 1);
            s.add(if tile < 8 { panel } else { shapes::reversed(panel) }, &material).lighting =
                Lighting::Probe(grey(20));
        }
    }),
    case("material/specular-map", |s, rng| {
        balls(s, rng, MapSlot::Specular, textures::ramp(), |material, rng| {
            (material.specular, material.roughness) = (Rgb(channels(rng, 100, 255)), rng.bits() as u8);
        });
    }),
    case("material/orm-map", |s, rng| {
        balls(s, rng, MapSlot::Orm, textures::ramp(), |material, _| {
            (material.roughness, material.metallic) = (255, 255)
        });
    }),
    case("material/orm-factors", |s, rng| {
        balls(s, rng, MapSlot::Orm, textures::solid([255; 3]), |material, rng| {
            [material.occlusion, material.roughness, material.metallic] =
                [(); 3].map(|()| rng.pick(&[0, 1, 90, 170, 255]));
        });
    }),
    case("material/emissive-map", |s, rng| {
        balls(s, rng, MapSlot::Emissive, textures::letter(), |material, rng| {
            material.emissive = Rgb(channels(rng, 0, 255))
        });
    }),
    case("material/every-map", |s, rng| {
        balls(s, rng, MapSlot::Normal, textures::bumps(), |_, _| {});
        let mut maps = s.materials[0].clone();
        for slot in [MapSlot::SecondDiffuse, MapSlot::Specular, MapSlot::Orm, MapSlot::Emissive] {
            maps = maps.with_map(slot, s.texture(textures::noise(5 + slot as u32, 9, rng)));
        }
        s.materials[0] = Material { metallic: 200, emissive: Rgb([40, 20, 60]), second_repeats: 2, ..maps };
    }),
    case("material/missing-maps", |s, rng| {
        lights(s);
        for (tile, slot) in MapSlot::ALL.into_iter().enumerate() {
            s.add(mottled(s.tile(tile), rng), &Material::default().with(slot.define()));
            s.add(mottled(s.tile(tile + 6), rng), &Material::default().with_map(slot, Id::nth(99)));
        }
        s.shot.instances.iter_mut().for_each(|instance| instance.tint = grey(60));
    }),
    case("material/unlit", |s, rng| {
        balls(s, rng, MapSlot::Normal, textures::bumps(), |material, rng| {
            material.defines.set(Define::Unlit, rng.one_in(2))
        });
    }),
    case("material/scroll", |s, _| scroll(s, 77)),
    case("material/scroll-after-years", |s, _| scroll(s, 60 * 86_400 * 3653 + 7)),
    case("material/depth-bias", |s, rng| {
        s.add(mottled(shapes::floor(-1.0, 12.0, 5), rng), &Material::default());
        for (step, depth_bias) in [0, 1, 3, 2, 15, 255].into_iter().enumerate() {
            let decal = painted(shapes::floor(-1.0, 0.8, 1), Shade(channels(rng, 0, 255)));
            s.add(decal, &Material { depth_bias, ..Material::default().with(Define::DepthBias) }).transform =
                placed(vec3(step as f64 * 0.7 - 1.8, 0.0, -2.0 - step as f64 * 0.2), [0, 20, 0]);
        }
    }),
    case("semantic/inputs", |s, rng| {
        let maps = [textures::letter(), textures::ramp(), textures::bumps(), textures::noise(4, 4, rng)];
        let mut plain = Material { scroll: [fixed(0.3); 2], ..Material::default().with(Define::UvScroll) };
        for (slot, map) in MapSlot::ALL.into_iter().zip(maps) {
            plain = plain.with_map(slot, s.texture(map));
        }
        lights(s);
        s.shot.tick = 50;
        let bindings = [
            binding("DIFFUSEMAP0", &[]),
            binding("DIFFUSEMAP0", &[1.0]),
            binding("DIFFUSEMAP1", &[3.0]),
            binding("NORMALMAP", &[3.0]),
            binding("SPECULARMAP", &[0.0]),
            binding("AMBIENTCOLOR", &[255.0, 60.0, 10.0, 255.0]),
            binding("TIME", &[3.0]),
            binding("TIME", &[-0.5]),
        ];
        for (tile, binding) in bindings.into_iter().enumerate() {
            s.add(mottled(s.tile(tile), rng), &Material { bindings: vec![binding], ..plain.clone() });
        }
    }),
    case("semantic/matrices", |s, rng| {
        lights(s);
        let plain = s.textured(textures::letter());
        let names = ["WORLD", "WORLDVIEW", "VIEWPROJECTION", "WORLDVIEWPROJECTION"];
        for (name, [x, y, sense]) in
            names.into_iter().zip([[-1.5, 1.2, 1.0], [1.5, 1.2, 1.0], [-1.5, -1.2, -1.0], [1.5, -1.2, -1.0]])
        {
            let rows = [[0.9, 0.2, 0.0, x], [0.0, 1.1, 0.0, y], [0.0, 0.0, sense, -3.0 * sense]];
            let material = Material { bindings: vec![binding(name, rows.as_flattened())], ..plain.clone() };
            s.add(mottled(shapes::ball(0.9, 5), rng), &material);
        }
    }),
    case("skinning/bend", |s, rng| limbs(s, rng, shapes::limb(8))),
    case("skinning/any-weights", |s, rng| {
        let limb = edited(shapes::limb(5), |v| {
            (v.weights, v.joints) = (channels(rng, 0, 255), [(); 4].map(|()| rng.below(6) as u8))
        });
        limbs(s, rng, limb);
    }),
    case("skinning/stretch-and-mirror", |s, rng| {
        limbs(s, rng, shapes::limb(8));
        for joint in &mut s.shot.joints {
            let scale = Vec3::ONE.map(|_| fixed(rng.pick(&[-1.0, 0.5, 1.0, 1.0, 1.3])));
            joint.linear = joint.linear * Mat3::from_scale(scale);
        }
    }),
    case("skinning/normal-mapped", |s, rng| {
        limbs(s, rng, shapes::limb(8));
        s.materials[0] = s.materials[0].clone().with_map(MapSlot::Normal, s.texture(textures::bumps()));
    }),
    case("skinning/clipped", |s, rng| {
        limbs(s, rng, shapes::limb(6));
        s.shot.camera.position = vec3(0.2, 0.0, -1.45);
    }),
    case("skinning/off", |s, rng| {
        limbs(s, rng, shapes::limb(6));
        s.materials[0].defines.set(Define::Skinning, false);
    }),
];

fn lights(s: &mut Scene) {
    s.shot.ambient = Rgb([30, 30, 44]);
    s.shot
        .lights
        .extend([sun(vec3(0.6, -0.7, -0.7), [230, 215, 190]), lamp(vec3(2.5, -1.0, -1.0), [60, 110, 255], 8.0)]);
}

/// Six lit balls with `map` in `slot`, each with its own variation of the material.
fn balls(s: &mut Scene, rng: &mut Rng, slot: MapSlot, map: Texture, vary: fn(&mut Material, &mut Rng)) {
    lights(s);
    s.shot.camera.fov = Angle::degrees(50);
    let plain = s.textured(textures::bricks([240, 190, 150], rng)).with_map(slot, s.texture(map));
    for ball in 0..6 {
        let mut material = plain.clone();
        vary(&mut material, rng);
        let place = s.at(f64::from(ball % 3) * 42.0 + 22.0, f64::from(ball / 3) * 46.0 + 25.0, 4.0);
        let instance = s.add(shapes::ball(0.75, 7), &material);
        (instance.transform, instance.lighting) = (placed(place, [ball * 25, ball * 70, 0]), Lighting::Probe(grey(16)));
    }
}

fn scroll(s: &mut Scene, tick: u64) {
    let plain = s.textured(textures::letter()).with(Define::UvScroll);
    s.shot.tick = tick;
    for (tile, speed) in [0.1, -0.37, 1.0 / 65536.0, 32767.9].into_iter().enumerate() {
        for (row, wrap) in [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].into_iter().enumerate() {
            let material = Material { scroll: [speed, -speed / 2.0].map(fixed), wrap: [wrap; 2], ..plain.clone() };
            s.add(s.tile(tile + 4 * row), &material);
        }
    }
}

/// Five lit instances of `limb`, each in its own pose.
fn limbs(s: &mut Scene, rng: &mut Rng, limb: Geometry) {
    lights(s);
    let material = s.textured(textures::bricks([200, 240, 170], rng));
    s.add(limb, &material).lighting = Lighting::Probe(grey(30));
    for (step, first) in (-2..=2).zip((0..).step_by(4)) {
        s.shot.joints.extend(shapes::limb_pose(Angle::degrees(-9 * step + 4)));
        let instance = s.again();
        instance.transform = Affine::from_translation(vec3(f64::from(step) * 0.7, -1.0, -2.0));
        instance.joints = first..first + 4;
    }
    s.shot.instances.remove(0);
}
