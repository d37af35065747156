//! For tests that need a driver or a tool which the machine may not have.

use std::io::Write;

use wobble_gpu::Gpu;

/// Says, past the test harness's capture, that a test cannot run because `what` is missing.
///
/// # Panics
/// Under `CI=true`, where a skipped test is a failure.
pub fn skip_test(what: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{what} is missing, and CI has to test it");
    writeln!(std::io::stderr(), "SKIPPED: {what} is missing").ok();
}

/// The first adapter that opens, or `None` after [`skip_test`].
pub fn gpu_for_test() -> Option<Gpu> {
    Gpu::first().map_err(|error| skip_test(&format!("a graphics adapter ({error})"))).ok()
}
