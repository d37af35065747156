//! Where things stand in a scene's text. TOML and JSON are read alike, and each is written in the layout that suits it.

use std::collections::BTreeMap;

use serde::Serialize;
use wobble_core::data::{Data, Kind, Mismatch, Table};
use wobble_core::names;
use wobble_core::world::{Place, Scene, SceneEntity};

use super::VERSION;
use super::text::{toml_key, toml_value};

/// The keys of the top level that are not components of the scene itself.
const TOP_KEYS: [&str; 3] = ["version", "entity", "entities"];
/// The keys of an entity that are not components.
const ENTITY_KEYS: [&str; 8] = ["name", "tag", "parent", "position", "rotation", "scale", "transform", "components"];

/// Refuses a version that this release does not know.
pub(super) fn check_version(version: u32, line: u32) -> Result<(), Mismatch> {
    match version {
        VERSION => Ok(()),
        0 => Err(Mismatch::new(line, "there is no version 0")),
        _ => Err(Mismatch::new(
            line,
            format!("the file is version {version}, newer than the {VERSION} that this Wobble reads"),
        )),
    }
}

pub(super) fn scene(data: &Data) -> Result<Scene, Mismatch> {
    if !matches!(data.kind, Kind::Table(_)) {
        return Err(Mismatch::new(data.line, "a scene is an object with `version` and `entities`"));
    }
    if let Some(version) = data.get("version") {
        check_version(version.read().map_err(|error| error.within("version"))?, version.line)?;
    }
    let listed = ["entity", "entities"].into_iter().filter_map(|key| data.get(key)).flat_map(Data::items);
    let (mut entities, parents): (Vec<_>, Vec<_>) = listed.map(entity).collect::<Result<_, _>>()?;
    let own: Table = data.fields().iter().filter(|(key, _)| !TOP_KEYS.contains(&key.as_str())).cloned().collect();
    let shift = usize::from(!own.is_empty());
    if !own.is_empty() {
        entities.insert(
            0,
            SceneEntity { name: Scene::SETTINGS.to_owned(), components: own, line: 1, ..SceneEntity::default() },
        );
    }
    let named = entities.iter().enumerate().filter(|(_, entity)| !entity.name.is_empty());
    let named: BTreeMap<_, _> = named.map(|(index, entity)| (entity.name.clone(), index)).collect();
    for (entity, parent) in entities[shift..].iter_mut().zip(parents) {
        let Some(parent) = parent.filter(|parent| parent.kind != Kind::Null) else { continue };
        let unknown =
            |name| Mismatch::new(parent.line, names::unknown("parent", name, named.keys().map(String::as_str)));
        entity.parent = Some(match parent.as_text() {
            Some(name) => *named.get(name).ok_or_else(|| unknown(name))?,
            None => parent.read::<u32>().map_err(|error| error.within("parent"))? as usize + shift,
        });
    }
    Ok(Scene { entities })
}

fn entity(data: &Data) -> Result<(SceneEntity, Option<&Data>), Mismatch> {
    if !matches!(data.kind, Kind::Table(_)) {
        return Err(Mismatch::new(data.line, "an entity is a table of its components"));
    }
    let mut entity = SceneEntity { line: data.line, ..SceneEntity::default() };
    if let Some(transform) = data.get("transform") {
        entity.transform = transform.read().map_err(|error| error.within("transform"))?;
    }
    for (key, value) in data.fields() {
        let null = value.kind == Kind::Null;
        let mut read = || {
            match key.as_str() {
                "parent" | "transform" => {}
                "name" | "tag" | "components" if null => {}
                "name" => entity.name = value.read()?,
                "tag" => entity.tag = value.read()?,
                "position" | "rotation" | "scale" => entity.transform.read_field(key, value)?,
                "components" if !matches!(value.kind, Kind::Table(_)) => {
                    return Err(Mismatch::new(value.line, "expected a table"));
                }
                "components" => entity.components.extend_from_slice(value.fields()),
                _ if data.get("components").is_some_and(|table| table.get(key).is_some()) => {
                    return Err(Mismatch::new(value.line, "it is in `components` too"));
                }
                _ => entity.components.push((key.clone(), value.clone())),
            }
            Ok(())
        };
        read().map_err(|error: Mismatch| error.within(key))?;
    }
    Ok((entity, data.get("parent")))
}

pub(super) fn json(scene: &Scene) -> Result<String, String> {
    #[derive(Serialize)]
    struct Written<'a> {
        #[serde(skip_serializing_if = "str::is_empty")]
        name: &'a str,
        transform: Place,
        tag: Option<&'a str>,
        parent: Option<usize>,
        components: Data,
    }
    let lines = scene.entities.iter().map(|SceneEntity { name, tag, parent, transform, components, .. }| {
        let (tag, components) =
            (Some(tag.as_str()).filter(|tag| !tag.is_empty()), Kind::Table(components.clone()).into());
        serde_json::to_string(&Written { name, transform: *transform, tag, parent: *parent, components })
    });
    let lines: Vec<_> = lines.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    Ok(format!("{{\"version\":{VERSION},\"entities\":[\n{}\n]}}\n", lines.join(",\n")))
}

pub(super) fn toml(scene: &Scene) -> Result<String, String> {
    let mut out = format!("version = {VERSION}\n");
    let is_settings = |entity: &&SceneEntity| {
        let plain = SceneEntity {
            name: Scene::SETTINGS.to_owned(),
            components: entity.components.clone(),
            ..SceneEntity::default()
        };
        **entity == plain
            && !plain.components.is_empty()
            && plain.components.iter().all(|(key, _)| !TOP_KEYS.contains(&&**key))
    };
    let settings = scene.entities.first().filter(is_settings);
    settings.iter().try_for_each(|settings| section(&settings.components, "", &mut out))?;
    let shift = usize::from(settings.is_some());
    for entity in &scene.entities[shift..] {
        let texts = [("name", &entity.name), ("tag", &entity.tag)].into_iter().filter(|(_, text)| !text.is_empty());
        let mut fields: Table = texts.map(|(key, text)| (key.to_owned(), Data::text(text))).collect();
        if let Some(parent) = entity.parent {
            let name = scene.entities.get(parent).map(|parent| &parent.name).filter(|name| !name.is_empty());
            fields.push((
                "parent".to_owned(),
                name.map_or_else(|| Kind::Int((parent - shift) as i128).into(), Data::text),
            ));
        }
        let [place, usual] =
            [entity.transform, Place::default()].map(|place| Data::written(&place).unwrap_or_default());
        fields.extend(place.fields().iter().filter(|field| !usual.fields().contains(field)).cloned());
        if entity.components.iter().any(|(key, _)| ENTITY_KEYS.contains(&key.as_str())) {
            fields.push(("components".to_owned(), Kind::Table(entity.components.clone()).into()));
        } else {
            fields.extend_from_slice(&entity.components);
        }
        out.push_str("\n[[entity]]\n");
        section(&fields, "entity.", &mut out)?;
    }
    Ok(out)
}

/// Writes `key = value` lines. Lists of tables at the end, such as rules, get headings, which keeps the order.
fn section(fields: &[(String, Data)], prefix: &str, out: &mut String) -> Result<(), String> {
    let is_table = |item: &Data| matches!(item.kind, Kind::Table(_));
    let is_rows =
        |data: &Data| matches!(&data.kind, Kind::List(items) if !items.is_empty() && items.iter().all(is_table));
    let (inline, headed) =
        fields.split_at(fields.iter().rposition(|(_, data)| !is_rows(data)).map_or(0, |last| last + 1));
    for (key, value) in inline {
        out.push_str(&format!("{} = ", toml_key(key)));
        toml_value(value, out)?;
        out.push('\n');
    }
    for (key, rows) in headed {
        let path = format!("{prefix}{}", toml_key(key));
        for row in rows.items() {
            out.push_str(&format!("\n[[{path}]]\n"));
            section(row.fields(), &format!("{path}."), out)?;
        }
    }
    Ok(())
}
