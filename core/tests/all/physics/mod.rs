//! Characters, bodies, queries and paths in small scenes.

mod bodies;
mod characters;
mod paths;
mod play;
mod queries;

use std::sync::Arc;

use wobble_core::math::{Aabb, Affine, Angle, Fixed, Quat, Vec3};
use wobble_core::physics::{Body, Character, CollisionMesh, Intent, Layers, Shape, Space, Stride};

const WALKER: u64 = 1 << 32;

fn n(value: f64) -> Fixed {
    Fixed::from_f64(value).unwrap()
}

fn v(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(n(x), n(y), n(z))
}

fn block(min: [f64; 3], max: [f64; 3]) -> Vec<[Vec3; 3]> {
    CollisionMesh::box_triangles(Aabb { min: min.map(n).into(), max: max.map(n).into() }).collect()
}

/// A floor at height 0 of 1 m tiles, each a closed box, so that it is full of seams and hidden faces.
fn tiled_floor() -> Vec<[Vec3; 3]> {
    let tiles = (-12..12).flat_map(|x| (-12..12).map(move |z| [f64::from(x), f64::from(z)]));
    tiles.flat_map(|[x, z]| block([x, -1.0, z], [x + 1.0, 0.0, z + 1.0])).collect()
}

/// A slope that rises along +X from `x` = 1.
fn ramp(degrees: f64) -> Vec<[Vec3; 3]> {
    let top = 10.0 * degrees.to_radians().tan();
    let [a, b, c, d] = [v(1.0, 0.0, -5.0), v(1.0, 0.0, 5.0), v(11.0, top, 5.0), v(11.0, top, -5.0)];
    vec![[a, b, c], [a, c, d]]
}

#[track_caller]
fn check_near(got: Vec3, expected: Vec3, metres: f64) {
    assert!((got - expected).length() <= n(metres), "{got:?} is not within {metres} m of {expected:?}");
}

/// Meshes, bodies and one character. Mesh 0 is the tiled floor.
#[derive(Clone)]
struct Scene {
    space: Space,
    meshes: Vec<(Arc<CollisionMesh>, Affine)>,
    bodies: Vec<(Body, Vec3, Angle)>,
    character: Character,
    feet: Vec3,
}

impl Scene {
    fn new(meshes: impl IntoIterator<Item = Vec<[Vec3; 3]>>) -> Self {
        let meshes = [tiled_floor()].into_iter().chain(meshes);
        let meshes = meshes.map(|triangles| (Arc::new(CollisionMesh::new(triangles)), Affine::IDENTITY)).collect();
        let (space, character) = (Space::default(), Character::default());
        let mut scene = Self { space, meshes, bodies: Vec::new(), character, feet: Vec3::ZERO };
        scene.place();
        scene
    }

    fn place(&mut self) {
        self.space.set_meshes((0..).zip(&self.meshes).map(|(owner, (mesh, at))| (owner, mesh, *at, Layers::LEVEL)));
        let bodies = (100..).zip(&self.bodies).map(|(owner, (body, at, yaw))| {
            body.solid(owner, body.shape.unwrap_or(Shape::Box(Vec3::ONE)), *at)
                .turned(&Quat::from_axis_angle(Vec3::Y, *yaw).to_matrix())
        });
        self.space.solids = bodies.chain([self.character.solid(WALKER, self.feet)]).collect();
    }

    fn turn(&mut self, mesh: usize, degrees: f64) {
        self.meshes[mesh].1.linear = Quat::from_degrees(v(0.0, degrees, 0.0)).to_matrix();
    }

    fn tick(&mut self, intent: Intent) -> Stride {
        self.place();
        let stride = self.character.step(&self.space, WALKER, self.feet, intent);
        self.feet = stride.feet;
        for &(owner, velocity) in &stride.pushes {
            self.bodies[owner as usize - 100].0.shove(velocity, self.character.strength);
        }
        self.space.solids[self.bodies.len()] = self.character.solid(WALKER, self.feet);
        self.space.step_bodies(&mut self.bodies.iter_mut().map(|(body, ..)| body).collect::<Vec<_>>());
        self.bodies.iter_mut().zip(&self.space.solids).for_each(|((_, at, _), solid)| *at = solid.centre);
        stride
    }

    fn walk(&mut self, walk: Vec3, ticks: u32) -> Vec3 {
        (0..ticks).for_each(|_| drop(self.tick(Intent { walk, ..Intent::default() })));
        self.feet
    }
}
