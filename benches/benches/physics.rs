//! One tick of moving bodies in a level of 15,000 triangles, of a character, and one search for a path.
//!
//! The targets: 500 bodies take under 1 ms, and 5,000 at most 15 times as long.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use serde_json::json;
use wobble_core::asset::{Geometry, Vertex};
use wobble_core::data::Data;
use wobble_core::input::Input;
use wobble_core::math::{Aabb, Affine, Angle, Fixed, Mat3, Quat, Rng, Transform, Vec3};
use wobble_core::model::{Model, Node, Part};
use wobble_core::physics::{Body, Character, CollisionMesh, Intent, Layers, Navigator, Shape, Space, ahead};
use wobble_core::world::{Draft, Library, Plan, State, World};

/// Half the side of the level in metres.
const HALF: i32 = 42;

/// Hills of 1 m tiles inside four walls, with pillars.
fn triangles() -> Vec<[Vec3; 3]> {
    let wave = |at: i32| Angle::degrees(at * 23).sin() / 2;
    let ground = |x: i32, z: i32| Vec3::new(Fixed::int(x), wave(x) + wave(z), Fixed::int(z));
    let mut triangles = Vec::new();
    for (x, z) in (-HALF..HALF).flat_map(|x| (-HALF..HALF).map(move |z| (x, z))) {
        let [a, b, c, d] = [ground(x, z), ground(x, z + 1), ground(x + 1, z + 1), ground(x + 1, z)];
        triangles.extend([[a, b, c], [a, c, d]]);
        if x % 9 == 0 && z % 9 == 0 {
            triangles.extend(CollisionMesh::box_triangles(Aabb {
                min: Vec3::int(x, -2, z),
                max: Vec3::int(x + 1, 4, z + 1),
            }));
        }
    }
    triangles.extend(CollisionMesh::box_triangles(Aabb {
        min: Vec3::int(-HALF, -2, -HALF),
        max: Vec3::int(HALF, 20, HALF),
    }));
    triangles
}

fn level() -> Space {
    let mesh = Arc::new(CollisionMesh::new(triangles()));
    assert!(mesh.triangle_count() >= 15_000);
    let mut space = Space::default();
    space.set_meshes([(0, &mesh, Affine::IDENTITY, Layers::LEVEL)]);
    space
}

/// Half spheres and half turned boxes, which slide, roll and hop over the hills.
struct Crowd {
    space: Space,
    bodies: Vec<Body>,
    rng: Rng,
}

impl Crowd {
    fn new(count: u64) -> Self {
        let mut crowd = Self { space: level(), bodies: Vec::new(), rng: Rng::new(1) };
        for owner in 1..=count {
            let shape = if owner % 2 == 0 { Shape::Sphere(Fixed::ONE / 4) } else { Shape::Box(Vec3::ONE / 2) };
            let [x, z] = [(); 2].map(|()| crowd.rng.between(Fixed::int(1 - HALF), Fixed::int(HALF - 1)));
            let body = Body { shape: Some(shape), ..Body::default() };
            let (centre, yaw) = (Vec3::new(x, Fixed::int(5), z), Angle(crowd.rng.bits()));
            crowd.space.solids.push(body.solid(owner, shape, centre).turned(&Mat3::facing(ahead(yaw))));
            crowd.bodies.push(body);
        }
        (0..300).for_each(|_| crowd.tick());
        crowd
    }

    fn tick(&mut self) {
        self.bodies.iter_mut().for_each(|body| kick(body, &mut self.rng));
        self.space.step_bodies(&mut self.bodies.iter_mut().collect::<Vec<_>>());
    }
}

/// Kicks a body that is slowing down, so that it never rests.
fn kick(body: &mut Body, rng: &mut Rng) {
    if body.velocity.dot(body.velocity) < Fixed::ONE / 4 {
        body.velocity = ahead(Angle(rng.bits())) * 3 + Vec3::Y * rng.int(0..=2);
    }
}

/// The crowd as a game has it: entities in a world, with a player, and `props` boxes of which one turns.
fn world(crowd: &Crowd, props: i32) -> World {
    let (library, mut plan) = (Library::default(), Plan::default());
    let mut add = |name: &str, components: serde_json::Value, transform| {
        let components = serde_json::from_value::<Data>(components).unwrap().fields().to_vec();
        plan.add(&library, Draft { name: name.into(), components, transform, ..Draft::default() }, &"".into());
    };
    add("hills", json!({"model": "hills"}), Transform::IDENTITY);
    add("player", json!({"player": true}), Transform::at(Vec3::int(4, 2, 4)));
    for (body, solid) in crowd.bodies.iter().zip(&crowd.space.solids) {
        let rotation = Quat::from_axis_angle(Vec3::Y, Angle::degrees(solid.owner as i32));
        add("", json!({"body": {"shape": body.shape}}), Transform { rotation, ..Transform::at(solid.centre) });
    }
    for prop in 0..props {
        let components = json!({"collider": {"shape": {"box": [0.5, 2, 0.5]}}, "spin": prop == 0});
        add("", components, Transform::at(Vec3::int(prop % 100 * 2 - 99, 0, prop / 100 * 2 - 99)));
    }
    let mut geometry = Geometry::default();
    for corners in triangles() {
        geometry.add_polygon(corners.map(|position| Vertex { position, ..Vertex::default() }));
    }
    let nodes = vec![Node { parts: vec![Part::default()], ..Node::default() }];
    let model = Model { geometry: vec![Arc::new(geometry)], nodes, ..Model::default() };
    let mut world = World::new(Arc::new(library), &plan, State::default());
    world.models.insert("hills".into(), Arc::new(wobble_core::world::Shape::new(Arc::new(model))));
    world
}

fn physics(criterion: &mut Criterion) {
    for count in [500, 5000] {
        let mut crowd = Crowd::new(count);
        criterion.bench_function(&format!("physics/bodies/{count}"), |bencher| bencher.iter(|| crowd.tick()));
        assert!(crowd.bodies.iter().all(|body| !body.is_asleep()));

        let mut world = world(&crowd, 0);
        criterion.bench_function(&format!("physics/world/{count}"), |bencher| {
            bencher.iter(|| {
                world.ecs.query_mut::<&mut Body>().into_iter().for_each(|body| kick(body, &mut crowd.rng));
                world.step(Input::default());
            });
        });
        assert!(world.space().solids.iter().all(|solid| solid.centre.y > Fixed::int(-3)));
    }

    let mut world = world(&Crowd::new(0), 10_000);
    criterion.bench_function("physics/props/10000", |bencher| bencher.iter(|| world.step(Input::default())));

    let (space, mut character, mut feet, mut yaw) = (level(), Character::default(), Vec3::int(4, 2, 4), Angle::ZERO);
    criterion.bench_function("physics/character", |bencher| {
        bencher.iter(|| {
            yaw += Angle(1 << 21);
            feet = character.step(&space, 1, feet, Intent { walk: ahead(yaw) * 4, jump: Fixed::ZERO }).feet;
        });
    });

    let find = |navigator: &mut Navigator| {
        let path = navigator.path(&space, &Character::default(), Vec3::int(-20, 1, -20), Vec3::int(20, 1, 20));
        assert!(black_box(path).arrives);
    };
    criterion.bench_function("physics/path/first", |bencher| {
        bencher.iter_batched_ref(Navigator::default, find, BatchSize::LargeInput);
    });
    let mut navigator = Navigator::default();
    criterion.bench_function("physics/path/again", |bencher| bencher.iter(|| find(&mut navigator)));
}

criterion_group!(benches, physics);
criterion_main!(benches);
