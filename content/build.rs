//! Fingerprints the importers, so that the cache never serves what another version of them made.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn main() {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    // A published package has no neighbours, and its version speaks for them.
    for path in ["src", "../core/src", "../Cargo.lock"].map(Path::new).into_iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        hash_tree(path, &mut hasher);
    }
    println!("cargo::rustc-env=WOBBLE_IMPORTER={:016x}", hasher.finish());
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) {
    let mut children: Vec<_> = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    children.sort();
    children.iter().for_each(|child| hash_tree(child, hasher));
    std::fs::read(path).ok().hash(hasher);
}
