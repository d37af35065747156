//! Turns Ctrl-C and a polite kill into a request to close, so that a recording is kept and no crash is assumed.
#![expect(unsafe_code, reason = "the standard library has no signal handlers")]

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

static ASKED: AtomicBool = AtomicBool::new(false);

#[cfg(unix)]
const SIGNALS: &[c_int] = &[libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[c_int] = &[libc::SIGINT, SIGBREAK];
/// What closing the console window sends.
#[cfg(not(unix))]
const SIGBREAK: c_int = 21;

/// Catches the signals that the program does not handle itself, until it is dropped.
pub struct Interrupt(Vec<c_int>);

impl Interrupt {
    pub fn catch() -> Self {
        ASKED.store(false, Ordering::Relaxed);
        Self(SIGNALS.iter().copied().filter(|&signal| catch_if_default(signal)).collect())
    }

    pub fn came(&self) -> bool {
        ASKED.load(Ordering::Relaxed)
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        self.0.iter().copied().for_each(restore);
    }
}

fn catch_if_default(signal: c_int) -> bool {
    // SAFETY: `handle` does only what a signal handler may, and what is put back is what was there.
    unsafe {
        let before = libc::signal(signal, handle as *const () as libc::sighandler_t);
        if before != libc::SIG_DFL {
            libc::signal(signal, before);
        }
        before == libc::SIG_DFL
    }
}

extern "C" fn handle(signal: c_int) {
    ASKED.store(true, Ordering::Relaxed);
    // A second one ends a program that no longer reaches its next frame.
    restore(signal);
    // Windows runs this on a thread of its own, and ends the process when it returns, or after 5 s.
    #[cfg(not(unix))]
    if signal == SIGBREAK {
        std::thread::sleep(std::time::Duration::from_secs(4));
    }
}

fn restore(signal: c_int) {
    // SAFETY: the default action is valid for every signal.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}
