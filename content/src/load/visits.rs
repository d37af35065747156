use std::collections::BTreeMap;
use std::sync::Mutex;
use std::{io, mem};

use crate::files::{Files, parent};
use crate::sync::lock;

/// Files, for the length of one read, that note which folders are looked into.
///
/// Each is listed only once: a map tries dozens of spellings for each texture, and every miss takes a listing.
pub(super) struct Visits<'a> {
    files: &'a dyn Files,
    folders: Mutex<BTreeMap<String, Option<Vec<String>>>>,
}

impl<'a> Visits<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, folders: Mutex::default() }
    }

    pub fn finish(self) -> impl Iterator<Item = String> + use<> {
        mem::take(&mut *lock(&self.folders)).into_keys()
    }

    fn visit(&self, path: &str) -> &dyn Files {
        lock(&self.folders).entry(parent(path).into()).or_default();
        self.files
    }
}

impl Files for Visits<'_> {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.visit(path).bytes(path)
    }

    fn names(&self, path: &str) -> Vec<String> {
        lock(&self.folders).entry(path.into()).or_default().get_or_insert_with(|| self.files.names(path)).clone()
    }

    fn exists(&self, path: &str) -> bool {
        self.visit(path).exists(path)
    }

    fn note_case(&self, from: &str, reference: &str, path: &str) {
        self.files.note_case(from, reference, path);
    }

    fn label(&self, path: &str) -> String {
        self.files.label(path)
    }
}
