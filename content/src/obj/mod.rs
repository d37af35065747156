//! Wavefront OBJ files and their MTL libraries.

mod build;
mod mtl;
mod parse;
mod polygon;
#[cfg(test)]
mod tests;
mod words;

use wobble_core::model::{Model, Node};

use crate::Result;
use crate::files::Files;
use crate::import::{Facts, Fit, ImportOptions, Imported};

/// Reads the OBJ file at `path` as one node with a part for each material.
pub(crate) fn read(files: &dyn Files, path: &str, options: &ImportOptions) -> Result<Imported> {
    let label = files.label(path);
    // Decoding in place and dropping the bytes at once keeps the peak of memory low.
    let mut obj = parse::parse(&label, &encoding_rs::UTF_8.decode(&files.read(path)?).0)?;
    let bounds = obj.check(&label)?;
    let mut warnings = std::mem::take(&mut obj.warnings);
    let (looks, textures) = mtl::resolve(files, path, &obj, options, &mut warnings)?;
    let fit = Fit::choose(bounds, options);
    let (geometry, parts) = build::build(&label, &obj, &looks, &fit)?;
    let materials = obj.materials.into_iter().zip(looks).map(|((name, _), look)| (name, look.material)).collect();
    let facts = Facts { triangles: obj.triangles, bounds, ..Facts::default() };
    let nodes = vec![Node { parts, ..Node::default() }];
    Ok(Imported {
        model: Model { geometry, materials, textures, nodes, ..Model::default() },
        facts,
        fit,
        warnings,
        images: Vec::new(),
    })
}
