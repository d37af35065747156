//! Runs the program in a folder of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const NO_DRIVERS: [(&str, &str); 2] = [("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", "/nonexistent")];

/// A folder to work in, which is also the home folder. There is no display.
pub struct Desk(pub tempfile::TempDir);

impl Desk {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self::empty();
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Replaces the first `old` in a file, and returns its line.
    pub fn edit(&self, name: &str, old: &str, new: &str) -> usize {
        let text = self.read(name);
        self.write(name, text.replacen(old, new, 1));
        text[..text.find(old).unwrap()].matches('\n').count() + 1
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(&self.0).env("XDG_DATA_HOME", self.path("home"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XDG_RUNTIME_DIR");
        command
    }

    pub fn wobble(&self, arguments: &[&str]) -> Command {
        self.command(env!("CARGO_BIN_EXE_wobble"), arguments)
    }

    /// The program with `typed` as its standard input.
    pub fn typing(&self, arguments: &[&str], typed: &str) -> Command {
        self.write("typed", typed);
        let mut command = self.wobble(arguments);
        command.stdin(File::open(self.path("typed")).unwrap());
        command
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str], code: i32) -> Value {
        json(self.wobble(arguments).arg("--json"), code)
    }
}

#[track_caller]
pub fn expect(command: &mut Command, code: i32) -> Output {
    let output = command.output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert_eq!(output.status.code(), Some(code), "{out}\n{errors}");
    output
}

#[track_caller]
pub fn json(command: &mut Command, code: i32) -> Value {
    serde_json::from_slice(&expect(command, code).stdout).unwrap()
}

#[track_caller]
pub fn refuses(command: &mut Command, reason: &str) {
    let said = String::from_utf8(expect(command, 2).stderr).unwrap();
    assert!(said.contains(reason), "{said}");
}

/// Real files by other people, which are no part of the project. Tests pass without them.
pub fn corpus() -> Option<PathBuf> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    if !corpus.is_dir() {
        eprintln!("skipped: there is no corpus at {}", corpus.display());
        return None;
    }
    Some(corpus)
}
