//! Wobble's conformance suite: cases, frame diffs and reports.
