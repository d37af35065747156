//! What is behind `wobble bench`: built-in scenes, the timing of whole frames, the report, and the float baseline.
//!
//! It knows no windows, files or games. Anything that fills a shot is a [`Workload`].

mod baseline;
mod html;
mod memory;
mod report;
pub mod scenes;
mod timing;

pub use baseline::Baseline;
pub use report::{BASELINE, Machine, Problem, Report, Run};
pub use timing::{Plan, Timing, Workload, measure};
