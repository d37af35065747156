use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;

use crate::load::{FRAME, Step};
use crate::sync::lock;

/// Lets one thread watch and stop the downloads that others wait for.
#[derive(Debug, Default)]
pub struct Meter {
    counts: Mutex<Counts>,
    cancelled: AtomicBool,
}

#[derive(Debug, Default)]
struct Counts {
    batches: usize,
    done: u64,
    total: u64,
}

impl Meter {
    /// The bytes that have come and that are expected, while there are downloads.
    pub fn step(&self) -> Option<Step> {
        let Counts { batches, done, total } = *lock(&self.counts);
        (batches > 0).then(|| Step { stage: "Downloading".into(), done: done.min(total), total })
    }

    /// Makes every download fail, from its next read on. What has come is kept for the next start.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Runs `work` on another thread, and meanwhile tells `show` of the downloads. If that returns false, they stop.
    pub fn during<T: Send>(&self, work: impl FnOnce() -> T + Send, show: &dyn Fn(&Step) -> bool) -> T {
        let (done, wait) = channel::<()>();
        thread::scope(|scope| {
            let worker = scope.spawn(move || (work(), drop(done)).0);
            while wait.recv_timeout(FRAME) == Err(RecvTimeoutError::Timeout) {
                if self.step().is_some_and(|step| !show(&step)) {
                    self.cancel();
                }
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Expects `bytes` more while `download` runs.
    pub(super) fn expect<T>(&self, bytes: u64, download: impl FnOnce() -> T) -> T {
        let mut counts = lock(&self.counts);
        *counts = Counts { batches: counts.batches + 1, total: counts.total + bytes, ..*counts };
        drop(counts);
        let result = download();
        let mut counts = lock(&self.counts);
        *counts =
            if counts.batches == 1 { Counts::default() } else { Counts { batches: counts.batches - 1, ..*counts } };
        result
    }

    pub(super) fn advance(&self, bytes: u64) {
        lock(&self.counts).done += bytes;
    }
}
