use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};
use wobble::game::Game;

use super::options::Shared;
use super::terminal::warn;
use super::{Outcome, open, saved};

/// Play a game by typing, or piping, console commands
#[derive(Args)]
pub struct Repl {
    /// A game's folder, or a scene or map to start in [default: the demo]
    game: Option<PathBuf>,
    /// Write what is played to a replay file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl Repl {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        self.record.as_deref().map(saved::check_writable).transpose()?;
        let mut game = open::game(self.game.as_deref(), shared)?;
        // Screenshots take the size of the last picture.
        game.show(&mut shared.shot());
        if self.record.is_some() {
            game.record()?;
        }
        let game = RefCell::new(game);
        let outcome = if io::stdin().is_terminal() { converse(&game) } else { follow(&mut game.borrow_mut()) };
        if let Some((path, replay)) = self.record.as_ref().zip(game.borrow().recording()) {
            replay.write(path)?;
        }
        outcome
    }
}

fn is_quit(line: &str) -> bool {
    matches!(line.trim(), "quit" | "exit")
}

/// Runs a line and prints what comes of it. False if it failed.
fn answer(game: &mut Game, line: &str, place: &str) -> Result<bool> {
    let reply = game.command(line);
    warn(&game.take_problems());
    match &reply {
        Ok(text) if text.is_empty() => {}
        Ok(text) => super::print(text)?,
        Err(message) => eprintln!("error: {place}{message}"),
    }
    Ok(reply.is_ok())
}

/// Piped lines get no prompt, and one that fails makes the exit code 1.
fn follow(game: &mut Game) -> Result<Outcome> {
    let mut outcome = Outcome::Success;
    for (line, number) in io::BufRead::split(io::stdin().lock(), b'\n').zip(1..) {
        let line = wobble::content::files::decode_text(&line?);
        if is_quit(&line) {
            break;
        } else if !answer(game, &line, &format!("line {number}: "))? {
            outcome = Outcome::Problem;
        }
    }
    Ok(outcome)
}

fn converse(game: &RefCell<Game>) -> Result<Outcome> {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor = Editor::<Words, DefaultHistory>::with_config(config)?;
    editor.set_helper(Some(Words(game)));
    // History is a convenience: a home folder that cannot be written must not stop the game.
    let folder = dirs::data_local_dir().map(|folder| folder.join("wobble"));
    let history =
        folder.filter(|folder| std::fs::create_dir_all(folder).is_ok()).map(|folder| folder.join("repl-history"));
    history.iter().for_each(|path| drop(editor.load_history(path)));
    eprintln!("Type `help` for the commands, and `quit` to leave.");
    loop {
        match editor.readline("> ") {
            Ok(line) if !is_quit(&line) => drop(answer(&mut game.borrow_mut(), &line, "")?),
            Err(ReadlineError::Interrupted) => {}
            Ok(_) | Err(ReadlineError::Eof) => break,
            Err(error) => return Err(error.into()),
        }
    }
    history.iter().for_each(|path| drop(editor.save_history(path)));
    Ok(Outcome::Success)
}

struct Words<'a>(&'a RefCell<Game>);

impl Completer for Words<'_> {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok((Game::last_word_start(&line[..cursor]), self.0.borrow().complete(&line[..cursor])))
    }
}

impl rustyline::hint::Hinter for Words<'_> {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Words<'_> {}
impl rustyline::validate::Validator for Words<'_> {}
impl rustyline::Helper for Words<'_> {}
