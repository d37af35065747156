//! `wobble conform`: the parent's side, which starts a child for each adapter and gathers what they find.

mod rerun;
mod worker;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::Args;
use wobble::content::images::encode_png;
use wobble::softraster::{SimdLevel, SoftOptions, SoftRenderer};
use wobble_conformance::cases::{self, Case};
use wobble_conformance::report::{Entrant, Hashes, Report, Status};
use wobble_conformance::{hashes, reference};

use super::Outcome;
use super::footage::Footage;
use super::isolate::{self, Adapter, Isolation};
use super::options::Shared;
use super::saved::ReportFolder;
use worker::Event;

/// Check that every renderer on this machine draws the reference's pixels, on the suite or on your files
#[derive(Args)]
pub struct Conform {
    /// Models, maps, scenes or games to draw in place of the suite
    files: Vec<PathBuf>,
    /// Only cases whose name holds this text, as in `fog/` or `random/slivers`; may be given several times
    #[arg(long, alias = "filter", value_name = "NAME", value_delimiter = ',', conflicts_with_all = ["files", "replay"])]
    case: Vec<String>,
    /// The first seed of each generator, or the first camera of each file
    #[arg(long, value_name = "N", default_value_t = cases::DEFAULT_SEED)]
    seed: u64,
    /// Seeded frames of all generators together, or frames of each file [default: 300, or 48]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    frames: Option<u64>,
    /// Write conform.html, conform.json and junit.xml into this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Fail unless a hardware adapter passes
    #[arg(long)]
    require_gpu: bool,
    /// Print the cases' names, and run nothing
    #[arg(long, conflicts_with = "files")]
    list: bool,
    /// Print the hash of each case as this machine's CPU draws it, and compare nothing
    #[arg(long, conflicts_with_all = ["files", "list", "seed", "frames"])]
    hashes: bool,
    /// Save the reference's picture of each case into this folder, and compare nothing
    #[arg(long, value_name = "DIR", conflicts_with_all = ["files", "list", "hashes"])]
    pictures: Option<PathBuf>,
    #[command(flatten)]
    isolation: Isolation,
    #[command(flatten)]
    footage: Footage,
}

impl Conform {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        Isolation::serve(|adapter| worker::work(&self, shared, adapter))?;
        if self.list || self.hashes || self.pictures.is_some() {
            self.show_cases(shared)?;
            return Ok(Outcome::Success);
        }
        let loading = Instant::now();
        let frames = self.count_frames(shared)?;
        let loading = loading.elapsed();
        let folder = self.report.as_deref().map(ReportFolder::create).transpose()?;

        let found = self.isolation.adapters(shared)?;
        let (mut hashes, mut software, mut adapters) = (Hashes::default(), Vec::new(), Vec::new());
        if self.isolation.wants_software(shared) {
            software.extend(soft_options(shared).into_iter().map(isolate::software));
            self.examine(None, &mut software, &mut hashes, frames, loading)?;
        }
        for adapter in found {
            let mut entrant = [adapter.entrant.clone()];
            if adapter.entrant.status == Status::Passed {
                self.examine(Some(&adapter), &mut entrant, &mut hashes, frames, loading)?;
            }
            adapters.extend(entrant);
        }

        let report = Report::new(hashes, adapters, software, self.require_gpu);
        let page = report.to_html();
        let report = report.without_evidence();
        super::print(if shared.json { serde_json::to_string(&report)? } else { report.to_string() })?;
        if let Some(folder) = folder {
            folder.write_json("conform.json", &report)?;
            folder.write("junit.xml", report.to_junit())?;
            eprintln!("wrote {}", folder.write("conform.html", page)?.display());
        }
        Ok(if report.passed { Outcome::Success } else { Outcome::Problem })
    }

    /// The files to draw in place of the suite. `None` is the demo, which a replay with no file means.
    fn subjects(&self) -> Vec<Option<&Path>> {
        let is_demo = self.files.is_empty() && self.footage.has_replay();
        self.files.iter().map(|file| Some(&**file)).chain(is_demo.then_some(None)).collect()
    }

    /// The chosen cases with their counts of frames; none if files take their place.
    fn cases(&self) -> Result<Vec<(&'static Case, u64)>> {
        let chosen = if self.subjects().is_empty() { cases::select(&self.case) } else { Ok(Vec::new()) };
        Ok(cases::share(&chosen.map_err(|problem| anyhow!(problem))?, self.frames.unwrap_or(cases::DEFAULT_FRAMES)))
    }

    /// The frames that each renderer has to draw. Opening the files here reports a bad one as such, not as a crash.
    fn count_frames(&self, shared: &Shared) -> Result<u64> {
        if self.files.is_empty() {
            self.footage.check_unused()?;
        }
        let mut frames = self.cases()?.iter().map(|(_, frames)| frames).sum();
        for file in self.subjects() {
            frames += self.frames_of(&*self.footage.open(file, shared, shared.size.unwrap_or_default())?);
        }
        Ok(frames)
    }

    fn frames_of(&self, footage: &dyn wobble_benches::Workload) -> u64 {
        self.frames.unwrap_or(footage.length())
    }

    /// Has one child compare `entrants`: the adapter, or without one all the software renderers.
    fn examine(
        &self,
        adapter: Option<&Adapter>,
        entrants: &mut [Entrant],
        hashes: &mut Hashes,
        frames: u64,
        loading: Duration,
    ) -> Result<()> {
        let stage = adapter.map_or("software".into(), |adapter| adapter.entrant.label());
        let (progress, start) = (super::terminal::progress(), Instant::now());
        let (mut begun, mut case, mut place, mut stopped) = (0, String::new(), "while starting".to_owned(), None);
        let fault = self.isolation.run(&adapter, adapter, loading, |event| match event {
            Event::Hashed { case, right } => {
                hashes.checked += 1;
                hashes.wrong.extend((!right).then_some(case));
            }
            Event::Drawing { name, seed } => {
                progress(&stage, begun, frames);
                (begun, place, case) = (begun + 1, format!("in {name}, seed {seed}"), name);
            }
            Event::Compared { entrant, pixels, failure } => entrants[entrant].record(&case, pixels, failure),
            Event::Stopped(status, why) => stopped = Some((status, why)),
            Event::Busy => {}
        })?;
        for entrant in entrants {
            entrant.seconds = start.elapsed().as_secs_f64();
            if let Some((status, why)) = stopped.as_ref().or(fault.as_ref()) {
                (entrant.status, entrant.note) = (*status, format!("{why}, {place}"));
            }
        }
        Ok(())
    }

    fn show_cases(&self, shared: &Shared) -> Result<()> {
        let folder = self.pictures.as_deref().map(ReportFolder::create).transpose()?;
        // The scalar level is the reference, but any that is asked for has to give its hashes.
        let mut renderer = if shared.simd.is_some() { SoftRenderer::new(shared.soft_options()) } else { reference() };
        let mut lines = Vec::new();
        for case in cases::select(&self.case).map_err(|problem| anyhow!(problem))? {
            lines.push(if let Some(folder) = &folder {
                let image = case.scene(self.seed).capture(&mut renderer)?.image;
                let name = format!("{}.png", case.name.replace('/', "_"));
                folder
                    .write(&name, encode_png(image.size.width(), image.size.height(), &image.to_rgb()))?
                    .display()
                    .to_string()
            } else if self.hashes {
                format!("{} {}", hashes::compute(case, &mut renderer)?, case.name)
            } else {
                case.name.into()
            });
        }
        super::print(if shared.json { serde_json::to_string(&lines)? } else { lines.join("\n") })
    }
}

/// The software renderers to compare: every SIMD level, and on the best one several counts of threads.
fn soft_options(shared: &Shared) -> Vec<SoftOptions> {
    let levels = shared.simd.map_or_else(SimdLevel::available, |level| vec![level]);
    let counts = |simd: SimdLevel| match shared.threads {
        Some(threads) => vec![threads.into()],
        None if levels.last() == Some(&simd) => vec![1, 2, 3, 8],
        // On one thread it would be the reference itself.
        None if simd == SimdLevel::scalar() => vec![2],
        None => vec![1],
    };
    levels.iter().flat_map(|&simd| counts(simd).into_iter().map(move |threads| SoftOptions { simd, threads })).collect()
}
