//! What `wobble doctor` says.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::memory::Memory;
use super::survey::{best, examine};
use super::{Adapter, Backend, Finding, Verdict, probe};

/// The state of this machine's graphics drivers. It prints as plain words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// What `auto` takes: `gpu` or `soft`.
    pub renderer: String,
    /// Why.
    pub reason: String,
    /// The adapter that it takes.
    pub adapter: Option<Adapter>,
    /// Every adapter, and every backend that has none, in order of preference.
    pub adapters: Vec<Finding>,
    /// What the user can do.
    pub advice: Vec<String>,
}

impl Report {
    /// Probes every adapter afresh, and remembers the verdicts for later starts.
    pub fn probe() -> Self {
        // Under Wayland, a window is shown from pixels that are read back.
        let (memory, present) = (Memory::of_this_program(), std::env::var_os("WAYLAND_DISPLAY").is_none());
        let findings = Backend::in_order().into_iter().flat_map(|backend| match probe::list(backend, present) {
            Ok(adapters) => adapters.into_iter().map(|adapter| examine(adapter, present, &memory)).collect(),
            Err(verdict) => vec![Finding { backend, adapter: None, verdict, failed_runs: 0 }],
        });
        Self::new(findings.collect(), memory.last_crash())
    }

    /// Forgets this program's verdicts, crashes and failed runs.
    pub fn reset() {
        Memory::of_this_program().clear();
    }

    fn new(adapters: Vec<Finding>, crash: Option<Adapter>) -> Self {
        let chosen = best(adapters.clone(), false).filter(|_| crash.is_none());
        let objections =
            adapters.iter().filter_map(|finding| Some(format!("{} {}", finding.name(), finding.objection()?)));
        let reason = match (&chosen, &crash) {
            (Some(finding), _) => format!("{} draws every pixel right and holds 60 fps", finding.name()),
            (None, Some(adapter)) => format!("the last run crashed while {adapter} was drawing"),
            (None, None) if adapters.is_empty() => "WGPU_BACKEND names no backend of this platform".into(),
            (None, None) => objections.collect::<Vec<_>>().join("; "),
        };
        let mut advice: Vec<_> = adapters.iter().filter_map(advice).collect();
        if crash.is_some() {
            advice.push("The next start uses software, and the one after it tries the GPU again.".into());
        } else if adapters.iter().all(|finding| finding.adapter.is_none() || finding.is_emulated()) {
            advice.push(format!("No hardware GPU was found. If this machine has one, {}.", install()));
        }
        if chosen.is_none() {
            advice.push("Nothing has to be fixed to play: software draws the same picture.".into());
        }
        let renderer = if chosen.is_some() { "gpu" } else { "soft" }.into();
        Self { renderer, reason, adapter: chosen.and_then(|finding| finding.adapter), adapters, advice }
    }
}

fn advice(finding: &Finding) -> Option<String> {
    let name = finding.name();
    Some(match finding.verdict {
        Verdict::WrongPixels { .. } => {
            format!("Update the driver for {name}. `wobble conform --report DIR` shows what it draws wrong.")
        }
        Verdict::Crashed { .. } | Verdict::Hung => {
            format!("Update or reinstall the driver for {name}. `--renderer soft` never loads it.")
        }
        Verdict::Passed { .. } if !finding.works() => {
            format!("Update the driver for {name}, or run `wobble doctor --reset` to try it again as it is.")
        }
        Verdict::Passed { .. } if !finding.is_emulated() && finding.objection().is_some() => {
            format!("If {name} was busy or saving power, close other programs, plug in, and run this again.")
        }
        Verdict::Unavailable { .. } if finding.adapter.is_some() && !finding.is_emulated() => {
            format!("Close other programs that use {name} and run this again. If the error stays, update its driver.")
        }
        Verdict::Passed { .. } | Verdict::Unavailable { .. } => return None,
    })
}

fn install() -> &'static str {
    match std::env::consts::OS {
        "linux" => "install its Vulkan or EGL driver (on Debian, mesa-vulkan-drivers, libegl1 and libgl1-mesa-dri)",
        _ => "install the driver from its maker",
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for finding in &self.adapters {
            writeln!(f, "{}", finding.name())?;
            if let Some(adapter) = &finding.adapter {
                writeln!(f, "  {}, driver {}", if adapter.emulated { "emulated" } else { "hardware" }, adapter.driver)?;
            }
            match &finding.verdict {
                Verdict::Passed { frame_ms, presented } => {
                    let shown = if *presented { "presented to the display" } else { "presenting not tested" };
                    writeln!(f, "  passed: every pixel right, {frame_ms:.1} ms a frame, {shown}")
                }
                Verdict::WrongPixels { detail } => writeln!(f, "  wrong pixels: {detail}"),
                Verdict::Crashed { detail } => writeln!(f, "  crashed: {detail}"),
                Verdict::Hung => writeln!(f, "  hung: it did not answer within the time limit"),
                Verdict::Unavailable { detail } => writeln!(f, "  unavailable: {detail}"),
            }?;
            if finding.failed_runs > 0 {
                writeln!(f, "  failed runs in a row: {}", finding.failed_runs)?;
            }
        }
        let renderer = if self.adapter.is_some() { "the GPU" } else { "software" };
        write!(f, "\n`auto` takes {renderer}: {}.", self.reason)?;
        self.advice.iter().try_for_each(|advice| write!(f, "\n- {advice}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_that_gives_an_error_gets_advice() {
        let (backend, verdict) = (Backend::Dx12, Verdict::Unavailable { detail: String::new() });
        let adapter = Adapter { name: "GTX".into(), backend, driver: String::new(), ids: [0; 2], emulated: false };
        let report = Report::new(vec![Finding { backend, adapter: Some(adapter), verdict, failed_runs: 0 }], None);
        assert!(report.advice[0].contains("GTX on Direct3D 12") && report.advice[0].contains("update its driver"));
    }
}
