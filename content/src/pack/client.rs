//! A pack as [`Files`].

use std::collections::{BTreeSet, VecDeque};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, io};

use super::Meter;
use super::edition::Edition;
use super::format::{Blob, Digest, META, Meta};
use super::http::Server;
use super::objects::{Downloads, Objects, Reach};
use crate::cache::Cache;
use crate::files::{Files, Folder, names_under, write_atomically};
use crate::sync::lock;
use crate::{Error, Result};

/// How much of the bundles read last stays unpacked, for their other files.
const RECENT_BYTES: u64 = 32 << 20;

/// How a [`Client`] downloads.
#[derive(Clone, Debug)]
pub struct ClientOptions {
    /// Where downloads are kept. Without a folder they last only as long as the client.
    pub cache: Cache,
    /// How long a server may be silent.
    pub patience: Duration,
    /// How many tries in a row may bring nothing.
    pub tries: u32,
    /// The first wait between tries. Each further one is twice as long.
    pub back_off: Duration,
    /// A PEM file of the certificates to trust, in place of the usual authorities.
    pub certificates: Option<PathBuf>,
    /// Shows and stops the downloads.
    pub meter: Arc<Meter>,
}

impl ClientOptions {
    /// The usual choices, with the certificates of `SSL_CERT_FILE` if that is set.
    pub fn new(cache: Cache) -> Self {
        Self {
            cache,
            patience: Duration::from_secs(10),
            tries: 4,
            back_off: Duration::from_millis(250),
            certificates: std::env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty()).map(PathBuf::from),
            meter: Arc::default(),
        }
    }
}

/// Whether `folder` holds a pack, of whichever format.
pub fn is_pack(folder: &Path) -> bool {
    let meta = Folder::new(folder).bytes(META).unwrap_or_default();
    serde_json::from_slice::<serde_json::Value>(&meta).is_ok_and(|meta| meta["manifest"]["hash"].is_string())
}

/// The files of one edition of a pack. Reading a scene or a visual first downloads all that it needs, in parallel.
pub struct Client {
    objects: Objects,
    edition: Edition,
    /// Why this is not the newest edition, if it may not be.
    pub warning: Option<Error>,
    /// What trimming the cache must leave: what the next start needs.
    boot: BTreeSet<Digest>,
    /// The files whose needs have been downloaded.
    gathered: Mutex<BTreeSet<String>>,
    recent: Mutex<VecDeque<(Blob, Arc<Vec<u8>>)>>,
}

impl Client {
    /// The pack in `folder`, read in place.
    pub fn open_folder(folder: &Path) -> Result<Self> {
        let objects = Objects::Local(Folder::new(folder));
        let meta = objects.meta(false).and_then(|bytes| Meta::parse(&bytes));
        let meta = meta.map_err(|reason| Error::new(objects.label(META), reason))?;
        let opened = boot(meta, &objects, Reach::Cache).map_err(|reason| Error::new(objects.label(""), reason))?;
        Ok(Self::new(objects, opened, None))
    }

    /// The pack at `url`: its newest edition if all of the update can be had, and otherwise the cached one.
    pub fn open_url(url: &str, options: &ClientOptions) -> Result<Self> {
        let server = Server::new(url, options).map_err(|reason| Error::new(url, reason))?;
        let downloads = Downloads::new(server, options);
        let bookmark = downloads.bookmark();
        let objects = Objects::Remote(Box::new(downloads));
        let cached = bookmark.as_ref().and_then(|file| Meta::parse(&fs::read(file).ok()?).ok());
        let cached = cached.and_then(|meta| boot(meta, &objects, Reach::Cache).ok());

        let update = || {
            let fail = |reason| Error::new(objects.label(META), reason);
            let bytes = objects.meta(cached.is_some()).map_err(fail)?;
            let meta = Meta::parse(&bytes).map_err(fail)?;
            let old = cached.as_ref().map(|(edition, _)| edition);
            let opened = update(meta, old, &objects).map_err(|reason| Error::new(objects.label(""), reason))?;
            if let Some(file) = bookmark.as_ref().filter(|_| old.is_none_or(|old| old.meta != meta)) {
                write_atomically(file, &bytes)?;
            }
            Ok::<_, Error>(opened)
        };
        let client = match (update(), cached) {
            (Ok(newest), _) => Self::new(objects, newest, None),
            (Err(error), Some(cached)) => {
                let message = format!("{}; playing the copy from the last download", error.message);
                return Ok(Self::new(objects, cached, Some(Error { message, ..error })));
            }
            (Err(error), None) => return Err(error),
        };
        client.trim(&BTreeSet::new());
        Ok(client)
    }

    /// The manifest's hash, which names this edition of the game.
    pub fn edition(&self) -> String {
        self.edition.meta.manifest.hash.to_string()
    }

    fn new(objects: Objects, (edition, bundles): Opened, warning: Option<Error>) -> Self {
        let boot = edition.documents().chain(bundles.iter().map(|blob| blob.hash)).collect();
        Self { objects, edition, warning, boot, gathered: Mutex::default(), recent: Mutex::default() }
    }

    fn trim(&self, in_use: &BTreeSet<Blob>) {
        if let Objects::Remote(downloads) = &self.objects {
            downloads.trim(&self.boot.iter().copied().chain(in_use.iter().map(|blob| blob.hash)).collect());
        }
    }

    fn file(&self, path: &str) -> std::result::Result<Vec<u8>, String> {
        let Self { edition, objects, .. } = self;
        if !lock(&self.gathered).contains(path) {
            let before = objects.downloaded();
            let bundles = edition.gather(&[path.into()].into(), objects, Reach::Network)?;
            lock(&self.gathered).insert(path.into());
            if objects.downloaded() != before {
                self.trim(&bundles);
            }
        }
        let (blob, range) = edition.place(path, objects, Reach::Network)?;
        let recent = lock(&self.recent).iter().find(|(other, _)| *other == blob).map(|(_, bytes)| bytes.clone());
        if let Some(bundle) = recent {
            return Ok(bundle[range].to_vec());
        }
        let bundle = blob.unpack(&objects.read(&blob, Reach::Network)?)?;
        let bytes = bundle[range].to_vec();
        let mut recent = lock(&self.recent);
        while recent.len() >= 64 || recent.iter().map(|(blob, _)| blob.unpacked).sum::<u64>() > RECENT_BYTES {
            recent.pop_back();
        }
        recent.push_front((blob, Arc::new(bundle)));
        Ok(bytes)
    }
}

/// An edition and the bundles that it needs on boot.
type Opened = (Edition, BTreeSet<Blob>);

fn boot(meta: Meta, objects: &Objects, reach: Reach) -> std::result::Result<Opened, String> {
    let edition = Edition::open(meta, objects, reach)?;
    let bundles = edition.gather(&edition.manifest.boot, objects, reach)?;
    Ok((edition, bundles))
}

/// Downloads what the edition of `meta` needs on boot, and what has changed in the scenes that `old` could play, so
/// that moving to it takes nothing away from a player who then loses the network.
fn update(meta: Meta, old: Option<&Edition>, objects: &Objects) -> std::result::Result<Opened, String> {
    let (edition, bundles) = boot(meta, objects, Reach::Network)?;
    if let Some(old) = old.filter(|old| old.meta != meta) {
        for scene in edition.manifest.scenes.intersection(&old.manifest.scenes) {
            let scene = [scene.clone()].into();
            if old.gather(&scene, objects, Reach::Cache).is_ok() {
                edition.gather(&scene, objects, Reach::Network)?;
            }
        }
    }
    Ok((edition, bundles))
}

impl Files for Client {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        if !self.exists(path) {
            return Err(io::Error::new(io::ErrorKind::NotFound, "the pack has no such file"));
        }
        self.file(path)
            .map_err(|reason| io::Error::other(format!("cannot be had from {}: {reason}", self.objects.label(""))))
    }

    fn names(&self, path: &str) -> Vec<String> {
        let onward = self.edition.paths.range::<str, _>((Bound::Included(path), Bound::Unbounded));
        names_under(onward.map(|(other, _)| other.as_str()).take_while(|other| other.starts_with(path)), path)
    }

    fn exists(&self, path: &str) -> bool {
        self.edition.paths.contains_key(path)
    }

    fn url(&self) -> Option<&str> {
        if let Objects::Remote(downloads) = &self.objects { Some(&downloads.server.label) } else { None }
    }

    fn meter(&self) -> Option<&Meter> {
        if let Objects::Remote(downloads) = &self.objects { Some(downloads.server.meter()) } else { None }
    }
}
