//! The child's side: times one scene on one renderer, and tells the parent.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use wobble::child::send;
use wobble::gpu::GpuRenderer;
use wobble::picture::{Renderer, Size};
use wobble::softraster::SoftRenderer;
use wobble_benches::{Baseline, Plan, Timing, Workload, measure, scenes};

use super::Bench;
use crate::commands::footage::DEMO;
use crate::commands::isolate::Adapter;
use crate::commands::options::Shared;

/// One run, as the parent asks for it.
#[derive(Serialize, Deserialize)]
pub struct Task {
    pub scene: String,
    pub size: Size,
    pub duration: Duration,
    pub adapter: Option<Adapter>,
    pub baseline: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    Busy,
    Unavailable(String),
    Timed(Timing),
}

/// Does one run.
pub fn work(bench: &Bench, shared: &Shared, task: Task) -> Result<()> {
    let is_demo = bench.file.is_none() && task.scene == DEMO;
    let mut workload: Box<dyn Workload> = if is_demo || bench.file.is_some() {
        bench.footage.open(bench.file.as_deref(), shared, task.size)?
    } else {
        Box::new(scenes::find(&task.scene).map_err(|problem| anyhow!(problem))?.build())
    };
    let mut renderer = match task.open(shared, &*workload) {
        Ok(renderer) => renderer,
        Err(error) => {
            send(&Event::Unavailable(error.to_string()));
            return Ok(());
        }
    };
    let plan = Plan {
        size: task.size,
        duration: if bench.frames.is_some() { Duration::ZERO } else { task.duration },
        least_frames: bench.frames.unwrap_or(if is_demo || bench.footage.is_scripted() {
            workload.length()
        } else {
            3
        }),
        frames_per_wait: bench.frames_per_wait,
        window: bench.window(task.adapter.as_ref()),
        exact: !task.baseline,
    };
    // Waking the parent takes a core from the renderer, so it is done seldom.
    let mut said = Instant::now();
    let mut alive = || {
        if said.elapsed() > Duration::from_millis(500) {
            send(&Event::Busy);
            said = Instant::now();
        }
    };
    send(&Event::Busy);
    send(&Event::Timed(measure(&mut *renderer, &mut *workload, &plan, &mut alive)?));
    Ok(())
}

impl Task {
    fn open(&self, shared: &Shared, workload: &dyn Workload) -> Result<Box<dyn Renderer>> {
        let Some(adapter) = &self.adapter else { return Ok(Box::new(SoftRenderer::new(shared.soft_options()))) };
        if self.baseline {
            return Ok(Box::new(Baseline::new(adapter.open()?)?));
        }
        let mut renderer = GpuRenderer::new(adapter.open()?)?;
        renderer.prepare(workload.assets())?;
        Ok(Box::new(renderer))
    }
}
