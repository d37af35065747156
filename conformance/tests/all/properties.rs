//! What holds from every camera.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wobble_conformance::kit::shapes::{self, mottled, painted};
use wobble_conformance::kit::{fixed, lamp, placed, textures, uniform, vec3};
use wobble_core::asset::{Define, Geometry, Material, Shade};
use wobble_core::math::{Affine, Angle, Fixed, Quat, Rng, Vec3};
use wobble_core::picture::{Camera, Size};

use crate::{dark, draw, extent};

fn any_camera(rng: &mut Rng, position: Vec3) -> Camera {
    let [yaw, pitch, roll] = [(); 3].map(|()| Angle(rng.bits()));
    let orientation = Quat::from_yaw_pitch_roll(yaw, pitch, roll).to_matrix();
    Camera { position, orientation, fov: Angle::degrees(rng.int(30..=100)), ..Camera::default() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_sealed_room_shows_no_crack(seed: u64, half in prop::sample::select(vec![1.5, 12.0, 1000.0]), cuts in 1..9) {
        let (mut scene, rng) = (dark(), &mut Rng::new(seed));
        scene.resize(rng.int(60..=160) as u32, rng.int(60..=120) as u32);
        scene.add(shapes::room(-Vec3::splat(fixed(half)), Vec3::splat(fixed(half)), cuts), &Material::default());
        // As close to walls and corners as the near plane allows.
        let reach = half - 0.3;
        let position = Vec3::ZERO.map(|_| { let anywhere = uniform(rng, -reach, reach); fixed(rng.pick(&[anywhere, anywhere, reach, -reach])) });
        scene.shot.camera = any_camera(rng, position);
        prop_assert_eq!(draw(&scene).depths.iter().filter(|&&depth| depth == 0).count(), 0);
    }

    #[test]
    fn the_nearer_of_two_close_slanted_surfaces_wins(yaw in -50..=50, pitch in -50..=50, nearer_first: bool) {
        let mut scene = dark();
        scene.shot.size = Size::LOW;
        scene.shot.camera.fov = Angle::degrees(60);
        // 10 cm apart at 100 m, and cut differently, so that their corners snap differently.
        let mut walls = [(0.1, 30.0, 5, Shade([0, 128, 0])), (0.0, 24.0, 7, Shade([128, 0, 0]))];
        walls.rotate_left(usize::from(nearer_first));
        for (lift, half, cuts, shade) in walls {
            let wall = shapes::grid(vec3(-half, half, lift), Vec3::X * fixed(2.0 * half), Vec3::Y * fixed(-2.0 * half), cuts);
            scene.add(painted(wall, shade), &Material::default().with(Define::NoDither)).transform = placed(Vec3::int(0, 0, -100), [pitch, yaw, 0]);
        }
        let pixels = draw(&scene).image.pixels;
        prop_assert!(pixels.iter().filter(|&&pixel| pixel == 31 << 5).count() > 3000);
        prop_assert_eq!(pixels.iter().filter(|&&pixel| pixel == 31).count(), 0);
    }

    #[test]
    fn projection_is_within_a_pixel_of_f64(seed: u64, depth in 0.2..2000.0) {
        let (mut scene, rng) = (dark(), &mut Rng::new(seed));
        let ([width, height], degrees) = ([rng.int(100..=400), rng.int(100..=300)].map(f64::from), rng.int(20..=120));
        scene.resize(width as u32, height as u32);
        let (yaw, eye) = (rng.int(0..=359), [(); 3].map(|()| uniform(rng, -500.0, 500.0)));
        scene.shot.camera = Camera { fov: Angle::degrees(degrees), ..Camera::turned(vec3(eye[0], eye[1], eye[2]), Angle::degrees(yaw), Angle::ZERO) };
        let metres_per_pixel = 2.0 * depth * (f64::from(degrees) / 2.0).to_radians().tan() / height;
        let (sin, cos) = f64::from(yaw).to_radians().sin_cos();
        let edges = [(0.02, width), (0.02, height), (0.55, width), (0.55, height)].map(|(from, side)| side * uniform(rng, from, from + 0.43));
        let [left, top, right, bottom] = edges;
        let mut panel = Geometry::default();
        panel.add_polygon([(left, top), (left, bottom), (right, bottom), (right, top)].map(|(x, y)| {
            let (x, y) = ((x - width / 2.0) * metres_per_pixel, (height / 2.0 - y) * metres_per_pixel);
            shapes::vertex(vec3(eye[0] + x * cos - depth * sin, eye[1] + y, eye[2] - x * sin - depth * cos), [0.0; 2])
        }));
        scene.add(panel, &Material::default());
        for (drawn, exact) in extent(&scene).unwrap().into_iter().zip(edges) {
            prop_assert!((f64::from(drawn) - exact).abs() < 1.0, "{drawn} for {exact}");
        }
    }

    #[test]
    fn a_floor_stays_intact_under_the_camera(yaw in 0..360, pitch in -90..=0, height in 0.15..3.0, half in prop::sample::select(vec![60.0, 4000.0]), cuts in 1..12) {
        let mut scene = dark();
        scene.add(shapes::floor(0.0, half, cuts), &Material::default());
        scene.shot.camera = Camera::turned(vec3(0.3, height, -0.7), Angle::degrees(yaw), Angle::degrees(pitch));
        let (depths, Camera { near, .. }) = (draw(&scene).depths, scene.shot.camera);
        for (index, &depth) in depths.iter().enumerate().step_by(7) {
            let ray = scene.shot.camera.ray(scene.shot.size, [index as u32 % 128, index as u32 / 128]);
            if ray.y < fixed(-0.15) {
                let ahead = height / -ray.y.to_f64() * ray.dot(scene.shot.camera.ahead()).to_f64();
                let drawn = near.to_f64() * f64::from(1 << 24) / f64::from(depth);
                prop_assert!((drawn / ahead - 1.0).abs() < 0.03, "pixel {index} is {drawn} m ahead, not {ahead}");
            }
        }
    }

    #[test]
    fn the_picture_is_the_same_8_km_from_the_origin(seed: u64) {
        let (mut scene, rng) = (dark(), &mut Rng::new(seed));
        let material = scene.textured(textures::noise(16, 16, rng));
        scene.add(mottled(shapes::room(Vec3::int(-4, -3, -5), Vec3::int(4, 3, 5), 3), rng), &material);
        scene.shot.lights.push(lamp(Vec3::ONE, [90, 60, 30], 9.0));
        scene.shot.camera = any_camera(rng, vec3(0.4, -1.1, 2.3));
        let at_the_origin = draw(&scene);
        let offset = Vec3::ZERO.map(|_| rng.between(Fixed::int(7900), Fixed::int(8100)) * rng.pick(&[1, -1]));
        scene.shot.instances[0].transform = Affine::from_translation(offset);
        scene.shot.lights[0].position += offset;
        scene.shot.camera.position += offset;
        prop_assert_eq!(at_the_origin.difference(&draw(&scene)), None);
    }
}
