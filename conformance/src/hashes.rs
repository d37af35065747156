//! Pinned hashes of the reference's own pictures, so that a machine with no GPU can still test its CPU.

use wobble_core::picture::DrawError;
use wobble_softraster::SoftRenderer;

use crate::Buffer;
use crate::cases::{Case, DEFAULT_SEED};

/// One line for each case: its hash, then its name.
const PINNED: &str = include_str!("../hashes.txt");
/// Frames of a generator that its hash covers.
const SEEDED_FRAMES: u64 = 8;

/// The hash that `case` has to have.
pub fn pinned(case: &Case) -> Option<&'static str> {
    PINNED.lines().filter_map(|line| line.split_once(' ')).find(|&(_, name)| name == case.name).map(|(hash, _)| hash)
}

/// The hash of the colours, depths and upscaled picture that `renderer` gives for `case`.
pub fn compute(case: &Case, renderer: &mut SoftRenderer) -> Result<String, DrawError> {
    let mut hasher = blake3::Hasher::new();
    for seed in (DEFAULT_SEED..).take(if case.is_seeded() { SEEDED_FRAMES as usize } else { 1 }) {
        let capture = case.scene(seed).capture(renderer)?;
        for buffer in [Buffer::Colour, Buffer::Depth, Buffer::Upscaled] {
            let (width, values) = capture.values(buffer);
            hasher.update(&[width].iter().chain(&values).flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>());
        }
    }
    Ok(hasher.finalize().to_hex()[..16].to_owned())
}
