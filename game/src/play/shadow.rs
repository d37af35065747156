//! Blob shadows: a soft disc, taken away from the ground under a thing.

use wobble_core::asset::{Assets, Shade, Texture, TextureId};
use wobble_core::math::{Fixed, Quat, Vec3};
use wobble_core::physics::Hit;
use wobble_core::picture::{Blend, Facing, Rect, Sprite};

const SIDE: u16 = 16;
/// Metres above the ground at which a thing's shadow has faded away.
const REACH: i32 = 4;
/// Metres by which a shadow lies over the ground, which snapped vertices make uneven.
const LIFT: Fixed = Fixed::lit("0.02");

/// Adds the disc to `assets`.
pub(super) fn disc(assets: &mut Assets) -> TextureId {
    let side = i32::from(SIDE);
    assets.textures.add(Texture::from_fn(SIDE.into(), SIDE.into(), |x, y| {
        let square: i32 = [x, y].map(|at| (2 * at as i32 + 1 - side).pow(2)).iter().sum();
        let darkness = ((side * side - square) * 128 / (side * side)).clamp(0, 80) as u8;
        [darkness, darkness, darkness, if darkness == 0 { 0 } else { 255 }]
    }))
}

/// The shadow on `ground` of something at `height` over it. It takes less away where there is less `light`.
pub(super) fn under(disc: TextureId, ground: &Hit, height: Fixed, radius: Fixed, light: Shade) -> Sprite {
    let strength = (Fixed::ONE - height / REACH).clamp(Fixed::ZERO, Fixed::ONE);
    let brightness = light.0.iter().map(|&channel| i32::from(channel)).sum::<i32>() / 3;
    let lying = Quat { vector: Vec3::Z.cross(ground.normal), scalar: Fixed::ONE + ground.normal.z };
    Sprite {
        sheet: Some(disc),
        rect: Rect::new(0, 0, SIDE, SIDE),
        pivot: [Fixed::int(i32::from(SIDE) / 2); 2],
        position: ground.position + ground.normal * LIFT,
        facing: Facing::World(lying.normalize()),
        pixels_per_unit: Fixed::int(i32::from(SIDE) / 2),
        scale: [radius; 2],
        tint: Shade([(strength * brightness.clamp(48, 128)).round() as u8; 3]),
        blend: Blend::Subtract,
        layer: 1,
        ..Sprite::default()
    }
}
