//! The lights of a bake. Light is counted in shade: 128 shows a surface in its own colour.

use wobble_core::asset::Shade;
use wobble_core::math::{Affine, Angle};
use wobble_core::picture::{Light, LightKind};

use crate::level::{Keys, Point};

/// The shade that one unit of a Quake light's brightness gives.
pub(crate) const QUAKE_SHADE: f64 = 0.8;
/// Quake's textures and lights were made for a screen that lifted their shadows about this much.
const QUAKE_GAMMA: f64 = 1.5;
/// The shade above which light is squeezed.
const KNEE: f64 = 170.0;
/// Metres from which a sun shines: beyond any level.
const FAR: f64 = 1e5;
/// Ambient light where a level names none, so that unlit corners are dim and not black.
const GLOOM: f64 = 28.0;
/// The light of an open sky where a level names none.
const DUSK: Point = Point([62.0, 68.0, 82.0]);
/// For a level with no lights of its own: the ambient light, the sky's and the sun's.
const DAY: [Point; 3] = [Point([120.0; 3]), Point([8.0, 12.0, 22.0]), Point([44.0, 38.0, 26.0])];
/// The yaw and pitch of sunlight, where a level names none.
const SUN_ANGLES: Point = Point([50.0, -58.0, 0.0]);

/// One source of direct light.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lamp {
    pub position: Point,
    /// The way that a sun or a spot shines.
    pub direction: Point,
    /// Its light at full strength. A negative one darkens.
    pub colour: Point,
    pub falloff: Falloff,
    /// The cosines of the angles from `direction` at which a spot is full and at which it ends.
    pub cone: Option<[f64; 2]>,
    /// The share of its light that a surface gets however slanted it is.
    pub wrap: f64,
}

/// How a lamp fades with distance, each with the metres that set its scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Falloff {
    /// Not at all, and its rays are parallel.
    Sun,
    /// Not at all.
    Constant,
    /// `1 - distance / metres`.
    Linear(f64),
    /// `(1 - distance / metres)^2`, as the renderers' lights do.
    Squared(f64),
    /// `metres / distance`.
    Inverse(f64),
    /// `(metres / distance)^2`.
    InverseSquare(f64),
    /// `(metres / (distance + metres))^2`.
    SoftInverseSquare(f64),
}

impl Lamp {
    pub fn sun(direction: Point, colour: Point, wrap: f64) -> Self {
        Self { position: Point::ZERO, direction, colour, falloff: Falloff::Sun, cone: None, wrap }
    }

    /// The lamp that shines as `light` would in a node placed by `map`.
    pub fn of(light: &Light, map: &Affine) -> Self {
        let cosine = |angle: Angle| angle.cos().to_f64();
        let directional = light.kind == LightKind::Directional;
        Self {
            position: (*map * light.position).into(),
            direction: Point::from(map.linear * light.direction).unit().unwrap_or(-Point::UP),
            colour: Point(light.colour.0.map(f64::from)) * (light.intensity.to_f64() * 128.0 / 255.0),
            falloff: if directional { Falloff::Sun } else { Falloff::Squared(light.range.to_f64()) },
            cone: if let LightKind::Spot { inner, outer } = light.kind {
                Some([inner, outer].map(cosine))
            } else {
                None
            },
            wrap: 0.0,
        }
    }

    /// Whether its direction matters.
    pub fn is_aimed(&self) -> bool {
        self.cone.is_some() || self.falloff == Falloff::Sun
    }

    /// Its strongest channel, without sign.
    pub fn strength(&self) -> f64 {
        self.colour.magnitude()
    }

    /// Metres at which its light has faded to `faint`.
    pub fn reach(&self, faint: f64) -> f64 {
        match self.falloff {
            Falloff::Sun | Falloff::Constant => FAR,
            Falloff::Linear(metres) | Falloff::Squared(metres) => metres,
            Falloff::Inverse(metres) => metres * self.strength() / faint,
            Falloff::InverseSquare(metres) | Falloff::SoftInverseSquare(metres) => {
                metres * (self.strength() / faint).sqrt()
            }
        }
    }

    /// The unit vector from `point` toward it, the distance, and the share of its light that would arrive unblocked.
    #[inline]
    pub fn seen_from(&self, point: Point) -> (Point, f64, f64) {
        if self.falloff == Falloff::Sun {
            return (-self.direction, FAR, 1.0);
        }
        let distance = (self.position - point).length().max(1e-6);
        let toward = (self.position - point) / distance;
        let square = |share: f64| share * share;
        let share = match self.falloff {
            Falloff::Sun | Falloff::Constant => 1.0,
            Falloff::Linear(metres) => (1.0 - distance / metres).max(0.0),
            Falloff::Squared(metres) => square((1.0 - distance / metres).max(0.0)),
            Falloff::Inverse(metres) => metres / distance,
            Falloff::InverseSquare(metres) => square(metres / distance),
            Falloff::SoftInverseSquare(metres) => square(metres / (distance + metres)),
        };
        let within = |[inner, outer]: [f64; 2]| (-toward.dot(self.direction) - outer) / (inner - outer).max(1e-6);
        // Close to a lamp, one sample must not outweigh all the others of its vertex.
        (toward, distance, share.min(400.0 / self.strength()) * self.cone.map_or(1.0, within).clamp(0.0, 1.0))
    }
}

/// What a level's author expects of its lights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tradition {
    /// Shades add up as they are, as in Quake's light compilers.
    Quake,
    /// Energies add up, as in Blender: two equal lights show only 1.4 times as bright as one.
    Physical,
}

/// All the light of a level.
#[derive(Clone, Debug)]
pub(crate) struct Rig {
    pub lamps: Vec<Lamp>,
    /// The light of the sky above and below the horizon.
    pub sky: [Point; 2],
    /// Light from nowhere, which only ambient occlusion dims.
    pub ambient: Point,
    /// The strength of light that has bounced once.
    pub bounce: f64,
    /// The strength of ambient occlusion.
    pub occlusion: f64,
    /// Above 1, it lifts the shadows and leaves neutral light as it is.
    pub gamma: f64,
    /// Whether the level chose its own ambient or sky light.
    pub deliberate: bool,
    tradition: Tradition,
}

impl Rig {
    /// Whether `keys` say anything about the light of the whole level.
    pub fn is_set_by(keys: &Keys) -> bool {
        ["minlight", "sunlight", "sunlight2", "sunlight3"].iter().any(|key| keys.text(key).is_some())
    }

    /// `lamps` with the sun, sky and ambient light that `keys` ask for. `more` says that other lights shine in play.
    pub fn new(keys: Keys, mut lamps: Vec<Lamp>, tradition: Tradition, more: bool) -> Self {
        let gamma = if tradition == Tradition::Quake { QUAKE_GAMMA } else { 1.0 };
        let light = |key: &str| {
            let colour = keys.colour(&format!("{key}_color")).unwrap_or(Point::ONE);
            keys.number(key).map(|brightness| colour * (brightness.max(0.0) * QUAKE_SHADE))
        };
        let angles = ["sun_mangle", "sunlight_mangle"].iter().find_map(|key| keys.point(key)).unwrap_or(SUN_ANGLES);
        lamps.extend(light("sunlight").map(|colour| Lamp::sun(heading(angles), colour * 0.7, 0.3)));
        let ambient = light("minlight").or_else(|| light("light"));
        let deliberate = Self::is_set_by(&keys) || ambient.is_some();
        let mut rig = Self {
            sky: [light("sunlight2").unwrap_or(DUSK), light("sunlight3").unwrap_or_default()],
            ambient: ambient.unwrap_or(Point::ONE * GLOOM),
            bounce: keys.number("bounce").unwrap_or(1.0).clamp(0.0, 4.0),
            occlusion: keys.number("dirt").unwrap_or(1.0).clamp(0.0, 1.0),
            gamma: keys.number("gamma").unwrap_or(gamma).clamp(0.25, 4.0),
            lamps,
            deliberate,
            tradition,
        };
        if rig.lamps.is_empty() && !more && !deliberate {
            rig.add_daylight();
        }
        rig
    }

    /// The light of several sources together.
    pub fn sum(&self, lights: impl IntoIterator<Item = Point>) -> Point {
        match self.tradition {
            Tradition::Quake => lights.into_iter().sum(),
            // A screen shows about the square root of an energy.
            Tradition::Physical => {
                let energy: Point = lights.into_iter().map(|light| light.zip(light, |a, b| a * b)).sum();
                Point(energy.0.map(f64::sqrt))
            }
        }
    }

    /// The shade that shows an amount of light. The brightest light is squeezed to fit under 255 and keep its hue.
    pub fn expose(&self, light: Point) -> Shade {
        let lifted = 128.0 * libm::pow(light.largest() / 128.0, 1.0 / self.gamma);
        let (excess, room) = ((lifted - KNEE).max(0.0), 255.0 - KNEE);
        let brightest = lifted.min(KNEE) + room * excess / (excess + room);
        Shade((light * (brightest / light.largest().max(1e-9))).0.map(|channel| channel.round() as u8))
    }

    /// Lights everything evenly, with a little sun where the sky is open.
    pub fn add_daylight(&mut self) {
        let [ambient, sky, sun] = DAY;
        (self.ambient, self.sky[0], self.gamma, self.tradition) = (ambient, sky, 1.0, Tradition::Quake);
        self.lamps.push(Lamp::sun(heading(SUN_ANGLES), sun, 0.3));
    }
}

/// The direction of a Quake `mangle`: degrees of yaw from +X toward -Z, and of pitch upward.
pub(crate) fn heading(angles: Point) -> Point {
    let [(sin_yaw, cos_yaw), (sin_pitch, cos_pitch)] = [0, 1].map(|i| libm::sincos(angles[i].to_radians()));
    Point([cos_yaw * cos_pitch, sin_pitch, -sin_yaw * cos_pitch])
}
