//! Placement by key. A stage says what stands where; a [`Catalog`] turns its keys into prefabs; a [`Cast`] is both,
//! loaded for one scene. `docs/packs.md` is the reference for authors.

mod cast;
mod catalog;
mod stage;

#[cfg(test)]
mod tests;

use wobble_core::data::{Kind, Mismatch, Table};

pub use cast::{Cast, LoadVisual, Look};
pub use catalog::{
    Address, BASE_PACK, CATALOG, Catalog, DEFINITIONS, Definition, INDEX, LoadCatalog, Policy, SceneCatalog,
};
pub use stage::{LoadStage, Placement, Stage};

use crate::Result;
use crate::files::Files;
use crate::scene::{Format, located, parse_json, parse_toml};

/// The name of the catalog in a published game that lists the visuals of `pack`.
pub fn pack_catalog(pack: &str) -> String {
    format!("pack {pack}")
}

/// The top level of a TOML or JSON file, without its `version`.
fn read_table(files: &dyn Files, path: &str) -> Result<Table> {
    let parse = if Format::of(path) == Some(Format::Json) { parse_json } else { parse_toml };
    let fail = |mismatch| located(files.label(path), mismatch);
    let Kind::Table(mut table) = parse(&files.read_text(path)?).map_err(fail)?.kind else {
        return Err(fail(Mismatch::new(1, "the file must hold an object")));
    };
    let version = table.iter().position(|(key, _)| key == "version").map(|index| table.remove(index).1);
    match version.filter(|version| version.kind != Kind::Int(1)) {
        Some(other) => Err(fail(Mismatch::new(other.line, format!("this Wobble reads version 1, not {other}")))),
        None => Ok(table),
    }
}
