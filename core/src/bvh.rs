//! A bounding volume hierarchy over the boxes of any items. The same boxes always give the same tree.

use std::ops::Range;

use crate::math::Aabb;

/// Places along the widest axis at which a split is tried.
const BINS: usize = 12;
/// From this depth on, splits halve the items, so that no input makes a tree deeper than [`Bvh::MAX_DEPTH`].
const HALVING_DEPTH: usize = 28;

/// A binary tree of boxes. It names items by their position in the list that it was built from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bvh {
    nodes: Vec<BvhNode>,
    order: Vec<u32>,
}

/// A box of a [`Bvh`], around two other nodes or a few items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BvhNode {
    /// The box around everything below.
    pub bounds: Aabb,
    /// In a leaf, its first place in [`Bvh::order`]. Otherwise the first child's index; the second follows it.
    pub first: u32,
    /// The items in a leaf, and 0 in any other node.
    pub count: u32,
}

impl BvhNode {
    /// A leaf's part of [`Bvh::order`].
    #[inline]
    pub fn places(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

impl Bvh {
    /// A stack of this many nodes is enough for any walk.
    pub const MAX_DEPTH: usize = 64;

    /// The tree over `boxes`, with at most `leaf_size` items in a leaf. Empty boxes are left out.
    pub fn new(boxes: impl IntoIterator<Item = Aabb>, leaf_size: usize) -> Self {
        let mut items: Vec<Item> = (0..).zip(boxes).filter(|(_, bounds)| !bounds.is_empty()).collect();
        let mut tree = Self::default();
        if !items.is_empty() {
            tree.nodes.push(BvhNode::default());
            tree.grow(0, &mut items, 0, leaf_size.max(1));
        }
        tree
    }

    /// The nodes, the root first. There are none if there are no items.
    #[inline]
    pub fn nodes(&self) -> &[BvhNode] {
        &self.nodes
    }

    /// The items, leaf by leaf. A tree that is rebuilt from items in this order keeps neighbours close in memory.
    #[inline]
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The box around every item.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.nodes.first().map_or(Aabb::EMPTY, |root| root.bounds)
    }

    /// Calls `item` for the items of each leaf that touches `bounds`. An item's own box may still miss it.
    #[inline]
    pub fn touching(&self, bounds: &Aabb, item: impl FnMut(u32)) {
        self.visit(|node| node.touches(bounds), item);
    }

    /// As [`Bvh::touching`], with each leaf's part of [`Bvh::order`], for items that are stored in that order.
    #[inline]
    pub fn touching_leaves(&self, bounds: &Aabb, leaf: impl FnMut(Range<usize>)) {
        self.visit_leaves(|node| node.touches(bounds), leaf);
    }

    /// Calls `item` for the items of each leaf that `enter` accepts along with all the boxes above it.
    #[inline]
    pub fn visit(&self, enter: impl FnMut(&Aabb) -> bool, mut item: impl FnMut(u32)) {
        self.visit_leaves(enter, |places| self.order[places].iter().copied().for_each(&mut item));
    }

    #[inline]
    fn visit_leaves(&self, mut enter: impl FnMut(&Aabb) -> bool, mut leaf: impl FnMut(Range<usize>)) {
        let (mut stack, mut height) = ([0; Self::MAX_DEPTH], usize::from(!self.nodes.is_empty()));
        while height > 0 {
            height -= 1;
            let node = &self.nodes[stack[height] as usize];
            if !enter(&node.bounds) {
                continue;
            }
            if node.count > 0 {
                leaf(node.places());
            } else {
                (stack[height], stack[height + 1]) = (node.first + 1, node.first);
                height += 2;
            }
        }
    }

    /// The item with the least distance up to `limit`, and that distance; of equals, the earliest item.
    ///
    /// `entry` gives the least distance that anything in a box could have, or `None` for a miss. `hit` is given an
    /// item and the best distance so far. Nearer boxes go first, and boxes beyond the best distance are skipped.
    #[inline]
    pub fn nearest<D: Copy + PartialOrd>(
        &self,
        mut limit: D,
        mut entry: impl FnMut(&Aabb) -> Option<D>,
        mut hit: impl FnMut(u32, D) -> Option<D>,
    ) -> Option<(u32, D)> {
        let (mut stack, mut height) = ([(0, entry(&self.nodes.first()?.bounds)?); Self::MAX_DEPTH], 1);
        let mut best = None;
        while height > 0 {
            height -= 1;
            let (index, distance) = stack[height];
            if distance > limit {
                continue;
            }
            let node = &self.nodes[index as usize];
            if node.count > 0 {
                for &item in &self.order[node.places()] {
                    let wins = |found: &D| *found < limit || *found == limit && best.is_none_or(|best| item < best);
                    if let Some(found) = hit(item, limit).filter(wins) {
                        (best, limit) = (Some(item), found);
                    }
                }
                continue;
            }
            let below = height;
            for child in [node.first + 1, node.first] {
                if let Some(distance) = entry(&self.nodes[child as usize].bounds) {
                    stack[height] = (child, distance);
                    height += 1;
                }
            }
            if height == below + 2 && stack[below].1 < stack[below + 1].1 {
                stack.swap(below, below + 1);
            }
        }
        best.map(|item| (item, limit))
    }

    fn grow(&mut self, index: usize, items: &mut [Item], depth: usize, leaf_size: usize) {
        let bounds = items.iter().fold(Aabb::EMPTY, |all, (_, bounds)| all.union(bounds));
        if items.len() <= leaf_size {
            items.sort_unstable_by_key(|&(item, _)| item);
            self.nodes[index] = BvhNode { bounds, first: self.order.len() as u32, count: items.len() as u32 };
            self.order.extend(items.iter().map(|(item, _)| item));
            return;
        }
        let first = self.nodes.len();
        self.nodes[index] = BvhNode { bounds, first: first as u32, count: 0 };
        self.nodes.extend([BvhNode::default(); 2]);
        let middle = split(items, depth >= HALVING_DEPTH);
        let (low, high) = items.split_at_mut(middle);
        self.grow(first, low, depth + 1, leaf_size);
        self.grow(first + 1, high, depth + 1, leaf_size);
    }
}

type Item = (u32, Aabb);

/// Moves `items` into two groups, neither empty, that have little surface, and returns the size of the first.
fn split(items: &mut [Item], halve: bool) -> usize {
    let centres = Aabb::around(items.iter().map(|(_, bounds)| bounds.centre()));
    let extent = |axis: usize| centres.max[axis].wide() - centres.min[axis].wide();
    let axis = (0..3).max_by_key(|&axis| extent(axis)).unwrap_or(0);
    let centre = |bounds: &Aabb| (bounds.min[axis].wide() + bounds.max[axis].wide()) >> 1;
    if halve || extent(axis) == 0 {
        let middle = items.len() / 2;
        items.select_nth_unstable_by_key(middle, |(item, bounds)| (centre(bounds), *item));
        return middle;
    }
    // The lowest centre is in the first bin and the highest in a later one, so some split has items on both sides.
    let scale = ((BINS as i64) << 40) / (extent(axis) + 1);
    let bin = |bounds: &Aabb| (((centre(bounds) - centres.min[axis].wide()) * scale) >> 40) as usize;
    let mut bins = [(Aabb::EMPTY, 0); BINS];
    for (_, bounds) in &*items {
        let (all, count) = &mut bins[bin(bounds)];
        (*all, *count) = (all.union(bounds), *count + 1);
    }
    let merge = |a: (Aabb, usize), b: (Aabb, usize)| (a.0.union(&b.0), a.1 + b.1);
    let (mut below, mut above) = (bins, bins);
    for at in 1..BINS {
        below[at] = merge(below[at], below[at - 1]);
        above[BINS - 1 - at] = merge(above[BINS - 1 - at], above[BINS - at]);
    }
    let cuts = (1..BINS).filter(|&cut| above[cut].1 > 0);
    let cut = cuts.min_by_key(|&cut| cost(below[cut - 1]) + cost(above[cut])).unwrap_or(1);
    let mut middle = 0;
    for at in 0..items.len() {
        if bin(&items[at].1) < cut {
            items.swap(middle, at);
            middle += 1;
        }
    }
    middle
}

/// The work that a group is expected to cause: its items times its surface.
fn cost((bounds, count): (Aabb, usize)) -> i128 {
    let [x, y, z] = bounds.half_size().wide().map(i128::from);
    (x * y + y * z + z * x) * count as i128
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::math::{Fixed, Vec3};

    fn any_box() -> impl Strategy<Value = Aabb> {
        let corner = || prop_oneof![[-4..4, -4..4, -4..4], any::<[i32; 3]>()].prop_map(Vec3::from_bits);
        (corner(), corner()).prop_map(|(a, b)| Aabb::around([a, b]))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn queries_agree_with_a_search_of_every_box(
            boxes in prop::collection::vec(any_box(), 0..200), query in any_box(), leaf_size in 1..6usize
        ) {
            let tree = Bvh::new(boxes.iter().copied(), leaf_size);
            prop_assert!(tree.nodes().iter().all(|node| node.count as usize <= leaf_size));
            let touches = |item: &u32| boxes[*item as usize].touches(&query);
            let mut found = Vec::new();
            tree.touching(&query, |item| found.push(item));
            found.retain(touches);
            found.sort_unstable();
            prop_assert_eq!(found, (0..boxes.len() as u32).filter(touches).collect::<Vec<_>>());

            let distance = |bounds: &Aabb| (bounds.nearest(query.min) - query.min).length();
            let nearest = tree.nearest(Fixed::MAX, |bounds| Some(distance(bounds)), |item, _| {
                Some(distance(&boxes[item as usize]))
            });
            prop_assert_eq!(nearest, (0..).zip(boxes.iter().map(distance)).min_by_key(|&(_, distance)| distance));
        }
    }

    #[test]
    fn equal_boxes_are_all_kept_and_empty_ones_are_not() {
        let point = Aabb::around([Vec3::ONE]);
        let tree = Bvh::new(std::iter::repeat_n(point, 1000).chain([Aabb::EMPTY]), 1);
        let mut count = 0;
        tree.visit(|_| true, |_| count += 1);
        assert_eq!((count, tree.bounds()), (1000, point));
    }
}
