//! A quick test of one renderer, for deciding at start-up whether to trust it.

use std::time::{Duration, Instant};

use wobble_core::picture::{DrawError, Frame, Renderer, Size};

use crate::cases::{self, DEFAULT_SEED};
use crate::{Scene, reference};

/// Between them these use every feature, and the places where real drivers have gone wrong.
const CASES: [&str; 4] = ["coverage/slopes", "clipping/all-planes", "depth/slanted", "scene/every-feature"];
const TIMED_FRAMES: usize = 5;

/// What the probe found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Probed {
    /// Frames compared with the reference.
    pub frames: u32,
    /// Pixels that differed in them.
    pub differing_pixels: u64,
    /// The first of those, in words.
    pub first_difference: Option<String>,
    /// The median time of [`scene`], from the draw until it has finished.
    pub frame_time: Duration,
}

impl Probed {
    /// Whether every pixel was right.
    pub fn is_exact(&self) -> bool {
        self.differing_pixels == 0
    }

    /// Whether a frame takes less than a sixtieth of a second.
    pub fn holds_60_fps(&self) -> bool {
        self.frame_time < Duration::from_secs(1) / 60
    }
}

/// A 320x240 frame like a game's, with every feature in it.
pub fn scene() -> Scene {
    let mut scene = named("scene/every-feature");
    scene.shot.size = Size::LOW;
    scene
}

/// Compares `renderer` with the reference, then times it.
pub fn run(renderer: &mut dyn Renderer) -> Result<Probed, DrawError> {
    let (mut probed, mut reference) = (Probed::default(), reference());
    for name in CASES {
        probed.frames += 1;
        if let Some(difference) = named(name).difference(&mut reference, renderer)? {
            probed.differing_pixels += difference.pixels;
            probed.first_difference.get_or_insert(format!("{name}: {difference}"));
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
    Ok(Probed { frame_time: times[TIMED_FRAMES / 2], ..probed })
}

fn named(name: &str) -> Scene {
    cases::all().find(|case| case.name == name).expect("the probe names cases of the suite").scene(DEFAULT_SEED)
}
