//! The files of a pack. `meta.json` names the manifest, which names the catalogs, which name the bundles. All but
//! `meta.json` are zlib streams in `objects/`, named by their hash.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::MAX_FILE_BYTES;

pub const VERSION: u32 = 1;
/// The name of the small file at the root of a pack that says which edition is the newest.
pub const META: &str = "meta.json";
pub const OBJECTS: &str = "objects";
pub const MAX_META_BYTES: u64 = 4096;
/// The manifest, the listing or one catalog, unpacked.
pub const MAX_DOCUMENT_BYTES: u64 = 16 << 20;
/// All catalogs together, unpacked.
pub const MAX_CATALOG_BYTES: u64 = 128 << 20;

/// A BLAKE3 hash. It is all that a pack can put in a URL or a path on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Digest([u8; 32]);

/// An object of the pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Blob {
    /// Of its bytes as they are stored.
    pub hash: Digest,
    pub size: u64,
    pub unpacked: u64,
}

/// The one file that changes in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meta {
    pub version: u32,
    pub manifest: Blob,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// A [`Listing`]. It is apart because it changes only when files come or go.
    pub listing: Blob,
    pub catalogs: BTreeMap<String, Blob>,
    /// The files that are needed on boot. Their catalogs are too.
    pub boot: BTreeSet<String>,
    pub scenes: BTreeSet<String>,
}

/// The paths of each catalog's files.
pub type Listing = BTreeMap<String, BTreeSet<String>>;

/// The files of one scene or one pack of visuals.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    pub bundles: Vec<Bundle>,
    pub needs: BTreeMap<String, Needs>,
}

/// Whole files, end to end.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bundle {
    #[serde(flatten)]
    pub blob: Blob,
    /// The path and size of each, in order.
    pub files: Vec<(String, u64)>,
}

/// What to download along with a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Needs {
    /// Files that it cannot do without. What they need is needed too.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub required: BTreeSet<String>,
    /// Files that it can do without, each with the files that then stand in for it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub optional: BTreeMap<String, BTreeSet<String>>,
    /// The catalogs of the packs that it may use.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub catalogs: BTreeSet<String>,
}

impl Meta {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            version: u32,
        }
        let invalid = |error: serde_json::Error| format!("this is not a pack's meta file: {error}");
        match serde_json::from_slice::<Version>(bytes).map_err(invalid)?.version {
            VERSION => serde_json::from_slice(bytes).map_err(invalid),
            other => Err(format!("the pack has format {other}, and this Wobble reads format {VERSION}")),
        }
    }
}

impl Blob {
    /// The stored form of `bytes`, and its name.
    pub fn pack(bytes: &[u8]) -> (Self, Vec<u8>) {
        let stored = miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6);
        (Self { hash: Digest::of(&stored), size: stored.len() as u64, unpacked: bytes.len() as u64 }, stored)
    }

    /// Its path in the pack.
    pub fn path(&self) -> String {
        format!("{OBJECTS}/{}", self.hash)
    }

    /// Refuses it, before any download, if it says that it is larger than `limit`.
    pub fn check_size(&self, limit: u64) -> Result<(), String> {
        if self.size.max(self.unpacked) <= limit {
            return Ok(());
        }
        Err(format!("{} is larger than the limit of {} MiB", self.path(), limit >> 20))
    }

    pub fn matches(&self, stored: &[u8]) -> bool {
        stored.len() as u64 == self.size && Digest::of(stored) == self.hash
    }

    /// Unpacks `stored`, and never more of it than was declared.
    pub fn unpack(&self, stored: &[u8]) -> Result<Vec<u8>, String> {
        let limit = self.unpacked.min(MAX_FILE_BYTES) as usize;
        let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stored, limit + 1).ok();
        let whole = bytes.filter(|bytes| bytes.len() as u64 == self.unpacked);
        whole.ok_or_else(|| format!("{} does not unpack to the {} bytes that it declares", self.path(), self.unpacked))
    }

    pub fn parse<T: DeserializeOwned>(&self, stored: &[u8]) -> Result<T, String> {
        serde_json::from_slice(&self.unpack(stored)?).map_err(|error| format!("{} is not valid: {error}", self.path()))
    }
}

/// Whether `path` names something inside its tree, in the one way that [`Files`](crate::files::Files) spells it.
pub fn is_inside(path: &str) -> bool {
    !path.contains(['\\', ':', '\0']) && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from(self.0).fmt(f)
    }
}

impl TryFrom<String> for Digest {
    type Error = blake3::HexError;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        blake3::Hash::from_hex(text).map(|hash| Self(hash.into()))
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}
