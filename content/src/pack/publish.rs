//! Writes a pack.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::format::{self, Blob, Bundle, Catalog, Digest, Listing, META, Manifest, Meta, Needs, OBJECTS};
use crate::files::{Files, MAX_FILE_BYTES, write_atomically};
use crate::{Error, Result};

/// The catalog of the files that several catalogs' units use.
const SHARED: &str = "shared";
/// From this size, a file of a unit that may be split has a bundle of its own.
const LARGE_FILE: usize = 32 << 10;

/// What goes into a pack.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Each thing that is loaded as a whole, by the path of its main file.
    pub units: BTreeMap<String, Unit>,
    /// The units that are downloaded before the game starts.
    pub boot: BTreeSet<String>,
    /// The units that are scenes. An update keeps playable those that were.
    pub scenes: BTreeSet<String>,
}

/// A scene, a stage, a visual or a lone file.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// The catalog that lists it.
    pub catalog: String,
    /// The other files that loading it reads.
    pub files: BTreeSet<String>,
    /// The other units that it uses.
    pub needs: Needs,
    /// Gives its large files bundles of their own, so that a change to one does not send the others again.
    pub split: bool,
}

/// Which files share a bundle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grouping {
    /// Those that the same units use: one bundle for each visual, and what visuals share in bundles of its own.
    #[default]
    Visual,
    /// Those of the same catalog: few requests, and large updates.
    Catalog,
}

/// What [`publish`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Published {
    /// The manifest's hash, which names this edition of the game.
    pub edition: String,
    /// Files of the game.
    pub files: usize,
    /// Bundles.
    pub bundles: usize,
    /// Catalogs.
    pub catalogs: usize,
    /// The size of the game's files.
    pub source_bytes: u64,
    /// The size of this edition's objects.
    pub bytes: u64,
    /// The size of those that the folder did not have yet.
    pub new_bytes: u64,
    /// Objects of earlier editions that were deleted.
    pub pruned: usize,
}

/// Writes the pack of `plan` into `folder`. The meta file changes last and in one step, and earlier editions' objects
/// stay unless `prune` is set, so a client that is reading the folder meanwhile is not disturbed.
pub fn publish(files: &dyn Files, plan: &Plan, grouping: Grouping, folder: &Path, prune: bool) -> Result<Published> {
    let groups = group(files, plan, grouping)?;
    let site = Site::open(folder)?;
    let written = groups.par_iter().map(|group| site.write_group(files, group)).collect::<Result<Vec<_>>>()?;

    let (mut catalogs, mut listing) = (BTreeMap::<&str, Catalog>::new(), Listing::new());
    let (mut report, mut objects) = (Published::default(), Vec::new());
    for (group, bundles) in groups.iter().zip(written) {
        let catalog = catalogs.entry(group.catalog).or_default();
        for &path in &group.paths {
            listing.entry(group.catalog.into()).or_default().insert(path.into());
            let Some(unit) = plan.units.get(path) else { continue };
            let mut needs = unit.needs.clone();
            // What shares its bundle comes with it anyway.
            needs.required.extend(unit.files.iter().filter(|file| unit.split || !group.holds(file)).cloned());
            if needs != Needs::default() {
                catalog.needs.insert(path.into(), needs);
            }
        }
        for (bundle, new) in bundles {
            report.files += bundle.files.len();
            report.bundles += 1;
            report.source_bytes += bundle.blob.unpacked;
            objects.push((bundle.blob, new));
            catalog.bundles.push(bundle);
        }
    }
    let mut write = |json: serde_json::Result<Vec<u8>>| {
        let json = json.map_err(|error| site.error(error))?;
        site.write(&json, format::MAX_DOCUMENT_BYTES).inspect(|object| objects.push(*object)).map(|object| object.0)
    };
    let named = catalogs.iter().map(|(&name, catalog)| Ok((name.into(), write(serde_json::to_vec(catalog))?)));
    let catalogs: BTreeMap<_, _> = named.collect::<Result<_>>()?;
    report.catalogs = catalogs.len();
    let listing = write(serde_json::to_vec(&listing))?;
    let manifest = Manifest { listing, catalogs, boot: plan.boot.clone(), scenes: plan.scenes.clone() };
    let meta = Meta { version: format::VERSION, manifest: write(serde_json::to_vec(&manifest))? };
    write_atomically(&folder.join(META), &serde_json::to_vec(&meta).map_err(|error| site.error(error))?)?;

    let mut sizes = BTreeMap::<Digest, (u64, bool)>::new();
    objects.iter().for_each(|(blob, new)| sizes.entry(blob.hash).or_insert((blob.size, false)).1 |= new);
    report.edition = meta.manifest.hash.to_string();
    report.bytes = sizes.values().map(|(size, _)| size).sum();
    report.new_bytes = sizes.values().filter(|(_, new)| *new).map(|(size, _)| size).sum();
    report.pruned = if prune { site.prune(|hash| sizes.contains_key(hash)) } else { 0 };
    Ok(report)
}

/// Files that belong together, sorted.
struct Group<'a> {
    catalog: &'a str,
    paths: Vec<&'a str>,
    split: bool,
}

impl Group<'_> {
    fn holds(&self, path: &str) -> bool {
        !self.split && self.paths.binary_search(&path).is_ok()
    }
}

fn group<'a>(files: &dyn Files, plan: &'a Plan, grouping: Grouping) -> Result<Vec<Group<'a>>> {
    let mut users = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (root, unit) in &plan.units {
        for path in unit.files.iter().chain([root]) {
            if !format::is_inside(path) {
                let message = format!("`{path}` is outside the game's folder, so it cannot be packed; move it inside");
                return Err(Error::new(files.label(root), message));
            }
            users.entry(path).or_default().insert(root);
        }
    }
    let mut groups = BTreeMap::<(&str, BTreeSet<&str>), Group>::new();
    for (path, users) in users {
        let catalogs: BTreeSet<_> = users.iter().map(|&root| plan.units[root].catalog.as_str()).collect();
        let catalog = catalogs.first().filter(|_| catalogs.len() == 1).map_or(SHARED, |only| only);
        let split = grouping == Grouping::Visual && users.iter().all(|&root| plan.units[root].split);
        let key = (catalog, if grouping == Grouping::Visual { users } else { BTreeSet::new() });
        groups.entry(key).or_insert(Group { catalog, paths: Vec::new(), split }).paths.push(path);
    }
    Ok(groups.into_values().collect())
}

/// The folder that is being written.
struct Site<'a>(&'a Path);

impl<'a> Site<'a> {
    fn open(folder: &'a Path) -> Result<Self> {
        let site = Self(folder);
        if folder.join(META).exists() && !super::is_pack(folder) {
            return Err(site.error(format!("it has a `{META}` that is not a pack's; choose another folder")));
        }
        fs::create_dir_all(folder.join(OBJECTS)).map_err(|error| site.error(format!("cannot be written: {error}")))?;
        Ok(site)
    }

    /// Returns each bundle and whether it is new.
    fn write_group(&self, files: &dyn Files, group: &Group) -> Result<Vec<(Bundle, bool)>> {
        let write =
            |files, bytes: &[u8]| self.write(bytes, MAX_FILE_BYTES).map(|(blob, new)| (Bundle { blob, files }, new));
        let (mut bundles, mut rest, mut rest_bytes) = (Vec::new(), Vec::new(), Vec::new());
        for &path in &group.paths {
            let bytes = files.read(path)?;
            let file = (path.to_owned(), bytes.len() as u64);
            if group.split && bytes.len() >= LARGE_FILE {
                bundles.push(write(vec![file], &bytes)?);
            } else {
                rest.push(file);
                rest_bytes.extend(bytes);
            }
        }
        if !rest.is_empty() {
            bundles.push(write(rest, &rest_bytes)?);
        }
        Ok(bundles)
    }

    /// An object that is there already is left alone, so that tools which upload by date skip it.
    fn write(&self, bytes: &[u8], limit: u64) -> Result<(Blob, bool)> {
        let (blob, stored) = Blob::pack(bytes);
        blob.check_size(limit).map_err(|reason| self.error(reason))?;
        let path = self.0.join(blob.path());
        let new = !(path.is_file() && fs::read(&path).is_ok_and(|old| old == stored));
        if new {
            write_atomically(&path, &stored)?;
        }
        Ok((blob, new))
    }

    fn prune(&self, used: impl Fn(&Digest) -> bool) -> usize {
        let objects = self.0.join(OBJECTS).read_dir().into_iter().flatten().flatten();
        let hash = |entry: &fs::DirEntry| Digest::try_from(entry.file_name().into_string().ok()?).ok();
        let unused = objects.filter(|entry| hash(entry).is_some_and(|hash| !used(&hash)));
        unused.filter(|entry| fs::remove_file(entry.path()).is_ok()).count()
    }

    fn error(&self, reason: impl std::fmt::Display) -> Error {
        Error::new(self.0.display().to_string(), reason)
    }
}
