//! ALSA, loaded at run time so that the program builds and starts without it. PipeWire and PulseAudio answer as its
//! default device.

#![expect(unsafe_code, reason = "calls into libasound")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr;
use std::sync::LazyLock;

use libloading::Library;
use wobble_game::sound::RATE;

use super::{BLOCK_FRAMES, QUEUED_BLOCKS};

const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;

struct Alsa {
    open: unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    writei: unsafe extern "C" fn(Pcm, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    _library: Library,
}

static ALSA: LazyLock<Option<Alsa>> = LazyLock::new(|| {
    /// ALSA would print a page of errors on a machine with no sound card.
    extern "C" fn ignore_error() {}
    // SAFETY: the types are those of `alsa/pcm.h`, and the library stays loaded beside its functions. In C's calling
    // convention the handler may leave its arguments unread.
    unsafe {
        let library = Library::new("libasound.so.2").ok()?;
        library.get::<unsafe extern "C" fn(extern "C" fn()) -> c_int>("snd_lib_error_set_handler").ok()?(ignore_error);
        Some(Alsa {
            open: *library.get("snd_pcm_open").ok()?,
            set_params: *library.get("snd_pcm_set_params").ok()?,
            writei: *library.get("snd_pcm_writei").ok()?,
            recover: *library.get("snd_pcm_recover").ok()?,
            close: *library.get("snd_pcm_close").ok()?,
            _library: library,
        })
    }
});

pub struct Device {
    alsa: &'static Alsa,
    pcm: Pcm,
}

impl Device {
    pub fn open() -> Option<Self> {
        let (alsa, mut pcm) = (ALSA.as_ref()?, ptr::null_mut());
        // SAFETY: `pcm` can be written, and the name ends in a nul.
        if unsafe { (alsa.open)(&mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, 0) } < 0 {
            return None;
        }
        let device = Self { alsa, pcm };
        let microseconds = ((QUEUED_BLOCKS * BLOCK_FRAMES) as u64 * 1_000_000 / u64::from(RATE)) as c_uint;
        // SAFETY: `pcm` is open.
        let status = unsafe { (alsa.set_params)(pcm, FORMAT_S16, ACCESS_RW_INTERLEAVED, 2, RATE, 1, microseconds) };
        (status >= 0).then_some(device)
    }

    /// Waits for room and queues `samples`. `None` if the device is gone.
    pub fn write(&mut self, mut samples: &[i16]) -> Option<()> {
        for _attempt in 0..16 {
            // SAFETY: `pcm` is open for frames of two samples, and `samples` holds as many as are named.
            let written = unsafe { (self.alsa.writei)(self.pcm, samples.as_ptr(), (samples.len() / 2) as c_ulong) };
            // SAFETY: `pcm` is open.
            if written < 0 && unsafe { (self.alsa.recover)(self.pcm, written as c_int, 1) } < 0 {
                break;
            }
            samples = samples.get(2 * written.max(0) as usize..)?;
            if samples.is_empty() {
                return Some(());
            }
        }
        None
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: `pcm` is open, and is not used again.
        unsafe { (self.alsa.close)(self.pcm) };
    }
}
