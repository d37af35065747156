//! A folder of files that can all be made again, kept under a size by dropping those unused for longest.

use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

/// Marks a file as used just now. Access times are no help, since most disks are mounted without them.
pub(crate) fn touch(path: &Path) {
    let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
}

/// Deletes files of `folder`, least recently used first, until it holds at most `limit` bytes. Those whose name
/// `keep` accepts stay. Returns the bytes that are left.
pub(crate) fn trim(folder: &Path, limit: u64, keep: impl Fn(&str) -> bool) -> u64 {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((metadata.modified().ok()?, entry.file_name().into_string().ok()?, metadata.len()))
    };
    let mut files: Vec<_> = folder.read_dir().into_iter().flatten().flatten().filter_map(describe).collect();
    files.sort_unstable();
    let mut total: u64 = files.iter().map(|file| file.2).sum();
    for (_, name, size) in files {
        if total > limit && !keep(&name) && fs::remove_file(folder.join(name)).is_ok() {
            total -= size;
        }
    }
    total
}
