//! What the crate's tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::Result;
use crate::files::Memory;
use crate::images::encode_png;
use crate::import::{ImportOptions, Imported, import};

/// The same `cases` cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A PNG file of one colour.
pub fn png(width: u32, height: u32, rgba: [u8; 4]) -> Vec<u8> {
    encode_png(width, height, &rgba.repeat((width * height) as usize))
}

/// Imports the first of `files`.
pub fn import_first(files: &[(&str, &[u8])], options: &ImportOptions) -> Result<Imported> {
    import(&Memory::from_iter(files.iter().copied()), files[0].0, options, &|_, _, _| {})
}
