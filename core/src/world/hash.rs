//! Hashes that are the same on every machine. Saves and replays hold them, so neither they nor the bytes under them change.

use serde::Serialize;

use super::{Identity, World};
use crate::data::Data;

impl World {
    /// A hash of the state, every registered component and the scripts that wait, the same on every machine.
    pub fn hash(&self) -> u64 {
        let mut bytes = Bytes::default();
        let columns =
            self.library.registry.components.iter().map(|(name, kind)| (name, (kind.hash)(&self.ecs, &mut bytes)));
        // Leaving out what no entity has lets a release add components without changing old hashes.
        let columns: Vec<_> = columns.filter(|(_, hash)| *hash != 0).collect();
        let logic = (self.waiting.iter().collect::<Vec<_>>(), &self.signals);
        hash_of(&(columns, &self.state, logic, self.camera, self.focus))
    }
}

/// A hash of every bit of `value`.
pub(super) fn hash_of(value: &impl Serialize) -> u64 {
    u64::from_le_bytes(blake3::hash(Bytes::default().of(value)).as_bytes().as_chunks().0[0])
}

/// A hash of every `T` in the world, whatever their order.
pub(super) fn column<T: hecs::Component + Serialize>(ecs: &hecs::World, bytes: &mut Bytes) -> u64 {
    let mut sum = 0_u64;
    // A query would go through all the archetypes three times, and most components are in few of them or none.
    for archetype in ecs.archetypes().filter(|archetype| !archetype.is_empty()) {
        let Some(values) = archetype.get::<&T>() else { continue };
        let Some(identities) = archetype.get::<&Identity>() else { continue };
        for (identity, value) in identities.iter().zip(values.iter()) {
            sum = sum.wrapping_add(mix(identity.id.0, bytes.of(value)));
        }
    }
    sum
}

/// A hash that is cheap enough for every component in every recorded tick. It finds accidents, not forgeries.
fn mix(seed: u64, bytes: &[u8]) -> u64 {
    let step = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().copied().map(u64::from_le_bytes).fold(step(seed, bytes.len() as u64), step);
    step(step(hash, rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))), 0)
}

/// Room for the bytes of one value at a time.
pub(super) struct Bytes(Vec<u8>);

impl Default for Bytes {
    fn default() -> Self {
        Self(Vec::with_capacity(1000))
    }
}

impl Bytes {
    fn of(&mut self, value: &impl Serialize) -> &[u8] {
        self.0.clear();
        // Postcard refuses a map of unknown length, which is what `#[serde(flatten)]` writes.
        if postcard::serialize_with_flavor(value, &mut *self).is_err() {
            self.0.extend(Data::exact(value).unwrap_or_default().to_string().bytes());
        }
        &self.0
    }
}

/// Nearly every piece is a number of a few bytes, for which the `memcpy` of postcard's own outputs is the slow way.
impl postcard::ser_flavors::Flavor for &mut Bytes {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
