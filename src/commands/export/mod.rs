//! `wobble export`: a folder with a player, the game as a pack, and its levels already baked.

mod folder;
mod platform;
mod player;
mod source;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use indicatif::HumanBytes;
use serde_json::json;
use wobble::content::cache::Cache;
use wobble::content::files::Files;
use wobble::content::manifest::{self, Manifest};
use wobble::content::pack::{Client, Grouping, publish};
use wobble::game::{Options, plan_pack};

use super::options::Shared;
use super::terminal::warn;
use super::{Outcome, open};
use folder::Destination;
use platform::Platform;
pub use player::{is_player, run as run_player};
use source::Source;

/// Where the pack is, from the program.
const PACK: &str = "data/game";
/// Where the imported and baked files are.
const BAKED: &str = "data/baked";

/// Make a folder that plays a game on a machine without Wobble
#[derive(Args)]
pub struct Export {
    /// The game's folder
    game: PathBuf,
    /// The folder to write: a new one, or an earlier export to update
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The system that it is for. The player comes from that system's release archive [default: this one]
    #[arg(long, value_enum, ignore_case = true)]
    target: Option<Platform>,
    /// The release archive, or its unpacked folder [default: found here or beside this program]
    #[arg(long, value_name = "ARCHIVE")]
    player: Option<PathBuf>,
}

impl Export {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        let folder = open::whole_game(&self.game)?;
        let title = Manifest::read(&folder)?.title;
        ensure!(
            !title.trim().is_empty(),
            "{}: give the game a `title`; it names the program and the folder of its saves",
            folder.label(manifest::FILE)
        );
        let destination = Destination::open(&self.output)?;
        let source = Source::find(self.target, self.player.as_deref())?;
        let (platform, name) = (source.platform, platform::program_name(&title));
        let (program, launcher) = (platform.program(&name), platform.launcher(&name));

        let stage = tempfile::tempdir().context("no temporary folder could be made")?;
        stage_game(Arc::new(folder), stage.path())?;
        let readme = include_str!("readme.txt").replace("{saves}", &platform.saves(&title));
        let readme = format!("{title}\n\n{}", readme.replace("{program}", &program).replace("{launcher}", &launcher));
        for (name, bytes) in [
            (&*program, &*source.program),
            (&launcher, platform.launcher_script().as_bytes()),
            ("README.txt", platform.text(&readme).as_bytes()),
            ("NOTICES.txt", platform.text(&notices(&source.notices)).as_bytes()),
        ] {
            fs::write(stage.path().join(name), bytes).context("the temporary folder cannot be written")?;
        }
        let bytes = destination.fill(stage.path(), &[&program, &launcher])?;

        let [program, launcher] = [program, launcher].map(|name| self.output.join(name).display().to_string());
        super::print(if shared.json {
            let (target, player) = (platform.name(), source.label);
            json!({ "program": program, "launcher": launcher, "target": target, "player": player, "bytes": bytes })
                .to_string()
        } else {
            format!(
                "{program}: for {}, {} in all, with the player of {}",
                platform.name(),
                HumanBytes(bytes),
                source.label
            )
        })?;
        Ok(Outcome::Success)
    }
}

/// Writes the pack, and then loads all of it as the player will, which both proves it whole and bakes it.
fn stage_game(files: Arc<dyn Files>, stage: &Path) -> Result<()> {
    let (plan, warnings) = plan_pack(files.clone(), &open::options())?;
    warn(&warnings);
    publish(&*files, &plan, Grouping::Visual, &stage.join(PACK), false)?;
    let options = Options { cache: Cache::at(stage.join(BAKED)), ..open::options() };
    plan_pack(Arc::new(Client::open_folder(&stage.join(PACK))?), &options)?;
    Ok(())
}

fn notices(packages: &str) -> String {
    format!(
        "This game runs on the Wobble engine. These notices are about the engine, and not about the game in data/.\n\n\
         Wobble:\n\n{}\n{packages}",
        include_str!("../../../LICENSE-MIT")
    )
}
