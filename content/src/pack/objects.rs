//! A pack's objects: read from its folder, or downloaded into the cache. Each is checked against its hash when read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use super::ClientOptions;
use super::format::{Blob, Digest, META, OBJECTS};
use super::http::{CONNECTIONS, Failure, Partial, Server};
use crate::files::{Files, Folder, write_atomically};
use crate::shelf;
use crate::sync::lock;

/// Smaller objects are quicker to download again than to keep in parts.
const WORTH_RESUMING: u64 = 32 << 10;

/// Whether what is missing may be downloaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Cache,
    Network,
}

pub enum Objects {
    Local(Folder),
    Remote(Box<Downloads>),
}

pub struct Downloads {
    pub server: Server,
    options: ClientOptions,
    /// Locked during an object's download, so that there is only one.
    objects: Mutex<BTreeMap<Digest, Arc<Mutex<Download>>>>,
    batches: AtomicU64,
}

#[derive(Default)]
struct Download {
    /// The object, if there is no cache to hold it.
    bytes: Option<Vec<u8>>,
    /// Remembered for a while, so that each file of a lost bundle does not wait for the retries again.
    failure: Option<(Instant, Failure)>,
}

impl Objects {
    pub fn label(&self, path: &str) -> String {
        match self {
            Self::Local(folder) => folder.label(path),
            Self::Remote(downloads) => format!("{}{path}", downloads.server.label),
        }
    }

    pub fn meta(&self, hurry: bool) -> Result<Vec<u8>, String> {
        match self {
            Self::Local(folder) => folder.bytes(META).map_err(|error| error.to_string()),
            Self::Remote(downloads) => downloads.server.meta(hurry).map_err(|failure| failure.reason),
        }
    }

    /// A number that goes up whenever something has been downloaded.
    pub fn downloaded(&self) -> u64 {
        if let Self::Remote(downloads) = self { downloads.batches.load(Ordering::Relaxed) } else { 0 }
    }

    pub fn has(&self, blob: &Blob) -> bool {
        match self {
            Self::Local(folder) => has_size(&folder.locate(&blob.path()), blob.size),
            Self::Remote(downloads) => downloads.has(blob),
        }
    }

    /// Gets all of `required` or fails, and as much of `optional` as it can.
    pub fn fetch(&self, required: &BTreeSet<Blob>, optional: &BTreeSet<Blob>, reach: Reach) -> Result<(), String> {
        let mut missing: Vec<_> = required.iter().filter(|blob| !self.has(blob)).collect();
        match self {
            Self::Remote(downloads) if reach == Reach::Network => {
                let count = missing.len();
                missing.extend(optional.difference(required).filter(|blob| !self.has(blob)));
                downloads.fetch(&missing, count)
            }
            _ => missing.first().map_or(Ok(()), |blob| Err(format!("{} is missing", blob.path()))),
        }
    }

    /// The stored bytes of `blob`.
    pub fn read(&self, blob: &Blob, reach: Reach) -> Result<Vec<u8>, String> {
        let read = || {
            self.fetch(&[*blob].into(), &BTreeSet::new(), reach)?;
            let bytes = match self {
                Self::Local(folder) => folder.bytes(&blob.path()).ok().filter(|bytes| blob.matches(bytes)),
                Self::Remote(downloads) => downloads.read(blob),
            };
            Ok::<_, String>(bytes)
        };
        // The first read drops a damaged copy from the cache, and the second downloads it again.
        read().transpose().or_else(|| read().transpose()).unwrap_or(Err(format!("{} is damaged", blob.path())))
    }
}

impl Downloads {
    pub fn new(server: Server, options: &ClientOptions) -> Self {
        Self { server, options: options.clone(), objects: Mutex::default(), batches: AtomicU64::new(0) }
    }

    /// The file that names the last edition which was downloaded whole.
    pub fn bookmark(&self) -> Option<PathBuf> {
        Some(self.folder()?.join(format!("{}.json", Digest::of(self.server.label.as_bytes()))))
    }

    /// Brings the cache under its limit, but leaves `keep`.
    pub fn trim(&self, keep: &BTreeSet<Digest>) {
        let keep = |name: &str| Digest::try_from(name.to_owned()).is_ok_and(|hash| keep.contains(&hash));
        if let Some(folder) = self.folder() {
            shelf::trim(&folder.join(OBJECTS), self.options.cache.limit(), keep);
        }
    }

    /// Every pack shares it: an object is named by its hash, so no pack can plant one for another.
    fn folder(&self) -> Option<PathBuf> {
        Some(self.options.cache.folder()?.join("downloads"))
    }

    fn slot(&self, blob: &Blob) -> Arc<Mutex<Download>> {
        lock(&self.objects).entry(blob.hash).or_default().clone()
    }

    fn has(&self, blob: &Blob) -> bool {
        match self.folder() {
            Some(folder) => has_size(&folder.join(blob.path()), blob.size),
            None => lock(&self.slot(blob)).bytes.is_some(),
        }
    }

    fn read(&self, blob: &Blob) -> Option<Vec<u8>> {
        let Some(folder) = self.folder() else { return lock(&self.slot(blob)).bytes.clone() };
        let path = folder.join(blob.path());
        let bytes = fs::read(&path).ok().filter(|bytes| blob.matches(bytes));
        if bytes.is_some() {
            shelf::touch(&path)
        } else {
            drop(fs::remove_file(&path))
        }
        bytes
    }

    /// Downloads `blobs`, several at a time. The first `required` of them must come.
    fn fetch(&self, blobs: &[&Blob], required: usize) -> Result<(), String> {
        if blobs.is_empty() {
            return Ok(());
        }
        let (total, limit) = (blobs.iter().map(|blob| blob.size).sum::<u64>(), self.options.cache.limit());
        if total > limit {
            let [total, limit] = [total, limit].map(|bytes| bytes.div_ceil(1 << 20));
            return Err(format!(
                "{total} MiB are needed at once, and the cache's limit is {limit}; raise WOBBLE_CACHE_MB"
            ));
        }
        let (queue, error, outage) = (Mutex::new(blobs.iter().enumerate()), Mutex::new(None), Mutex::new(None));
        let work = || loop {
            let Some((index, blob)) = lock(&queue).next().filter(|_| lock(&error).is_none()) else { return };
            // Once the server has stopped answering, optional objects do not each wait for it.
            let known = lock(&outage).clone();
            match self.download(blob, known.filter(|_| index >= required)) {
                Err(failure) if index < required => {
                    *lock(&error) = Some(format!("{}: {}", blob.path(), failure.reason))
                }
                Err(failure) if failure.silent => *lock(&outage) = Some(failure),
                _ => {}
            }
        };
        self.options.meter.expect(total, || {
            thread::scope(|scope| {
                (1..CONNECTIONS.min(blobs.len())).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
                work();
            });
        });
        self.batches.fetch_add(1, Ordering::Relaxed);
        lock(&error).take().map_or(Ok(()), Err)
    }

    fn download(&self, blob: &Blob, outage: Option<Failure>) -> Result<(), Failure> {
        let slot = self.slot(blob);
        let mut slot = lock(&slot);
        let path = self.folder().map(|folder| folder.join(blob.path()));
        if slot.bytes.is_some() || path.as_ref().is_some_and(|path| has_size(path, blob.size)) {
            self.options.meter.advance(blob.size);
            return Ok(());
        }
        if let Some((_, failure)) = slot.failure.as_ref().filter(|(time, _)| time.elapsed() < self.options.patience) {
            return Err(failure.clone());
        }
        let result = match (outage, path) {
            (Some(failure), _) => Err(failure),
            (None, Some(path)) => self.download_to(blob, &path),
            (None, None) => {
                let mut partial = Partial { bytes: Vec::new(), journal: None };
                self.server.object(blob, &mut partial).map(|()| slot.bytes = Some(partial.bytes))
            }
        };
        result.inspect_err(|failure| slot.failure = Some((Instant::now(), failure.clone())))
    }

    fn download_to(&self, blob: &Blob, path: &Path) -> Result<(), Failure> {
        let _ = path.parent().map(fs::create_dir_all);
        let (part, mut bytes) = (path.with_extension("part"), Vec::new());
        // If another client is downloading the same object, it has the lock, and this one keeps no journal.
        let open = || File::options().read(true).write(true).create(true).truncate(false).open(&part).ok();
        let journal = (blob.size >= WORTH_RESUMING).then(open).flatten().filter(|file| file.try_lock().is_ok());
        let journal = journal.filter(|file| file.take(blob.size).read_to_end(&mut bytes).is_ok());
        let (owned, mut partial) = (journal.is_some(), Partial { bytes, journal });
        let result = self.server.object(blob, &mut partial);
        if owned && (result.is_ok() || partial.bytes.is_empty()) {
            let _ = fs::remove_file(part);
        }
        result.and_then(|()| write_atomically(path, &partial.bytes).map_err(Failure::refused))
    }
}

fn has_size(path: &Path, size: u64) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == size)
}
