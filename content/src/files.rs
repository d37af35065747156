//! Where bytes come from. Readers see only [`Files`], so a folder, a pack and the bundled demo load alike.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

pub use crate::listings::Listings;
use crate::pack::Meter;
use crate::{Error, Result};

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// A tree of files. Paths have `/` between their parts and are relative to the tree's root, which is `""`.
pub trait Files: Send + Sync {
    /// The bytes of the file at exactly `path`.
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The names in the folder at exactly `path`, sorted, folders with a closing `/`. None if it is no folder.
    fn names(&self, path: &str) -> Vec<String>;

    /// Whether there is a file at exactly `path`.
    fn exists(&self, path: &str) -> bool;

    /// `path` as messages name it.
    fn label(&self, path: &str) -> String {
        path.to_owned()
    }

    /// The folder on disk that it is, if it is one, and so can be watched for saves.
    fn folder(&self) -> Option<&Folder> {
        None
    }

    /// The URL that it comes from, if it is downloaded.
    fn url(&self) -> Option<&str> {
        None
    }

    /// Shows and stops its downloads, if it makes any.
    fn meter(&self) -> Option<&Meter> {
        None
    }

    /// Told when [`Files::find`] takes `reference` in the file `from` to mean `path`, whose letter case is another.
    fn note_case(&self, _from: &str, _reference: &str, _path: &str) {}

    /// The bytes of a file, or an error that names it.
    fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.bytes(path).map_err(|error| Error::new(self.label(path), error))
    }

    /// The text of a file: UTF-8, or UTF-16 after a byte-order mark.
    fn read_text(&self, path: &str) -> Result<String> {
        Ok(decode_text(&self.read(path)?))
    }

    /// The path of the file that `reference`, as a person or a tool wrote it in the file `from`, means.
    ///
    /// Backslashes count as slashes. Letter case is ignored where no name matches exactly and only one matches at all.
    fn find(&self, from: &str, reference: &str) -> Result<String> {
        self.find_with(&Listings::default(), from, reference)
    }

    /// As [`Files::find`], but lists only the folders that `listings` lacks. Files that wrap others pass on this call.
    fn find_with(&self, listings: &Listings, from: &str, reference: &str) -> Result<String> {
        let fail = |reason: &str| Error::new(self.label(from), format!("`{reference}` {reason}"));
        let wanted = join(parent(from), reference).map_err(fail)?;
        if self.exists(&wanted) {
            return Ok(wanted);
        }
        let mut found = String::new();
        for part in wanted.split('/') {
            let alike = listings.alike(&found, part, || self.names(&found));
            let name = match &alike[..] {
                _ if part == ".." || alike.iter().any(|name| name == part) => part,
                [only] => only,
                [one, other, ..] => return Err(fail(&format!("could mean `{one}` or `{other}`"))),
                [] => return Err(fail("was not found")),
            };
            found = if found.is_empty() { name.to_owned() } else { format!("{found}/{name}") };
        }
        if !self.exists(&found) {
            return Err(fail("is not a regular file"));
        }
        self.note_case(from, reference, &found);
        Ok(found)
    }
}

/// Text from bytes: UTF-8, or UTF-16 after a byte-order mark. Stray bytes become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The folder part of `path`.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last part of `path`, by either kind of slash.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem)
}

/// What follows the last dot of the file's name, in lower case.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

/// `reference` followed from `folder`, with `.` and `..` worked out. `..` stays only at the front.
fn join(folder: &str, reference: &str) -> std::result::Result<String, &'static str> {
    if reference.contains("://") {
        return Err("is a URL; only files beside this one can be used");
    }
    if reference.starts_with(['/', '\\']) || reference.contains(':') {
        return Err("is an absolute path; give it relative to this file");
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(reference.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// A folder on disk. Only regular files are read, never a device or a pipe. `..` may lead out of it.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    /// The tree under `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The folder that holds `file`, and the file's path in it.
    pub fn holding(file: &Path) -> Result<(Self, String)> {
        let fail = |reason| Error::new(file.display().to_string(), reason);
        let name = file.file_name().ok_or_else(|| fail("this is not a file"))?;
        let name = name.to_str().ok_or_else(|| fail("the name is not Unicode; rename the file"))?;
        Ok((Self::new(file.parent().unwrap_or(Path::new(""))), name.to_owned()))
    }

    /// Where `path` is on disk.
    pub fn locate(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }
}

impl Files for Folder {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = self.locate(path);
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            Err(io::Error::other("this is not a regular file"))
        } else if metadata.len() > MAX_FILE_BYTES {
            Err(io::Error::other(format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)))
        } else {
            std::fs::read(path)
        }
    }

    fn names(&self, path: &str) -> Vec<String> {
        let entries = self.locate(path).join(".").read_dir().into_iter().flatten().flatten();
        let name = |entry: std::fs::DirEntry| {
            // The listing tells the type, so only a link takes a call of its own.
            let kind = entry.file_type().ok()?;
            let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
            Some(entry.file_name().into_string().ok()? + if is_folder { "/" } else { "" })
        };
        let mut names: Vec<_> = entries.filter_map(name).collect();
        names.sort();
        names
    }

    fn exists(&self, path: &str) -> bool {
        self.locate(path).is_file()
    }

    fn label(&self, path: &str) -> String {
        self.locate(path).display().to_string()
    }

    fn folder(&self) -> Option<&Folder> {
        Some(self)
    }
}

/// Files held in memory, by path.
#[derive(Clone, Debug, Default)]
pub struct Memory(pub BTreeMap<String, Vec<u8>>);

impl<P: Into<String>, B: Into<Vec<u8>>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect())
    }
}

impl Files for Memory {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn names(&self, path: &str) -> Vec<String> {
        names_under(self.0.keys().map(String::as_str), path)
    }

    fn exists(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }
}

/// [`Files::names`] for a tree that is only a list of `paths`.
pub fn names_under<'a>(paths: impl Iterator<Item = &'a str>, folder: &str) -> Vec<String> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let mut names: Vec<_> = paths.filter_map(|path| path.strip_prefix(&prefix)?.split_inclusive('/').next()).collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(str::to_owned).collect()
}

/// Writes a whole file or none of it: a kill or a full disk leaves what was there before.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| Error::new(path.display().to_string(), format!("cannot be written: {error}")))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_listed_as_what_it_leads_to() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir(root.path().join("art")).unwrap();
        std::fs::write(root.path().join("note"), "").unwrap();
        for (target, link) in [("art", "pictures"), ("note", "readme")] {
            std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
        }
        assert_eq!(Folder::new(root.path()).names(""), ["art/", "note", "pictures/", "readme"]);
    }
}
