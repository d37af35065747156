//! Checks against other people's maps, where the corpus is beside the project.

use std::path::Path;

use serde_json::Value;
use wobble_core::asset::Vertex;
use wobble_core::model::Part;

use crate::files::{Files, Folder};
use crate::import::{ImportOptions, Imported, import};
use crate::level::rays::Rays;
use crate::level::tests::{drawn, longest_edge, open_edges, points, triangles};
use crate::level::{Plane, Point, polygon};

fn corpus() -> Option<Folder> {
    let corpus = Folder::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus"));
    corpus.exists("expected.json").then_some(corpus)
}

fn read(corpus: &Folder, path: &str) -> Imported {
    import(corpus, path, &ImportOptions { bake: false, ..ImportOptions::default() }, &|_, _, _| {}).unwrap()
}

#[test]
fn every_map_has_the_expected_facts_and_textures() {
    let Some(corpus) = corpus() else { return };
    let expected: Value = serde_json::from_slice(&corpus.read("expected.json").unwrap()).unwrap();
    let files = expected.get("files").unwrap_or(&expected).as_object().unwrap();
    let maps: Vec<_> = files.iter().filter(|(_, facts)| facts["kind"] == "map").collect();
    assert!(!maps.is_empty());
    for (path, expected) in maps {
        let Imported { mut model, facts, warnings, .. } = read(&corpus, path);
        assert_eq!((facts.entities, facts.brushes), (expected["entities"].as_u64(), expected["brushes"].as_u64()));
        assert!(
            facts.triangles.abs_diff(expected["approx_triangles"].as_u64().unwrap()) <= facts.triangles / 100,
            "{path}"
        );
        assert_eq!(warnings, [], "{path}");
        assert!(longest_edge(&drawn(&model)) <= 1.5, "{path}");
        model.nodes.truncate(1);
        let walls = |part: &Part| part.surface.collides() && model.materials[part.material as usize].0 != "clip";
        let hull = triangles(&model, walls);
        assert_eq!(open_edges(&hull), [], "{path}");
        // A surface that only faces inward encloses a negative volume.
        let volume: f64 = hull.iter().map(points).map(|[a, b, c]| a.dot(b.cross(c))).sum();
        assert_eq!(volume < 0.0, path.contains("/lq"), "{path}");
    }
}

#[test]
fn the_garden_matches_trenchbrooms_own_export() {
    let Some(corpus) = corpus() else { return };
    let [map, obj] =
        ["map/trenchbroom-garden/garden.map", "obj/trenchbroom-garden/garden.obj"].map(|path| read(&corpus, path));
    assert_eq!((map.facts.triangles, map.facts.bounds), (obj.facts.triangles, obj.facts.bounds));
    let texture = |imported: &Imported, part: &Part| imported.model.materials[part.material as usize].0.clone();
    for (name, _) in &obj.model.materials {
        let [ours, theirs] = [&map, &obj].map(|file| triangles(&file.model, |part| texture(file, part) == *name));
        assert!(!ours.is_empty(), "{name}");
        let each: Vec<_> =
            theirs.iter().map(|triangle| (triangle, Rays::new(&[points(triangle).map(|at| at / 32.0)]))).collect();
        for triangle in ours.iter().filter(|triangle| polygon::area(&points(triangle)) > 1e-3) {
            let normal = Plane::through(points(triangle)).unwrap().normal;
            let from = polygon::centre(&points(triangle)) + normal * 0.002;
            let agrees = |(other, rays): &(&[Vertex; 3], Rays)| {
                rays.first(from, -normal, 0.004).filter(|hit| hit.front).is_some_and(|hit| {
                    let uv = |corners: &[Vertex; 3], i: usize| Point(corners.map(|corner| corner.uv[i].to_f64()));
                    let gap = |i| uv(other, i).dot(Point(hit.shares)) - uv(triangle, i).dot(Point::ONE / 3.0);
                    (0..2).all(|i| (gap(i) - gap(i).round()).abs() < 1.0 / 1024.0)
                })
            };
            assert!(each.iter().any(agrees), "{name}: {triangle:?}");
        }
    }
}
