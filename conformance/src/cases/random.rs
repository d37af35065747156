//! Generators. They place everything relative to the camera, so that however odd the values, much stays in view.

use wobble_core::asset::{Define, Geometry, Id, Material, Rgb, Shade};
use wobble_core::math::{Affine, Fixed, Mat3, Rng, Vec3};
use wobble_core::picture::{Camera, Fog, SkyBox};

use super::dice::Dice;
use super::{Case, case};
use crate::Scene;
use crate::kit::{shapes, uniform};

pub const CASES: &[Case] = &[
    case("random/triangles", |s, rng| compose(s, rng, Recipe { shapes: &[Shape::Loose], ..PLAIN })),
    case("random/slivers", |s, rng| compose(s, rng, Recipe { shapes: &[Shape::Sliver, Shape::Speck], ..PLAIN })),
    case("random/giants", |s, rng| compose(s, rng, Recipe { shapes: &[Shape::Giant, Shape::Piercing], ..PLAIN })),
    case("random/edges", |s, rng| compose(s, rng, Recipe { shapes: &[Shape::OnPlanes, Shape::OnPixels], ..PLAIN })),
    case("random/ranges", |s, rng| compose(s, rng, Recipe { rarity: 10, ..PLAIN })),
    case("random/materials", |s, rng| compose(s, rng, Recipe { shapes: &[Shape::Loose], sprites: 0, ..MIXED })),
    case("random/sprites", |s, rng| {
        compose(s, rng, Recipe { shapes: &[Shape::Sliver], sprites: 60, rarity: 80, ..MIXED })
    }),
    case("random/mixed", |s, rng| compose(s, rng, MIXED)),
    case("random/hostile", |s, rng| compose(s, rng, Recipe { rarity: 60, ..MIXED })),
    case("random/extremes", |s, rng| compose(s, rng, Recipe { rarity: 10, ..MIXED })),
];

#[derive(Clone, Copy)]
enum Shape {
    /// In and around the view.
    Loose,
    /// Long, and about a pixel wide.
    Sliver,
    /// A few pixels across.
    Speck,
    /// Up to kilometres across.
    Giant,
    /// From behind the eye into the view.
    Piercing,
    /// With corners on the clipping planes, or one step off them.
    OnPlanes,
    /// With corners on pixel corners and centres, at few depths, so that ties are common.
    OnPixels,
}

#[derive(Clone, Copy)]
struct Recipe {
    shapes: &'static [Shape],
    /// Whether to use every material feature, lights, skins, the sky box and fades.
    features: bool,
    /// The most sprites.
    sprites: u32,
    /// See [`Dice::rarity`].
    rarity: u32,
}

const PLAIN: Recipe = Recipe {
    shapes: &[
        Shape::Loose,
        Shape::Sliver,
        Shape::Speck,
        Shape::Giant,
        Shape::Piercing,
        Shape::OnPlanes,
        Shape::OnPixels,
    ],
    features: false,
    sprites: 0,
    rarity: 0,
};
const MIXED: Recipe = Recipe { features: true, sprites: 8, ..PLAIN };

fn compose(s: &mut Scene, rng: &mut Rng, recipe: Recipe) {
    let dice = &mut Dice { rng, rarity: recipe.rarity, textures: 4 };
    for _ in 0..dice.textures {
        s.texture(dice.texture());
    }
    set_view(s, dice);
    let to_world = Affine { linear: s.shot.camera.orientation, translation: s.shot.camera.position };
    for _ in 0..dice.rng.int(3..=6) {
        add_mesh(s, dice, recipe, to_world);
    }
    if recipe.features {
        add_surroundings(s, dice, to_world);
    }
    for index in 0..dice.rng.int(recipe.sprites as i32 / 4..=recipe.sprites as i32) {
        let [x, y, depth] = loose(s, dice.rng);
        if index % 4 == 3 {
            s.shot.overlays.push(dice.overlay([x, y]));
        } else {
            let depth = dice.rng.pick(&[depth, 2.0]);
            s.shot.sprites.push(dice.sprite(to_world * s.at(x, y, depth)));
        }
    }
}

fn set_view(s: &mut Scene, dice: &mut Dice) {
    let [width, height] = match dice.rng.below(40) {
        0 => [dice.rng.int(1000..=1280), dice.rng.int(1..=40)],
        1 => [dice.rng.int(1..=40), dice.rng.int(700..=960)],
        2 | 3 => [320, 240],
        _ => [dice.rng.int(17..=200), dice.rng.int(13..=150)],
    };
    s.resize(width as u32, height as u32);
    s.window = dice.rng.one_in(8).then(|| [(); 2].map(|()| dice.rng.int(1..=400) as u32));
    s.shot.sky = Rgb(dice.channels(0, 255));
    // Only a camera at rest leaves corners exactly on the planes and pixels that they were aimed at.
    if !dice.rng.one_in(3) {
        let reach = dice.rng.pick(&[10.0, 8000.0]);
        let rows = dice.rotation(180).to_matrix().rows;
        s.shot.camera = Camera {
            position: dice.vector(reach),
            orientation: Mat3 { rows: if dice.rng.one_in(3) { rows.map(|row| dice.near(row)) } else { rows } },
            fov: dice.angle(25, 120),
            near: if dice.rng.one_in(2) { s.shot.camera.near } else { dice.number(0.002, 0.8) },
        };
    }
    s.shot.fog = dice.rng.one_in(3).then(|| Fog { start: dice.number(-1.0, 5.0), end: dice.number(6.0, 40.0) });
}

fn add_mesh(s: &mut Scene, dice: &mut Dice, recipe: Recipe, to_world: Affine) {
    let mut geometry = Geometry::default();
    // One extreme corner changes how its whole mesh is culled and split, so half of the meshes have none.
    let corner_dice = &mut Dice { rarity: dice.rarity * dice.rng.below(2), rng: dice.rng, textures: 0 };
    let mut shape = corner_dice.rng.pick(recipe.shapes);
    // Thin shapes need numbers to cover much.
    let plenty = if matches!(shape, Shape::Sliver | Shape::Speck) { 8 } else { 1 };
    for _ in 0..plenty * corner_dice.rng.pick(&[3, 8, 8, 20, 70]) {
        if corner_dice.rng.one_in(6) {
            shape = corner_dice.rng.pick(recipe.shapes);
        }
        geometry.add_polygon(corners(s, corner_dice.rng, shape).map(|position| corner_dice.vertex(position)));
    }
    if recipe.features && dice.rng.one_in(3) {
        let [x, y, depth] = loose(s, dice.rng);
        let middle = s.at(x, y, depth);
        geometry = shapes::joined([geometry, shapes::edited(shapes::ball(depth / 3.0, 4), |v| v.position += middle)]);
    }
    let first_joint = s.shot.joints.len() as u32;
    if recipe.features && dice.rng.one_in(3) {
        geometry.skinned = true;
        s.shot.joints.extend([(); 4].map(|()| dice.nudge()));
    }
    let joints = first_joint..s.shot.joints.len() as u32;
    let material = if recipe.features {
        dice.material()
    } else {
        let mut material = Material::textured(dice.texture_id());
        material.defines.set(Define::DiffuseMap, !dice.rng.one_in(4));
        material.defines.set(Define::TwoSided, !dice.rng.one_in(3));
        material
    };
    let instance = s.add(geometry, &material);
    (instance.transform, instance.joints) = (to_world, joints);
    while dice.rng.one_in(3) {
        let instance = s.again();
        instance.transform = to_world * dice.nudge();
        instance.tint = Shade(dice.channels(60, 200));
        if dice.is_wild() {
            match dice.rng.below(3) {
                0 => instance.mesh = Id::nth(dice.extreme() as u32),
                1 => instance.material = Id::nth(dice.extreme() as u32),
                _ => instance.joints = dice.int(0, 9) as u32..dice.int(0, 9) as u32,
            }
        }
    }
}

fn add_surroundings(s: &mut Scene, dice: &mut Dice, to_world: Affine) {
    for instance in &mut s.shot.instances {
        instance.lighting = dice.lighting();
    }
    for _ in 0..dice.rng.pick(&[0, 1, 2, 3, 3, 5, 9, 40]) {
        let [x, y, depth] = loose(s, dice.rng);
        s.shot.lights.push(dice.light(to_world * s.at(x, y, depth / 2.0)));
    }
    s.shot.ambient = Rgb(dice.channels(0, 70));
    s.shot.tick = i64::from(dice.int(0, 100_000)) as u64;
    s.shot.sky_box = dice.rng.one_in(4).then(|| SkyBox { faces: [(); 6].map(|()| dice.texture_id()) });
    if dice.rng.one_in(5) {
        s.shot.fade = [(); 3].map(|()| dice.int(-90, 90) as i16);
    }
}

/// Pixels right, pixels down and metres ahead, in the view or a little outside it.
fn loose(s: &Scene, rng: &mut Rng) -> [f64; 3] {
    let [x, y] = [s.shot.size.width(), s.shot.size.height()].map(|side| f64::from(side) * uniform(rng, -0.15, 1.15));
    [x, y, uniform(rng, 1.0, 9.0)]
}

/// A triangle in the camera's own space.
fn corners(s: &Scene, rng: &mut Rng, shape: Shape) -> [Vec3; 3] {
    let [width, height] = [s.shot.size.width(), s.shot.size.height()].map(f64::from);
    let near = s.shot.camera.near.to_f64();
    let (start, end) = (loose(s, rng), loose(s, rng));
    let scale = f64::from(1 << rng.int(3..=14));
    [0, 1, 2].map(|corner| {
        let [x, y, depth] = loose(s, rng);
        let mut beside =
            |[x, y, _]: [f64; 3], by: f64| s.at(x + uniform(rng, -by, by), y + uniform(rng, -by, by), depth);
        match shape {
            Shape::Loose => s.at(x, y, depth),
            Shape::Sliver => beside(if corner == 0 { start } else { end }, 1.2),
            Shape::Speck => beside(start, 4.0),
            Shape::Giant if corner == 0 => s.at(x, y, depth * 2.0),
            Shape::Giant => Vec3::ZERO.map(|_| crate::kit::fixed(uniform(rng, -scale, scale))),
            Shape::Piercing => s.at(x, y, depth) + Vec3::Z * Fixed::int(if corner == 0 { rng.int(1..=12) } else { 0 }),
            Shape::OnPlanes => {
                let on_planes =
                    s.at(rng.pick(&[0.0, width, x]), rng.pick(&[0.0, height, y]), rng.pick(&[near, depth, depth, 0.0]));
                on_planes + Vec3::from_bits([(); 3].map(|()| rng.pick(&[0, 0, 0, 1, -1])))
            }
            Shape::OnPixels => s.at((x * 2.0).round() / 2.0, (y * 2.0).round() / 2.0, (start[2] / 4.0).ceil() * 2.0),
        }
    })
}
