//! Each instance's way into clip space.

use super::view::View;
use super::wide::{apply, apply_all, is_short};
use super::{CLIP_LIMIT, Matrix, three};
use crate::math::{Aabb, Affine, Mat3, Vec3};
use crate::picture::Inputs;

/// An instance that needs more has no precision left.
const MAX_HALVINGS: u32 = 16;

/// The way from one instance's own space to clip space, and from its normals to view space.
pub(super) struct Placement<'a> {
    pub to_clip: WideMatrix,
    pub halvings: u32,
    /// Carries directions from the instance's space to the view's, when followed by [`View::to_view`] if `turned`.
    linear: &'a Mat3,
    turned: bool,
}

/// A map to clip space whose sums do not wrap.
pub(super) struct WideMatrix {
    pub rows: [[i64; 3]; 3],
    /// A point near the instance, in its own space. Rounding errors in `rows` grow with the distance from here.
    pub pivot: [i64; 3],
    /// The pivot in clip space.
    pub offset: [i64; 3],
}

impl<'a> Placement<'a> {
    /// How an instance within `bounds` reaches clip space, or `None` if it is too large to.
    #[inline]
    pub fn new(view: &View, inputs: &'a Inputs, bounds: &Aabb) -> Option<Self> {
        let y_down =
            |map: Affine| Affine { linear: Mat3::from_scale(Vec3::int(1, -1, 1)), translation: Vec3::ZERO } * map;
        let plain = |linear| Affine { linear, translation: Vec3::ZERO };
        let (outer, inner, turned) = match (&inputs.world_view_projection, &inputs.view_projection, &inputs.world_view)
        {
            (Some(whole), ..) => (y_down(*whole), &Affine::IDENTITY, false),
            (_, Some(outer), _) => (y_down(*outer), &inputs.world, true),
            (.., Some(inner)) => (plain(view.projection), inner, false),
            _ => return Self::through(&plain(view.to_clip), &inputs.world, view.eye, true, bounds),
        };
        Self::through(&outer, inner, Vec3::ZERO, turned, bounds)
    }

    /// The way through `inner`, to a place relative to `eye`, and then through `outer`.
    #[inline(always)]
    fn through(outer: &Affine, inner: &'a Affine, eye: Vec3, turned: bool, bounds: &Aabb) -> Option<Self> {
        // The coarse grid gives the parts of one model the same pivot, which is most often the origin.
        let pivot = bounds.centre().wide().map(|at| (at + (128 << 16)) & !((256 << 16) - 1));
        let moved = if pivot == [0; 3] { pivot } else { apply(&inner.linear, pivot) };
        let offset = apply(&outer.linear, three(|i| moved[i] + inner.translation[i].wide() - eye[i].wide()));
        let offset = three(|i| offset[i] + outer.translation[i].wide());
        let columns = apply_all(&outer.linear, three(|axis| inner.linear.column(axis).wide()));
        // One metre more keeps the entries themselves below the limit, and covers their rounding.
        let reach =
            three(|i| (bounds.min[i].wide() - pivot[i]).abs().max((bounds.max[i].wide() - pivot[i]).abs()) + (1 << 16));
        let is_small = is_short(columns.as_flattened()) && is_short(&reach);
        let [x, y, w] = three(|row| {
            let factors = three(|i| columns[i][row].abs() + 1);
            let sum = if is_small {
                factors[0] * reach[0] + factors[1] * reach[1] + factors[2] * reach[2]
            } else {
                (0..3).fold(0, |sum: i64, i| sum.saturating_add(factors[i].saturating_mul(reach[i])))
            };
            offset[row].abs() + (sum >> 16)
        });
        let largest = x.max(y).max(w);
        let halvings = (largest + (largest >> 6) + 1).ilog2().saturating_sub(CLIP_LIMIT.ilog2() - 1);
        (halvings <= MAX_HALVINGS).then(|| Self {
            to_clip: WideMatrix {
                rows: three(|row| three(|i| columns[i][row] >> halvings)),
                pivot,
                offset: three(|row| offset[row] >> halvings),
            },
            halvings,
            linear: &inner.linear,
            turned,
        })
    }

    /// The matrix from the instance's normals to view space, scaled so that its largest entry has 14 bits.
    #[inline]
    pub fn normal_matrix(&self, view: &View) -> [[i16; 3]; 3] {
        let cofactors = self.linear.cofactors();
        let sign = if self.linear.mirrors() { -1 } else { 1 };
        let cofactors = scaled(cofactors, 24);
        let own = three(|axis| three(|row| sign * cofactors[row][axis]));
        let columns = if self.turned { apply_all(&view.to_view, own) } else { own };
        let columns = scaled(columns, 14);
        three(|row| three(|axis| columns[axis][row] as i16))
    }
}

impl WideMatrix {
    /// The map of `matrix`, around a `pivot` inside the mesh that it was made for.
    pub fn around(matrix: &Matrix, pivot: Vec3) -> Self {
        let (rows, pivot) = (three(|i| three(|axis| i64::from(matrix[i][axis]))), pivot.wide());
        let moved = |i: usize| (0..3).map(|axis| (rows[i][axis] * pivot[axis]) >> 16).sum::<i64>() as i32;
        Self { rows, pivot, offset: three(|i| moved(i).wrapping_add(matrix[i][3]).into()) }
    }

    /// The matrix for the vertex stage. Its offset may wrap: the sums that it is part of wrap back.
    #[inline]
    pub fn matrix(&self) -> Matrix {
        three(|i| {
            let [x, y, z] = self.rows[i];
            let to_pivot: i64 = (0..3).map(|axis| self.rows[i][axis] * (self.pivot[axis] >> 16)).sum();
            [x as i32, y as i32, z as i32, (self.offset[i] - to_pivot) as i32]
        })
    }

    /// Whether the instance is seen mirrored. Clip space turns Y and Z over, which together mirror nothing.
    #[inline]
    pub fn mirrors(&self) -> bool {
        Mat3 { rows: three(|row| Vec3::from_bits(three(|i| self.rows[row][i] as i32))) }.mirrors()
    }
}

/// `rows` times the power of two that gives the largest entry `bits` bits.
#[inline(always)]
fn scaled(rows: [[i64; 3]; 3], bits: u32) -> [[i64; 3]; 3] {
    let has = rows.as_flattened().iter().fold(1, |all, entry| all | entry.unsigned_abs()).ilog2() + 1;
    let (left, right) = (bits.saturating_sub(has), has.saturating_sub(bits));
    three(|row| three(|i| rows[row][i] << left >> right))
}
