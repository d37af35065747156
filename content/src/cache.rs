//! Imported and baked results on disk, by the hash of what they were made from.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::Files;
use crate::import::{ImportOptions, Imported, Progress, import};
use crate::listings::Listed;
use crate::sync::lock;
use crate::trace::{Question, Recorder, Trace};
use crate::{Result, shelf};

/// A folder for results that are slow to make. It never fails: what cannot be read or written is only a miss.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// Another cache's folder, which is only read.
    shipped: Option<PathBuf>,
    limit: u64,
    /// The bytes of results, once they have been counted.
    used: Arc<Mutex<Option<u64>>>,
}

impl Cache {
    /// The bytes that results may take, and downloads as many again.
    pub const DEFAULT_LIMIT: u64 = 1 << 30;

    /// A cache that keeps nothing.
    pub fn none() -> Self {
        Self { folder: None, shipped: None, limit: Self::DEFAULT_LIMIT, used: Arc::default() }
    }

    /// A cache in `folder`, which is made when it is first needed.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::none() }
    }

    /// The user's cache: `wobble` in the platform's cache folder, or the folder that `WOBBLE_CACHE` names, or none if
    /// that is `off`. `WOBBLE_CACHE_MB` sets its limit.
    pub fn user() -> Self {
        let folder = match std::env::var_os("WOBBLE_CACHE").filter(|folder| !folder.is_empty()) {
            Some(folder) => (!folder.eq_ignore_ascii_case("off")).then(|| folder.into()),
            None => dirs::cache_dir().map(|folder| folder.join("wobble")),
        };
        let megabytes = std::env::var("WOBBLE_CACHE_MB").ok().and_then(|text| text.trim().parse::<u32>().ok());
        Self { folder, ..Self::none() }.with_limit(megabytes.map_or(Self::DEFAULT_LIMIT, |size| u64::from(size) << 20))
    }

    /// The same cache with another limit, in bytes.
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// The same cache, which first looks for results in `folder`: that of a cache which was filled before shipping.
    pub fn with_shipped(self, folder: impl Into<PathBuf>) -> Self {
        Self { shipped: Some(folder.into()), ..self }
    }

    /// Where it is, unless it keeps nothing.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Its limit, in bytes.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// As [`import`], but only once for the same bytes and options.
    pub fn import(
        &self,
        files: &dyn Files,
        path: &str,
        options: &ImportOptions,
        progress: Progress,
    ) -> Result<Imported> {
        let make = |files: &dyn Files| Ok((files.label(""), import(files, path, options, progress)?));
        let (root, mut imported) = self.get_or_make(files, path, &("model", options), make)?;
        // The same files may have been imported from another folder.
        if root != files.label("") {
            for warning in &mut imported.warnings {
                warning.file = files.label(warning.file.strip_prefix(&root).unwrap_or(&warning.file));
            }
        }
        Ok(imported)
    }

    /// What `make` gives for the file at `path`. An earlier result is used if it was made by the same importers with
    /// the same `recipe`, and every file that it read or missed is as it was. Errors are not kept.
    pub fn get_or_make<T: Serialize + DeserializeOwned>(
        &self,
        files: &dyn Files,
        path: &str,
        recipe: &impl Serialize,
        make: impl FnOnce(&dyn Files) -> Result<T>,
    ) -> Result<T> {
        let [shipped, own] = [&self.shipped, &self.folder].map(|folder| Some(folder.as_ref()?.join("imports")));
        if shipped.is_none() && own.is_none() {
            return make(files);
        }
        let key = (env!("WOBBLE_IMPORTER"), path, Question::Bytes(path.into()).ask(files), recipe);
        let Ok(key) = postcard::to_stdvec(&key) else { return make(files) };
        let name = blake3::hash(&key).to_string();
        if let Some(value) = shipped.and_then(|folder| read_entry(&folder.join(&name), files)) {
            return Ok(value);
        }
        let Some(folder) = own else { return make(files) };
        if let Some(value) = read_entry(&folder.join(&name), files) {
            shelf::touch(&folder.join(&name));
            return Ok(value);
        }
        let recorder = Recorder::new(files);
        let value = make(&recorder)?;
        if let Ok(body) = postcard::to_stdvec(&(recorder.finish(), &value)) {
            self.write_entry(&folder, &name, body);
        }
        Ok(value)
    }

    // The closing checksum catches a write that was cut short or raced, so there is no need to wait for the disk.
    fn write_entry(&self, folder: &Path, name: &str, mut body: Vec<u8>) {
        body.extend(*blake3::hash(&body).as_bytes());
        let size = body.len() as u64;
        if size > self.limit || fs::create_dir_all(folder).and_then(|()| fs::write(folder.join(name), body)).is_err() {
            let _ = fs::remove_file(folder.join(name));
            return;
        }
        let mut used = lock(&self.used);
        let estimate = used.map(|used| used + size).filter(|&used| used <= self.limit);
        let foreign = |other: &str| other == name || blake3::Hash::from_hex(other).is_err();
        *used = Some(estimate.unwrap_or_else(|| shelf::trim(folder, self.limit, foreign)));
    }
}

fn read_entry<T: DeserializeOwned>(entry: &Path, files: &dyn Files) -> Option<T> {
    let bytes = fs::read(entry).ok()?;
    let (body, _) = bytes.split_last_chunk::<32>().filter(|(body, checksum)| blake3::hash(body) == **checksum)?;
    let (trace, value) = postcard::take_from_bytes::<Trace>(body).ok()?;
    let files = Listed::new(files);
    if trace.iter().any(|(question, answer)| question.ask(&files) != *answer) {
        return None;
    }
    postcard::from_bytes(value).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Memory;

    /// Joins `main` and, if it is there, `extra`. Says too whether the cache had it.
    fn join(cache: &Cache, files: &[(&str, &str)], recipe: u8) -> (String, bool) {
        let mut hit = true;
        let make = |files: &dyn Files| {
            hit = false;
            let extra = files.find("main", "extra").and_then(|path| files.read_text(&path));
            Ok(files.read_text("main")? + &extra.unwrap_or_default())
        };
        let text = cache.get_or_make(&files.iter().copied().collect::<Memory>(), "main", &recipe, make).unwrap();
        (text, hit)
    }

    fn entries(folder: &Path) -> Vec<PathBuf> {
        folder.join("imports").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    #[test]
    fn a_result_holds_until_what_it_read_or_missed_changes() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path());
        assert_eq!(join(&cache, &[("main", "a")], 0), ("a".into(), false));
        assert_eq!(join(&cache, &[("main", "a"), ("unrelated", "")], 0), ("a".into(), true));
        assert_eq!(join(&cache, &[("main", "a")], 1), ("a".into(), false));
        assert_eq!(join(&cache, &[("main", "a"), ("EXTRA", "b")], 0), ("ab".into(), false));
        assert_eq!(join(&cache, &[("main", "a"), ("EXTRA", "c")], 0), ("ac".into(), false));
        assert_eq!(join(&cache, &[("main", "z"), ("EXTRA", "c")], 0), ("zc".into(), false));
        assert_eq!(join(&cache, &[("main", "a"), ("EXTRA", "c")], 0), ("ac".into(), true));
    }

    #[test]
    fn shipped_results_are_read_and_never_added_to() {
        let folder = tempfile::tempdir().unwrap();
        join(&Cache::at(folder.path()), &[("main", "a")], 0);
        let cache = Cache::none().with_shipped(folder.path());
        assert_eq!(join(&cache, &[("main", "a")], 0), ("a".into(), true));
        assert_eq!(join(&cache, &[("main", "b")], 0), ("b".into(), false));
        assert_eq!(entries(folder.path()).len(), 1);
    }

    #[test]
    fn a_damaged_entry_or_unwritable_folder_is_only_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path());
        join(&cache, &[("main", "text")], 0);
        let entry = &entries(folder.path())[0];
        let good = fs::read(entry).unwrap();
        for at in 0..good.len() {
            let mut flipped = good.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped, &good[..at]] {
                fs::write(entry, damaged).unwrap();
                assert_eq!(join(&cache, &[("main", "text")], 0), ("text".into(), false));
            }
        }
        assert!(join(&cache, &[("main", "text")], 0).1);
        assert_eq!(join(&Cache::at(entry), &[("main", "text")], 0), ("text".into(), false));
    }

    #[test]
    fn the_cache_stays_under_its_limit_and_keeps_the_newest() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, text) = (Cache::at(folder.path()).with_limit(5000), "x".repeat(1000));
        (0..20).for_each(|recipe| drop(join(&cache, &[("main", &text)], recipe)));
        let total: u64 = entries(folder.path()).iter().map(|entry| entry.metadata().unwrap().len()).sum();
        assert!((3000..=5000).contains(&total), "{total}");
        assert!(join(&cache, &[("main", &text)], 19).1);
    }
}
