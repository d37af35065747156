//! Goes through the adapters in order of preference, and picks one.

use super::memory::Memory;
use super::{Adapter, Backend, Finding, Verdict, probe};

pub enum Choice {
    Gpu(Adapter),
    /// Software, because the last run died on this adapter.
    AfterCrash(Adapter),
    Software,
}

/// The renderer for a window. With `any`, an emulated or slow adapter is better than none. It may take many seconds.
pub fn choose(any: bool, present: bool) -> Choice {
    let memory = Memory::of_this_program();
    if let Some(adapter) = memory.take_crash() {
        return Choice::AfterCrash(adapter);
    }
    let adapters =
        Backend::in_order().into_iter().flat_map(|backend| probe::list(backend, present).unwrap_or_default());
    let findings = adapters.filter(|adapter| any || !adapter.emulated).map(|adapter| {
        let untried = |known: &Finding| present && matches!(known.verdict, Verdict::Passed { presented: false, .. });
        memory.recall(&adapter).filter(|known| !untried(known)).unwrap_or_else(|| examine(adapter, present, &memory))
    });
    best(findings, any).and_then(|finding| finding.adapter).map_or(Choice::Software, Choice::Gpu)
}

/// The first finding with nothing against it. Later ones are not asked for, so their drivers are never loaded.
pub fn best(findings: impl IntoIterator<Item = Finding>, any: bool) -> Option<Finding> {
    let mut working = Vec::new();
    for finding in findings {
        if finding.objection().is_none() {
            return Some(finding);
        }
        working.extend(Some(finding).filter(|finding| any && finding.works()));
    }
    working.into_iter().min_by_key(Finding::is_emulated)
}

/// Probes `adapter` and remembers the verdict.
pub fn examine(adapter: Adapter, present: bool, memory: &Memory) -> Finding {
    let failed_runs = memory.recall(&adapter).map_or(0, |known| known.failed_runs);
    let verdict = probe::test(&adapter, present);
    let finding = Finding { backend: adapter.backend, adapter: Some(adapter), verdict, failed_runs };
    // An error may pass by itself, as when another program has all the GPU's memory.
    if !matches!(finding.verdict, Verdict::Unavailable { .. }) {
        memory.keep(&finding);
    }
    finding
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(name: &str) -> Finding {
        let (backend, emulated) = (Backend::Gl, name == "emulated");
        let verdict = match name {
            "hung" => Verdict::Hung,
            "wrong" => Verdict::WrongPixels { detail: String::new() },
            _ => Verdict::Passed { frame_ms: if name == "slow" { 17.0 } else { 16.0 }, presented: true },
        };
        let adapter = Some(Adapter { name: name.into(), backend, driver: String::new(), ids: [0; 2], emulated });
        Finding { backend, adapter, verdict, failed_runs: if name == "unstable" { 2 } else { 1 } }
    }

    fn pick(names: &str, any: bool) -> Option<String> {
        Some(best(names.split(' ').map(finding), any)?.adapter?.name)
    }

    #[test]
    fn auto_takes_the_first_good_hardware_or_nothing() {
        assert_eq!(pick("hung emulated slow wrong unstable first second", false).unwrap(), "first");
        assert_eq!(pick("hung emulated slow wrong unstable", false), None);
    }

    #[test]
    fn a_player_who_asks_for_a_gpu_gets_any_that_works() {
        assert_eq!(pick("emulated slow good", true).unwrap(), "good");
        assert_eq!(pick("emulated slow", true).unwrap(), "slow");
        assert_eq!(pick("wrong emulated", true).unwrap(), "emulated");
        assert_eq!(pick("hung wrong unstable", true), None);
    }
}
