//! Where sprites and overlays land, and in what order.

use wobble_conformance::Scene;
use wobble_conformance::kit::shapes::painted;
use wobble_conformance::kit::{fixed, textures, vec3};
use wobble_core::asset::{Define, Material, Shade, Texture};
use wobble_core::math::{Angle, Fixed, Quat, Vec3};
use wobble_core::picture::{Camera, Facing, Overlay, Rect, Sprite};

use crate::{dark, draw, extent, pixel};

const RED: Shade = Shade([255, 0, 0]);
const GREEN: Shade = Shade([0, 255, 0]);

/// 20x10 texels, 2 m ahead, where a texel is a pixel, with its pivot 4 right and 2 down at the picture's centre.
fn card() -> Sprite {
    let (rect, pivot) = (Rect::new(0, 0, 20, 10), [4, 2].map(Fixed::int));
    Sprite { rect, pivot, position: Vec3::int(0, 0, -2), pixels_per_unit: Fixed::int(24), ..Sprite::default() }
}

fn with(sprites: impl IntoIterator<Item = Sprite>) -> Scene {
    let mut scene = dark();
    scene.shot.sprites.extend(sprites);
    scene
}

#[test]
fn flips_scale_and_roll_keep_the_pivot_still() {
    let placed = |scale: [i32; 2], roll| {
        extent(&with([Sprite { scale: scale.map(Fixed::int), roll: Angle::degrees(roll), ..card() }]))
    };
    assert_eq!(placed([1, 1], 0), Some([60, 46, 80, 56]));
    assert_eq!(placed([-1, 1], 0), Some([48, 46, 68, 56]));
    assert_eq!(placed([1, -1], 0), Some([60, 40, 80, 50]));
    assert_eq!(placed([2, 3], 0), Some([56, 42, 96, 72]));
    assert_eq!(placed([1, 1], 90), Some([62, 32, 72, 52]));
}

#[test]
fn each_facing_turns_its_own_way() {
    let seen_from = |eye: Vec3, facing| {
        let mut scene = with([Sprite { position: Vec3::ZERO, facing, ..card() }]);
        scene.shot.camera = Camera { fov: Angle::QUARTER, ..Camera::looking_at(eye, Vec3::ZERO) };
        extent(&scene)
    };
    let (side, above, whole) = (Vec3::int(2, 0, 0), vec3(0.0, 3f64.sqrt(), 1.0), Some([60, 46, 80, 56]));
    assert_eq!([side, above].map(|eye| seen_from(eye, Facing::Billboard)), [whole; 2]);
    assert_eq!(seen_from(side, Facing::Upright), whole);
    let [_, top, _, bottom] = seen_from(above, Facing::Upright).unwrap();
    assert_eq!((top, bottom), (47, 51), "from 60 degrees up it is about half as tall");
    let fixed_in_place = Facing::World(Quat::IDENTITY);
    assert_eq!(seen_from(side, fixed_in_place), None);
    assert_eq!(seen_from(Vec3::int(0, 0, -2), fixed_in_place), Some([48, 46, 68, 56]));
}

#[test]
fn the_nearer_sprite_wins_then_the_higher_layer_then_the_earlier() {
    let winner = |[red, green]: [(f64, u8); 2]| {
        let sprite =
            |tint, (depth, layer): (f64, u8)| Sprite { tint, layer, position: vec3(0.0, 0.0, -depth), ..card() };
        pixel(&with([sprite(RED, red), sprite(GREEN, green)]), 66, 50)
    };
    assert_eq!(winner([(2.5, 15), (2.0, 0)]), [0, 31, 0]);
    assert_eq!(winner([(2.0, 0), (2.5, 15)]), [31, 0, 0]);
    assert_eq!(winner([(2.0, 3), (2.0, 4)]), [0, 31, 0]);
    assert_eq!(winner([(2.0, 4), (2.0, 3)]), [31, 0, 0]);
    assert_eq!(winner([(2.0, 4), (2.0, 4)]), [31, 0, 0]);
}

#[test]
fn a_layered_sprite_never_flickers_on_a_wall_in_its_plane() {
    for step in 0..40 {
        let mut scene = with([Sprite { tint: GREEN, layer: 1, facing: Facing::World(Quat::IDENTITY), ..card() }]);
        let wall = painted(scene.backdrop(2.0), RED);
        let eye = vec3(f64::from(step) * 0.11 - 2.2, 0.4, f64::from(step % 7) * 0.3);
        scene.shot.camera = Camera::looking_at(eye, Vec3::int(0, 0, -2));
        let green = |scene: &Scene| draw(scene).image.pixels.iter().filter(|&&pixel| pixel == 31 << 5).count();
        let alone = green(&scene);
        scene.add(wall, &Material::default());
        assert!(alone > 40);
        assert_eq!(green(&scene), alone, "from {eye:?}");
    }
}

#[test]
fn a_mesh_hides_a_sprite_behind_it_and_not_one_before_it() {
    for (depth, expected) in [(1.9, [31, 0, 0]), (2.1, [0, 31, 0])] {
        let mut scene = with([Sprite { tint: GREEN, ..card() }]);
        scene.add(painted(scene.backdrop(depth), RED), &Material::default().with(Define::NoDither));
        assert_eq!(pixel(&scene, 66, 50), expected);
    }
}

#[test]
fn an_overlay_shows_its_frame_texel_for_pixel_turned_or_not() {
    let mut scene = dark();
    scene.add(scene.backdrop(0.07), &Material::default());
    scene.shot.fade = [-255; 3];
    let (sheet, rect) = (Some(scene.texture(textures::ramp())), Rect::new(3, 5, 7, 4));
    scene
        .shot
        .overlays
        .extend([Overlay::at(sheet, rect, [10, 20]), Overlay::at(sheet, Rect { turned: true, ..rect }, [40, 20])]);
    let image = draw(&scene).image;
    for (x, y) in (0..7).flat_map(|x| (0..4).map(move |y| (x, y))) {
        assert_eq!(image.channels(10 + x, 20 + y)[..2], [3 + x as u8, 5 + y as u8]);
        // Turned clockwise, the frame's top row is the sheet's right column.
        assert_eq!(image.channels(40 + x, 20 + y)[..2], [6 - y as u8, 5 + x as u8]);
    }
    assert_eq!(image.pixels.iter().filter(|&&pixel| pixel != 0).count(), 2 * 7 * 4);
}

#[test]
fn a_later_overlay_covers_an_earlier_one() {
    let mut scene = dark();
    let sheets = [[255, 0, 0], [0, 255, 0]].map(|colour| Some(scene.texture(textures::solid(colour))));
    scene.shot.overlays.extend([0, 1, 0, 1].map(|sheet| Overlay::at(sheets[sheet], Rect::new(0, 0, 1, 1), [5, 5])));
    assert_eq!(pixel(&scene, 5, 5), [0, 31, 0]);
}

#[test]
fn no_texel_of_a_neighbouring_frame_bleeds_in() {
    let inside = |x, y| (4..12).contains(&x) && (4..12).contains(&y);
    let sheet = Texture::from_fn(16, 16, |x, y| if inside(x, y) { [0, 255, 0, 255] } else { [255, 0, 0, 255] });
    let mut scene = dark();
    let (sheet, rect) = (Some(scene.texture(sheet)), Rect::new(4, 4, 8, 8));
    for step in 0..200 {
        let position = scene.at(f64::from(step % 20) * 6.7, f64::from(step / 20) * 10.3, 2.0);
        let (scale, roll) = ([fixed(0.3 + f64::from(step % 9) * 0.21); 2], Angle::degrees(step % 3 * step));
        scene.shot.sprites.push(Sprite { sheet, rect, position, scale, roll, ..card() });
    }
    let pixels = draw(&scene).image.pixels;
    assert!(pixels.iter().filter(|&&pixel| pixel != 0).count() > 5000);
    assert_eq!(pixels.iter().filter(|&&pixel| pixel & 31 != 0).count(), 0);
}
