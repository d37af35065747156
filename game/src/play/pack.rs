//! Finds out what goes into a game's pack by loading all of it, one piece at a time, and watching which files are read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wobble_content::files::{Files, extension, parent};
use wobble_content::kind::Kind;
use wobble_content::pack::{Plan, Unit};
use wobble_content::placement::{LoadVisual, pack_catalog};
use wobble_content::scene::{parse_json, parse_toml, problem_in};
use wobble_content::{Error, Result, manifest};
use wobble_core::asset::Assets;
use wobble_core::data::{Data, Mention, Topic};
use wobble_core::world::Library;

use super::Options;
use super::kit::Kit;
use super::project::{Project, all_of};
use super::scenery::Scenery;

/// The catalog of what every scene needs.
const BOOT: &str = "boot";
/// The catalog of the files that no scene is known to need.
const EXTRA: &str = "extra";
/// The deepest folders that `include` goes into, which also ends a circle of links.
const MAX_DEPTH: usize = 16;

/// What goes into the pack of a game, and the warnings about it. A game with mistakes in it is an error.
pub fn plan_pack(files: Arc<dyn Files>, options: &Options) -> Result<(Plan, Vec<Error>)> {
    let project = Project::open(files, options)?;
    all_of(&project.errors)?;
    let own = project.loader.files_read();
    let (plan, warnings, scenes, searched, costs) = Default::default();
    let mut survey = Survey { project, own, plan, warnings, scenes, searched, costs };
    survey.run()?;
    let mut seen = BTreeSet::new();
    survey.warnings.retain(|warning| seen.insert(warning.to_string()));
    Ok((survey.plan, survey.warnings))
}

struct Survey {
    project: Project,
    /// The files that are read when the game opens.
    own: BTreeSet<String>,
    plan: Plan,
    warnings: Vec<Error>,
    /// The scenes that are known and not yet in the plan.
    scenes: Vec<String>,
    /// The files that have been searched for the names of others.
    searched: BTreeSet<String>,
    /// The files that loading each named file reads.
    costs: BTreeMap<(Topic, String, String), BTreeSet<String>>,
}

impl Survey {
    fn run(&mut self) -> Result<()> {
        let (catalog, first) = (self.project.catalog.clone(), self.project.first_scene()?);
        for path in self.own.clone() {
            self.unit(&path, BOOT);
            self.plan.boot.insert(path);
        }
        let early = catalog.scenes.values().filter(|scene| scene.boot).map(|scene| scene.file.clone());
        self.plan.boot.extend(early.chain([first.clone()]));
        self.scenes.extend(catalog.scenes.keys().cloned().chain([first]));
        for address in catalog.index.values() {
            self.add_visual(&address.file, &address.pack)?;
        }
        let mut included = Vec::new();
        for name in &catalog.include {
            included.extend(self.included(name)?);
        }
        // Scenes go first, so that what they are known to need is not taken for an extra.
        while !(self.scenes.is_empty() && included.is_empty()) {
            while let Some(path) = self.scenes.pop() {
                self.add_scene(&path)?;
            }
            std::mem::take(&mut included).iter().for_each(|path| self.add_extra(path));
            self.search_texts();
        }
        Ok(())
    }

    fn unit(&mut self, path: &str, catalog: &str) -> &mut Unit {
        self.plan.units.entry(path.into()).or_insert_with(|| Unit { catalog: catalog.into(), ..Unit::default() })
    }

    fn add_scene(&mut self, path: &str) -> Result<()> {
        if !self.plan.scenes.insert(path.into()) {
            return Ok(());
        }
        let Scenery { errors, warnings, mentions, cast, .. } =
            Scenery::load(&mut self.project, path, &mut Assets::default())?;
        all_of(&errors)?;
        self.warnings.extend(warnings);
        let (needs, catalog) = (cast.needs.clone(), format!("scene {path}"));
        // What a visual names comes with the visual.
        let own = mentions.iter().filter(|(file, _)| !cast.has_visual(file));
        // A level's nodes name it as their model, and it must not be imported again as one.
        let levels: BTreeSet<_> =
            mentions.iter().filter(|(_, it)| it.topic == Topic::Level).map(|(_, it)| &it.name).collect();
        let own = own.filter(|(_, it)| it.topic != Topic::Model || !levels.contains(&it.name));
        let mut files = self.files_of(path, own.map(|(file, mention)| (&**file, mention)))?;
        drop(cast);
        self.project.loader.update();
        files.retain(|file| !self.own.contains(file));
        for stage in &needs.required {
            self.unit(stage, &catalog);
        }
        *self.unit(path, &catalog) = Unit { catalog: catalog.clone(), files, needs, split: true };
        Ok(())
    }

    fn add_visual(&mut self, name: &str, pack: &str) -> Result<()> {
        let handle = self.project.loader.load(LoadVisual(name.into()));
        let (look, library, mut problems) = (handle.wait()?, self.project.library.clone(), Vec::new());
        let prefab = library.compile(&look.components, &look.path, &mut problems);
        all_of(&problems.iter().map(|problem| problem_in(self.project.files(), problem)).collect::<Vec<_>>())?;
        let mut mentions: Vec<_> = prefab.mentions.iter().map(|mention| (&*look.path, mention)).collect();
        follow_prefabs(&library, &mut mentions);
        let files = self.files_of("", mentions.into_iter())?;
        self.unit(&look.path, &pack_catalog(pack)).files.extend(files);
        Ok(())
    }

    /// The files that are read for what `mentions` name while `scene` plays. Scenes among them are only noted.
    fn files_of<'a>(
        &mut self,
        scene: &str,
        mentions: impl Iterator<Item = (&'a str, &'a Mention)>,
    ) -> Result<BTreeSet<String>> {
        let (mut files, mut seen) = (BTreeSet::new(), BTreeSet::new());
        for (file, mention) in mentions.filter(|(_, mention)| mention.topic.is_file() && !mention.name.is_empty()) {
            if mention.topic != Topic::Scene && !seen.insert((mention.topic, &mention.name)) {
                continue;
            }
            let path = self.project.locate(scene, &mention.name);
            let path = path.map_err(|message| self.project.error_at(file, mention, message))?;
            match mention.topic {
                Topic::Scene => self.scenes.push(path),
                topic => files.extend(self.cost(topic, scene, &mention.name, &path)?),
            }
        }
        Ok(files)
    }

    /// The files that are read to load the one at `path`, which `scene` calls `name`.
    fn cost(&mut self, topic: Topic, scene: &str, name: &str, path: &str) -> Result<BTreeSet<String>> {
        let key = (topic, name.to_owned(), path.to_owned());
        if let Some(files) = self.costs.get(&key) {
            return Ok(files.clone());
        }
        let (mut kit, mut errors) = (Kit::default(), Vec::new());
        let usual = self.project.loader.fresh();
        let usual = std::mem::replace(&mut self.project.loader, usual);
        let wanted = kit.want(&mut self.project, scene, topic, name);
        self.project.show_loading();
        kit.make(&mut Assets::default(), &mut errors, &mut self.warnings);
        let mut files = std::mem::replace(&mut self.project.loader, usual).files_read();
        wanted.map_err(|message| Error::new(self.project.files().label(path), message))?;
        all_of(&errors)?;
        files.extend(self.project.files().exists(path).then(|| path.to_owned()));
        self.costs.insert(key, files.clone());
        Ok(files)
    }

    /// Adds a file that may be loaded at any time, with what it reads if it loads.
    fn add_extra(&mut self, path: &str) {
        let topic = match (Kind::of(self.project.files(), path), extension(path).as_str()) {
            _ if self.plan.units.contains_key(path) => return,
            (Ok(Kind::Scene), _) | (_, "map") => return self.scenes.push(path.into()),
            (Ok(Kind::Sheet), _) => Some(Topic::Sheet),
            (Ok(Kind::Material), _) => Some(Topic::Material),
            (_, "obj" | "gltf" | "glb") => Some(Topic::Model),
            _ => None,
        };
        let files = topic.and_then(|topic| self.cost(topic, "", path, path).ok()).unwrap_or_default();
        self.unit(path, EXTRA).files.extend(files);
    }

    /// Stories and rules can work out a file's name as they run. Any text in them that is one of the game's files is
    /// taken to be such a name, and its file comes along with theirs if it can be had.
    fn search_texts(&mut self) {
        let units = self.plan.units.iter();
        let held: BTreeSet<_> = units.flat_map(|(root, unit)| unit.files.iter().chain([root])).cloned().collect();
        for root in self.plan.units.keys().cloned().collect::<Vec<_>>() {
            let scene = if self.plan.scenes.contains(&root) { root.as_str() } else { "" };
            let texts =
                self.plan.units[&root].files.iter().chain([&root]).filter(|&path| self.searched.insert(path.clone()));
            let names: BTreeSet<_> = texts.flat_map(|path| names_in(self.project.files(), path)).collect();
            let names = names.iter().flat_map(|name| spellings(self.project.files(), scene, name));
            let found = names.filter_map(|name| self.project.locate(scene, &name).ok());
            for path in found.filter(|path| !held.contains(path)).collect::<Vec<_>>() {
                if !self.project.files().exists(&path) || path.split('/').any(|part| part.starts_with('.')) {
                    continue;
                }
                self.add_extra(&path);
                if self.plan.units.get(&path).is_some_and(|unit| unit.catalog == EXTRA) {
                    self.unit(&root, EXTRA).needs.optional.entry(path).or_default();
                }
            }
        }
    }

    /// The file that `include` names, or all but the hidden ones in the folder.
    fn included(&self, name: &str) -> Result<Vec<String>> {
        let (files, mut paths) = (self.project.files(), Vec::new());
        let mut folders = vec![format!("{}/", name.replace('\\', "/").trim_end_matches('/'))];
        while let Some(folder) = folders.pop() {
            let names = files.names(folder.trim_end_matches('/')).into_iter().filter(|name| !name.starts_with('.'));
            for path in names.map(|name| folder.clone() + &name).filter(|path| path.matches('/').count() <= MAX_DEPTH) {
                if path.ends_with('/') { folders.push(path) } else { paths.push(path) }
            }
        }
        if paths.is_empty() { Ok(vec![files.find(wobble_content::placement::CATALOG, name)?]) } else { Ok(paths) }
    }
}

/// Adds the mentions of the prefabs that `mentions` name, and so on.
fn follow_prefabs<'a>(library: &'a Library, mentions: &mut Vec<(&'a str, &'a Mention)>) {
    let mut seen = BTreeSet::new();
    for index in 0.. {
        let Some(&(_, mention)) = mentions.get(index) else { break };
        if let Some(prefab) =
            library.prefabs.get(&mention.name).filter(|_| mention.topic == Topic::Prefab && seen.insert(&mention.name))
        {
            mentions.extend(prefab.mentions.iter().map(|mention| (manifest::FILE, mention)));
        }
    }
}

/// The names that `name` can come to while `scene` plays: for `step{random(1, 3)}.wav`, those of each file that fits.
fn spellings(files: &dyn Files, scene: &str, name: &str) -> Vec<String> {
    let Some(((start, _), (_, end))) = name.split_once('{').zip(name.rsplit_once('}')) else {
        return vec![name.to_owned()];
    };
    let (folder, stem) = start.split_at(start.rfind('/').map_or(0, |slash| slash + 1));
    let fits = |own: &String| {
        own.to_lowercase().strip_prefix(&stem.to_lowercase()).is_some_and(|rest| rest.ends_with(&end.to_lowercase()))
    };
    let places = ["", parent(scene)].map(|from| format!("{from}/{folder}"));
    let listed = places.iter().flat_map(|place| files.names(place.trim_matches('/')));
    listed.filter(fits).map(|own| format!("{folder}{own}")).collect()
}

/// What looks like the name of a file that the engine loads, in the values or story lines of the file at `path`.
fn names_in(files: &dyn Files, path: &str) -> Vec<String> {
    fn texts(data: &Data, into: &mut Vec<String>) {
        into.extend(data.as_text().map(str::to_owned));
        data.fields().iter().for_each(|(_, field)| texts(field, into));
        data.items().iter().filter(|item| !std::ptr::eq(*item, data)).for_each(|item| texts(item, into));
    }
    let (text, mut found) = (|| files.read_text(path).unwrap_or_default(), Vec::new());
    match extension(path).as_str() {
        "toml" => parse_toml(&text()).iter().for_each(|data| texts(data, &mut found)),
        "json" => parse_json(&text()).iter().for_each(|data| texts(data, &mut found)),
        "ink" | "map" => found.extend(text().lines().filter_map(|line| Some(line.split("//").next()?.to_owned()))),
        _ => {}
    }
    const LOADED: &str = "obj gltf glb map png tga jpg jpeg webp wav ogg toml json vscn xml";
    let pieces = found.iter().flat_map(|text| text.split(['"', '\'', '#', ':', '\n'])).map(str::trim);
    pieces.filter(|piece| LOADED.split(' ').any(|known| known == extension(piece))).map(str::to_owned).collect()
}
