//! The sound device. Without one, the game is silent and nothing else changes.

#[cfg_attr(all(unix, not(target_os = "macos")), path = "alsa.rs")]
#[cfg_attr(target_os = "macos", path = "core_audio.rs")]
#[cfg_attr(windows, path = "winmm.rs")]
mod device;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use wobble_game::sound::{Mixer, RATE};

use self::device::Device;

/// Frames in one write: 12 ms.
const BLOCK_FRAMES: usize = 512;
/// Blocks that wait in the device.
const QUEUED_BLOCKS: usize = 5;
/// Blocks between two looks for a device that is missing: about 5 s.
const RETRY_BLOCKS: usize = 430;

/// Plays a [`Mixer`] on the default device, from a thread of its own, until it is dropped.
pub struct Speaker {
    _alive: Sender<()>,
}

impl Speaker {
    /// Starts playing. A device that is missing, or is unplugged later, is looked for every few seconds.
    pub fn open(mixer: Mixer) -> Self {
        let (alive, dropped) = mpsc::channel();
        // The thread is never joined: a driver that hangs must not keep the program from ending.
        drop(thread::Builder::new().name("sound".to_owned()).spawn(move || feed(&mixer, &dropped)));
        Self { _alive: alive }
    }
}

fn feed(mixer: &Mixer, dropped: &Receiver<()>) {
    let block_time = Duration::from_secs(BLOCK_FRAMES as u64) / RATE;
    let (mut device, mut block) = (None, [0; 2 * BLOCK_FRAMES]);
    for count in (0..RETRY_BLOCKS).cycle() {
        if count == 0 && device.is_none() {
            device = Device::open();
        }
        // The mix goes on unheard without a device, or all that was missed would play at once when one came.
        mixer.render(&mut block);
        device.take_if(|device| device.write(&block).is_none());
        // A device sets the pace by blocking. The short wait is for those that never do.
        let wait = if device.is_some() { block_time / 8 } else { block_time };
        if dropped.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}
