use serde::{Deserialize, Serialize};

use super::Size;
use crate::math::{Aabb, Angle, Fixed, Mat3, Quat, Vec3};

/// A perspective view along the camera's own -Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Camera {
    /// The eye.
    pub position: Vec3,
    /// The rotation from the camera's axes to the world's.
    pub orientation: Mat3,
    /// The vertical field of view, taken as 1 to 179 degrees.
    pub fov: Angle,
    /// Metres to the near plane, taken as 1/4096 to 1024. Depth is most precise just behind it.
    pub near: Fixed,
}

impl Camera {
    /// The default lens at `eye`, level and looking at `target`.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        Self { position: eye, orientation: Mat3::facing(target - eye), ..Self::default() }
    }

    /// The default lens at `eye`, turned left by `yaw` and up by `pitch` from -Z.
    pub fn turned(eye: Vec3, yaw: Angle, pitch: Angle) -> Self {
        let orientation = Quat::from_yaw_pitch_roll(yaw, pitch, Angle::ZERO).to_matrix();
        Self { position: eye, orientation, ..Self::default() }
    }

    /// This lens and orientation, moved back until `bounds` just fits, with the near plane close to it.
    pub fn framing(self, bounds: &Aabb, size: Size) -> Self {
        if bounds.is_empty() {
            return self;
        }
        let (half, [zoom_x, zoom_y]) = (bounds.half_size(), self.zoom(size));
        let to_view = self.orientation.transpose();
        let corners = (0..8).map(|signs| {
            to_view * Vec3::from([0, 1, 2].map(|axis| if signs >> axis & 1 == 0 { half[axis] } else { -half[axis] }))
        });
        let margin = Fixed::lit("1.06");
        let (mut distance, mut front) = (Fixed::ZERO, Fixed::ZERO);
        for corner in corners {
            distance = distance.max(corner.z + (corner.x.abs() * zoom_x).max(corner.y.abs() * zoom_y) * margin);
            front = front.max(corner.z);
        }
        let distance = distance.max(front + half.length() / 4).max(Fixed::ratio(1, 1024));
        Self { position: bounds.centre() - self.ahead() * distance, near: (distance - front) / 2, ..self }
    }

    /// The direction of view.
    pub fn ahead(&self) -> Vec3 {
        -self.orientation.column(2)
    }

    /// The factors from view-space X and Y to clip space, where the screen's edges are at the depth's own value.
    pub fn zoom(&self, size: Size) -> [Fixed; 2] {
        let half = Angle(self.fov.0.clamp(Angle::degrees(1).0, Angle::degrees(179).0) / 2);
        let vertical = (half.cos_q30() << 24) / half.sin_q30();
        let horizontal = vertical * i64::from(size.height()) / i64::from(size.width());
        [horizontal, vertical].map(|zoom| Fixed::from_wide(((zoom + 128) >> 8).max(1)))
    }

    /// The world direction through the middle of a pixel, at length 1.
    pub fn ray(&self, size: Size, [x, y]: [u32; 2]) -> Vec3 {
        let [zoom_x, zoom_y] = self.zoom(size);
        let across = |at: u32, side: u32| Fixed::ratio(2 * at.min(side) as i32 + 1 - side as i32, side as i32);
        let in_view = Vec3::new(across(x, size.width()) / zoom_x, -across(y, size.height()) / zoom_y, -Fixed::ONE);
        (self.orientation * in_view).normalize().unwrap_or(self.ahead())
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: Vec3::ZERO, orientation: Mat3::IDENTITY, fov: Angle::degrees(60), near: Fixed::ratio(1, 16) }
    }
}
