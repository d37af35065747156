//! The conformance suite: cases, the diff of any stream of frames against the reference, the reports and the probe.
//!
//! It knows no windows, games or asset formats. The reference is the software renderer, scalar and on one thread, and
//! there is no tolerance.

pub mod cases;
mod diff;
pub mod hashes;
mod judge;
pub mod kit;
pub mod probe;
pub mod report;
mod scene;
mod shrink;
mod skip;
mod unpack;
mod viewpoints;

pub use diff::{Buffer, Capture, Difference};
pub use judge::{Judge, Sample, reference};
pub use scene::Scene;
pub use skip::{gpu_for_test, skip_test};
pub use viewpoints::viewpoint;
