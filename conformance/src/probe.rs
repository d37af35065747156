//! A quick test of one renderer, for deciding at start-up whether to trust it.

use std::time::{Duration, Instant};

use wobble_core::picture::{DrawError, Frame, Renderer, Size};

use crate::cases::{self, DEFAULT_SEED};
use crate::{Scene, reference};

/// Between them these use every feature, and the places where real drivers have gone wrong.
const CASES: [&str; 4] = ["coverage/slopes", "clipping/all-planes", "depth/slanted", "scene/every-feature"];
const TIMED_FRAMES: usize = 5;

/// What the probe found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Probed {
    /// Every pixel was right. This is the median time of [`scene`], from the draw until it has finished.
    Exact(Duration),
    /// The first difference from the reference, in words.
    Wrong(String),
}

/// A 320x240 frame like a game's, with every feature in it.
pub fn scene() -> Scene {
    let mut scene = named("scene/every-feature");
    scene.shot.size = Size::LOW;
    scene
}

/// Compares `renderer` with the reference, and times it if it is exact.
pub fn run(renderer: &mut dyn Renderer) -> Result<Probed, DrawError> {
    let mut reference = reference();
    for name in CASES {
        if let Some(difference) = named(name).difference(&mut reference, renderer)? {
            return Ok(Probed::Wrong(format!("{name}: {difference}")));
        }
    }
    let scene = scene();
    let assets = scene.assets();
    let frame = Frame::new(&scene.shot, &assets);
    let mut times = [Duration::ZERO; TIMED_FRAMES];
    for time in &mut times {
        let start = Instant::now();
        renderer.draw(&frame, &assets)?;
        renderer.finish()?;
        *time = start.elapsed();
    }
    times.sort();
    Ok(Probed::Exact(times[TIMED_FRAMES / 2]))
}

fn named(name: &str) -> Scene {
    cases::all().find(|case| case.name == name).expect("the probe names cases of the suite").scene(DEFAULT_SEED)
}
