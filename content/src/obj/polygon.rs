//! Cuts a face into triangles.

use earcut::Earcut;

use crate::surface::{Triple, cross, dot, sub};

/// Keeps its memory from one face to the next.
#[derive(Default)]
pub struct Cutter {
    earcut: Earcut<f64>,
    indices: Vec<u32>,
}

impl Cutter {
    /// Triangles that fill the polygon and face along its `normal`, as indices into `corners`.
    pub fn cut(&mut self, corners: &[Triple], normal: Triple) -> &[[u32; 3]] {
        let faces_front = |[a, b, c]: [u32; 3]| {
            let [a, b, c] = [a, b, c].map(|index| corners[index as usize]);
            dot(cross(sub(b, a), sub(c, a)), normal)
        };
        let fan = (2..corners.len() as u32).map(|last| [0, last - 1, last]);
        self.indices.clear();
        // A sliver in the fan would leave a corner on an edge, where it opens a crack.
        if corners.len() > 3 && !fan.clone().all(|triangle| faces_front(triangle) > 0.0) {
            let axis = (0..3).max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs())).unwrap_or(0);
            let flat =
                corners.iter().map(|&corner| sub(corner, corners[0])).map(|p| [p[(axis + 1) % 3], p[(axis + 2) % 3]]);
            self.earcut.earcut(flat, &[], &mut self.indices);
            for triangle in self.indices.as_chunks_mut().0.iter_mut().filter(|triangle| faces_front(**triangle) < 0.0) {
                triangle.swap(1, 2);
            }
        }
        if self.indices.is_empty() {
            self.indices.extend(fan.flatten());
        }
        self.indices.as_chunks().0
    }
}
