//! Parts to build scenes from: shapes, textures and numbers.
//!
//! Floats are used only with `+ - * /` and `sqrt`, which give the same bits on every machine.

pub mod shapes;
pub mod textures;

use wobble_core::asset::{Binding, Rgb, Shade};
use wobble_core::math::{Affine, Angle, Fixed, Quat, Rng, Transform, Vec3};
use wobble_core::picture::{Light, LightKind};

/// The nearest fixed-point number, saturated.
pub fn fixed(value: f64) -> Fixed {
    Fixed::from_bits((value * 65536.0).round() as i32)
}

/// The nearest fixed-point vector, saturated.
pub fn vec3(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(fixed(x), fixed(y), fixed(z))
}

/// A number from `low` up to `high`.
pub fn uniform(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * f64::from(rng.bits()) / 4_294_967_296.0
}

/// Three channels, each from `low` to `high`.
pub fn channels(rng: &mut Rng, low: u8, high: u8) -> [u8; 3] {
    [(); 3].map(|()| rng.int(low.into()..=high.into()) as u8)
}

/// The same factor on each channel.
pub const fn grey(level: u8) -> Shade {
    Shade([level; 3])
}

/// A move to `position` after a turn by `degrees` about X, Y and Z.
pub fn placed(position: Vec3, degrees: [i32; 3]) -> Affine {
    let rotation = Quat::from_degrees(degrees.map(Fixed::int).into());
    Transform { rotation, ..Transform::at(position) }.to_affine()
}

/// A semantic with its values.
pub fn binding(name: &str, values: &[f64]) -> Binding {
    Binding { name: name.into(), values: values.iter().copied().map(fixed).collect() }
}

/// A point light.
pub fn lamp(position: Vec3, colour: [u8; 3], range: f64) -> Light {
    Light { position, colour: Rgb(colour), range: fixed(range), intensity: Fixed::int(2), ..Light::default() }
}

/// A directional light.
pub fn sun(direction: Vec3, colour: [u8; 3]) -> Light {
    let direction = direction.normalize().unwrap_or_default();
    Light { kind: LightKind::Directional, direction, colour: Rgb(colour), ..Light::default() }
}

/// A spot light that shines along -Z, with its inner and outer angles in degrees.
pub fn spot(position: Vec3, colour: [u8; 3], [inner, outer]: [i32; 2]) -> Light {
    let kind = LightKind::Spot { inner: Angle::degrees(inner), outer: Angle::degrees(outer) };
    Light { kind, ..lamp(position, colour, 12.0) }
}
