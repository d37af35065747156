//! The command line. Results go to standard output and everything else to standard error.

// The commands.
mod bench;
mod check;
mod conform;
mod convert;
mod demo;
mod doctor;
mod export;
mod fleet;
mod inspect;
mod new;
mod pack;
mod play;
mod render;
mod repl;
mod story;
mod view;

// What several of them share.
mod bundled;
mod footage;
mod isolate;
mod look;
mod machine;
mod open;
mod options;
mod saved;
mod terminal;

use anyhow::Result;
use clap::{Parser, Subcommand};
use terminal::print;

/// A PS1-style 3D engine whose software and GPU renderers draw the same picture, bit for bit.
///
/// With no command, it plays the demo.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    shared: options::Shared,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    New(new::New),
    Check(check::Check),
    Export(export::Export),
    Pack(pack::Pack),
    Repl(repl::Repl),
    Render(render::Render),
    View(view::View),
    Doctor(doctor::Doctor),
    Conform(conform::Conform),
    Bench(bench::Bench),
    Qualify(fleet::Qualify),
    Report(fleet::Report),
    Inspect(inspect::Inspect),
    Convert(convert::Convert),
    Story(story::Story),
}

/// How a command that ran to its end went.
pub enum Outcome {
    /// Exit code 0.
    Success,
    /// A check found a difference or a problem: exit code 1.
    Problem,
}

/// Runs the command that the program's arguments name.
pub fn run() -> Result<Outcome> {
    if export::is_player() {
        return export::run_player();
    }
    let Arguments { command, shared } = Arguments::parse();
    shared.limit_threads()?;
    let Some(command) = command else { return demo::run(&shared) };
    match command {
        Command::New(command) => command.run(&shared),
        Command::Check(command) => command.run(&shared),
        Command::Export(command) => command.run(&shared),
        Command::Pack(command) => command.run(&shared),
        Command::Play(command) => command.run(&shared),
        Command::Repl(command) => command.run(&shared),
        Command::Render(command) => command.run(&shared),
        Command::View(command) => command.run(&shared),
        Command::Doctor(command) => command.run(&shared),
        Command::Conform(command) => command.run(&shared),
        Command::Bench(command) => command.run(&shared),
        Command::Qualify(command) => command.run(&shared),
        Command::Report(command) => command.run(&shared),
        Command::Inspect(command) => command.run(&shared),
        Command::Convert(command) => command.run(&shared),
        Command::Story(command) => command.run(),
    }
}
