//! A character walks and jumps at random, at up to 50 m/s, while floating-point geometry checks every tick.
//! A twin does the same in a copy of the level 8 km away, and must keep to the same bits.
//!
//! `WOBBLE_WALK_TICKS` sets the ticks for each level.

use std::path::Path;
use std::sync::Arc;

use wobble_content::files::Folder;
use wobble_content::import::{ImportOptions, import};
use wobble_core::bvh::Bvh;
use wobble_core::math::{Aabb, Affine, Angle, Fixed, Quat, Rng, Vec3};
use wobble_core::physics::{Character, CollisionMesh, Intent, Layers, Space, ahead};

const FAR: Vec3 = Vec3::int(8000, 8000, -8000);
/// The walker starts again somewhere else this often, so that it sees all of a level.
const TICKS_A_VISIT: u32 = 1500;

type Point = [f64; 3];

fn floats(point: Vec3) -> Point {
    [point.x, point.y, point.z].map(Fixed::to_f64)
}

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn edges([a, b, c]: [Point; 3]) -> [(Point, Point); 3] {
    [(a, b), (b, c), (c, a)]
}

fn distance(point: Point, corners @ [a, b, c]: [Point; 3]) -> f64 {
    let normal = cross(minus(b, a), minus(c, a));
    if edges(corners).iter().all(|&(from, to)| dot(cross(minus(to, from), minus(point, from)), normal) > 0.0) {
        return dot(minus(point, a), normal).abs() / dot(normal, normal).sqrt();
    }
    let to_edge = |(from, to)| {
        let (edge, offset) = (minus(to, from), minus(point, from));
        let away = minus(offset, edge.map(|c| c * (dot(offset, edge) / dot(edge, edge)).clamp(0.0, 1.0)));
        dot(away, away).sqrt()
    };
    edges(corners).map(to_edge).into_iter().fold(f64::MAX, f64::min)
}

fn crosses(from: Point, to: Point, corners @ [a, b, c]: [Point; 3]) -> bool {
    let normal = cross(minus(b, a), minus(c, a));
    let sides = edges(corners).map(|(a, b)| dot(cross(minus(a, from), minus(b, from)), minus(to, from)));
    dot(minus(from, a), normal) * dot(minus(to, a), normal) < 0.0
        && (sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0))
}

struct Level {
    triangles: Vec<[Vec3; 3]>,
    tree: Bvh,
    here: Space,
    there: Space,
}

impl Level {
    fn new(triangles: Vec<[Vec3; 3]>) -> Self {
        let [here, there] = [Vec3::ZERO, FAR].map(|offset| {
            let mesh = CollisionMesh::new(triangles.iter().map(|corners| corners.map(|corner| corner + offset)));
            let mut space = Space::default();
            space.set_meshes([(0, &Arc::new(mesh), Affine::IDENTITY, Layers::LEVEL)]);
            space
        });
        Self { tree: Bvh::new(triangles.iter().map(|&corners| Aabb::around(corners)), 4), triangles, here, there }
    }

    /// What is wrong with a move of the default character's feet.
    fn fault(&self, from: Vec3, to: Vec3) -> Option<String> {
        let up = |feet: Vec3, height: f64| minus(floats(feet), [0.0, -height, 0.0]);
        let mut fault = None;
        self.tree.touching(&Aabb::around([from, to + Vec3::Y * 2]).grown(Fixed::HALF), |index| {
            let corners = self.triangles[index as usize].map(floats);
            if [0.304, 0.58, 0.854, 1.13, 1.404].iter().any(|&height| distance(up(to, height), corners) < 0.295) {
                fault = Some(format!("it is more than 5 mm inside {corners:?}"));
            }
            // A move that bends around a corner may cut it with the straight line, but not at every height and width.
            let lines = [
                [0.0, -0.4, 0.0],
                [0.0, -1.3, 0.0],
                [0.2, -0.8, 0.0],
                [-0.2, -0.8, 0.0],
                [0.0, -0.8, 0.2],
                [0.0, -0.8, -0.2],
            ];
            if crosses(up(from, 0.854), up(to, 0.854), corners)
                && lines.iter().all(|&line| self.is_cut(minus(floats(from), line), minus(floats(to), line), from))
            {
                fault = Some(format!("it went through {corners:?}"));
            }
        });
        fault
    }

    fn is_cut(&self, from: Point, to: Point, near: Vec3) -> bool {
        let mut is_cut = false;
        let around = Aabb::around([near]).grown(Fixed::int(4));
        self.tree.touching(&around, |index| is_cut |= crosses(from, to, self.triangles[index as usize].map(floats)));
        is_cut
    }

    /// Whether walking and jumping in some direction gets it a quarter of a metre away.
    fn can_leave(&self, character: &Character, start: Vec3) -> bool {
        (0..32).any(|way| {
            let (mut character, mut feet) = (character.clone(), start);
            let intent = Intent { walk: ahead(Angle(way << 28)) * 3, jump: Fixed::int(way as i32 / 16) };
            (0..60).any(|_| {
                feet = character.step(&self.here, 1, feet, intent).feet;
                (feet - start).length() > Fixed::ONE / 4
            })
        })
    }

    /// Walks from each of `starts` that has room and a floor, and returns a hash of the way.
    fn walk(&self, name: &str, starts: &[Vec3], ticks: u32) -> String {
        let fits = |feet: &Vec3| {
            let solid = Character::default().solid(1, *feet);
            self.here.overlap(Character::default().shape(), solid.centre, Layers::ALL).is_none()
                && self.here.ground_below(*feet, Fixed::int(20), None).is_some()
        };
        let starts: Vec<_> = starts.iter().copied().filter(fits).collect();
        assert!(!starts.is_empty(), "{name} has nowhere to start");
        let (mut rng, mut hash) = (Rng::new(1), blake3::Hasher::new());
        let (mut walker, mut twin, mut feet) = (Character::default(), Character::default(), Vec3::ZERO);
        let (mut intent, mut metres, mut standing) = (Intent::default(), 0.0, 0);
        for tick in 0..ticks {
            // Some levels have edges with nothing beyond them.
            if tick % TICKS_A_VISIT == 0 || feet.y < self.tree.bounds().min.y - Fixed::int(3) {
                (walker, twin, feet) = (Character::default(), Character::default(), rng.pick(&starts));
            }
            if rng.one_in(25) {
                let top = rng.pick(&[1, 4, 4, 12, 50, 50]);
                intent.walk = ahead(Angle(rng.bits())) * rng.between(Fixed::int(top) / 2, Fixed::int(top));
            }
            intent.jump = Fixed::int(rng.one_in(60).into());
            let next = walker.step(&self.here, 1, feet, intent).feet;
            let place = || format!("{name}, tick {tick}, from {feet:?} to {next:?} with {intent:?}");
            assert_eq!(twin.step(&self.there, 1, feet + FAR, intent).feet - FAR, next, "8 km away: {}", place());
            if let Some(fault) = self.fault(feet, next) {
                panic!("{fault}: {}", place());
            }
            assert!(tick % 20 != 0 || self.can_leave(&walker, next), "it is stuck: {}", place());
            metres += (next - feet).length().to_f64();
            standing += u32::from(walker.is_grounded());
            feet = next;
            hash.update(&feet.to_bits().map(i32::to_le_bytes).concat());
        }
        println!(
            "{name}: {} triangles, {} starts, {ticks} ticks, {standing} on the ground, {metres:.0} m",
            self.triangles.len(),
            starts.len()
        );
        assert!(standing > ticks / 8 && metres > f64::from(ticks) / 100.0, "{name}: the walk proves little");
        hash.finalize().to_hex()[..16].to_owned()
    }
}

fn ticks(usual: u32) -> u32 {
    std::env::var("WOBBLE_WALK_TICKS").map_or(usual, |ticks| ticks.parse().expect("WOBBLE_WALK_TICKS is a number"))
}

/// A room full of blocks at all angles, sheets without thickness and slivers.
fn scrapyard() -> (Level, Vec<Vec3>) {
    let mut rng = Rng::new(5);
    let mut within = |size: Vec3| size.map(|side| rng.between(-side, side));
    let room = Aabb { min: Vec3::int(-16, 0, -16), max: Vec3::int(16, 9, 16) };
    let mut triangles: Vec<_> = CollisionMesh::box_triangles(room).collect();
    for count in 0..120 {
        let (centre, half) = (within(Vec3::int(16, 1, 16)), within(Vec3::int(2, 1, 2)).map(Fixed::abs));
        let tilt = [0, 20, 180][count % 3];
        let turn = Quat::from_degrees(within(Vec3::int(tilt, 180, tilt))).to_matrix();
        let block = CollisionMesh::box_triangles(Aabb { min: -half, max: half });
        triangles.extend(block.map(|corners| corners.map(|corner| turn * corner + centre)));
        if count % 3 == 0 {
            let (centre, tip) = (within(Vec3::int(16, 2, 16)), within(Vec3::int(3, 3, 3)));
            triangles.push([centre, centre + tip, centre + within(Vec3::int(3, 3, 3)) / [1, 500][count % 2]]);
        }
    }
    (Level::new(triangles), (0..200).map(|_| within(Vec3::int(15, 0, 15)) + Vec3::Y * 6).collect())
}

#[test]
fn the_walker_is_safe_in_a_scrapyard() {
    let (level, starts) = scrapyard();
    assert_eq!(level.walk("scrapyard", &starts, 3000), "2a6fdc64c793acfe");
    level.walk("scrapyard", &starts, ticks(30_000));
}

#[test]
fn the_checks_notice_a_fault() {
    let (level, _) = scrapyard();
    let fault = |to| level.fault(Vec3::int(15, 6, 0), to).unwrap_or_default();
    assert!(fault(Vec3::int(17, 6, 0)).contains("went through") && fault(Vec3::int(16, 6, 0)).contains("inside"));
    let cell = Aabb { min: Vec3::int(-4, 0, -4) / 10, max: Vec3::int(4, 18, 4) / 10 };
    assert!(!Level::new(CollisionMesh::box_triangles(cell).collect()).can_leave(&Character::default(), Vec3::ZERO));
}

#[test]
fn the_walker_is_safe_in_the_corpus_maps() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/map");
    let maps = [
        "q1k3/m1",
        "q1k3/m2",
        "librequake/lqdm2",
        "librequake/lqdm13",
        "librequake/lq_e0m1",
        "trenchbroom-garden/garden",
    ];
    for name in maps.map(|name| format!("{name}.map")).iter().filter(|name| folder.join(name).exists()) {
        let options = ImportOptions { bake: false, max_edge: Fixed::int(64), ..ImportOptions::default() };
        let model = import(&Folder::new(&folder), name, &options, &|_, _, _| {}).unwrap().model;
        let (mut triangles, mut starts) = (Vec::new(), Vec::new());
        for (node, map) in model.nodes.iter().zip(model.rest_transforms()) {
            for part in node.parts.iter().filter(|part| part.surface.collides()) {
                let geometry = &model.geometry[part.geometry as usize];
                triangles.extend(
                    geometry.triangles.iter().map(|&triangle| geometry.corners(triangle).map(|corner| map * corner)),
                );
            }
            let is_in_the_open = node.property("classname").is_some_and(|class| !class.starts_with("light"));
            starts.extend((node.parts.is_empty() && is_in_the_open).then_some(map.translation + Vec3::Y / 8));
        }
        if starts.len() < 10 {
            let faces_up = |[a, b, c]: &&[Vec3; 3]| (*b - *a).cross(*c - *a).y > Fixed::ONE;
            starts.extend(triangles.iter().filter(faces_up).map(|&[a, b, c]| (a + b + c) / 3 + Vec3::Y / 2));
        }
        Level::new(triangles).walk(name, &starts, ticks(4000));
    }
}
