//! A scene made ready to play: its file read, its levels unfolded, and all that it names loaded.

use std::collections::BTreeSet;
use std::sync::Arc;

use wobble_content::load::Handle;
use wobble_content::placement::Cast;
use wobble_content::scene::{problem_in, unfold_level};
use wobble_content::{Error, Result};
use wobble_core::asset::Assets;
use wobble_core::data::{Mention, Topic};
use wobble_core::math::Transform;
use wobble_core::names;
use wobble_core::world::{Draft, Entry, Id, Level, Library, Plan, Prefab, Scene, State, World};

use super::kit::Kit;
use super::project::{LoadScene, Project};

/// The keys of an entity that are not components.
const OWN_KEYS: [&str; 6] = ["position", "rotation", "scale", "name", "tag", "parent"];

pub(crate) struct Scenery {
    /// The scene's file, which is also what saves know it by.
    pub path: String,
    pub handle: Handle<LoadScene>,
    /// The game's prefabs, and those of the scene's placements.
    pub library: Arc<Library>,
    pub cast: Cast,
    pub plan: Plan,
    pub kit: Kit,
    /// Everything that the scene's entities, and the prefabs that they can spawn, name; each with its file.
    pub mentions: Vec<(Arc<str>, Mention)>,
    /// What keeps it from being played.
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

impl Scenery {
    /// Loads the scene at `path`, and adds what it draws to `assets`. Only a scene file that cannot be read is an error;
    /// all other faults are gathered.
    pub fn load(project: &mut Project, path: &str, assets: &mut Assets) -> Result<Self> {
        let handle = project.loader.load(LoadScene(path.to_owned()));
        project.show_loading();
        let scene = handle.wait()?;
        let cast = Cast::load(&mut project.loader, &project.catalog, path, project.manifest.seed)?;
        let (mut library, mut problems) = (Library::clone(&project.library), Vec::new());
        cast.add_prefabs(&mut library, &mut problems);
        let (mut plan, library) = (outline(project, &library, &scene, &path.into()), Arc::new(library));
        plan.problems.extend(problems);
        let warnings = cast.problems.iter().map(|problem| problem_in(project.files(), problem)).collect();
        let (kit, mentions, errors) = Default::default();
        let mut scenery = Self { path: path.to_owned(), handle, library, cast, plan, kit, mentions, errors, warnings };
        scenery.unfold_levels(project);
        scenery.cast.place(&scenery.library, &mut scenery.plan);
        if !scenery.plan.has(Id::player()) {
            scenery.plan.add(&scenery.library, Draft { name: "player".to_owned(), ..Draft::default() }, &path.into());
        }
        scenery.errors.extend(scenery.plan.problems.iter().map(|problem| problem_in(project.files(), problem)));
        scenery.gather(project);
        project.show_loading();
        scenery.kit.make(assets, &mut scenery.errors, &mut scenery.warnings);
        let mut seen = BTreeSet::new();
        scenery.errors.retain(|error| seen.insert(error.to_string()));
        Ok(scenery)
    }

    /// A world of the scene as its files have it.
    pub fn world(&self, state: State) -> World {
        let mut world = World::new(self.library.clone(), &self.plan, state);
        world.models = self.kit.measured();
        world
    }

    fn unfold_levels(&mut self, project: &mut Project) {
        let level = |(index, entry): (usize, &Entry)| {
            let (_, data) = entry.prefab.components.iter().find(|(name, _)| name == "level")?;
            Some((index, data.read::<Level>().ok()?.file))
        };
        let levels: Vec<_> = self.plan.entries().iter().enumerate().filter_map(level).collect();
        // A level that is missing or broken is reported with all the other files.
        levels.iter().for_each(|(_, name)| drop(self.kit.want(project, &self.path, Topic::Level, name)));
        project.show_loading();
        for (index, name) in levels {
            let Some(handle) = self.kit.models.0.get(&*name).map(|held| &held.handle) else { continue };
            if let Ok(imported) = handle.wait() {
                let file = handle.request().path.as_str().into();
                unfold_level(&mut self.plan, &self.library, index, &imported.model, &name, &file);
            }
        }
    }

    /// Fills `mentions`, and starts to load the files among them.
    fn gather(&mut self, project: &mut Project) {
        let library = self.library.clone();
        let mut waiting: Vec<&Arc<Prefab>> = self.plan.entries().iter().rev().map(|entry| &entry.prefab).collect();
        let mut seen = BTreeSet::new();
        while let Some(prefab) = waiting.pop() {
            if seen.insert(Arc::as_ptr(prefab)) {
                let named = prefab.mentions.iter().filter(|mention| mention.topic == Topic::Prefab);
                waiting.extend(named.filter_map(|mention| library.prefabs.get(&mention.name)));
                self.mentions.extend(prefab.mentions.iter().map(|mention| (prefab.file.clone(), mention.clone())));
            }
        }
        if let Some(script) = &project.script {
            self.warnings.extend_from_slice(&script.warnings);
            for (key, topic) in [("portrait", Topic::Sheet), ("sound", Topic::Sound)] {
                for tag in script.mentions(key) {
                    self.mentions
                        .push((tag.file.into(), Mention { topic, name: tag.value.to_owned(), line: tag.line as u32 }));
                }
            }
        }
        for (file, mention) in &self.mentions {
            if mention.topic == Topic::UnknownComponent && OWN_KEYS.contains(&&*mention.name) {
                let message =
                    format!("`{}` does nothing in a prefab; set it on each entity or placement", mention.name);
                self.warnings.push(project.error_at(file, mention, message));
            } else if mention.topic == Topic::UnknownComponent {
                let known = library.registry.component_names().chain(["rule", "prefab", "entity"]).chain(OWN_KEYS);
                self.warnings.push(project.error_at(file, mention, names::unknown("component", &mention.name, known)));
            } else if let Err(message) = self.kit.want(project, &self.path, mention.topic, &mention.name) {
                self.errors.push(project.error_at(file, mention, message));
            }
        }
    }
}

/// The game's own entity, the scene's, and those that the scene's file lists.
fn outline(project: &Project, library: &Library, scene: &Scene, file: &Arc<str>) -> Plan {
    let mut plan = Plan::default();
    let (name, prefab) = ("game".to_owned(), project.rules.clone());
    plan.push(Entry { id: Id::game(), name, tag: String::new(), parent: None, transform: Transform::IDENTITY, prefab });
    plan.add_scene(library, scene, file);
    if !plan.has(Id::scene()) {
        plan.add(library, Draft { name: Scene::SETTINGS.to_owned(), ..Draft::default() }, file);
    }
    plan
}
