//! What commands say: results on standard output, and warnings and progress on standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use wobble::content::Error;

/// The most warnings that are printed about one file.
const MAX_WARNINGS: usize = 20;

/// Writes a result to standard output. A reader that has gone, such as `head`, is no error.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints warnings to standard error.
pub fn warn(warnings: &[Error]) {
    warnings.iter().take(MAX_WARNINGS).for_each(|warning| wobble::log::say(format_args!("warning: {warning}")));
    if warnings.len() > MAX_WARNINGS {
        eprintln!("warning: and {} more; `wobble inspect --json` lists them all", warnings.len() - MAX_WARNINGS);
    }
}

/// Shows slow stages on standard error: as a bar on a terminal, and elsewhere as a line for each quarter.
pub fn progress() -> impl Fn(&str, u64, u64) + Sync {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style);
    let (is_terminal, reported) = (io::stderr().is_terminal(), Mutex::new((String::new(), 0)));
    move |stage, done, total| {
        let quarter = done * 4 / total.max(1);
        if is_terminal {
            bar.set_message(stage.to_owned());
            bar.set_length(total);
            bar.set_position(done);
        } else if let Ok(mut last) = reported.lock()
            && (last.0 != stage || last.1 < quarter)
        {
            *last = (stage.to_owned(), quarter);
            eprintln!("{stage}: {}%", quarter * 25);
        }
    }
}

/// `number` with `noun`, in the plural unless it is 1.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `word` as one argument in this system's shell; on Windows, PowerShell.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=".contains(c) || cfg!(windows) && c == '\\';
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
}
