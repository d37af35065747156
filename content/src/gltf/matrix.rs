//! Transforms in floating point, for the work that comes before rounding to Q16.16.

use wobble_core::math::{Affine, Mat3};

use super::schema::Node;
use crate::import::Fit;
use crate::surface::{Triple, add, cross, dot, scaled, sub};

/// Where the three axes go, and where the origin does.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub axes: [Triple; 3],
    pub origin: Triple,
}

/// Scale, then a quaternion of length 1 with its scalar last, then position.
#[derive(Clone, Copy)]
pub struct Placement {
    pub position: Triple,
    pub rotation: [f64; 4],
    pub scale: Triple,
}

impl Matrix {
    pub const IDENTITY: Self = Self { axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], origin: [0.0; 3] };

    pub fn from_columns(numbers: [f64; 16]) -> Self {
        let [x, y, z, origin] = [0, 4, 8, 12].map(|at| [numbers[at], numbers[at + 1], numbers[at + 2]]);
        Self { axes: [x, y, z], origin }
    }

    #[inline]
    pub fn vector(&self, [x, y, z]: Triple) -> Triple {
        add(add(scaled(self.axes[0], x), scaled(self.axes[1], y)), scaled(self.axes[2], z))
    }

    #[inline]
    pub fn point(&self, point: Triple) -> Triple {
        add(self.vector(point), self.origin)
    }

    /// The map that applies `inner` first.
    pub fn after(&self, inner: &Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.vector(axis)), origin: self.point(inner.origin) }
    }

    /// The point that goes to `image`, unless the map flattens space.
    pub fn source_of(&self, image: Triple) -> Option<Triple> {
        let ([x, y, z], offset) = (self.axes, sub(image, self.origin));
        let source = [cross(y, z), cross(z, x), cross(x, y)].map(|row| dot(row, offset) / dot(x, cross(y, z)));
        source.iter().all(|c| c.is_finite()).then_some(source)
    }

    pub fn lengths(&self) -> Triple {
        self.axes.map(|axis| dot(axis, axis).sqrt())
    }

    /// The same map between the spaces that `from` and `to` make of its own, if Q16.16 holds it.
    pub fn between(&self, from: &Fit, to: &Fit) -> Option<Affine> {
        let ratio = Fit { scale: to.scale / from.scale, ..Fit::NONE };
        let [x, y, z] = self.axes.map(|axis| ratio.point(axis));
        Some(Affine { linear: Mat3::from_columns([x?, y?, z?]), translation: to.point(self.point(from.origin))? })
    }
}

impl Placement {
    pub fn of(node: &Node) -> Self {
        let Some(matrix) = node.matrix.map(Matrix::from_columns) else {
            let rotation = unit_quaternion(node.rotation.unwrap_or_default());
            return Self { position: node.translation, rotation, scale: node.scale.unwrap_or([1.0; 3]) };
        };
        let mut scale = matrix.lengths();
        if dot(matrix.axes[0], cross(matrix.axes[1], matrix.axes[2])) < 0.0 {
            scale[0] = -scale[0];
        }
        let unit = |axis: usize| scaled(matrix.axes[axis % 3], 1.0 / scale[axis % 3]);
        let [x, y, z] =
            [0, 1, 2].map(|axis| if scale[axis] == 0.0 { cross(unit(axis + 1), unit(axis + 2)) } else { unit(axis) });
        // Each row is the quaternion times one of its own components. That of the largest is the most exact.
        let rows = [
            [1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]],
            [x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
            [z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]],
            [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]],
        ];
        let largest = (0..4).max_by(|&a, &b| rows[a][a].total_cmp(&rows[b][b])).unwrap_or(3);
        Self { position: matrix.origin, rotation: unit_quaternion(rows[largest]), scale }
    }

    pub fn to_matrix(self) -> Matrix {
        let [x, y, z, w] = self.rotation;
        let turn = |v: Triple| add(v, scaled(cross([x, y, z], add(cross([x, y, z], v), scaled(v, w))), 2.0));
        Matrix {
            axes: [0, 1, 2].map(|axis| scaled(turn(Matrix::IDENTITY.axes[axis]), self.scale[axis])),
            origin: self.position,
        }
    }
}

/// `rotation` at length 1, or no rotation if it has no length.
pub fn unit_quaternion(rotation: [f64; 4]) -> [f64; 4] {
    let length = rotation.iter().map(|c| c * c).sum::<f64>().sqrt();
    if length.is_normal() { rotation.map(|c| c / length) } else { [0.0, 0.0, 0.0, 1.0] }
}
