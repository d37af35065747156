//! `wobble bench`. Each run has a process of its own, for a true peak of memory and to outlive a bad driver.

mod worker;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use serde_json::{Value, json};
use wobble::picture::{Letterbox, Size};
use wobble::softraster::SoftRenderer;
use wobble_benches::{BASELINE, Problem, Report, Run, scenes};
use wobble_conformance::report::Status;

use super::footage::{DEMO, Footage};
use super::isolate::{self, Adapter, Isolation};
use super::options::{RendererChoice, Shared};
use super::saved::{self, ReportFolder};
use super::{Outcome, machine};
use worker::{Event, Task};

/// The time for all runs together, which leaves room in a minute for starting and checking them.
const WHOLE: Duration = Duration::from_secs(20);
const LONGEST_RUN: Duration = Duration::from_millis(1500);

/// Time whole frames, culling included and without vsync, on each renderer
#[derive(Args)]
pub struct Bench {
    /// A model, map, scene or game to time in place of the built-in scenes
    file: Option<PathBuf>,
    /// Built-in scenes to time, or `all` [default: room,level,crowd,overdraw,demo]
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "file")]
    scene: Vec<String>,
    /// Print the built-in scenes, and time nothing
    #[arg(long)]
    list: bool,
    /// Time this many frames in each run, however long they take
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    frames: Option<u64>,
    /// Go on for this long in all, to show a machine slowing as it heats. The scene defaults to `level` at 320x240
    #[arg(long, value_name = "N", value_parser = minutes, conflicts_with = "frames")]
    minutes: Option<Duration>,
    /// Draw this many frames between waits for the renderer, and count each at their mean time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1000))]
    frames_per_wait: u64,
    /// Also time the software renderer's upscaling to a window of this size
    #[arg(long, value_name = "WxH", value_parser = window)]
    upscale: Option<[u32; 2]>,
    /// Also time the ordinary float pipeline on each adapter
    #[arg(long)]
    baseline: bool,
    /// Show each median as a multiple of its own in this earlier result, from --json or --report
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Write bench.html and bench.json into this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    #[command(flatten)]
    isolation: Isolation,
    #[command(flatten)]
    footage: Footage,
}

impl Bench {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        Isolation::serve(|task| worker::work(&self, shared, task))?;
        if self.list {
            let demo = (DEMO, "the bundled game, at moments from all along a playthrough");
            let all = scenes::ALL.iter().map(|scene| (scene.name, scene.about)).chain([demo]);
            super::print(if shared.json {
                all.map(|(name, about)| json!({ "name": name, "about": about })).collect::<Value>().to_string()
            } else {
                all.map(|(name, about)| format!("{name:10} {about}")).collect::<Vec<_>>().join("\n")
            })?;
            return Ok(Outcome::Success);
        }
        let is_soft = shared.renderer == Some(RendererChoice::Soft);
        ensure!(!(self.baseline && is_soft), "--baseline runs on adapters, and cannot go with --renderer soft");
        let earlier =
            self.compare.as_ref().map(|path| if path.is_dir() { path.join("bench.json") } else { path.clone() });
        let earlier: Option<Report> = earlier.map(|path| saved::read_result(&path, Report::VERSION)).transpose()?;
        let loading = Instant::now();
        let scenes = self.scenes(shared)?;
        let loading = loading.elapsed();
        let folder = self.report.as_deref().map(ReportFolder::create).transpose()?;

        let mut report = self.time_all(shared, &scenes, loading)?;
        let problems: String = report.problems.iter().map(|problem| format!(". {problem}")).collect();
        ensure!(!report.runs.is_empty(), "no renderer could be timed{problems}");
        if earlier.is_some_and(|earlier| report.compare_with(&earlier) == 0) {
            eprintln!("warning: the earlier result has none of these scenes, sizes and renderers");
        }
        super::print(if shared.json { serde_json::to_string(&report)? } else { report.to_string() })?;
        if let Some(folder) = folder {
            folder.write_json("bench.json", &report)?;
            eprintln!("wrote {}", folder.write("bench.html", report.to_html())?.display());
        }
        Ok(if report.is_sound() { Outcome::Success } else { Outcome::Problem })
    }

    /// Each scene's name with a size. Opening the file here reports a bad one as such, not as a crash.
    fn scenes(&self, shared: &Shared) -> Result<Vec<(String, Size)>> {
        let size = shared.size.unwrap_or_default();
        if self.file.is_some() || self.footage.has_replay() {
            ensure!(self.scene.is_empty(), "--replay is of a game, and cannot go with --scene");
            self.footage.open(self.file.as_deref(), shared, size)?;
            return Ok(vec![(self.file.as_ref().map_or(DEMO.into(), |file| file.display().to_string()), size)]);
        }
        self.footage.check_unused()?;
        let first = |count| scenes::ALL.iter().take(count).map(|scene| scene.name).chain([DEMO]).collect();
        let find = |name: &String| {
            if name.eq_ignore_ascii_case(DEMO) { Ok(DEMO) } else { scenes::find(name).map(|scene| scene.name) }
        };
        let chosen: Result<Vec<&str>, String> = match &self.scene[..] {
            [] if self.minutes.is_some() => Ok(vec!["level"]),
            [] => Ok(first(scenes::DEFAULT_COUNT)),
            [all] if all.eq_ignore_ascii_case("all") => Ok(first(scenes::ALL.len())),
            names => names.iter().map(find).collect(),
        };
        let sizes =
            if shared.size.is_some() || self.minutes.is_some() { vec![size] } else { vec![Size::LOW, Size::HIGH] };
        let chosen = chosen.map_err(|problem| anyhow!(problem))?;
        if chosen.contains(&DEMO) {
            self.footage.open(None, shared, size)?;
        }
        Ok(chosen.iter().flat_map(|&scene| sizes.iter().map(move |&size| (scene.into(), size))).collect())
    }

    fn time_all(&self, shared: &Shared, scenes: &[(String, Size)], loading: Duration) -> Result<Report> {
        let mut report = Report { version: Report::VERSION, machine: machine::describe(), ..Report::default() };
        // An entrant's status leaves `Passed` when it fails, and then it gets no more runs.
        let mut renderers = Vec::new();
        if self.isolation.wants_software(shared) {
            renderers.push(("soft", isolate::software(SoftRenderer::new(shared.soft_options()).options()), None));
        }
        for adapter in self.isolation.adapters(shared)? {
            renderers.push(("gpu", adapter.entrant.clone(), Some(adapter.clone())));
            if self.baseline && adapter.entrant.status == Status::Passed {
                renderers.push((BASELINE, adapter.entrant.clone(), Some(adapter)));
            }
        }
        let count = (scenes.len() * renderers.iter().filter(|it| it.1.status == Status::Passed).count()).max(1) as u32;
        let duration = self.minutes.map_or(LONGEST_RUN.min(WHOLE / count), |whole| whole / count);
        let (progress, mut done) = (super::terminal::progress(), 0);
        for (scene, size) in scenes {
            for (renderer, entrant, adapter) in renderers.iter_mut().filter(|it| it.1.status == Status::Passed) {
                let baseline = *renderer == BASELINE;
                let task = Task { scene: scene.clone(), size: *size, duration, adapter: adapter.clone(), baseline };
                let start = Instant::now();
                let fault = self.isolation.run(&task, adapter.as_ref(), loading, |event| match event {
                    Event::Busy => {
                        let share = start.elapsed().div_duration_f64(duration).min(1.0);
                        progress("timing", done + (share * 100.0) as u64, u64::from(count) * 100);
                    }
                    Event::Unavailable(why) => (entrant.status, entrant.note) = (Status::Unavailable, why),
                    Event::Timed(timing) => report.runs.push(Run {
                        scene: scene.clone(),
                        size: *size,
                        renderer: (*renderer).into(),
                        adapter: entrant.name.clone(),
                        backend: entrant.backend.clone(),
                        driver: entrant.driver.clone(),
                        kind: entrant.kind,
                        frames_per_wait: self.frames_per_wait,
                        upscaled_to: self.window(adapter.as_ref()),
                        timing,
                        saved_median_ms: None,
                    }),
                })?;
                if let Some((status, why)) = fault {
                    (entrant.status, entrant.note) = (status, format!("{why}, in {scene} at {size}"));
                }
                done += 100;
            }
        }
        drop(progress);
        for (renderer, entrant, _) in renderers.iter().filter(|it| it.1.status != Status::Passed) {
            let problem = Problem { renderer: (*renderer).into(), entrant: entrant.clone() };
            if entrant.status.is_failure() { report.problems.push(problem) } else { eprintln!("warning: {problem}") }
        }
        Ok(report)
    }

    /// What a run on `adapter`, or in software, upscales to.
    fn window(&self, adapter: Option<&Adapter>) -> Option<[u32; 2]> {
        self.upscale.filter(|_| adapter.is_none())
    }
}

/// A window may be far larger than any picture.
fn window(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=Letterbox::MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("give WIDTHxHEIGHT, each from 1 to {}", Letterbox::MAX_SIDE))
}

pub fn minutes(text: &str) -> Result<Duration, &'static str> {
    let minutes = text.parse().ok().filter(|minutes| (0.001..=1440.0).contains(minutes));
    minutes.map(|minutes: f64| Duration::from_secs_f64(minutes * 60.0)).ok_or("give 0.001 to 1440 minutes")
}
