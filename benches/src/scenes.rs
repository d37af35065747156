//! The built-in scenes. Each is seen from the same cameras on every machine.

use wobble_conformance::Scene;
use wobble_conformance::kit::shapes::{self, mapped, mottled, painted};
use wobble_conformance::kit::{channels, fixed, grey, lamp, placed, sun, textures, uniform, vec3};
use wobble_core::asset::{Assets, Define, Geometry, MapSlot, Material, Rgb, Shade, Texture};
use wobble_core::math::{Angle, Fixed, Rng, Vec3};
use wobble_core::names;
use wobble_core::picture::{Camera, Fog, Lighting, Overlay, Rect, Shot, Sprite};

use crate::Workload;

/// Metres along a side of the level.
const LEVEL_SIDE: i32 = 48;

/// A built-in scene.
#[derive(Debug)]
pub struct BuiltIn {
    /// What `--scene` calls it.
    pub name: &'static str,
    /// What is in it.
    pub about: &'static str,
    furnish: fn(&mut Scene, &mut Rng),
    /// The camera at an angle along its loop.
    camera: fn(Angle) -> Camera,
    /// How many places on that loop it is seen from.
    views: u64,
}

/// How many of [`ALL`], from the first, a default benchmark runs.
pub const DEFAULT_COUNT: usize = 4;

/// Every built-in scene.
pub const ALL: &[BuiltIn] = &[
    BuiltIn {
        name: "room",
        about: "a furnished room with two lights",
        furnish: room,
        camera: |at| circling(at, 3.0, 1.6),
        views: 64,
    },
    BuiltIn {
        name: "level",
        about: "a pillared level in fog, with 8 lights, 10 skinned figures, sprites and a panel",
        furnish: |s, rng| level(s, rng, 1),
        camera: walking,
        views: 64,
    },
    BuiltIn {
        name: "crowd",
        about: "5,000 instances of a lit box",
        furnish: crowd,
        camera: |at| circling(at, 60.0, 35.0),
        views: 64,
    },
    BuiltIn {
        name: "overdraw",
        about: "12 screens of holed walls and 4 of blended ones",
        furnish: overdraw,
        camera: swaying,
        views: 64,
    },
    BuiltIn {
        name: "sprites",
        about: "10,000 small sprites",
        furnish: sprites,
        camera: |at| circling(at, 34.0, 14.0),
        views: 64,
    },
    BuiltIn {
        name: "orm",
        about: "a full screen with diffuse, normal and ORM maps",
        furnish: orm,
        camera: swaying,
        views: 64,
    },
    BuiltIn {
        name: "figures",
        about: "40 skinned figures under 8 lights",
        furnish: |s, rng| inhabit(s, rng, 40, 5.0),
        camera: |at| circling(at, 9.0, 3.0),
        views: 64,
    },
    BuiltIn {
        name: "level-x10",
        about: "the level's views, in a world ten times as large",
        furnish: |s, rng| level(s, rng, 10),
        camera: walking,
        views: 64,
    },
    BuiltIn {
        name: "hall",
        about: "100 pillars in 4,800 triangles, with one holed texture and vertex colours",
        furnish: |s, rng| hall(s, rng, 2),
        camera: in_an_aisle,
        views: 100,
    },
    BuiltIn {
        name: "hall-fine",
        about: "the same hall in 76,800 triangles",
        furnish: |s, rng| hall(s, rng, 8),
        camera: in_an_aisle,
        views: 100,
    },
];

/// The scene called `name`.
pub fn find(name: &str) -> Result<&'static BuiltIn, String> {
    let found = ALL.iter().find(|scene| scene.name.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| names::unknown("scene", name, ALL.iter().map(|scene| scene.name)))
}

impl BuiltIn {
    /// Makes its meshes and textures.
    pub fn build(&self) -> Built {
        let mut scene = Scene::default();
        (self.furnish)(&mut scene, &mut Rng::new(1));
        Built { assets: scene.assets(), shot: scene.shot, camera: self.camera, views: self.views }
    }
}

/// A built-in scene, ready to draw.
pub struct Built {
    shot: Shot,
    assets: Assets,
    camera: fn(Angle) -> Camera,
    views: u64,
}

impl Workload for Built {
    fn length(&self) -> u64 {
        self.views
    }

    fn show(&mut self, index: u64, shot: &mut Shot) {
        // Stepping by the golden angle, a slow renderer that reaches few views still gets a fair sample of the loop.
        let along = Angle((index as u32).wrapping_mul(0x9e37_79b9));
        (shot.camera, shot.tick) = ((self.camera)(along), index);
        (shot.sky, shot.fog, shot.ambient) = (self.shot.sky, self.shot.fog, self.shot.ambient);
        shot.lights.clone_from(&self.shot.lights);
        shot.instances.clone_from(&self.shot.instances);
        shot.sprites.clone_from(&self.shot.sprites);
        shot.overlays.clone_from(&self.shot.overlays);
        shot.joints.clear();
        for figure in 0..self.shot.joints.len() as i32 / 4 {
            shot.joints
                .extend(shapes::limb_pose(Angle::degrees(14).scaled((along + Angle::degrees(figure * 47)).sin())));
        }
    }

    fn assets(&self) -> &Assets {
        &self.assets
    }
}

fn circling(at: Angle, radius: f64, height: f64) -> Camera {
    Camera::looking_at(Vec3::new(at.sin() * fixed(radius), fixed(height), at.cos() * fixed(radius)), Vec3::Y)
}

fn walking(at: Angle) -> Camera {
    Camera::turned(Vec3::new(at.sin() * 14, fixed(1.6), Fixed::ZERO), Angle(at.0.wrapping_mul(3)), Angle::degrees(-4))
}

fn swaying(at: Angle) -> Camera {
    Camera::turned(Vec3::new(at.sin() / 8, at.cos() / 8, Fixed::ZERO), Angle::degrees(3).scaled(at.cos()), Angle::ZERO)
}

/// Anywhere in one of the middle aisles of [`hall`], facing any way. The angle is only a seed.
fn in_an_aisle(at: Angle) -> Camera {
    let rng = &mut Rng::new(at.0.into());
    let eye = vec3((4 * rng.int(-3..=2) - 1).into(), uniform(rng, 0.3, 2.3), uniform(rng, -12.0, 12.0));
    Camera::turned(eye, Angle(rng.bits()), Angle::degrees(rng.int(-20..=20)))
}

fn room(s: &mut Scene, rng: &mut Rng) {
    let [wall, wood] = [[210, 200, 180], [190, 130, 80]].map(|colour| s.textured(textures::bricks(colour, rng)));
    s.add(mottled(mapped(shapes::room(Vec3::int(-5, 0, -5), Vec3::int(5, 4, 5), 10), 0.0, 5.0), rng), &wall);
    for step in 0..10 {
        let (at, radius) = (Angle::degrees(step * 36), fixed(if step % 2 == 0 { 4.2 } else { 1.4 }));
        let half = Vec3::splat(fixed(0.4));
        let shape = if step % 3 == 0 { shapes::ball(0.4, 8) } else { shapes::cuboid(-half, half, 2) };
        let thing = s.add(shape, &wood);
        thing.transform = placed(Vec3::new(at.sin() * radius, half.y, at.cos() * radius), [0, step * 25, 0]);
        thing.lighting = Lighting::Probe(grey(70));
    }
    s.shot
        .lights
        .extend([lamp(Vec3::int(2, 3, 2), [200, 150, 80], 7.0), lamp(Vec3::int(-3, 2, -2), [60, 90, 200], 6.0)]);
}

/// `copies` of the level in a row, the first around the origin and the others past the fog.
fn level(s: &mut Scene, rng: &mut Rng, copies: i32) {
    s.shot.fog = Some(Fog { start: Fixed::int(8), end: Fixed::int(32) });
    inhabit(s, rng, 10, 14.0);
    let (sheet, rect) = (Some(s.texture(textures::letter())), Rect::new(0, 0, 16, 16));
    for _ in 0..100 {
        let position = vec3(uniform(rng, -22.0, 22.0), 0.5, uniform(rng, -22.0, 22.0));
        s.shot.sprites.push(Sprite { sheet, rect, position, ..Sprite::default() });
    }
    s.shot.overlays.extend((0..12).map(|glyph| Overlay::at(sheet, rect, [8 + 16 * glyph, 8])));

    let colours = [[200, 190, 170], [170, 120, 90], [130, 150, 170], [150, 170, 120]];
    let stones = colours.map(|colour| s.textured(textures::bricks(colour, rng)));
    let half = LEVEL_SIDE / 2;
    for middle in (0..copies).map(|copy| Vec3::int(0, 0, 2 * LEVEL_SIDE * copy)) {
        let walls = shapes::room(middle + Vec3::int(-half, 0, -half), middle + Vec3::int(half, 6, half), LEVEL_SIDE);
        s.add(mottled(mapped(walls, 0.0, half.into()), rng), &stones[0]);
        for (kind, stone) in stones.iter().enumerate().skip(1) {
            let pillars = (0..64).filter(|cell| cell % 3 + 1 == kind as i32).map(|cell| {
                let foot = middle + Vec3::int(cell % 8 * 6 - 21, 0, cell / 8 * 6 - 21);
                let corner = vec3(uniform(rng, 0.4, 1.0), 0.0, uniform(rng, 0.4, 1.0));
                shapes::cuboid(foot - corner, foot + corner + Vec3::int(0, rng.int(2..=6), 0), 4)
            });
            let pillars = shapes::joined(pillars);
            s.add(mottled(pillars, rng), stone);
        }
    }
}

/// Eight lights and `count` skinned figures of 1,024 triangles, within `reach` metres of the origin.
fn inhabit(s: &mut Scene, rng: &mut Rng, count: u32, reach: f64) {
    let place = |rng: &mut Rng, height| vec3(uniform(rng, -reach, reach), height, uniform(rng, -reach, reach));
    for _ in 0..8 {
        s.shot.lights.push(lamp(place(rng, 2.5), channels(rng, 40, 160), 8.0));
    }
    let skin = s.textured(textures::bricks([230, 180, 150], rng));
    s.add(shapes::limb(16), &skin).lighting = Lighting::Probe(grey(60));
    for figure in 0..count {
        s.shot.joints.extend(shapes::limb_pose(Angle::ZERO));
        let instance = s.again();
        (instance.transform, instance.joints) =
            (placed(place(rng, 0.0), [0, rng.int(0..=359), 0]), 4 * figure..4 * figure + 4);
    }
    s.shot.instances.remove(0);
}

/// Ten by ten bays, each with a floor, a ceiling and the four sides of a pillar: 600 patches of `cuts` by `cuts` quads.
/// It is one unlit mesh, which any pipeline can draw in one call.
fn hall(s: &mut Scene, rng: &mut Rng, cuts: i32) {
    const BAY: i32 = 4;
    let squares: [[u8; 3]; 64] = std::array::from_fn(|_| channels(rng, 80, 255));
    let stone = s.textured(Texture::from_fn(64, 64, |x, y| {
        let square = [x, y].map(|at| at as usize / 8);
        let [r, g, b] = squares[8 * square[1] + square[0]];
        [r, g, b, if square == [3, 2] { 0 } else { 255 }]
    }));
    // Speckles have their own numbers, so that the pillars are the same however finely they are cut.
    let speckles = &mut Rng::new(2);
    let mut patches = Vec::new();
    for bay in 0..100 {
        let corner = Vec3::int(BAY * (bay % 10 - 5), 0, BAY * (bay / 10 - 5));
        let (east, south) = (Vec3::int(BAY, 0, 0), Vec3::int(0, 0, BAY));
        let mut faces = vec![[corner, east, south], [corner + Vec3::int(0, 5, 0), south, east]];
        let (width, rise) = (fixed(uniform(rng, 0.6, 2.2)), vec3(0.0, uniform(rng, 1.0, 5.0), 0.0));
        let mut top_left = corner + rise;
        for right in [Vec3::Z, Vec3::X, -Vec3::Z, -Vec3::X].map(|way| way * width) {
            faces.push([top_left, right, -rise]);
            top_left += right;
        }
        for [top_left, right, down] in faces {
            let ground = channels(rng, 51, 96);
            patches.push(shapes::edited(shapes::grid(top_left, right, down, cuts), |vertex| {
                vertex.shade = Shade(ground.map(|channel| channel + speckles.int(0..=32) as u8));
            }));
        }
    }
    s.add(shapes::joined(patches), &stone);
}

fn crowd(s: &mut Scene, rng: &mut Rng) {
    s.shot.lights.push(sun(vec3(0.5, -1.0, -0.3), [200, 190, 170]));
    let (cloth, ground) = (s.textured(textures::letter()), s.textured(textures::bricks([120, 150, 100], rng)));
    s.add(shapes::cuboid(vec3(-0.25, 0.0, -0.15), vec3(0.25, 1.7, 0.15), 1), &cloth).lighting =
        Lighting::Probe(grey(60));
    for member in 1..5000 {
        let place = vec3(f64::from(member % 71 - 35) * 0.8, 0.0, f64::from(member / 71 - 35) * 0.8 + 0.4);
        let instance = s.again();
        (instance.transform, instance.tint) = (placed(place, [0, rng.int(0..=359), 0]), Shade(channels(rng, 80, 200)));
    }
    s.add(painted(mapped(shapes::floor(0.0, 40.0, 16), 0.0, 16.0), grey(40)), &ground);
}

fn overdraw(s: &mut Scene, rng: &mut Rng) {
    // Mostly holes, so that near walls hide little of the far ones.
    let holed =
        Texture::from_fn(64, 64, |_, _| (rng.bits() >> 8 | if rng.one_in(8) { 255 << 24 } else { 0 }).to_le_bytes());
    let (holed, glow) = (s.textured(holed), s.textured(textures::ramp()).with(Define::Additive));
    for layer in 0..16 {
        let wall = wall(1.0 + f64::from(layer) / 4.0, 4);
        if layer < 4 {
            s.add(painted(wall, grey(14)), &glow)
        } else {
            s.add(mottled(wall, rng), &holed)
        };
    }
}

fn sprites(s: &mut Scene, rng: &mut Rng) {
    let (sheet, rect) = (Some(s.texture(textures::letter())), Rect::new(0, 0, 16, 16));
    for _ in 0..10_000 {
        let position = vec3(uniform(rng, -14.0, 14.0), uniform(rng, -6.0, 10.0), uniform(rng, -14.0, 14.0));
        s.shot.sprites.push(Sprite { sheet, rect, position, tint: Shade(channels(rng, 80, 160)), ..Sprite::default() });
    }
}

fn orm(s: &mut Scene, rng: &mut Rng) {
    s.shot.ambient = Rgb([30; 3]);
    s.shot.lights.extend([sun(vec3(0.5, -0.6, -1.0), [200; 3]), lamp(vec3(0.5, 0.0, -1.0), [255, 150, 60], 4.0)]);
    let [normal, orm] = [textures::bumps(), textures::ramp()].map(|map| s.texture(map));
    let maps = s
        .textured(textures::bricks([220, 190, 160], rng))
        .with_map(MapSlot::Normal, normal)
        .with_map(MapSlot::Orm, orm);
    s.add(wall(2.0, 12), &Material { metallic: 255, roughness: 255, ..maps }).lighting = Lighting::Probe(grey(20));
}

/// A wall `depth` metres ahead that fills the picture.
fn wall(depth: f64, cuts: i32) -> Geometry {
    let (half, side) = (1.3 * depth, fixed(2.6 * depth));
    mapped(shapes::grid(vec3(-half, half, -depth), Vec3::X * side, -Vec3::Y * side, cuts), 0.0, 3.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_halls_are_one_place_in_as_many_triangles_as_they_say() {
        let [coarse, fine] = ["hall", "hall-fine"].map(|name| {
            let mut scene = Scene::default();
            (find(name).unwrap().furnish)(&mut scene, &mut Rng::new(1));
            scene
        });
        assert_eq!((coarse.triangle_count(), fine.triangle_count()), (4_800, 76_800));
        let corners = |scene: &Scene| -> Vec<Vec3> {
            let vertices = &scene.meshes[0].vertices;
            vertices.chunks(vertices.len() / 600).map(|patch| patch[0].position).collect()
        };
        assert_eq!(corners(&coarse), corners(&fine));
    }
}
