use std::collections::BTreeMap;
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use wobble_content::files::Folder;
use wobble_content::story::Script;
use wobble_core::logic::Value;
use wobble_game::story::Host;

use super::Outcome;

/// Play an Ink story in the terminal, reading the numbers of choices from standard input
#[derive(Args)]
pub struct Story {
    /// The story's main .ink file
    file: PathBuf,
    /// Start at this knot, knot.stitch or knot.label, not at the top
    #[arg(long)]
    knot: Option<String>,
    /// List the knots, stitches and labels to start at, and play nothing
    #[arg(long, conflicts_with = "knot")]
    knots: bool,
    /// The seed of RANDOM and of shuffles
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    seed: i32,
}

impl Story {
    pub fn run(self) -> Result<Outcome> {
        let (folder, name) = Folder::holding(&self.file)?;
        let script = Arc::new(Script::load(&folder, &name)?);
        for warning in &script.warnings {
            eprintln!("warning: {warning}");
        }
        if self.knots {
            script.knots().into_iter().try_for_each(super::print)?;
            return Ok(Outcome::Success);
        }
        match self.play(script) {
            Err(error)
                if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) => {}
            outcome => outcome?,
        }
        Ok(Outcome::Success)
    }

    fn play(&self, script: Arc<Script>) -> Result<()> {
        let mut story = wobble_game::story::Story::new(script.clone(), self.seed)?;
        let (mut host, mut out) = (NoGame { script, keys: BTreeMap::new() }, io::stdout().lock());
        let mut lines = story.start(self.knot.as_deref().unwrap_or(""), &mut host)?;
        let mut at_prompt = false;
        loop {
            for line in lines {
                at_prompt = false;
                write!(out, "{}", line.text)?;
                if !line.text.is_empty() && !line.text.ends_with('\n') {
                    writeln!(out)?;
                }
                if !line.tags.is_empty() {
                    writeln!(out, "# tags: {}", line.tags.join(", "))?;
                }
            }
            lines = match story.choices() {
                _ if !story.is_running() => return Ok(out.write_all(if at_prompt { b"\n" } else { b"" })?),
                [] => story.advance(&mut host)?,
                choices => match ask(choices, &mut out)? {
                    Some(index) => {
                        at_prompt = true;
                        story.choose(index, &mut host)?
                    }
                    None => return Ok(()),
                },
            };
        }
    }
}

/// The choice that standard input gives, or `None` at its end.
fn ask(choices: &[String], out: &mut impl Write) -> Result<Option<usize>> {
    writeln!(out)?;
    for (choice, number) in choices.iter().zip(1..) {
        writeln!(out, "{number}: {choice}")?;
    }
    write!(out, "?> ")?;
    out.flush()?;
    for line in io::stdin().lock().split(b'\n') {
        let line = wobble_content::files::decode_text(&line?);
        match line.trim().parse::<usize>() {
            Ok(number) if (1..=choices.len()).contains(&number) => return Ok(Some(number - 1)),
            _ if io::stdin().is_terminal() => eprint!("Type a number from 1 to {}.\n?> ", choices.len()),
            _ if line.trim().is_empty() => {}
            _ => bail!("`{}` is not a choice: give a number from 1 to {}", line.trim(), choices.len()),
        }
    }
    Ok(None)
}

/// Stands in for the game. A call that the story has no function of its own for is reported, and gives 0.
struct NoGame {
    script: Arc<Script>,
    keys: BTreeMap<String, Value>,
}

impl Host for NoGame {
    fn get(&self, key: &str) -> Option<Value> {
        self.keys.get(key).cloned()
    }

    fn set(&mut self, key: &str, value: Value) -> Result<(), String> {
        self.keys.insert(key.to_owned(), value);
        Ok(())
    }

    fn provides(&self, name: &str) -> bool {
        self.script.externals().any(|external| external.name == name && !external.has_fallback)
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, String> {
        match (name, arguments) {
            ("get", [Value::Text(key)]) => return Ok(self.get(key).unwrap_or(Value::Int(0))),
            ("set", [Value::Text(key), value]) => self.set(key, value.clone())?,
            _ => eprintln!("[{name}({})]", arguments.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
        }
        Ok(Value::Int(0))
    }
}
