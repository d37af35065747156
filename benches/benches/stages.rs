//! The stages of a software frame, one by one. Each scene is made so that one stage takes nearly all of its time.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use wobble_benches::{Workload, scenes};
use wobble_conformance::Scene;
use wobble_conformance::kit::shapes::{self, mapped, mottled};
use wobble_conformance::kit::{lamp, sun, textures, uniform, vec3};
use wobble_core::asset::{Define, MapSlot, Material, Mesh, Wrap};
use wobble_core::math::{Angle, Fixed, Rng, Vec3};
use wobble_core::picture::{Fog, Frame, Renderer, Shot, Size};
use wobble_softraster::{SimdLevel, SoftOptions, SoftRenderer};

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    for stage in [clusters, frames, vertices, triangles, pixels, upscaling] {
        stage(criterion);
    }
    criterion.final_summary();
}

fn empty() -> Scene {
    let mut scene = Scene::default();
    scene.shot.size = Size::LOW;
    scene
}

/// Times drawing `scene` on one thread at each SIMD level, per one of its `elements`.
fn draw(criterion: &mut Criterion, name: &str, scene: &Scene, elements: usize) {
    let assets = scene.assets();
    let (frame, mut group) = (Frame::new(&scene.shot, &assets), criterion.benchmark_group(name));
    group.throughput(Throughput::Elements(elements as u64));
    for simd in SimdLevel::available() {
        let mut renderer = SoftRenderer::new(SoftOptions { simd, threads: 1 });
        group.bench_function(simd.to_string(), |bencher| bencher.iter(|| renderer.draw(black_box(&frame), &assets)));
    }
}

fn clusters(criterion: &mut Criterion) {
    let ball = shapes::ball(10.0, 160);
    criterion.bench_function("clusters/102400-triangles", |bencher| bencher.iter(|| Mesh::new(black_box(&ball))));
}

/// Culling, choosing lights and sorting.
fn frames(criterion: &mut Criterion) {
    for scene in scenes::ALL {
        let (mut built, mut shot, mut frame) = (scene.build(), Shot::default(), Frame::default());
        built.show(1, &mut shot);
        criterion.bench_function(&format!("frame/{}", scene.name), |bencher| {
            bencher.iter(|| frame.build(black_box(&shot), built.assets()));
        });
    }
}

/// A fine mesh that covers few pixels.
fn vertices(criterion: &mut Criterion) {
    let mut scene = empty();
    scene.add(shapes::limb(64), &Material::default()).transform.translation = Vec3::int(0, 0, -20);
    let count = scene.meshes[0].vertices.len();
    draw(criterion, "vertices/plain", &scene, count);
    scene.shot.lights.extend((0..8).map(|x| lamp(Vec3::int(x - 4, 1, -18), [40; 3], 9.0)));
    draw(criterion, "vertices/8-lights", &scene, count);
    scene.shot.lights.clear();
    scene.shot.joints.extend(shapes::limb_pose(Angle::degrees(10)));
    scene.shot.instances[0].joints = 0..4;
    draw(criterion, "vertices/skinned", &scene, count);
}

/// Triangles of a few pixels, in the view and across its edge.
fn triangles(criterion: &mut Criterion) {
    const COUNT: usize = 5000;
    for (name, left, right) in [("triangles/set-up", 4.0, 310.0), ("triangles/clipped", -2.0, -1.0)] {
        let (mut scene, rng) = (empty(), &mut Rng::new(1));
        let specks = shapes::joined((0..COUNT).map(|_| {
            let [x, y, depth] = [(left, right), (4.0, 230.0), (2.0, 9.0)].map(|(low, high)| uniform(rng, low, high));
            scene.polygon(&[[x, y, depth], [x, y + 4.0, depth], [x + 5.0, y + 2.0, depth]])
        }));
        let material = scene.textured(textures::ramp());
        scene.add(mottled(specks, rng), &material);
        draw(criterion, name, &scene, COUNT);
    }
}

/// Two triangles that fill the picture.
fn pixels(criterion: &mut Criterion) {
    let (mut scene, rng) = (empty(), &mut Rng::new(1));
    draw(criterion, "pixels/clear", &scene, Size::LOW.area());
    let [bricks, lace] = [textures::bricks([200; 3], rng), textures::lace(64, 64, rng)].map(|map| scene.textured(map));
    let [normal, orm] = [textures::bumps(), textures::ramp()].map(|map| scene.texture(map));
    scene.shot.lights.push(sun(vec3(0.3, -0.4, -1.0), [120; 3]));
    scene.add(mottled(mapped(scene.backdrop(2.0), 0.0, 3.0), rng), &bricks);
    for (name, material) in [
        ("untextured", Material::default()),
        ("textured", bricks.clone()),
        ("fogged", bricks.clone()),
        ("alpha-tested", lace),
        ("mirrored", Material { wrap: [Wrap::Mirror; 2], ..bricks.clone() }),
        ("added", bricks.clone().with(Define::Additive)),
        ("normal-mapped-orm", bricks.with_map(MapSlot::Normal, normal).with_map(MapSlot::Orm, orm)),
    ] {
        scene.materials[0] = material;
        scene.shot.fog = (name == "fogged").then_some(Fog { start: Fixed::ONE, end: Fixed::int(4) });
        draw(criterion, &format!("pixels/{name}"), &scene, Size::LOW.area());
    }
}

fn upscaling(criterion: &mut Criterion) {
    let (mut renderer, mut pixels) = (SoftRenderer::new(SoftOptions { threads: 1, ..Default::default() }), Vec::new());
    wobble_conformance::probe::scene().capture(&mut renderer).expect("software always draws");
    for window @ [width, height] in [[1280, 960], [1366, 768], [1920, 1080]] {
        criterion.bench_function(&format!("upscaling/{width}x{height}"), |bencher| {
            bencher.iter(|| renderer.upscale(window, &mut pixels));
        });
    }
}
