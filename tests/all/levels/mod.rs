//! Snapping opens no crack in an imported level.

use wobble::asset::Assets;
use wobble::content::files::{Files, Folder, Memory};
use wobble::content::import::{ImportOptions, import};
use wobble::math::{Angle, Fixed, Rng, Vec3};
use wobble::model::{Appearance, Figure, Model};
use wobble::picture::{Camera, Frame, Renderer, Shot};
use wobble::softraster::SoftRenderer;

use crate::desk::corpus;

fn read(map: &str) -> Model {
    let options = ImportOptions { bake: false, ..ImportOptions::default() };
    import(&Memory::from_iter([("level.map", map)]), "level.map", &options, &|_, _, _| {}).unwrap().model
}

/// The first of 1,000 cameras, each within `reach` of one of `places`, that sees the background, and how much of it.
fn first_leak(model: Model, places: &[Vec3], reach: Vec3) -> Option<(Camera, usize)> {
    let (mut assets, mut shot, mut renderer) = (Assets::default(), Shot::default(), SoftRenderer::default());
    Figure::new(model, &mut assets).show(&mut shot, &Appearance::default());
    let mut rng = Rng::new(7);
    (0..1000).find_map(|_| {
        let eye = rng.pick(places) + reach.map(|reach| rng.between(-reach, reach));
        shot.camera = Camera::turned(eye, Angle(rng.bits()), Angle::degrees(rng.int(-70..=70)));
        renderer.draw(&Frame::new(&shot, &assets), &assets).unwrap();
        let background = renderer.depths().unwrap().iter().filter(|&&depth| depth == 0).count();
        (background > 0).then_some((shot.camera, background))
    })
}

#[test]
fn no_background_shows_inside_a_sealed_hall() {
    let (mut model, middle, reach) = (read(include_str!("sealed.map")), [Vec3::Y * 3], Vec3::int(3, 2, 3));
    assert_eq!(first_leak(model.clone(), &middle, reach), None);
    std::sync::Arc::make_mut(&mut model.geometry[0]).triangles.swap_remove(100);
    assert!(first_leak(model, &middle, reach).is_some(), "one missing triangle must be noticed");
}

#[test]
fn no_background_shows_inside_a_sealed_corpus_level() {
    let Some(corpus) = corpus() else { return };
    let map = Folder::new(corpus).read_text("map/librequake/lq_e0m1.map").unwrap();
    // The sky and the undrawn faces become walls, so that any background is a crack.
    let model = read(&map.replace(") sky5_blu ", ") wall ").replace(") skip ", ") wall "));
    let stands = |class: &str| class.starts_with("monster_") || class.starts_with("info_player_");
    let standing = model.nodes.iter().filter(|node| node.property("classname").is_some_and(stands));
    let eyes: Vec<_> = standing.map(|node| node.transform.position + Vec3::Y / 4).collect();
    assert_eq!(first_leak(model, &eyes, Vec3::splat(Fixed::lit("0.3"))), None);
}
