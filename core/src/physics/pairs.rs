//! Finds the boxes that touch, and the groups that they form, in time that grows with their number and not its square.

use crate::math::Aabb;

/// The places of two things in a list, the earlier one first.
pub(super) type Pair = [u32; 2];

/// The end of a chain of places.
const END: u32 = u32::MAX;

/// Calls `pair` once for each two of `boxes` that touch, the earlier one first.
/// Returns the places of all boxes, some more than once, in an order that keeps neighbours together.
///
/// The ground plan is cut into strips along X, a few boxes wide, and each strip is swept in order of X.
pub(super) fn touching_pairs(boxes: &[Aabb], mut pair: impl FnMut(usize, usize)) -> Vec<u32> {
    let depths: i64 = boxes.iter().map(|bounds| bounds.max.z.wide() - bounds.min.z.wide()).sum();
    let shift = ((depths / boxes.len().max(1) as i64).max(1).ilog2() + 2).min(31);
    let mut entries = Vec::with_capacity(2 * boxes.len());
    for (index, bounds) in (0u32..).zip(boxes) {
        for strip in bounds.min.z.to_bits() >> shift..=bounds.max.z.to_bits() >> shift {
            entries.push(((i64::from(strip) << 32) + bounds.min.x.wide(), strip, index));
        }
    }
    entries.sort_unstable_by_key(|&(start, ..)| start);
    let (mut found, mut count) = (Vec::new(), 0);
    for (at, &(_, strip, a)) in entries.iter().enumerate() {
        let first = &boxes[a as usize];
        let end = (i64::from(strip) << 32) + first.max.x.wide();
        for &(.., b) in entries[at + 1..].iter().take_while(|&&(start, ..)| start <= end) {
            let second = &boxes[b as usize];
            if count == found.len() {
                found.resize(count + boxes.len(), [0; 2]);
            }
            // Written always and kept if it counts: in a crowd, a branch here is a coin toss.
            found[count] = [a.min(b), a.max(b)];
            // Two boxes may share several strips; the one in which their overlap starts reports them.
            count += usize::from(first.touches(second) & (first.min.z.max(second.min.z).to_bits() >> shift == strip));
        }
    }
    found[..count].iter().for_each(|&[a, b]| pair(a as usize, b as usize));
    entries.iter().map(|&(.., index)| index).collect()
}

/// Calls `visit` with each group of active things that `pairs` join, as `order` comes to it, and with all their pairs.
/// A thing that is not active joins nothing.
pub(super) fn for_each_group(
    order: &[u32],
    pairs: &[Pair],
    is_active: &[bool],
    mut visit: impl FnMut(&[u32], &[Pair]),
) {
    // Each thing has a chain of the ends of pairs that it is at: end 2n is the first of pair n, and 2n + 1 the second.
    let (ends, mut firsts) = (pairs.as_flattened(), vec![END; is_active.len()]);
    let nexts: Vec<_> = (0..).zip(ends).map(|(end, &at)| std::mem::replace(&mut firsts[at as usize], end)).collect();
    let (mut is_waiting, mut members, mut own) = (is_active.to_vec(), Vec::new(), Vec::new());
    for &seed in order {
        if !std::mem::take(&mut is_waiting[seed as usize]) {
            continue;
        }
        members.clear();
        own.clear();
        members.push(seed);
        let mut done = 0;
        while let Some(&member) = members.get(done) {
            let mut end = firsts[member as usize];
            while end != END {
                let other = ends[end as usize ^ 1];
                if std::mem::take(&mut is_waiting[other as usize]) {
                    members.push(other);
                }
                if (end % 2 == 0) | !is_active[other as usize] {
                    own.push(pairs[end as usize / 2]);
                }
                end = nexts[end as usize];
            }
            done += 1;
        }
        visit(&members, &own);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Rng, Vec3};

    #[test]
    fn groups_are_joined_only_by_active_things() {
        let (pairs, mut found) = ([[0, 1], [1, 2], [2, 3], [2, 5], [1, 4]], Vec::new());
        for_each_group(&[3, 4, 3, 0, 1, 2, 5, 6], &pairs, &[true, true, false, true, true, false, true], |all, own| {
            let (mut all, mut own) = (all.to_vec(), own.to_vec());
            all.sort_unstable();
            own.sort_unstable();
            found.push((all, own));
        });
        assert_eq!(found, [(vec![3], vec![[2, 3]]), (vec![0, 1, 4], vec![[0, 1], [1, 2], [1, 4]]), (vec![6], vec![])]);
    }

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
