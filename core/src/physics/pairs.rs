//! Finds the boxes that touch, in time that grows with their number and not with its square.

use crate::math::Aabb;

/// Calls `pair` once for each two of `boxes` that touch, the earlier one first.
///
/// The ground plan is cut into strips along X, a few boxes wide, and each strip is swept in order of X.
pub(super) fn touching_pairs(boxes: &[Aabb], mut pair: impl FnMut(usize, usize)) {
    if boxes.len() < 2 {
        return;
    }
    let depths: i64 = boxes.iter().map(|bounds| bounds.max.z.wide() - bounds.min.z.wide()).sum();
    let shift = ((depths / boxes.len() as i64).max(1).ilog2() + 2).min(31);
    let mut entries = Vec::with_capacity(2 * boxes.len());
    for (index, bounds) in boxes.iter().enumerate() {
        for strip in bounds.min.z.to_bits() >> shift..=bounds.max.z.to_bits() >> shift {
            entries.push(((i64::from(strip) << 32) + bounds.min.x.wide(), strip, index as u32));
        }
    }
    entries.sort_unstable_by_key(|&(start, ..)| start);
    for (at, &(_, strip, a)) in entries.iter().enumerate() {
        let first = &boxes[a as usize];
        let end = (i64::from(strip) << 32) + first.max.x.wide();
        for &(.., b) in entries[at + 1..].iter().take_while(|&&(start, ..)| start <= end) {
            let second = &boxes[b as usize];
            // Two boxes may share several strips; the one in which their overlap starts reports them.
            if first.touches(second) && first.min.z.max(second.min.z).to_bits() >> shift == strip {
                pair(a.min(b) as usize, a.max(b) as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Rng, Vec3};

    #[test]
    fn pairs_are_those_that_a_full_search_finds() {
        let mut rng = Rng::new(1);
        for spread in [40, 1 << 20, i32::MAX] {
            let mut any_box = || {
                let reach = spread >> rng.int(1..=6);
                let [min, size] = [-spread..=spread, 0..=reach].map(|to| [(); 3].map(|()| rng.int(to.clone())));
                Aabb { min: Vec3::from_bits(min), max: Vec3::from_bits(min) + Vec3::from_bits(size) }
            };
            let boxes: Vec<_> = (0..400).map(|_| any_box()).collect();
            let mut found = Vec::new();
            touching_pairs(&boxes, |a, b| found.push((a, b)));
            found.sort_unstable();
            let all = (0..400).flat_map(|a| (a + 1..400).map(move |b| (a, b)));
            assert!(!found.is_empty());
            assert_eq!(found, all.filter(|&(a, b)| boxes[a].touches(&boxes[b])).collect::<Vec<_>>());
        }
    }
}
