//! The cases themselves: pinned, distinct and full of pixels.

use std::collections::{BTreeMap, BTreeSet};

use wobble_conformance::{cases, hashes, probe, reference};
use wobble_softraster::SoftRenderer;

use crate::draw;

#[test]
fn the_reference_gives_the_pinned_hashes_and_no_two_cases_are_alike() {
    let (mut reference, mut seen) = (reference(), BTreeMap::new());
    for case in cases::all() {
        let hash = hashes::compute(case, &mut reference).unwrap();
        let advice = "if the change is meant, look at `wobble conform --pictures DIR`, then run \
                      `wobble conform --hashes > conformance/hashes.txt`";
        assert_eq!(hashes::pinned(case), Some(&*hash), "{} has changed; {advice}", case.name);
        assert_eq!(seen.insert(hash, case.name), None, "{} repeats another case", case.name);
    }
}

/// The share of pixels that differ from those of the same scene with nothing in it, and how many colours they have.
fn liveliness(mut scene: wobble_conformance::Scene) -> (f64, usize) {
    let full = draw(&scene).image.pixels;
    scene.shot.clear();
    scene.shot.sky_box = None;
    let drawn: Vec<_> = full.iter().zip(draw(&scene).image.pixels).filter(|&(&full, empty)| full != empty).collect();
    (drawn.len() as f64 / full.len() as f64, drawn.iter().map(|pair| pair.0).collect::<BTreeSet<_>>().len())
}

#[test]
fn no_named_case_is_blank() {
    let named = cases::all().filter(|case| !case.is_seeded());
    let blank: Vec<_> = named.filter(|case| liveliness(case.scene(0)).0 < 0.03).map(|case| case.name).collect();
    assert_eq!(blank, [""; 0]);
}

#[test]
fn most_seeded_frames_show_plenty() {
    for case in cases::all().filter(|case| case.is_seeded()) {
        let lively = (100..140)
            .map(|seed| liveliness(case.scene(seed)))
            .filter(|&(share, colours)| share > 0.04 && colours > 30);
        let lively = lively.count();
        assert!(lively >= 28, "only {lively} of 40 frames of {} show much", case.name);
    }
}

#[test]
fn the_probe_passes_the_software_renderer_and_uses_every_define() {
    let probed = probe::run(&mut SoftRenderer::default()).unwrap();
    assert!(probed.is_exact() && probed.frames > 0, "{probed:?}");
    for define in wobble_core::asset::Define::ALL {
        assert!(probe::scene().materials.iter().any(|material| material.defines.has(define)), "{define:?}");
    }
}
