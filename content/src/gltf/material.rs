//! glTF materials to Wobble's.

use wobble_core::asset::{Define, MapSlot, Material, Shade, TextureId};

use super::document::Document;
use super::schema::{self, Surface, TextureUse};
use super::texture::{self, Treatment};
use crate::Result;
use crate::import::ImportOptions;
use crate::surface::{rgb, scaled, shade, to_srgb};
use crate::texture_set::{TextureSet, merged};

/// The red bits of a texel.
const RED: u16 = 31;

/// A material, and the UVs that its maps share.
#[derive(Default)]
pub struct Look {
    pub material: Material,
    pub mapping: Mapping,
    /// Whether its alpha fails the test everywhere.
    pub invisible: bool,
}

/// Which set of UVs a map reads, and the rows of the transform on them.
#[derive(Clone, Copy, PartialEq)]
pub struct Mapping {
    pub set: usize,
    rows: [[f64; 3]; 2],
}

impl Mapping {
    fn of(used: &TextureUse) -> Self {
        let transform = &used.extensions.transform;
        let ([across, down], (sin, cos)) = (transform.scale.unwrap_or([1.0; 2]), libm::sincos(transform.rotation));
        let rows = [[cos * across, sin * down, transform.offset[0]], [-sin * across, cos * down, transform.offset[1]]];
        Self { set: transform.tex_coord.unwrap_or(used.tex_coord), rows }
    }

    #[inline]
    pub fn apply(&self, [u, v]: [f64; 2]) -> [f64; 2] {
        self.rows.map(|row| row[0] * u + row[1] * v + row[2])
    }
}

impl Default for Mapping {
    fn default() -> Self {
        Self::of(&TextureUse::default())
    }
}

/// The name and look of the material `index`, which `user` refers to.
pub fn read(
    document: &Document,
    textures: &mut TextureSet,
    options: &ImportOptions,
    user: &str,
    index: usize,
) -> Result<(String, Look)> {
    let source = document.item(user, "materials", &document.root.materials, index)?;
    let surface = source.extensions.glossy.as_ref().unwrap_or(&source.pbr_metallic_roughness);
    let place = format!("materials[{index}]");
    let maps = [
        &surface.base_color_texture,
        &source.emissive_texture,
        &source.normal_texture,
        &surface.metallic_roughness_texture,
        &source.occlusion_texture,
    ];
    let mut look = Look::default();
    if let Some(first) = maps.into_iter().flatten().next() {
        (look.mapping, look.material.wrap) = (Mapping::of(first), texture::wrap(document, &place, first)?);
    }
    look.material.defines.set(Define::TwoSided, source.double_sided);
    look.material.defines.set(Define::Unlit, source.extensions.unlit.is_some());
    let mut reader = Reader { document, textures, place, source, surface, look };
    reader.colour(options.blend)?;
    if source.extensions.unlit.is_none() {
        reader.glow()?;
        if options.per_pixel {
            reader.relief()?;
        }
    }
    Ok((source.name.clone().unwrap_or_default(), reader.look))
}

struct Reader<'a> {
    document: &'a Document<'a>,
    textures: &'a mut TextureSet,
    place: String,
    source: &'a schema::Material,
    surface: &'a Surface,
    look: Look,
}

impl Reader<'_> {
    fn colour(&mut self, may_blend: bool) -> Result<()> {
        let [r, g, b, alpha] = self.surface.base_color_factor.unwrap_or([1.0; 4]);
        let treatment = match self.source.alpha_mode.as_str() {
            "MASK" => Treatment::Cutoff(self.source.alpha_cutoff.unwrap_or(0.5) / alpha.max(1e-9)),
            "BLEND" if may_blend => Treatment::Premultiplied,
            "BLEND" => Treatment::Cutoff(0.5),
            _ => Treatment::Opaque,
        };
        let is_blended = treatment == Treatment::Premultiplied;
        self.look.invisible =
            matches!(treatment, Treatment::Cutoff(cutoff) if cutoff > 1.0 || alpha == 0.0 && cutoff > 0.0);
        self.look.material.defines.set(Define::Additive, is_blended);
        self.look.material.tint = shade(scaled([r, g, b].map(to_srgb), if is_blended { alpha } else { 1.0 }));
        let mut map = self.load(&self.surface.base_color_texture, treatment)?;
        if map.is_none() && self.surface.base_color_texture.is_some() {
            (map, self.look.material.tint) = (Some(self.textures.stand_in(&self.document.label)?), Shade::NEUTRAL);
        }
        self.set(MapSlot::Diffuse, map);
        Ok(())
    }

    fn glow(&mut self) -> Result<()> {
        let glow =
            scaled(self.source.emissive_factor, self.source.extensions.emissive.emissive_strength.unwrap_or(1.0));
        if glow != [0.0; 3] {
            // Scaling a strong glow down as a whole keeps its hue.
            self.look.material.emissive = rgb(scaled(glow, 1.0 / glow.into_iter().fold(1.0, f64::max)).map(to_srgb));
            let map = match self.source.emissive_texture {
                Some(_) => self.load(&self.source.emissive_texture, Treatment::Opaque)?,
                None => Some(self.textures.white(&self.document.label)?),
            };
            self.set(MapSlot::Emissive, map);
        }
        Ok(())
    }

    /// The maps and factors that only light for each pixel can show.
    fn relief(&mut self) -> Result<()> {
        let (source, surface, specular) = (self.source, self.surface, &self.source.extensions.specular);
        let (roughness, metallic) = match source.extensions.glossy {
            Some(_) => (1.0 - surface.glossiness_factor.unwrap_or(1.0), 0.0),
            None => (surface.roughness_factor.unwrap_or(1.0), surface.metallic_factor.unwrap_or(1.0)),
        };
        let material = &mut self.look.material;
        [material.roughness, material.metallic, _] = rgb([roughness, metallic, 0.0]).0;
        let usual = f64::from(material.specular.0[0]) / 255.0;
        let highlight =
            scaled(specular.specular_color_factor.unwrap_or([1.0; 3]), specular.specular_factor.unwrap_or(1.0));
        material.specular = rgb(scaled(highlight.map(to_srgb), usual));

        let tilt = source.normal_texture.as_ref().and_then(|used| used.scale).filter(|&scale| scale != 1.0);
        let normals = self.load(&source.normal_texture, tilt.map_or(Treatment::Opaque, Treatment::Tilt))?;
        self.set(MapSlot::Normal, normals);

        let highlights = match (&specular.specular_color_texture, &specular.specular_texture) {
            (None, None) => self.load(&surface.specular_glossiness_texture, Treatment::Opaque)?,
            (None, strength) => self.load(strength, Treatment::AlphaAsGrey)?,
            (colour, _) => self.load(colour, Treatment::Opaque)?,
        };
        self.set(MapSlot::Specular, highlights);

        let strength =
            source.occlusion_texture.as_ref().and_then(|used| used.strength).filter(|&strength| strength != 1.0);
        let occlusion =
            self.load(&source.occlusion_texture, strength.map_or(Treatment::Opaque, Treatment::Occlusion))?;
        // Without an occlusion map in the same image, red means nothing here.
        let shares_image = occlusion.is_some() && strength.is_none();
        let treatment = if shares_image { Treatment::Opaque } else { Treatment::Occlusion(0.0) };
        let orm = match (occlusion, self.load(&surface.metallic_roughness_texture, treatment)?) {
            (Some(occlusion), other) if Some(occlusion) != other => Some(self.with_red_of(other, occlusion)?),
            (_, other) => other,
        };
        self.set(MapSlot::Orm, orm);
        Ok(())
    }

    fn with_red_of(&mut self, base: Option<TextureId>, red: TextureId) -> Result<TextureId> {
        let label = &self.document.label;
        let base = base.map_or_else(|| self.textures.white(label), Ok)?;
        self.textures.get_or_make(label, &format!("orm {base:?} {red:?}"), |set| {
            Ok(merged(set.get(base), set.get(red), |base, red| base & !RED | red & RED))
        })
    }

    fn load(&mut self, used: &Option<TextureUse>, treatment: Treatment) -> Result<Option<TextureId>> {
        match used {
            None => Ok(None),
            Some(used) if Mapping::of(used) != self.look.mapping => {
                let problem = "has UVs of its own, and all the maps of a material share one set; it was left out";
                self.document.warn(format!("{}: textures[{}] {problem}", self.place, used.index));
                Ok(None)
            }
            Some(used) => texture::load(self.document, self.textures, &self.place, used, treatment),
        }
    }

    fn set(&mut self, slot: MapSlot, map: Option<TextureId>) {
        self.look.material.maps[slot as usize] = map;
        self.look.material.defines.set(slot.define(), map.is_some());
    }
}
