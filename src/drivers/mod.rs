//! Survives graphics drivers: probes them in child processes, remembers the verdicts, and drives the chosen one from
//! a thread that can be left behind.
//!
//! A [`Window`](crate::window::Window) does all of this by itself. [`Report`] says what it would find.

mod finding;
mod link;
mod memory;
mod presenter;
mod probe;
mod report;
mod survey;

pub use finding::{Adapter, Backend, Finding, Verdict};
pub(crate) use link::{Link, Shown};
pub use report::Report;
pub(crate) use survey::{Choice, choose};
