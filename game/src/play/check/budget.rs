//! What a scene asks of a machine, counted and not timed, so that every machine gives the same answer.

use serde::Serialize;
use wobble_core::math::{Angle, Fixed, Vec3};
use wobble_core::physics::{Body, Character, Layers};
use wobble_core::picture::{Camera, Frame, Shot};
use wobble_core::world::Identity;

use crate::Game;

/// The most places in a scene that are looked from, each in [`TURNS`] directions.
const PLACES: usize = 24;
const TURNS: i32 = 6;
const EYES: Fixed = Fixed::lit("1.5");
/// An entity with no floor this near is not where a player would be.
const FLOOR: Fixed = Fixed::int(3);

/// What a scene takes: in the worst of the views that were tried, or in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cost {
    /// Triangles in one view, after culling.
    pub triangles: usize,
    /// Meshes in one view.
    pub draws: usize,
    /// Live lights in one view.
    pub lights: usize,
    /// Bodies and characters.
    pub bodies: usize,
    /// Kibibytes of textures.
    pub texture_kib: usize,
}

impl Cost {
    /// What a two-core laptop of 2015 is expected to hold at 60 frames a second, in software at 320x240.
    pub const BUDGET: Self = Self { triangles: 60_000, draws: 2_000, lights: 16, bodies: 500, texture_kib: 64 << 10 };

    /// The cost of the game's scene as it stands, and a complaint for each way in which that is over the budget.
    pub(super) fn of(game: &Game) -> (Self, Vec<String>) {
        let (world, assets) = (game.world(), game.assets());
        let (mut shot, mut frame, mut worst) = (Shot::default(), Frame::default(), [(0, Vec3::ZERO); 3]);
        for camera in cameras(game) {
            shot.camera = camera;
            game.show_scene(&mut shot);
            frame.build(&shot, assets);
            for (worst, count) in worst.iter_mut().zip([frame.triangle_count(), frame.draws.len(), frame.lamps.len()]) {
                if count > worst.0 {
                    *worst = (count, camera.position);
                }
            }
        }
        let [triangles, draws, lights] = worst.map(|(count, _)| count);
        let bodies = world.each::<Body>().len() + world.each::<Character>().len();
        let texture_kib = assets.textures.iter().map(|(_, texture)| size_of_val(texture.texels())).sum::<usize>() >> 10;
        let [from_triangles, from_draws, from_lights] =
            worst.map(|(_, at)| format!("in view from [{}, {}, {}]", at.x.round(), at.y.round(), at.z.round()));
        let budget = Self::BUDGET;
        let measures = [
            (
                triangles,
                budget.triangles,
                format!("triangles {from_triangles}"),
                "end the fog sooner, or raise `_max_edge`",
            ),
            (draws, budget.draws, format!("meshes {from_draws}"), "end the fog sooner, or join small models"),
            (lights, budget.lights, format!("live lights {from_lights}"), "bake those that never change"),
            (bodies, budget.bodies, "bodies and characters".into(), "leave `body` off what need not move"),
            (texture_kib, budget.texture_kib, "KiB of textures".into(), "256 texels a side is ample at 320x240"),
        ];
        let complaints =
            measures.into_iter().filter(|(count, most, ..)| count > most).map(|(count, most, what, advice)| {
                format!("the scene is over a weak laptop's budget, with {count} {what} against {most}; {advice}")
            });
        (Self { triangles, draws, lights, bodies, texture_kib }, complaints.collect())
    }
}

/// The first view, and views all round from there and from the floors under an even sample of the entities.
fn cameras(game: &Game) -> Vec<Camera> {
    let world = game.world();
    let floor = |entity| {
        let above = world.position(entity) + Vec3::Y / 4;
        Some(world.space().ray(above, above - Vec3::Y * FLOOR, Layers::LEVEL)?.position + Vec3::Y * EYES)
    };
    let eyes: Vec<_> = world.each::<Identity>().into_iter().filter_map(floor).collect();
    let sample = eyes.iter().copied().step_by(eyes.len().div_ceil(PLACES).max(1)).chain([world.camera.position]);
    let around = |eye| (0..TURNS).map(move |turn| Camera::turned(eye, Angle::degrees(turn * 360 / TURNS), Angle::ZERO));
    let views = sample.flat_map(around).map(|camera| Camera { fov: world.camera.fov, ..camera });
    [world.camera].into_iter().chain(views).collect()
}
