//! Lights at vertices, the sky box, and a scene with everything in it.

use wobble_core::asset::{Define, Direction, MapSlot, Material, Rgb, Shade, Texture, Wrap};
use wobble_core::math::{Angle, Fixed, Mat3, Rng, Vec3};
use wobble_core::picture::{Blend, Camera, Facing, Fog, Light, Lighting, Overlay, Rect, SkyBox, Sprite};

use super::{Case, case};
use crate::Scene;
use crate::kit::shapes::{self, edited, mapped, mottled, painted};
use crate::kit::{channels, fixed, grey, lamp, placed, spot, sun, textures, uniform, vec3};

pub const CASES: &[Case] = &[
    case("light/ambient", |s, rng| {
        stage(s, rng, []);
        s.shot.ambient = Rgb([200, 121, 33]);
    }),
    case("light/directional", |s, rng| stage(s, rng, [sun(vec3(1.0, -0.8, -0.6), [255, 230, 180])])),
    case("light/point", |s, rng| stage(s, rng, [lamp(vec3(0.0, 0.6, -1.2), [255, 190, 110], 3.5)])),
    case("light/spot", |s, rng| stage(s, rng, [spot(Vec3::ZERO, [255, 255, 220], [14, 32])])),
    case("light/spot-edges", |s, rng| {
        let cones = [(-1.5, [255, 0, 0], [20, 20]), (0.0, [0, 255, 0], [30, 10]), (1.5, [0, 0, 255], [0, 179])];
        stage(s, rng, cones.map(|(x, colour, angles)| spot(vec3(x, 0.0, 0.0), colour, angles)));
    }),
    case("light/eight", |s, rng| swarm(s, rng, 8, 2.5)),
    case("light/more-than-fit", |s, rng| swarm(s, rng, 50, 1.3)),
    case("light/saturation", |s, rng| {
        stage(s, rng, [Light { intensity: Fixed::int(16), ..lamp(vec3(-1.0, 1.0, -1.0), [255, 90, 20], 5.0) }; 3]);
    }),
    case("light/ranges", |s, rng| {
        let lights = [(vec3(0.0, 0.0, -2.5), 0.0), (vec3(0.0, 0.0, -2.5), 0.4), (vec3(900.0, 1500.0, 1200.0), 4096.0)];
        stage(s, rng, lights.map(|(position, range)| lamp(position, [200, 255, 230], range)));
    }),
    case("light/normals", |s, rng| {
        stage(s, rng, [sun(vec3(-0.4, -0.5, -1.0), [255; 3]), lamp(Vec3::ZERO, [0, 90, 200], 6.0)]);
        let mut axis = || rng.pick(&[0, 0, 1, -128, 127, 127, 60]);
        s.meshes[0] = edited(s.meshes[0].clone(), |v| v.normal = Direction([axis(), axis(), axis()]));
        s.shot.instances[1].transform.linear = Mat3::from_scale(vec3(-1.6, 0.4, 1.0));
    }),
    case("light/baked-or-probe", |s, rng| {
        s.shot.ambient = Rgb([20, 40, 60]);
        s.shot.lights.push(lamp(Vec3::ZERO, [160, 120, 60], 6.0));
        for tile in 0..12 {
            let lighting = if tile < 4 { Lighting::Baked } else { Lighting::Probe(Shade(channels(rng, 0, 255))) };
            s.add(mottled(s.tile(tile), rng), &Material { tint: grey(64), ..Material::default() }).lighting = lighting;
        }
    }),
    case("sky/corner", |s, _| sky(s, 40, 30)),
    case("sky/below", |s, _| sky(s, -130, -40)),
    case("sky/meets-the-fog", |s, rng| {
        sky(s, 10, 5);
        s.shot.fog = Some(Fog { start: Fixed::ONE, end: Fixed::int(15) });
        s.add(mottled(shapes::floor(-1.5, 20.0, 10), rng), &Material::default());
    }),
    case("scene/every-feature", every_feature),
];

/// A finely cut wall with dark baked light and, before it, two balls under a probe's light.
fn stage(s: &mut Scene, rng: &mut Rng, lights: impl IntoIterator<Item = Light>) {
    s.shot.lights.extend(lights);
    let material = s.textured(textures::bricks([250, 240, 230], rng));
    let wall = shapes::grid(vec3(-3.4, 2.5, -2.5), vec3(6.8, 0.0, 0.0), vec3(0.0, -5.0, 0.0), 20);
    s.add(painted(mapped(wall, 0.0, 3.0), grey(14)), &material);
    for x in [-1.3, 1.3] {
        let ball = s.add(shapes::ball(0.5, 6), &Material::default());
        (ball.transform, ball.lighting) = (placed(vec3(x, -0.7, -1.9), [30, 40, 0]), Lighting::Probe(grey(10)));
    }
}

fn swarm(s: &mut Scene, rng: &mut Rng, count: usize, range: f64) {
    let mut light =
        |_| lamp(vec3(uniform(rng, -3.0, 3.0), uniform(rng, -2.0, 2.0), -2.0), channels(rng, 0, 255), range);
    let lights: Vec<_> = (0..count).map(&mut light).collect();
    stage(s, rng, lights);
}

fn sky(s: &mut Scene, yaw: i32, pitch: i32) {
    let colours = [[255, 90, 90], [90, 255, 255], [90, 255, 90], [255, 90, 255], [90, 90, 255], [255, 255, 90]];
    let letter = textures::letter();
    let faces = colours.map(|[r, g, b]: [u8; 3]| {
        s.texture(Texture::from_fn(16, 16, |x, y| {
            let [_, ink, _] = Texture::expand(letter.texels()[(y * 16 + x) as usize]);
            if ink > 200 { [255; 4] } else { [r - x as u8 * 4, g - y as u8 * 4, b, 255] }
        }))
    });
    s.shot.sky_box = Some(SkyBox { faces });
    s.shot.camera =
        Camera { fov: Angle::QUARTER, ..Camera::turned(Vec3::ZERO, Angle::degrees(yaw), Angle::degrees(pitch)) };
}

fn every_feature(s: &mut Scene, rng: &mut Rng) {
    sky(s, 0, -8);
    (s.shot.tick, s.shot.fade, s.shot.ambient) = (100, [9, 0, -9], Rgb([30, 30, 40]));
    s.shot.fog = Some(Fog { start: Fixed::int(2), end: Fixed::int(14) });
    s.shot.lights.extend([
        sun(vec3(0.5, -1.0, -0.5), [150, 140, 120]),
        lamp(vec3(-1.0, 0.0, -1.5), [255, 140, 40], 4.0),
        spot(vec3(1.0, 0.0, 0.0), [90, 140, 255], [10, 35]),
    ]);
    let (bricks, letter) = (s.textured(textures::bricks([220, 200, 170], rng)), s.texture(textures::letter()));
    s.add(painted(mapped(shapes::floor(-1.0, 16.0, 32), 0.0, 16.0), grey(50)), &bricks);

    let maps = [textures::ramp(), textures::bumps(), textures::ramp(), textures::noise(4, 4, rng), textures::letter()];
    let mut rich =
        Material { metallic: 180, emissive: Rgb([50; 3]), wrap: [Wrap::Mirror, Wrap::Clamp], ..bricks.clone() };
    for (slot, map) in MapSlot::ALL.into_iter().skip(1).zip(maps) {
        rich = rich.with_map(slot, s.texture(map));
    }
    let ball = s.add(shapes::ball(0.7, 8), &rich);
    (ball.transform, ball.lighting) = (placed(vec3(1.2, -0.3, -2.0), [0; 3]), Lighting::Probe(grey(60)));

    s.shot.joints.extend(shapes::limb_pose(Angle::degrees(12)));
    let limb = s.add(shapes::limb(8), &bricks);
    (limb.transform, limb.lighting) = (placed(vec3(-1.0, -1.0, -2.2), [0; 3]), Lighting::Probe(grey(40)));
    limb.joints = 0..4;

    let shadow = Material::default().with(Define::Subtractive).with(Define::DepthBias).with(Define::Unlit);
    s.add(painted(shapes::floor(-1.0, 0.4, 1), grey(30)), &shadow).transform = placed(vec3(-1.0, 0.0, -2.2), [0; 3]);
    let glow = [Define::Additive, Define::UvScroll, Define::TwoSided, Define::NoFog, Define::NoDither];
    let glow =
        Material { scroll: [fixed(0.2); 2], ..glow.into_iter().fold(Material::textured(letter), Material::with) };
    s.add(shapes::reversed(s.tile(2)), &glow);

    let (sheet, rect) = (Some(letter), Rect::new(0, 0, 16, 16));
    for (x, facing, blend) in [(-0.4, Facing::Upright, Blend::Opaque), (0.0, Facing::Billboard, Blend::Add)] {
        let lighting = Lighting::Probe(grey(70));
        s.shot.sprites.push(Sprite {
            sheet,
            rect,
            position: vec3(x, -0.5, -1.4),
            facing,
            blend,
            lighting,
            ..Sprite::default()
        });
    }
    s.shot.overlays.push(Overlay::at(sheet, rect, [3, 3]));
    s.window = Some([200, 131]);
}
