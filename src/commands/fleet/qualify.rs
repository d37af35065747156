use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use clap::Args;
use serde::de::DeserializeOwned;
use wobble_conformance::report::page::document;

use super::RECORD;
use super::record::{Record, Summary};
use crate::commands::options::Shared;
use crate::commands::saved::ReportFolder;
use crate::commands::{Outcome, bench, machine, print};

/// Run doctor, conform and bench unattended, and save the results with this machine's details
#[derive(Args)]
pub struct Qualify {
    /// The folder for the results. If it holds a machine's already, these go into a new folder inside it
    #[arg(long, value_name = "DIR")]
    report: PathBuf,
    /// What to call this machine [default: its host name]
    #[arg(long)]
    name: Option<String>,
    /// Seeded frames to compare, as for `conform`
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    frames: Option<u64>,
    /// Spread the benchmark over this long, to judge the machine when it is hot
    #[arg(long, value_name = "N", value_parser = bench::minutes)]
    minutes: Option<Duration>,
}

impl Qualify {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        // One stick goes from laptop to laptop with the same command, and none may replace another's results.
        let mut paths =
            std::iter::once(self.report.clone()).chain((2..).map(|n| self.report.join(format!("machine-{n}"))));
        let path = paths.find(|path| !path.join(RECORD).exists()).expect("the names never end");
        let folder = ReportFolder::create(&path)?;
        let mut record = Record {
            version: Record::VERSION,
            name: self.name.or_else(machine::name).unwrap_or_else(|| "unnamed".into()),
            model: machine::model().unwrap_or_default(),
            unix_time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            machine: machine::describe(),
            ..Record::default()
        };
        // Saved before each step, so that a driver that takes the whole machine down still leaves a record.
        let save = |record: &Record| folder.write_json(RECORD, record);
        let option = |name: &str, value: Option<String>| value.map(|value| format!("--{name}={value}"));
        let common = [
            option("renderer", shared.renderer.map(|renderer| format!("{renderer:?}"))),
            option("threads", shared.threads.map(|threads| threads.to_string())),
            option("simd", shared.simd.map(|simd| simd.to_string())),
        ];

        save(&record)?;
        let doctor: Option<serde_json::Value> = step("doctor", None, &[], &mut record.problems);
        doctor.as_ref().map(|doctor| folder.write_json("doctor.json", doctor)).transpose()?;
        record.doctor = doctor.map(serde_json::from_value).transpose()?;

        save(&record)?;
        let frames = [option("frames", self.frames.map(|frames| frames.to_string()))];
        record.conform = step("conform", Some(&path), &[&common[..], &frames].concat(), &mut record.problems);

        save(&record)?;
        let minutes = option("minutes", self.minutes.map(|time| (time.as_secs_f64() / 60.0).to_string()));
        let timing = [minutes, option("size", shared.size.map(String::from))];
        record.bench = step("bench", Some(&path), &[&common[..], &timing].concat(), &mut record.problems);

        save(&record)?;
        let summary = record.summary(&path);
        let links = "<p><a href=\"conform.html\">Conformance</a>, <a href=\"bench.html\">benchmark</a></p>\n";
        let page =
            document("Wobble qualification", &(Summary::table(std::slice::from_ref(&summary)).to_html() + links));
        eprintln!("wrote {}", folder.write("qualify.html", page)?.display());
        print(if shared.json { serde_json::to_string(&summary)? } else { summary.to_string() })?;
        Ok(if record.is_sound() { Outcome::Success } else { Outcome::Problem })
    }
}

/// Runs one of this program's commands and reads its JSON. If there is none, notes why among `problems`.
fn step<T: DeserializeOwned>(
    name: &str,
    report: Option<&Path>,
    options: &[Option<String>],
    problems: &mut Vec<String>,
) -> Option<T> {
    eprintln!("running {name}");
    let run = || -> Result<T> {
        let mut command = wobble::child::this_program()?;
        command.args([name, "--json"]).args(options.iter().flatten()).stdin(Stdio::null()).stderr(Stdio::inherit());
        if let Some(report) = report {
            command.arg("--report").arg(std::path::absolute(report)?);
        }
        let output = command.output()?;
        serde_json::from_slice(&output.stdout).ok().with_context(|| output.status.to_string())
    };
    run().map_err(|error| problems.push(format!("{name} gave no result ({error})"))).ok()
}
