//! Which part of a skinned mesh each joint moves. A posed vertex lies between the places that its joints take it to, so
//! the joints' boxes, moved, hold the posed mesh.

use super::{Cluster, VertexBlock};
use crate::math::{Aabb, Affine, Fixed, Vec3};

/// For each joint that has any weight in some vertices, the box around those that it moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Influence(Vec<(u8, Aabb)>);

impl Influence {
    pub fn of(blocks: &[VertexBlock]) -> Self {
        let mut boxes = [Aabb::EMPTY; 256];
        for (block, lane) in blocks.iter().flat_map(|block| (0..8).map(move |lane| (block, lane))) {
            let point = Aabb::around([Vec3::from_bits(block.position.map(|axis| axis[lane]))]);
            let weights = block.weights[lane].to_le_bytes();
            // The first joint has the largest weight.
            for (slot, joint) in block.joints[lane].to_le_bytes().map(usize::from).into_iter().enumerate() {
                if slot == 0 || weights[slot] > 0 {
                    boxes[joint] = boxes[joint].union(&point);
                }
            }
        }
        Self((0..=u8::MAX).zip(boxes).filter(|(_, bounds)| !bounds.is_empty()).collect())
    }

    /// One more than the highest joint.
    pub fn joint_count(&self) -> usize {
        self.0.last().map_or(0, |&(joint, _)| usize::from(joint) + 1)
    }

    /// Whether `joints` keep every vertex well inside the range of numbers.
    pub fn fits(&self, joints: &[Affine]) -> bool {
        const LIMIT: i64 = 16000 << 32;
        self.moves(joints).all(|(part, joint)| {
            let farthest = part.min.zip(part.max, |min, max| min.abs().max(max.abs()));
            let room = |i: usize| LIMIT - (joint.translation[i].wide().abs() << 16);
            (0..3).all(|i| joint.linear.rows[i].map(Fixed::abs).dot_wide(farthest) < room(i))
        })
    }

    /// A box around the vertices after `joints`, which must fit. A joint that is missing moves nothing.
    pub fn posed(&self, joints: &[Affine]) -> Aabb {
        let bounds =
            self.moves(joints).fold(Aabb::EMPTY, |bounds, (part, joint)| bounds.union(&part.transformed(joint)));
        bounds.grown(Fixed::from_bits(16))
    }

    fn moves<'a>(&'a self, joints: &'a [Affine]) -> impl Iterator<Item = (&'a Aabb, &'a Affine)> {
        self.0.iter().map(|(joint, part)| (part, joints.get(usize::from(*joint)).unwrap_or(&Affine::IDENTITY)))
    }
}

/// The influence on a whole mesh, and on each of its clusters.
#[derive(Clone, Debug)]
pub(crate) struct Influences {
    pub whole: Influence,
    pub clusters: Vec<(Cluster, Influence)>,
}
