//! MTL libraries to materials.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wobble_core::asset::{Define, MapSlot, Material, Shade, Texture, TextureId, Wrap};

use super::parse::Obj;
use super::words::{Problem, Words, quoted, statements};
use crate::files::{Files, stem};
use crate::images;
use crate::import::ImportOptions;
use crate::surface::{Triple, rgb, scaled, shade, to_srgb};
use crate::texture_set::{TextureSet, merged};
use crate::{Error, Result};

/// What exporters write after `usemtl` for faces that have no material.
const NO_MATERIAL: [&str; 5] = ["", "none", "(null)", "default", "off"];

/// A material, and how its diffuse map changes UVs.
pub struct Look {
    pub material: Material,
    pub scale: [f64; 2],
    pub offset: [f64; 2],
}

impl From<Material> for Look {
    fn from(material: Material) -> Self {
        Self { material, scale: [1.0; 2], offset: [0.0; 2] }
    }
}

/// A `newmtl` statement and those after it.
#[derive(Default)]
struct Entry {
    library: String,
    diffuse: Option<Triple>,
    specular: Option<Triple>,
    emissive: Option<Triple>,
    shininess: Option<f64>,
    opacity: Option<f64>,
    maps: [Option<Map>; 6],
    mask: Option<Map>,
}

struct Map {
    reference: String,
    line: usize,
    scale: [f64; 2],
    offset: [f64; 2],
    clamp: bool,
}

/// The look of each of the materials that `obj` uses, and their textures.
pub fn resolve(
    files: &dyn Files,
    path: &str,
    obj: &Obj,
    options: &ImportOptions,
    warnings: &mut Vec<Error>,
) -> Result<(Vec<Look>, Vec<Arc<Texture>>)> {
    let (label, warned_before) = (files.label(path), warnings.len());
    let mut entries = BTreeMap::new();
    for library in libraries(files, path, obj, warnings) {
        parse(files, &library, &mut entries)?;
    }
    let library_is_missing = warnings.len() > warned_before;
    let by_lower_case: BTreeMap<_, _> = entries.iter().map(|(name, entry)| (name.to_lowercase(), entry)).collect();
    let mut loader = Loader { files, options, warnings, textures: TextureSet::default() };
    let mut looks = Vec::new();
    for (name, line) in &obj.materials {
        let lower_case = name.to_lowercase();
        looks.push(match entries.get(name).or(by_lower_case.get(&lower_case).copied()) {
            Some(entry) => loader.look(entry)?,
            None if NO_MATERIAL.contains(&lower_case.as_str()) => Material::default().into(),
            None if library_is_missing => Material::textured(loader.textures.stand_in(&label)?).into(),
            None if obj.libraries.is_empty() => {
                let message = format!("no `mtllib` defines the material {}, so it is plain white", quoted(name));
                loader.warnings.push(Error::new(&label, message).at_line(*line));
                Material::default().into()
            }
            None => {
                let message = format!("no library defines the material {}; a stand-in shows", quoted(name));
                loader.warnings.push(Error::new(&label, message).at_line(*line));
                Material::textured(loader.textures.stand_in(&label)?).into()
            }
        });
    }
    Ok((looks, loader.textures.textures))
}

/// The paths of the libraries. What follows `mtllib` is one name with spaces in it, or else several names.
fn libraries(files: &dyn Files, path: &str, obj: &Obj, warnings: &mut Vec<Error>) -> Vec<String> {
    let (mut paths, mut seen) = (Vec::new(), BTreeSet::new());
    for (names, line) in obj.libraries.iter().filter(|(names, _)| seen.insert(names)) {
        let find = |name: &str| images::find(files, path, &name.trim().replace("\\ ", " "));
        let found = match find(names) {
            Ok(whole) => vec![Ok(whole)],
            Err(_) => split_names(names).map(find).collect(),
        };
        for library in found {
            match library {
                Ok(library) => paths.push(library),
                Err(error) => warnings.push(stood_in(error, *line)),
            }
        }
    }
    if obj.libraries.is_empty() {
        paths.extend(files.find(path, &format!("{}.mtl", stem(path))));
    }
    let mut seen = BTreeSet::new();
    paths.retain(|path| seen.insert(path.clone()));
    paths
}

/// Cuts a list of libraries after each `.mtl` that ends a word.
fn split_names(names: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let spaces = names
        .match_indices([' ', '\t'])
        .map(|(at, _)| at)
        .filter(|&at| at >= 4 && names.as_bytes()[at - 4..at].eq_ignore_ascii_case(b".mtl"));
    spaces.chain([names.len()]).map(move |end| &names[std::mem::replace(&mut start, end)..end])
}

fn stood_in(error: Error, line: usize) -> Error {
    Error { message: format!("{}; a stand-in shows", error.message), ..error }.at_line(line)
}

/// Adds the materials of one library. The first of a name counts, as the format says.
fn parse(files: &dyn Files, library: &str, entries: &mut BTreeMap<String, Entry>) -> Result<()> {
    let mut read: Vec<(String, Entry)> = Vec::new();
    let text = files.read_text(library)?;
    // Blender writes its linear colours as they are. Other tools write what the screen shows.
    let is_linear = text.starts_with("# Blender");
    let shown = |colour: Triple| if is_linear { colour.map(to_srgb) } else { colour };
    statements(&files.label(library), &text, |line, keyword, words| {
        let keyword = keyword.to_ascii_lowercase();
        if keyword == "newmtl" {
            read.push((words.name().to_owned(), Entry { library: library.to_owned(), ..Entry::default() }));
            return Ok(());
        }
        let (_, entry) = read.last_mut().ok_or_else(|| format!("{} comes before any `newmtl`", quoted(&keyword)))?;
        let mut set_map = |slot: MapSlot| entry.maps[slot as usize] = map(line, words);
        match keyword.as_str() {
            "map_kd" => set_map(MapSlot::Diffuse),
            "map_ks" => set_map(MapSlot::Specular),
            "map_ke" => set_map(MapSlot::Emissive),
            "norm" | "map_kn" | "map_bump" | "bump" => set_map(MapSlot::Normal),
            "map_d" => entry.mask = map(line, words),
            "kd" => entry.diffuse = colour(words)?.map(shown),
            "ks" => entry.specular = colour(words)?,
            "ke" => entry.emissive = colour(words)?.map(shown),
            "ns" => entry.shininess = colour(words)?.map(|value| value[0]),
            "d" => entry.opacity = colour(words)?.map(|value| value[0]),
            "tr" => entry.opacity = entry.opacity.or(colour(words)?.map(|value| 1.0 - value[0])),
            _ => {}
        }
        Ok(())
    })?;
    for (name, entry) in read {
        entries.entry(name).or_insert(entry);
    }
    Ok(())
}

/// `r g b`, or one number for all three. The spectral, XYZ and halo forms give nothing.
fn colour(words: Words) -> std::result::Result<Option<Triple>, Problem> {
    if matches!({ words }.next(), Some("spectral" | "xyz" | "-halo")) {
        return Ok(None);
    }
    let mut numbers = [0.0; 3];
    match words.numbers(1, &mut numbers)? {
        1 => Ok(Some([numbers[0]; 3])),
        2 => Err("the line ends after 2 of its 3 numbers".into()),
        _ => Ok(Some(numbers)),
    }
}

/// Options such as `-s 2 2 1`, then a file's name.
fn map(line: usize, mut words: Words) -> Option<Map> {
    let mut map = Map { reference: String::new(), line, scale: [1.0; 2], offset: [0.0; 2], clamp: false };
    loop {
        let mut ahead = words;
        match ahead.next() {
            Some(option @ ("-s" | "-o" | "-t" | "-mm")) => {
                let numbers: Vec<f64> = ahead.take(3).map_while(|word| word.parse().ok()).collect();
                ahead.by_ref().take(numbers.len()).for_each(drop);
                let pair = if option == "-s" { &mut map.scale } else { &mut map.offset };
                pair.iter_mut()
                    .zip(numbers)
                    .filter(|_| matches!(option, "-s" | "-o"))
                    .for_each(|(to, from)| *to = from);
            }
            Some("-clamp") => map.clamp = ahead.next() == Some("on"),
            Some(
                "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-imfchan" | "-texres" | "-type" | "-colorspace",
            ) => {
                ahead.next();
            }
            _ => break,
        }
        words = ahead;
    }
    Some(Map { reference: words.name().to_owned(), ..map }).filter(|map| !map.reference.is_empty())
}

struct Loader<'a> {
    files: &'a dyn Files,
    options: &'a ImportOptions,
    warnings: &'a mut Vec<Error>,
    textures: TextureSet,
}

impl Loader<'_> {
    fn look(&mut self, entry: &Entry) -> Result<Look> {
        let label = self.files.label(&entry.library);
        let diffuse_map = entry.maps[MapSlot::Diffuse as usize].as_ref();
        // Some exporters write a black `Kd` beside a map that is meant to replace it.
        let mut tint = entry.diffuse.filter(|&colour| diffuse_map.is_none() || colour != [0.0; 3]).unwrap_or([1.0; 3]);
        let mut material = Material::default();
        if let Some(opacity) = entry.opacity.filter(|&opacity| self.options.blend && opacity < 1.0) {
            (material, tint) = (material.with(Define::Additive), scaled(tint, opacity));
        }
        material.tint = shade(tint);
        material.specular = entry.specular.map_or(material.specular, rgb);
        if let Some(shininess) = entry.shininess {
            material.roughness = (255.0 * (2.0 / (shininess.max(0.0) + 2.0)).sqrt().sqrt()) as u8;
        }
        for (slot, map) in MapSlot::ALL.into_iter().zip(&entry.maps) {
            let wanted = self.options.per_pixel || matches!(slot, MapSlot::Diffuse | MapSlot::Emissive);
            let Some(map) = map.as_ref().filter(|_| wanted) else { continue };
            match self.textures.load(self.files, &entry.library, &map.reference)? {
                Ok(texture) if slot == MapSlot::Normal && is_grey(self.textures.get(texture)) => {
                    let message = format!("`{}` is a height map, and only normal maps are drawn", map.reference);
                    self.warnings.push(Error::new(&label, message).at_line(map.line));
                }
                Ok(texture) => material = material.with_map(slot, texture),
                Err(missing) if slot == MapSlot::Diffuse => {
                    self.warnings.push(stood_in(missing, map.line));
                    material =
                        Material { tint: Shade::NEUTRAL, ..material }.with_map(slot, self.textures.stand_in(&label)?);
                }
                Err(missing) => self.warnings.push(missing.at_line(map.line)),
            }
        }
        if let Some(mask) =
            entry.mask.as_ref().filter(|mask| diffuse_map.is_none_or(|map| map.reference != mask.reference))
        {
            match self.textures.load(self.files, &entry.library, &mask.reference)? {
                Ok(mask) => {
                    let masked = self.masked(&label, material.maps[MapSlot::Diffuse as usize], mask)?;
                    material = material.with_map(MapSlot::Diffuse, masked);
                }
                Err(missing) => self.warnings.push(missing.at_line(mask.line)),
            }
        }
        if let Some(glow) = entry.emissive.filter(|&glow| glow != [0.0; 3]) {
            material.emissive = rgb(glow);
            if entry.maps[MapSlot::Emissive as usize].is_none() {
                material = material.with_map(MapSlot::Emissive, self.textures.white(&label)?);
            }
        }
        let Some(map) = diffuse_map else { return Ok(material.into()) };
        material.wrap = [if map.clamp { Wrap::Clamp } else { Wrap::Repeat }; 2];
        Ok(Look { material, scale: map.scale, offset: map.offset })
    }

    /// `colour` with the holes of `mask`: where that is clear or, if it has no alpha, dark.
    fn masked(&mut self, label: &str, colour: Option<TextureId>, mask: TextureId) -> Result<TextureId> {
        let colour = colour.map_or_else(|| self.textures.white(label), Ok)?;
        self.textures.get_or_make(label, &format!("masked {colour:?} {mask:?}"), |set| {
            let solid = if set.get(mask).is_opaque() { 16 << 5 } else { Texture::OPAQUE };
            let cut = |colour, mask| if mask & solid == 0 { colour & !Texture::OPAQUE } else { colour };
            Ok(merged(set.get(colour), set.get(mask), cut))
        })
    }
}

fn is_grey(texture: &Texture) -> bool {
    texture.texels().iter().all(|texel| texel & 31 == texel >> 10 & 31)
}
