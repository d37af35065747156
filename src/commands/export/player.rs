//! The exported program: a copy of this one, with one byte changed.

use std::env::consts::{ARCH, OS};
use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::{CommandFactory, FromArgMatches, Parser};
use memchr::memmem;
use wobble::content::manifest::Manifest;
use wobble::content::pack::{Client, is_pack};
use wobble::game::Options;
use wobble::{GameFiles, log, player};

use super::{BAKED, PACK};
use crate::commands::doctor::Doctor;
use crate::commands::options::Shared;
use crate::commands::play::Session;
use crate::commands::{Outcome, open};

/// What the program is, which its last byte tells. Unlike a name or a file beside it, this outlasts renaming, copying
/// and signing. With the version in it, finding it also shows that a player can run what this program exports.
static MARK: &str = concat!("\u{1}wobble ", env!("CARGO_PKG_VERSION"), " is the:T");
const PLAYER: u8 = b'P';

#[derive(Parser)]
#[command(args_override_self = true)]
struct Arguments {
    #[command(flatten)]
    session: Session,
    /// Probe the graphics drivers, and say which renderer the game takes and why
    #[arg(long)]
    doctor: bool,
    /// With --doctor: forget earlier crashes, so that an adapter that was given up is tried again
    #[arg(long, requires = "doctor")]
    reset: bool,
    #[command(flatten)]
    shared: Shared,
}

/// The mark as it is in the running program, which the compiler must not assume that it knows.
fn mark() -> &'static [u8] {
    black_box(black_box(&MARK).as_bytes())
}

/// Whether this program is an exported game.
pub fn is_player() -> bool {
    mark().last() == Some(&PLAYER)
}

/// Turns the bytes of a `wobble` program into those of a player.
pub fn convert(program: &mut [u8]) -> Result<()> {
    let places: Vec<_> = memmem::find_iter(program, mark()).collect();
    let [place] = places[..] else { bail!("this is not the program of Wobble {}", env!("CARGO_PKG_VERSION")) };
    program[place + mark().len() - 1] = PLAYER;
    Ok(())
}

/// The whole of an exported program.
pub fn run() -> Result<Outcome> {
    let program = std::env::current_exe().context("the program cannot find its own folder")?;
    let pack = program.with_file_name(PACK);
    let command = Arguments::command().name("A game on Wobble").version(env!("CARGO_PKG_VERSION"));
    let matches = command.about("Plays the game in the folder `data` beside it").long_about(None).get_matches();
    let Arguments { session, doctor, reset, shared } = Arguments::from_arg_matches(&matches)?;
    shared.limit_threads()?;
    if doctor {
        return Doctor { reset }.run(&shared);
    }
    ensure!(is_pack(&pack), "{} is missing; unpack the whole game, and keep the program beside `data`", pack.display());
    let files = Arc::new(Client::open_folder(&pack)?);
    let title = Manifest::read(&*files)?.title;
    // A game that cannot keep a log can still be played.
    if let Some(Err(error)) = player::folder(&title).map(|folder| log::open(&folder)) {
        eprintln!("warning: no log is kept: {error}");
    }
    log::note(format_args!(
        "{title}, edition {}; Wobble {} on {OS} {ARCH}",
        files.edition(),
        env!("CARGO_PKG_VERSION")
    ));
    log::note(format_args!("options: {:?}", std::env::args_os().skip(1).collect::<Vec<_>>()));
    let usual = open::options();
    let options = Options { cache: usual.cache.clone().with_shipped(program.with_file_name(BAKED)), ..usual };
    session.run(|| Ok(GameFiles { files, options, warning: None }), &shared)
}
