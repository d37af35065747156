//! What a game has to tell its player. It goes to standard error, and also to a file once [`open`] has named one.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;

static FILE: OnceLock<File> = OnceLock::new();

/// Begins `log.txt` in `folder`, and has panics written to it too. The last run's becomes `log.old.txt`.
pub fn open(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let path = folder.join("log.txt");
    // There may be none, or another run may have it open.
    fs::rename(&path, folder.join("log.old.txt")).ok();
    if FILE.set(File::options().create(true).append(true).open(path)?).is_ok() {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            note(panic);
            usual(panic);
        }));
    }
    Ok(())
}

/// Writes a line to standard error and to the log.
pub fn say(line: impl Display) {
    note(&line);
    writeln!(io::stderr(), "{line}").ok();
}

/// Writes a line to the log alone.
pub fn note(line: impl Display) {
    if let Some(mut file) = FILE.get() {
        file.write_all(format!("{line}\n").as_bytes()).ok();
    }
}
