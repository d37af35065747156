//! Tests that the reference is right, and that the suite can tell when another renderer is not.

mod by_hand;
mod defines;
mod mutations;
mod properties;
mod shading;
mod sprites;
mod suite;

use wobble_conformance::{Capture, Scene, reference};

/// What the reference draws.
fn draw(scene: &Scene) -> Capture {
    scene.capture(&mut reference()).unwrap()
}

/// The five-bit channels that the reference draws at one pixel.
fn pixel(scene: &Scene, x: u32, y: u32) -> [u8; 3] {
    draw(scene).image.channels(x, y)
}

/// A default scene with a black sky.
fn dark() -> Scene {
    let mut scene = Scene::default();
    scene.shot.sky = wobble_core::asset::Rgb::BLACK;
    scene
}

/// The left, top, right and bottom edges of the pixels that something opaque covers.
fn extent(scene: &Scene) -> Option<[u32; 4]> {
    let width = scene.shot.size.width();
    let covered = draw(scene).depths.into_iter().zip(0..).filter(|&(depth, _)| depth != 0);
    let boxes =
        covered.map(|(_, index): (_, u32)| [index % width, index / width, index % width + 1, index / width + 1]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}
