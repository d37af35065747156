use std::hash::Hash;
use std::io;

use crate::Result;
use crate::cache::Cache;
use crate::files::{Files, Listings};
use crate::import::Progress;

/// Something to load. Equal requests share one result.
pub trait Request: Eq + Hash + Send + Sync + 'static {
    /// What it becomes.
    type Output: Send + Sync + 'static;

    /// Reads it. The result must depend on nothing but the request and what `source` answers.
    fn read(&self, source: &Source) -> Result<Self::Output>;

    /// Reads it again after the files `changed` have changed since `old` was read. An error keeps `old` in use.
    fn reread(&self, source: &Source, old: &Self::Output, changed: &[String]) -> Result<Self::Output> {
        let _ = (old, changed);
        self.read(source)
    }
}

/// The files of one read. Each file that is read, looked for or missed becomes a dependency.
pub struct Source<'a> {
    pub(super) files: &'a dyn Files,
    /// For results that are slow to make.
    pub cache: &'a Cache,
    /// Reports a slow step. If the loader has been dropped, it unwinds out of the read.
    pub progress: Progress<'a>,
}

impl Files for Source<'_> {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.files.bytes(path)
    }

    fn names(&self, path: &str) -> Vec<String> {
        self.files.names(path)
    }

    fn exists(&self, path: &str) -> bool {
        self.files.exists(path)
    }

    fn find_with(&self, listings: &Listings, from: &str, reference: &str) -> Result<String> {
        self.files.find_with(listings, from, reference)
    }

    fn label(&self, path: &str) -> String {
        self.files.label(path)
    }
}

/// How far a slow stage has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// Its name.
    pub stage: String,
    /// The steps done.
    pub done: u64,
    /// The steps in all.
    pub total: u64,
}
