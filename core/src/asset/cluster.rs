//! Cuts triangles into clusters that are small on every axis, under a tree of boxes.

use super::Geometry;
use crate::math::{Aabb, Fixed, Vec3};

/// Longer clusters are split further, so that culling and the choice of lights stay fine where triangles are large.
const MAX_EXTENT: Fixed = Fixed::int(8);
const FEWEST_WORTH_SPLITTING: usize = 16;
/// Past this depth every split is at the median, which bounds the depth whatever the geometry.
const MAX_UNEVEN_DEPTH: u32 = 32;

/// A run of nearby triangles with vertices of its own: the unit that is culled, lit and sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cluster {
    /// Where its vertices begin, in [`VertexBlock`](super::VertexBlock)s.
    pub first_vertex_block: u32,
    /// Where its triangles begin, in [`TriangleBlock`](super::TriangleBlock)s.
    pub first_triangle_block: u32,
    /// Its vertices, up to [`Cluster::MAX_VERTICES`].
    pub vertex_count: u8,
    /// Its triangles, up to [`Cluster::MAX_TRIANGLES`].
    pub triangle_count: u8,
}

impl Cluster {
    /// The most vertices in a cluster.
    pub const MAX_VERTICES: usize = 64;
    /// The most triangles in a cluster.
    pub const MAX_TRIANGLES: usize = 64;

    /// The indices of its vertex blocks.
    #[inline]
    pub fn vertex_blocks(&self) -> std::ops::Range<usize> {
        let first = self.first_vertex_block as usize;
        first..first + usize::from(self.vertex_count).div_ceil(8)
    }

    /// The indices of its triangle blocks.
    #[inline]
    pub fn triangle_blocks(&self) -> std::ops::Range<usize> {
        let first = self.first_triangle_block as usize;
        first..first + usize::from(self.triangle_count).div_ceil(8)
    }
}

/// A box in the tree. Nodes are stored parent first, so a node's first child is the next one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub centre: Vec3,
    pub half_size: Vec3,
    pub content: Content,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    Leaf(Cluster),
    Fork { second: u32 },
}

/// A triangle's index and its centre.
#[derive(Clone, Copy)]
struct Entry {
    centre: [i32; 3],
    triangle: u32,
}

/// Builds the tree, and hands `store` each cluster's vertices, as indices into the geometry, and its triangles.
pub(crate) fn cut(geometry: &Geometry, store: impl FnMut(&[u32], &[[u8; 4]]) -> Cluster) -> Vec<Branch> {
    let whole = |(triangle, _): &(&[u32; 3], u32)| triangle.iter().all(|&i| (i as usize) < geometry.vertices.len());
    let entry =
        |(&corners, triangle)| Entry { centre: Aabb::around(geometry.corners(corners)).centre().to_bits(), triangle };
    let mut entries: Vec<_> = geometry.triangles.iter().zip(0..).filter(whole).map(entry).collect();
    let mut cutter = Cutter { geometry, store, tree: Vec::new(), local: vec![UNUSED; geometry.vertices.len()] };
    if !entries.is_empty() {
        cutter.split(&mut entries, 0);
    }
    cutter.tree
}

const UNUSED: u8 = u8::MAX;

struct Cutter<'a, F> {
    geometry: &'a Geometry,
    store: F,
    tree: Vec<Branch>,
    /// For each vertex, its index in the cluster that is being tried.
    local: Vec<u8>,
}

impl<F: FnMut(&[u32], &[[u8; 4]]) -> Cluster> Cutter<'_, F> {
    fn split(&mut self, entries: &mut [Entry], depth: u32) -> Aabb {
        let index = self.tree.len();
        self.tree.push(Branch { centre: Vec3::ZERO, half_size: Vec3::ZERO, content: Content::Fork { second: 0 } });
        let (bounds, content) = self.leaf(entries).unwrap_or_else(|| {
            let middle = partition(entries, depth);
            let (first, second) = entries.split_at_mut(middle);
            let bounds = self.split(first, depth + 1);
            let content = Content::Fork { second: self.tree.len() as u32 };
            (bounds.union(&self.split(second, depth + 1)), content)
        });
        self.tree[index] = Branch { centre: bounds.centre(), half_size: bounds.half_size(), content };
        bounds
    }

    /// Stores `entries` as one cluster, if they make a good one.
    fn leaf(&mut self, entries: &mut [Entry]) -> Option<(Aabb, Content)> {
        if entries.len() > Cluster::MAX_TRIANGLES {
            return None;
        }
        // The file's order decides ties in depth.
        entries.sort_unstable_by_key(|entry| entry.triangle);
        let (mut vertices, mut count) = ([0; 3 * Cluster::MAX_TRIANGLES], 0);
        let mut triangles = [[0; 4]; Cluster::MAX_TRIANGLES];
        for (entry, triangle) in entries.iter().zip(&mut triangles) {
            for (vertex, corner) in self.geometry.triangles[entry.triangle as usize].into_iter().zip(triangle) {
                let local = &mut self.local[vertex as usize];
                if *local == UNUSED {
                    (*local, vertices[count]) = (count as u8, vertex);
                    count += 1;
                }
                *corner = *local;
            }
        }
        let vertices = &vertices[..count];
        vertices.iter().for_each(|&vertex| self.local[vertex as usize] = UNUSED);
        let bounds = Aabb::around(vertices.iter().map(|&vertex| self.geometry.vertices[vertex as usize].position));
        let long = (0..3).any(|axis| bounds.max[axis] - bounds.min[axis] > MAX_EXTENT);
        let good = count <= Cluster::MAX_VERTICES
            && !(long && entries.len() > FEWEST_WORTH_SPLITTING && !self.geometry.skinned);
        good.then(|| (bounds, Content::Leaf((self.store)(vertices, &triangles[..entries.len()]))))
    }
}

/// Reorders two or more entries into two groups that lie apart, and returns the size of the first.
fn partition(entries: &mut [Entry], depth: u32) -> usize {
    let bounds = Aabb::around(entries.iter().map(|entry| Vec3::from_bits(entry.centre)));
    let axis = (0..3).max_by_key(|&axis| bounds.half_size()[axis]).unwrap_or(0);
    let middle = bounds.centre()[axis].to_bits();
    let mut below = 0;
    for index in 0..entries.len() {
        let is_below = entries[index].centre[axis] <= middle;
        entries.swap(index, below);
        below += usize::from(is_below);
    }
    // Splitting space in half keeps boxes tight, but near the leaves equal halves fill the clusters better.
    if depth < MAX_UNEVEN_DEPTH && below < entries.len() && entries.len() > 2 * Cluster::MAX_TRIANGLES {
        return below;
    }
    let half = entries.len() / 2;
    entries.select_nth_unstable_by_key(half, |entry| (entry.centre[axis], entry.triangle));
    half
}
