//! The child's side: draws every frame with the reference and with its renderers, and tells the parent as it goes.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use wobble::child::send;
use wobble::gpu::GpuRenderer;
use wobble::picture::Renderer;
use wobble::softraster::SoftRenderer;
use wobble_conformance::report::{Failure, Status};
use wobble_conformance::{Judge, Sample, Scene, hashes, reference};

use super::{Conform, rerun};
use crate::commands::footage::DEMO;
use crate::commands::isolate::Adapter;
use crate::commands::options::Shared;

/// The most failures of one renderer that are shrunk. A driver that fails every case would take minutes.
const MOST_SHRUNK: usize = 5;

#[derive(Serialize, Deserialize)]
pub enum Event {
    /// The reference was compared with a pinned hash.
    Hashed { case: String, right: bool },
    /// A frame begins.
    Drawing { name: String, seed: u64 },
    /// One renderer has drawn it.
    Compared { entrant: usize, pixels: u64, failure: Option<Box<Failure>> },
    /// Slow work goes on.
    Busy,
    /// The device could not be opened.
    Stopped(Status, String),
}

struct Candidate {
    renderer: Box<dyn Renderer>,
    /// The options that choose it alone.
    options: Vec<String>,
    /// The cases that it has failed.
    failed: Vec<String>,
}

struct Worker {
    reference: SoftRenderer,
    candidates: Vec<Candidate>,
}

pub fn work(conform: &Conform, shared: &Shared, adapter: Option<Adapter>) -> Result<()> {
    let candidate = |renderer, options: String| Candidate {
        renderer,
        options: options.split(' ').map(String::from).collect(),
        failed: Vec::new(),
    };
    let mut worker = Worker { reference: reference(), candidates: Vec::new() };
    let is_software = adapter.is_none();
    if let Some(adapter) = adapter {
        match adapter.open() {
            Ok(gpu) => worker
                .candidates
                .push(candidate(Box::new(GpuRenderer::new(gpu)?), format!("--adapter {}", adapter.id()))),
            Err(error) => {
                send(&Event::Stopped(Status::Unavailable, error.to_string()));
                return Ok(());
            }
        }
    } else {
        for options in super::soft_options(shared) {
            let choice = format!("--renderer soft --simd {} --threads {}", options.simd, options.threads);
            worker.candidates.push(candidate(Box::new(SoftRenderer::new(options)), choice));
        }
    }

    let seeds = |frames: u64| (0..frames).map(|frame| conform.seed.wrapping_add(frame));
    for (case, frames) in conform.cases()? {
        for seed in seeds(frames) {
            send(&Event::Drawing { name: case.name.into(), seed });
            let scene = case.scene(seed);
            let sample = Sample { shot: &scene.shot, assets: &scene.assets(), window: scene.window };
            worker.compare(case.name, seed, sample, Some(&scene), conform)?;
        }
        if is_software {
            let right = hashes::pinned(case) == Some(&hashes::compute(case, &mut worker.reference)?);
            send(&Event::Hashed { case: case.name.into(), right });
        }
    }
    for file in conform.subjects() {
        let (name, mut shot) = (file.map_or(DEMO.into(), |file| file.display().to_string()), shared.shot());
        let mut footage = conform.footage.open(file, shared, shot.size)?;
        for seed in seeds(conform.frames_of(&*footage)) {
            send(&Event::Drawing { name: name.clone(), seed });
            footage.cue(seed.wrapping_sub(1));
            footage.show(seed.wrapping_sub(1), &mut shot);
            let window = (seed % 16 == 1).then_some([shot.size.width() * 3 / 2 + 7, shot.size.height() * 3 / 2]);
            worker.compare(&name, seed, Sample { shot: &shot, assets: footage.assets(), window }, None, conform)?;
        }
    }
    Ok(())
}

impl Worker {
    fn compare(
        &mut self,
        name: &str,
        seed: u64,
        sample: Sample,
        scene: Option<&Scene>,
        conform: &Conform,
    ) -> Result<()> {
        let judge = Judge::new(&mut self.reference, sample)?;
        for (entrant, Candidate { renderer, options, failed }) in self.candidates.iter_mut().enumerate() {
            let (mut pixels, mut failure) = (0, None);
            if let Some((difference, actual)) = judge.check(&mut **renderer)? {
                pixels = difference.pixels;
                if failed.last().is_none_or(|last| last != name) {
                    failed.push(name.into());
                    let scene =
                        (failed.len() <= MOST_SHRUNK).then(|| scene.cloned().unwrap_or_else(|| Scene::in_view(sample)));
                    let shrunk = scene.and_then(|scene| {
                        scene.shrunk(&mut self.reference, &mut **renderer, &mut || send(&Event::Busy))
                    });
                    let rerun = rerun::command(std::env::args_os(), &conform.files, name, seed, options);
                    let evidence = Some(judge.evidence(&difference, &actual));
                    failure = Some(Box::new(Failure { seed, difference, rerun, shrunk, evidence }));
                }
            }
            send(&Event::Compared { entrant, pixels, failure });
        }
        Ok(())
    }
}
