//! Frames a model by its vertices, since few models reach the corners of their box.

use wobble_content::import::Fit;
use wobble_core::math::{Aabb, Mat3, Vec3};
use wobble_core::picture::{Camera, Size};

/// The picture's size over the model's.
const MARGIN: f64 = 1.12;

/// The four sides of a camera's view, pushed out until they hold some points.
pub struct Outline {
    camera: Camera,
    bounds: Aabb,
    to_view: Mat3,
    /// Along X and Y, the distance ahead at which the view is one unit to each side.
    slopes: [f64; 2],
    /// Along X and Y, how far behind the box's middle the low and the high side cross the line of sight.
    sides: [[f64; 2]; 2],
    /// How far the nearest point is toward the camera.
    front: f64,
}

impl Outline {
    /// An empty outline for `camera`, which frames `bounds`.
    pub fn new(camera: Camera, bounds: Aabb, size: Size) -> Self {
        let (to_view, slopes) = (camera.orientation.transpose(), camera.zoom(size).map(|zoom| zoom.to_f64() * MARGIN));
        Self { camera, bounds, to_view, slopes, sides: [[f64::MIN; 2]; 2], front: f64::MIN }
    }

    /// Makes it hold a point of the box.
    pub fn add(&mut self, point: Vec3) {
        let point = self.to_view * (point - self.bounds.centre());
        let depth = point.z.to_f64();
        self.front = self.front.max(depth);
        for (axis, [low, high]) in self.sides.iter_mut().enumerate() {
            let across = point[axis].to_f64() * self.slopes[axis];
            (*low, *high) = (low.max(depth - across), high.max(depth + across));
        }
    }

    /// The camera, moved in until the points fill its view. It stays where it was if that would put it inside the box.
    pub fn closest_camera(&self) -> Camera {
        let [x, y] = [0, 1].map(|axis| (self.sides[axis][1] - self.sides[axis][0]) / 2.0 / self.slopes[axis]);
        let least = self.front + self.bounds.half_size().length().to_f64() / 4.0;
        let z = self.sides.iter().map(|[low, high]| (low + high) / 2.0).fold(least, f64::max);
        let moved = || {
            let position = self.bounds.centre() + self.camera.orientation * Fit::NONE.point([x, y, z])?;
            let near = Fit::NONE.length((z - self.front) / 2.0).filter(|near| near.to_bits() > 0)?;
            (self.bounds.nearest(position) != position).then_some(Camera { position, near, ..self.camera })
        };
        if self.bounds.is_empty() { self.camera } else { moved().unwrap_or(self.camera) }
    }
}
