//! Light entities, with the keys that Quake's light compilers read.

use wobble_core::asset::Rgb;
use wobble_core::math::{Angle, Fixed, Vec3};
use wobble_core::picture::{Light, LightKind};

use crate::bake::{Falloff, Lamp, QUAKE_SHADE, heading};
use crate::level::{Keys, Point, fixed};

/// Map units at which a light that falls off inversely has its stated brightness.
const UNIT_DISTANCE: f64 = 128.0;

/// Whether a point entity is a light.
pub(super) fn is_light(keys: &Keys) -> bool {
    let class = keys.class();
    class == "light" || class.starts_with("light_")
}

/// Whether a light stays as it is. One that has a name can be switched, and one that has a style flickers.
pub(super) fn is_baked(keys: &Keys) -> bool {
    let changes = || keys.is_named() || keys.is_lively() || keys.number("style").is_some_and(|style| style != 0.0);
    keys.switch("bake").unwrap_or_else(|| !changes())
}

/// The lamp of a light entity at `position`. One that has a `target` shines at that point.
pub(super) fn lamp(keys: &Keys, position: Point, target: Option<Point>, units_per_metre: f64) -> Lamp {
    let brightness = keys.number("light").unwrap_or(300.0);
    let colour = keys.colour("color").unwrap_or(Point::ONE) * (brightness * QUAKE_SHADE);
    let wrap = 1.0 - keys.number("anglescale").unwrap_or(0.5).clamp(0.0, 1.0);
    let aim = target.and_then(|target| (target - position).unit()).or_else(|| keys.point("mangle").map(heading));
    let direction = aim.unwrap_or(-Point::UP);
    if keys.switch("sun").unwrap_or(keys.class() == "light_environment") {
        return Lamp::sun(direction, colour, wrap);
    }
    let metres = 1.0 / (keys.number("wait").filter(|&wait| wait > 0.0).unwrap_or(1.0) * units_per_metre);
    let falloff = match keys.number("delay").unwrap_or(0.0) as i32 {
        1 => Falloff::Inverse(UNIT_DISTANCE * metres),
        2 => Falloff::InverseSquare(UNIT_DISTANCE * metres),
        3 | 4 => Falloff::Constant,
        5 => Falloff::SoftInverseSquare(UNIT_DISTANCE * metres),
        _ => Falloff::Linear(brightness.abs().max(1e-3) * metres),
    };
    let cone = aim.map(|_| {
        // A hard edge would fall between vertices, so the cone fades over a band around its stated width.
        let width = keys.number("angle").filter(|&width| width > 0.0).unwrap_or(40.0);
        let inner = keys.number("softangle").unwrap_or(width * 0.7).min(width);
        [inner, width * 1.3].map(|width| libm::cos(width.min(360.0).to_radians() / 2.0))
    });
    Lamp { position, direction, colour, falloff, cone, wrap }
}

/// The light most like `lamp` that the renderers can shine, in the space of a node that faces the way it does.
pub(super) fn live(lamp: &Lamp) -> Light {
    let angle = |cosine: f64| Angle::from_degrees(fixed(libm::acos(cosine).to_degrees()));
    let (kind, gain) = match (lamp.falloff, lamp.cone) {
        (Falloff::Sun, _) => (LightKind::Directional, 1.0),
        (_, None) => (LightKind::Point, 1.5),
        (_, Some([inner, outer])) => (LightKind::Spot { inner: angle(inner), outer: angle(outer) }, 1.5),
    };
    let brightest = lamp.colour.largest().max(1e-6);
    Light {
        kind,
        position: Vec3::ZERO,
        direction: -Vec3::Z,
        colour: Rgb((lamp.colour * (255.0 / brightest)).0.map(|channel| channel.round() as u8)),
        intensity: fixed(brightest * gain / 128.0).min(Fixed::int(16)),
        range: fixed(lamp.reach(8.0)).min(Fixed::int(4096)),
    }
}
