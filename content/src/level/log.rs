//! Gathers a level's warnings.

use std::cell::RefCell;

use crate::Error;

/// The warnings about one file.
pub(crate) struct Log<'a> {
    pub file: &'a str,
    warnings: RefCell<Vec<Error>>,
}

impl<'a> Log<'a> {
    pub fn new(file: &'a str) -> Self {
        Self { file, warnings: RefCell::default() }
    }

    pub fn warn(&self, line: Option<usize>, message: impl std::fmt::Display) {
        self.add(Error { line, ..Error::new(self.file, message) });
    }

    pub fn add(&self, warning: Error) {
        self.warnings.borrow_mut().push(warning);
    }

    /// The warnings in the file's order, each once.
    pub fn finish(self) -> Vec<Error> {
        let mut warnings = self.warnings.into_inner();
        warnings.sort_by(|a, b| (a.line, &a.message).cmp(&(b.line, &b.message)));
        warnings.dedup();
        warnings
    }
}
