use serde::{Deserialize, Serialize};

use super::{Rgb, Shade, TextureId};
use crate::math::Fixed;

/// One switch of the shader. The set is closed: both renderers implement every one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Define {
    /// The surface colour and the alpha test come from the diffuse map.
    DiffuseMap,
    /// A second map multiplies the surface colour.
    SecondDiffuseMap,
    /// A tangent-space map tilts the normal. Lights each pixel.
    NormalMap,
    /// A map multiplies the highlight's colour. Lights each pixel.
    SpecularMap,
    /// A map multiplies occlusion (red), roughness (green) and metalness (blue). Lights each pixel.
    OrmMap,
    /// A map's colour is added after lighting.
    EmissiveMap,
    /// Joints move the vertices.
    Skinning,
    /// No light reaches the surface: it shows its vertex colours.
    Unlit,
    /// Back faces are drawn too.
    TwoSided,
    /// Fog neither tints nor hides the surface.
    NoFog,
    /// Colours are cut to five bits without dither.
    NoDither,
    /// The maps slide by [`Material::scroll`].
    UvScroll,
    /// The surface wins against others in its plane, by [`Material::depth_bias`].
    DepthBias,
    /// The colour is added to the picture.
    Additive,
    /// The colour is taken from the picture.
    Subtractive,
}

impl Define {
    /// Every define.
    pub const ALL: [Self; 15] = [
        Self::DiffuseMap,
        Self::SecondDiffuseMap,
        Self::NormalMap,
        Self::SpecularMap,
        Self::OrmMap,
        Self::EmissiveMap,
        Self::Skinning,
        Self::Unlit,
        Self::TwoSided,
        Self::NoFog,
        Self::NoDither,
        Self::UvScroll,
        Self::DepthBias,
        Self::Additive,
        Self::Subtractive,
    ];
}

/// A set of [`Define`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Defines(u16);

impl Defines {
    /// Whether `define` is on.
    #[inline]
    pub const fn has(self, define: Define) -> bool {
        self.0 >> define as u16 & 1 != 0
    }

    /// Turns `define` on or off.
    pub const fn set(&mut self, define: Define, on: bool) {
        self.0 = self.0 & !(1 << define as u16) | (on as u16) << define as u16;
    }
}

impl FromIterator<Define> for Defines {
    fn from_iter<I: IntoIterator<Item = Define>>(defines: I) -> Self {
        Self(defines.into_iter().fold(0, |bits, define| bits | 1 << define as u16))
    }
}

/// A place for a texture in a material; as a number, the index into [`Material::maps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MapSlot {
    /// See [`Define::DiffuseMap`].
    Diffuse,
    /// See [`Define::SecondDiffuseMap`].
    SecondDiffuse,
    /// See [`Define::NormalMap`].
    Normal,
    /// See [`Define::SpecularMap`].
    Specular,
    /// See [`Define::OrmMap`].
    Orm,
    /// See [`Define::EmissiveMap`].
    Emissive,
}

impl MapSlot {
    /// Every slot, in the order of [`Material::maps`].
    pub const ALL: [Self; 6] =
        [Self::Diffuse, Self::SecondDiffuse, Self::Normal, Self::Specular, Self::Orm, Self::Emissive];

    /// The define that makes the shader read this slot.
    pub const fn define(self) -> Define {
        Define::ALL[self as usize]
    }
}

/// What a map shows outside its first repeat. Clamp and mirror are right on triangles that span up to 64 repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wrap {
    /// Itself again. The fastest.
    #[default]
    Repeat,
    /// Its edge.
    Clamp,
    /// Itself, every other repeat mirrored.
    Mirror,
}

/// A semantic that a material names: a provider that sets shader inputs, and the numbers to hand it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Binding {
    /// The provider's name, in capitals.
    pub name: String,
    /// The material's own numbers, often none.
    pub values: Vec<Fixed>,
}

/// How a surface is drawn. The default is white, lit per vertex, fogged and dithered.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Material {
    /// The features that are on.
    pub defines: Defines,
    /// The textures by [`MapSlot`]. One counts only while its define is on.
    pub maps: [Option<TextureId>; 6],
    /// How every map wraps along U and V.
    pub wrap: [Wrap; 2],
    /// A factor on the surface colour.
    pub tint: Shade,
    /// Repeats of the second diffuse map for each repeat of the first.
    pub second_repeats: u8,
    /// The colour of highlights on a surface that is not metal.
    pub specular: Rgb,
    /// The share of ambient and baked light that arrives, out of 255.
    pub occlusion: u8,
    /// How wide highlights are, out of 255.
    pub roughness: u8,
    /// How much of the surface is metal, out of 255.
    pub metallic: u8,
    /// A factor on the emissive map.
    pub emissive: Rgb,
    /// Repeats a second along U and V.
    pub scroll: [Fixed; 2],
    /// Steps toward the viewer, up to 15. A surface beats those in its plane that have fewer.
    pub depth_bias: u8,
    /// Semantics that replace or add to the standard shader inputs, applied in order.
    pub bindings: Vec<Binding>,
}

impl Material {
    /// The default material with a diffuse map.
    pub fn textured(texture: TextureId) -> Self {
        Self::default().with_map(MapSlot::Diffuse, texture)
    }

    /// This material with `define` on.
    pub fn with(mut self, define: Define) -> Self {
        self.defines.set(define, true);
        self
    }

    /// This material with `texture` in `slot` and the slot's define on.
    pub fn with_map(mut self, slot: MapSlot, texture: TextureId) -> Self {
        self.maps[slot as usize] = Some(texture);
        self.with(slot.define())
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            defines: Defines::from_iter([Define::Skinning]),
            maps: [None; 6],
            wrap: [Wrap::Repeat; 2],
            tint: Shade::NEUTRAL,
            second_repeats: 1,
            specular: Rgb([64; 3]),
            occlusion: 255,
            roughness: 160,
            metallic: 0,
            emissive: Rgb::WHITE,
            scroll: [Fixed::ZERO; 2],
            depth_bias: 1,
            bindings: Vec::new(),
        }
    }
}
