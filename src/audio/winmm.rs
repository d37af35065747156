//! Windows' `waveOut` interface, which every version has and which follows the default device.

#![expect(unsafe_code, reason = "calls into winmm")]

use std::ffi::c_void;
use std::time::Duration;
use std::{ptr, thread};

use wobble_game::sound::RATE;

use super::{BLOCK_FRAMES, QUEUED_BLOCKS};

const WAVE_MAPPER: u32 = u32::MAX;
const WHDR_INQUEUE: u32 = 0x10;
const HEADER_BYTES: u32 = size_of::<Header>() as u32;
/// `waveOut` takes blocks on a timer of its own, and needs more of them in hand than other devices.
const BLOCKS: usize = QUEUED_BLOCKS + 3;

type Handle = *mut c_void;

/// `WAVEFORMATEX`.
#[repr(C)]
struct Format {
    tag: u16,
    channels: u16,
    rate: u32,
    bytes_per_second: u32,
    frame_bytes: u16,
    bits: u16,
    extra: u16,
}

/// `WAVEHDR`.
#[repr(C)]
struct Header {
    data: *mut i16,
    length: u32,
    recorded: u32,
    user: usize,
    flags: u32,
    loops: u32,
    next: *mut Header,
    reserved: usize,
}

#[link(name = "winmm")]
unsafe extern "system" {
    fn waveOutOpen(out: *mut Handle, id: u32, format: *const Format, callback: usize, user: usize, flags: u32) -> u32;
    fn waveOutPrepareHeader(device: Handle, header: *mut Header, size: u32) -> u32;
    fn waveOutUnprepareHeader(device: Handle, header: *mut Header, size: u32) -> u32;
    fn waveOutWrite(device: Handle, header: *mut Header, size: u32) -> u32;
    fn waveOutReset(device: Handle) -> u32;
    fn waveOutClose(device: Handle) -> u32;
}

struct Block {
    header: Header,
    samples: [i16; 2 * BLOCK_FRAMES],
}

pub struct Device {
    handle: Handle,
    /// Raw, because the driver reads and writes them from its own thread.
    blocks: [*mut Block; BLOCKS],
    next: usize,
}

impl Device {
    pub fn open() -> Option<Self> {
        let format =
            Format { tag: 1, channels: 2, rate: RATE, bytes_per_second: 4 * RATE, frame_bytes: 4, bits: 16, extra: 0 };
        let mut handle = ptr::null_mut();
        // SAFETY: both pointers are valid for the call, and no callback is asked for.
        if unsafe { waveOutOpen(&mut handle, WAVE_MAPPER, &format, 0, 0, 0) } != 0 {
            return None;
        }
        // SAFETY: a block is integers and raw pointers, for which zero is a value.
        let blocks = [(); BLOCKS].map(|()| Box::into_raw(Box::new(unsafe { std::mem::zeroed::<Block>() })));
        let device = Self { handle, blocks, next: 0 };
        // SAFETY: each block stays where it is until the device is dropped.
        let prepare = |&block: &*mut Block| unsafe {
            (*block).header.data = (&raw mut (*block).samples).cast();
            (*block).header.length = 4 * BLOCK_FRAMES as u32;
            waveOutPrepareHeader(handle, &raw mut (*block).header, HEADER_BYTES) == 0
        };
        blocks.iter().all(prepare).then_some(device)
    }

    /// Waits for room and queues `samples`. `None` if the device is gone.
    pub fn write(&mut self, samples: &[i16; 2 * BLOCK_FRAMES]) -> Option<()> {
        let block = self.blocks[self.next];
        self.next = (self.next + 1) % BLOCKS;
        for _attempt in 0..500 {
            // SAFETY: the block is alive, and its samples are written only once the driver has let go of it.
            unsafe {
                if (&raw const (*block).header.flags).read_volatile() & WHDR_INQUEUE == 0 {
                    (*block).samples = *samples;
                    return (waveOutWrite(self.handle, &raw mut (*block).header, HEADER_BYTES) == 0).then_some(());
                }
            }
            thread::sleep(Duration::from_millis(2));
        }
        None
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: a block is freed only if the driver says that it has let go of it.
        unsafe {
            waveOutReset(self.handle);
            for block in self.blocks {
                if waveOutUnprepareHeader(self.handle, &raw mut (*block).header, HEADER_BYTES) == 0 {
                    drop(Box::from_raw(block));
                }
            }
            waveOutClose(self.handle);
        }
    }
}
