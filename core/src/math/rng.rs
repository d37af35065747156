use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Fixed;

/// Seeded random numbers (SplitMix64). Saves and replays depend on the sequence, so it never changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rng(u64);

impl Rng {
    /// The start of the sequence for `seed`.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// 32 random bits.
    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 32) as u32
    }

    /// A number from 0 to `count - 1`, or 0 if `count` is 0.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(count)) >> 32) as u32
    }

    /// A whole number in `range`, or its start if it is empty.
    pub fn int(&mut self, range: RangeInclusive<i32>) -> i32 {
        let start = i64::from(*range.start());
        let count = (i64::from(*range.end()) - start + 1).max(1) as u64;
        (start + ((u64::from(self.bits()) * count) >> 32) as i64) as i32
    }

    /// A number from `low` to `high`.
    pub fn between(&mut self, low: Fixed, high: Fixed) -> Fixed {
        Fixed::from_bits(self.int(low.to_bits()..=high.to_bits()))
    }

    /// True once in `count` calls, on average.
    pub fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    /// One of `choices`.
    ///
    /// # Panics
    /// If there are none.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }
}
