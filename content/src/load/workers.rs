use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};

use super::slot::Entry;
use crate::cache::Cache;
use crate::files::Files;
use crate::sync::lock;

/// What every read of one loader shares.
pub(super) struct Context {
    pub files: Arc<dyn Files>,
    pub cache: Cache,
    pub closed: AtomicBool,
}

/// Threads of the loader's own, so that a read which waits for a disk or a server never holds up rayon's.
pub(super) struct Workers {
    pub context: Arc<Context>,
    /// Weak, so that an asset which nobody wants any more is not read. None until there is work.
    queue: Option<Sender<Weak<dyn Entry>>>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn new(files: Arc<dyn Files>, cache: Cache) -> Self {
        Self {
            context: Arc::new(Context { files, cache, closed: AtomicBool::new(false) }),
            queue: None,
            threads: Vec::new(),
        }
    }

    pub fn start(&mut self, entry: &Arc<dyn Entry>) {
        let queue = self.queue.get_or_insert_with(|| {
            let (queue, jobs) = channel();
            let jobs = Arc::new(Mutex::new(jobs));
            let spawn = |_| {
                let jobs = jobs.clone();
                thread::Builder::new().name("loader".into()).stack_size(8 << 20).spawn(move || work(&jobs)).ok()
            };
            // With two or more, a texture need not wait behind a bake.
            self.threads
                .extend((0..thread::available_parallelism().map_or(2, usize::from).clamp(2, 8)).filter_map(spawn));
            queue
        });
        if queue.send(Arc::downgrade(entry)).is_err() {
            entry.run();
        }
    }
}

fn work(jobs: &Mutex<Receiver<Weak<dyn Entry>>>) {
    loop {
        let Ok(job) = lock(jobs).recv() else { return };
        if let Some(entry) = job.upgrade() {
            entry.run();
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.context.closed.store(true, Ordering::Relaxed);
        self.queue = None;
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
