//! A glTF file with its buffers, and checked access to them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::schema::{Root, Version};
use crate::files::{Files, MAX_FILE_BYTES, decode_text, extension};
use crate::{Error, Result, parsing};

const SUPPORTED: [&str; 8] = [
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub struct Document<'a> {
    pub files: &'a dyn Files,
    pub path: &'a str,
    pub label: String,
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    warnings: RefCell<BTreeSet<String>>,
}

impl<'a> Document<'a> {
    /// Reads `bytes`, the file at `path`, as JSON or as GLB, and the buffers that it names.
    pub fn open(files: &'a dyn Files, path: &'a str, bytes: &'a [u8]) -> Result<Self> {
        let label = files.label(path);
        let (json, mut blob) =
            if bytes.starts_with(b"glTF") { split_glb(&label, bytes)? } else { (bytes.into(), None) };
        let text = decode_text(&json);
        let text = text.trim_end_matches('\0');
        if extension(path) == "glb" && !text.trim_start().starts_with('{') {
            let cause =
                "this is no GLB file: it lacks the `glTF` header, or the JSON after it. Is it a Git LFS pointer?";
            return Err(Error::new(label, cause));
        }
        let is_current = |version: &str| version.starts_with('2');
        let root = parsing::json::<Root>(&label, text);
        if !root.as_ref().is_ok_and(|root| is_current(&root.asset.version))
            && !is_current(&parsing::json::<Version>(&label, text)?.asset.version)
        {
            return Err(Error::new(label, "asset.version: this is not glTF 2.0, the only version that is read"));
        }
        let mut document = Self { files, path, label, root: root?, buffers: Vec::new(), warnings: RefCell::default() };
        document.check_extensions()?;
        let mut total = 0;
        for (index, buffer) in document.root.buffers.iter().enumerate() {
            let place = format!("buffers[{index}]");
            let data = match &buffer.uri {
                Some(uri) => Cow::Owned(match document.embedded(&place, uri)? {
                    Some(data) => data,
                    None => {
                        files.read(&document.locate(uri).map_err(|error| document.error(&place, error.message))?)?
                    }
                }),
                None => {
                    blob.take().ok_or_else(|| document.error(&place, "it has no `uri`, and no GLB chunk holds it"))?
                }
            };
            total += data.len() as u64;
            if data.len() < buffer.byte_length {
                return Err(
                    document.error(place, format!("it is cut short: {} of {} bytes", data.len(), buffer.byte_length))
                );
            } else if total > MAX_FILE_BYTES {
                return Err(
                    document.error(place, format!("the buffers pass the limit of {} MiB", MAX_FILE_BYTES >> 20))
                );
            }
            document.buffers.push(data);
        }
        Ok(document)
    }

    pub fn error(&self, place: impl Display, problem: impl Display) -> Error {
        Error::new(&self.label, format!("{place}: {problem}"))
    }

    /// Notes a warning, once however often it comes up.
    pub fn warn(&self, message: impl Into<String>) {
        self.warnings.borrow_mut().insert(message.into());
    }

    pub fn warnings(&self) -> Vec<Error> {
        self.warnings.borrow().iter().map(|message| Error::new(&self.label, message)).collect()
    }

    /// An item of the file's list called `name`, which `place` refers to.
    pub fn item<'i, T>(&self, place: impl Display, name: &str, list: &'i [T], index: usize) -> Result<&'i T> {
        list.get(index)
            .ok_or_else(|| self.error(place, format!("{name}[{index}] does not exist: there are {}", list.len())))
    }

    /// The bytes of a buffer view, and its stride or 0.
    pub fn view(&self, place: impl Display, index: usize) -> Result<(&[u8], usize)> {
        let view = self.item(place, "bufferViews", &self.root.buffer_views, index)?;
        let place = format!("bufferViews[{index}]");
        let buffer = self.item(&place, "buffers", &self.buffers, view.buffer)?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        Ok((bytes.ok_or_else(|| self.error(place, "it reaches past the end of its buffer"))?, view.byte_stride))
    }

    /// The bytes in `uri`, if it is a `data:` one.
    pub fn embedded(&self, place: &str, uri: &str) -> Result<Option<Vec<u8>>> {
        let Some((kind, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) else {
            return Ok(None);
        };
        if !kind.ends_with(";base64") {
            return Ok(Some(percent_encoding::percent_decode_str(data).collect()));
        }
        let bytes = STANDARD_NO_PAD.decode(data.trim_end_matches('='));
        bytes.map(Some).map_err(|error| self.error(place, format!("its base64 data is damaged: {error}")))
    }

    /// The path of the file that `uri` names. Some exporters leave a `%` of the name unescaped.
    pub fn locate(&self, uri: &str) -> Result<String> {
        let find = |name: &str| crate::images::find(self.files, self.path, name);
        find(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
            .or_else(|error| find(uri).map_err(|_| error))
    }

    fn check_extensions(&self) -> Result<()> {
        let is_foreign = |name: &&String| !SUPPORTED.contains(&name.as_str());
        for name in self.root.extensions_used.iter().chain(&self.root.extensions_required).filter(is_foreign) {
            let feature = match name.as_str() {
                "KHR_draco_mesh_compression" => "Draco compression",
                "EXT_meshopt_compression" | "KHR_meshopt_compression" => "meshopt compression",
                "KHR_texture_basisu" => "KTX2 texture compression",
                _ => "an extension",
            };
            let problem = format!("{feature} ({name}) is not supported");
            if self.root.extensions_required.contains(name) && !name.starts_with("KHR_materials_") {
                return Err(self.error("extensionsRequired", format!("{problem}; export the file without it")));
            }
            self.warn(format!("{problem} and was left out"));
        }
        Ok(())
    }
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_glb<'a>(label: &str, bytes: &'a [u8]) -> Result<Chunks<'a>> {
    // The library subtracts the header's size from this length unchecked.
    let length = bytes.as_chunks().0.get(2).map_or(0, |&length| u32::from_le_bytes(length) as usize);
    let Some(whole) = bytes.get(..length).filter(|whole| whole.len() >= 20) else {
        let problem = format!("the GLB file is cut short: it has {} bytes, and its header says {length}", bytes.len());
        return Err(Error::new(label, problem));
    };
    let glb = ::gltf::Glb::from_slice(whole).map_err(|error| Error::new(label, format!("GLB chunks: {error}")))?;
    Ok((glb.json, glb.bin))
}
