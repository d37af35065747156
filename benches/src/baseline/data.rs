//! A frame's fixed-point values as the floats that `float.wgsl` takes.

use bytemuck::{Pod, Zeroable};
use wobble_core::asset::{Cluster, TriangleBlock, VertexBlock};
use wobble_core::picture::Blend;
use wobble_core::picture::frame::{Draw, Frame, Lamp, Layer, Matrix, Style};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: [f32; 3],
    uv: [f32; 2],
    /// Colour, normal, joints and weights, four bytes each.
    packed: [i32; 4],
}

impl Vertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x2, 2 => Unorm8x4, 3 => Snorm8x4, 4 => Uint8x4, 5 => Unorm8x4
        ],
    };
}

/// The shader's `Draw`, padded to the alignment of a dynamic offset.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DrawUniform {
    floats: [[f32; 4]; 9],
    near_opaque: [f32; 2],
    lamps: u32,
    padding: [u32; 25],
}

/// The shader's `Frame`.
pub type FrameUniform = [[f32; 4]; 2 + 3 * Lamp::MAX];

fn real(q16: i32) -> f32 {
    q16 as f32 / 65536.0
}

pub fn rows(matrix: &Matrix) -> [[f32; 4]; 3] {
    matrix.map(|row| row.map(real))
}

pub fn vertices(blocks: &[VertexBlock]) -> impl Iterator<Item = Vertex> {
    blocks.iter().flat_map(|block| {
        (0..8).map(|lane| Vertex {
            position: [0, 1, 2].map(|axis| real(block.position[axis][lane])),
            uv: [0, 1].map(|axis| real(block.uv[axis][lane])),
            packed: [block.colour[lane], block.normal[lane], block.joints[lane], block.weights[lane]],
        })
    })
}

/// Indices into [`vertices`] for the triangles of `cluster`, which are in `blocks`.
pub fn indices(cluster: Cluster, blocks: &[TriangleBlock]) -> impl Iterator<Item = [u32; 3]> {
    let triangles = &blocks.as_flattened()[..cluster.triangle_count.into()];
    triangles.iter().map(move |&[a, b, c, _]| [a, b, c].map(|index| cluster.first_vertex_block * 8 + u32::from(index)))
}

pub fn frame_uniform(frame: &Frame) -> FrameUniform {
    let mut uniform = [[0.0; 4]; _];
    let ([red, green, blue], [unzoom_x, unzoom_y]) = (frame.sky.0.map(f32::from), frame.unzoom.map(real));
    uniform[0] = [frame.size.width() as f32 / 2.0, frame.size.height() as f32 / 2.0, unzoom_x, unzoom_y];
    uniform[1] = [red, green, blue, 0.0];
    let row = |[x, y, z]: [i32; 3], unit: f32, last: f32| [x as f32 / unit, y as f32 / unit, z as f32 / unit, last];
    for (rows, lamp) in uniform[2..].as_chunks_mut().0.iter_mut().zip(&frame.lamps) {
        *rows = [
            row(lamp.position, 65536.0, real(lamp.range << lamp.shift)),
            row(lamp.axis, 4096.0, lamp.cone_edge as f32 / 4096.0),
            row(lamp.colour, 128.0, lamp.cone_scale as f32 / 16.0),
        ];
    }
    uniform
}

pub fn draw_uniform(draw: &Draw, style: &Style, lamps: u32) -> DrawUniform {
    let row = |[x, y, z]: [f32; 3], last: f32| [x / 128.0, y / 128.0, z / 128.0, last];
    let ([x, y, w], [nx, ny, nz]) = (rows(&draw.to_clip), draw.to_normal.map(|normal| row(normal.map(f32::from), 0.0)));
    let ambient = row(draw.ambient.map(f32::from), f32::from(draw.colour_mode as u8));
    let tint = row(draw.tint.0.map(f32::from), f32::from(style.dither));
    let thickening = if draw.fog.span > 0 { 1.0 / real(draw.fog.span) } else { 0.0 };
    let fog_scroll = [real(draw.fog.start), thickening, real(style.scroll[0]), real(style.scroll[1])];
    // Depth is `near / w`, so this also places the sky at the back and gives the bias.
    let near =
        if style.layer == Layer::World { real(draw.near) * (1.0 + f32::from(style.depth_bias) / 1024.0) } else { 0.0 };
    DrawUniform {
        floats: [x, y, w, nx, ny, nz, ambient, tint, fog_scroll],
        near_opaque: [near, f32::from(style.blend == Blend::Opaque)],
        lamps,
        padding: [0; _],
    }
}
