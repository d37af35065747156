//! The player's preferences. They live outside the game's state, so none of them can change its hash.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use wobble_content::files::{Files, Folder, write_atomically};
use wobble_content::{Error, Result};
use wobble_core::picture::{Shot, Size};

use crate::sound::Volumes;

const VERSION: u32 = 1;

/// Which renderer draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RendererChoice {
    /// The GPU if its driver passes the probe, else the CPU.
    #[default]
    Auto,
    /// The GPU.
    Gpu,
    /// The CPU.
    Soft,
}

/// What the options menu changes, and the TOML file that keeps it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The version of the file's format.
    pub version: u32,
    /// Which renderer draws.
    pub renderer: RendererChoice,
    /// The size of the picture.
    pub size: Size,
    /// Whether the window covers the screen.
    pub fullscreen: bool,
    /// Whether levels are cut into finer triangles, so that their textures swim less.
    pub comfort: bool,
    /// From -5 to 5.
    pub brightness: i8,
    /// From 1 to 10, where 5 is normal.
    pub look_speed: u8,
    /// Whether pushing forward looks down.
    pub invert_look: bool,
    /// How loud each kind of sound is.
    pub volumes: Volumes,
    /// The names of the inputs for each action that the player has bound anew.
    pub bindings: BTreeMap<String, Vec<String>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            renderer: RendererChoice::Auto,
            size: Size::LOW,
            fullscreen: false,
            comfort: false,
            brightness: 0,
            look_speed: 5,
            invert_look: false,
            volumes: Volumes::default(),
            bindings: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The settings in a file, or the defaults if there is none.
    pub fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let (folder, name) = Folder::holding(path)?;
        Self::parse(&folder.label(&name), &folder.read_text(&name)?)
    }

    fn parse(file: &str, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: Option<u32>,
        }
        let placed = |error: toml::de::Error| {
            Error::new(file, error.message()).at_offset(text, error.span().map_or(0, |span| span.start))
        };
        if let Some(version) = toml::from_str::<Head>(text).map_err(placed)?.version.filter(|&found| found > VERSION) {
            return Err(Error::new(
                file,
                format!("these settings have version {version}; this program reads {VERSION}"),
            ));
        }
        let settings: Self = toml::from_str(text).map_err(placed)?;
        let Volumes { master, music, effects, voice } = settings.volumes;
        let ranges =
            [("brightness", settings.brightness.into(), -5, 5), ("look_speed", settings.look_speed.into(), 1, 10)];
        let volumes = [("master", master), ("music", music), ("effects", effects), ("voice", voice)];
        for (key, value, low, high) in
            ranges.into_iter().chain(volumes.map(|(key, value)| (key, i32::from(value), 0, 100)))
        {
            if !(low..=high).contains(&value) {
                let error = Error::new(file, format!("`{key}` is {value}; give a number from {low} to {high}"));
                return Err(error.at_offset(text, text.find(key).unwrap_or(0)));
            }
        }
        Ok(settings)
    }

    /// Writes the file, whole or not at all, and makes its folder if need be.
    pub fn save(&self, path: &Path) -> Result<()> {
        let fail = |error: &dyn std::fmt::Display| Error::new(path.display().to_string(), error);
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).map_err(|error| fail(&error))?;
        write_atomically(path, toml::to_string(self).map_err(|error| fail(&error))?.as_bytes())
    }

    /// Applies the brightness to a finished `shot`. A fade to black still ends in black.
    pub fn brighten(&self, shot: &mut Shot) {
        for fade in &mut shot.fade {
            let left = 255 - i32::from(*fade).abs().min(255);
            *fade += (i32::from(self.brightness) * 8 * left / 255) as i16;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_keeps_every_setting() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        assert_eq!(Settings::load(&path).unwrap(), Settings::default());
        let bindings = BTreeMap::from([("use".to_owned(), vec!["\"ö\"".to_owned(), "pad_south".to_owned()])]);
        let settings = Settings { size: Size::HIGH, brightness: -3, comfort: true, bindings, ..Settings::default() };
        settings.save(&path).unwrap();
        assert_eq!(Settings::load(&path).unwrap(), settings);
    }

    #[test]
    fn mistakes_name_their_line() {
        for (text, start) in [
            ("comfort = true\nsize = \"9999x1\"", "s:2: `9999x1` is not a size"),
            ("\n[volumes]\nmusic = 101", "s:3: `music` is 101"),
            ("confort = true", "s:1: unknown field `confort`"),
            ("version = 2\nhaptics = 1", "s: these settings have version 2"),
        ] {
            let message = Settings::parse("s", text).unwrap_err().to_string();
            assert!(message.starts_with(start), "{message}");
        }
    }

    #[test]
    fn brightness_leaves_a_full_fade_alone() {
        let mut shot = Shot { fade: [0, -255, 255], ..Shot::default() };
        Settings { brightness: 5, ..Settings::default() }.brighten(&mut shot);
        assert_eq!(shot.fade, [40, -255, 255]);
    }
}
