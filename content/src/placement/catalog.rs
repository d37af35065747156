//! `catalog.toml`, `definitions.toml` and `assets.toml`: all that turns a placement's keys into a file.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use wobble_core::data::{Data, Kind, Mismatch, Table};
use wobble_core::logic::Value;
use wobble_core::names;

use super::read_table;
use crate::Result;
use crate::files::Files;
use crate::load::{Request, Source};
use crate::scene::located;

/// The file that says which stages and packs each scene uses.
pub const CATALOG: &str = "catalog.toml";
/// The file that says what each entity key is.
pub const DEFINITIONS: &str = "definitions.toml";
/// The file that gives each visual key its address.
pub const INDEX: &str = "assets.toml";
/// The pack that every scene requires.
pub const BASE_PACK: &str = "base";

/// What happens when a visual is not allowed or cannot be had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// The entity's default visual stands in, with a warning.
    #[default]
    Default,
    /// The scene does not load.
    Fail,
}

/// A game's catalog, definitions and asset index. All are empty for a game without them.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// By the path of the scene's file.
    pub scenes: BTreeMap<String, SceneCatalog>,
    /// By entity key.
    pub definitions: BTreeMap<String, Definition>,
    /// By visual key.
    pub index: BTreeMap<String, Address>,
    /// Files and folders to pack although nothing names them.
    pub include: Vec<String>,
}

/// What one scene loads.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct SceneCatalog {
    /// The scene's file.
    pub file: String,
    /// The paths of its stages.
    pub stages: Vec<String>,
    /// The packs that it cannot do without, besides [`BASE_PACK`].
    pub required: BTreeSet<String>,
    /// The packs that it uses if they can be had. All others are forbidden.
    pub optional: BTreeSet<String>,
    /// The entity keys that its rules spawn, with their default visuals.
    pub spawns: Vec<String>,
    /// Its own policy, or else the catalog's.
    pub policy: Option<Policy>,
    /// Whether it is downloaded before the game starts.
    pub boot: bool,
}

/// What an entity key stands for.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Definition {
    /// The broadest kind, such as `enemy`.
    pub domain: String,
    /// Its rank, such as `elite`.
    pub grade: String,
    /// What it does, such as `melee`.
    pub role: String,
    /// What it is, such as `goblin`.
    pub class: String,
    /// Its first stats, such as `HP`.
    pub stats: BTreeMap<String, Value>,
    /// Its default visual. Without one it is unseen.
    pub visual: String,
    /// The other visuals that it may have.
    pub allowed: Vec<String>,
    /// The components and rules that it has, whatever its visual.
    pub components: Data,
}

/// Where a visual is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// The pack that it belongs to.
    pub pack: String,
    /// Its prefab, model, image or sheet, as it was written.
    pub file: String,
    /// Its line.
    pub line: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    policy: Policy,
    include: Vec<String>,
    /// Read again by itself, which keeps its lines.
    scene: Data,
}

/// Reads a game's [`Catalog`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoadCatalog;

impl Request for LoadCatalog {
    type Output = Catalog;

    fn read(&self, source: &Source) -> Result<Catalog> {
        let mut catalog = Catalog::default();
        type Reader = fn(&mut Catalog, &dyn Files, Table) -> std::result::Result<(), Mismatch>;
        let readers: [(_, Reader); 3] =
            [(INDEX, Catalog::read_index), (DEFINITIONS, Catalog::read_definitions), (CATALOG, Catalog::read_scenes)];
        // The other two names are common, and mean nothing without a catalog.
        for (name, read) in readers.into_iter().filter(|_| source.find("", CATALOG).is_ok()) {
            if let Ok(path) = source.find("", name) {
                let table = read_table(source, &path)?;
                read(&mut catalog, source, table).map_err(|mismatch| located(source.label(&path), mismatch))?;
            }
        }
        Ok(catalog)
    }
}

impl Catalog {
    /// The address of `visual`, or why `entity` may not have it in `scene`.
    pub(super) fn resolve(
        &self,
        scene: &SceneCatalog,
        entity: &str,
        visual: &str,
    ) -> std::result::Result<&Address, String> {
        let (address, definition) = (self.address(visual)?, &self.definitions[entity]);
        if visual != definition.visual && !definition.allowed.iter().any(|allowed| allowed == visual) {
            Err(format!("the visual `{visual}` is not among those allowed for `{entity}`"))
        } else if !scene.requires(&address.pack) && !scene.optional.contains(&address.pack) {
            Err(format!(
                "the visual `{visual}` is in the pack `{}`, which {CATALOG} forbids in this scene",
                address.pack
            ))
        } else {
            Ok(address)
        }
    }

    pub(super) fn unknown_entity(&self, key: &str) -> String {
        names::unknown("entity key", key, self.definitions.keys().map(String::as_str))
    }

    fn address(&self, key: &str) -> std::result::Result<&Address, String> {
        self.index.get(key).ok_or_else(|| names::unknown("visual", key, self.index.keys().map(String::as_str)))
    }

    fn read_index(&mut self, _: &dyn Files, packs: Table) -> std::result::Result<(), Mismatch> {
        for (pack, visuals) in &packs {
            if !matches!(visuals.kind, Kind::Table(_)) {
                return Err(Mismatch::new(visuals.line, format!("put `{pack}` under a pack, such as [{BASE_PACK}]")));
            }
            for (key, file) in dotted(visuals) {
                let address = Address { pack: pack.clone(), file: file.read()?, line: file.line };
                if let Some(other) = self.index.insert(key.clone(), address) {
                    return Err(Mismatch::new(file.line, format!("`{key}` is also on line {}", other.line)));
                }
            }
        }
        Ok(())
    }

    fn read_definitions(&mut self, _: &dyn Files, definitions: Table) -> std::result::Result<(), Mismatch> {
        for (key, data) in definitions {
            let definition: Definition = data.read().map_err(|error| error.within(&key))?;
            if !definition.visual.is_empty() {
                let line = data.get("visual").map_or(data.line, |visual| visual.line);
                self.address(&definition.visual).map_err(|message| Mismatch::new(line, message))?;
            }
            let components = data.get("components").cloned().unwrap_or_default();
            self.definitions.insert(key, Definition { components, ..definition });
        }
        Ok(())
    }

    fn read_scenes(&mut self, files: &dyn Files, table: Table) -> std::result::Result<(), Mismatch> {
        let data = Data::from(Kind::Table(table));
        let header: Header = data.read()?;
        self.include = header.include;
        let packs: BTreeSet<_> = self.index.values().map(|address| address.pack.as_str()).chain([BASE_PACK]).collect();
        for data in data.get("scene").into_iter().flat_map(Data::items) {
            let mut scene: SceneCatalog = data.read()?;
            let fail = |key, message| Mismatch::new(data.get(key).unwrap_or(data).line, message);
            let find = |key, name: &String| files.find("", name).map_err(|error| fail(key, error.message));
            if let Some(pack) = scene.required.iter().find(|pack| !packs.contains(pack.as_str())) {
                return Err(fail("required", names::unknown("pack", pack, packs)));
            }
            if let Some(key) = scene.spawns.iter().find(|&key| !self.definitions.contains_key(key)) {
                return Err(fail("spawns", self.unknown_entity(key)));
            }
            if scene.file.is_empty() {
                return Err(fail("file", "a scene needs `file`".into()));
            }
            scene.file = find("file", &scene.file)?;
            scene.stages =
                scene.stages.iter().map(|stage| find("stages", stage)).collect::<std::result::Result<_, _>>()?;
            scene.policy.get_or_insert(header.policy);
            if let Some(other) = self.scenes.insert(scene.file.clone(), scene) {
                return Err(fail("file", format!("`{}` is listed twice", other.file)));
            }
        }
        Ok(())
    }
}

impl SceneCatalog {
    /// Whether the scene cannot do without `pack`.
    pub fn requires(&self, pack: &str) -> bool {
        pack == BASE_PACK || self.required.contains(pack)
    }
}

/// The values of `table` by their whole keys: without quotes, TOML takes `goblin.red` for a table in a table.
fn dotted(table: &Data) -> Vec<(String, &Data)> {
    let mut values = Vec::new();
    for (key, value) in table.fields() {
        values.extend(value.fields().is_empty().then(|| (key.clone(), value)));
        values.extend(dotted(value).into_iter().map(|(rest, value)| (format!("{key}.{rest}"), value)));
    }
    values
}
