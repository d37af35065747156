//! Where a subject is seen from.

use wobble_content::import::Fit;
use wobble_core::math::{Aabb, Affine, Angle, Fixed, Mat3, Vec3};
use wobble_core::model::Model;
use wobble_core::picture::Camera;

/// The classes of map entity where a player starts, the best first.
const STARTS: [&str; 4] = ["info_player_start", "info_player_deathmatch", "info_player_coop", "player"];
/// From the origin of a start to the eyes, as in Quake.
const EYE_HEIGHT: Fixed = Fixed::ratio(22, 32);
/// About how many triangles of each part are weighed to find a model's front.
const SAMPLES: usize = 500;

#[derive(Clone, Copy)]
pub enum Viewpoint {
    /// A place in a level.
    Inside(Camera),
    /// The orientation of a camera that stands back until everything fits.
    Outside(Mat3),
}

impl Viewpoint {
    pub fn of(model: &Model, is_level: bool) -> Self {
        let maps = model.rest_transforms();
        let from = |map: &Affine, rise| Camera {
            position: map.translation + Vec3::Y * rise,
            orientation: Mat3::facing(-map.linear.column(2)),
            ..Camera::default()
        };
        let nodes = || model.nodes.iter().zip(&maps).filter(|_| is_level);
        let start =
            STARTS.iter().find_map(|&class| nodes().find(|(node, _)| node.property("classname") == Some(class)));
        let camera = || nodes().find_map(|(node, map)| Some(Camera { fov: node.camera?, ..from(map, Fixed::ZERO) }));
        start
            .map(|(_, map)| from(map, EYE_HEIGHT))
            .or_else(camera)
            .map_or_else(|| Self::Outside(front(model, &maps)), Self::Inside)
    }
}

/// From the front, right and above, unless little faces that way, as with a sheet that is seen from behind.
fn front(model: &Model, maps: &[Affine]) -> Mat3 {
    let turns = [-26, -60, 40].into_iter().flat_map(|pitch| [30, 300, 120, 210].map(|yaw| (yaw, pitch)));
    let turned = |(yaw, pitch)| Camera::turned(Vec3::ZERO, Angle::degrees(yaw), Angle::degrees(pitch)).orientation;
    let mut views: Vec<_> = turns.map(|turn| (turned(turn), 0.0)).collect();
    for (node, map) in model.nodes.iter().zip(maps).take(SAMPLES) {
        for geometry in node.parts.iter().map(|part| &model.geometry[part.geometry as usize]) {
            let step = (geometry.triangles.len() / SAMPLES) | 1;
            for &triangle in geometry.triangles.iter().step_by(step) {
                let [a, b, c] = geometry.corners(triangle).map(|corner| *map * corner);
                let normal = (b - a).cross_wide(c - a);
                for (view, area) in &mut views {
                    let facing: f64 = (0..3).map(|axis| normal[axis] as f64 * view.column(2)[axis].to_f64()).sum();
                    *area += facing.max(0.0) * step as f64;
                }
            }
        }
    }
    let most = views.iter().map(|view| view.1).fold(0.0, f64::max);
    views.iter().find(|view| view.1 >= most / 3.0).unwrap_or(&views[0]).0
}

/// The camera for two points in the file's units. Its near plane moves out as far as `bounds` lets it.
pub fn aimed(fit: &Fit, bounds: &Aabb, eye: [f64; 3], target: [f64; 3]) -> Result<Camera, String> {
    let position = fit.point(eye).ok_or_else(|| format!("the eye at {eye:?} is too far from the model to draw it"))?;
    let ahead = [0, 1, 2].map(|axis| target[axis] - eye[axis]);
    let longest = ahead.iter().fold(0.0, |longest, c| c.abs().max(longest));
    let ahead =
        Fit { scale: 1024.0 / longest, ..Fit::NONE }.point(ahead).ok_or("the eye and the target must differ")?;
    let camera = Camera { position, orientation: Mat3::facing(ahead), ..Camera::default() };
    let usual = fit.length(camera.near.to_f64()).map_or(camera.near, |near| near.min(camera.near));
    let nearest =
        camera.ahead().dot(bounds.centre() - position) - camera.ahead().map(Fixed::abs).dot(bounds.half_size());
    // A quarter of the way leaves room for limbs that move out of the box.
    Ok(Camera { near: usual.max(nearest / 4), ..camera })
}
