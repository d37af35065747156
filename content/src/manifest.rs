//! `game.toml`: what makes a folder a game. `docs/games.md` is the reference.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use wobble_core::data::{Data, ItemName, Kind, Mention, Mismatch, SceneFile, SheetFile, Table};
use wobble_core::logic::Store;
use wobble_core::world::{Library, Problem, Registry};

use crate::Result;
use crate::files::Files;
use crate::import::ImportOptions;
use crate::scene::{located, parse_toml};

/// The file's name.
pub const FILE: &str = "game.toml";

/// What a game says about itself.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// The version of this file's format.
    pub version: Option<u32>,
    /// The game's name.
    pub title: String,
    /// The first scene, or a map.
    pub scene: SceneFile,
    /// The Ink story.
    pub story: Option<String>,
    /// Where chance starts.
    pub seed: u64,
    /// The keys with their first values.
    pub keys: Store,
    /// How the inventory shows each item.
    pub items: BTreeMap<String, ItemInfo>,
    /// What the player starts with.
    pub inventory: Vec<ItemName>,
    /// How to import model and level files, by their names.
    pub import: BTreeMap<String, ImportOptions>,
    /// The player's components.
    pub player: Data,
    /// Prefabs by name.
    pub prefab: Data,
    /// The rules of the whole game.
    pub rule: Data,
    /// The files and items that the fields above the player's name.
    #[serde(skip)]
    pub mentions: Vec<Mention>,
    /// `rule` and every `on_...`, as components.
    #[serde(skip)]
    pub rules: Table,
}

/// How the inventory shows an item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct ItemInfo {
    /// Its name on screen.
    pub title: String,
    /// A few words about it.
    pub description: String,
    /// A picture of it.
    pub icon: Option<SheetFile>,
}

impl Manifest {
    /// Reads the `game.toml` at the root of `files`.
    pub fn read(files: &dyn Files) -> Result<Self> {
        let text = files.read_text(&files.find("", FILE).unwrap_or(FILE.to_owned()))?;
        Self::parse(&text).map_err(|mismatch| located(files.label(FILE), mismatch))
    }

    fn parse(text: &str) -> std::result::Result<Self, Mismatch> {
        let data = parse_toml(text)?;
        if let Some(version) = data.get("version").filter(|version| version.kind != Kind::Int(1)) {
            let message = format!("`version` is that of the file's format; this Wobble reads 1, not {version}");
            return Err(Mismatch::new(version.line, message));
        }
        let is_rule = |(key, _): &(String, Data)| key == "rule" || key.starts_with("on_");
        let (rules, fields): (Table, Table) = data.fields().iter().cloned().partition(is_rule);
        let mut mentions = Vec::new();
        let manifest: Self = Data::from(Kind::Table(fields)).read_noting(&mut mentions)?;
        if manifest.scene.is_empty() {
            return Err(Mismatch::new(0, "a game needs `scene`, the file of its first scene"));
        }
        // Taken as they were parsed, since a trip through serde loses their lines.
        let [player, prefab, rule] = ["player", "prefab", "rule"].map(|key| data.get(key).cloned().unwrap_or_default());
        Ok(Self { player, prefab, rule, mentions, rules, ..manifest })
    }

    /// The game's prefabs, with the player as one, and the titles of its items. A prefab can build on an earlier one.
    pub fn library(&self, registry: Registry, problems: &mut Vec<Problem>) -> Library {
        let titles = self.items.iter().filter(|(_, item)| !item.title.is_empty());
        let titles = titles.map(|(name, item)| (name.clone(), item.title.clone())).collect();
        let (mut library, file) = (Library { registry, titles, prefabs: BTreeMap::new() }, FILE.into());
        let mut player = Data::default();
        *player.field("player") = Kind::Bool(true).into();
        self.player.fields().iter().for_each(|(name, data)| player.field(name).clone_from(data));
        for (name, data) in self.prefab.fields().iter().chain([&("player".to_owned(), player)]) {
            if !matches!(data.kind, Kind::Table(_)) {
                problems.push(Problem::new(&file, Mismatch::new(data.line, "a prefab is a table of its components")));
            }
            let prefab = library.compile(data.fields(), &file, problems);
            library.prefabs.insert(name.clone(), Arc::new(prefab));
        }
        library
    }
}
