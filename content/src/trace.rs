//! What a reader asked of its files and what they answered. While the answers hold, so does the reader's result.

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::files::{Files, Listings};
use crate::sync::lock;

/// One call of [`Files`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Question {
    Bytes(String),
    Names(String),
    Exists(String),
    /// Kept whole, not as the listings that it took, so that an unrelated new file changes no answer.
    Find(String, String),
}

/// What a [`Question`] gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Answer {
    Missing,
    Hash([u8; 32]),
    Path(String),
}

/// Every question of one read, those that found nothing too.
pub(crate) type Trace = BTreeMap<Question, Answer>;

impl Question {
    /// What `files` answers now.
    pub fn ask(&self, files: &dyn Files) -> Answer {
        match self {
            Self::Bytes(path) => Answer::of_bytes(&files.bytes(path)),
            Self::Names(path) => Answer::of_names(&files.names(path)),
            Self::Exists(path) => Answer::of_path(files.exists(path).then_some(path)),
            Self::Find(from, reference) => Answer::of_path(files.find(from, reference).as_ref().ok()),
        }
    }

    /// The file or folder that was asked for.
    pub fn subject(&self) -> &str {
        let (Self::Bytes(path) | Self::Names(path) | Self::Exists(path) | Self::Find(_, path)) = self;
        path
    }
}

impl Answer {
    pub fn of(bytes: &[u8]) -> Self {
        Self::Hash(blake3::hash(bytes).into())
    }

    fn of_bytes(bytes: &io::Result<Vec<u8>>) -> Self {
        bytes.as_deref().map_or(Self::Missing, Self::of)
    }

    fn of_names(names: &[String]) -> Self {
        Self::of(names.join("\0").as_bytes())
    }

    fn of_path(path: Option<impl Into<String>>) -> Self {
        path.map_or(Self::Missing, |path| Self::Path(path.into()))
    }
}

/// Files that keep a [`Trace`].
pub(crate) struct Recorder<'a> {
    files: &'a dyn Files,
    trace: Mutex<Trace>,
}

impl<'a> Recorder<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, trace: Mutex::default() }
    }

    pub fn finish(self) -> Trace {
        std::mem::take(&mut lock(&self.trace))
    }

    // The first answer stays, so that a file which changed during the read counts as changed.
    fn note(&self, question: Question, answer: Answer) {
        lock(&self.trace).entry(question).or_insert(answer);
    }
}

impl Files for Recorder<'_> {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        let bytes = self.files.bytes(path);
        self.note(Question::Bytes(path.into()), Answer::of_bytes(&bytes));
        bytes
    }

    fn names(&self, path: &str) -> Vec<String> {
        let names = self.files.names(path);
        self.note(Question::Names(path.into()), Answer::of_names(&names));
        names
    }

    fn exists(&self, path: &str) -> bool {
        let exists = self.files.exists(path);
        self.note(Question::Exists(path.into()), Answer::of_path(exists.then_some(path)));
        exists
    }

    fn find_with(&self, listings: &Listings, from: &str, reference: &str) -> Result<String> {
        let found = self.files.find_with(listings, from, reference);
        self.note(Question::Find(from.into(), reference.into()), Answer::of_path(found.as_ref().ok()));
        found
    }

    fn label(&self, path: &str) -> String {
        self.files.label(path)
    }
}
