use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use wobble::GameFiles;
use wobble::content::Error;
use wobble::game::{Cost, Findings, check};

use super::options::Shared;
use super::terminal::{count, warn};
use super::{Outcome, open};

/// Find a game's mistakes without playing it. The exit code is 1 if there are any
#[derive(Args)]
pub struct Check {
    /// A game's folder, or one of its scenes or maps to start from
    #[arg(default_value = ".")]
    game: PathBuf,
}

impl Check {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        let GameFiles { files, options, warning } = open::find(Some(&self.game))?;
        warn(warning.as_slice());
        let Findings { errors, warnings, scenes, costs } = check(files, &options, |_, _| {});
        let problems: Vec<(&str, &Error)> =
            errors.iter().map(|it| ("error", it)).chain(warnings.iter().map(|it| ("warning", it))).collect();
        if shared.json {
            let entry = |&(severity, it): &(&str, &Error)| json!({ "severity": severity, "file": it.file, "line": it.line, "message": it.message });
            let report = json!({
                "passed": problems.is_empty(),
                "problems": problems.iter().map(entry).collect::<Vec<_>>(),
                "scenes": scenes,
                "costs": costs,
                "budget": Cost::BUDGET,
            });
            super::print(format!("{report:#}"))?;
        } else {
            problems.iter().try_for_each(|(severity, problem)| super::print(format!("{severity}: {problem}")))?;
            let found = [count(errors.len(), "error"), count(warnings.len(), "warning")].join(" and ");
            let found = if problems.is_empty() { "No problems" } else { &found };
            super::print(format!("{found} in {}.", count(scenes.len(), "scene")))?;
        }
        Ok(if problems.is_empty() { Outcome::Success } else { Outcome::Problem })
    }
}
