//! macOS, through cpal.

use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use wobble_game::sound::RATE;

use super::{BLOCK_FRAMES, QUEUED_BLOCKS};

type Block = [i16; 2 * BLOCK_FRAMES];

pub struct Device {
    blocks: SyncSender<Block>,
    _stream: cpal::Stream,
}

impl Device {
    pub fn open() -> Option<Self> {
        let (blocks, queue) = mpsc::sync_channel::<Block>(QUEUED_BLOCKS);
        let mut playing = None::<std::array::IntoIter<i16, { 2 * BLOCK_FRAMES }>>;
        let fill = move |out: &mut [f32], _: &cpal::OutputCallbackInfo| {
            for sample in out {
                let next = playing.as_mut().and_then(Iterator::next);
                let next = next.or_else(|| playing.insert(queue.try_recv().ok()?.into_iter()).next());
                *sample = f32::from(next.unwrap_or(0)) / 32768.0;
            }
        };
        let config = cpal::StreamConfig { channels: 2, sample_rate: RATE, buffer_size: cpal::BufferSize::Default };
        let stream =
            cpal::default_host().default_output_device()?.build_output_stream(config, fill, drop, None).ok()?;
        stream.play().ok()?;
        Some(Self { blocks, _stream: stream })
    }

    /// Waits for room and queues `samples`. `None` if the device has stopped taking them.
    pub fn write(&mut self, samples: &Block) -> Option<()> {
        for _attempt in 0..500 {
            match self.blocks.try_send(*samples) {
                Err(TrySendError::Full(_)) => thread::sleep(Duration::from_millis(2)),
                sent => return sent.ok(),
            }
        }
        None
    }
}
