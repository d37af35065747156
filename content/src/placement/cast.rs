//! A scene's placements with their visuals resolved and loaded.

use std::collections::hash_map;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wobble_core::data::{Data, Kind, Mention, Table};
use wobble_core::logic::Value;
use wobble_core::world::{Entry, Id, Library, Plan, Problem};

use super::{
    CATALOG, Catalog, DEFINITIONS, LoadStage, Placement, Policy, SceneCatalog, Stage, pack_catalog, read_table,
};
use crate::files::Files;
use crate::kind::Kind as FileKind;
use crate::load::{Keep, Loader, Request, Source};
use crate::pack::Needs;
use crate::scene::problem_in;
use crate::{Result, scene};

/// Reads the [`Look`] at an address: a prefab's file, or a model, image or sheet that stands for one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoadVisual(pub String);

/// A visual's prefab, before it is compiled.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The file.
    pub path: Arc<str>,
    /// Its components and rules.
    pub components: Table,
}

impl Request for LoadVisual {
    type Output = Look;

    fn read(&self, source: &Source) -> Result<Look> {
        let path = source.find(super::INDEX, &self.0)?;
        let only = |component: &str| {
            // Reading is what tells whether a pack's file can be had.
            source.read(&path).map(|_| vec![(component.to_owned(), Data::text(&path))])
        };
        let components = match FileKind::of(source, &path)? {
            FileKind::Image | FileKind::Sheet => only("sprite"),
            _ if scene::Format::of(&path).is_some() => read_table(source, &path),
            _ => only("model"),
        }?;
        Ok(Look { path: path.into(), components })
    }
}

/// All that a scene's stages put into it.
#[derive(Default)]
pub struct Cast {
    /// Placements that fell back on a default visual.
    pub problems: Vec<Problem>,
    /// What a pack has to download for them.
    pub needs: Needs,
    /// Each stage, with the index of each placement that appears and that of its role.
    stages: Vec<(Arc<Stage>, Vec<[usize; 2]>)>,
    roles: Vec<Role>,
    keep: Keep,
}

/// An entity key with a visual: what one prefab is compiled for.
struct Role {
    /// The prefab's name in the library.
    name: String,
    look: Option<Arc<Look>>,
    /// The definition's components and stats.
    components: Table,
}

impl Cast {
    /// Loads the stages that `catalog` gives the scene at `path`, and the visuals of the placements that `seed` chooses.
    pub fn load(loader: &mut Loader, catalog: &Catalog, path: &str, seed: u64) -> Result<Self> {
        let Some(scene) = catalog.scenes.get(path) else { return Ok(Self::default()) };
        let mut cast = Self::default();
        let stages: Vec<_> =
            scene.stages.iter().map(|path| cast.keep.add(loader.load(LoadStage(path.clone())))).collect();
        let stages = stages.iter().map(|stage| stage.wait()).collect::<Result<Vec<_>>>()?;
        cast.needs.required.extend(scene.stages.iter().cloned());
        cast.needs.catalogs.extend(scene.required.union(&scene.optional).map(|pack| pack_catalog(pack)));

        let mut casting = Casting { loader, catalog, scene, cast };
        for entity in &scene.spawns {
            if let Some(role) =
                casting.role(CATALOG, &Placement { entity: entity.clone(), ..Placement::default() }, true)?
            {
                casting.cast.roles[role].name.clone_from(entity);
            }
        }
        let mut known = FxHashMap::default();
        for (path, stage) in scene.stages.iter().zip(&stages) {
            let (mut chosen, mut placed) = (stage.choose(Id::of(&(seed, path)).0).peekable(), Vec::new());
            for (index, placement) in stage.placements.iter().enumerate() {
                let appears = chosen.next_if_eq(&index).is_some();
                let role = match known.entry((&placement.entity, &placement.visual, appears)) {
                    hash_map::Entry::Occupied(known) => *known.get(),
                    hash_map::Entry::Vacant(new) => *new.insert(casting.role(path, placement, appears)?),
                };
                placed.extend(role.map(|role| [index, role]));
            }
            casting.cast.stages.push((stage.clone(), placed));
        }
        Ok(casting.cast)
    }

    /// Whether the file at `path` is one of its visuals.
    pub fn has_visual(&self, path: &str) -> bool {
        self.needs.optional.contains_key(path) || self.needs.required.contains(path)
    }

    /// Compiles each entity key with each of its visuals, once, into `library`. Every instance starts as a copy of
    /// that prefab, in a slot that the world reuses when an instance is despawned.
    pub fn add_prefabs(&self, library: &mut Library, problems: &mut Vec<Problem>) {
        for Role { name, look, components } in &self.roles {
            let (base, mut own): (Table, Table) = components.iter().cloned().partition(|(key, _)| key == "prefab");
            let mut inherited = Vec::new();
            if let Some(look) = look {
                // A prefab of its own, so that its mistakes are reported in its own file.
                let prefab = library.compile(&[&base[..], &look.components].concat(), &look.path, problems);
                let visual = format!("{name} (visual)");
                own.push(("prefab".into(), Data::text(&visual)));
                inherited.extend(prefab.mentions.iter().map(|mention| Mention { line: 0, ..mention.clone() }));
                library.prefabs.insert(visual, Arc::new(prefab));
            } else {
                own.extend(base);
            }
            let mut prefab = library.compile(&own, &DEFINITIONS.into(), problems);
            prefab.mentions.retain(|mention| !inherited.contains(mention));
            library.prefabs.insert(name.clone(), Arc::new(prefab));
        }
    }

    /// Adds the placements to `plan`. `library` has been through [`Cast::add_prefabs`].
    pub fn place(&self, library: &Library, plan: &mut Plan) {
        let prefabs: Vec<_> = self.roles.iter().map(|role| &library.prefabs[&role.name]).collect();
        for (stage, placed) in &self.stages {
            for &[index, role] in placed {
                let Placement { entity, name, tag, transform, .. } = &stage.placements[index];
                // The visual is no part of the id, so a save outlasts a change of costume.
                let id = if name.is_empty() { Id::of(&(entity, transform.position)) } else { Id::named(name) };
                let (name, tag) = (name.clone(), if tag.is_empty() { entity } else { tag }.clone());
                plan.push(Entry { id, name, tag, parent: None, transform: *transform, prefab: prefabs[role].clone() });
            }
        }
    }
}

struct Casting<'a> {
    loader: &'a mut Loader,
    catalog: &'a Catalog,
    scene: &'a SceneCatalog,
    cast: Cast,
}

impl Casting<'_> {
    /// Checks `placement`, which is written in `file`. If it `appears` and stands for something, adds its role.
    fn role(&mut self, file: &str, placement: &Placement, appears: bool) -> Result<Option<usize>> {
        let (entity, files) = (&placement.entity, self.loader.files().clone());
        let problem = |message| Problem { file: file.into(), line: placement.line, message };
        let fail = |message| problem_in(&*files, &problem(message));
        let Some(definition) = self.catalog.definitions.get(entity) else {
            return if entity.is_empty() { Ok(None) } else { Err(fail(self.catalog.unknown_entity(entity))) };
        };
        let mut visual = if placement.visual.is_empty() { &definition.visual } else { &placement.visual };
        let may_fall_back = *visual != definition.visual && self.scene.policy != Some(Policy::Fail);
        let look = match self.look(entity, visual, appears) {
            Err(reason) if may_fall_back => {
                self.cast.problems.push(problem(format!("{reason}; the default visual stands in")));
                visual = &definition.visual;
                self.look(entity, visual, appears)
            }
            look => look,
        };
        let look = look.map_err(fail)?;
        if !appears {
            return Ok(None);
        }

        if let Some(path) = look.as_ref().map(|look| look.path.to_string()) {
            let address = |visual| self.catalog.index.get(visual);
            if *visual != definition.visual
                && may_fall_back
                && address(visual).is_some_and(|at| !self.scene.requires(&at.pack))
            {
                let stand_in = address(&definition.visual).and_then(|address| files.find("", &address.file).ok());
                self.cast.needs.optional.entry(path).or_default().extend(stand_in);
            } else {
                self.cast.needs.required.insert(path);
            }
        }

        let facts = [
            ("entity", entity),
            ("visual", visual),
            ("domain", &definition.domain),
            ("grade", &definition.grade),
            ("role", &definition.role),
            ("class", &definition.class),
        ];
        let facts = facts.into_iter().map(|(key, text)| (key.to_owned(), Data::text(text)));
        let stats = facts.chain(definition.stats.iter().map(|(key, value)| (key.clone(), Value::to_data(value))));
        let mut components = definition.components.fields().to_vec();
        components.push(("stats".into(), Kind::Table(stats.collect()).into()));
        self.cast.roles.push(Role { name: format!("{entity} as {visual}"), look, components });
        Ok(Some(self.cast.roles.len() - 1))
    }

    fn look(&mut self, entity: &str, visual: &str, load: bool) -> std::result::Result<Option<Arc<Look>>, String> {
        if visual.is_empty() {
            return Ok(None);
        }
        let address = self.catalog.resolve(self.scene, entity, visual)?;
        let look = load.then(|| self.cast.keep.add(self.loader.load(LoadVisual(address.file.clone()))).wait());
        look.transpose().map_err(|error| format!("the visual `{visual}` cannot be loaded: {error}"))
    }
}
