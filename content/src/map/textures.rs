//! Finds a map's textures in folders and WAD files, and makes their materials.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use wobble_core::asset::{Define, MapSlot, Material, Texture, TextureId};
use wobble_core::math::Fixed;
use wobble_core::names;

use super::parse::Side;
use super::wad::{PALETTE_BYTES, Wad};
use crate::files::{Files, file_name, parent};
use crate::images::EXTENSIONS;
use crate::level::Keys;
use crate::material::{LoadedMaterial, OwnSemantics, is_blended};
use crate::texture_set::TextureSet;
use crate::{Error, Result};

/// The folders that may be the game's own, from the map's.
const ROOTS: [&str; 3] = ["", "../", "../../"];
/// Repeats a second by which liquids drift.
const DRIFT: [Fixed; 2] = [Fixed::lit("0.06"), Fixed::lit("0.035")];
/// The most missing textures that get a suggestion, since each is compared with every name that there is.
const MAX_SUGGESTIONS: usize = 20;

/// What a texture's name became.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub material: u32,
    pub size: [u32; 2],
    pub opaque: bool,
    /// Whether it glows, and takes no light.
    pub unlit: bool,
}

/// The textures and materials of one map.
pub(super) struct Library<'a> {
    files: &'a dyn Files,
    path: &'a str,
    world: Keys<'a>,
    semantics: OwnSemantics,
    /// The archives that the map names and that exist, with their labels. They are read when a folder lacks a texture.
    wads: OnceCell<Result<Vec<(String, Wad)>>>,
    looks: FxHashMap<(String, bool), Look>,
    /// The names in `textures/`, listed for the first suggestion.
    beside: OnceCell<Vec<String>>,
    /// How many textures were found nowhere.
    missing: usize,
    pub textures: TextureSet,
    pub materials: Vec<(String, Material)>,
}

impl<'a> Library<'a> {
    pub fn new(files: &'a dyn Files, path: &'a str, world: Keys<'a>, semantics: OwnSemantics) -> Self {
        let (wads, beside, looks, textures, materials) = Default::default();
        Self { files, path, world, semantics, wads, looks, beside, missing: 0, textures, materials }
    }

    /// The material of a part that is not drawn, which only names its purpose.
    pub fn marker(&mut self, name: &str) -> u32 {
        let marker = (name.to_owned(), Material::default());
        self.materials.iter().position(|known| *known == marker).unwrap_or_else(|| {
            self.materials.push(marker);
            self.materials.len() - 1
        }) as u32
    }

    /// The look of a side, which is `wet` on a brush of liquid.
    pub fn look(&mut self, side: &Side, wet: bool) -> Result<Look> {
        let key = (side.texture.to_lowercase().replace('\\', "/"), wet);
        if let Some(&look) = self.looks.get(&key) {
            return Ok(look);
        }
        let image = self.find_image(side.texture)?;
        let id = match &image {
            Some(reference) => self.textures.load(self.files, self.path, reference)??,
            None => self.archived(side)?,
        };
        let mut material = Material::textured(id);
        let name = file_name(&key.0);
        if wet {
            material = Material { scroll: DRIFT, ..material.with(Define::TwoSided).with(Define::UvScroll) };
            material.defines.set(Define::Unlit, name.contains("lava") || name.contains("tele"));
        }
        if let Some(reference) = image {
            material = self.material_beside(&reference, id)?.unwrap_or(material);
        }
        let (unlit, blended) = (material.defines.has(Define::Unlit), is_blended(&material));
        let texture = self.textures.get(id);
        let (size, opaque) = ([texture.width(), texture.height()], texture.is_opaque() && !blended);
        let look = Look { material: self.materials.len() as u32, size, opaque, unlit };
        self.materials.push((key.0.clone(), material));
        self.looks.insert(key, look);
        Ok(look)
    }

    /// The material in the TOML or XML file that has an image's name. Its diffuse map is the image, unless it names one.
    fn material_beside(&mut self, reference: &str, image: TextureId) -> Result<Option<Material>> {
        let found = self.files.find(self.path, reference)?;
        let stem = found.rsplit_once('.').map_or(found.as_str(), |(stem, _)| stem);
        let mut paths = ["toml", "xml"].into_iter().map(|extension| format!("{stem}.{extension}"));
        let Some(path) = paths.find(|path| self.files.exists(path)) else { return Ok(None) };
        let LoadedMaterial { mut material, textures, warnings } = self.semantics.read(self.files, &path)?;
        warnings.into_iter().for_each(|warning| self.world.log.add(warning));
        for map in material.maps.iter_mut().flatten() {
            let (key, texture) = (format!("material {path} {}", map.index()), &textures[map.index()]);
            *map = match **texture == *self.textures.get(image) {
                true => image,
                false => self.textures.get_or_make(self.world.log.file, &key, |_| Ok(Texture::clone(texture)))?,
            };
        }
        let diffuse = material.maps[MapSlot::Diffuse as usize].unwrap_or(image);
        Ok(Some(material.with_map(MapSlot::Diffuse, diffuse)))
    }

    /// The texture of a side from a WAD file, or else the stand-in.
    fn archived(&mut self, side: &Side) -> Result<TextureId> {
        let (name, log) = (side.texture, self.world.log);
        let lower = file_name(name).to_lowercase();
        let wads = self.wads.get_or_init(|| self.read_wads()).as_ref().map_err(Error::clone)?;
        if let Some((label, wad)) = wads.iter().find(|(_, wad)| wad.has(&lower)) {
            let palette = if wad.has_own_colours() { Vec::new() } else { self.palette(wads)? };
            if let Some(texture) = wad.texture(&lower, &palette) {
                let texture = texture.map_err(|reason| Error::new(label, reason));
                return self.textures.get_or_make(log.file, &format!("wad {lower}"), |_| texture);
            }
        }
        self.missing += 1;
        let unknown = if self.missing <= MAX_SUGGESTIONS {
            let list = || self.files.names(format!("{}/textures", parent(self.path)).trim_start_matches('/'));
            let beside = self.beside.get_or_init(list);
            let stems = beside.iter().filter_map(|file| Some(file.rsplit_once('.')?.0));
            names::unknown("texture", name, stems.chain(wads.iter().flat_map(|(_, wad)| wad.names())))
        } else {
            names::unknown("texture", name, [])
        };
        log.warn(Some(side.line), format!("{unknown} (looked in `textures/` and in the WAD files of the `wad` key)"));
        self.textures.stand_in(log.file)
    }

    /// The image file for a texture, from the map's folder. File names cannot hold `*`, so tools spell it and `+` in other ways.
    fn find_image(&self, name: &str) -> Result<Option<String>> {
        let spelled = |star: &str| name.replace('*', star);
        let mut stems = vec![spelled("#"), spelled("star_").replace('+', "plus_"), spelled("")];
        stems.dedup();
        let collections = self.world.text("tb_textures").unwrap_or_default().split(';').filter(|name| !name.is_empty());
        let folders = ROOTS.iter().map(|root| format!("{root}textures/")).chain([String::new()]);
        let named = collections.flat_map(|folder| ROOTS.map(|root| format!("{root}{folder}/")));
        for folder in folders.chain(named) {
            for (stem, extension) in stems.iter().flat_map(|stem| EXTENSIONS.map(|extension| (stem, extension))) {
                let reference = format!("{folder}{stem}.{extension}");
                match self.files.find(self.path, &reference) {
                    Ok(_) => return Ok(Some(reference)),
                    Err(error) if error.message.contains("could mean") => return Err(error),
                    Err(_) => {}
                }
            }
        }
        Ok(None)
    }

    /// A file as the map names it, or by its bare name in `folders`, since editors write paths of the mapper's machine.
    fn find_near(&self, reference: &str, folders: &[&str]) -> Option<String> {
        let bare = folders.iter().map(|folder| format!("{folder}{}", file_name(reference)));
        let mut places = [reference.to_owned()].into_iter().chain(bare);
        places
            .find_map(|place| ROOTS.iter().find_map(|root| self.files.find(self.path, &format!("{root}{place}")).ok()))
    }

    fn read_wads(&self) -> Result<Vec<(String, Wad)>> {
        let mut wads = Vec::new();
        for reference in self.world.text("wad").unwrap_or_default().split(';').filter(|name| !name.trim().is_empty()) {
            let Some(path) = self.find_near(reference.trim(), &["", "textures/", "wads/"]) else {
                self.world.log.warn(self.world.line, format!("the WAD file `{reference}` was not found"));
                continue;
            };
            let label = self.files.label(&path);
            let wad = Wad::new(self.files.read(&path)?).map_err(|reason| Error::new(&label, reason))?;
            wads.push((label, wad));
        }
        // As in TrenchBroom, a later archive overrides an earlier one.
        wads.reverse();
        Ok(wads)
    }

    /// The colours of WAD2 textures: from an archive, from the game's `palette.lmp`, or else greys.
    fn palette(&self, wads: &[(String, Wad)]) -> Result<Vec<u8>> {
        if let Some(palette) = wads.iter().find_map(|(_, wad)| wad.palette()) {
            return Ok(palette.to_vec());
        }
        let Some(path) = self.find_near("gfx/palette.lmp", &["", "textures/", "wads/"]) else {
            let advice = "WAD2 textures are grey, because they need their game's `palette.lmp` beside the map";
            self.world.log.warn(self.world.line, advice);
            return Ok((0..=255u8).flat_map(|index| [index % 16 * 12 + 30; 3]).collect());
        };
        let short = || Error::new(self.files.label(&path), format!("a palette has {PALETTE_BYTES} bytes"));
        Some(self.files.read(&path)?).filter(|palette| palette.len() >= PALETTE_BYTES).ok_or_else(short)
    }
}
