//! The report in words, for the terminal and for the other forms to quote.

use std::fmt;

use super::page::Table;
use super::{Entrant, Failure, Hashes, Kind, Report, Shrunk, Status};

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["passed", "wrong pixels", "crashed", "hung", "unavailable"][*self as usize])
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["hardware", "emulated", "software", "unknown"][*self as usize])
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "seed {}: {}", self.seed, self.difference)?;
        if let Some(Shrunk { from, to, difference, .. }) = &self.shrunk {
            writeln!(f, "  shrunk from {from} triangles to {to}: {difference}")?;
        }
        write!(f, "  rerun: {}", self.rerun)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 5;
        for entrant in self.entrants() {
            let count = entrant.failures().count();
            for (case, failure) in entrant.failures().take(MOST_SHOWN) {
                writeln!(f, "{} on {}, {failure}", case.name, entrant.label())?;
                // A rerun has one frame, and room for its scene.
                if let (1, Some(shrunk)) = (entrant.frames, &failure.shrunk) {
                    writeln!(f, "{}", shrunk.scene)?;
                }
            }
            if count > MOST_SHOWN {
                let rest: Vec<_> = entrant.failures().skip(MOST_SHOWN).map(|(case, _)| case.name.as_str()).collect();
                writeln!(f, "{} also fails {}\n", entrant.label(), rest.join(", "))?;
            }
        }
        let header = ["renderer", "kind", "result", "frames", "differing pixels", "seconds"];
        writeln!(f, "{}", Table::new(header, self.entrants().map(Entrant::summary)))?;
        for entrant in self.entrants().filter(|entrant| !entrant.note.is_empty()) {
            writeln!(f, "{}: {}", entrant.label(), entrant.note)?;
        }
        let Hashes { checked, wrong } = &self.hashes;
        if *checked > 0 {
            let names = wrong.iter().take(MOST_SHOWN).map(|name| format!("; not {name}")).collect::<String>();
            writeln!(f, "pinned hashes: {} of {checked} match{names}", checked - wrong.len())?;
        }
        f.write_str(&self.verdict)
    }
}

impl Entrant {
    pub(super) fn summary(&self) -> [String; 6] {
        let [frames, pixels] = [self.frames, self.differing_pixels].map(|count| count.to_string());
        [self.label(), self.kind.to_string(), self.status.to_string(), frames, pixels, format!("{:.1}", self.seconds)]
    }
}
