//! Lets a conversation start at any label. brink lists a choice only by its place, as `knot.c-0`, and nothing inside one.

use std::hash::{DefaultHasher, Hash, Hasher};

use brink_format::{AddressPath, DefinitionId, DefinitionTag, NameId, StoryData};
use rustc_hash::FxHashSet;

use super::sources::Sources;

/// Whether brink made up the last part of `path`. No name in Ink has a hyphen.
pub fn is_internal(path: &str) -> bool {
    path.contains('-')
}

/// Gives each labelled choice and gather the path that a divert to it has, while there is room for names.
pub fn add_paths(data: &mut StoryData, sources: &Sources) {
    let mut unnamed: FxHashSet<_> = data.containers.iter().map(|container| container.id).collect();
    for address in &data.address_paths {
        if data.name_table.get(usize::from(address.path.0)).is_some_and(|path| !is_internal(path)) {
            unnamed.remove(&address.target);
        }
    }
    for label in sources.files.values().flat_map(|source| labels(&source.text)) {
        let target = id_of(&label);
        if let (true, Ok(index)) = (unnamed.remove(&target), data.name_table.len().try_into()) {
            data.address_paths.push(AddressPath { path: NameId(index), target });
            data.name_table.push(label);
        }
    }
}

/// The whole path of each `(label)` that begins a line of `text`. Prose in brackets gets in too, and matches nothing.
fn labels(text: &str) -> Vec<String> {
    let (mut knot, mut stitch, mut labels) = (None, None, Vec::new());
    for line in text.lines().map(str::trim_start) {
        let title = || line.split(['=', '(', ' ', '\t']).find(|word| !word.is_empty());
        if line.starts_with("==") {
            (knot, stitch) = (title(), None);
        } else if line.starts_with('=') {
            stitch = title();
        } else if let Some(rest) = line.trim_start_matches(['-', '*', '+', ' ', '\t']).strip_prefix('(') {
            let parts = [knot, stitch, rest.split(')').next().map(str::trim)];
            labels.push(parts.into_iter().flatten().collect::<Vec<_>>().join("."));
        }
    }
    labels
}

/// The id that brink gives to what is at `path`.
fn id_of(path: &str) -> DefinitionId {
    let mut hasher = DefaultHasher::new();
    (DefinitionTag::Address, path).hash(&mut hasher);
    DefinitionId::new(DefinitionTag::Address, hasher.finish())
}
