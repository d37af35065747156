//! A material as a TOML table has it.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use wobble_core::asset::{Binding, Define, MapSlot, Material, Rgb, Wrap};
use wobble_core::math::Fixed;
use wobble_core::names;
use wobble_core::picture::Semantics;

use super::LoadedMaterial;
use crate::files::Files;
use crate::texture_set::TextureSet;
use crate::{Error, Result};

/// The keys of a material. `docs/materials.md` lists them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaterialTable {
    pub(super) defines: Vec<Switch>,
    pub(super) skinning: Option<bool>,
    pub(super) diffuse_map: Option<String>,
    pub(super) second_diffuse_map: Option<String>,
    pub(super) normal_map: Option<String>,
    pub(super) specular_map: Option<String>,
    pub(super) orm_map: Option<String>,
    pub(super) emissive_map: Option<String>,
    wrap: Option<Wraps>,
    tint: Option<Colour>,
    second_repeats: Option<std::num::NonZeroU8>,
    specular: Option<Colour>,
    occlusion: Option<Share>,
    roughness: Option<Share>,
    metallic: Option<Share>,
    emissive: Option<Colour>,
    scroll: Option<[Fixed; 2]>,
    depth_bias: Option<Bias>,
    pub(super) semantics: Vec<Semantic>,
}

impl MaterialTable {
    /// The material, with its maps found from the file `from`.
    pub fn load(&self, files: &dyn Files, from: &str) -> Result<LoadedMaterial> {
        self.load_with(files, from, &Semantics::default())
    }

    /// [`MaterialTable::load`] for a game that has providers of its own.
    pub fn load_with(&self, files: &dyn Files, from: &str, semantics: &Semantics) -> Result<LoadedMaterial> {
        self.load_from(files, from, "", semantics)
    }

    /// The material, with its maps found from the file `from`, whose text is `text`.
    ///
    /// A problem gets the line of `text` where the name that it is about first stands.
    pub(super) fn load_from(
        &self,
        files: &dyn Files,
        from: &str,
        text: &str,
        semantics: &Semantics,
    ) -> Result<LoadedMaterial> {
        let label = files.label(from);
        let placed = |error: Error, name: &str| match text.find(name) {
            Some(offset) => error.at_offset(text, offset),
            None => error,
        };
        let (mut material, mut textures, mut warnings) = (self.factors(), TextureSet::default(), Vec::new());
        if material.defines.has(Define::Additive) && material.defines.has(Define::Subtractive) {
            // Without its first letter, the word is found in both formats.
            return Err(placed(Error::new(label, "a material is additive or subtractive, and this is both"), "efines"));
        }
        for semantic in &self.semantics {
            let (Semantic::Bare(name) | Semantic::Valued { name, .. }) = semantic;
            let values = if let Semantic::Valued { values, .. } = semantic { values.clone() } else { Vec::new() };
            let binding = Binding { name: name.trim().to_uppercase(), values };
            semantics.check(&binding).map_err(|problem| placed(Error::new(&label, problem), name))?;
            material.bindings.push(binding);
        }
        let maps = [
            &self.diffuse_map,
            &self.second_diffuse_map,
            &self.normal_map,
            &self.specular_map,
            &self.orm_map,
            &self.emissive_map,
        ];
        for (slot, reference) in MapSlot::ALL.into_iter().zip(maps) {
            let Some(reference) = reference else { continue };
            match textures.load(files, from, reference)? {
                Ok(texture) => material = material.with_map(slot, texture),
                Err(missing) => {
                    warnings.push(placed(missing, crate::files::file_name(reference)));
                    if slot == MapSlot::Diffuse {
                        material = material.with_map(slot, textures.stand_in(&label)?);
                    }
                }
            }
        }
        if self.emissive.is_some() && self.emissive_map.is_none() {
            material = material.with_map(MapSlot::Emissive, textures.white(&label)?);
        }
        Ok(LoadedMaterial { material, textures: textures.textures, warnings })
    }

    /// The material without maps or semantics.
    fn factors(&self) -> Material {
        let usual = Material::default();
        let implied = [
            (Define::Skinning, self.skinning.unwrap_or(true)),
            (Define::UvScroll, self.scroll.is_some()),
            (Define::DepthBias, self.depth_bias.is_some()),
        ];
        let implied = implied.into_iter().filter_map(|(define, on)| on.then_some(define));
        Material {
            defines: self.defines.iter().map(|switch| switch.0).chain(implied).collect(),
            wrap: self.wrap.map_or(usual.wrap, |wrap| match wrap {
                Wraps::Both(wrap) => [wrap; 2],
                Wraps::Each(wraps) => wraps,
            }),
            tint: self.tint.map_or(usual.tint, |colour| colour.0.into()),
            second_repeats: self.second_repeats.map_or(usual.second_repeats, u8::from),
            specular: self.specular.map_or(usual.specular, |colour| colour.0),
            occlusion: self.occlusion.map_or(usual.occlusion, |share| share.0),
            roughness: self.roughness.map_or(usual.roughness, |share| share.0),
            metallic: self.metallic.map_or(usual.metallic, |share| share.0),
            emissive: self.emissive.map_or(usual.emissive, |colour| colour.0),
            scroll: self.scroll.unwrap_or(usual.scroll),
            depth_bias: self.depth_bias.map_or(usual.depth_bias, |bias| bias.0),
            ..usual
        }
    }
}

/// A define as TOML spells it, such as `two_sided`.
pub fn define_name(define: Define) -> String {
    snake_case(&format!("{define:?}"))
}

/// `TwoSided` as `two_sided`.
pub(super) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        snake.extend((letter.is_uppercase() && before.is_lowercase()).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// A define by either of its names: `two_sided` or `_SHADER_USE_TWO_SIDED_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Switch(pub Define);

impl TryFrom<String> for Switch {
    type Error = String;
    fn try_from(written: String) -> std::result::Result<Self, String> {
        let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
        let whole = letters(written.trim());
        let bare = whole.trim_start_matches("shader").trim_start_matches("use");
        let name = match bare {
            "diffusemap0" => "diffusemap",
            "diffusemap1" => "seconddiffusemap",
            name => name,
        };
        Define::ALL.into_iter().find(|&define| letters(&define_name(define)) == name).map(Self).ok_or_else(|| {
            let long = |name: String| format!("_SHADER_USE_{}_", name.to_uppercase());
            let known = Define::ALL.map(define_name).map(|name| if bare == whole { name } else { long(name) });
            names::unknown("define", written.trim(), known.iter().map(String::as_str))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "give a semantic's name, or { name = \"...\", values = [numbers] }")]
pub(super) enum Semantic {
    Bare(String),
    Valued {
        name: String,
        #[serde(default)]
        values: Vec<Fixed>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged, expecting = "give \"repeat\", \"clamp\" or \"mirror\", or a list of one for U and one for V")]
enum Wraps {
    Both(Wrap),
    Each([Wrap; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Colour(Rgb);

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let bytes = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => {
                let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
                digits
                    .and_then(|digits| u32::from_str_radix(digits, 16).ok())
                    .map(|bits| [16, 8, 0].map(|shift| (bits >> shift) as u8))
            }
            list => list.try_into::<Vec<u8>>().ok().and_then(|list| list.try_into().ok()),
        };
        let problem = "give a colour as three whole numbers from 0 to 255, or as \"#rrggbb\"";
        bytes.map(|bytes| Self(Rgb(bytes))).ok_or_else(|| D::Error::custom(problem))
    }
}

/// 0 to 1 in the file, and out of 255 here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "f64")]
struct Share(u8);

impl TryFrom<f64> for Share {
    type Error = &'static str;
    fn try_from(share: f64) -> std::result::Result<Self, Self::Error> {
        (0.0..=1.0).contains(&share).then_some(Self((share * 255.0 + 0.5) as u8)).ok_or("give a number from 0 to 1")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
struct Bias(u8);

impl TryFrom<i64> for Bias {
    type Error = &'static str;
    fn try_from(steps: i64) -> std::result::Result<Self, Self::Error> {
        (0..=15).contains(&steps).then_some(Self(steps as u8)).ok_or("give a depth bias from 0 to 15")
    }
}
