use super::*;

#[test]
fn seams_do_not_slow_or_lift_it() {
    for speed in [0.3, 3.0, 48.0] {
        let mut scene = Scene::new([]);
        for tick in 1..=12 {
            let metres = speed * f64::from(tick) / 60.0;
            check_near(scene.walk(v(0.8 * speed, 0.0, 0.6 * speed), 1), v(0.8 * metres, 0.0, 0.6 * metres), 0.001);
            assert!(scene.character.is_grounded());
        }
    }
}

#[test]
fn it_slides_along_a_wall_and_stops_in_the_corner() {
    let mut scene = Scene::new([block([1.0, 0.0, -9.0], [1.01, 3.0, 9.0]), block([-9.0, 0.0, 5.0], [9.0, 3.0, 6.0])]);
    check_near(scene.walk(v(3.0, 0.0, 3.0), 60), v(0.7, 0.0, 3.0), 0.01);
    check_near(scene.walk(v(90.0, 0.0, 90.0), 60), v(0.7, 0.0, 4.7), 0.01);
}

#[test]
fn it_climbs_steps_up_to_its_limit_at_any_speed() {
    for speed in [0.5, 3.0, 20.0] {
        for (height, climbs) in [(0.05, true), (0.2, true), (0.35, true), (0.5, true), (0.53, false), (0.8, false)] {
            let mut scene = Scene::new([block([1.0, 0.0, -5.0], [9.0, height, 5.0])]);
            let feet = scene.walk(v(speed, 0.0, 0.0), (180.0 / speed) as u32);
            check_near(
                feet,
                if climbs { v(3.0, height, 0.0) } else { v(0.7, 0.0, 0.0) },
                if climbs { 0.1 } else { 0.01 },
            );
        }
    }
}

#[test]
fn it_stays_on_the_ground_up_and_down_stairs() {
    let stairs = (0..10)
        .flat_map(|step| block([1.0 + 0.25 * f64::from(step), 0.0, -5.0], [9.0, 0.25 * f64::from(step + 1), 5.0]));
    let mut scene = Scene::new([stairs.collect()]);
    for (speed, end) in [(3.0, v(5.0, 2.5, 0.0)), (-3.0, Vec3::ZERO)] {
        for _ in 0..100 {
            scene.walk(v(speed, 0.0, 0.0), 1);
            assert!(scene.character.is_grounded(), "{:?}", scene.feet);
        }
        check_near(scene.feet, end, 0.2);
    }
}

#[test]
fn it_crosses_a_sill_under_a_low_lintel() {
    let mut scene = Scene::new([block([1.0, 0.0, -5.0], [1.2, 0.12, 5.0]), block([1.0, 1.9, -5.0], [1.2, 3.0, 5.0])]);
    check_near(scene.walk(v(3.0, 0.0, 0.0), 60), v(3.0, 0.0, 0.0), 0.1);
}

#[test]
fn it_climbs_gentle_slopes_only_and_stands_still_on_them() {
    let mut scene = Scene::new([ramp(40.0)]);
    let feet = scene.walk(v(3.0, 0.0, 0.0), 100);
    check_near(feet, v(5.0, 3.45, 0.0), 0.1);
    check_near(scene.walk(Vec3::ZERO, 100), feet, 0.0);

    let mut scene = Scene::new([ramp(50.0)]);
    assert!(scene.walk(v(6.0, 0.0, 0.0), 100).y < n(0.01));
    for _ in 0..300 {
        assert!(scene.tick(Intent { walk: v(6.0, 0.0, 0.0), jump: Fixed::ONE }).feet.y < n(1.05));
    }
}

#[test]
fn a_jump_is_as_high_as_asked_unless_a_ceiling_ends_it() {
    for (ceiling, top) in [(9.0, 1.0), (2.2, 0.49)] {
        let mut scene = Scene::new([block([-5.0, ceiling, -5.0], [5.0, 10.0, 5.0])]);
        scene.tick(Intent { jump: Fixed::ONE, ..Intent::default() });
        let highest = (0..60).map(|_| scene.walk(Vec3::ZERO, 1)).max_by_key(|feet| feet.y).unwrap();
        check_near(highest, v(0.0, top, 0.0), 0.01);
        check_near(scene.feet, Vec3::ZERO, 0.003);
    }
}

#[test]
fn it_can_jump_out_of_a_crevice() {
    let side = |x: f64| vec![[v(0.0, 1.0, -9.0), v(0.0, 1.0, 9.0), v(x, 9.0, 0.0)]];
    let mut scene = Scene::new([side(3.0), side(-3.0)]);
    scene.feet = v(0.5, 5.0, 0.0);
    let wedged = scene.walk(Vec3::ZERO, 120);
    scene.tick(Intent { jump: Fixed::ONE, ..Intent::default() });
    assert!(scene.walk(Vec3::ZERO, 15).y > wedged.y + n(0.8));
}

#[test]
fn it_rides_lifts_and_turntables() {
    let mut scene = Scene::new([block([-3.0, 0.0, -3.0], [3.0, 0.5, 3.0])]);
    scene.feet = v(2.0, 0.5, 0.0);
    scene.walk(Vec3::ZERO, 1);
    for velocity in [v(0.05, 0.3, 0.0), v(-0.05, -0.3, 0.0)] {
        for _ in 0..30 {
            scene.meshes[1].1.translation += velocity;
            check_near(scene.walk(Vec3::ZERO, 1), scene.meshes[1].1 * v(2.0, 0.5, 0.0), 0.003);
        }
    }
    let mut yaw = Angle::ZERO;
    for degrees in 1..=90 {
        scene.turn(1, f64::from(degrees));
        yaw += scene.tick(Intent::default()).turn;
    }
    check_near(scene.feet, v(0.0, 0.5, -2.0), 0.01);
    assert!((yaw.to_degrees() - n(90.0)).abs() < n(0.1));
}

#[test]
fn a_swinging_door_pushes_it_aside() {
    let mut scene = Scene::new([block([0.0, 0.0, -0.05], [2.0, 2.5, 0.05])]);
    scene.feet = v(1.0, 0.0, -0.5);
    for degrees in 1..=45 {
        scene.turn(1, f64::from(2 * degrees));
        assert_eq!(scene.tick(Intent::default()).crushed_by, None);
    }
    assert!(scene.feet.x < n(-0.34), "{:?}", scene.feet);
}

#[test]
fn a_crusher_never_pushes_it_through_a_wall_or_holds_it() {
    let mut scene = Scene::new([block([0.5, 0.0, -5.0], [0.51, 3.0, 5.0]), block([-1.0, 0.0, -1.0], [-0.9, 3.0, 1.0])]);
    let mut crusher = None;
    for _ in 0..58 {
        scene.meshes[2].1.translation.x += n(0.02);
        crusher = crusher.or(scene.tick(Intent::default()).crushed_by);
        assert!(scene.feet.x < n(0.2));
    }
    assert_eq!(crusher, Some(2));
    assert!(scene.walk(v(0.0, 0.0, 3.0), 60).z > n(2.0));
}

#[test]
fn a_thin_wall_drives_it_along_at_any_speed_and_crushes_it_only_against_another() {
    for metres in [0.1, 0.2, 0.35, 0.8, 1.9] {
        let wall = |x: f64| block([x - 0.01, 0.0, -2.0], [x, 3.0, 2.0]);
        let mut scene = Scene::new([wall(-3.0), wall(8.0)]);
        let (mut front, mut crusher) = (-3.0_f64, None);
        while front < 10.0 {
            front += metres;
            scene.meshes[1].1.translation.x += n(metres);
            crusher = crusher.or(scene.tick(Intent::default()).crushed_by);
            if front < 7.3 {
                check_near(scene.feet, v((front + 0.304).max(0.0), 0.0, 0.0), 0.01);
                assert_eq!(crusher, None);
            }
        }
        assert!(crusher.is_some() && scene.feet.x < n(7.7), "{metres}: {crusher:?} {:?}", scene.feet);
    }
}

#[test]
fn a_slammed_door_sweeps_it_away() {
    let mut scene = Scene::new([block([0.0, 0.0, -0.02], [4.0, 2.5, 0.02])]);
    scene.feet = v(2.5, 0.0, -0.5);
    for step in 1..=2 {
        scene.turn(1, f64::from(20 * step));
        assert_eq!(scene.tick(Intent::default()).crushed_by, None);
        assert!(scene.feet.dot(scene.meshes[1].1.linear.column(2)) < n(-0.3), "{:?}", scene.feet);
    }
}

#[test]
fn one_that_starts_in_the_floor_ends_on_it() {
    let mut scene = Scene::new([]);
    scene.feet = v(0.4, -0.2, 0.3);
    check_near(scene.walk(Vec3::ZERO, 20), v(0.4, 0.0, 0.3), 0.35);
    assert!(scene.feet.y.abs() < n(0.003));
}

#[test]
fn a_floor_of_two_huge_triangles_is_flat() {
    let mut scene = Scene::new([block([-9000.0, 0.0, -9000.0], [9000.0, 1.0, 9000.0])]);
    scene.turn(1, 30.0);
    scene.feet = v(8000.0, 1.0, 100.0);
    check_near(scene.walk(v(6.0, 0.0, 0.0), 100), v(8010.0, 1.0, 100.0), 0.003);
}
