//! What a conformance run found, as data (JSON), as text, as JUnit XML and as a web page.

mod evidence;
mod html;
mod junit;
pub mod page;
mod text;

use serde::{Deserialize, Serialize};

use crate::Difference;
pub use evidence::{Evidence, png};

/// A whole run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The version of this format.
    pub version: u32,
    /// Whether everything that ran was right, and all that was required ran.
    pub passed: bool,
    /// The outcome in a sentence or two.
    pub verdict: String,
    /// The reference against its pinned hashes. Users' files have none.
    pub hashes: Hashes,
    /// Each GPU adapter.
    pub adapters: Vec<Entrant>,
    /// The software renderer at each SIMD level and count of threads.
    pub software: Vec<Entrant>,
}

/// How the reference compares with its pinned hashes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hashes {
    /// How many cases were hashed.
    pub checked: usize,
    /// Those whose hash is not the pinned one.
    pub wrong: Vec<String>,
}

/// One renderer and how it did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// The adapter's name, or the SIMD level and count of threads.
    pub name: String,
    /// `vulkan`, `gl`, `metal`, `dx12` or `software`.
    pub backend: String,
    /// The driver and its version.
    pub driver: String,
    /// What does the drawing.
    pub kind: Kind,
    /// How it ended.
    pub status: Status,
    /// Why it crashed, hung or was unavailable.
    pub note: String,
    /// Frames compared.
    pub frames: u64,
    /// Pixels that differed in them.
    pub differing_pixels: u64,
    /// How long it took, the reference's share included.
    pub seconds: f64,
    /// The cases that it reached, in order.
    pub cases: Vec<CaseResult>,
}

/// What does the drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A GPU.
    Hardware,
    /// A driver that draws on the CPU.
    Emulated,
    /// Wobble's own rasterizer.
    Software,
    /// The driver failed before it said.
    #[default]
    Unknown,
}

/// How a renderer's run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Every pixel was right.
    #[default]
    Passed,
    /// Some were not.
    WrongPixels,
    /// Its process died or its device failed.
    Crashed,
    /// It stopped answering.
    Hung,
    /// It could not be opened.
    Unavailable,
}

/// One case on one renderer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// The case, or the user's file.
    pub name: String,
    /// Frames compared.
    pub frames: u64,
    /// Pixels that differed in them.
    pub differing_pixels: u64,
    /// The first frame that differed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<Failure>>,
}

/// A frame that differs from the reference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The frame's seed; in a replay, its tick.
    pub seed: u64,
    /// How it differs.
    pub difference: Difference,
    /// A command that draws it again.
    pub rerun: String,
    /// The least of the scene that still differs.
    pub shrunk: Option<Shrunk>,
    /// Pictures, for the web page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

/// A failing scene, cut down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shrunk {
    /// Triangles before.
    pub from: usize,
    /// Triangles after.
    pub to: usize,
    /// How those differ.
    pub difference: Difference,
    /// What is left, as text.
    pub scene: String,
}

impl Report {
    /// The version of the format that this build writes.
    pub const VERSION: u32 = 1;

    /// Draws the verdict. With `require_gpu`, the run fails unless a hardware adapter passed.
    pub fn new(hashes: Hashes, adapters: Vec<Entrant>, software: Vec<Entrant>, require_gpu: bool) -> Self {
        let tested = |kind| adapters.iter().any(|adapter| adapter.kind == kind && adapter.frames > 0);
        let hardware_passed =
            adapters.iter().any(|adapter| adapter.kind == Kind::Hardware && adapter.status == Status::Passed);
        let failed = adapters.iter().chain(&software).filter(|entrant| entrant.status.is_failure());
        let mut faults: Vec<_> = failed.map(|entrant| format!("{}: {}", entrant.label(), entrant.status)).collect();
        if !hashes.wrong.is_empty() {
            faults.push(format!("the reference misses {} of its pinned hashes", hashes.wrong.len()));
        }
        if require_gpu && !hardware_passed {
            faults.push("a hardware GPU was required, and none passed".into());
        }
        let frames: u64 = adapters.iter().chain(&software).map(|entrant| entrant.frames).sum();
        let outcome = if faults.is_empty() {
            format!("PASSED: 0 differing pixels in {frames} frames.")
        } else {
            format!("FAILED: {}.", faults.join("; "))
        };
        let reach = match (tested(Kind::Hardware), tested(Kind::Emulated)) {
            (true, _) => "",
            (false, true) => " No hardware GPU was tested, only emulated adapters.",
            (false, false) => " No GPU was tested.",
        };
        let (passed, verdict) = (faults.is_empty(), outcome + reach);
        Self { version: Self::VERSION, passed, verdict, hashes, adapters, software }
    }

    /// The adapters, then the software renderers.
    pub fn entrants(&self) -> impl Iterator<Item = &Entrant> {
        self.adapters.iter().chain(&self.software)
    }

    /// This report without its pictures, which would swamp its JSON.
    pub fn without_evidence(mut self) -> Self {
        let cases = self.adapters.iter_mut().chain(&mut self.software).flat_map(|entrant| &mut entrant.cases);
        cases.filter_map(|case| case.failure.as_mut()).for_each(|failure| failure.evidence = None);
        self
    }
}

impl Entrant {
    /// The name with the backend.
    pub fn label(&self) -> String {
        format!("{} [{}]", self.name, self.backend)
    }

    /// Counts one frame of `case`, and keeps `failure` if it is the case's first.
    pub fn record(&mut self, case: &str, differing_pixels: u64, failure: Option<Box<Failure>>) {
        let result = match self.cases.last_mut() {
            Some(last) if last.name == case => last,
            _ => self.cases.push_mut(CaseResult { name: case.into(), ..CaseResult::default() }),
        };
        result.failure = result.failure.take().or(failure);
        (result.frames, result.differing_pixels) = (result.frames + 1, result.differing_pixels + differing_pixels);
        (self.frames, self.differing_pixels) = (self.frames + 1, self.differing_pixels + differing_pixels);
        if differing_pixels > 0 {
            self.status = Status::WrongPixels;
        }
    }

    /// Each failed case with its first failure.
    pub fn failures(&self) -> impl Iterator<Item = (&CaseResult, &Failure)> {
        self.cases.iter().filter_map(|case| Some((case, case.failure.as_deref()?)))
    }
}

impl Status {
    /// Whether it fails the run. An adapter that cannot be opened draws nothing wrong.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Unavailable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(adapters: &[(Kind, Status)], require_gpu: bool) -> (bool, String) {
        let entrant = |&(kind, status): &(Kind, Status)| {
            let frames = u64::from(status != Status::Unavailable);
            Entrant { name: "A".into(), backend: "gl".into(), kind, status, frames, ..Entrant::default() }
        };
        let report = Report::new(Hashes::default(), adapters.iter().map(entrant).collect(), Vec::new(), require_gpu);
        (report.passed, report.verdict)
    }

    #[test]
    fn the_verdict_says_what_was_not_tested() {
        assert!(verdict(&[(Kind::Hardware, Status::Unavailable)], false).1.ends_with("No GPU was tested."));
        assert!(verdict(&[(Kind::Emulated, Status::Passed)], false).1.contains("only emulated"));
        let passed = verdict(&[(Kind::Hardware, Status::Passed)], true);
        assert_eq!(passed, (true, "PASSED: 0 differing pixels in 1 frames.".into()));
    }

    #[test]
    fn any_fault_fails_the_run() {
        assert!(!verdict(&[(Kind::Emulated, Status::Passed)], true).0);
        for status in [Status::WrongPixels, Status::Crashed, Status::Hung] {
            assert!(!verdict(&[(Kind::Hardware, Status::Passed), (Kind::Emulated, status)], false).0);
        }
        assert!(!Report::new(Hashes { checked: 1, wrong: vec!["a/b".into()] }, Vec::new(), Vec::new(), false).passed);
    }
}
