//! A scene as its files have it, before any rule has run.

use std::path::Path;
use std::sync::Arc;

use wobble_content::Result;
use wobble_content::cache::Cache;
use wobble_core::math::{Aabb, Angle, Fixed, Transform, Vec3};
use wobble_core::picture::Camera;
use wobble_core::world::{Billboard, Identity, Visual};
use wobble_game::{Game, Options, find_game};

use super::{Content, Subject, Viewpoint};

impl Subject {
    pub(super) fn open_scene(file: &Path) -> Result<Self> {
        let (folder, scene) = find_game(file)?;
        let mut game = Game::preview(Arc::new(folder), Options { scene, cache: Cache::user(), ..Options::default() })?;
        let (warnings, world) = (game.take_problems(), game.world());
        let models = world.each::<Visual>().into_iter().map(|entity| world.bounds(entity));
        let sprites = world.each::<Billboard>().into_iter().map(|entity| world.bounds(entity).grown(Fixed::ONE));
        let bounds = models.chain(sprites).fold(Aabb::EMPTY, |all, bounds| all.union(&bounds));
        let has_place = |player| world.get::<Identity>(player).is_some_and(|own| own.home != Transform::IDENTITY);
        let viewpoint = if world.find("spawn").next().is_some() || world.player().is_some_and(has_place) {
            Viewpoint::Inside(world.camera)
        } else {
            Viewpoint::Outside(Camera::turned(Vec3::ZERO, Angle::degrees(30), Angle::degrees(-20)).orientation)
        };
        let (environment, assets) = (world.environment(), game.assets().clone());
        let (sky, fog, content) = (environment.sky, environment.fog, Content::Scene(Box::new(game)));
        Ok(Self { fog, own_fog: fog, warnings, ..Self::new(content, assets, bounds, viewpoint, sky) })
    }

    /// Takes over what a reload has changed in the scene.
    pub(super) fn follow_scene(&mut self) {
        let Content::Scene(game) = &mut self.content else { return };
        let environment = game.world().environment();
        (self.assets, self.warnings) = (game.assets().clone(), game.take_problems());
        if self.sky == std::mem::replace(&mut self.own_sky, environment.sky) {
            self.sky = environment.sky;
        }
        if self.fog == std::mem::replace(&mut self.own_fog, environment.fog) {
            self.fog = environment.fog;
        }
    }
}
