//! Random values for every field of a shot: mostly usual ones, and now and then any that the type can hold.

use wobble_core::asset::{
    Binding, Define, Direction, Id, MapSlot, Material, Rgb, Shade, Texture, TextureId, Vertex, Wrap,
};
use wobble_core::math::{Affine, Angle, Fixed, Mat3, Quat, Rng, Vec3};
use wobble_core::picture::{Blend, Facing, Light, LightKind, Lighting, Overlay, Rect, Sprite};

use crate::kit::{fixed, textures, uniform};

pub struct Dice<'a> {
    pub rng: &'a mut Rng,
    /// One value in this many is extreme; none is at 0.
    pub rarity: u32,
    /// How many textures there are to name.
    pub textures: u32,
}

impl Dice<'_> {
    pub fn is_wild(&mut self) -> bool {
        self.rarity > 0 && self.rng.one_in(self.rarity)
    }

    /// An end of the range, a power of two or its neighbour, or random bits of a random length.
    pub fn extreme(&mut self) -> i32 {
        let (shift, sign) = (self.rng.below(32), self.rng.pick(&[1, -1]));
        match self.rng.below(3) {
            0 => self.rng.pick(&[i32::MIN, i32::MAX, 0, 1, -1]),
            1 => (1i32 << shift).wrapping_add(self.rng.int(-1..=1)).wrapping_mul(sign),
            _ => self.rng.bits() as i32 >> shift,
        }
    }

    pub fn int(&mut self, low: i32, high: i32) -> i32 {
        if self.is_wild() { self.extreme() } else { self.rng.int(low..=high) }
    }

    pub fn number(&mut self, low: f64, high: f64) -> Fixed {
        Fixed::from_bits(self.int(fixed(low).to_bits(), fixed(high).to_bits()))
    }

    pub fn vector(&mut self, reach: f64) -> Vec3 {
        Vec3::ZERO.map(|_| self.number(-reach, reach))
    }

    /// `usual`, or with some components extreme.
    pub fn near(&mut self, usual: Vec3) -> Vec3 {
        if self.is_wild() {
            usual.map(|c| if self.rng.one_in(2) { c } else { Fixed::from_bits(self.extreme()) })
        } else {
            usual
        }
    }

    pub fn channels(&mut self, low: i32, high: i32) -> [u8; 3] {
        [(); 3].map(|()| self.int(low, high) as u8)
    }

    pub fn angle(&mut self, low: i32, high: i32) -> Angle {
        if self.is_wild() {
            Angle(self.extreme() as u32)
        } else {
            Angle::from_degrees(self.number(low.into(), high.into()))
        }
    }

    pub fn rotation(&mut self, most_degrees: i32) -> Quat {
        if self.is_wild() {
            return Quat { vector: self.vector(2.0), scalar: self.number(-2.0, 2.0) };
        }
        let [yaw, pitch, roll] = [(); 3].map(|()| self.angle(-most_degrees, most_degrees));
        Quat::from_yaw_pitch_roll(yaw, pitch, roll)
    }

    /// A map that turns, stretches and moves a little, so that what was in view mostly stays there.
    pub fn nudge(&mut self) -> Affine {
        let stretch = Vec3::ZERO.map(|_| fixed(uniform(self.rng, 0.7, 1.4) * self.rng.pick(&[1.0, 1.0, 1.0, -1.0])));
        let linear = self.rotation(12).to_matrix() * Mat3::from_scale(Vec3 { z: stretch.z.abs(), ..stretch });
        Affine { linear: Mat3 { rows: linear.rows.map(|row| self.near(row)) }, translation: self.vector(0.3) }
    }

    pub fn texture(&mut self) -> Texture {
        let [mut width, mut height] = [(); 2].map(|()| self.rng.pick(&[1, 2, 3, 7, 8, 16, 16, 31, 32, 64]));
        if self.is_wild() {
            (width, height) = self.rng.pick(&[(4096, 2), (3, 4096), (4095, 1), (257, 129)]);
        }
        if self.rng.one_in(3) {
            textures::lace(width, height, self.rng)
        } else {
            textures::noise(width, height, self.rng)
        }
    }

    pub fn texture_id(&mut self) -> TextureId {
        Id::nth(self.int(0, self.textures as i32 - 1) as u32)
    }

    pub fn vertex(&mut self, position: Vec3) -> Vertex {
        let [normal, tangent] = [(); 2].map(|()| {
            if self.is_wild() {
                Direction(self.channels(0, 255).map(u8::cast_signed))
            } else {
                Direction::of(self.vector(1.0))
            }
        });
        Vertex {
            position: self.near(position),
            uv: [(); 2].map(|()| self.number(-1.5, 2.5)),
            shade: Shade(self.channels(10, 180)),
            haze: if self.rng.one_in(8) { self.int(0, 128) as u8 } else { 0 },
            normal,
            tangent,
            mirrored: self.rng.one_in(2),
            joints: [(); 4].map(|()| self.int(0, 3) as u8),
            weights: self.channels(0, 85),
        }
    }

    /// A material with any mix of features.
    pub fn material(&mut self) -> Material {
        let mut material = Material {
            maps: MapSlot::ALL.map(|_| (!self.is_wild()).then(|| self.texture_id())),
            tint: Shade(self.channels(90, 170)),
            second_repeats: self.int(1, 5) as u8,
            specular: Rgb(self.channels(0, 255)),
            emissive: Rgb(self.channels(0, 120)),
            scroll: [(); 2].map(|()| self.number(-2.0, 2.0)),
            depth_bias: self.int(0, 15) as u8,
            ..Material::default()
        };
        [material.occlusion, material.roughness, material.metallic] = self.channels(0, 255);
        for define in Define::ALL {
            let on = match define {
                Define::DiffuseMap | Define::Skinning | Define::TwoSided => !self.rng.one_in(4),
                Define::Unlit | Define::Additive | Define::Subtractive => self.rng.one_in(8),
                _ => self.rng.one_in(4),
            };
            material.defines.set(define, on);
        }
        if self.rng.one_in(3) {
            material.wrap = [(); 2].map(|()| self.rng.pick(&[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror]));
        }
        if self.rng.one_in(6) {
            material.bindings.push(self.binding());
        }
        material
    }

    fn binding(&mut self) -> Binding {
        let (name, count, most) = self.rng.pick(&[
            ("AMBIENTCOLOR", 3, 255.0),
            ("TIME", 1, 100.0),
            ("DIFFUSEMAP0", 1, 6.0),
            ("NORMALMAP", 1, 6.0),
            ("WORLDVIEW", 12, 1.0),
            ("VIEWPROJECTION", 16, 1.0),
            ("WORLDVIEWPROJECTION", 12, 1.0),
            ("UNHEARD_OF", 0, 0.0),
        ]);
        let least = if count > 3 { -most } else { 0.0 };
        Binding { name: name.into(), values: (0..count).map(|_| self.number(least, most)).collect() }
    }

    pub fn lighting(&mut self) -> Lighting {
        if self.rng.one_in(2) { Lighting::Baked } else { Lighting::Probe(Shade(self.channels(20, 140))) }
    }

    pub fn light(&mut self, position: Vec3) -> Light {
        let spot = LightKind::Spot { inner: self.angle(0, 40), outer: self.angle(20, 90) };
        let direction = self.vector(1.0).normalize().unwrap_or_default();
        Light {
            kind: self.rng.pick(&[LightKind::Directional, LightKind::Point, LightKind::Point, spot, spot]),
            position: self.near(position),
            direction: self.near(direction),
            colour: Rgb(self.channels(0, 255)),
            intensity: self.number(0.1, 1.2),
            range: self.number(1.0, 25.0),
        }
    }

    pub fn overlay(&mut self, [x, y]: [f64; 2]) -> Overlay {
        let [left, top, width, height] = [8, 8, 24, 24].map(|most| self.int(0, most) as u16);
        Overlay {
            sheet: (!self.rng.one_in(6)).then(|| self.texture_id()),
            rect: Rect { x: left, y: top, width, height, turned: self.rng.one_in(3) },
            pivot: [(); 2].map(|()| self.number(-4.0, 20.0)),
            position: [x, y].map(|at| self.number(at, at)),
            scale: [(); 2].map(|()| if self.rng.one_in(2) { Fixed::ONE } else { self.number(-2.5, 2.5) }),
            roll: if self.rng.one_in(2) { Angle::ZERO } else { self.angle(-180, 180) },
            tint: Shade(self.channels(30, 200)),
            blend: self.rng.pick(&[Blend::Opaque, Blend::Opaque, Blend::Add, Blend::Subtract]),
        }
    }

    pub fn sprite(&mut self, position: Vec3) -> Sprite {
        let Overlay { sheet, rect, pivot, scale, roll, tint, blend, .. } = self.overlay([0.0; 2]);
        let turned = Facing::World(self.rotation(180));
        Sprite {
            sheet,
            rect,
            pivot,
            position: self.near(position),
            facing: self.rng.pick(&[Facing::Billboard, Facing::Upright, turned]),
            pixels_per_unit: self.number(4.0, 32.0),
            scale,
            roll,
            tint,
            lighting: self.lighting(),
            blend,
            layer: self.int(0, 3) as u8,
        }
    }
}
