//! VSCN: a count of entities, each a count of components, each a name and its data. Little-endian throughout.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use wobble_core::data::{Data, Kind, Mismatch};
use wobble_core::math::Vec3;
use wobble_core::world::{Place, Scene, SceneEntity};

use super::{VERSION, parse_json};

const MAGIC: &[u8; 4] = b"VSCN";
/// The components that have layouts of their own.
const BUILT_IN: [&str; 4] = ["transform", "name", "tag", "parent"];
/// What goes before the name of a game's own component that would be taken for one of those.
const ESCAPE: &str = "components.";
/// In text, a table of just this key stands for data that is not JSON, in Base64.
const BYTES: &str = "$bytes";
/// Each takes over 100 bytes in memory for as few as 4 in the file.
const MAX_ENTITIES: usize = 1 << 20;

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize, what: &str) -> Result<&'a [u8], String> {
        let left = self.bytes.len() - self.at;
        let taken = self.bytes[self.at..]
            .get(..count)
            .ok_or_else(|| format!("{what} needs {count} bytes, but {left} are left"))?;
        self.at += count;
        Ok(taken)
    }

    fn number(&mut self, size: usize, what: &str) -> Result<usize, String> {
        Ok(self.take(size, what)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn scene(&mut self) -> Result<Scene, String> {
        if !self.bytes.starts_with(MAGIC) {
            return Err("a binary scene begins with `VSCN`".to_owned());
        }
        self.at = MAGIC.len();
        super::layout::check_version(self.number(4, "the version")? as u32, 0).map_err(|error| error.message)?;
        let count = self.number(4, "the count of entities")?;
        if count > (self.bytes.len() - self.at) / 4 {
            return Err(format!(
                "{count} entities cannot fit in the {} bytes that are left",
                self.bytes.len() - self.at
            ));
        } else if count > MAX_ENTITIES {
            return Err(format!("there are {count} entities, and the limit is {MAX_ENTITIES}"));
        }
        let entities = (0..count).map(|index| self.entity().map_err(|error| format!("entity {index}: {error}")));
        let entities = entities.collect::<Result<_, _>>()?;
        match self.bytes.len() - self.at {
            0 => Ok(Scene { entities }),
            left => Err(format!("{left} bytes follow the last entity")),
        }
    }

    fn entity(&mut self) -> Result<SceneEntity, String> {
        let (mut entity, mut names) = (SceneEntity::default(), BTreeSet::new());
        for _ in 0..self.number(4, "the count of components")? {
            let length = self.number(2, "a name's length")?;
            let name = str::from_utf8(self.take(length, "a name")?).map_err(|_| "a component's name is not UTF-8")?;
            let length = self.number(4, "a data length")?;
            let data = self.take(length, &format!("`{name}`"))?;
            let text = || String::from_utf8(data.to_vec()).map_err(|_| format!("`{name}` is not UTF-8"));
            let own = name.strip_prefix(ESCAPE).filter(|own| needs_escape(own));
            match (name, data.as_chunks::<4>()) {
                _ if !names.insert((own.unwrap_or(name), BUILT_IN.contains(&name))) => {
                    return Err(format!("`{name}` is there twice"));
                }
                ("name", _) => entity.name = text()?,
                ("tag", _) => entity.tag = text()?,
                ("parent", ([index], [])) => entity.parent = Some(u32::from_le_bytes(*index) as usize),
                ("transform", (words, [])) if words.len() == 9 => {
                    let vector =
                        |at: usize| Vec3::from_bits([0, 1, 2].map(|axis| i32::from_le_bytes(words[at + axis])));
                    entity.transform = Place { position: vector(0), rotation: vector(3), scale: vector(6) };
                }
                ("parent", _) => return Err(format!("`parent` has {length} bytes, not 4")),
                ("transform", _) => return Err(format!("`transform` has {length} bytes, not 36")),
                _ => entity.components.push((own.unwrap_or(name).to_owned(), component(data))),
            }
        }
        Ok(entity)
    }
}

fn needs_escape(name: &str) -> bool {
    BUILT_IN.contains(&name.trim_start_matches(ESCAPE))
}

fn component(bytes: &[u8]) -> Data {
    let json = str::from_utf8(bytes).ok().and_then(|text| parse_json(text).ok());
    // A few raw bytes may spell a number by chance; they count as one only if they would be written back the same.
    let is_meant =
        |data: &Data| !matches!(data.kind, Kind::Int(_) | Kind::Decimal(_)) || component_bytes(data) == bytes;
    let raw = || Kind::Table(vec![(BYTES.to_owned(), Data::text(BASE64_STANDARD.encode(bytes)))]).into();
    let mut data = json.filter(is_meant).unwrap_or_else(raw);
    data.move_to_line(0);
    data
}

fn component_bytes(data: &Data) -> Vec<u8> {
    let raw = data
        .get(BYTES)
        .filter(|_| data.fields().len() == 1)
        .and_then(|text| BASE64_STANDARD.decode(text.as_text()?).ok());
    raw.unwrap_or_else(|| serde_json::to_vec(data).unwrap_or_default())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Scene, Mismatch> {
    let mut reader = Reader { bytes, at: 0 };
    reader.scene().map_err(|error| Mismatch::new(0, format!("at byte {}: {error}", reader.at)))
}

pub(super) fn encode(scene: &Scene) -> Result<Vec<u8>, String> {
    let count =
        |count: usize| u32::try_from(count).map(u32::to_le_bytes).map_err(|_| "the scene is too large".to_owned());
    let mut out = [*MAGIC, VERSION.to_le_bytes(), count(scene.entities.len())?].concat();
    for entity in &scene.entities {
        let Place { position, rotation, scale } = entity.transform;
        let transform = [position, rotation, scale].into_iter().flat_map(Vec3::to_bits).flat_map(i32::to_le_bytes);
        let mut parts = vec![("transform".to_owned(), transform.collect::<Vec<_>>())];
        let texts = [("name", &entity.name), ("tag", &entity.tag)].into_iter().filter(|(_, text)| !text.is_empty());
        parts.extend(texts.map(|(name, text)| (name.to_owned(), text.clone().into_bytes())));
        if let Some(parent) = entity.parent {
            parts.push(("parent".to_owned(), count(parent)?.into()));
        }
        for (name, data) in &entity.components {
            parts.push((
                if needs_escape(name) { format!("{ESCAPE}{name}") } else { name.clone() },
                component_bytes(data),
            ));
        }
        out.extend(count(parts.len())?);
        for (name, data) in parts {
            out.extend(
                u16::try_from(name.len()).map_err(|_| "a component's name is longer than 65535 bytes")?.to_le_bytes(),
            );
            out.extend(name.bytes().chain(count(data.len())?).chain(data));
        }
    }
    Ok(out)
}
