//! What `qualify` saves about one machine, and the verdict that follows from it.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use wobble::picture::Size;
use wobble_benches::{Machine, Problem, Run};
use wobble_conformance::report::page::Table;
use wobble_conformance::report::{Entrant, Kind, Status};

/// The scene that stands for a game.
const TYPICAL_SCENE: &str = "level";

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub name: String,
    pub model: String,
    pub unix_time: u64,
    pub machine: Machine,
    pub doctor: Option<Diagnosis>,
    pub conform: Option<wobble_conformance::report::Report>,
    pub bench: Option<wobble_benches::Report>,
    /// Steps that gave no result.
    pub problems: Vec<String>,
}

/// What `auto` takes, and why.
#[derive(Serialize, Deserialize)]
pub struct Diagnosis {
    renderer: String,
    reason: String,
}

/// One machine's row in the table.
#[derive(Serialize)]
pub struct Summary {
    pub name: String,
    pub verdict: String,
    /// The recommended one: `gpu (BACKEND)`, `soft` or `none`.
    pub renderer: String,
    /// Its median and 99th percentile on the typical scene at 320x240.
    median_ms: Option<f64>,
    p99_ms: Option<f64>,
    model: String,
    #[serde(flatten)]
    machine: Machine,
    adapters: Vec<String>,
    notes: Vec<String>,
    pub folder: String,
}

impl Record {
    pub const VERSION: u32 = 1;

    /// Whether every step ran and found no fault.
    pub fn is_sound(&self) -> bool {
        self.doctor.is_some()
            && self.conform.as_ref().is_some_and(|conform| conform.passed)
            && self.bench.as_ref().is_some_and(|bench| bench.is_sound())
    }

    pub fn summary(&self, folder: &Path) -> Summary {
        let chosen = self.recommended();
        let holds = |size| chosen.is_some_and(|chosen| self.holds_60_fps(chosen, size));
        let typical = chosen.and_then(|chosen| self.typical(chosen, Size::LOW)).map(|run| &run.timing);
        let verdict = match chosen {
            _ if self.doctor.is_none() || self.conform.is_none() || self.bench.is_none() => "incomplete",
            None => "no renderer is exact",
            _ if holds(Size::HIGH) => "60 fps at 640x480",
            _ if holds(Size::LOW) => "60 fps at 320x240",
            _ if typical.is_none() => "exact, not timed at 320x240",
            _ => "exact, under 60 fps",
        };
        let renderer = match chosen {
            None => "none".into(),
            Some(entrant) if entrant.kind == Kind::Software => "soft".into(),
            Some(entrant) => format!("gpu ({})", entrant.backend),
        };
        let adapter = |it: &Entrant| format!("{}, {}, {}: {}", it.label(), it.kind, it.driver, it.status);
        let mut notes = self.problems.clone();
        notes.extend(self.conform.iter().filter(|conform| !conform.passed).map(|conform| conform.verdict.clone()));
        notes.extend(self.bench.iter().flat_map(|bench| &bench.problems).map(Problem::to_string));
        notes.extend(self.doctor.iter().map(|doctor| format!("auto takes {}: {}", doctor.renderer, doctor.reason)));
        Summary {
            name: self.name.clone(),
            verdict: verdict.into(),
            renderer,
            median_ms: typical.map(|timing| timing.median_ms),
            p99_ms: typical.map(|timing| timing.p99_ms),
            model: self.model.clone(),
            machine: self.machine.clone(),
            adapters: self.conform.iter().flat_map(|conform| &conform.adapters).map(adapter).collect(),
            notes,
            folder: folder.display().to_string(),
        }
    }

    /// Of the renderers that never failed, the one that holds 60 fps at the larger size, and a GPU if it is a tie.
    /// If none does, the fastest.
    fn recommended(&self) -> Option<&Entrant> {
        let conform = self.conform.as_ref()?;
        // Only the doctor has tried to present a picture.
        let may_use_gpu = self.doctor.as_ref().is_some_and(|doctor| doctor.renderer == "gpu");
        let gpus = conform
            .adapters
            .iter()
            .filter(|it| may_use_gpu && it.kind == Kind::Hardware && it.status == Status::Passed);
        let is_cpu_right =
            conform.hashes.wrong.is_empty() && conform.software.iter().all(|it| it.status == Status::Passed);
        let exact = gpus.chain(conform.software.last().filter(|_| is_cpu_right));
        exact.filter(|entrant| self.outlasted_the_bench(entrant)).min_by_key(|entrant| {
            let [high, low] = [Size::HIGH, Size::LOW].map(|size| self.holds_60_fps(entrant, size));
            let time = self.typical(entrant, Size::LOW).map_or(u64::MAX, |run| (run.timing.p99_ms * 1000.0) as u64);
            (!high, !low, if low { 0 } else { time })
        })
    }

    fn outlasted_the_bench(&self, entrant: &Entrant) -> bool {
        let mut failed = self.bench.iter().flat_map(|bench| &bench.problems).map(|problem| &problem.entrant);
        !failed.any(|failed| is_same(entrant, &failed.backend, &failed.name))
            && self.runs(entrant).all(|run| run.timing.wrong_frames == 0)
    }

    fn runs<'a>(&'a self, entrant: &'a Entrant) -> impl Iterator<Item = &'a Run> {
        let runs = self.bench.iter().flat_map(|bench| &bench.runs);
        runs.filter(|run| is_same(entrant, &run.backend, &run.adapter))
    }

    fn typical<'a>(&'a self, entrant: &'a Entrant, size: Size) -> Option<&'a Run> {
        self.runs(entrant).find(|run| run.scene == TYPICAL_SCENE && run.size == size)
    }

    fn holds_60_fps(&self, entrant: &Entrant, size: Size) -> bool {
        self.typical(entrant, size).is_some_and(|run| run.timing.holds_60_fps)
    }
}

/// Whether the benchmark means `entrant`. Software's name holds its count of threads, which differs there.
fn is_same(entrant: &Entrant, backend: &str, name: &str) -> bool {
    entrant.backend == backend && (entrant.kind == Kind::Software || entrant.name == name)
}

impl Summary {
    const HEADER: [&str; 12] = [
        "machine",
        "verdict",
        "renderer",
        "median ms",
        "p99 ms",
        "model",
        "processor",
        "system",
        "adapters",
        "build",
        "notes",
        "folder",
    ];

    pub fn table(summaries: &[Self]) -> Table {
        Table::new(Self::HEADER, summaries.iter().map(Self::cells))
    }

    fn cells(&self) -> [String; 12] {
        let Machine { cpu, cores, simd, system, build } = self.machine.clone();
        let [median, p99] = [self.median_ms, self.p99_ms].map(|ms| ms.map_or(String::new(), |ms| format!("{ms:.2}")));
        [
            self.name.clone(),
            self.verdict.clone(),
            self.renderer.clone(),
            median,
            p99,
            self.model.clone(),
            format!("{cpu}, {cores} cores, {simd}"),
            system,
            self.adapters.join("; "),
            build,
            self.notes.join("; "),
            self.folder.clone(),
        ]
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let filled = Self::HEADER.into_iter().zip(self.cells()).filter(|(_, cell)| !cell.is_empty());
        f.write_str(&filled.map(|(name, cell)| format!("{name:10} {cell}")).collect::<Vec<_>>().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use wobble_benches::Timing;
    use wobble_conformance::report::{Hashes, Report};

    use super::*;

    /// A machine whose GPU and CPU each have a status and a time at 320x240.
    fn machine(gpu: (Status, f64), cpu: (Status, f64)) -> Record {
        let mut runs = Vec::new();
        let [gpu, cpu] =
            [(Kind::Hardware, "gl", gpu), (Kind::Software, "software", cpu)].map(|(kind, backend, (status, ms))| {
                for (size, p99_ms) in [(Size::LOW, ms), (Size::HIGH, 4.0 * ms)] {
                    let timing = Timing { p99_ms, holds_60_fps: p99_ms < 16.7, ..Timing::default() };
                    runs.push(Run {
                        scene: TYPICAL_SCENE.into(),
                        size,
                        backend: backend.into(),
                        kind,
                        timing,
                        ..Run::default()
                    });
                }
                vec![Entrant { backend: backend.into(), kind, status, ..Entrant::default() }]
            });
        Record {
            doctor: Some(Diagnosis { renderer: "gpu".into(), reason: String::new() }),
            conform: Some(Report::new(Hashes::default(), gpu, cpu, false)),
            bench: Some(wobble_benches::Report { runs, ..Default::default() }),
            ..Record::default()
        }
    }

    fn judge(gpu: (Status, f64), cpu: (Status, f64)) -> String {
        let summary = machine(gpu, cpu).summary(Path::new(""));
        format!("{}: {}", summary.renderer, summary.verdict)
    }

    #[test]
    fn exactness_comes_first_then_speed_then_the_gpu() {
        use Status::{Hung, Passed, WrongPixels};
        assert_eq!(judge((Passed, 3.0), (Passed, 1.0)), "gpu (gl): 60 fps at 640x480");
        assert_eq!(judge((Passed, 9.0), (Passed, 1.0)), "soft: 60 fps at 640x480");
        assert_eq!(judge((WrongPixels, 1.0), (Passed, 9.0)), "soft: 60 fps at 320x240");
        assert_eq!(judge((Passed, 40.0), (Passed, 30.0)), "soft: exact, under 60 fps");
        assert_eq!(judge((Hung, 1.0), (WrongPixels, 1.0)), "none: no renderer is exact");
        assert_eq!(Record::default().summary(Path::new("")).verdict, "incomplete");
    }

    #[test]
    fn a_gpu_that_hangs_under_load_is_not_recommended() {
        let mut record = machine((Status::Passed, 1.0), (Status::Passed, 9.0));
        let entrant = Entrant { backend: "gl".into(), status: Status::Hung, ..Entrant::default() };
        record.bench.as_mut().unwrap().problems.push(Problem { renderer: "gpu".into(), entrant });
        let saved: Record = serde_json::from_str(&serde_json::to_string(&record).unwrap()).unwrap();
        let summary = saved.summary(Path::new(""));
        assert_eq!((&*summary.renderer, &*summary.verdict), ("soft", "60 fps at 320x240"));
        assert!(summary.notes[0].contains("hung"));
    }
}
