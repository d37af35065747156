//! A game's files: its manifest, its prefabs and the loader that everything else comes through.

use std::sync::Arc;

use wobble_content::files::Files;
use wobble_content::load::{Handle, Loader, Request, Source};
use wobble_content::manifest::{self, Manifest};
use wobble_content::scene::{self, problem_in};
use wobble_content::{Error, Result};
use wobble_core::data::{Mention, Mismatch};
use wobble_core::world::{Library, Prefab, Problem, Registry, Scene};

use super::Options;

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
        scene::read(source, &self.0)
    }
}

pub(crate) struct Project {
    pub loader: Loader,
    #[expect(dead_code, reason = "it keeps the file loaded")]
    pub handle: Handle<LoadManifest>,
    pub manifest: Arc<Manifest>,
    pub library: Arc<Library>,
    /// The rules of the whole game.
    pub rules: Arc<Prefab>,
    /// What is wrong with the prefabs and those rules.
    pub errors: Vec<Error>,
}

impl Project {
    pub fn open(files: Arc<dyn Files>, options: &Options) -> Result<Self> {
        let mut loader = Loader::new(files, options.cache.clone());
        let handle = loader.load(LoadManifest(options.scene.clone()));
        let manifest = handle.wait()?;
        let (library, rules, problems) = compile(&manifest, options.registry.clone());
        let errors = problems.iter().map(|problem| problem_in(&**loader.files(), problem)).collect();
        Ok(Self { loader, handle, manifest, library, rules, errors })
    }

    pub fn files(&self) -> &dyn Files {
        &**self.loader.files()
    }

    pub fn first_scene(&self) -> Result<String> {
        let line = self.manifest.mentions.iter().find(|mention| mention.name == *self.manifest.scene).map_or(0, |mention| mention.line);
        let fail = |message| scene::located(self.files().label(manifest::FILE), Mismatch::new(line, message));
        self.locate("", &self.manifest.scene).map_err(fail)
    }

    /// The path of a file that is named while `scene` plays: from the game's folder, or else beside the scene.
    pub fn locate(&self, scene: &str, name: &str) -> std::result::Result<String, String> {
        let files = self.files();
        // A sky's `*` stands for any of its faces.
        let faces = if name.contains('*') { &["px", "right"][..] } else { &[""] };
        let found = ["", scene].into_iter().flat_map(|from| faces.iter().map(move |face| (from, face))).find_map(|(from, face)| {
            let path = files.find(from, &name.replace('*', face)).ok()?;
            let pattern = path.to_ascii_lowercase().rfind(face).filter(|_| !face.is_empty());
            Some(pattern.map_or(path.clone(), |at| format!("{}*{}", &path[..at], &path[at + face.len()..])))
        });
        found.ok_or_else(|| {
            let cause = files.find("", name).err().map(|error| error.message).unwrap_or_default();
            let folder = wobble_content::files::parent(name);
            let known: Vec<_> = files.names(folder).iter().map(|own| format!("{folder}/{own}")).collect();
            match wobble_core::names::nearest(name, known.iter().map(|path| path.trim_start_matches('/'))) {
                Some(nearest) => format!("{cause}; did you mean `{nearest}`?"),
                None => cause,
            }
        })
    }

    /// An error at the place where `file` mentions something.
    pub fn error_at(&self, file: &str, mention: &Mention, message: String) -> Error {
        scene::located(self.files().label(file), Mismatch::new(mention.line, message))
    }
}

pub(crate) fn compile(manifest: &Manifest, registry: Registry) -> (Arc<Library>, Arc<Prefab>, Vec<Problem>) {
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
