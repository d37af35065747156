//! Finds a game's mistakes without playing it.

mod budget;
mod spawn;
mod spelling;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wobble_content::Error;
use wobble_content::files::Files;
use wobble_core::asset::Assets;
use wobble_core::data::{Mention, Topic};
use wobble_core::names;
use wobble_core::world::World;

use super::project::Project;
use super::scenery::Scenery;
use super::{Game, Options};
pub use budget::Cost;
use spelling::Spelling;

/// What [`check`] found.
#[derive(Default)]
pub struct Findings {
    /// Mistakes that stop a scene from opening, or a rule from working.
    pub errors: Vec<Error>,
    /// Things that are probably mistakes.
    pub warnings: Vec<Error>,
    /// The scenes that were looked at.
    pub scenes: Vec<String>,
    /// What each of those that open asks of a machine.
    pub costs: BTreeMap<String, Cost>,
}

/// Loads the first scene and every scene that rules, the story or the catalog lead to. It looks up all that they name,
/// tries each place where the player arrives, and holds each scene against [`Cost::BUDGET`].
///
/// `visit` gets each scene's file and a new world of it, for checks of the caller's own.
pub fn check(files: Arc<dyn Files>, options: &Options, mut visit: impl FnMut(&str, &mut World)) -> Findings {
    let (mut findings, files) = (Findings::default(), Arc::new(Spelling::new(files)));
    let project = Project::open(files.clone(), options);
    if let Err(error) = project.and_then(|mut project| survey(&mut project, &files, &mut findings, &mut visit)) {
        findings.errors.push(error);
    }
    for scene in &findings.scenes {
        // Why a scene does not open has been reported.
        let Ok(game) = Game::preview(files.clone(), Options { scene: Some(scene.clone()), ..options.clone() }) else {
            continue;
        };
        let (cost, complaints) = Cost::of(&game);
        findings.warnings.extend(complaints.into_iter().map(|message| Error::new(files.label(scene), message)));
        findings.costs.insert(scene.clone(), cost);
    }
    for list in [&mut findings.errors, &mut findings.warnings] {
        list.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
        list.dedup();
        // What builds on a faulty prefab has the same fault, with no line of its own.
        let placed: BTreeSet<_> = list.iter().filter(|it| it.line.is_some()).map(|it| it.message.clone()).collect();
        list.retain(|it| it.line.is_some() || !placed.contains(&it.message));
    }
    findings
}

/// For each topic, the names that something in the game provides.
#[derive(Default)]
struct Known(BTreeMap<Topic, BTreeSet<String>>);

impl Known {
    fn add(&mut self, topic: Topic, names: impl IntoIterator<Item = impl Into<String>>) {
        self.0.entry(topic).or_default().extend(names.into_iter().map(Into::into));
    }

    fn has(&self, topic: Topic, name: &str) -> bool {
        self.0.get(&topic).is_some_and(|known| known.contains(name))
    }

    fn complaint(&self, topic: Topic, kind: &str, name: &str) -> Option<String> {
        let known = || self.0.get(&topic).into_iter().flatten().map(String::as_str);
        (!self.has(topic, name)).then(|| names::unknown(kind, name, known()))
    }
}

fn survey(
    project: &mut Project,
    spelling: &Spelling,
    findings: &mut Findings,
    visit: &mut dyn FnMut(&str, &mut World),
) -> Result<(), Error> {
    findings.errors.clone_from(&project.errors);
    findings.scenes.push(project.first_scene()?);
    let told = project.script.iter().flat_map(|script| script.first_arguments("change_scene"));
    for path in told.filter_map(|name| project.locate("", name).ok()).chain(project.catalog.scenes.keys().cloned()) {
        findings.scenes.extend(Some(path).filter(|path| !findings.scenes.contains(path)));
    }
    let (mut known, mut mentions) = (provided(project, findings), Vec::new());
    let (mut scene_names, mut worlds) = (BTreeMap::new(), Vec::new());
    for index in 0.. {
        let Some(path) = findings.scenes.get(index).cloned() else { break };
        let loaded = Scenery::load(project, &path, &mut Assets::default());
        let Ok(mut scenery) = loaded.map_err(|error| findings.errors.push(error)) else { continue };
        let mut world = scenery.world(Default::default());
        let mut own = Known::default();
        own.add(
            Topic::Entity,
            world.names().chain(["self", "other"]).chain(scenery.library.prefabs.keys().map(String::as_str)),
        );
        known.add(Topic::Entity, own.0[&Topic::Entity].clone());
        known.add(Topic::Prefab, scenery.library.prefabs.keys());
        scene_names.insert(path.clone(), own);
        visit(&path, &mut world);
        findings.errors.append(&mut scenery.errors);
        findings.warnings.append(&mut scenery.warnings);
        findings.warnings.extend(stray_keys(project, &scenery));
        for (file, mention) in std::mem::take(&mut scenery.mentions) {
            known.add(
                mention.topic,
                matches!(mention.topic, Topic::KeySet | Topic::SignalRaised | Topic::NewTag).then_some(&mention.name),
            );
            let next = (mention.topic == Topic::Scene).then(|| project.locate(&path, &mention.name).ok()).flatten();
            findings.scenes.extend(next.filter(|next| !findings.scenes.contains(next)));
            mentions.push((path.clone(), file, mention));
        }
        worlds.push((scenery, world));
    }
    let named = || mentions.iter().map(|(_, _, mention)| mention);
    let entrances = named().filter(|mention| mention.topic == Topic::Entrance).map(|mention| &*mention.name).collect();
    for (scenery, mut world) in worlds {
        findings.warnings.extend(spawn::faults(project, &scenery, &mut world, &entrances));
    }
    findings.warnings.extend(spelling.faults(&named().map(|mention| &*mention.name).collect()));
    for (scene, file, mention) in &mentions {
        // The rules of the whole game may name what any scene has.
        let entities = if **file == *wobble_content::manifest::FILE { &known } else { &scene_names[scene] };
        let (error, warning) = judge(project, &known, entities, scene, mention);
        findings.errors.extend(error.map(|message| project.error_at(file, mention, message)));
        findings.warnings.extend(warning.map(|message| project.error_at(file, mention, message)));
    }
    Ok(())
}

/// The keys in a scene's levels that are one slip from a component's name. A level may have any keys, so nothing else
/// objects to them.
fn stray_keys(project: &Project, scenery: &Scenery) -> Vec<Error> {
    let (mut warnings, components) = (Vec::new(), || scenery.library.registry.component_names());
    for held in scenery.kit.models.0.values().filter(|held| held.handle.request().options.level) {
        for node in held.made.iter().flat_map(|(_, measured)| &measured.model.nodes) {
            // Quake has `sounds`, and numbered keys such as `model2`.
            let is_plain = |key: &&str| *key != "sounds" && key.chars().all(char::is_alphabetic);
            for key in node.properties.iter().map(|(key, _)| key.as_str()).filter(is_plain) {
                if components().map(|known| strsim::damerau_levenshtein(key, known)).min() == Some(1) {
                    let unknown = names::unknown("key", key, components());
                    warnings.push(Error {
                        file: project.files().label(&held.handle.request().path),
                        line: node.property("_line").and_then(|line| line.parse().ok()),
                        message: format!("`{}`: {unknown} Begin a key of your own with `_`", node.name),
                    });
                }
            }
        }
    }
    warnings
}

/// What the manifest, the engine and the story provide.
fn provided(project: &Project, findings: &mut Findings) -> Known {
    let (manifest, mut known) = (&project.manifest, Known::default());
    known.add(Topic::KeySet, manifest.keys.iter().map(|(key, _)| key));
    known.add(Topic::Item, manifest.items.keys());
    known.add(Topic::Prefab, project.library.prefabs.keys());
    known.add(Topic::SignalRaised, project.library.registry.signal_names().iter().copied());
    if let Some(script) = &project.script {
        known.add(Topic::Knot, script.knots());
        known.add(Topic::KeySet, script.variables());
        let callable: Vec<_> = super::talk::callable(project.library.registry.action_names()).collect();
        let lacking =
            script.externals().filter(|external| !external.has_fallback && !callable.contains(&external.name));
        let complaint = |name| names::unknown("EXTERNAL action", name, callable.iter().copied());
        findings
            .errors
            .extend(lacking.map(|external| script.declaration_error(external.name, complaint(external.name))));
        known.add(Topic::SignalRaised, script.first_arguments("signal"));
        known.add(Topic::KeySet, script.first_arguments("set"));
    }
    known
}

/// The error and the warning, if any, that one mention earns.
fn judge(
    project: &Project,
    known: &Known,
    entities: &Known,
    scene: &str,
    mention: &Mention,
) -> (Option<String>, Option<String>) {
    let name = mention.name.as_str();
    match mention.topic {
        topic if topic.is_file() => match project.locate(scene, name) {
            Err(message) => (Some(message), None),
            Ok(path) => {
                let written = name.replace('\\', "/");
                let exact = path.ends_with(written.rsplit("./").next().unwrap_or(name));
                (None, (!exact).then(|| spelling::complaint(name, &path)))
            }
        },
        Topic::Entity if !known.has(Topic::NewTag, name) => (entities.complaint(Topic::Entity, "entity", name), None),
        Topic::Entrance => (known.complaint(Topic::Entity, "entrance", name), None),
        Topic::Prefab => (known.complaint(Topic::Prefab, "prefab", name), None),
        Topic::Knot => (known.complaint(Topic::Knot, "knot", name), None),
        Topic::KeyRead => {
            (None, known.complaint(Topic::KeySet, "key", name).map(|text| format!("nothing sets it: {text}")))
        }
        Topic::SignalHeard => (
            None,
            known.complaint(Topic::SignalRaised, "signal", name).map(|text| format!("no rule raises it: {text}")),
        ),
        Topic::Item if !project.manifest.items.is_empty() => (None, known.complaint(Topic::Item, "item", name)),
        _ => (None, None),
    }
}
