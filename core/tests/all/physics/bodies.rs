use wobble_core::math::Rng;

use super::*;

fn ball() -> Body {
    Body { shape: Some(Shape::Sphere(n(0.25))), ..Body::default() }
}

/// A scene with the character out of the way.
fn yard(meshes: Vec<Vec<[Vec3; 3]>>, bodies: impl IntoIterator<Item = (Body, Vec3)>) -> Scene {
    let bodies = bodies.into_iter().map(|(body, at)| (body, at, Angle::ZERO)).collect();
    Scene { bodies, feet: v(-11.0, 0.0, -11.0), ..Scene::new(meshes) }
}

fn all_asleep(scene: &Scene) -> bool {
    scene.bodies.iter().all(|(body, ..)| body.is_asleep())
}

#[test]
fn a_ball_bounces_by_its_share_and_then_sleeps() {
    let mut scene = yard(vec![], [(Body { bounce: Fixed::HALF, ..ball() }, v(0.0, 4.25, 0.0))]);
    let heights: Vec<_> = (0..300).map(|_| (scene.walk(Vec3::ZERO, 1), scene.bodies[0].1.y).1).collect();
    let second = heights[60..].iter().max().unwrap().to_f64() - 0.25;
    assert!((0.9..1.1).contains(&second), "{second}");
    check_near(scene.bodies[0].1, v(0.0, 0.254, 0.0), 0.003);
    assert!(all_asleep(&scene));
}

#[test]
fn friction_stops_things_where_it_should_despite_seams() {
    for (body, height, friction) in [(Body::default(), 0.504, 0.5), (ball(), 0.254, 0.0625)] {
        let mut scene = yard(vec![], [(Body { velocity: v(2.4, 0.0, 1.8), ..body }, v(0.0, height, 0.0))]);
        scene.walk(Vec3::ZERO, 400);
        let metres = 9.0 / (2.0 * 9.8 * friction);
        check_near(scene.bodies[0].1, v(0.8 * metres, height, 0.6 * metres), 0.05);
        assert!(all_asleep(&scene));
    }
}

#[test]
fn on_a_slope_a_ball_rolls_and_a_box_stays() {
    let mut scene = yard(vec![ramp(15.0)], [(ball(), v(6.0, 1.7, -2.0)), (Body::default(), v(6.0, 2.0, 2.0))]);
    scene.walk(Vec3::ZERO, 180);
    assert!(scene.bodies[0].1.x < n(1.0) && scene.bodies[1].0.is_asleep());
    check_near(scene.bodies[1].1, v(6.0, 1.98, 2.0), 0.05);
}

#[test]
fn a_tall_stack_with_a_heavy_top_stands_sleeps_and_falls_when_its_base_goes() {
    let crates = (0..12).map(|at| {
        (Body { mass: n(1.0 + 50.0 * f64::from(at)), ..Body::default() }, v(0.0, 0.6 + 1.2 * f64::from(at), 0.0))
    });
    let mut scene = yard(vec![], crates);
    (0..12).for_each(|at| scene.bodies[at].2 = Angle::degrees(20 * at as i32));
    for _ in 0..2 {
        scene.walk(Vec3::ZERO, 300);
        assert!(all_asleep(&scene));
        (0..)
            .zip(&scene.bodies)
            .for_each(|(at, body)| check_near(body.1, v(0.0, 0.504 + 1.004 * f64::from(at), 0.0), 0.03));
        scene.bodies.remove(0);
    }
}

#[test]
fn equal_balls_trade_velocities_at_any_speed() {
    for speed in [3.0, 100.0] {
        let free = Body { bounce: Fixed::ONE, gravity: Fixed::ZERO, ..ball() };
        let mut scene = yard(
            vec![],
            [(Body { velocity: v(speed, 0.0, 0.0), ..free.clone() }, v(0.0, 3.0, 0.0)), (free, v(2.0, 3.0, 0.0))],
        );
        scene.walk(Vec3::ZERO, 60);
        check_near(scene.bodies[0].0.velocity, Vec3::ZERO, 0.01);
        check_near(scene.bodies[1].0.velocity, v(speed, 0.0, 0.0), 0.01);
    }
}

#[test]
fn a_character_pushes_crates_by_their_mass_and_can_stand_on_them() {
    let pushed = [5.0, 60.0, 9000.0].map(|mass| {
        let mut scene = yard(vec![], [(Body { mass: n(mass), ..Body::default() }, v(0.81, 0.504, 0.0))]);
        scene.feet = Vec3::ZERO;
        scene.walk(v(3.0, 0.0, 0.0), 120);
        scene.bodies[0].1.x.to_f64() - 0.81
    });
    assert!(pushed[0] > 5.0 && (2.6..3.1).contains(&pushed[1]) && pushed[2] < 0.01, "{pushed:?}");

    let mut scene = yard(vec![], [(Body::default(), v(0.0, 0.504, 0.0))]);
    scene.feet = v(0.0, 2.0, 0.0);
    check_near(scene.walk(Vec3::ZERO, 60), v(0.0, 1.004, 0.0), 0.004);
    assert!(scene.character.is_grounded() && all_asleep(&scene));
}

#[test]
fn a_stack_rides_a_platform_and_falls_when_that_goes() {
    let platform = block([-2.0, 1.0, -2.0], [2.0, 2.0, 2.0]);
    let mut scene = yard(vec![platform], [(Body::default(), v(0.0, 2.6, 0.0)), (Body::default(), v(0.0, 3.7, 0.0))]);
    scene.walk(Vec3::ZERO, 90);
    assert!(all_asleep(&scene));
    for _ in 0..50 {
        scene.meshes[1].1.translation += v(0.1, 0.04, 0.0);
        scene.walk(Vec3::ZERO, 1);
    }
    check_near(scene.bodies[1].1, v(5.0, 5.508, 0.0), 0.02);
    scene.walk(Vec3::ZERO, 30);
    scene.meshes.pop();
    scene.walk(Vec3::ZERO, 200);
    check_near(scene.bodies[1].1, v(5.0, 1.508, 0.0), 0.02);
}

#[test]
fn a_sliding_door_wakes_and_pushes_a_crate() {
    let mut scene = yard(vec![block([-2.0, 0.0, -2.0], [-1.9, 2.0, 2.0])], [(Body::default(), v(0.0, 0.504, 0.0))]);
    for _ in 0..100 {
        scene.meshes[1].1.translation.x += n(0.04);
        scene.walk(Vec3::ZERO, 1);
    }
    check_near(scene.bodies[0].1, v(2.604, 0.504, 0.0), 0.01);
}

#[test]
fn layers_let_things_pass() {
    let ghost = Body { hits: Layers::LEVEL, ..Body::default() };
    let mut scene = yard(vec![], [(Body::default(), v(0.0, 0.504, 0.0)), (ghost, v(0.0, 3.0, 0.0))]);
    scene.walk(Vec3::ZERO, 120);
    check_near(scene.bodies[1].1, v(0.0, 0.504, 0.0), 0.003);
}

/// Sixty bodies thrown at up to 85 m/s inside a box of paper-thin walls, all `offset` from the origin.
fn brawl(seed: u64, offset: Vec3) -> Scene {
    let mut rng = Rng::new(seed);
    let mut any = |limit: f64| Vec3::from([(); 3].map(|()| rng.between(n(-limit), n(limit))));
    let bodies = (0..60).map(|at| {
        let shape = if at % 2 == 0 { ball().shape } else { Some(Shape::Box(v(0.5, 0.4, 0.7))) };
        (Body { shape, velocity: any(50.0), ..Body::default() }, v(0.0, 3.0, 0.0) + any(2.0) + offset)
    });
    let mut scene = yard(vec![block([-3.0, 0.0, -3.0], [3.0, 6.0, 3.0]), ramp(30.0)], bodies.collect::<Vec<_>>());
    (0..60).for_each(|at| scene.bodies[at].2 = Angle::degrees(37 * at as i32));
    scene.meshes.iter_mut().for_each(|(_, place)| place.translation = offset);
    scene.feet = offset;
    scene
}

#[test]
fn a_brawl_stays_in_its_box_and_is_the_same_far_away_and_after_a_save() {
    let far = v(8000.0, -8000.0, 8000.0);
    let (mut here, mut there) = (brawl(7, Vec3::ZERO), brawl(7, far));
    for tick in 0..900 {
        let walk = if tick < 300 { v(f64::from(tick / 50 % 2 * 6 - 3), 0.0, 1.0) } else { Vec3::ZERO };
        assert_eq!(here.walk(walk, 1), there.walk(walk, 1) - far);
        for (near, distant) in here.bodies.iter().zip(&there.bodies) {
            assert_eq!(near.1, distant.1 - far);
            assert!(near.1.x.abs().max(near.1.z.abs()) < n(2.8) && near.1.y > n(0.19) && near.1.y < n(5.8), "{near:?}");
        }
        if tick % 37 == 0 {
            let saved =
                serde_json::to_string(&(&there.character, there.bodies.iter().map(|body| &body.0).collect::<Vec<_>>()));
            let (character, bodies): (_, Vec<_>) = serde_json::from_str(&saved.unwrap()).unwrap();
            there.bodies.iter_mut().zip(bodies).for_each(|(old, new)| old.0 = new);
            (there.character, there.space) = (character, Space::default());
        }
    }
    let bits = here.bodies.iter().flat_map(|body| body.1.to_bits()).flat_map(i32::to_le_bytes);
    assert_eq!(&blake3::hash(&bits.collect::<Vec<_>>()).to_hex()[..16], "64281dd86fc75496");
}

/// Every body of a brawl that has had `ticks` to settle is asleep, and stays so.
#[track_caller]
fn check_settles(mut scene: Scene, ticks: u32, seed: u64) {
    scene.walk(Vec3::ZERO, ticks);
    let awake: Vec<_> = scene.bodies.iter().filter(|(body, ..)| !body.is_asleep()).collect();
    assert!(awake.is_empty(), "seed {seed}: {awake:?}");
    let before = scene.bodies.clone();
    scene.walk(Vec3::ZERO, 70);
    assert!(scene.bodies == before, "seed {seed}");
}

/// How many heaps to try: more with `WOBBLE_HEAPS`.
fn heaps() -> u64 {
    std::env::var("WOBBLE_HEAPS").map_or(12, |count| count.parse().unwrap())
}

#[test]
fn every_body_of_a_heap_around_a_character_falls_asleep() {
    for seed in 0..heaps() {
        let mut scene = brawl(seed, Vec3::ZERO);
        (0..6).for_each(|leg| _ = scene.walk(v(f64::from(leg % 2 * 6 - 3), 0.0, 1.0), 50));
        check_settles(scene, 900, seed);
    }
}

#[test]
fn every_body_of_a_heap_falls_asleep() {
    for seed in 0..heaps() {
        check_settles(Scene { feet: v(-11.0, 0.0, -11.0), ..brawl(seed, Vec3::ZERO) }, 1200, seed);
    }
}

#[test]
fn a_ball_that_is_let_go_on_a_slope_rolls_whenever_that_is() {
    for ticks in 40..130 {
        let mut scene =
            yard(vec![ramp(10.0), block([4.0, 0.0, -1.0], [5.0, 3.0, 1.0])], [(ball(), v(5.26, 1.01, 0.0))]);
        // The prop trembles, so the ball is awake and has got nowhere for any number of ticks.
        for tick in 0..ticks {
            scene.meshes[2].1.translation.z = n(0.001) * (tick % 2);
            scene.walk(Vec3::ZERO, 1);
        }
        scene.meshes.pop();
        scene.walk(Vec3::ZERO, 60);
        assert!(scene.bodies[0].1.x < n(5.0), "{ticks}");
    }
}

#[test]
fn a_fast_thin_wall_drives_a_ball_before_it() {
    let mut scene = yard(vec![block([-5.0, 0.0, -2.0], [-4.99, 2.0, 2.0])], [(ball(), v(0.0, 0.254, 0.0))]);
    scene.walk(Vec3::ZERO, 20);
    for _ in 0..10 {
        scene.meshes[1].1.translation.x += n(1.3);
        scene.walk(Vec3::ZERO, 1);
    }
    check_near(scene.bodies[0].1, v(8.264, 0.254, 0.0), 0.01);
}
