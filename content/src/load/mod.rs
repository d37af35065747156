//! Loading on other threads, and loading again when a file is saved.
//!
//! ```
//! use std::sync::Arc;
//! use wobble_content::files::{Files, Memory};
//! use wobble_content::load::{Loader, Request, Source};
//! use wobble_content::{Result, cache::Cache};
//!
//! #[derive(PartialEq, Eq, Hash)]
//! struct Text(&'static str);
//!
//! impl Request for Text {
//!     type Output = String;
//!     fn read(&self, source: &Source) -> Result<String> {
//!         source.read_text(self.0)
//!     }
//! }
//!
//! let mut loader = Loader::new(Arc::new(Memory::from_iter([("note.txt", "Run.")])), Cache::none());
//! let note = loader.load(Text("note.txt"));
//! assert_eq!(*note.wait()?, "Run.");
//! # Result::Ok(())
//! ```

mod handle;
mod kinds;
mod request;
mod slot;
mod visits;
mod watch;
mod workers;

#[cfg(test)]
mod tests;

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub use handle::{Handle, State};
pub use kinds::{LoadMaterial, LoadModel, LoadSheet};
pub use request::{Request, Source, Step};

use crate::cache::Cache;
use crate::files::{Files, Folder};
use crate::import::Progress;
use crate::pack::Meter;
use crate::{Error, Result};
use slot::{Entry, Slot};
use watch::Watch;
use workers::Workers;

/// How often a progress bar is drawn.
pub(crate) const FRAME: Duration = Duration::from_millis(16);

/// Keeps assets of any types loaded, and watched.
#[derive(Default)]
pub struct Keep(Vec<Arc<dyn Entry>>);

impl Keep {
    /// Keeps the asset of `handle`, and gives the handle back.
    pub fn add<R: Request>(&mut self, handle: Handle<R>) -> Handle<R> {
        self.0.push(handle.0.clone());
        handle
    }
}

/// Reads [`Request`]s on other threads. Dropping it cancels what is left and ends its threads.
pub struct Loader {
    /// By the hash of their requests.
    entries: FxHashMap<u64, Vec<Arc<dyn Entry>>>,
    workers: Workers,
    watch: Option<Watch>,
}

impl Loader {
    /// A loader of `files` that keeps slow results in `cache`.
    pub fn new(files: Arc<dyn Files>, cache: Cache) -> Self {
        Self { entries: FxHashMap::default(), workers: Workers::new(files, cache), watch: None }
    }

    /// Another loader of the same files and cache, with nothing loaded.
    pub fn fresh(&self) -> Self {
        Self::new(self.files().clone(), self.workers.context.cache.clone())
    }

    /// The files that it reads.
    pub fn files(&self) -> &Arc<dyn Files> {
        &self.workers.context.files
    }

    /// Starts reading `request`, unless an equal one is loading or loaded, and returns at once.
    pub fn load<R: Request>(&mut self, request: R) -> Handle<R> {
        let (slot, new) = self.slot(request);
        if new {
            self.workers.start(&(slot.clone() as Arc<dyn Entry>));
        }
        Handle(slot)
    }

    /// As [`load`](Self::load), but reads on this thread and tells `progress` of slow steps.
    pub fn load_now<R: Request>(&mut self, request: R, progress: Progress) -> Handle<R> {
        let (slot, _) = self.slot(request);
        slot.run_with(progress);
        Handle(slot)
    }

    /// Blocks until no [`Handle::wait`] would. Meanwhile it tells `show` of slow steps; if that returns false,
    /// downloads stop.
    pub fn finish(&self, show: &dyn Fn(&Step) -> bool) {
        for entry in self.entries() {
            while !entry.is_read_within(FRAME) {
                if self.progress().is_some_and(|step| !show(&step)) {
                    self.files().meter().into_iter().for_each(Meter::cancel);
                }
            }
        }
    }

    /// Keeps all that is loaded now, what has no handle left too.
    pub fn keep_all(&self) -> Keep {
        Keep(self.entries().cloned().collect())
    }

    /// Call between ticks. Takes in what has been read, frees what has no [`Handle`] left, and starts reading again
    /// what has been saved. Returns whether any handle has a new value or error.
    pub fn update(&mut self) -> bool {
        let saved = self.watch.as_mut().map(Watch::saved).unwrap_or_default();
        let mut news = false;
        self.entries.retain(|_, alike| {
            alike.retain(|entry| Arc::strong_count(entry) > 1);
            for entry in alike.iter() {
                news |= entry.take_in();
                let unwatched = self.watch.as_mut().is_some_and(|watch| watch.add(entry.take_new_folders()));
                // A file may have been saved after it was read and before its folder was watched.
                let everything = unwatched.then(String::new);
                if entry.suspect(&mut saved.iter().cloned().chain(everything)) {
                    self.workers.start(entry);
                }
            }
            !alike.is_empty()
        });
        news
    }

    /// Has [`update`](Self::update) notice saved files. `folder` is where the loader's files are on disk.
    pub fn watch(&mut self, folder: Folder) -> Result<()> {
        self.watch = Some(Watch::new(folder)?);
        Ok(())
    }

    /// Reads again, now, whatever depends on a file that has changed, with no need to [`watch`](Self::watch). Then
    /// does as [`update`](Self::update).
    pub fn refresh(&mut self) -> bool {
        let mut news = false;
        for entry in self.entries() {
            entry.finish();
            news |= entry.take_in();
            entry.suspect(&mut [String::new()].into_iter());
            entry.finish();
        }
        self.update() || news
    }

    /// Why assets that have been saved are still at their last good version. An error goes when its file is mended.
    pub fn errors(&self) -> Vec<Error> {
        let mut errors: Vec<_> = self.entries().filter_map(|entry| entry.error()).collect();
        errors.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
        errors.dedup();
        errors
    }

    /// A slow step that is under way, for a progress bar.
    pub fn progress(&self) -> Option<Step> {
        self.files().meter().and_then(Meter::step).or_else(|| self.entries().find_map(|entry| entry.step()))
    }

    /// Every file that the loaded assets have read.
    pub fn files_read(&self) -> BTreeSet<String> {
        self.entries().flat_map(|entry| entry.files_read()).collect()
    }

    /// The slot of `request`, and whether it is new.
    fn slot<R: Request>(&mut self, request: R) -> (Arc<Slot<R>>, bool) {
        let alike = self.entries.entry(FxBuildHasher.hash_one((TypeId::of::<R>(), &request))).or_default();
        let typed = |entry: &Arc<dyn Entry>| (entry.clone() as Arc<dyn Any + Send + Sync>).downcast::<Slot<R>>().ok();
        if let Some(slot) = alike.iter().filter_map(typed).find(|slot| slot.request == request) {
            return (slot, false);
        }
        let slot = Arc::new(Slot::new(request, self.workers.context.clone()));
        alike.push(slot.clone());
        (slot, true)
    }

    fn entries(&self) -> impl Iterator<Item = &Arc<dyn Entry>> {
        self.entries.values().flatten()
    }
}
