//! What colour a covered pixel gets: mapping, modulation, dither, alpha test, fog and blending.

use wobble_core::asset::{Define, Material, Rgb, Shade, Texture, Wrap};
use wobble_core::math::{Fixed, Rng};
use wobble_core::picture::Fog;

use super::{Case, case};
use crate::Scene;
use crate::kit::shapes::{self, edited, mapped, mottled, painted};
use crate::kit::{channels, fixed, grey, textures, uniform};

pub const CASES: &[Case] = &[
    case("mapping/texel-for-pixel", |s, rng| {
        let material = s.textured(textures::noise(128, 96, rng));
        s.add(s.backdrop(2.0), &material);
    }),
    case("mapping/affine-warp", |s, rng| {
        let material = s.textured(textures::bricks([240, 200, 150], rng));
        s.add(s.polygon(&[[44.0, 8.0, 9.0], [2.0, 93.0, 1.0], [126.0, 90.0, 1.0], [86.0, 6.0, 9.0]]), &material);
    }),
    case("mapping/texture-sizes", |s, rng| {
        let sides =
            [[1, 1], [2, 1], [1, 3], [5, 7], [16, 16], [31, 33], [100, 3], [255, 257], [4096, 1], [1, 4096], [4095, 5]];
        for (tile, [width, height]) in sides.into_iter().enumerate() {
            let material = s.textured(textures::noise(width, height, rng));
            s.add(mapped(s.tile(tile), -0.3, 1.4), &material);
        }
    }),
    case("mapping/extreme-uvs", |s, rng| {
        let material = s.textured(textures::noise(13, 16, rng));
        let ranges =
            [[0.0, 0.0], [-0.0001, 0.0001], [-3.0, -1.0], [0.0, 977.0], [32766.0, 32768.0], [-32768.0, 32768.0]];
        for (tile, [from, to]) in ranges.into_iter().enumerate() {
            s.add(mapped(s.tile(tile), from, to), &material);
            s.add(mapped(s.tile(tile + 6), to, from), &material);
        }
    }),
    case("mapping/wrap-modes", |s, _| wraps(s, -1.6, 2.7)),
    case("mapping/wrap-far-out", |s, _| wraps(s, -140.0, 300.0)),
    case("modulation/every-pair", |s, _| {
        // Columns run through the shades and rows through the texels.
        s.resize(256, 64);
        let material = s.textured(Texture::from_fn(1, 32, |_, y| [y as u8 * 8, 248 - y as u8 * 8, 255, 255]));
        s.add(edited(s.backdrop(2.0), |v| v.shade = grey(if v.uv[0] == Fixed::ZERO { 0 } else { 255 })), &material);
    }),
    case("modulation/gradients", |s, rng| {
        for tile in 0..12 {
            s.add(edited(s.tile(tile), |v| v.shade = Shade(channels(rng, 0, 255))), &Material::default());
        }
    }),
    case("modulation/tints", |s, rng| {
        let plain = s.textured(textures::ramp());
        for tile in 0..12 {
            let material = Material { tint: Shade(channels(rng, 30, 255)), ..plain.clone() };
            s.add(mottled(s.tile(tile), rng), &material).tint = Shade(channels(rng, 30, 255));
        }
    }),
    case("dither/every-level", |s, _| levels(s, &Material::default())),
    case("dither/off", |s, _| levels(s, &Material::default().with(Define::NoDither))),
    case("dither/background", |s, _| {
        s.shot.sky = Rgb([2, 125, 254]);
        s.add(s.tile(5), &Material::default());
    }),
    case("alpha/holes-write-nothing", |s, rng| {
        for depth in [2.0, 4.0, 3.0] {
            let material = s.textured(textures::lace(9, 7, rng));
            s.add(s.panel([depth * 3.0, depth * 2.0, 110.0 + depth * 4.0, 90.0], depth), &material);
        }
    }),
    case("alpha/opaque-black", |s, _| {
        let material = s.textured(Texture::from_fn(4, 4, |x, y| [0, (y / 2 * 255) as u8, 0, 126 + x as u8]));
        s.add(s.backdrop(2.0), &material);
    }),
    case("fog/ramp", |s, rng| mist(s, rng, 1.0, 14.0, &[])),
    case("fog/wall", |s, rng| mist(s, rng, 4.0, 4.0, &[])),
    case("fog/from-behind", |s, rng| mist(s, rng, -20.0, 30_000.0, &[])),
    case("fog/exempt", |s, rng| mist(s, rng, 1.0, 6.0, &[Define::NoFog])),
    case("fog/added", |s, rng| mist(s, rng, 1.0, 14.0, &[Define::Additive])),
    case("fog/subtracted", |s, rng| mist(s, rng, 1.0, 14.0, &[Define::Subtractive])),
    case("fog/haze", |s, rng| {
        let material = s.textured(textures::ramp());
        for tile in 0..12 {
            let material = if tile % 2 == 0 { material.clone() } else { material.clone().with(Define::NoFog) };
            s.add(edited(s.tile(tile), |v| v.haze = rng.below(129) as u8), &material);
        }
    }),
    case("blend/add", |s, rng| layers(s, rng, 6, &[Define::Additive])),
    case("blend/subtract", |s, rng| layers(s, rng, 6, &[Define::Subtractive])),
    case("blend/forty-layers", |s, rng| layers(s, rng, 40, &[Define::Additive, Define::Subtractive])),
    case("blend/fade-out", |s, rng| fade(s, rng, [-40, -131, -255])),
    case("blend/fade-mixed", |s, rng| fade(s, rng, [77, -19, 255])),
];

fn wraps(s: &mut Scene, from: f64, to: f64) {
    let (plain, modes) = (s.textured(textures::letter()), [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror]);
    for tile in 0..9 {
        s.add(mapped(s.tile(tile), from, to), &Material { wrap: [modes[tile % 3], modes[tile / 3]], ..plain.clone() });
    }
}

/// A patch of 8x6 pixels for each shade, so that each meets every entry of the dither table.
fn levels(s: &mut Scene, material: &Material) {
    let patches = shapes::joined((0..=255).map(|level: u8| {
        let [x, y] = [f64::from(level % 16) * 8.0, f64::from(level / 16) * 6.0];
        painted(s.panel([x, y, x + 8.0, y + 6.0], 2.0), Shade([level, level / 2, 255 - level]))
    }));
    s.add(patches, material);
}

fn mist(s: &mut Scene, rng: &mut Rng, start: f64, end: f64, defines: &[Define]) {
    s.shot.sky = Rgb([150, 171, 190]);
    s.shot.fog = Some(Fog { start: fixed(start), end: fixed(end) });
    let material = defines.iter().copied().fold(s.textured(textures::ramp()), Material::with);
    s.add(mottled(mapped(shapes::floor(-1.5, 20.0, 16), 0.0, 8.0), rng), &material);
    for post in 0..16 {
        let left = f64::from(post) * 8.0;
        s.add(s.panel([left, 6.0, left + 7.0, 46.0], f64::from(post + 1)), &material);
    }
}

/// Blended panels before and behind an opaque one, over a backdrop.
fn layers(s: &mut Scene, rng: &mut Rng, count: usize, blends: &[Define]) {
    let (ramp, lace) = (s.textured(textures::ramp()), s.textured(textures::lace(6, 6, rng)));
    s.add(s.backdrop(9.0), &ramp);
    s.add(s.tile(5), &ramp);
    for layer in 0..count {
        let edges = [[0.0, 50.0], [0.0, 40.0], [70.0, 128.0], [50.0, 96.0]].map(|[low, high]| uniform(rng, low, high));
        let panel = painted(s.panel(edges, uniform(rng, 1.0, 3.0)), Shade(channels(rng, 0, 70)));
        s.add(panel, &lace.clone().with(blends[layer % blends.len()]));
    }
}

fn fade(s: &mut Scene, rng: &mut Rng, fade: [i16; 3]) {
    layers(s, rng, 1, &[Define::Additive]);
    s.shot.fade = fade;
}
