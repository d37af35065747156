//! Times the import and the bake of each level named on the command line, without the cache.

use std::time::Instant;

use wobble_content::files::Folder;
use wobble_content::import::{ImportOptions, import};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{:<24} {:>9} {:>9} {:>9} {:>9}  hash", "file", "drawn", "colliding", "unbaked", "baked");
    for file in std::env::args_os().skip(1) {
        let (folder, path) = Folder::holding(file.as_ref())?;
        let timed = |bake| {
            let (start, options) = (Instant::now(), ImportOptions { level: true, bake, ..ImportOptions::default() });
            import(&folder, &path, &options, &|_, _, _| {}).map(|imported| (imported.model, start.elapsed()))
        };
        let ((_, unbaked), (model, baked)) = (timed(false)?, timed(true)?);
        let (mut drawn, mut colliding) = (0, 0);
        for part in model.nodes.iter().flat_map(|node| &node.parts) {
            let triangles = model.geometry[part.geometry as usize].triangles.len();
            drawn += if part.surface.is_drawn() { triangles } else { 0 };
            colliding += if part.surface.collides() { triangles } else { 0 };
        }
        let hash = blake3::hash(&postcard::to_stdvec(&model)?);
        println!("{path:<24} {drawn:>9} {colliding:>9} {unbaked:>9.2?} {baked:>9.2?}  {:.12}", hash.to_hex());
    }
    Ok(())
}
