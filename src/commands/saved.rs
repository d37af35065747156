//! Reads and writes the files that commands keep their results in.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wobble::content::Error;
use wobble::content::files::{Files, Folder, write_atomically};

/// A folder for a report's files.
pub struct ReportFolder(PathBuf);

impl ReportFolder {
    /// Makes the folder and tries it, so that a long run does not end with nowhere to write.
    pub fn create(path: &Path) -> Result<Self> {
        let ready = std::fs::create_dir_all(path).and_then(|()| AtomicWriteFile::open(path.join("trial"))?.discard());
        ready.with_context(|| format!("{}: files cannot be written here", path.display()))?;
        Ok(Self(path.into()))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.0.join(name);
        write_atomically(&path, bytes.as_ref())?;
        Ok(path)
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Result<PathBuf> {
        self.write(name, serde_json::to_string(value)? + "\n")
    }
}

/// Tries a file that is written only after a session, which would be lost if it could not be. Changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    let name = path.display();
    ensure!(!path.exists() || path.is_file(), "{name}: cannot be written: it is not a regular file");
    AtomicWriteFile::open(path).and_then(AtomicWriteFile::discard).with_context(|| format!("{name}: cannot be written"))
}

/// Reads a JSON file.
pub fn read_json<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let (folder, path) = Folder::holding(file)?;
    let read = serde_json::from_str(&folder.read_text(&path)?);
    Ok(read.map_err(|error| Error::new(file.display().to_string(), &error).at_line(error.line().max(1)))?)
}

/// Reads a JSON result whose format is no newer than version `newest`.
pub fn read_result<T: DeserializeOwned>(file: &Path, newest: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } = read_json(file)?;
    ensure!(
        version <= newest,
        "{}: a newer Wobble wrote this (format {version}; this one reads {newest})",
        file.display()
    );
    read_json(file)
}
