//! The result of a benchmark: what is saved as JSON, and its table.

use std::fmt;

use serde::{Deserialize, Serialize};
use wobble_conformance::report::page::Table;
use wobble_conformance::report::{Entrant, Kind};
use wobble_core::picture::Size;

use crate::Timing;

/// What [`Run::renderer`] calls the float baseline.
pub const BASELINE: &str = "float";

/// Every run of one benchmark.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The version of this format.
    pub version: u32,
    /// Where it ran.
    pub machine: Machine,
    /// The runs that ended.
    pub runs: Vec<Run>,
    /// Renderers that crashed or hung.
    pub problems: Vec<Problem>,
}

/// A renderer that did not finish its runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// As [`Run::renderer`].
    pub renderer: String,
    /// Its adapter, how it ended, and why.
    #[serde(flatten)]
    pub entrant: Entrant,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}: {}", self.renderer, self.entrant.label(), self.entrant.status, self.entrant.note)
    }
}

/// A computer and the build of Wobble on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    /// The processor's name.
    pub cpu: String,
    /// Its logical cores.
    pub cores: usize,
    /// The best SIMD level that it has.
    pub simd: String,
    /// The operating system.
    pub system: String,
    /// Wobble's version and profile.
    pub build: String,
}

/// One scene at one size on one renderer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// The built-in scene or the user's file.
    pub scene: String,
    /// The picture's size.
    pub size: Size,
    /// `soft`, `gpu`, or `float` for the baseline.
    pub renderer: String,
    /// The adapter's name, or the SIMD level and count of threads.
    pub adapter: String,
    /// `vulkan`, `gl`, `metal`, `dx12` or `software`.
    pub backend: String,
    /// The driver and its version.
    pub driver: String,
    /// What does the drawing.
    pub kind: Kind,
    /// Frames drawn between waits.
    pub frames_per_wait: u64,
    /// The window that each frame was also upscaled to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upscaled_to: Option<[u32; 2]>,
    /// The figures.
    #[serde(flatten)]
    pub timing: Timing,
    /// The median of the same run in the result that this one was compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved_median_ms: Option<f64>,
}

impl Run {
    /// The renderer in words.
    pub fn label(&self) -> String {
        let emulated = if self.kind == Kind::Emulated { ", emulated" } else { "" };
        let backend =
            if self.kind == Kind::Software { String::new() } else { format!(" [{}{emulated}]", self.backend) };
        let window = self.upscaled_to.map_or(String::new(), |[width, height]| format!(", to {width}x{height}"));
        format!("{} {}{backend}{window}", self.renderer, self.adapter)
    }

    fn is_like(&self, other: &Self) -> bool {
        (&self.scene, self.size, &self.backend, self.frames_per_wait, self.upscaled_to)
            == (&other.scene, other.size, &other.backend, other.frames_per_wait, other.upscaled_to)
    }
}

impl Report {
    /// The version of the format that this build writes.
    pub const VERSION: u32 = 1;

    /// Whether every renderer ran to its end and every checked frame was right.
    pub fn is_sound(&self) -> bool {
        self.problems.is_empty() && self.runs.iter().all(|run| run.timing.wrong_frames == 0)
    }

    /// Notes in each run the median of the run in `saved` with the same scene, size, renderer and backend, on the same
    /// adapter if there are several. Returns how many have one.
    pub fn compare_with(&mut self, saved: &Self) -> usize {
        for run in &mut self.runs {
            let alike = saved.runs.iter().filter(|old| old.is_like(run) && old.renderer == run.renderer);
            run.saved_median_ms = alike.min_by_key(|old| old.adapter != run.adapter).map(|old| old.timing.median_ms);
        }
        self.runs.iter().filter(|run| run.saved_median_ms.is_some()).count()
    }

    /// One row for each run.
    pub fn table(&self) -> Table {
        let header = [
            "scene",
            "size",
            "renderer",
            "median ms",
            "p99 ms",
            "worst ms",
            "submit ms",
            "peak MB",
            "60 fps",
            "pixels",
            "end/start",
            "time/float",
            "time/saved",
        ];
        Table::new(header, self.runs.iter().map(|run| self.row(run))).without_empty_columns()
    }

    fn row(&self, run: &Run) -> [String; 13] {
        let timing = &run.timing;
        let [median, p99, worst, submit] =
            [timing.median_ms, timing.p99_ms, timing.worst_ms, timing.submit_ms].map(|ms| format!("{ms:.3}"));
        let pixels = match (timing.checked_frames, timing.wrong_frames) {
            (0, _) => "unchecked",
            (_, 0) => "exact",
            _ => "WRONG",
        };
        // Over a few seconds the ratio says more about the views than about the machine.
        let is_long = timing.timeline.last().is_some_and(|point| point[0] >= 10.0);
        let is_baseline =
            |other: &&Run| other.renderer == BASELINE && other.is_like(run) && other.adapter == run.adapter;
        let float = self.runs.iter().find(is_baseline).filter(|_| run.renderer == "gpu");
        let ratio = |base: Option<f64>| base.map_or(String::new(), |base| format!("{:.2}x", timing.median_ms / base));
        [
            run.scene.clone(),
            run.size.to_string(),
            run.label(),
            median,
            p99,
            worst,
            if run.kind == Kind::Software { String::new() } else { submit },
            timing.peak_memory_mb.map_or(String::new(), |megabytes| format!("{megabytes:.0}")),
            if timing.holds_60_fps { "yes" } else { "no" }.into(),
            pixels.into(),
            if is_long { format!("{:.2}x", timing.slowdown) } else { String::new() },
            ratio(float.map(|float| float.timing.median_ms)),
            ratio(run.saved_median_ms),
        ]
    }

    /// Lines about the machine, each driver and each problem.
    pub fn notes(&self) -> Vec<String> {
        let Machine { cpu, cores, simd, system, build } = &self.machine;
        let mut notes = vec![format!("{cpu}, {cores} cores, {simd}; {system}; Wobble {build}")];
        for run in self.runs.iter().filter(|run| !run.driver.is_empty()) {
            let note = format!("{} [{}]: {}", run.adapter, run.backend, run.driver);
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        notes.extend(self.problems.iter().map(Problem::to_string));
        notes
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\n{}", self.table(), self.notes().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(runs: &[(&str, &str, f64)]) -> Report {
        let run = |&(scene, adapter, median_ms): &(&str, &str, f64)| Run {
            scene: scene.into(),
            adapter: adapter.into(),
            timing: Timing { median_ms, ..Timing::default() },
            ..Run::default()
        };
        Report { runs: runs.iter().map(run).collect(), ..Report::default() }
    }

    #[test]
    fn runs_are_compared_with_their_own_kind() {
        let saved = report(&[("room", "B", 8.0), ("room", "A", 4.0), ("level", "B", 10.0)]);
        let saved = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
        let mut new = report(&[("room", "A", 1.0), ("level", "A", 1.0), ("crowd", "A", 1.0)]);
        assert_eq!(new.compare_with(&saved), 2);
        let ratios: Vec<_> = new.table().rows.iter().map(|row| row.last().unwrap().clone()).collect();
        assert_eq!(ratios, ["time/saved", "0.25x", "0.10x", ""]);
    }
}
