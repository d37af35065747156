//! What is kept between runs: verdicts, and markers that outlive a crash.
//!
//! All of it is a cache. Where it cannot be read or written, drivers are probed at each start.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use wobble_content::cache::Cache;
use wobble_content::files::write_atomically;

use super::{Adapter, Finding};

const VERDICTS: &str = "verdicts.json";
const MARKER: &str = "running-";
/// The most findings that are kept. Each update of a driver adds one.
const MOST_FINDINGS: usize = 32;

#[derive(Serialize, Deserialize)]
struct Verdicts {
    build: String,
    findings: Vec<Finding>,
}

#[derive(Clone)]
pub struct Memory {
    folder: Option<PathBuf>,
    build: String,
}

impl Memory {
    /// Each program has its own, so that two games on different builds of the engine do not undo each other's.
    pub fn of_this_program() -> Self {
        let (program, mut name) = (std::env::current_exe().unwrap_or_default(), DefaultHasher::new());
        program.hash(&mut name);
        let file = program.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        Self {
            folder: Cache::user().folder().map(|cache| cache.join("drivers").join(format!("{:016x}", name.finish()))),
            build: format!("{} {file:?}", env!("CARGO_PKG_VERSION")),
        }
    }

    pub fn recall(&self, adapter: &Adapter) -> Option<Finding> {
        self.findings().into_iter().find(|finding| finding.adapter.as_ref() == Some(adapter))
    }

    pub fn keep(&self, finding: &Finding) {
        let mut findings = self.findings();
        findings.retain(|other| other.adapter != finding.adapter);
        findings.insert(0, finding.clone());
        findings.truncate(MOST_FINDINGS);
        let json = serde_json::to_vec_pretty(&Verdicts { build: self.build.clone(), findings });
        if let (Some(path), Ok(json)) = (self.path_to_write(VERDICTS), json) {
            write_atomically(&path, &json).ok();
        }
    }

    /// Forgets every verdict and crash.
    pub fn clear(&self) {
        self.crashes().for_each(|(path, _)| drop(fs::remove_file(path)));
        self.folder.iter().for_each(|folder| drop(fs::remove_file(folder.join(VERDICTS))));
    }

    /// The adapter that a run died on, if no start has answered that yet.
    pub fn last_crash(&self) -> Option<Adapter> {
        self.crashes().next().map(|(_, adapter)| adapter)
    }

    /// [`Memory::last_crash`], which is now counted against its adapter and so answered.
    pub fn take_crash(&self) -> Option<Adapter> {
        // A marker that cannot be removed would rule out the GPU for ever.
        let taken = self.crashes().filter(|(path, _)| fs::remove_file(path).is_ok());
        taken.fold(None, |_, (_, adapter)| {
            self.count_run(&adapter, false);
            Some(adapter)
        })
    }

    pub fn marker(self) -> Marker {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("{MARKER}{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let file = self.path_to_write(&name).and_then(|path| Some((File::create(&path).ok()?, path)));
        let open = file.filter(|(file, _)| file.try_lock().is_ok()).map(|(file, path)| (file, path, None));
        Marker { memory: self, open: Mutex::new(open) }
    }

    fn count_run(&self, adapter: &Adapter, went_well: bool) {
        if let Some(finding) = self.recall(adapter).filter(|finding| !went_well || finding.failed_runs > 0) {
            self.keep(&Finding { failed_runs: if went_well { 0 } else { finding.failed_runs + 1 }, ..finding });
        }
    }

    /// The markers that no living process has locked.
    fn crashes(&self) -> impl Iterator<Item = (PathBuf, Adapter)> {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(MARKER)).filter_map(|entry| {
            let (mut file, mut json) = (File::open(entry.path()).ok()?, Vec::new());
            file.try_lock().ok()?;
            file.read_to_end(&mut json).ok()?;
            Some((entry.path(), serde_json::from_slice(&json).ok()?))
        })
    }

    fn findings(&self) -> Vec<Finding> {
        let json = self.folder.as_ref().and_then(|folder| fs::read(folder.join(VERDICTS)).ok());
        let verdicts = json.and_then(|json| serde_json::from_slice::<Verdicts>(&json).ok());
        verdicts.filter(|verdicts| verdicts.build == self.build).map_or(Vec::new(), |verdicts| verdicts.findings)
    }

    fn path_to_write(&self, name: &str) -> Option<PathBuf> {
        self.folder.as_ref().filter(|folder| fs::create_dir_all(folder).is_ok()).map(|folder| folder.join(name))
    }
}

/// A locked file that names the adapter in use. A crash releases the lock and leaves the file.
pub struct Marker {
    memory: Memory,
    open: Mutex<Option<(File, PathBuf, Option<Adapter>)>>,
}

impl Marker {
    pub fn set(&self, adapter: &Adapter) {
        if let Ok(Some((file, _, named))) = self.open.lock().as_deref_mut() {
            *named = Some(adapter.clone());
            let json = serde_json::to_vec(adapter).unwrap_or_default();
            // A driver may take the whole machine down, so this has to reach the disk.
            let written = file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(&json));
            written.and_then(|()| file.sync_data()).ok();
        }
    }

    /// Removes the file, and counts the run for or against its adapter if it is known how it went.
    pub fn close(&self, went_well: Option<bool>) {
        if let Some((_locked, path, adapter)) = self.open.lock().ok().and_then(|mut open| open.take()) {
            fs::remove_file(path).ok();
            adapter.zip(went_well).inspect(|(adapter, went_well)| self.memory.count_run(adapter, *went_well));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::{Backend, Verdict};

    fn passed(driver: &str) -> (Adapter, Finding) {
        let backend = Backend::Gl;
        let adapter = Adapter { name: "HD 5500".into(), backend, driver: driver.into(), ids: [1, 2], emulated: false };
        let verdict = Verdict::Passed { frame_ms: 2.0, presented: true };
        (adapter.clone(), Finding { backend, adapter: Some(adapter), verdict, failed_runs: 0 })
    }

    #[test]
    fn a_verdict_holds_for_one_driver_and_one_build() {
        let folder = tempfile::tempdir().unwrap();
        let memory = |build: &str| Memory { folder: Some(folder.path().into()), build: build.into() };
        let (adapter, finding) = passed("20.19");
        memory("1").keep(&finding);
        assert_eq!(memory("1").recall(&adapter), Some(finding));
        assert_eq!(memory("1").recall(&passed("20.20").0), None);
        assert_eq!(memory("2").recall(&adapter), None);
        fs::write(folder.path().join(VERDICTS), "{\"bui").unwrap();
        assert_eq!(memory("1").recall(&adapter), None);
    }

    #[test]
    fn only_an_abandoned_marker_is_a_crash_and_a_good_run_forgives_it() {
        let folder = tempfile::tempdir().unwrap();
        let memory = Memory { folder: Some(folder.path().into()), build: String::new() };
        let (adapter, finding) = passed("");
        let run = || Some(memory.clone().marker()).inspect(|marker| marker.set(&adapter)).unwrap();
        let failed_runs = || memory.recall(&adapter).unwrap().failed_runs;
        memory.keep(&finding);

        let running = run();
        assert_eq!(memory.take_crash(), None);
        // Unlocked by hand, since a child that another test is starting may hold a copy of the file for a moment.
        running.open.lock().unwrap().as_ref().unwrap().0.unlock().unwrap();
        assert_eq!((memory.take_crash(), memory.take_crash(), failed_runs()), (Some(adapter.clone()), None, 1));
        run().close(Some(true));
        assert_eq!((memory.take_crash(), failed_runs()), (None, 0));
        run().close(Some(false));
        run().close(Some(false));
        assert!(!memory.recall(&adapter).unwrap().works());
    }
}
