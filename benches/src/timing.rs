//! Times whole frames: filling the shot, culling, drawing, and waiting until the renderer has finished.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Renderer, Shot, Size};

/// The most timed frames that are also read back and compared with the reference.
const CHECKED_FRAMES: usize = 8;
/// The most points in a plot.
const TIMELINE_POINTS: usize = 240;
const FRAME_BUDGET_MS: f64 = 1000.0 / 60.0;

/// A sequence of pictures.
pub trait Workload {
    /// How many there are before it starts again.
    fn length(&self) -> u64;

    /// Does what has to come before picture `index` but is no part of its cost, such as restarting a game.
    fn cue(&mut self, _index: u64) {}

    /// Fills `shot` with picture `index`. The shot's size stays, and the rest is as the last call left it.
    fn show(&mut self, index: u64, shot: &mut Shot);

    /// What the last shot names.
    fn assets(&self) -> &Assets;
}

/// How to time a workload.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The picture's size.
    pub size: Size,
    /// How long to go on for, after a warm-up of at most a fifth of that.
    pub duration: Duration,
    /// The fewest frames to time, however long they take.
    pub least_frames: u64,
    /// Frames drawn between waits. Each is counted at their mean time.
    pub frames_per_wait: u64,
    /// A window that each frame is also upscaled to.
    pub window: Option<[u32; 2]>,
    /// Whether the renderer's pictures are meant to equal the reference's, and so are checked.
    pub exact: bool,
}

/// What [`measure`] found. Times are in milliseconds a frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    /// Frames timed.
    pub frames: u64,
    /// Half of the frames took no longer.
    pub median_ms: f64,
    /// 99 in 100 took no longer.
    pub p99_ms: f64,
    /// The slowest.
    pub worst_ms: f64,
    /// The median time until the draw call returned: for a GPU, the CPU's share.
    pub submit_ms: f64,
    /// The median time inside that call.
    pub draw_ms: f64,
    /// Whether the 99th percentile fits a sixtieth of a second.
    pub holds_60_fps: bool,
    /// The median of the last fifth of the frames over that of the first. Above 1, the machine slowed down.
    pub slowdown: f64,
    /// The most memory that the process held, in units of 2^20 bytes.
    pub peak_memory_mb: Option<f64>,
    /// Timed frames that were compared with the reference.
    pub checked_frames: u64,
    /// Those of them that differed.
    pub wrong_frames: u64,
    /// Stretches of the run in order: the seconds timed up to the end of each, its median and its worst.
    pub timeline: Vec<[f32; 3]>,
}

/// Times `workload` on `renderer`. `alive` is called after each wait and each check, outside the timing.
pub fn measure(
    renderer: &mut dyn Renderer,
    workload: &mut dyn Workload,
    plan: &Plan,
    alive: &mut dyn FnMut(),
) -> Result<Timing, DrawError> {
    let mut shot = Shot { size: plan.size, ..Shot::default() };
    let (mut frame, mut upscaled) = (Frame::default(), Vec::new());
    let (mut times, mut submits, mut draws, mut checks) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (length, batch) = (workload.length().max(1), plan.frames_per_wait.max(1));
    for warm in [false, true] {
        let (start, mut drawn) = (Instant::now(), 0);
        let goes_on = |drawn: u64| match warm {
            false => drawn == 0 || drawn < length && start.elapsed() < plan.duration / 5,
            true => drawn < plan.least_frames.max(1) || start.elapsed() < plan.duration,
        };
        while goes_on(drawn) {
            let (mut submit, mut draw) = (Duration::ZERO, Duration::ZERO);
            for index in (drawn..drawn + batch).map(|count| count % length) {
                workload.cue(index);
                let began = Instant::now();
                workload.show(index, &mut shot);
                frame.build(&shot, workload.assets());
                let built = Instant::now();
                renderer.draw(&frame, workload.assets())?;
                draw += built.elapsed();
                if let Some(window) = plan.window {
                    renderer.upscale(window, &mut upscaled)?;
                }
                submit += began.elapsed();
            }
            let began = Instant::now();
            renderer.finish()?;
            let whole = submit + began.elapsed();
            drawn += batch;
            alive();
            if !warm {
                continue;
            }
            for (list, time) in [(&mut times, whole), (&mut submits, submit), (&mut draws, draw)] {
                list.push((time.as_secs_f64() * 1000.0 / batch as f64) as f32);
            }
            // Checks are spread over the run, so that one falls where the machine is hottest.
            let due = checks.len() as f64 / CHECKED_FRAMES as f64;
            let is_due =
                start.elapsed() >= plan.duration.mul_f64(due) && drawn as f64 >= plan.least_frames as f64 * due;
            if plan.exact && checks.len() < CHECKED_FRAMES && is_due {
                checks.push((shot.clone(), workload.assets().clone(), renderer.image()?.hash()));
            }
        }
    }

    let peak_memory_mb = crate::memory::peak().map(|bytes| bytes as f64 / f64::from(1 << 20));
    let (mut reference, mut wrong_frames) = (wobble_conformance::reference(), 0);
    for (shot, assets, hash) in &checks {
        reference.draw(&Frame::new(shot, assets), assets)?;
        wrong_frames += u64::from(reference.image()?.hash() != *hash);
        alive();
    }
    let (checked_frames, submit_ms, draw_ms) = (checks.len() as u64, percentile(&submits, 50), percentile(&draws, 50));
    Ok(Timing { submit_ms, draw_ms, peak_memory_mb, checked_frames, wrong_frames, ..summarise(&times, batch) })
}

/// The figures for `times`, each the mean of `batch` frames.
fn summarise(times: &[f32], batch: u64) -> Timing {
    let (p99_ms, fifth) = (percentile(times, 99), times.len().div_ceil(5));
    let mut seconds = 0.0;
    let stretch = |times: &[f32]| {
        seconds += times.iter().sum::<f32>() * batch as f32 / 1000.0;
        [seconds, percentile(times, 50) as f32, percentile(times, 100) as f32]
    };
    Timing {
        frames: times.len() as u64 * batch,
        median_ms: percentile(times, 50),
        p99_ms,
        worst_ms: percentile(times, 100),
        holds_60_fps: p99_ms <= FRAME_BUDGET_MS,
        slowdown: percentile(&times[times.len() - fifth..], 50) / percentile(&times[..fifth], 50),
        timeline: times.chunks(times.len().div_ceil(TIMELINE_POINTS)).map(stretch).collect(),
        ..Timing::default()
    }
}

/// The least of `times` that `percent` of them do not exceed, to a nanosecond. There has to be one.
fn percentile(times: &[f32], percent: usize) -> f64 {
    let rank = (times.len() * percent).div_ceil(100) - 1;
    let time = *times.to_vec().select_nth_unstable_by(rank, f32::total_cmp).1;
    (f64::from(time) * 1e6).round().max(1.0) / 1e6
}

#[cfg(test)]
mod tests {
    use wobble_core::picture::{Image, Letterbox};
    use wobble_softraster::SoftRenderer;

    use super::*;

    #[test]
    fn figures_follow_from_the_times() {
        let times: Vec<f32> = (1..=1000).map(|step| step as f32 / 8.0).collect();
        let timing = summarise(&times, 2);
        assert_eq!((timing.frames, timing.median_ms, timing.p99_ms, timing.worst_ms), (2000, 62.5, 123.75, 125.0));
        assert_eq!((timing.slowdown, timing.holds_60_fps, timing.timeline.len()), (9.0, false, 200));
        assert!(summarise(&[16.6], 1).holds_60_fps);
    }

    /// Draws properly, counts its waits, and reads back one wrong pixel.
    #[derive(Default)]
    struct Faulty(SoftRenderer, u32);

    impl Renderer for Faulty {
        fn draw(&mut self, frame: &Frame, assets: &Assets) -> Result<(), DrawError> {
            self.0.draw(frame, assets)
        }
        fn finish(&mut self) -> Result<(), DrawError> {
            self.1 += 1;
            Ok(())
        }
        fn image(&mut self) -> Result<Image, DrawError> {
            let mut image = self.0.image()?;
            image.pixels[5] ^= 1;
            Ok(image)
        }
        fn depths(&mut self) -> Result<Vec<u32>, DrawError> {
            self.0.depths()
        }
        fn upscale(&mut self, window: [u32; 2], pixels: &mut Vec<u32>) -> Result<Letterbox, DrawError> {
            self.0.upscale(window, pixels)
        }
    }

    #[test]
    fn timed_frames_are_checked_and_each_batch_is_waited_for() {
        let (size, duration) = (Size::new(40, 30).unwrap(), Duration::ZERO);
        let plan = Plan { size, duration, least_frames: 12, frames_per_wait: 4, window: None, exact: true };
        let (room, mut faulty) = (&mut crate::scenes::find("room").unwrap().build(), Faulty::default());
        let timing = measure(&mut faulty, room, &plan, &mut || {}).unwrap();
        assert_eq!((timing.frames, timing.checked_frames, timing.wrong_frames, faulty.1), (12, 3, 3, 4));
        assert_eq!(measure(&mut faulty.0, room, &plan, &mut || {}).unwrap().wrong_frames, 0);
    }
}
