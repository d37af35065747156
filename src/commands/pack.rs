use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use indicatif::HumanBytes;
use wobble::content::pack::{Grouping, publish};
use wobble::game::{find_game, plan_pack};

use super::options::Shared;
use super::terminal::warn;
use super::{Outcome, open};

/// Build a game into a static site that `play` can download from any web server
#[derive(Args)]
pub struct Pack {
    /// The game's folder
    game: PathBuf,
    /// The folder to write. Pack into the same one again to publish an update
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Which files share a bundle
    #[arg(long, value_enum, ignore_case = true, default_value = "visual")]
    bundles: Bundles,
    /// Delete the objects of earlier editions, which players who are in one may still need
    #[arg(long)]
    prune: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Bundles {
    /// One for each visual, and what visuals share in bundles of its own: the smallest updates
    Visual,
    /// One for each scene and each pack: the fewest requests
    Catalog,
}

impl Pack {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        let folder = open::whole_game(&self.game)?;
        ensure!(
            find_game(&self.output).is_err(),
            "{}: this is a game or a file; choose a new folder",
            self.output.display()
        );
        let files = Arc::new(folder);
        let (plan, warnings) = plan_pack(files.clone(), &open::options())?;
        warn(&warnings);
        let grouping = if matches!(self.bundles, Bundles::Visual) { Grouping::Visual } else { Grouping::Catalog };
        let done = publish(&*files, &plan, grouping, &self.output, self.prune)?;
        if shared.json {
            super::print(serde_json::to_string_pretty(&done)?)?;
        } else {
            let [before, after, new] = [done.source_bytes, done.bytes, done.new_bytes].map(HumanBytes);
            let (folder, files, bundles) = (self.output.display(), done.files, done.bundles);
            super::print(format!(
                "{folder}: {files} files of {before} in {bundles} bundles of {after}, {new} of it new"
            ))?;
        }
        Ok(Outcome::Success)
    }
}
