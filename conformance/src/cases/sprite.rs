//! Sprites in the world and overlays on the screen.

use wobble_core::asset::{Material, Rgb, Shade};
use wobble_core::math::{Angle, Fixed, Quat, Rng, Vec3};
use wobble_core::picture::{Blend, Camera, Facing, Fog, Lighting, Overlay, Rect, Sprite};

use super::{Case, case};
use crate::Scene;
use crate::kit::shapes::{self, mottled};
use crate::kit::{channels, fixed, grey, lamp, textures, uniform, vec3};

const BLENDS: [Blend; 3] = [Blend::Opaque, Blend::Add, Blend::Subtract];

pub const CASES: &[Case] = &[
    case("sprite/frames", |s, rng| sprites(s, rng, |sprite, index, rng| sprite.rect = frame(index, rng))),
    case("sprite/pivots", |s, rng| {
        sprites(s, rng, |sprite, index, _| sprite.pivot = [index % 4 * 4, index / 4 * 6].map(Fixed::int));
    }),
    case("sprite/flip-scale-roll", |s, rng| {
        sprites(s, rng, |sprite, index, _| (sprite.scale, sprite.roll) = flip_and_roll(index));
    }),
    case("sprite/facings", |s, rng| {
        sprites(s, rng, |sprite, index, _| {
            let turn = Facing::World(Quat::from_degrees(Vec3::int(10, index * 50, 0)));
            sprite.facing = [Facing::Billboard, Facing::Upright, turn][index as usize / 4];
        });
        s.shot.camera = Camera { fov: Angle::QUARTER, ..Camera::looking_at(vec3(1.2, 2.0, 0.2), vec3(0.0, 0.3, -2.0)) };
    }),
    case("sprite/tint-and-blend", |s, rng| {
        let ramp = s.textured(textures::ramp());
        s.add(s.backdrop(3.0), &ramp);
        sprites(s, rng, |sprite, index, rng| {
            (sprite.tint, sprite.blend) = (Shade(channels(rng, 20, 255)), BLENDS[index as usize / 4]);
            sprite.sheet = sprite.sheet.filter(|_| index % 4 > 0);
        });
    }),
    case("sprite/lit-and-fogged", |s, rng| {
        s.shot.fog = Some(Fog { start: Fixed::ONE, end: Fixed::int(6) });
        s.shot.ambient = Rgb([30; 3]);
        s.shot.lights.push(lamp(vec3(-1.0, 0.0, -1.5), [255, 160, 60], 4.0));
        sprites(s, rng, |sprite, index, _| {
            sprite.position = sprite.position * Fixed::ratio(8 + index, 8);
            sprite.lighting = if index % 3 == 0 { Lighting::Baked } else { Lighting::Probe(grey(50)) };
        });
    }),
    case("sprite/layers", |s, rng| {
        s.add(mottled(s.backdrop(2.0), rng), &Material::default());
        sprites(s, rng, |sprite, _, rng| {
            (sprite.layer, sprite.tint) = (rng.pick(&[0, 0, 1, 2, 15, 200]), Shade(channels(rng, 40, 200)));
            sprite.scale = [Fixed::int(2); 2];
        });
    }),
    case("sprite/through-meshes", |s, rng| {
        s.add(mottled(shapes::ball(1.2, 6), rng), &Material::default()).transform.translation = vec3(0.0, 0.0, -2.8);
        sprites(s, rng, |sprite, index, rng| {
            (sprite.position.z, sprite.blend) = (fixed(uniform(rng, -3.0, -1.5)), BLENDS[index as usize % 3]);
            sprite.scale = [Fixed::int(2); 2];
        });
    }),
    case("sprite/clipped", |s, rng| {
        sprites(s, rng, |sprite, index, _| {
            (sprite.scale, sprite.facing) =
                ([Fixed::int(5); 2], Facing::World(Quat::from_degrees(Vec3::int(70, index * 30, 0))));
        });
    }),
    case("sprite/thousands", |s, rng| {
        let sheets = [textures::letter(), textures::lace(16, 16, rng)].map(|sheet| Some(s.texture(sheet)));
        for _ in 0..3000 {
            let position = s.at(uniform(rng, -8.0, 128.0), uniform(rng, -8.0, 96.0), uniform(rng, 3.0, 20.0));
            s.shot.sprites.push(Sprite {
                sheet: rng.pick(&sheets),
                rect: Rect::new(0, 0, 16, 16),
                position,
                ..Sprite::default()
            });
        }
    }),
    case("overlay/frames", |s, rng| overlays(s, rng, |overlay, index, rng| overlay.rect = frame(index, rng))),
    case("overlay/flip-scale-roll", |s, rng| {
        overlays(s, rng, |overlay, index, _| (overlay.scale, overlay.roll) = flip_and_roll(index));
    }),
    case("overlay/order-and-blend", |s, rng| {
        overlays(s, rng, |overlay, index, rng| {
            (overlay.tint, overlay.blend) = (Shade(channels(rng, 20, 200)), BLENDS[index as usize % 3]);
            (overlay.scale, overlay.sheet) = ([Fixed::int(3); 2], overlay.sheet.filter(|_| index % 5 > 0));
        });
    }),
    case("overlay/off-screen", |s, rng| {
        overlays(s, rng, |overlay, index, rng| {
            overlay.scale = [if index == 0 { Fixed::int(900) } else { fixed(2.3) }; 2];
            overlay.position = [[-3.4, 60.5, 130.2], [-7.7, 0.0, 99.5]].map(|places| fixed(rng.pick(&places)));
        });
    }),
    case("overlay/over-a-fade", |s, rng| {
        overlays(s, rng, |_, _, _| {});
        (s.shot.fade, s.shot.fog) = ([-120; 3], Some(Fog { start: Fixed::ZERO, end: Fixed::ONE }));
    }),
];

/// A part of the letter's sheet; the last few reach past its edge.
fn frame(index: i32, rng: &mut Rng) -> Rect {
    let [x, y, width, height] = [0..=3, 0..=3, 6..=13 + index / 9 * 12, 6..=13].map(|range| rng.int(range) as u16);
    Rect { x, y, width, height, turned: index % 2 == 1 }
}

fn flip_and_roll(index: i32) -> ([Fixed; 2], Angle) {
    let scale = [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.4, -0.6]][index as usize % 4];
    (scale.map(fixed), Angle::degrees([0, 90, 33][index as usize / 4]))
}

fn middle_of_tile(index: i32) -> [f64; 2] {
    [index % 4, index / 4].map(|cell| f64::from(cell) * 32.0 + 16.0)
}

/// Twelve letters 2 m ahead, each varied.
fn sprites(s: &mut Scene, rng: &mut Rng, vary: fn(&mut Sprite, i32, &mut Rng)) {
    let (sheet, rect) = (Some(s.texture(textures::letter())), Rect::new(0, 0, 16, 16));
    for index in 0..12 {
        let [x, y] = middle_of_tile(index);
        let (position, pivot, pixels_per_unit) = (s.at(x, y, 2.0), [Fixed::int(8); 2], Fixed::int(16));
        let mut sprite = Sprite { sheet, rect, position, pivot, pixels_per_unit, ..Sprite::default() };
        vary(&mut sprite, index, rng);
        s.shot.sprites.push(sprite);
    }
}

/// Twelve letters over a backdrop just behind the near plane, each varied.
fn overlays(s: &mut Scene, rng: &mut Rng, vary: fn(&mut Overlay, i32, &mut Rng)) {
    s.add(mottled(s.backdrop(0.07), rng), &Material::default());
    let (sheet, rect) = (Some(s.texture(textures::letter())), Rect::new(0, 0, 16, 16));
    for index in 0..12 {
        let (position, pivot) = (middle_of_tile(index).map(fixed), [Fixed::int(8); 2]);
        let mut overlay = Overlay { sheet, rect, position, pivot, ..Overlay::default() };
        vary(&mut overlay, index, rng);
        s.shot.overlays.push(overlay);
    }
}
