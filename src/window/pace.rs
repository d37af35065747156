//! Keeps frames at 60 a second by sleeping.

use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Below 15 frames a second the game slows down, so that it never leaps after a stall.
const MOST_TICKS: u32 = 4;

pub struct Pace {
    due: Instant,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self { due: now }
    }

    /// How long to sleep before the next frame, and how many ticks that frame stands for.
    pub fn next(&mut self, now: Instant) -> (Duration, u32) {
        let sleep = self.due.saturating_duration_since(now);
        let ticks = 1 + now.saturating_duration_since(self.due).as_nanos() / TICK.as_nanos();
        let (start, ticks) = match u32::try_from(ticks) {
            Ok(ticks) if ticks <= MOST_TICKS => (self.due + TICK * ticks, ticks),
            _ => (now + TICK, MOST_TICKS),
        };
        self.due = start;
        (sleep, ticks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames and ticks in ten seconds, when each frame takes `work` and each sleep overruns by a millisecond.
    fn ten_seconds(work_ms: u64) -> (u32, u32) {
        let start = Instant::now();
        let (mut pace, mut now, mut frames, mut total) = (Pace::new(start), start, 0, 0);
        while now - start < Duration::from_secs(10) {
            let (sleep, ticks) = pace.next(now);
            now += sleep + Duration::from_millis(1 + work_ms);
            (frames, total) = (frames + 1, total + ticks);
        }
        (frames, total)
    }

    #[test]
    fn the_game_keeps_time_down_to_fifteen_frames_a_second() {
        assert_eq!(ten_seconds(2), (601, 601));
        assert_eq!(ten_seconds(39), (250, 598));
        assert_eq!(ten_seconds(999), (10, 1 + 9 * MOST_TICKS));
    }
}
