//! Meshes and maps as the shaders read them.

use std::borrow::Cow;

use wobble_core::asset::{Mesh, Texture, TriangleBlock, VertexBlock};
use wobble_core::picture::frame::QUAD_TRIANGLES;

use crate::heap::Resident;

/// One texel of the meshes' texture, or of the frame's.
pub type Record = [i32; 4];

/// Records in a row of the meshes' texture.
pub const MESH_ROW: u32 = 2048;

/// A mesh is its vertices, two or three records each, and then its triangles, four to a record.
impl Resident for Mesh {
    type Cell = Record;
    const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Sint;
    const PLURAL: &str = "meshes";

    fn fixed_cells() -> Cow<'static, [Record]> {
        triangle_records(&QUAD_TRIANGLES).collect()
    }

    fn cell_count(&self) -> usize {
        vertex_records(self.is_skinned(), self.vertices().len()) + 2 * self.triangles().len()
    }

    fn cells(&self) -> Cow<'_, [Record]> {
        let mut records = Vec::with_capacity(self.cell_count());
        add_vertices(&mut records, self.vertices(), self.is_skinned());
        records.extend(triangle_records(self.triangles()));
        records.into()
    }
}

/// The first texels stand in for missing maps: white, a flat normal and black.
impl Resident for Texture {
    type Cell = u16;
    const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R16Uint;
    const PLURAL: &str = "textures";

    fn fixed_cells() -> Cow<'static, [u16]> {
        Cow::Borrowed(&[0xffff, Texture::FLAT, 0])
    }

    fn cell_count(&self) -> usize {
        self.texels().len()
    }

    fn cells(&self) -> Cow<'_, [u16]> {
        self.texels().into()
    }
}

pub fn vertex_records(skinned: bool, blocks: usize) -> usize {
    8 * blocks * (2 + usize::from(skinned))
}

fn triangle_records(blocks: &[TriangleBlock]) -> impl Iterator<Item = Record> {
    blocks.as_flattened().as_chunks::<4>().0.iter().map(|four| four.map(i32::from_le_bytes))
}

pub fn add_vertices(records: &mut Vec<Record>, blocks: &[VertexBlock], skinned: bool) {
    for VertexBlock { position: [x, y, z], uv: [u, v], colour, normal, tangent, joints, weights } in blocks {
        let own = |i: usize| [[x[i], y[i], z[i], colour[i]], [u[i], v[i], normal[i], tangent[i]]];
        if skinned {
            records.extend((0..8).flat_map(|i| [own(i)[0], own(i)[1], [joints[i], weights[i], 0, 0]]));
        } else {
            records.extend_from_slice(std::array::from_fn::<_, 8, _>(own).as_flattened());
        }
    }
}
