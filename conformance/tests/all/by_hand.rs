//! Values worked out by hand from docs/pipeline.md.

use wobble_conformance::Scene;
use wobble_conformance::kit::shapes::{self, edited, mapped, painted};
use wobble_conformance::kit::{fixed, grey, textures};
use wobble_core::asset::{Define, Material, Rgb, Shade, Texture, Wrap};
use wobble_core::picture::Fog;

use crate::{dark, draw, extent, pixel};

/// Checks how many of `triangles`, in pixels, cover each pixel at the picture's top-left corner.
#[track_caller]
fn check_coverage(triangles: &[[[f64; 2]; 3]], expected: &[&str]) {
    let mut scene = dark();
    let counter = scene.textured(textures::solid([8; 3])).with(Define::Additive).with(Define::NoDither);
    scene.add(
        shapes::joined(triangles.iter().map(|corners| scene.polygon(&corners.map(|[x, y]| [x, y, 2.0])))),
        &counter,
    );
    let image = draw(&scene).image;
    let row = |y: usize| {
        (0..expected[y].len()).map(|x| image.channels(x as u32, y as u32)[0].to_string()).collect::<String>()
    };
    assert_eq!((0..expected.len()).map(row).collect::<Vec<_>>(), expected);
}

#[test]
fn a_centre_on_an_edge_belongs_to_the_triangle_on_its_right() {
    let (upper, lower) = ([[0.0, 0.0], [0.0, 4.0], [4.0, 0.0]], [[4.0, 0.0], [0.0, 4.0], [4.0, 4.0]]);
    check_coverage(&[upper], &["11100", "11000", "10000", "00000"]);
    check_coverage(&[lower], &["00010", "00110", "01110", "11110", "00000"]);
    check_coverage(&[upper, lower], &["11110"; 4]);
}

#[test]
fn back_faces_and_collapsed_triangles_cover_nothing() {
    check_coverage(&[[[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]]], &["0000"; 4]);
    check_coverage(&[[[0.0, 0.6], [0.0, 1.4], [4.0, 1.0]]], &["0000"; 3]);
}

#[test]
fn corners_snap_to_the_nearest_pixel_corner() {
    let mut scene = dark();
    scene.add(scene.panel([10.4, 20.6, 30.6, 40.4], 3.0), &Material::default());
    assert_eq!(extent(&scene), Some([10, 21, 31, 40]));
}

#[test]
fn a_texel_is_multiplied_by_the_shade() {
    let mut scene = dark();
    let material = scene.textured(textures::solid([21 << 3, 31 << 3, 10 << 3])).with(Define::NoDither);
    scene.add(painted(scene.backdrop(2.0), Shade([100, 200, 128])), &material);
    // 21 * 100 >> 4 = 131; 31 * 200 >> 4 = 387, clamped to 255; 10 * 128 >> 4 = 80. Then each >> 3.
    assert_eq!(pixel(&scene, 50, 50), [16, 31, 10]);
}

#[test]
fn surfaces_and_the_background_are_dithered_by_the_console_table() {
    const OFFSETS: [[i32; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-3, 1, -4, 0], [3, -1, 2, -2]];
    for level in [0, 2, 96, 97, 98, 99, 100, 101, 102, 103, 255] {
        let mut scene = dark();
        scene.shot.sky = Rgb([level; 3]);
        // A texel of 16 makes the colour equal the shade.
        let material = scene.textured(textures::solid([16 << 3; 3]));
        scene.add(painted(scene.panel([0.0, 0.0, 4.0, 4.0], 2.0), grey(level)), &material);
        let image = draw(&scene).image;
        for (x, y) in (0..8).flat_map(|x| (0..4).map(move |y| (x, y))) {
            let expected = (i32::from(level) + OFFSETS[y as usize][x as usize % 4]).clamp(0, 255) >> 3;
            assert_eq!(image.channels(x, y), [expected as u8; 3], "level {level} at ({x}, {y})");
        }
    }
}

/// The texel that each pixel shows, along a row of 12 over which U runs from -1 to 2 of a texture 4 wide.
fn texels(wrap: Wrap) -> Vec<u8> {
    let mut scene = dark();
    let numbered = scene.textured(Texture::from_fn(4, 1, |x, _| [x as u8 * 8, 0, 0, 255])).with(Define::NoDither);
    scene.add(mapped(scene.panel([0.0, 0.0, 12.0, 4.0], 2.0), -1.0, 2.0), &Material { wrap: [wrap; 2], ..numbered });
    let image = draw(&scene).image;
    (0..12).map(|x| image.channels(x, 1)[0]).collect()
}

#[test]
fn each_wrap_mode_picks_its_texels() {
    assert_eq!(texels(Wrap::Repeat), [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]);
    assert_eq!(texels(Wrap::Clamp), [0, 0, 0, 0, 0, 1, 2, 3, 3, 3, 3, 3]);
    assert_eq!(texels(Wrap::Mirror), [3, 2, 1, 0, 0, 1, 2, 3, 3, 2, 1, 0]);
}

#[test]
fn mapping_is_affine_whatever_the_depths() {
    let mut scene = dark();
    let ramp = scene.textured(textures::ramp()).with(Define::NoDither);
    scene.add(scene.polygon(&[[0.0, 0.0, 1.0], [0.0, 96.0, 1.0], [128.0, 96.0, 30.0], [128.0, 0.0, 30.0]]), &ramp);
    let image = draw(&scene).image;
    // Four pixels to a texel across and three down, although the right edge is 30 times as far.
    assert_eq!(
        [(1, 1), (65, 49), (126, 94)].map(|(x, y)| image.channels(x, y)),
        [[0, 0, 0], [16, 16, 0], [31, 31, 30]]
    );
}

#[test]
fn a_hole_writes_nothing_and_opaque_black_stays() {
    let mut scene = Scene::default();
    scene.shot.sky = Rgb::WHITE;
    let material = scene.textured(Texture::from_fn(2, 1, |x, _| [0, 0, 0, 127 + x as u8]));
    scene.add(scene.backdrop(2.0), &material);
    assert_eq!([pixel(&scene, 10, 10), pixel(&scene, 100, 10)], [[31; 3], [0; 3]]);
    assert_eq!(extent(&scene), Some([64, 0, 128, 96]));
}

#[test]
fn depth_is_the_reciprocal_of_the_distance() {
    // 2^36 / w, with w in Q16.16, give or take the rounding of the reciprocal.
    for (metres, expected) in [(0.125, 1 << 23), (1.0, 1 << 20), (3.0, 349_525), (1000.0, 1048)] {
        let mut scene = dark();
        scene.add(scene.backdrop(metres), &Material::default());
        let depth = draw(&scene).depths[5000];
        assert!(depth.abs_diff(expected) <= 1, "{depth} at {metres} m");
    }
}

#[test]
fn the_earlier_of_two_triangles_wins_a_tie() {
    let mut scene = dark();
    let twins = [Shade([128, 0, 0]), Shade([0, 128, 0])].map(|shade| painted(scene.tile(0), shade));
    scene.add(shapes::joined(twins), &Material::default().with(Define::NoDither));
    assert_eq!(pixel(&scene, 9, 20), [31, 0, 0]);
}

#[test]
fn fog_mixes_evenly_and_at_its_end_equals_the_background() {
    let fogged = |depth: f64| {
        let mut scene = dark();
        (scene.shot.sky, scene.shot.fog) = (Rgb([40, 200, 120]), Some(Fog { start: fixed(2.0), end: fixed(10.0) }));
        let material = scene.textured(textures::solid([208, 0, 120])).with(Define::NoDither);
        scene.add(scene.backdrop(depth), &material);
        scene
    };
    assert_eq!(pixel(&fogged(1.0), 9, 9), [26, 0, 15]);
    // Half way: (208 + 40) / 2 = 124 and 200 / 2 = 100.
    assert_eq!(pixel(&fogged(6.0), 9, 9), [15, 12, 15]);

    let mut far = fogged(9.0);
    far.materials[0].defines.set(Define::NoDither, false);
    // A nearer panel, off the screen, keeps the wall from being culled.
    far.meshes[0] = shapes::joined([far.backdrop(10.5), far.panel([-9.0, 0.0, -5.0, 4.0], 9.0)]);
    assert_eq!(extent(&far), Some([0, 0, 128, 96]));
    let with_wall = draw(&far).image;
    far.shot.instances.clear();
    assert!(with_wall == draw(&far).image);
}

#[test]
fn blending_saturates_in_five_bits_and_writes_no_depth() {
    for (blend, expected) in [(Define::Additive, [13, 31, 23]), (Define::Subtractive, [7, 0, 17])] {
        let mut scene = dark();
        let under = scene.textured(textures::solid([10 << 3, 10 << 3, 20 << 3])).with(Define::NoDither);
        let over = scene.textured(textures::solid([3 << 3, 25 << 3, 3 << 3])).with(Define::NoDither).with(blend);
        scene.add(scene.backdrop(1.0), &over);
        scene.add(scene.backdrop(4.0), &under);
        assert_eq!(pixel(&scene, 9, 9), expected);
        assert!(draw(&scene).depths[0].abs_diff(1 << 18) <= 1);
    }
}

#[test]
fn shades_run_straight_between_corners() {
    let mut scene = dark();
    let material = scene.textured(textures::solid([16 << 3; 3])).with(Define::NoDither);
    scene.add(edited(scene.backdrop(2.0), |v| v.shade = grey(v.uv[0].round() as u8 * 128)), &material);
    // The shade is the column, so each step of five bits is eight columns wide.
    let image = draw(&scene).image;
    assert_eq!([1, 6, 9, 62, 65, 126].map(|x| image.channels(x, 40)[0]), [0, 0, 1, 7, 8, 15]);
}

#[test]
fn upscaling_repeats_pixels_between_black_bars() {
    let mut scene = dark();
    scene.resize(2, 1);
    scene.shot.sky = Rgb([252, 4, 132]);
    scene.add(
        painted(scene.panel([1.0, 0.0, 2.0, 1.0], 2.0), Shade([0, 128, 0])),
        &Material::default().with(Define::NoDither),
    );
    scene.window = Some([4, 4]);
    // 31 expands to 0xff, and 16 to 0x84.
    let (bar, row) = ([0; 4], [0xff0084, 0xff0084, 0x00ff00, 0x00ff00]);
    assert_eq!(draw(&scene).upscaled.1, [bar, row, row, bar].concat());
}
