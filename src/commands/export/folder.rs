//! The folder that an export goes into. It keeps a record of what it wrote, and replaces or deletes nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use wobble::content::files::{Files, Folder, write_atomically};

use crate::commands::saved::read_result;

const RECORD: &str = "data/export.json";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Record {
    version: u32,
    /// Each path with the hash of what was written there.
    files: BTreeSet<(String, String)>,
}

pub struct Destination {
    root: PathBuf,
    earlier: Record,
}

impl Destination {
    /// Refuses all but a new folder, an empty one and an earlier export.
    pub fn open(root: &Path) -> Result<Self> {
        let is_export = root.join(RECORD).is_file();
        let is_free = root.read_dir().map_or(root.symlink_metadata().is_err(), |mut names| names.next().is_none());
        ensure!(
            is_export || is_free,
            "{}: this is neither empty nor an earlier export; choose a new folder",
            root.display()
        );
        let earlier = if is_export { read_result(&root.join(RECORD), VERSION)? } else { Record::default() };
        Ok(Self { root: root.into(), earlier })
    }

    /// Makes it hold the files under `stage`, in place of the earlier export's. Returns their size.
    pub fn fill(self, stage: &Path, programs: &[&str]) -> Result<u64> {
        let (stage, mut hashes, mut bytes) = (Folder::new(stage), BTreeMap::new(), 0);
        for path in paths_under(&stage, "") {
            let file = stage.read(&path)?;
            bytes += file.len() as u64;
            hashes.insert(path, blake3::hash(&file).to_string());
        }
        for (path, hash) in &hashes {
            let (place, found) = (self.root.join(path), self.hash_of(path));
            let is_ours =
                found.is_some_and(|found| found == *hash || self.earlier.files.contains(&(path.clone(), found)));
            ensure!(
                is_ours || place.symlink_metadata().is_err(),
                "{}: this is not what the last export wrote, so nothing was changed; move it away, or choose a new folder",
                place.display()
            );
        }
        let written: BTreeSet<_> = hashes.clone().into_iter().collect();
        // An export that is cut short still knows all its files, old and new.
        self.record(&written | &self.earlier.files)?;
        // The pack's meta file goes last, so that the folder plays the old game or the new one at any moment.
        let (meta, others): (Vec<_>, Vec<_>) = hashes.keys().partition(|path| path.ends_with("/meta.json"));
        for path in others.into_iter().chain(meta) {
            if self.hash_of(path).as_ref() != hashes.get(path) {
                self.write(path, &stage.read(path)?)?;
            }
        }
        programs.iter().try_for_each(|name| make_runnable(&self.root.join(name)))?;
        for (path, hash) in self.earlier.files.iter().filter(|(path, _)| !hashes.contains_key(path)) {
            if self.hash_of(path).as_ref() == Some(hash) {
                let place = self.root.join(path);
                fs::remove_file(&place).with_context(|| format!("{} cannot be deleted", place.display()))?;
            }
        }
        self.record(written)?;
        Ok(bytes)
    }

    /// The hash of the file at `path`, if there is one and the path stays inside the folder.
    fn hash_of(&self, path: &str) -> Option<String> {
        let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let bytes = is_inside.then(|| Folder::new(&self.root).bytes(path))?.ok()?;
        Some(blake3::hash(&bytes).to_string())
    }

    fn record(&self, files: BTreeSet<(String, String)>) -> Result<()> {
        self.write(RECORD, &serde_json::to_vec(&Record { version: VERSION, files })?)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let place = self.root.join(path);
        let made = place.parent().map_or(Ok(()), fs::create_dir_all);
        made.with_context(|| format!("{} cannot be written", place.display()))?;
        Ok(write_atomically(&place, bytes)?)
    }
}

fn paths_under(files: &dyn Files, folder: &str) -> Vec<String> {
    let paths = files.names(folder).into_iter().map(|name| format!("{folder}{name}"));
    paths.flat_map(|path| if path.ends_with('/') { paths_under(files, &path) } else { vec![path] }).collect()
}

/// Lets whoever can read the file run it.
#[cfg(unix)]
fn make_runnable(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    let runnable = fs::Permissions::from_mode(mode | (mode & 0o444) >> 2);
    fs::set_permissions(path, runnable).with_context(|| format!("{} cannot be made runnable", path.display()))
}

#[cfg(not(unix))]
fn make_runnable(_: &Path) -> Result<()> {
    Ok(())
}
