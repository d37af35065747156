//! What differs between the systems that a game is exported for.

use clap::ValueEnum;
use wobble::player::{folder_name, slug};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Platform {
    Linux,
    Windows,
}

impl Platform {
    /// The one that this program runs on, if games can be exported for it.
    pub fn host() -> Option<Self> {
        Self::from_str(std::env::consts::OS, true).ok()
    }

    /// The one that `program` runs on.
    pub fn of(program: &[u8]) -> Option<Self> {
        match program {
            [0x7f, b'E', b'L', b'F', ..] => Some(Self::Linux),
            [b'M', b'Z', ..] => Some(Self::Windows),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        self.pick("linux", "windows")
    }

    /// The names that `scripts/release` gives this version's archive, and the folder in it.
    pub fn archives(self) -> [String; 2] {
        let folder = format!("wobble-{}-{}-x86_64", env!("CARGO_PKG_VERSION"), self.name());
        [format!("{folder}.{}", self.pick("tar.gz", "zip")), folder]
    }

    pub fn program(self, name: &str) -> String {
        format!("{name}{}", self.pick("", ".exe"))
    }

    pub fn launcher(self, name: &str) -> String {
        format!("{name}-software.{}", self.pick("sh", "bat"))
    }

    /// It finds the program from its own name, so that no title is ever part of a script.
    pub fn launcher_script(self) -> String {
        self.text(self.pick(
            "#!/bin/sh\n\
             # Plays without the graphics driver.\n\
             self=$(readlink -f -- \"$0\")\n\
             exec \"${self%-software.sh}\" --renderer soft \"$@\"\n",
            "@echo off\n\
             rem Plays without the graphics driver.\n\
             setlocal DisableDelayedExpansion\n\
             set \"launcher=%~n0\"\n\
             \"%~dp0%launcher:~0,-9%.exe\" --renderer soft %*\n",
        ))
    }

    /// Where the saves of the game with `title` are, as a player would type it.
    pub fn saves(self, title: &str) -> String {
        self.pick("~/.local/share/wobble/", "%APPDATA%\\wobble\\").to_owned() + &folder_name(title)
    }

    /// `text` with this system's line ends.
    pub fn text(self, text: &str) -> String {
        text.lines().flat_map(|line| [line, self.pick("\n", "\r\n")]).collect()
    }

    fn pick<T>(self, linux: T, windows: T) -> T {
        if self == Self::Linux { linux } else { windows }
    }
}

/// The title's words, as a name that is a plain file on every system.
pub fn program_name(title: &str) -> String {
    let name = slug(&title.replace(['\'', '\u{2019}'], ""), 48);
    match name.trim_end_matches(char::is_numeric) {
        // Windows keeps these for devices, and the last is the folder beside the program.
        "con" | "prn" | "aux" | "nul" | "com" | "lpt" | "data" => name + "-game",
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_becomes_a_plain_name() {
        for (title, name) in [
            ("The Keeper's Well: 2", "the-keepers-well-2"),
            ("../$(rm x) & %PATH%", "rm-x-path"),
            ("Café 井戸", "café-井戸"),
            ("?!", "game"),
            ("COM1", "com1-game"),
            ("Data", "data-game"),
            ("1984", "1984"),
            (&"A".repeat(60), &"a".repeat(48)),
        ] {
            assert_eq!(program_name(title), name);
        }
    }
}
