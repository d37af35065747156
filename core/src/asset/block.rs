//! Vertices and triangles in groups of eight, laid out for vector instructions.

use super::{Direction, Vertex};

/// Eight triangles. Each has three indices into its cluster's vertices and a spare byte.
pub type TriangleBlock = [[u8; 4]; 8];

/// Eight vertices, one array for each value. A packed word has its first byte lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct VertexBlock {
    /// X, Y and Z as Q16.16.
    pub position: [[i32; 8]; 3],
    /// U and V as Q16.16.
    pub uv: [[i32; 8]; 2],
    /// Red, green and blue shade, then haze up to 128.
    pub colour: [i32; 8],
    /// Three signed bytes, then 1 if the tangent space is mirrored. A sprite has its probe's shade here.
    pub normal: [i32; 8],
    /// Three signed bytes.
    pub tangent: [i32; 8],
    /// Four joints. Those that have a weight are all different.
    pub joints: [i32; 8],
    /// A zero byte, then the weights of the last three joints, which leave the first a share of 256.
    pub weights: [i32; 8],
}

impl VertexBlock {
    /// Puts `vertex` in `lane`.
    pub(crate) fn set(&mut self, lane: usize, vertex: &Vertex) {
        let word = |[a, b, c]: [u8; 3], last: u8| i32::from_le_bytes([a, b, c, last]);
        let bytes = |direction: Direction| direction.0.map(i8::cast_unsigned);
        for axis in 0..3 {
            self.position[axis][lane] = vertex.position[axis].to_bits();
        }
        for axis in 0..2 {
            self.uv[axis][lane] = vertex.uv[axis].to_bits();
        }
        self.colour[lane] = word(vertex.shade.0, vertex.haze.min(128));
        self.normal[lane] = word(bytes(vertex.normal), vertex.mirrored.into());
        // Highlights are worked out in tangent space, so a vertex needs one even without a normal map.
        let tangent = if vertex.tangent == Direction::default() { across(vertex.normal) } else { vertex.tangent };
        self.tangent[lane] = word(bytes(tangent), 0);
    }

    /// Puts the joints of `vertex` in `lane`.
    pub(crate) fn set_joints(&mut self, lane: usize, vertex: &Vertex) {
        let (mut shares, mut left) = (vertex.joints.map(|joint| (joint, 0)), 256_u16);
        for slot in [1, 2, 3, 0] {
            let weight = if slot == 0 { left } else { left.min(vertex.weights[slot - 1].into()) };
            let first_alike = vertex.joints.iter().position(|&joint| joint == vertex.joints[slot]).unwrap_or(slot);
            shares[first_alike].1 += weight;
            left -= weight;
        }
        // With the largest first, the others fit a byte.
        shares.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
        self.joints[lane] = i32::from_le_bytes(shares.map(|(joint, _)| joint));
        self.weights[lane] = i32::from_le_bytes(shares.map(|(_, weight)| weight as u8)) & !0xff;
    }
}

/// Some direction at right angles to `normal`.
fn across(normal: Direction) -> Direction {
    let [x, y, z] = normal.0;
    Direction(if y.unsigned_abs() < 120 { [z, 0, x.saturating_neg()] } else { [y, x.saturating_neg(), 0] })
}
