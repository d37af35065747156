//! Where a game comes from: its own folder, a pack's folder or a pack's URL.

use std::path::Path;
use std::sync::Arc;

use wobble_content::Result;
use wobble_content::files::Files;
use wobble_content::pack::{Client, ClientOptions, META, is_pack};
use wobble_game::{Game, Options, find_game};

/// A game that has been found and not yet opened.
pub struct GameFiles {
    /// Its files.
    pub files: Arc<dyn Files>,
    /// How to open it.
    pub options: Options,
    /// Why a pack's cached edition was taken in place of its newest.
    pub warning: Option<wobble_content::Error>,
}

impl GameFiles {
    /// The game at `place`: a folder with a `game.toml`, a scene or map to start in, a pack's folder, or a pack's URL,
    /// from which it downloads what is needed to start.
    pub fn find(place: &Path, mut options: Options) -> Result<Self> {
        let client = if let Some(url) = place.to_str().filter(|text| text.contains("://")) {
            let downloads = ClientOptions::new(options.cache.clone());
            let show = |step: &_| options.loading_screen.as_ref().is_none_or(|show| show(step));
            downloads.meter.during(|| Client::open_url(url, &downloads), &show)?
        } else if let Some(folder) = pack_folder(place) {
            Client::open_folder(folder)?
        } else {
            let (folder, scene) = find_game(place)?;
            options.scene = scene.or(options.scene);
            return Ok(Self { files: Arc::new(folder), options, warning: None });
        };
        Ok(Self { warning: client.warning.clone(), files: Arc::new(client), options })
    }

    /// Opens and begins the game.
    pub fn open(self) -> Result<Game> {
        Game::open(self.files, self.options)
    }
}

/// The folder of the pack that `place` is, or is the meta file of.
fn pack_folder(place: &Path) -> Option<&Path> {
    Some(place.parent().filter(|_| place.ends_with(META)).unwrap_or(place)).filter(|folder| is_pack(folder))
}
