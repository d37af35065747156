use super::cluster::{self, Branch, Content};
use super::influence::{Influence, Influences};
use super::{Cluster, Geometry, TriangleBlock, VertexBlock};
use crate::math::Aabb;

/// Geometry cut into clusters, ready to draw.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    vertices: Vec<VertexBlock>,
    triangles: Vec<TriangleBlock>,
    /// A box around each block of triangles, before skinning.
    pub(crate) block_bounds: Vec<Aabb>,
    triangle_count: usize,
    bounds: Aabb,
    pub(crate) tree: Vec<Branch>,
    /// Only a skinned mesh has them.
    pub(crate) influences: Option<Influences>,
}

impl Mesh {
    /// Cuts `geometry` into clusters. A triangle that names a missing vertex is left out.
    pub fn new(geometry: &Geometry) -> Self {
        let mut mesh = Self::default();
        let mut blocks = Vec::new();
        mesh.tree =
            cluster::cut(geometry, |vertices, triangles| mesh.add_cluster(geometry, &mut blocks, vertices, triangles));
        mesh.triangles.shrink_to_fit();
        mesh.block_bounds.shrink_to_fit();
        // An over-aligned list is copied whenever it grows or shrinks, which would double the peak of memory.
        mesh.vertices.reserve_exact(blocks.len());
        blocks.into_iter().for_each(|indices| mesh.add_block(geometry, indices));
        mesh.influences = geometry.skinned.then(|| {
            let leaves = mesh.tree.iter().filter_map(|branch| match branch.content {
                Content::Leaf(cluster) => Some((cluster, Influence::of(&mesh.vertices[cluster.vertex_blocks()]))),
                Content::Fork { .. } => None,
            });
            Influences { whole: Influence::of(&mesh.vertices), clusters: leaves.collect() }
        });
        mesh
    }

    /// The box around the triangles, before skinning.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// How many triangles there are.
    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// Whether joints can move it.
    pub fn is_skinned(&self) -> bool {
        self.influences.is_some()
    }

    /// The vertices of every cluster.
    #[inline]
    pub fn vertices(&self) -> &[VertexBlock] {
        &self.vertices
    }

    /// The triangles of every cluster. Those that fill up a cluster's last block have no area.
    #[inline]
    pub fn triangles(&self) -> &[TriangleBlock] {
        &self.triangles
    }

    /// Stores a cluster's triangles, and notes in `blocks` which of the geometry's vertices each of its blocks holds.
    fn add_cluster(
        &mut self,
        geometry: &Geometry,
        blocks: &mut Vec<[u32; 8]>,
        vertices: &[u32],
        triangles: &[[u8; 4]],
    ) -> Cluster {
        let cluster = Cluster {
            first_vertex_block: blocks.len() as u32,
            first_triangle_block: self.triangles.len() as u32,
            vertex_count: vertices.len() as u8,
            triangle_count: triangles.len() as u8,
        };
        // Spare lanes repeat a vertex, so that they bring in no joint or range of their own.
        let filled = |eight: &[u32]| -> [u32; 8] { std::array::from_fn(|lane| eight[lane.min(eight.len() - 1)]) };
        blocks.extend(vertices.chunks(8).map(filled));
        let padded = |eight: &[[u8; 4]]| std::array::from_fn(|lane| eight.get(lane).copied().unwrap_or_default());
        self.triangles.extend(triangles.chunks(8).map(padded));
        let corner = |local: &u8| geometry.vertices[vertices[usize::from(*local)] as usize].position;
        let bounds = |eight: &[[u8; 4]]| Aabb::around(eight.iter().flat_map(|triangle| &triangle[..3]).map(corner));
        self.block_bounds.extend(triangles.chunks(8).map(bounds));
        self.triangle_count += triangles.len();
        cluster
    }

    fn add_block(&mut self, geometry: &Geometry, indices: [u32; 8]) {
        let mut block = VertexBlock::default();
        for (lane, index) in indices.into_iter().enumerate() {
            let vertex = &geometry.vertices[index as usize];
            let point = Aabb::around([vertex.position]);
            block.set(lane, vertex);
            self.bounds = self.bounds.union(&point);
            if geometry.skinned {
                block.set_joints(lane, vertex);
            }
        }
        self.vertices.push(block);
    }
}
