//! Runs one job on the calling thread and on a pool's threads at once.
//!
//! `ThreadPool::install` puts the caller to sleep, which costs a fifth of a short frame, and a scope allocates for each
//! thread that it wakes. So the pool's threads stay in one long task, and are lent each frame's job.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// How long a thread stays awake for another to finish, which is about what waking it would take.
const PATIENCE: Duration = Duration::from_micros(60);
/// Helpers stay awake between frames that come closer together than this, as they do without a display to wait for.
const BRIEF_REST: Duration = Duration::from_micros(500);
/// The last round, which ends the helpers.
const DISMISSED: u64 = u64::MAX;

type Job<'a> = &'a (dyn Fn(usize) + Sync);

/// Threads that help the caller.
pub struct Crew {
    pool: ThreadPool,
    board: Arc<Board>,
}

#[derive(Default)]
struct Board {
    /// A helper holds this for reading for as long as it uses the job.
    job: RwLock<Option<Job<'static>>>,
    round: AtomicU64,
    asleep: Mutex<usize>,
    alarm: Condvar,
    panicked: AtomicBool,
}

impl Crew {
    /// Starts `helpers` threads, unless that is none or the system refuses.
    pub fn new(helpers: usize) -> Option<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(helpers).thread_name(|index| format!("raster {index}"));
        let (pool, board) = ((helpers > 0).then(|| builder.build().ok())??, Arc::<Board>::default());
        let theirs = board.clone();
        pool.spawn_broadcast(move |thread| theirs.help(1 + thread.index()));
        Some(Self { pool, board })
    }

    /// The helpers and the caller.
    pub fn threads(&self) -> usize {
        1 + self.pool.current_num_threads()
    }

    /// Calls `job` with 0, and with its own number on each helper that wakes in time, perhaps twice. Returns when all
    /// calls have.
    pub fn run(&mut self, job: Job) {
        let loan = Loan(&self.board);
        #[expect(unsafe_code, reason = "the helpers outlive the frame that they borrow")]
        // SAFETY: helpers use the job only under the read lock, and `loan` takes it back under the write lock before
        // this function returns or unwinds.
        let lent = unsafe { std::mem::transmute::<Job<'_>, Job<'static>>(job) };
        *self.board.job.write().unwrap_or_else(PoisonError::into_inner) = Some(lent);
        self.board.call(self.board.round.load(Ordering::Relaxed) + 1);
        job(0);
        drop(loan);
        assert!(!self.board.panicked.swap(false, Ordering::Relaxed), "a raster thread panicked");
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.board.call(DISMISSED);
    }
}

impl Board {
    fn call(&self, round: u64) {
        let asleep = self.asleep.lock().unwrap_or_else(PoisonError::into_inner);
        self.round.store(round, Ordering::Release);
        if *asleep > 0 {
            self.alarm.notify_all();
        }
    }

    fn help(&self, number: usize) {
        let (mut done, mut rest) = (0, Duration::MAX);
        while done != DISMISSED {
            let is_called = || self.round.load(Ordering::Acquire) != done;
            let began = Instant::now();
            if !(rest < BRIEF_REST && within(BRIEF_REST, is_called)) {
                let mut asleep = self.asleep.lock().unwrap_or_else(PoisonError::into_inner);
                *asleep += 1;
                *self.alarm.wait_while(asleep, |_| !is_called()).unwrap_or_else(PoisonError::into_inner) -= 1;
            }
            (done, rest) = (self.round.load(Ordering::Acquire), began.elapsed());
            let lent = self.job.read().unwrap_or_else(PoisonError::into_inner);
            if lent.is_some_and(|job| catch_unwind(AssertUnwindSafe(|| job(number))).is_err()) {
                self.panicked.store(true, Ordering::Relaxed);
            }
        }
    }
}

/// Takes the job back when it is dropped.
struct Loan<'a>(&'a Board);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if !soon(|| self.0.job.try_write().map(|mut job| *job = None).is_ok()) {
            *self.0.job.write().unwrap_or_else(PoisonError::into_inner) = None;
        }
    }
}

/// Whether `happened` turns true within [`PATIENCE`].
pub fn soon(happened: impl FnMut() -> bool) -> bool {
    within(PATIENCE, happened)
}

fn within(limit: Duration, mut happened: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !happened() {
        if start.elapsed() > limit {
            return false;
        }
        // The thread that is waited for may need this core.
        std::thread::yield_now();
    }
    true
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn a_run_lasts_until_every_helper_that_joined_is_done() {
        let mut crew = Crew::new(3).unwrap();
        for round in 0..20 {
            // Odd rounds find the helpers asleep.
            std::thread::sleep(Duration::from_millis(round % 2));
            let (all_here, finished) = (Barrier::new(4), AtomicU64::new(0));
            crew.run(&|number| {
                all_here.wait();
                std::thread::sleep(Duration::from_micros(200) * number as u32);
                finished.fetch_or(1 << number, Ordering::Relaxed);
            });
            assert_eq!(finished.into_inner(), 0b1111);
        }
    }

    #[test]
    #[should_panic = "a raster thread panicked"]
    fn a_helpers_panic_reaches_the_caller() {
        let both_here = Barrier::new(2);
        Crew::new(1).unwrap().run(&|number| {
            both_here.wait();
            assert_eq!(number, 0);
        });
    }
}
