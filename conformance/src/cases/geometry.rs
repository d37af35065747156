//! Where triangles land: transform, snapping, coverage, clipping and depth.

use wobble_core::asset::{Define, Geometry, Material, Shade};
use wobble_core::math::{Affine, Angle, Fixed, Mat3, Rng, Vec3};
use wobble_core::picture::Camera;

use super::{Case, case};
use crate::Scene;
use crate::kit::shapes::{self, mapped, mottled, painted};
use crate::kit::{channels, fixed, placed, textures, uniform, vec3};

pub const CASES: &[Case] = &[
    case("transform/rotations", |s, rng| {
        cubes(s, rng, |rng| placed(Vec3::ZERO, [(); 3].map(|()| rng.int(0..=359))).linear);
    }),
    case("transform/shear-and-mirror", |s, rng| {
        cubes(s, rng, |rng| Mat3 { rows: [(); 3].map(|()| Vec3::ZERO.map(|_| fixed(uniform(rng, -1.0, 1.0)))) });
    }),
    case("transform/far-from-origin", |s, rng| {
        let place = vec3(8000.3, -7999.1, 8191.7);
        furnish(s, rng, 3.0, 3);
        s.shot.instances[0].transform = Affine::from_translation(place);
        s.shot.camera = Camera::turned(place + vec3(0.4, 0.2, 1.0), Angle::degrees(33), Angle::degrees(-12));
    }),
    case("transform/millimetres", |s, rng| {
        let ball = mottled(shapes::ball(0.002, 6), rng);
        s.shot.camera = s.shot.camera.framing(&ball.bounds(), s.shot.size);
        s.add(ball, &Material::default());
    }),
    case("transform/long-lens", |s, rng| lens(s, rng, 1)),
    case("transform/wide-lens", |s, rng| lens(s, rng, 179)),
    case("snapping/fractions", |s, rng| {
        confetti(s, rng, |_, cell| {
            let [x, y] = [cell % 16, cell / 16].map(|step| f64::from(step) / 16.0);
            [[1.0 + x, 1.0 + y], [1.0 + y, 6.0 + x], [6.0 + x, 3.0 + y]]
        });
    }),
    case("snapping/halves", |s, rng| {
        confetti(s, rng, |rng, _| {
            [[0.5, 0.5], [0.5, 6.5], [6.5, 3.5]].map(|corner| corner.map(|c| c + uniform(rng, -0.002, 0.002)))
        });
    }),
    case("snapping/collapse-and-flip", |s, rng| {
        confetti(s, rng, |rng, _| [[1.0, 3.0], [4.0, 3.4], [7.0, 3.0]].map(|[x, y]| [x, y + uniform(rng, -1.2, 1.2)]));
    }),
    case("coverage/slopes", |s, rng| {
        confetti(s, rng, |rng, _| [(); 3].map(|()| [(); 2].map(|()| rng.below(9).into())));
    }),
    case("coverage/shared-edges", |s, rng| {
        // Added, a pixel that is covered twice or not at all stands out.
        let net = shapes::sheet(12, 9, |column, row| {
            let [x, y] = [column, row].map(|step| f64::from(step * 10 + 4 + rng.int(-2..=2)));
            shapes::vertex(s.at(x, y, 2.0), [0.0; 2])
        });
        s.add(mottled(net, rng), &Material::default().with(Define::Additive));
    }),
    case("coverage/fan", |s, rng| {
        let rim = |step: i32| Angle::degrees(step * 5);
        let corner = |angle: Angle| [64.0 + 46.0 * angle.cos().to_f64(), 48.0 - 46.0 * angle.sin().to_f64(), 2.0];
        let blades = (0..72).map(|step| s.polygon(&[[64.0, 48.0, 2.0], corner(rim(step)), corner(rim(step + 1))]));
        s.add(mottled(shapes::joined(blades), rng), &Material::default());
    }),
    case("coverage/slivers", |s, rng| {
        let material = s.textured(textures::noise(16, 16, rng)).with(Define::TwoSided);
        let slivers = shapes::joined((0..60).map(|_| {
            let [left, right, width] = [96.0, 96.0, 1.6].map(|most| uniform(rng, 0.0, most));
            s.polygon(&[[0.0, left, 1.0], [128.0, right + width, 9.0], [128.0, right, 3.0]])
        }));
        s.add(mottled(slivers, rng), &material);
    }),
    case("coverage/back-faces", |s, _| {
        let one_sided = s.textured(textures::letter());
        for (tile, material) in [(0, one_sided.clone()), (4, one_sided.with(Define::TwoSided))] {
            s.add(s.tile(tile), &material);
            s.add(shapes::reversed(s.tile(tile + 1)), &material);
            s.add(s.tile(tile + 1), &material).transform.linear = Mat3::from_scale(Vec3::int(-1, 1, 1));
            s.add(shapes::reversed(s.tile(tile)), &material).transform.linear = Mat3::from_scale(Vec3::int(-1, 1, 1));
        }
    }),
    case("clipping/near", |s, rng| {
        s.shot.camera.near = Fixed::ONE;
        ground(s, rng, -0.4, 6.0, 3);
    }),
    case("clipping/each-edge", |s, rng| {
        let material = s.textured(textures::noise(8, 8, rng));
        for [x, y] in [[0.0, 48.0], [128.0, 48.0], [64.0, 0.0], [64.0, 96.0], [0.0, 0.0], [128.0, 96.0]] {
            let triangle = s.polygon(&[[x - 23.0, y - 17.0, 2.0], [x - 5.0, y + 29.0, 3.0], [x + 27.0, y - 9.0, 5.0]]);
            s.add(mottled(triangle, rng), &material);
        }
    }),
    case("clipping/all-planes", |s, rng| {
        s.shot.camera.near = Fixed::ONE;
        let material = s.textured(textures::noise(8, 8, rng)).with(Define::TwoSided);
        let triangle = s.polygon(&[[-45.0, 40.0, 2.0], [120.0, 135.0, 0.8], [140.0, -40.0, 4.0]]);
        s.add(mottled(triangle, rng), &material);
    }),
    case("clipping/on-the-planes", |s, rng| {
        let material = s.textured(textures::noise(8, 8, rng));
        for (step, nudge) in [-1, 0, 1].into_iter().enumerate() {
            let top = 32.0 * step as f64;
            let band = s.polygon(&[
                [0.0, top, 0.0625],
                [0.0, top + 32.0, 0.0625],
                [128.0, top + 32.0, 3.0],
                [128.0, top, 3.0],
            ]);
            s.add(mottled(band, rng), &material).transform.translation = Vec3::from_bits([0, 0, nudge]);
        }
    }),
    case("clipping/behind-the-eye", |s, rng| {
        furnish(s, rng, 4.0, 1);
        s.shot.camera = Camera::turned(vec3(3.9, -3.9, 0.0), Angle::degrees(20), Angle::degrees(15));
    }),
    case("clipping/two-kilometre-room", |s, rng| {
        furnish(s, rng, 1000.0, 1);
        s.shot.camera = Camera::turned(vec3(990.0, -999.7, 3.0), Angle::degrees(-25), Angle::degrees(-8));
    }),
    case("clipping/widest-floor", |s, rng| ground(s, rng, -1.7, 16_000.0, 1)),
    case("depth/crossing", |s, rng| {
        for _ in 0..12 {
            let corners = [(); 3].map(|()| [uniform(rng, 0.0, 128.0), uniform(rng, 0.0, 96.0), uniform(rng, 1.0, 5.0)]);
            s.add(flat(s.polygon(&corners), rng), &Material::default().with(Define::TwoSided));
        }
    }),
    case("depth/ties", |s, rng| {
        let panels = [0.0, 8.0, 16.0].map(|at| flat(s.panel([4.0 + at, 4.0 + at, 40.0 + at, 70.0 + at], 2.0), rng));
        s.add(shapes::joined(panels), &Material::default());
        for at in [0.0, 8.0, 16.0] {
            s.add(flat(s.panel([64.0 + at, 4.0 + at, 100.0 + at, 70.0 + at], 2.0), rng), &Material::default());
        }
    }),
    case("depth/slanted", |s, rng| {
        for (gap, cuts) in [(0.1, 7), (0.0, 5)] {
            let slope =
                shapes::grid(vec3(-90.0, 60.0, -80.0 - gap), vec3(200.0, 9.0, -50.0), vec3(4.0, -130.0, 9.0), cuts);
            s.add(mottled(slope, rng), &Material::default());
        }
    }),
    case("depth/whole-range", |s, rng| {
        for (tile, depth) in (0..12).zip(std::iter::successors(Some(0.0626), |depth| Some(depth * 2.8))) {
            let [x, y] = [tile % 4, tile / 4].map(|cell| f64::from(cell) * 32.0);
            let corners =
                [[x, y, depth], [x, y + 32.0, depth * 1.5], [x + 32.0, y + 32.0, depth * 2.0], [x + 32.0, y, depth]];
            s.add(mottled(s.polygon(&corners), rng), &Material::default());
        }
    }),
    case("depth/edge-on", |s, rng| {
        let blades = shapes::joined((0..40).map(|step| {
            let [x, width] = [f64::from(step) * 3.1 + 2.0, uniform(rng, 0.05, 1.5)];
            s.polygon(&[[x, 2.0, 0.1], [x, 94.0, 0.3], [x + width, 50.0, 60.0]])
        }));
        s.add(mottled(blades, rng), &Material::default());
        s.add(flat(s.backdrop(0.4), rng), &Material::default());
    }),
];

fn flat(geometry: Geometry, rng: &mut Rng) -> Geometry {
    painted(geometry, Shade(channels(rng, 20, 128)))
}

/// Twelve instances of a cube, each under its own linear map.
fn cubes(s: &mut Scene, rng: &mut Rng, linear: fn(&mut Rng) -> Mat3) {
    let material = s.textured(textures::letter());
    s.add(mottled(shapes::cuboid(-Vec3::ONE, Vec3::ONE, 1), rng), &material);
    for tile in 0..12 {
        let [x, y] = [tile % 4, tile / 4].map(|cell| f64::from(cell) * 32.0 + 16.0);
        s.again().transform = Affine { linear: linear(rng), translation: s.at(x, y, 6.0) };
    }
    s.shot.instances.remove(0);
}

/// A room that reaches `half` metres each way from the origin.
fn furnish(s: &mut Scene, rng: &mut Rng, half: f64, cuts: i32) {
    let (material, corner) = (s.textured(textures::bricks([230, 170, 130], rng)), Vec3::splat(fixed(half)));
    s.add(mottled(shapes::room(-corner, corner, cuts), rng), &material);
}

fn ground(s: &mut Scene, rng: &mut Rng, height: f64, half: f64, cuts: i32) {
    let material = s.textured(textures::noise(8, 8, rng));
    s.add(mottled(mapped(shapes::floor(height, half, cuts), 0.0, 3.0), rng), &material).transform =
        placed(Vec3::ZERO, [0, 25, 0]);
}

fn lens(s: &mut Scene, rng: &mut Rng, degrees: i32) {
    furnish(s, rng, 20.0, 8);
    s.shot.camera = Camera { fov: Angle::degrees(degrees), ..Camera::looking_at(Vec3::X, Vec3::int(20, 20, -20)) };
}

/// A two-sided triangle in each 8x8 cell of the picture, with its corners in pixels from the cell's own.
fn confetti(s: &mut Scene, rng: &mut Rng, corners: fn(&mut Rng, u32) -> [[f64; 2]; 3]) {
    let triangles = shapes::joined((0..16 * 12).map(|cell| {
        let [left, top] = [cell % 16, cell / 16].map(|step| f64::from(step) * 8.0);
        let depth = uniform(rng, 1.0, 30.0);
        s.polygon(&corners(rng, cell).map(|[x, y]| [left + x, top + y, depth]))
    }));
    s.add(mottled(triangles, rng), &Material::default().with(Define::TwoSided));
}
