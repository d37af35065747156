//! One published state of a pack: where each file is, and what has to be downloaded with it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::format::{self, Blob, Catalog, Digest, Listing, Manifest, Meta, Needs};
use super::objects::{Objects, Reach};
use crate::files::MAX_FILE_BYTES;
use crate::sync::lock;

type Result<T> = std::result::Result<T, String>;

pub struct Edition {
    pub meta: Meta,
    pub manifest: Manifest,
    /// Every file, and the catalog that has it.
    pub paths: BTreeMap<String, Blob>,
    indexes: Mutex<BTreeMap<Blob, Arc<Index>>>,
}

/// A catalog that has been checked.
struct Index {
    places: BTreeMap<String, (Blob, Range<usize>)>,
    needs: BTreeMap<String, Needs>,
}

/// What some files need, with all that those need in turn.
#[derive(Default)]
struct Closure {
    bundles: BTreeSet<Blob>,
    optional: BTreeMap<String, BTreeSet<String>>,
    catalogs: BTreeSet<Blob>,
}

impl Edition {
    pub fn open(meta: Meta, objects: &Objects, reach: Reach) -> Result<Self> {
        meta.manifest.check_size(format::MAX_DOCUMENT_BYTES)?;
        let manifest: Manifest = meta.manifest.parse(&objects.read(&meta.manifest, reach)?)?;
        for document in manifest.catalogs.values().chain([&manifest.listing]) {
            document.check_size(format::MAX_DOCUMENT_BYTES)?;
        }
        if manifest.catalogs.values().map(|blob| blob.unpacked).sum::<u64>() > format::MAX_CATALOG_BYTES {
            return Err(format!("the catalogs are larger than the limit of {} MiB", format::MAX_CATALOG_BYTES >> 20));
        }
        let mut paths = BTreeMap::new();
        for (name, listed) in manifest.listing.parse::<Listing>(&objects.read(&manifest.listing, reach)?)? {
            let catalog =
                manifest.catalogs.get(&name).ok_or_else(|| format!("the manifest lacks the catalog {name:?}"))?;
            if let Some(path) = listed.iter().find(|path| !format::is_inside(path)) {
                return Err(format!("the pack has a file {path:?}, which would be outside it"));
            }
            paths.extend(listed.into_iter().map(|path| (path, *catalog)));
        }
        Ok(Self { meta, manifest, paths, indexes: Mutex::default() })
    }

    /// The manifest, the listing and the catalogs.
    pub fn documents(&self) -> impl Iterator<Item = Digest> {
        self.manifest.catalogs.values().chain([&self.meta.manifest, &self.manifest.listing]).map(|blob| blob.hash)
    }

    /// The bundle that holds `path`, and where in it.
    pub fn place(&self, path: &str, objects: &Objects, reach: Reach) -> Result<(Blob, Range<usize>)> {
        let index = self.index(self.catalog_of(path)?, objects, reach)?;
        index.places.get(path).cloned().ok_or_else(|| format!("{path:?} is not in its catalog"))
    }

    /// Makes sure that `paths` and all that they need are at hand, and returns the bundles.
    pub fn gather(&self, paths: &BTreeSet<String>, objects: &Objects, reach: Reach) -> Result<BTreeSet<Blob>> {
        let Closure { mut bundles, optional, mut catalogs } = self.close(paths.clone(), objects, reach)?;
        catalogs.extend(optional.keys().filter_map(|path| self.paths.get(path)));
        objects.fetch(&BTreeSet::new(), &catalogs, reach)?;
        let close = |path: &String| self.close([path.clone()].into(), objects, reach).ok();
        let extras: Vec<_> = optional.iter().map(|(path, stand_ins)| (close(path), stand_ins)).collect();
        let wanted =
            extras.iter().flat_map(|(extra, _)| extra).flat_map(|extra| extra.bundles.iter().copied()).collect();
        objects.fetch(&bundles, &wanted, reach)?;

        let mut instead = BTreeSet::new();
        for (extra, stand_ins) in extras {
            match extra.filter(|extra| extra.bundles.iter().all(|blob| objects.has(blob))) {
                Some(extra) => bundles.extend(extra.bundles),
                None => instead.extend(stand_ins.iter().cloned()),
            }
        }
        let instead = self.close(instead, objects, reach)?.bundles;
        objects.fetch(&instead, &BTreeSet::new(), reach)?;
        bundles.extend(instead);
        Ok(bundles)
    }

    /// Follows `required` from `paths`, a round at a time, so that each round's catalogs download together.
    fn close(&self, mut paths: BTreeSet<String>, objects: &Objects, reach: Reach) -> Result<Closure> {
        let (mut closure, mut seen) = (Closure::default(), paths.clone());
        while !paths.is_empty() {
            let mut catalogs =
                paths.iter().map(|path| self.catalog_of(path).copied()).collect::<Result<BTreeSet<_>>>()?;
            catalogs.retain(|catalog| !lock(&self.indexes).contains_key(catalog));
            objects.fetch(&catalogs, &BTreeSet::new(), reach)?;
            for path in std::mem::take(&mut paths) {
                closure.bundles.insert(self.place(&path, objects, reach)?.0);
                let index = self.index(self.catalog_of(&path)?, objects, reach)?;
                let Some(needs) = index.needs.get(&path) else { continue };
                paths.extend(needs.required.iter().filter(|&path| seen.insert(path.clone())).cloned());
                for (path, stand_ins) in &needs.optional {
                    closure.optional.entry(path.clone()).or_default().extend(stand_ins.iter().cloned());
                }
                closure.catalogs.extend(needs.catalogs.iter().filter_map(|name| self.manifest.catalogs.get(name)));
            }
        }
        Ok(closure)
    }

    fn catalog_of(&self, path: &str) -> Result<&Blob> {
        self.paths.get(path).ok_or_else(|| format!("the pack needs {path:?} and does not have it"))
    }

    fn index(&self, blob: &Blob, objects: &Objects, reach: Reach) -> Result<Arc<Index>> {
        if let Some(index) = lock(&self.indexes).get(blob) {
            return Ok(index.clone());
        }
        let Catalog { bundles, needs } = blob.parse(&objects.read(blob, reach)?)?;
        let mut places = BTreeMap::new();
        for bundle in bundles {
            bundle.blob.check_size(MAX_FILE_BYTES)?;
            let mut start = 0_u64;
            for (path, size) in bundle.files {
                let end = start.checked_add(size).filter(|&end| end <= bundle.blob.unpacked);
                let end = end.ok_or_else(|| format!("{path:?} runs past the end of its bundle"))?;
                places.insert(path, (bundle.blob, start as usize..end as usize));
                start = end;
            }
        }
        Ok(lock(&self.indexes).entry(*blob).or_insert(Arc::new(Index { places, needs })).clone())
    }
}
