//! Punctual lights, from physical units to a strength and a range.

use std::f64::consts::{FRAC_PI_4, PI};

use wobble_core::math::Angle;
use wobble_core::picture::{Light, LightKind};

use super::document::Document;
use super::schema;
use crate::Result;
use crate::surface::{fixed, rgb, to_srgb};

/// Lumens in a watt, as Blender's exporter counts them in its standard lighting mode.
const LUMENS_PER_WATT: f64 = 683.0;

/// Every light of the file, for a model that has `scale` units for each of the file's.
pub fn read(document: &Document, scale: f64) -> Result<Vec<Light>> {
    let sources = &document.root.extensions.punctual.lights;
    let from_blender = document.root.asset.generator.contains("Blender");
    let unit = if sources.iter().any(|light| is_in_lumens(light, from_blender)) { LUMENS_PER_WATT } else { 1.0 };
    let convert = |(index, source): (usize, &schema::Light)| {
        let kind = match source.kind.as_str() {
            "directional" => LightKind::Directional,
            "point" => LightKind::Point,
            "spot" => LightKind::Spot {
                inner: angle(source.spot.inner_cone_angle),
                outer: angle(source.spot.outer_cone_angle.unwrap_or(FRAC_PI_4)),
            },
            other => {
                return Err(document.error(format_args!("lights[{index}]"), format!("the type `{other}` is unknown")));
            }
        };
        // What a white surface shows in linear light: under a sun, or one metre from a lamp.
        let linear = source.intensity.unwrap_or(1.0).max(0.0) / unit / PI;
        // On screen a lamp falls off about as 1 / distance. Wobble's curve meets that at a quarter of the range.
        let range = source.range.filter(|&range| range > 0.0).unwrap_or(6.0 * linear.sqrt()).max(1e-9);
        let intensity =
            if kind == LightKind::Directional { to_srgb(linear) } else { linear.sqrt() * 64.0 / 9.0 / range };
        Ok(Light {
            kind,
            colour: rgb(source.color.unwrap_or([1.0; 3]).map(to_srgb)),
            intensity: fixed(intensity.min(2.0)),
            range: fixed((range * scale).min(4096.0)),
            ..Light::default()
        })
    };
    sources.iter().enumerate().map(convert).collect()
}

/// An angle of up to half a turn.
pub fn angle(radians: f64) -> Angle {
    Angle::from_degrees(fixed(radians.clamp(0.0, PI).to_degrees()))
}

/// Files do not say their exposure. Many hold watts where the format asks for candela and lux.
fn is_in_lumens(light: &schema::Light, from_blender: bool) -> bool {
    let intensity = light.intensity.unwrap_or(1.0);
    let watts = intensity * 4.0 * PI / LUMENS_PER_WATT;
    let is_round = watts > 0.5 && (watts - libm::round(watts)).abs() < 1e-3;
    if light.kind == "directional" { intensity >= 50.0 } else { intensity >= 2000.0 || from_blender && is_round }
}
