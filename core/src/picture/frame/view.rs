//! The camera as matrices.

use super::wide::apply;
use super::{FogRamp, three};
use crate::math::{Aabb, Affine, Fixed, Mat3, Vec3};
use crate::picture::Shot;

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

    /// Whether a box is well outside the view after `world`. It is rough, and much cheaper than placing it.
    #[inline]
    pub fn misses(&self, world: &Affine, bounds: &Aabb, far: Option<i64>) -> bool {
        let origin = three(|i| world.translation[i].wide() - self.eye[i].wide());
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
        let to_w = self.to_clip.rows[2].wide();
        size < 1 << 31
            && (self.sides.iter().any(|side| dot(side.wide(), offset) < -radius(side.wide()))
                || far.is_some_and(|far| dot(to_w, offset) - radius(to_w) > far << 14))
    }
}
