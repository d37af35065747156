//! The `wobble` program.

mod commands;

use std::process::ExitCode;

fn main() -> ExitCode {
    match commands::run() {
        Ok(commands::Outcome::Success) => ExitCode::SUCCESS,
        Ok(commands::Outcome::Problem) => ExitCode::from(1),
        Err(error) => {
            wobble::log::say(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
