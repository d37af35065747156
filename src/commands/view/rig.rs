//! The camera of `wobble view`. It orbits a point, or flies, and changes from one to the other without a jump.

use std::f64::consts::{FRAC_PI_2, TAU};

use wobble::math::{Aabb, Angle, Fixed, Vec3};
use wobble::picture::Camera;

/// Just short of straight up, where left and right would swap.
const MOST_PITCH: f64 = FRAC_PI_2 - 0.01;
/// How far from the origin the eye may go, well inside the range of [`Fixed`].
const REACH: f64 = 16_000.0;

/// Floats, since a step in a model a millimetre wide is lost in fixed point. Nothing here is part of a simulation.
#[derive(Clone, Copy)]
pub struct Rig {
    pub flying: bool,
    eye: [f64; 3],
    yaw: f64,
    pitch: f64,
    /// From the eye to the point that it orbits.
    distance: f64,
    /// Units a second in flight.
    speed: f64,
    bounds: Aabb,
    start: Camera,
    moved: bool,
}

impl Rig {
    /// At `start`: flying if that is within `bounds`, as in a level, and otherwise orbiting their middle.
    pub fn new(start: Camera, bounds: Aabb) -> Self {
        let bounds = if bounds.is_empty() { Aabb::around([-Vec3::ONE, Vec3::ONE]) } else { bounds };
        let ([x, y, z], radius) = (floats(start.ahead()), bounds.half_size().length().to_f64().max(0.01));
        let flying = bounds.nearest(start.position) == start.position;
        let to_middle = start.ahead().dot(bounds.centre() - start.position).to_f64();
        let speed = if flying { radius.min(4.0) } else { radius };
        Self {
            flying,
            eye: floats(start.position),
            yaw: (-x).atan2(-z),
            pitch: y.clamp(-1.0, 1.0).asin().clamp(-MOST_PITCH, MOST_PITCH),
            distance: if flying || to_middle <= 0.0 { speed } else { to_middle },
            speed,
            bounds,
            start,
            moved: false,
        }
    }

    /// Turns the view right and down, by radians.
    pub fn turn(&mut self, [right, down]: [f64; 2]) {
        let arm = if self.flying { 0.0 } else { self.distance };
        self.shift([0.0, 0.0, arm]);
        (self.yaw, self.pitch) = (self.yaw - right, (self.pitch - down).clamp(-MOST_PITCH, MOST_PITCH));
        self.shift([0.0, 0.0, -arm]);
        self.moved |= [right, down] != [0.0; 2];
    }

    /// Moves right, up and ahead, for that many seconds each. An orbit draws nearer instead of moving ahead.
    pub fn travel(&mut self, [right, up, ahead]: [f64; 3]) {
        if self.flying {
            self.shift([right, up, ahead].map(|seconds| seconds * self.speed));
        } else {
            self.shift([right * self.distance, up * self.distance, 0.0]);
            self.zoom(ahead * 8.0);
        }
        self.moved |= [right, up, ahead] != [0.0; 3];
    }

    /// Follows notches of the wheel: nearer in an orbit, and faster in flight.
    pub fn zoom(&mut self, notches: f64) {
        let factor = 1.15_f64.powf(notches);
        if self.flying {
            self.speed = (self.speed * factor).clamp(0.001, REACH);
        } else if notches != 0.0 {
            let distance = (self.distance / factor).clamp(0.001, REACH);
            self.shift([0.0, 0.0, self.distance - distance]);
            (self.distance, self.moved) = (distance, true);
        }
    }

    /// Until the rig moves this is the camera that it started from, bit for bit, and so what `wobble render` draws.
    pub fn camera(&self) -> Camera {
        if !self.moved {
            return self.start;
        }
        let eye = Vec3::from(self.eye.map(|at| Fixed::from_f64(at.clamp(-REACH, REACH)).unwrap_or_default()));
        let angle = |radians: f64| Angle((radians / TAU * 2_f64.powi(32)) as i64 as u32);
        let camera = Camera::turned(eye, angle(self.yaw), angle(self.pitch));
        // Depth is most precise just behind the near plane, so that keeps as close to the subject as is safe.
        let gap = (self.bounds.nearest(eye) - eye).length();
        let near = (gap / 8).max(camera.near.min(self.bounds.half_size().length() / 64));
        Camera { fov: self.start.fov, near, ..camera }
    }

    fn shift(&mut self, [right, up, ahead]: [f64; 3]) {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let level = ahead * cos_pitch - up * sin_pitch;
        self.eye[0] += right * cos_yaw - level * sin_yaw;
        self.eye[1] += ahead * sin_pitch + up * cos_pitch;
        self.eye[2] -= right * sin_yaw + level * cos_yaw;
    }
}

fn floats(vector: Vec3) -> [f64; 3] {
    [vector.x, vector.y, vector.z].map(Fixed::to_f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rig(eye: Vec3) -> Rig {
        Rig::new(Camera::looking_at(eye, Vec3::ZERO), Aabb::around([Vec3::int(-9, -9, -9), Vec3::int(9, 9, 9)]))
    }

    fn assert_near(a: Vec3, b: Vec3) {
        assert!((a - b).length() < Fixed::ratio(1, 100), "{a:?} is not {b:?}");
    }

    #[test]
    fn an_orbit_keeps_looking_at_the_middle() {
        let mut rig = rig(Vec3::int(20, 0, 15));
        rig.turn([1.0, 0.5]);
        let camera = rig.camera();
        assert!(camera.position.y > Fixed::ZERO);
        assert_near(camera.position + camera.ahead() * Fixed::int(25), Vec3::ZERO);
    }

    #[test]
    fn a_camera_inside_flies_where_it_looks() {
        let mut rig = rig(Vec3::int(0, 0, 5));
        rig.turn([FRAC_PI_2, 0.0]);
        rig.travel([0.0, 0.0, 1.0]);
        assert_near(rig.camera().position, Vec3::int(4, 0, 5));
    }
}
