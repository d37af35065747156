use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wobble_core::physics::{PlacedMesh, Solid};
use wobble_core::picture::{Camera, Letterbox, Size};

use super::*;

#[test]
fn rays_and_casts_find_the_nearest_thing_on_their_layers() {
    let mut scene = Scene::new([block([9.0, 0.0, -5.0], [10.0, 3.0, 5.0])]);
    scene.bodies.push((Body::default(), v(5.0, 1.0, 0.0), Angle::ZERO));
    scene.place();
    let (from, to) = (v(-5.0, 1.0, 0.0), v(500.0, 1.0, 0.0));
    for (layers, owner, metres) in [(Layers::ALL, WALKER, 4.7), (Layers::BODY, 100, 9.5), (Layers::LEVEL, 1, 14.0)] {
        let hit = scene.space.ray(from, to, layers).unwrap();
        assert_eq!((hit.owner, hit.normal), (owner, -Vec3::X));
        check_near(hit.position, from + v(metres, 0.0, 0.0), 0.001);
        assert!((hit.distance - n(metres)).abs() < n(0.001));
        for shape in [Shape::Sphere(Fixed::HALF), Shape::Box(Vec3::ONE), Shape::Capsule([Fixed::HALF, n(1.5)])] {
            check_near(
                scene.space.cast(shape, from, to, layers).unwrap().position,
                from + v(metres - 0.504, 0.0, 0.0),
                0.001,
            );
        }
    }
    assert_eq!(scene.space.ray(from, to, Layers::PLAYER), None);
    assert_eq!(scene.space.ground_below(v(5.0, 2.0, 0.0), n(9.0), None).unwrap().owner, 100);
}

#[test]
fn picking_goes_through_the_letterbox() {
    let scene = Scene::new([]);
    let (camera, view) =
        (Camera::looking_at(v(3.0, 4.0, 8.0), v(3.0, 0.0, 4.0)), Letterbox::new(Size::LOW, [1920, 1080]));
    check_near(scene.space.pick(&camera, &view, [960, 540], Layers::ALL).unwrap().position, v(3.0, 0.0, 4.0), 0.04);
    assert!(scene.space.pick(&camera, &view, [241, 540], Layers::ALL).unwrap().position.x < n(-1.0));
    assert_eq!(scene.space.pick(&camera, &view, [239, 540], Layers::ALL), None);
}

#[test]
fn volumes_notice_what_is_inside_at_the_edge_or_went_through() {
    let brushes = [block([-2.0, -2.0, -2.0], [2.0, 2.0, 2.0]), block([-2.0, 1.0, -2.0], [2.0, 5.0, 2.0])].concat();
    let volume = PlacedMesh::new(0, Arc::new(CollisionMesh::new(brushes)), Affine::IDENTITY, Layers::ALL);
    let notices =
        |from, to| Solid::new(1, Shape::Sphere(n(0.2)), to, Layers::BODY).passed_through_volume(from, &volume);
    for (at, inside) in
        [(Vec3::ZERO, true), (v(2.1, 0.0, 0.0), true), (v(0.0, -2.3, 0.0), false), (v(2.15, 0.0, 2.15), false)]
    {
        assert_eq!(notices(at, at), inside, "{at:?}");
    }
    assert!(notices(v(-3.0, 0.0, 0.0), v(3.0, 0.0, 0.0)) && !notices(v(-3.0, 0.0, 3.0), v(3.0, 0.0, 3.0)));
}

#[test]
fn a_misspelt_layer_is_named() {
    assert_eq!(serde_json::from_str::<Layers>(r#"["Level", "body"]"#).unwrap(), Layers::LEVEL | Layers::BODY);
    assert!(serde_json::from_str::<Layers>(r#"["plyer"]"#).unwrap_err().to_string().contains("did you mean `player`"));
}

fn point(metres: i32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-metres << 16..metres << 16).prop_map(Vec3::from_bits)
}

fn space_of(corners: [Vec3; 3]) -> Space {
    let mut space = Space::default();
    space.set_meshes([(0, &Arc::new(CollisionMesh::new([corners])), Affine::IDENTITY, Layers::LEVEL)]);
    space
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// Points spread over the triangle stand in for it, with each shape's distance function in floats.
    #[test]
    fn a_cast_stops_at_the_triangle_and_never_enters_it(corners in [point(1), point(1), point(1)], to in point(1), kind in 0..3usize) {
        let shapes = [(Shape::Sphere(n(0.3)), [0.0; 3], 0.3), (Shape::Capsule([n(0.3), n(1.6)]), [0.0, 0.5, 0.0], 0.3), (Shape::Box(v(0.4, 0.6, 1.0)), [0.2, 0.3, 0.5], 0.0)];
        let (shape, half, radius) = shapes[kind];
        let gap = |centre: Vec3| {
            let weights = (0..=60).flat_map(|a| (0..=60 - a).map(move |b| [a, b, 60 - a - b].map(|w| f64::from(w) / 60.0)));
            let distance = |weights: [f64; 3]| {
                let offset = |axis: usize| (0..3).map(|at| weights[at] * (corners[at] - centre)[axis].to_f64()).sum::<f64>();
                (0..3).map(|axis| (offset(axis).abs() - half[axis]).max(0.0).powi(2)).sum::<f64>().sqrt() - radius
            };
            weights.map(distance).fold(f64::MAX, f64::min)
        };
        let from = v(3.0, 2.0, 1.0);
        let hit = space_of(corners).cast(shape, from, to, Layers::ALL);
        let end = hit.map_or(to, |hit| hit.position);
        prop_assert!((0..=8).all(|at| gap(from.lerp(end, Fixed::ratio(at, 8))) > 0.001));
        prop_assert!(hit.is_none() || gap(end) < 0.05);
    }

    #[test]
    fn nothing_overflows_at_the_ends_of_the_world(bits in any::<[[i32; 3]; 4]>(), size in any::<i32>(), velocity in any::<[i32; 3]>()) {
        let [a, b, c, elsewhere] = bits.map(Vec3::from_bits);
        let (size, velocity, mut space) = (Fixed::from_bits(size), Vec3::from_bits(velocity), space_of([a, b, c]));
        for at in [a, elsewhere, a.lerp(b, Fixed::HALF)] {
            let mut character = Character { radius: size, height: size, step: size, gravity: size, velocity, ..Character::default() };
            let feet = character.step(&space, 1, at, Intent { walk: velocity, jump: size }).feet;
            prop_assert!((feet - at).length() < n(400.0));
            let mut bodies = [Shape::Box(Vec3::splat(size)), Shape::Sphere(size)].map(Some)
                .map(|shape| Body { shape, mass: size, friction: size, bounce: size, gravity: size, velocity, ..Body::default() });
            space.solids = bodies.iter().map(|body| body.solid(2, body.shape.unwrap(), at).turned(&wobble_core::math::Mat3::facing(c))).collect();
            space.step_bodies(&mut bodies.each_mut());
            space.solids.clear();
        }
    }
}
