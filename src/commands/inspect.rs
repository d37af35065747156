use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};
use wobble::asset::Define;
use wobble::content::files::{Files, Folder};
use wobble::content::import::{ImportOptions, Imported, import};
use wobble::content::kind::Kind;
use wobble::content::material::{LoadedMaterial, define_name};
use wobble::content::sheet::LoadedSheet;
use wobble::content::sound::Sound;
use wobble::content::{self, Error, images};

use super::Outcome;
use super::look::Import;
use super::options::Shared;
use super::terminal::{progress, warn};

/// Print the facts and problems of a file
#[derive(Args)]
pub struct Inspect {
    /// A model, map, image, sprite sheet, material, sound or scene
    file: PathBuf,
    #[command(flatten)]
    import: Import,
}

/// Named facts, in the order in which they are printed, and warnings.
type Report = (Vec<(&'static str, Value)>, Vec<Error>);

impl Inspect {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        let (folder, path) = Folder::holding(&self.file)?;
        let (facts, warnings) = match Kind::of(&folder, &path)? {
            Kind::Image => image(&folder, &path)?,
            Kind::Sheet => sheet(&folder, &path)?,
            Kind::Material => material(&folder, &path)?,
            Kind::Scene => scene(&folder, &path)?,
            _ if Sound::is_named(&path) => sound(&Sound::load(&folder, &path)?),
            _ => {
                let options = ImportOptions { fit: true, bake: false, ..self.import.options() };
                model(import(&folder, &path, &options, &progress())?)
            }
        };
        warn(&warnings);
        let facts = facts.into_iter().filter(|(_, value)| !value.is_null());
        if shared.json {
            let warnings = ("warnings", warnings.iter().map(Error::to_string).collect());
            super::print(format!("{:#}", facts.chain([warnings]).collect::<Value>()))?;
        } else {
            let lines = facts.map(|(name, value)| (name, plain(&value))).filter(|(_, text)| !text.is_empty());
            super::print(lines.map(|(name, text)| format!("{name:<16}{text}")).collect::<Vec<_>>().join("\n"))?;
        }
        Ok(Outcome::Success)
    }
}

fn scene(files: &dyn Files, path: &str) -> Result<Report> {
    if path.eq_ignore_ascii_case(content::manifest::FILE) {
        let game = content::manifest::Manifest::read(files)?;
        let facts = vec![("kind", json!("game")), ("title", json!(game.title)), ("scene", json!(game.scene))];
        return Ok((facts, Vec::new()));
    }
    let entities = content::scene::read(files, path)?.entities;
    let names = entities.iter().flat_map(|entity| &entity.components).map(|(name, _)| name);
    let names: std::collections::BTreeSet<_> = names.collect();
    Ok((vec![("kind", json!("scene")), ("entities", json!(entities.len())), ("components", json!(names))], Vec::new()))
}

fn image(files: &dyn Files, path: &str) -> Result<Report> {
    let texture = images::read(files, path)?;
    let facts = vec![
        ("kind", json!("image")),
        ("width", json!(texture.width())),
        ("height", json!(texture.height())),
        ("opaque", json!(texture.is_opaque())),
    ];
    Ok((facts, Vec::new()))
}

fn sound(sound: &Sound) -> Report {
    let facts = vec![
        ("kind", json!("audio")),
        ("rate", json!(sound.rate())),
        ("channels", json!(sound.channels())),
        ("frames", json!(sound.frames())),
        ("seconds", json!((sound.frames() as f64 * 1000.0 / f64::from(sound.rate())).round() / 1000.0)),
    ];
    (facts, Vec::new())
}

fn sheet(files: &dyn Files, path: &str) -> Result<Report> {
    let LoadedSheet { sheet, texture, warnings } = content::sheet::read(files, path)?;
    let facts = vec![
        ("kind", json!("sheet")),
        ("width", json!(texture.width())),
        ("height", json!(texture.height())),
        ("frames", json!(sheet.frames.len())),
        ("rotated", json!(sheet.frames.iter().filter(|frame| frame.rect.turned).count())),
        ("frame_names", sheet.frames.iter().map(|frame| frame.name.as_str()).collect()),
        ("clips", sheet.clips.iter().map(|clip| clip.name.as_str()).collect()),
        ("milliseconds", sheet.clips.iter().map(|clip| clip.milliseconds()).collect()),
    ];
    Ok((facts, warnings))
}

fn material(files: &dyn Files, path: &str) -> Result<Report> {
    let LoadedMaterial { material, textures, warnings } = content::material::read(files, path)?;
    let facts = vec![
        ("kind", json!("material")),
        ("defines", Define::ALL.into_iter().filter(|&define| material.defines.has(define)).map(define_name).collect()),
        ("textures", textures.iter().map(|texture| format!("{}x{}", texture.width(), texture.height())).collect()),
        ("semantics", material.bindings.iter().map(|binding| binding.name.as_str()).collect()),
    ];
    Ok((facts, warnings))
}

fn model(Imported { model, facts, warnings, .. }: Imported) -> Report {
    let parts = model.nodes.iter().flat_map(|node| &node.parts).filter(|part| part.surface.is_drawn());
    let drawn: usize = parts.map(|part| model.geometry[part.geometry as usize].triangles.len()).sum();
    let textures = model.textures.iter().map(|texture| format!("{}x{}", texture.width(), texture.height()));
    let facts = vec![
        ("kind", json!(if facts.brushes.is_some() { "map" } else { "mesh" })),
        ("triangles", json!(facts.triangles)),
        ("triangles_drawn", json!(drawn)),
        ("bbox_min", json!(facts.bounds.map(|[min, _]| min))),
        ("bbox_max", json!(facts.bounds.map(|[_, max]| max))),
        ("entities", json!(facts.entities)),
        ("brushes", json!(facts.brushes)),
        ("nodes", json!(model.nodes.len())),
        ("lights", json!(model.nodes.iter().filter(|node| node.light.is_some()).count())),
        ("cameras", json!(model.nodes.iter().filter(|node| node.camera.is_some()).count())),
        ("materials", model.materials.iter().map(|(name, _)| name.as_str()).collect()),
        ("textures", textures.collect()),
        ("joints_per_skin", model.skins.iter().map(|skin| skin.joints.len()).collect()),
        ("animations", model.clips.iter().map(|clip| clip.name.as_str()).collect()),
        ("seconds", model.clips.iter().map(|clip| json!(clip.duration)).collect()),
    ];
    (facts, warnings)
}

/// A fact as people read it. Control characters in names are escaped, so they cannot steer the terminal.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) if !text.contains(char::is_control) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
