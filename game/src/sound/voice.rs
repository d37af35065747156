//! One sound on its way into the mix: resampled, faded and panned.

use std::sync::Arc;

use wobble_content::sound::{Sound, Stream};
use wobble_core::math::Fixed;

use super::{FRAMES_PER_TICK, Play, RATE};

/// The most that a Q16.16 gain moves in a frame: from silence to full in 6 ms, which does not click.
const GAIN_SLEW: i32 = 256;
/// A fade that has come all the way in.
const FULL: i32 = 1 << 30;

pub(super) struct Playing {
    pub sound: Arc<Sound>,
    pub play: Play,
    /// Opened by the first frame that is rendered, so that a game that nobody hears decodes nothing.
    stream: Option<Stream>,
    /// Four frames of the sound. The output lies between the middle two.
    window: [[i32; 2]; 4],
    /// Frames of the sound, in Q32.32, from the second in the window to the output.
    phase: u64,
    /// Frames of silence taken after the sound's end.
    overrun: u32,
    gains: Option<[i32; 2]>,
    fade: i32,
    fade_step: i32,
}

impl Playing {
    pub fn new(sound: Arc<Sound>, play: Play, fade_ticks: u32) -> Self {
        let (fade, fade_step) = if fade_ticks == 0 { (FULL, 0) } else { (0, fade_step(fade_ticks)) };
        Self {
            sound,
            play,
            stream: None,
            window: [[0; 2]; 4],
            phase: 3 << 32,
            overrun: 0,
            gains: None,
            fade,
            fade_step,
        }
    }

    pub fn fade_out(&mut self, ticks: u32) {
        self.fade_step = -fade_step(ticks);
        if self.stream.is_none() {
            self.fade = 0;
        }
    }

    pub fn is_stopping(&self) -> bool {
        self.fade_step < 0
    }

    /// Adds the next frames to `sums`, with gains that move toward `targets`. If it `rests`, the sound stands still
    /// while it is silent. Returns whether there is more.
    pub fn add_to(&mut self, sums: &mut [[i32; 2]], targets: [i32; 2], rests: bool) -> bool {
        let pitch = self.play.pitch.clamp(Fixed::ratio(1, 16), Fixed::int(16)).to_bits() as u64;
        let step = ((u64::from(self.sound.rate()) * pitch) << 16) / u64::from(RATE);
        let mut gains = self.gains.unwrap_or(targets);
        let mut more = true;
        for sum in sums {
            self.fade = self.fade.saturating_add(self.fade_step).clamp(0, FULL);
            if gains == [0; 2] && targets == [0; 2] && rests {
                more = !self.is_stopping();
                break;
            }
            while self.phase >> 32 > 0 {
                self.phase -= 1 << 32;
                self.window = [self.window[1], self.window[2], self.window[3], self.next_frame()];
            }
            if self.overrun > 2 || (self.fade == 0 && self.is_stopping()) {
                more = false;
                break;
            }
            // f(2 - f) is close to a quarter sine, so the power stays level through a cross-fade.
            let fade = i64::from(self.fade >> 14);
            let fade = (fade * ((2 << 16) - fade)) >> 16;
            for side in 0..2 {
                gains[side] += (targets[side] - gains[side]).clamp(-GAIN_SLEW, GAIN_SLEW);
                let sample = interpolate(self.window.map(|frame| frame[side]), (self.phase >> 16) as i64);
                sum[side] =
                    sum[side].saturating_add(((sample * i64::from(gains[side]) * fade + (1 << 31)) >> 32) as i32);
            }
            self.phase += step;
        }
        self.gains = Some(gains);
        more
    }

    #[inline]
    fn next_frame(&mut self) -> [i32; 2] {
        let mut frame = self.stream.as_mut().and_then(Stream::next);
        if frame.is_none() && (self.stream.is_none() || self.play.looped) && self.overrun == 0 {
            frame = self.stream.insert(self.sound.stream()).next();
        }
        self.overrun += u32::from(frame.is_none());
        let [left, right] = frame.unwrap_or_default().map(i32::from);
        if self.play.place.is_some() { [(left + right) >> 1; 2] } else { [left, right] }
    }
}

fn fade_step(ticks: u32) -> i32 {
    let frames = (i64::from(ticks) * FRAMES_PER_TICK as i64).max(256);
    (i64::from(FULL) / frames + 1) as i32
}

/// The Catmull-Rom curve at `t` / 65536 of the way from the second sample to the third.
#[inline]
fn interpolate(samples: [i32; 4], t: i64) -> i64 {
    let [a, b, c, d] = samples.map(i64::from);
    let cubic = ((3 * (b - c) + d - a) * t) >> 16;
    let square = ((cubic + 2 * a - 5 * b + 4 * c - d) * t) >> 16;
    b + (((square + c - a) * t + (1 << 16)) >> 17)
}
