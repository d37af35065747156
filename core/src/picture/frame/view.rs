//! The camera as matrices, and each instance's way into clip space.

use super::{CLIP_LIMIT, Draw, FogRamp, Matrix, three};
use crate::math::{Aabb, Affine, Fixed, Mat3, Vec3};
use crate::picture::{Inputs, Shot};

/// An instance that needs more has no precision left.
const MAX_HALVINGS: u32 = 16;

/// The camera of one frame.
pub(super) struct View {
    pub eye: Vec3,
    /// From world directions to view space.
    pub to_view: Mat3,
    /// From view space to clip space.
    pub projection: Mat3,
    /// Both at once. It is rounded here, once, so that instances on a common grid get the same bits at a shared corner.
    pub to_clip: Mat3,
    pub unzoom: [i32; 2],
    pub near: i32,
    /// The fog where clip space is not halved.
    pub fog: FogRamp,
    /// The inward normals, in the world, of the planes through the eye and the screen's edges.
    sides: [Vec3; 4],
    /// The way that the camera looks, at length 1.
    ahead: Vec3,
}

/// The way from one instance's own space to clip space.
pub(super) struct Placement<'a> {
    pub rows: [[i64; 3]; 3],
    /// A point near the instance, in its own space. Rounding errors in `rows` grow with the distance from here.
    pub pivot: [i64; 3],
    /// The pivot in clip space.
    pub offset: [i64; 3],
    pub halvings: u32,
    /// Carries directions from the instance's space to the view's, when followed by [`View::to_view`] if `turned`.
    linear: &'a Mat3,
    turned: bool,
}

impl View {
    pub fn new(shot: &Shot) -> Self {
        let [zoom_x, zoom_y] = shot.camera.zoom(shot.size);
        let to_view = shot.camera.orientation.transpose();
        let projection = Mat3::from_scale(Vec3::new(zoom_x, -zoom_y, -Fixed::ONE));
        let to_clip = projection * to_view;
        let side = |(axis, sign): (usize, i64)| {
            Vec3::direction(three(|i| to_clip.rows[2][i].wide() + sign * to_clip.rows[axis][i].wide()))
                .unwrap_or_default()
        };
        Self {
            sides: [(0, 1), (0, -1), (1, 1), (1, -1)].map(side),
            ahead: to_clip.rows[2].normalize().unwrap_or_default(),
            eye: shot.camera.position,
            to_view,
            projection,
            to_clip,
            unzoom: [zoom_x, -zoom_y].map(|zoom| (Fixed::ONE / zoom).to_bits()),
            near: shot.camera.near.clamp(Fixed::ratio(1, 4096), Fixed::int(1024)).to_bits(),
            fog: FogRamp::new(shot.fog, 0),
        }
    }

    /// `point` after `map`, relative to the camera.
    #[inline]
    pub fn relative(&self, map: &Mat3, point: Vec3) -> [i64; 3] {
        apply(map, three(|axis| point[axis].wide() - self.eye[axis].wide()))
    }

    /// Whether a box is well outside the view after `world`. It is rough, and much cheaper than [`View::place`].
    #[inline]
    pub fn misses(&self, world: &Affine, bounds: &Aabb, far: Option<i64>) -> bool {
        let origin = three(|i| world.translation[i].wide() - self.eye[i].wide());
        let ahead = self.to_clip.rows[2].wide();
        // Most of what is in view has its origin there too.
        let along = |[x, y, z]: [i64; 3]| x * origin[0] + y * origin[1] + z * origin[2];
        if self.sides.iter().all(|side| along(side.wide()) >= 0)
            && far.is_none_or(|far| along(self.ahead.wide()) <= far << 16)
        {
            return false;
        }
        let (centre, half) = (bounds.centre().wide(), bounds.half_size().wide());
        // Quartering keeps the sums of products inside 64 bits.
        let rows = three(|row| world.linear.rows[row].wide());
        let dot = |a: [i64; 3], b: [i64; 3]| ((a[0] * b[0]) >> 2) + ((a[1] * b[1]) >> 2) + ((a[2] * b[2]) >> 2);
        let offset = three(|i| (dot(rows[i], centre) >> 14) + origin[i]);
        let reach = three(|i| dot(three(|j| rows[i][j].abs()), half) >> 14);
        let size = (0..3).map(|i| offset[i].abs() + reach[i]).sum::<i64>();
        let radius = |normal: [i64; 3]| dot(three(|i| normal[i].abs()), reach) + (size << 6) + (1 << 26);
        size < 1 << 31
            && (self.sides.iter().any(|side| dot(side.wide(), offset) < -radius(side.wide()))
                || far.is_some_and(|far| dot(ahead, offset) - radius(ahead) > far << 14))
    }

    /// How an instance within `bounds` reaches clip space, or `None` if it is too large to.
    #[inline]
    pub fn place<'a>(&self, inputs: &'a Inputs, bounds: &Aabb) -> Option<Placement<'a>> {
        let y_down =
            |map: Affine| Affine { linear: Mat3::from_scale(Vec3::int(1, -1, 1)), translation: Vec3::ZERO } * map;
        let plain = |linear| Affine { linear, translation: Vec3::ZERO };
        let (outer, inner, turned) = match (&inputs.world_view_projection, &inputs.view_projection, &inputs.world_view)
        {
            (Some(whole), ..) => (y_down(*whole), &Affine::IDENTITY, false),
            (_, Some(outer), _) => (y_down(*outer), &inputs.world, true),
            (.., Some(inner)) => (plain(self.projection), inner, false),
            _ => return Placement::new(&plain(self.to_clip), &inputs.world, self.eye, true, bounds),
        };
        Placement::new(&outer, inner, Vec3::ZERO, turned, bounds)
    }
}

impl<'a> Placement<'a> {
    /// The way through `inner`, to a place relative to `eye`, and then through `outer`.
    #[inline(always)]
    fn new(outer: &Affine, inner: &'a Affine, eye: Vec3, turned: bool, bounds: &Aabb) -> Option<Self> {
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
        (halvings <= MAX_HALVINGS).then(|| Placement {
            rows: three(|row| three(|i| columns[i][row] >> halvings)),
            pivot,
            offset: three(|row| offset[row] >> halvings),
            halvings,
            linear: &inner.linear,
            turned,
        })
    }

    /// The placement that `draw` was made from, as far as culling needs it, around a `pivot` inside its mesh.
    pub fn of(draw: &Draw, pivot: Vec3) -> Self {
        let (rows, pivot) = (three(|i| three(|axis| i64::from(draw.to_clip[i][axis]))), pivot.wide());
        let turned = |i: usize| (0..3).map(|axis| (rows[i][axis] * pivot[axis]) >> 16).sum::<i64>() as i32;
        let offset = three(|i| turned(i).wrapping_add(draw.to_clip[i][3]).into());
        Self { rows, pivot, offset, halvings: draw.halvings, linear: &Mat3::IDENTITY, turned: false }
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

/// `map` times `vector`, rounded to nearest. It saturates at 2^60, far past anything that can be drawn.
#[inline(always)]
fn apply(map: &Mat3, vector: [i64; 3]) -> [i64; 3] {
    if is_short(&vector) { apply_short(map, vector) } else { apply_long(map, vector) }
}

/// [`apply`] for three vectors.
#[inline(always)]
fn apply_all(map: &Mat3, [a, b, c]: [[i64; 3]; 3]) -> [[i64; 3]; 3] {
    if is_short([a, b, c].as_flattened()) {
        [apply_short(map, a), apply_short(map, b), apply_short(map, c)]
    } else {
        [apply_long(map, a), apply_long(map, b), apply_long(map, c)]
    }
}

/// Whether sums of three products with them fit 64 bits.
#[inline(always)]
fn is_short(values: &[i64]) -> bool {
    values.iter().fold(0, |all, value| all | (value + (1 << 30))) >> 31 == 0
}

#[inline(always)]
fn apply_short(map: &Mat3, [x, y, z]: [i64; 3]) -> [i64; 3] {
    three(|i| (map.rows[i].x.wide() * x + map.rows[i].y.wide() * y + map.rows[i].z.wide() * z + (1 << 15)) >> 16)
}

#[cold]
fn apply_long(map: &Mat3, vector: [i64; 3]) -> [i64; 3] {
    three(|i| {
        let [a, b, c] = three(|j| i128::from(map.rows[i][j].wide()) * i128::from(vector[j]));
        ((a + b + c + (1 << 15)) >> 16).clamp(-1 << 60, 1 << 60) as i64
    })
}

/// `rows` times the power of two that gives the largest entry `bits` bits.
#[inline(always)]
fn scaled(rows: [[i64; 3]; 3], bits: u32) -> [[i64; 3]; 3] {
    let has = rows.as_flattened().iter().fold(1, |all, entry| all | entry.unsigned_abs()).ilog2() + 1;
    let (left, right) = (bits.saturating_sub(has), has.saturating_sub(bits));
    three(|row| three(|i| rows[row][i] << left >> right))
}
