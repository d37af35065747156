//! `wobble new`, `check` and `export`, and the bundled demo.

mod check;
mod demo;
#[cfg(target_os = "linux")]
mod export;
mod new;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// A folder to work in, which is also the home folder. There is no display.
struct Desk(tempfile::TempDir);

impl Desk {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// One with a new game in `g`.
    fn with_a_game() -> Self {
        let desk = Self::empty();
        desk.json(&["new", "g"], 0);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Replaces the first `old` in a file, and returns its line.
    fn edit(&self, name: &str, old: &str, new: &str) -> usize {
        let text = self.read(name);
        self.write(name, &text.replacen(old, new, 1));
        text[..text.find(old).unwrap()].matches('\n').count() + 1
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(&self.0).env("XDG_DATA_HOME", self.path("home"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XDG_RUNTIME_DIR");
        command
    }

    fn wobble(&self, arguments: &[&str]) -> Command {
        self.command(env!("CARGO_BIN_EXE_wobble"), arguments)
    }

    #[track_caller]
    fn json(&self, arguments: &[&str], code: i32) -> Value {
        json(self.wobble(arguments).arg("--json"), code)
    }

    /// Records the playthrough of the game in `g` as `run.replay`.
    fn play_through(&self) {
        let typed = File::open(self.path("g/playthrough.txt")).unwrap();
        expect(self.wobble(&["repl", "g", "--record", "run.replay"]).stdin(typed), 0);
    }
}

#[track_caller]
fn expect(command: &mut Command, code: i32) -> Output {
    let output = command.output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert_eq!(output.status.code(), Some(code), "{out}\n{errors}");
    output
}

#[track_caller]
fn json(command: &mut Command, code: i32) -> Value {
    serde_json::from_slice(&expect(command, code).stdout).unwrap()
}

#[track_caller]
fn refuses(command: &mut Command, reason: &str) {
    let said = String::from_utf8(expect(command, 2).stderr).unwrap();
    assert!(said.contains(reason), "{said}");
}
