use std::collections::BTreeSet;
use std::sync::Mutex;
use std::{io, mem};

use crate::files::{Files, parent};
use crate::sync::lock;

/// Files, for the length of one read, that note which folders are looked into.
pub(super) struct Visits<'a> {
    files: &'a dyn Files,
    folders: Mutex<BTreeSet<String>>,
}

impl<'a> Visits<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, folders: Mutex::default() }
    }

    pub fn finish(self) -> impl Iterator<Item = String> + use<> {
        mem::take(&mut *lock(&self.folders)).into_iter()
    }

    fn visit(&self, path: &str) -> &dyn Files {
        lock(&self.folders).insert(parent(path).into());
        self.files
    }
}

impl Files for Visits<'_> {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.visit(path).bytes(path)
    }

    fn names(&self, path: &str) -> Vec<String> {
        lock(&self.folders).insert(path.into());
        self.files.names(path)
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
