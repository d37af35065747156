//! The work on one request: reading it, and reading it again when what it asked for has changed.

use std::any::{Any, type_name};
use std::collections::BTreeSet;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::visits::Visits;
use super::workers::Context;
use super::{Request, Source, State, Step};
use crate::files::Files;
use crate::import::Progress;
use crate::listings::Listed;
use crate::sync::lock;
use crate::trace::{Answer, Question, Recorder, Trace};
use crate::{Error, Result};

/// A [`Slot`] of any type.
pub(super) trait Entry: Any + Send + Sync {
    /// Does its work, if that is queued and no other thread has begun it.
    fn run(&self);
    /// Does its work, or waits for the thread that does.
    fn finish(&self);
    /// Waits at most `time` for its first read to end, and returns whether it has.
    fn is_read_within(&self, time: Duration) -> bool;
    /// Shows handles what has been read. Returns whether there was anything.
    fn take_in(&self) -> bool;
    /// Notes files or folders that may have changed. Returns whether it has queued work to look at them.
    fn suspect(&self, paths: &mut dyn Iterator<Item = String>) -> bool;
    /// The folders that it has looked into and has not told of yet.
    fn take_new_folders(&self) -> BTreeSet<String>;
    fn error(&self) -> Option<Error>;
    fn step(&self) -> Option<Step>;
    fn files_read(&self) -> Vec<String>;
}

/// One request, its work and its result.
pub(super) struct Slot<R: Request> {
    pub request: R,
    context: Arc<Context>,
    inner: Mutex<Inner<R::Output>>,
    finished: Condvar,
}

struct Inner<T> {
    work: Work<T>,
    value: Option<Arc<T>>,
    error: Option<Error>,
    version: u32,
    step: Option<Step>,
    /// Nothing before the first read.
    history: Option<History>,
    suspects: BTreeSet<String>,
    new_folders: BTreeSet<String>,
}

enum Work<T> {
    Idle,
    Queued,
    Running,
    Done(Result<T>),
}

#[derive(Clone, Default)]
struct History {
    trace: Trace,
    folders: BTreeSet<String>,
    /// What has changed since the last good value was read.
    changed: Vec<String>,
}

impl<R: Request> Slot<R> {
    pub fn new(request: R, context: Arc<Context>) -> Self {
        let inner = Inner {
            work: Work::Queued,
            value: None,
            error: None,
            version: 0,
            step: None,
            history: None,
            suspects: BTreeSet::new(),
            new_folders: BTreeSet::new(),
        };
        Self { request, context, inner: Mutex::new(inner), finished: Condvar::new() }
    }

    pub fn state(&self) -> State<R::Output> {
        let inner = lock(&self.inner);
        match (&inner.value, &inner.error) {
            (Some(value), _) => State::Ready(value.clone()),
            (None, Some(error)) => State::Failed(error.clone()),
            (None, None) => State::Loading,
        }
    }

    pub fn value(&self) -> Option<Arc<R::Output>> {
        lock(&self.inner).value.clone()
    }

    pub fn version(&self) -> u32 {
        lock(&self.inner).version
    }

    pub fn run_with(&self, progress: Progress) {
        let mut inner = lock(&self.inner);
        if !matches!(inner.work, Work::Queued) {
            return;
        }
        inner.work = Work::Running;
        let (old, history, suspects) = (inner.value.clone(), inner.history.clone(), mem::take(&mut inner.suspects));
        drop(inner);

        let visits = Visits::new(&*self.context.files);
        let files = Listed::new(&visits);
        let (first, mut history) = (history.is_none(), history.unwrap_or_default());
        let stale = first || history.recheck(&files, &suspects);
        let work =
            if stale { Work::Done(self.read(&files, old.as_deref(), &mut history, progress)) } else { Work::Idle };

        let mut inner = lock(&self.inner);
        inner.new_folders.extend(visits.finish().filter(|folder| history.folders.insert(folder.clone())));
        (inner.work, inner.history, inner.step) = (work, Some(history), None);
        self.finished.notify_all();
    }

    fn read(
        &self,
        files: &dyn Files,
        old: Option<&R::Output>,
        history: &mut History,
        progress: Progress,
    ) -> Result<R::Output> {
        // Editors empty a file before they write it, and many formats would take that for a file with nothing in it.
        let emptied = |path: &&String| history.trace.get(&Question::Bytes((*path).clone())) == Some(&Answer::of(&[]));
        if let Some(path) = old.and(history.changed.iter().find(emptied)) {
            return Err(Error::new(files.label(path), "the file is empty"));
        }
        let stop_if_closed = || {
            if self.context.closed.load(Ordering::Relaxed) {
                resume_unwind(Box::new("the loader was closed"));
            }
        };
        let progress = |stage: &str, done, total| {
            stop_if_closed();
            progress(stage, done, total);
        };
        let recorder = Recorder::new(files);
        let source = Source { files: &recorder, cache: &self.context.cache, progress: &progress };
        let result = catch_unwind(AssertUnwindSafe(|| {
            stop_if_closed();
            old.map_or_else(|| self.request.read(&source), |old| self.request.reread(&source, old, &history.changed))
        }));
        history.trace.extend(recorder.finish());
        let result = result.unwrap_or_else(|panic| {
            let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Error::new(type_name::<R>(), format!("reading stopped: {}", reason.unwrap_or("a panic"))))
        });
        result.inspect(|_| history.changed.clear())
    }
}

impl History {
    /// Asks its questions again and returns whether any has a new answer. Only files under `suspects` are read.
    fn recheck(&mut self, files: &dyn Files, suspects: &BTreeSet<String>) -> bool {
        let is_suspect = |path: &str| {
            let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain(["", path]);
            folders.any(|folder| suspects.contains(folder))
        };
        let mut stale = false;
        for (question, answer) in &mut self.trace {
            if matches!(question, Question::Bytes(path) if !is_suspect(path)) {
                continue;
            }
            let now = question.ask(files);
            if now != *answer {
                (*answer, stale) = (now, true);
                if !self.changed.iter().any(|path| path == question.subject()) {
                    self.changed.push(question.subject().into());
                }
            }
        }
        stale
    }
}

impl<R: Request> Entry for Slot<R> {
    fn run(&self) {
        self.run_with(&|stage, done, total| lock(&self.inner).step = Some(Step { stage: stage.into(), done, total }));
    }

    fn finish(&self) {
        self.run();
        let waited = self.finished.wait_while(lock(&self.inner), |inner| matches!(inner.work, Work::Running));
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }

    fn is_read_within(&self, time: Duration) -> bool {
        let waited = self.finished.wait_timeout_while(lock(&self.inner), time, |inner| inner.history.is_none());
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    fn take_in(&self) -> bool {
        let inner = &mut *lock(&self.inner);
        match mem::replace(&mut inner.work, Work::Idle) {
            Work::Done(Ok(value)) => {
                (inner.value, inner.error) = (Some(Arc::new(value)), None);
                inner.version += 1;
            }
            Work::Done(Err(error)) => inner.error = Some(error),
            unfinished => {
                inner.work = unfinished;
                return false;
            }
        }
        true
    }

    fn suspect(&self, paths: &mut dyn Iterator<Item = String>) -> bool {
        let mut inner = lock(&self.inner);
        inner.suspects.extend(paths);
        let start = matches!(inner.work, Work::Idle) && !inner.suspects.is_empty();
        if start {
            inner.work = Work::Queued;
        }
        start
    }

    fn take_new_folders(&self) -> BTreeSet<String> {
        mem::take(&mut lock(&self.inner).new_folders)
    }

    fn error(&self) -> Option<Error> {
        let inner = lock(&self.inner);
        inner.error.clone().filter(|_| inner.value.is_some())
    }

    fn step(&self) -> Option<Step> {
        lock(&self.inner).step.clone()
    }

    fn files_read(&self) -> Vec<String> {
        let read = |(question, answer): (&Question, &Answer)| match (question, answer) {
            (Question::Bytes(path), Answer::Hash(_)) => Some(path.clone()),
            _ => None,
        };
        lock(&self.inner).history.iter().flat_map(|history| &history.trace).filter_map(read).collect()
    }
}
