//! `wobble qualify`, which examines one machine, and `wobble report`, which puts many in one table.

mod qualify;
mod record;
mod report;

pub use qualify::Qualify;
pub use report::Report;

/// The file that holds one machine's results.
const RECORD: &str = "qualify.json";
