//! The suite: named cases, topic first, and seeded generators. To add one, add an entry to a topic's `CASES`.

mod colour;
mod dice;
mod geometry;
mod light;
mod material;
mod random;
mod screen;
mod sprite;

use wobble_core::math::Rng;
use wobble_core::names;

use crate::Scene;

/// The first seed, unless another is asked for.
pub const DEFAULT_SEED: u64 = 1;
/// Seeded frames in a default run, of all generators together.
pub const DEFAULT_FRAMES: u64 = 300;

/// A scene, or under `random/` a scene for every seed.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// `topic/name`.
    pub name: &'static str,
    build: fn(&mut Scene, &mut Rng),
}

const fn case(name: &'static str, build: fn(&mut Scene, &mut Rng)) -> Case {
    Case { name, build }
}

impl Case {
    /// Whether the seed changes the scene.
    pub fn is_seeded(&self) -> bool {
        self.name.starts_with("random/")
    }

    /// Builds the scene.
    pub fn scene(&self, seed: u64) -> Scene {
        // Mixing in the name keeps generators that share a seed from sharing a camera and size.
        let own = u64::from_le_bytes(blake3::hash(self.name.as_bytes()).as_bytes().as_chunks().0[0]);
        let mut scene = Scene::default();
        (self.build)(&mut scene, &mut Rng::new(if self.is_seeded() { own ^ seed } else { own }));
        scene
    }
}

/// Every case: the named ones in the pipeline's order, then the generators.
pub fn all() -> impl Iterator<Item = &'static Case> {
    [geometry::CASES, colour::CASES, material::CASES, light::CASES, sprite::CASES, screen::CASES, random::CASES]
        .into_iter()
        .flatten()
}

/// The cases that any of `filters` names in full or, failing that, in part; all of them if there is no filter.
pub fn select(filters: &[String]) -> Result<Vec<&'static Case>, String> {
    let mut chosen = Vec::new();
    for filter in filters {
        let wanted = filter.trim().to_lowercase().replace('\\', "/");
        let exact = all().any(|case| case.name == wanted);
        let mut matches = all().filter(|case| if exact { case.name == wanted } else { case.name.contains(&wanted) });
        let Some(first) = matches.next() else {
            let topics = all().filter_map(|case| case.name.split('/').next());
            return Err(names::unknown("case", filter, all().map(|case| case.name).chain(topics)));
        };
        chosen.extend([first].into_iter().chain(matches).map(|case| case.name));
    }
    Ok(all().filter(|case| filters.is_empty() || chosen.contains(&case.name)).collect())
}

/// How many frames each of `cases` has: one if it is named, and an even share of `seeded_frames` if it is a generator.
pub fn share(cases: &[&'static Case], seeded_frames: u64) -> Vec<(&'static Case, u64)> {
    let (mut left, mut generators) = (seeded_frames, cases.iter().filter(|case| case.is_seeded()).count() as u64);
    let with_frames = |&case: &&'static Case| {
        if !case.is_seeded() {
            return (case, 1);
        }
        let frames = left.div_ceil(generators);
        (left, generators) = (left - frames, generators - 1);
        (case, frames)
    };
    cases.iter().map(with_frames).filter(|&(_, frames)| frames > 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selected(filter: &str) -> Result<Vec<&'static str>, String> {
        Ok(select(&[filter.into()])?.iter().map(|case| case.name).collect())
    }

    #[test]
    fn every_name_selects_itself_alone() {
        for case in all() {
            assert_eq!(selected(case.name).unwrap(), [case.name]);
        }
    }

    #[test]
    fn a_topic_selects_its_cases_and_a_slip_gets_a_suggestion() {
        assert!(selected("Fog/").unwrap().iter().all(|name| name.starts_with("fog/")));
        assert_eq!(selected("cliping").unwrap_err(), "unknown case `cliping`; did you mean `clipping`?");
    }

    #[test]
    fn generators_share_exactly_the_frames_asked_for() {
        let generators = select(&["random/".into()]).unwrap();
        for frames in [0, 1, 7, 1000, 100_003] {
            assert_eq!(share(&generators, frames).iter().map(|share| share.1).sum::<u64>(), frames);
        }
    }
}
