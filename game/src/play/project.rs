//! A game's files: its manifest, its prefabs and the loader that everything else comes through.

use std::path::Path;
use std::sync::Arc;

use wobble_content::files::{Files, Folder};
use wobble_content::load::{Handle, Keep, Loader, Request, Source};
use wobble_content::manifest::{self, Manifest};
use wobble_content::placement::{Catalog, LoadCatalog};
use wobble_content::scene::{self, problem_in};
use wobble_content::story::Script;
use wobble_content::{Error, Result};
use wobble_core::data::{Mention, Mismatch};
use wobble_core::world::{Library, Prefab, Problem, Registry, Scene};

use super::Options;
use super::kit::LoadScript;

/// `game.toml`, or with a scene to play in its place, the defaults if there is none.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct LoadManifest(Option<String>);

impl Request for LoadManifest {
    type Output = Manifest;

    fn read(&self, source: &Source) -> Result<Manifest> {
        match &self.0 {
            Some(scene) if source.find("", manifest::FILE).is_err() => {
                Ok(Manifest { scene: scene.as_str().into(), ..Manifest::default() })
            }
            Some(scene) => Ok(Manifest { scene: scene.as_str().into(), ..Manifest::read(source)? }),
            None => Manifest::read(source),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct LoadScene(pub String);

impl Request for LoadScene {
    type Output = Scene;

    fn read(&self, source: &Source) -> Result<Scene> {
        if scene::Format::of(&self.0).is_none() {
            // A map that is played as a scene is not parsed here, but reading it has a pack download all that it needs.
            source.read(&self.0)?;
        }
        scene::read(source, &self.0)
    }
}

/// Has news when a file that a scene names comes or goes.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Lookout {
    scene: String,
    name: String,
}

impl Request for Lookout {
    type Output = Option<String>;

    fn read(&self, source: &Source) -> Result<Option<String>> {
        Ok(search(source, &self.scene, &self.name))
    }
}

/// The folder of the game that `path` is or belongs to, and the scene to start in if `path` is a scene or a map.
///
/// A scene belongs to the nearest folder above it that has a `game.toml`, or else stands alone in its own.
pub fn find_game(path: &Path) -> Result<(Folder, Option<String>)> {
    let fail = |message: &dyn std::fmt::Display| Error::new(path.display().to_string(), message);
    let is_game = |folder: &Path| Folder::new(folder).find("", manifest::FILE).is_ok();
    if path.metadata().map_err(|error| fail(&error))?.is_dir() {
        return if is_game(path) { Ok((Folder::new(path), None)) } else { Err(fail(&"this folder has no game.toml")) };
    }
    let (holder, name) = Folder::holding(path)?;
    if name.eq_ignore_ascii_case(manifest::FILE) {
        return Ok((holder, None));
    }
    // As the user wrote it where that reaches far enough, so that messages stay short.
    let whole = std::path::absolute(path).map_err(|error| fail(&error))?;
    let inside = [path, &whole].into_iter().find_map(|path| {
        let root =
            path.ancestors().skip(1).take_while(|folder| !folder.ends_with("..")).find(|folder| is_game(folder))?;
        let scene = path.strip_prefix(root).ok()?.to_str()?;
        (!scene.contains("..")).then(|| (Folder::new(root), Some(scene.replace('\\', "/"))))
    });
    Ok(inside.unwrap_or((holder, Some(name))))
}

pub(crate) struct Project {
    pub loader: Loader,
    _keep: Keep,
    pub options: Options,
    pub catalog: Arc<Catalog>,
    pub manifest: Arc<Manifest>,
    pub library: Arc<Library>,
    /// The rules of the whole game.
    pub rules: Arc<Prefab>,
    pub script: Option<Arc<Script>>,
    /// What is wrong with the prefabs, those rules and the story.
    pub errors: Vec<Error>,
}

impl Project {
    pub fn open(files: Arc<dyn Files>, options: &Options) -> Result<Self> {
        let mut loader = Loader::new(files, options.cache.clone());
        Self::read(&mut loader, options).map(|project| Self { loader, ..project })
    }

    /// The project as `loader` has its files now. The caller puts `loader` into it.
    pub fn read(loader: &mut Loader, options: &Options) -> Result<Self> {
        let mut keep = Keep::default();
        let manifest = keep.add(loader.load(LoadManifest(options.scene.clone()))).wait()?;
        let catalog = keep.add(loader.load(LoadCatalog)).wait()?;
        let (library, rules, problems) = compile(&manifest, options.registry.clone());
        let mut errors: Vec<_> = problems.iter().map(|problem| problem_in(&**loader.files(), problem)).collect();
        let script = manifest.story.as_ref().map(|name| {
            let path = loader.files().find(manifest::FILE, name)?;
            keep.add(loader.load(LoadScript(path))).wait()
        });
        let script = script.and_then(|script| script.map_err(|error| errors.push(error)).ok());
        Ok(Self {
            loader: loader.fresh(),
            _keep: keep,
            options: options.clone(),
            manifest,
            catalog,
            library,
            rules,
            script,
            errors,
        })
    }

    /// Shows the loading screen, if there is one, until all that was asked for has been read.
    pub fn show_loading(&self) {
        self.options.loading_screen.iter().for_each(|show| self.loader.finish(&**show));
    }

    pub fn files(&self) -> &dyn Files {
        &**self.loader.files()
    }

    pub fn first_scene(&self) -> Result<String> {
        let line = self
            .manifest
            .mentions
            .iter()
            .find(|mention| mention.name == *self.manifest.scene)
            .map_or(0, |mention| mention.line);
        let fail = |message| scene::located(self.files().label(manifest::FILE), Mismatch::new(line, message));
        self.locate("", &self.manifest.scene).map_err(fail)
    }

    /// The path of a file that is named while `scene` plays: from the game's folder, or else beside the scene.
    pub fn locate(&self, scene: &str, name: &str) -> std::result::Result<String, String> {
        let files = self.files();
        search(files, scene, name).ok_or_else(|| {
            let cause = files.find("", name).err().map(|error| error.message).unwrap_or_default();
            let folder = wobble_content::files::parent(name);
            let known: Vec<_> = files.names(folder).iter().map(|own| format!("{folder}/{own}")).collect();
            match wobble_core::names::nearest(name, known.iter().map(|path| path.trim_start_matches('/'))) {
                Some(nearest) => format!("{cause}; did you mean `{nearest}`?"),
                None => cause,
            }
        })
    }

    /// Has the loader notice, while the handle is held, when [`Project::locate`] would answer otherwise than now.
    pub fn look_out_for(&mut self, scene: &str, name: &str) -> Handle<Lookout> {
        let handle = self.loader.load(Lookout { scene: scene.into(), name: name.into() });
        // Left to arrive later, its first answer would count as news.
        drop(handle.wait());
        handle
    }

    /// An error at the place where `file` mentions something.
    pub fn error_at(&self, file: &str, mention: &Mention, message: String) -> Error {
        scene::located(self.files().label(file), Mismatch::new(mention.line, message))
    }
}

fn search(files: &dyn Files, scene: &str, name: &str) -> Option<String> {
    // A sky's `*` stands for any of its faces.
    let faces = if name.contains('*') { &["px", "right"][..] } else { &[""] };
    ["", scene].into_iter().flat_map(|from| faces.iter().map(move |face| (from, face))).find_map(|(from, face)| {
        let path = files.find(from, &name.replace('*', face)).ok()?;
        let pattern = path.to_ascii_lowercase().rfind(face).filter(|_| !face.is_empty());
        Some(pattern.map_or(path.clone(), |at| format!("{}*{}", &path[..at], &path[at + face.len()..])))
    })
}

fn compile(manifest: &Manifest, registry: Registry) -> (Arc<Library>, Arc<Prefab>, Vec<Problem>) {
    let mut problems = Vec::new();
    let library = manifest.library(registry, &mut problems);
    let mut rules = library.compile(&manifest.rules, &manifest::FILE.into(), &mut problems);
    rules.mentions.extend_from_slice(&manifest.mentions);
    (Arc::new(library), Arc::new(rules), problems)
}

/// The first of `errors`, with the next few under it, so that one run shows an author most of what to fix.
pub(crate) fn all_of(errors: &[Error]) -> Result<()> {
    const SHOWN: usize = 10;
    let Some((first, rest)) = errors.split_first() else { return Ok(()) };
    let more = (rest.len() > SHOWN).then(|| format!("and {} more", rest.len() - SHOWN));
    let lines = [first.message.clone()].into_iter().chain(rest.iter().take(SHOWN).map(Error::to_string)).chain(more);
    Err(Error { message: lines.collect::<Vec<_>>().join("\n"), ..first.clone() })
}
