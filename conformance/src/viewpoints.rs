//! Seeded cameras for content that brings none.

use wobble_core::math::{Aabb, Angle, Fixed, Rng, Vec3};
use wobble_core::picture::{Camera, Size};

/// The camera for `seed` on something within `bounds`. Seeds take turns to frame it from outside, stand anywhere
/// within it (and so inside walls), lie on its floor, and look in from one of its faces.
pub fn viewpoint(bounds: &Aabb, size: Size, seed: u64) -> Camera {
    let rng = &mut Rng::new(seed);
    let (yaw, pitch) = (Angle(rng.bits()), Angle::degrees(rng.int(-70..=25)));
    let turned = Camera::turned(Vec3::ZERO, yaw, pitch);
    if seed % 4 == 1 || bounds.is_empty() {
        return turned.framing(bounds, size);
    }
    let mut within = || Vec3::from([0, 1, 2].map(|axis| rng.between(bounds.min[axis], bounds.max[axis])));
    let (mut eye, target) = (within(), within().lerp(bounds.centre(), Fixed::HALF));
    // A model the size of a coin would lie wholly before the usual near plane.
    let near = turned.near.min(bounds.half_size().length() / 64);
    match seed % 4 {
        2 => {}
        3 => eye.y = bounds.min.y + near,
        _ => {
            let axis = rng.below(3) as usize;
            eye[axis] = rng.pick(&[bounds.min[axis], bounds.max[axis]]);
        }
    }
    Camera { near, ..Camera::looking_at(eye, target) }
}
