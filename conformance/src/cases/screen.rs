//! Pictures of every shape, read back and upscaled.

use wobble_core::asset::Texture;
use wobble_core::math::Rng;
use wobble_core::picture::{Overlay, Rect};

use super::{Case, case};
use crate::Scene;
use crate::kit::shapes::mottled;
use crate::kit::textures;

pub const CASES: &[Case] = &[
    case("read-back/every-colour", |s, _| {
        s.resize(256, 128);
        let colours = Texture::new(256, 128, (Texture::OPAQUE..=u16::MAX).collect()).expect("256x128 texels");
        let sheet = Some(s.texture(colours));
        s.shot.overlays.push(Overlay::at(sheet, Rect::new(0, 0, 256, 128), [0, 0]));
        s.window = Some([256, 128]);
    }),
    case("read-back/one-pixel", |s, rng| picture(s, rng, [1, 1], None)),
    case("read-back/one-row", |s, rng| picture(s, rng, [131, 1], None)),
    case("read-back/one-column", |s, rng| picture(s, rng, [1, 131], None)),
    case("read-back/odd-rows", |s, rng| picture(s, rng, [65, 33], None)),
    case("read-back/largest", |s, rng| picture(s, rng, [1280, 960], None)),
    case("upscaling/whole", |s, rng| picture(s, rng, [64, 48], Some([192, 144]))),
    case("upscaling/fraction", |s, rng| picture(s, rng, [64, 48], Some([148, 111]))),
    case("upscaling/bars-at-the-sides", |s, rng| picture(s, rng, [61, 47], Some([333, 100]))),
    case("upscaling/bars-above-and-below", |s, rng| picture(s, rng, [61, 47], Some([101, 256]))),
    case("upscaling/smaller-window", |s, rng| picture(s, rng, [128, 96], Some([37, 41]))),
    case("upscaling/one-pixel-window", |s, rng| picture(s, rng, [64, 48], Some([1, 1]))),
    case("upscaling/wide-window", |s, rng| picture(s, rng, [1279, 3], Some([2048, 9]))),
];

/// A slanted, textured quad that fills the picture, so that neighbours differ in colour and depth.
fn picture(s: &mut Scene, rng: &mut Rng, [width, height]: [u32; 2], window: Option<[u32; 2]>) {
    s.resize(width, height);
    s.window = window;
    let material = s.textured(textures::noise(width.min(200), height.min(200), rng));
    let [right, bottom] = [width, height].map(f64::from);
    let quad = s.polygon(&[[0.0, 0.0, 1.0], [0.0, bottom, 2.0], [right, bottom, 7.0], [right, 0.0, 3.0]]);
    s.add(mottled(quad, rng), &material);
}
