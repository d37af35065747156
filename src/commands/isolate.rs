//! Runs the current command again in child processes, one for each renderer, so that no driver can end the whole run.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wobble::child::{self, Ending};
use wobble::gpu::{self, Gpu, wgpu};
use wobble::softraster::SoftOptions;
use wobble_conformance::report::{Entrant, Kind, Status};

use super::options::{RendererChoice, Shared};
use super::terminal::count;

/// The variable that holds a child's [`Role`].
const ROLE: &str = "WOBBLE_CHILD_ROLE";

#[derive(Args)]
pub struct Isolation {
    /// Only adapters whose name holds this text, or that are this backend or BACKEND:NUMBER, as in `gl` or `vulkan:0`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// How long a renderer may stay silent before it counts as hung
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

#[derive(Serialize, Deserialize)]
enum Role<T> {
    ListAdapters,
    Work(T),
}

/// An adapter: the `index`th of its backend.
#[derive(Clone, Serialize, Deserialize)]
pub struct Adapter {
    pub index: usize,
    /// Its name and kind. If its backend could not even be listed, the status says why.
    pub entrant: Entrant,
}

impl Adapter {
    /// What `--adapter` calls this one and no other.
    pub fn id(&self) -> String {
        format!("{}:{}", self.entrant.backend, self.index)
    }

    /// Opens it. Only for a child that was started with its backend.
    pub fn open(&self) -> Result<Gpu> {
        Ok(Gpu::open(present().get(self.index).context("the adapter has gone")?)?)
    }
}

impl Isolation {
    /// In a child, does the work that its parent asked for and ends the process. In the parent, does nothing.
    pub fn serve<T: DeserializeOwned>(work: impl FnOnce(T) -> Result<()>) -> Result<()> {
        let Ok(role) = std::env::var(ROLE) else { return Ok(()) };
        let role = serde_json::from_str(&role).with_context(|| format!("{ROLE} is Wobble's own variable: unset it"))?;
        child::serve(|| match role {
            Role::ListAdapters => present().iter().for_each(|adapter| child::send(&describe(&adapter.get_info()))),
            Role::Work(task) => {
                if let Err(error) = work(task) {
                    eprintln!("{error:#}");
                    std::process::exit(2);
                }
            }
        })
    }

    /// Whether the options ask for the software renderer.
    pub fn wants_software(&self, shared: &Shared) -> bool {
        shared.renderer == Some(RendererChoice::Soft)
            || self.adapter.is_none() && shared.renderer != Some(RendererChoice::Gpu)
    }

    /// The adapters that the options ask for, with one stand-in for each backend that crashes or hangs when asked.
    pub fn adapters(&self, shared: &Shared) -> Result<Vec<Adapter>> {
        let mut adapters = Vec::new();
        if shared.renderer == Some(RendererChoice::Soft) {
            anyhow::ensure!(self.adapter.is_none(), "--adapter names a GPU, and cannot go with --renderer soft");
            return Ok(adapters);
        }
        let backends = wgpu::Instance::enabled_backend_features() & wgpu::Backends::from_env().unwrap_or_default();
        for backend in wgpu::Backend::ALL.into_iter().filter(|&backend| backends.contains(backend.into())) {
            let mut found = Vec::new();
            let mut command = again(&Role::<()>::ListAdapters, Some(backend.to_str()))?;
            let ending = child::run(&mut command, self.patience(), |entrant: Entrant| found.push(entrant))?;
            if let Some((status, note)) = self.fault(ending) {
                let (name, backend) = ("the driver".into(), backend.to_string());
                found.push(Entrant {
                    name,
                    backend,
                    status,
                    note: format!("{note}, while listing adapters"),
                    ..Entrant::default()
                });
            }
            adapters.extend(found.into_iter().enumerate().map(|(index, entrant)| Adapter { index, entrant }));
        }
        if let Some(wanted) = self.adapter.as_ref().map(|wanted| wanted.trim().to_lowercase()) {
            let known: Vec<_> = adapters.iter().map(|it| format!("{} ({})", it.id(), it.entrant.name)).collect();
            let is_id = |it: &Adapter| it.id() == wanted || it.entrant.backend == wanted;
            let by_id = adapters.iter().any(is_id);
            adapters.retain(|it| if by_id { is_id(it) } else { it.entrant.name.to_lowercase().contains(&wanted) });
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            anyhow::ensure!(!adapters.is_empty(), "no adapter matches `{wanted}`; this machine has {known}");
        }
        let has_enough = !adapters.is_empty() || shared.renderer != Some(RendererChoice::Gpu);
        anyhow::ensure!(has_enough, "no graphics adapter was found; `wobble doctor` says why");
        Ok(adapters)
    }

    /// Has a child do `task`, with only the driver of `adapter` to load. `loading` is how long its files take to read.
    /// Returns what went wrong, if anything did.
    pub fn run<M: DeserializeOwned>(
        &self,
        task: &impl Serialize,
        adapter: Option<&Adapter>,
        loading: Duration,
        receive: impl FnMut(M),
    ) -> Result<Option<(Status, String)>> {
        let mut command = again(&Role::Work(task), adapter.map(|adapter| adapter.entrant.backend.as_str()))?;
        Ok(self.fault(child::run(&mut command, self.patience() + 2 * loading, receive)?))
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }

    fn fault(&self, ending: Ending) -> Option<(Status, String)> {
        match ending {
            Ending::Finished => None,
            Ending::Crashed(how) => Some((Status::Crashed, how)),
            Ending::Hung => Some((Status::Hung, format!("no answer for {} s", self.timeout))),
        }
    }
}

/// The software renderer with `options`, before it has drawn anything.
pub fn software(options: SoftOptions) -> Entrant {
    let name = format!("{}, {}", options.simd, count(options.threads, "thread"));
    Entrant { name, backend: "software".into(), kind: Kind::Software, ..Entrant::default() }
}

fn again(role: &impl Serialize, backend: Option<&str>) -> Result<Command> {
    let mut command = child::this_program()?;
    command.args(std::env::args_os().skip(1)).env(ROLE, serde_json::to_string(role)?);
    command.envs(backend.map(|backend| ("WGPU_BACKEND", backend)));
    Ok(command)
}

fn present() -> Vec<wgpu::Adapter> {
    gpu::adapters(&gpu::instance(wgpu::InstanceDescriptor::new_without_display_handle()))
}

fn describe(info: &wgpu::AdapterInfo) -> Entrant {
    Entrant {
        name: info.name.clone(),
        backend: info.backend.to_string(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        kind: if gpu::is_emulated(info) { Kind::Emulated } else { Kind::Hardware },
        ..Entrant::default()
    }
}
