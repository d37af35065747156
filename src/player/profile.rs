//! One game's settings and saves, in the platform's usual place.

use std::cmp::Reverse;
use std::path::PathBuf;

use wobble_content::{Error, Result};
use wobble_game::settings::Settings;
use wobble_game::{Game, Save};

const SETTINGS: &str = "settings.toml";

/// Checkpoints have a file of their own, so that they never replace what the player saved.
#[derive(Clone, Copy)]
pub enum Slot {
    Manual,
    Checkpoint,
}

impl Slot {
    fn file(self) -> &'static str {
        match self {
            Self::Manual => "save.json",
            Self::Checkpoint => "checkpoint.json",
        }
    }
}

pub struct Profile {
    folder: Option<PathBuf>,
    /// What the settings file holds, or what is wrong with it.
    on_disk: Result<Settings>,
}

impl Profile {
    /// The profile of the game with `title`, its settings, and why they are the defaults if its file is faulty.
    pub fn open(title: &str) -> (Self, Settings, Option<String>) {
        Self::at(folder(title))
    }

    fn at(folder: Option<PathBuf>) -> (Self, Settings, Option<String>) {
        let on_disk = folder.as_ref().map_or(Ok(Settings::default()), |folder| Settings::load(&folder.join(SETTINGS)));
        let (settings, trouble) = (on_disk.clone().unwrap_or_default(), on_disk.as_ref().err().map(Error::to_string));
        (Self { folder, on_disk }, settings, trouble)
    }

    /// Writes a change of settings. A renderer or size from the command line stays out of the file.
    pub fn keep_settings(&mut self, before: &Settings, now: &Settings) -> Result<()> {
        let path = self.path_to_write(SETTINGS)?;
        let faulty = |_: &mut Error| Error::new(SETTINGS, "changes are not kept until this file is mended or deleted");
        let on_disk = self.on_disk.as_mut().map_err(faulty)?;
        *on_disk = Settings {
            renderer: if now.renderer == before.renderer { on_disk.renderer } else { now.renderer },
            size: if now.size == before.size { on_disk.size } else { now.size },
            ..now.clone()
        };
        on_disk.save(&path)
    }

    pub fn has_save(&self) -> bool {
        !self.saves().is_empty()
    }

    pub fn save(&self, game: &Game, slot: Slot) -> Result<()> {
        game.save()?.write(&self.path_to_write(slot.file())?)
    }

    /// Loads the newest save that can be loaded, and returns why a newer one could not.
    pub fn load(&self, game: &mut Game) -> Result<Option<Error>> {
        let mut skipped = None;
        for path in self.saves() {
            match Save::read(&path).and_then(|save| game.load(&save)) {
                Ok(()) => return Ok(skipped),
                Err(error) => skipped = skipped.or(Some(error)),
            }
        }
        Err(skipped.unwrap_or_else(|| Error::new(Slot::Manual.file(), "there is no save")))
    }

    /// The newest first.
    fn saves(&self) -> Vec<PathBuf> {
        let paths =
            self.folder.iter().flat_map(|folder| [Slot::Manual, Slot::Checkpoint].map(|slot| folder.join(slot.file())));
        let mut paths: Vec<_> = paths.filter(|path| path.is_file()).collect();
        paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|file| file.modified()).ok()));
        paths
    }

    fn path_to_write(&self, name: &str) -> Result<PathBuf> {
        let folder = self.folder.as_ref().ok_or_else(|| Error::new(name, "there is no home folder to keep it in"))?;
        std::fs::create_dir_all(folder).map_err(|error| Error::new(folder.display().to_string(), error))?;
        Ok(folder.join(name))
    }
}

/// Where the game with `title` keeps its settings and saves, if the player has a home folder.
pub fn folder(title: &str) -> Option<PathBuf> {
    dirs::data_dir().map(|data| data.join("wobble").join(folder_name(title)))
}

/// The last part of [`folder`], which every file system takes. Its hash keeps apart the titles that would otherwise share one.
pub fn folder_name(title: &str) -> String {
    format!("{}-{}", slug(title, 40), &blake3::hash(title.as_bytes()).to_hex()[..16])
}

/// The words of `title` in lower case with hyphens between, cut to `length` characters, or `game` if it has none.
pub fn slug(title: &str, length: usize) -> String {
    // Players' saves are found by this, so no title's result may ever change.
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "game".to_owned() } else { words.join("-").to_lowercase().chars().take(length).collect() }
}

#[cfg(test)]
mod tests {
    use wobble_core::picture::Size;

    use super::*;

    #[test]
    fn a_title_is_only_text() {
        assert!(folder_name("../The Well: 2").starts_with("the-well-2-"));
        assert_ne!(folder_name("?"), folder_name("!"));
    }

    #[test]
    fn saves_stay_where_players_have_them() {
        assert_eq!(folder_name(""), "game-af1349b9f5f9a1a6");
        assert!(folder_name("The Keeper's Café").starts_with("the-keeper-s-café-"));
        assert!(folder_name(&"É".repeat(50)).starts_with(&("é".repeat(40) + "-")));
    }

    #[test]
    fn neither_an_override_nor_a_default_replaces_what_the_player_wrote() {
        let folder = tempfile::tempdir().unwrap();
        let (path, open) = (folder.path().join(SETTINGS), || Profile::at(Some(folder.path().into())));
        let overridden = Settings { size: Size::MAX, ..Settings::default() };
        open().0.keep_settings(&overridden, &Settings { brightness: 2, ..overridden.clone() }).unwrap();
        assert_eq!(open().1, Settings { brightness: 2, ..Settings::default() });

        std::fs::write(&path, "brightnes = 3").unwrap();
        let (mut profile, settings, trouble) = open();
        assert!(trouble.unwrap().contains("brightnes") && profile.keep_settings(&settings, &overridden).is_err());
        assert_eq!(std::fs::read_to_string(path).unwrap(), "brightnes = 3");
    }
}
