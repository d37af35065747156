//! What the set-up and pixel stages need of a material.

use crate::asset::{Assets, Define, MapSlot, Material, Rgb, TextureId, Wrap};
use crate::picture::{Blend, Inputs};

/// A material with its defines and semantics worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// How much of the pixel stage it needs.
    pub shading: Shading,
    /// Which depths it has.
    pub layer: Layer,
    /// How it meets the picture behind it.
    pub blend: Blend,
    /// The textures that are read, by [`MapSlot`].
    pub maps: [Option<TextureId>; 6],
    /// How they wrap along U and V.
    pub wrap: [Wrap; 2],
    /// Added to U and V, as Q16.16.
    pub scroll: [i32; 2],
    /// See [`Material::second_repeats`].
    pub second_repeats: u8,
    /// See [`Material::specular`].
    pub specular: Rgb,
    /// Occlusion, roughness and metalness, out of 255.
    pub orm: [u8; 3],
    /// See [`Material::emissive`].
    pub emissive: Rgb,
    /// Steps toward the viewer, up to 15.
    pub depth_bias: u8,
    /// Whether back faces are drawn.
    pub two_sided: bool,
    /// Whether colours are dithered.
    pub dither: bool,
}

/// A variant of the shader. Each does all that the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shading {
    /// A repeating diffuse map under light from the vertices.
    Plain,
    /// Also clamp and mirror, the second diffuse map and the emissive map.
    Layered,
    /// Also light for each pixel, with normal, specular and ORM maps.
    PerPixel,
}

/// Which part of the picture a style belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// Behind everything.
    Sky,
    /// At its own depth.
    World,
    /// In front of everything.
    Overlay,
}

impl Layer {
    /// The least and the greatest depth that its pixels have.
    #[inline]
    pub const fn depths(self) -> [i32; 2] {
        const NEAREST: i32 = (1 << 24) - 1;
        match self {
            Self::Sky => [1, 1],
            Self::World => [2, NEAREST - 1],
            Self::Overlay => [NEAREST, NEAREST],
        }
    }
}

impl Style {
    /// The style of `material` as it stands, before any semantic has changed it.
    pub fn of(material: &Material, assets: &Assets) -> Self {
        Self::new(material, material.maps, 0, assets)
    }

    /// Whether its pixels store their depth.
    #[inline]
    pub fn writes_depth(&self) -> bool {
        self.layer == Layer::World && self.blend == Blend::Opaque
    }

    /// What fog turns its pixels into under `sky`. What is added or taken away fades to nothing.
    #[inline]
    pub fn fog_colour(&self, sky: Rgb) -> Rgb {
        if self.blend == Blend::Opaque { sky } else { Rgb::BLACK }
    }

    pub(super) fn bound(material: &Material, inputs: &Inputs, assets: &Assets) -> Self {
        Self::new(material, inputs.maps, inputs.tick, assets)
    }

    /// The style of a sprite, an overlay or a face of the sky.
    pub(super) fn flat(sheet: Option<TextureId>, layer: Layer, blend: Blend, depth_bias: u8) -> Self {
        Self {
            shading: Shading::Plain,
            layer,
            blend,
            maps: [sheet, None, None, None, None, None],
            wrap: [Wrap::Repeat; 2],
            scroll: [0; 2],
            second_repeats: 1,
            specular: Rgb::BLACK,
            orm: [0; 3],
            emissive: Rgb::BLACK,
            depth_bias: depth_bias.min(15),
            two_sided: true,
            dither: layer != Layer::Overlay,
        }
    }

    fn new(material: &Material, maps: [Option<TextureId>; 6], tick: i64, assets: &Assets) -> Self {
        const LIGHTING: [MapSlot; 3] = [MapSlot::Normal, MapSlot::Specular, MapSlot::Orm];
        let has = |define| material.defines.has(define);
        let in_use = |slot: MapSlot| has(slot.define()) && !(has(Define::Unlit) && LIGHTING.contains(&slot));
        let maps = MapSlot::ALL
            .map(|slot| maps[slot as usize].filter(|&id| in_use(slot) && assets.textures.get(id).is_some()));
        let shading = if LIGHTING.into_iter().any(in_use) {
            Shading::PerPixel
        } else if maps[1..].iter().any(Option::is_some) || (maps[0].is_some() && material.wrap != [Wrap::Repeat; 2]) {
            Shading::Layered
        } else {
            Shading::Plain
        };
        // Two repeats bring a mirrored map back to its start.
        let scrolled = |rate: i64| (i128::from(rate) * i128::from(tick) / 60).rem_euclid(2 << 16) as i32;
        Self {
            shading,
            layer: Layer::World,
            blend: match (has(Define::Additive), has(Define::Subtractive)) {
                (true, _) => Blend::Add,
                (_, true) => Blend::Subtract,
                _ => Blend::Opaque,
            },
            maps,
            wrap: if shading == Shading::Plain { [Wrap::Repeat; 2] } else { material.wrap },
            scroll: if has(Define::UvScroll) { material.scroll.map(|rate| scrolled(rate.wide())) } else { [0; 2] },
            second_repeats: material.second_repeats,
            specular: material.specular,
            orm: [material.occlusion, material.roughness, material.metallic],
            emissive: material.emissive,
            depth_bias: if has(Define::DepthBias) { material.depth_bias.min(15) } else { 0 },
            two_sided: has(Define::TwoSided),
            dither: !has(Define::NoDither),
        }
    }
}
