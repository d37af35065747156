use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Value, json};
use wobble::content::files::{Files, Folder};
use wobble::content::manifest;

use super::Outcome;
use super::bundled::TEMPLATE;
use super::options::Shared;
use super::terminal::quote;

/// The title in the template's `game.toml`, as it is written there.
const TEMPLATE_TITLE: &str = "\"The Gatehouse\"";

/// Make a small playable game to build on, with what TrenchBroom needs to edit it
#[derive(Args)]
pub struct New {
    /// The game's folder. No file that is there is ever replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's name [default: the folder's]
    #[arg(long)]
    title: Option<String>,
}

impl New {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        let (title, folder) = (self.title()?, Folder::new(&self.folder));
        for (path, _) in TEMPLATE.0 {
            let place = folder.locate(path);
            let is_free = place.symlink_metadata().is_err() && folder.find("", path).is_err();
            ensure!(is_free, "{} is there already; nothing was written. Choose another folder", place.display());
            let blocker = place.ancestors().find(|above| above.is_file());
            ensure!(blocker.is_none(), "{} is not a folder; nothing was written", blocker.unwrap_or(&place).display());
        }
        for &(path, bytes) in TEMPLATE.0 {
            // JSON's quoting is also TOML's.
            let titled = || String::from_utf8_lossy(bytes).replace(TEMPLATE_TITLE, &Value::from(&*title).to_string());
            let bytes = if path == manifest::FILE { titled().into_bytes() } else { bytes.to_vec() };
            let place = folder.locate(path);
            let made = place.parent().map_or(Ok(()), fs::create_dir_all);
            made.and_then(|()| File::create_new(&place)?.write_all(&bytes))
                .with_context(|| format!("{} cannot be written", place.display()))?;
        }
        let name = self.folder.display().to_string();
        super::print(if shared.json {
            let files: Vec<_> = TEMPLATE.0.iter().map(|(path, _)| path).collect();
            json!({ "folder": name, "title": title, "files": files }).to_string()
        } else {
            let word = quote(&name);
            format!("Made \"{title}\" in {name}. Its README.md says what each file is.\n\n    wobble play {word}")
        })?;
        Ok(Outcome::Success)
    }

    fn title(&self) -> Result<String> {
        let whole = self.folder.canonicalize().or_else(|_| std::path::absolute(&self.folder))?;
        let title = self.title.clone().or_else(|| Some(whole.file_name()?.to_string_lossy().into_owned()));
        let title = title.unwrap_or_default().replace(char::is_control, " ").trim().to_owned();
        ensure!(!title.is_empty(), "the game needs a name; give --title");
        Ok(title)
    }
}
