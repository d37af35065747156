use anyhow::Result;
use clap::Args;
use wobble::drivers::Report;

use super::Outcome;
use super::options::Shared;

/// Probe the graphics drivers, and say which renderer `auto` takes and why
#[derive(Args, Default)]
pub struct Doctor {
    /// Forget earlier crashes first, so that an adapter that was given up is tried again
    #[arg(long)]
    pub reset: bool,
}

impl Doctor {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        if self.reset {
            Report::reset();
        }
        let report = Report::probe();
        if shared.json { super::print(serde_json::to_string_pretty(&report)?) } else { super::print(report) }?;
        Ok(Outcome::Success)
    }
}
