use wobble_core::physics::Navigator;

use super::*;

/// Asks for a path and has the character follow it. Returns whether the path arrives.
fn follow(scene: &mut Scene, navigator: &mut Navigator, goal: Vec3) -> bool {
    scene.place();
    let path = navigator.path(&scene.space, &scene.character, scene.feet, goal);
    assert_eq!(path, Navigator::default().path(&scene.space, &scene.character, scene.feet, goal));
    for &point in &path.points {
        let way = |scene: &Scene| Vec3 { y: Fixed::ZERO, ..point - scene.feet };
        for _ in 0..600 {
            if way(scene).length() > n(0.05) {
                scene.walk(way(scene).normalize().unwrap() * 3, 1);
            }
        }
        check_near(scene.feet, point, 0.5);
    }
    assert_eq!(path.arrives, (scene.feet - goal).length() < n(0.1), "{path:?}");
    path.arrives
}

#[test]
fn paths_go_around_walls_and_through_a_door_only_while_it_is_open() {
    let walls = [
        block([-12.0, 0.0, -3.0], [5.0, 3.0, -2.99]),
        block([6.0, 0.0, -3.0], [12.0, 3.0, -2.99]),
        block([2.0, 0.0, -3.0], [2.01, 0.7, 6.0]),
    ];
    let mut scene = Scene::new([walls.concat(), block([5.0, 0.0, -3.1], [6.0, 2.0, -3.0])]);
    let (navigator, goal) = (&mut Navigator::default(), v(0.0, 0.0, -6.0));
    assert!(!follow(&mut scene, navigator, goal));
    assert!(scene.feet.z < n(-2.0));
    scene.meshes[2].1.translation.y = n(2.0);
    assert!(follow(&mut scene, navigator, goal));
    scene.meshes[2].1.translation.y = n(1.0);
    assert!(!follow(&mut scene, navigator, Vec3::ZERO));
}

#[test]
fn paths_take_the_stairs_to_the_floor_above() {
    let stairs = (0..12)
        .flat_map(|step| block([3.0, 0.0, -4.0], [5.0, 0.25 * f64::from(step + 1), 4.0 - 0.3 * f64::from(step)]));
    let mut scene = Scene::new([stairs.collect(), block([-3.0, 2.8, -4.0], [3.0, 3.0, 0.0])]);
    scene.feet = v(0.0, 0.0, -2.0);
    assert!(follow(&mut scene, &mut Navigator::default(), v(0.0, 3.0, -2.0)));
    assert!(follow(&mut scene, &mut Navigator::default(), v(0.0, 0.0, -2.0)));
}

#[test]
fn paths_climb_only_the_slopes_that_the_character_can() {
    for (degrees, arrives) in [(30.0, true), (55.0, false)] {
        let goal = v(6.0, 5.0 * f64::to_radians(degrees).tan(), 0.0);
        assert_eq!(follow(&mut Scene::new([ramp(degrees)]), &mut Navigator::default(), goal), arrives);
    }
}
