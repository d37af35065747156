//! A GPU driven from a thread of its own, which the window can stop waiting for, and leave behind.

use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame};

use super::Adapter;
use super::memory::{Marker, Memory};
use super::presenter::{Drivers, failure};
use crate::window::native::{Inlay, Target};

/// The longest that the game stands still for a frame. Then software draws until the driver answers.
const STALL: Duration = Duration::from_millis(250);
/// After this long on one frame the driver counts as hung. Building shaders for a new scene takes less.
const HANG: Duration = Duration::from_secs(4);
/// The same for loading the driver and the first scene, and for any frame where there is no fallback.
const LONG_HANG: Duration = Duration::from_secs(30);
/// A GPU is given up if it stalls on this many frames in a row.
const MOST_STALLS: u32 = 4;
/// How long a driver has to shut down.
const FAREWELL: Duration = Duration::from_secs(1);

struct Job {
    frame: Arc<Frame>,
    assets: Arc<Assets>,
    size: [u32; 2],
}

enum Reply {
    Ready(Adapter),
    Done(Option<Vec<u32>>),
}

/// What became of a frame.
pub enum Shown {
    Presented,
    /// The platform has no inlay, so here are the window's pixels.
    ReadBack(Vec<u32>),
    /// The driver is busy, and somebody else should draw it.
    NotNow,
}

pub struct Link {
    jobs: Option<Sender<Job>>,
    replies: Receiver<Result<Reply, DrawError>>,
    /// When the thread counts as hung, while it owes a reply.
    deadline: Option<Instant>,
    /// Whether it waits for every frame, because nothing may draw in its place.
    patient: bool,
    stalls: u32,
    failure: Option<DrawError>,
    adapter: Option<Adapter>,
    inlay: Option<Inlay>,
    placed: Option<[u32; 2]>,
    marker: Arc<Marker>,
}

impl Link {
    /// Starts on an adapter that passed the probe, or, with none, on the first that opens and without a fallback.
    pub fn start(wanted: Option<Adapter>, inlay: Option<Inlay>, assets: Arc<Assets>) -> Self {
        let ((jobs, their_jobs), (their_replies, replies)) = (mpsc::channel(), mpsc::channel());
        let marker = Arc::new(Memory::of_this_program().marker());
        let (target, patient, their_marker) = (inlay.as_ref().map(Inlay::target), wanted.is_none(), marker.clone());
        // Shader compilers recurse deeply.
        let thread = thread::Builder::new().name("gpu".into()).stack_size(8 << 20);
        let work = move || {
            let reply = |reply| drop(their_replies.send(Ok(reply)));
            if let Err(error) = drive(wanted.as_ref(), target, assets, &their_marker, &their_jobs, reply) {
                their_replies.send(Err(error)).ok();
            }
        };
        // Without a thread the replies end at once, which is a failure like any other.
        thread.spawn(work).ok();
        let (jobs, deadline) = (Some(jobs), Some(Instant::now() + LONG_HANG));
        Self { jobs, replies, deadline, patient, stalls: 0, failure: None, adapter: None, inlay, placed: None, marker }
    }

    /// The adapter, once it is drawing.
    pub fn adapter(&self) -> Option<&Adapter> {
        self.adapter.as_ref()
    }

    /// Shows `frame` in a window of `size`. A window that is not `watched` may be held back by the system, so its
    /// stalls are not the driver's fault. After an error the link is of no further use.
    pub fn show(
        &mut self,
        frame: &Arc<Frame>,
        assets: &Arc<Assets>,
        size: [u32; 2],
        watched: bool,
    ) -> Result<Shown, DrawError> {
        let job = Job { frame: frame.clone(), assets: assets.clone(), size };
        let shown = self.failure.clone().map_or_else(|| self.submit(job, watched), Err);
        if !matches!(shown, Ok(Shown::Presented)) {
            self.place(None);
        }
        shown.inspect_err(|error| self.failure = Some(error.clone()))
    }

    fn submit(&mut self, job: Job, watched: bool) -> Result<Shown, DrawError> {
        if self.deadline.is_some() && self.wait(Duration::ZERO)?.is_none() {
            return Ok(Shown::NotNow);
        }
        self.place(Some(job.size));
        self.jobs.as_ref().and_then(|jobs| jobs.send(job).ok());
        self.deadline = Some(Instant::now() + if self.patient { LONG_HANG } else { HANG });
        let Some(Reply::Done(pixels)) = self.wait(STALL)? else {
            self.stalls += u32::from(watched);
            let too_slow = || DrawError::TooLarge(format!("each frame takes over {} ms", STALL.as_millis()));
            return if self.stalls < MOST_STALLS { Ok(Shown::NotNow) } else { Err(too_slow()) };
        };
        self.stalls = 0;
        Ok(pixels.map_or(Shown::Presented, Shown::ReadBack))
    }

    /// The reply that is owed, if it comes within `limit`.
    fn wait(&mut self, limit: Duration) -> Result<Option<Reply>, DrawError> {
        match self.replies.recv_timeout(if self.patient { LONG_HANG } else { limit }) {
            Ok(reply) => {
                self.deadline = None;
                if let Ok(Reply::Ready(adapter)) = &reply {
                    self.adapter = Some(adapter.clone());
                }
                reply.map(Some)
            }
            Err(RecvTimeoutError::Timeout) if self.deadline.is_some_and(|at| Instant::now() < at) => Ok(None),
            Err(RecvTimeoutError::Timeout) => Err(failure("the driver stopped answering")),
            Err(RecvTimeoutError::Disconnected) => Err(failure("its thread panicked")),
        }
    }

    fn place(&mut self, size: Option<[u32; 2]>) {
        if let Some(inlay) = self.inlay.as_ref().filter(|_| size != self.placed) {
            inlay.place(size);
            self.placed = size;
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.place(None);
        self.jobs = None;
        let until = Instant::now() + FAREWELL;
        let ended = self.failure.is_none()
            && loop {
                match self.replies.recv_timeout(until.saturating_duration_since(Instant::now())) {
                    Ok(Ok(_)) => {}
                    Err(RecvTimeoutError::Disconnected) => break true,
                    Ok(Err(_)) | Err(RecvTimeoutError::Timeout) => break false,
                }
            };
        if !ended {
            // The driver may wake and touch its window.
            std::mem::forget(self.inlay.take());
            crate::child::skip_exit_handlers();
        }
        match self.failure {
            Some(DrawError::Device(_)) => self.marker.close(Some(false)),
            _ => self.marker.close((ended && self.adapter.is_some()).then_some(true)),
        }
    }
}

/// The thread's whole life.
fn drive(
    wanted: Option<&Adapter>,
    target: Option<Target>,
    assets: Arc<Assets>,
    marker: &Marker,
    jobs: &Receiver<Job>,
    reply: impl Fn(Reply),
) -> Result<(), DrawError> {
    wanted.inspect(|adapter| marker.set(adapter));
    // A driver that has failed is not shut down, since that is where many go on to crash.
    let drivers = ManuallyDrop::new(Drivers::load(wanted.map(|adapter| adapter.backend), target));
    let mut presenter = ManuallyDrop::new(drivers.open(wanted, |adapter| marker.set(adapter))?);
    presenter.renderer.prepare(&assets)?;
    drop(assets);
    reply(Reply::Ready(presenter.adapter.clone()));
    for Job { frame, assets, size } in jobs {
        let pixels = presenter.show(&frame, &assets, size)?;
        // The window builds the next frame in this one's memory, if nobody else holds it.
        drop((frame, assets));
        reply(Reply::Done(pixels));
    }
    drop(ManuallyDrop::into_inner(presenter));
    drop(ManuallyDrop::into_inner(drivers));
    Ok(())
}
