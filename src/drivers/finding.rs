//! What is known about an adapter.

use std::fmt;

use serde::{Deserialize, Serialize};
use wobble_gpu::wgpu;

/// A graphics interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// Metal.
    Metal,
    /// Direct3D 12.
    Dx12,
    /// Vulkan.
    Vulkan,
    /// OpenGL or OpenGL ES.
    Gl,
}

impl Backend {
    /// Those of this platform that `WGPU_BACKEND` allows: the main one first, and GL last.
    pub fn in_order() -> Vec<Self> {
        let all: &[Self] = match std::env::consts::OS {
            "windows" => &[Self::Dx12, Self::Vulkan, Self::Gl],
            "macos" => &[Self::Metal],
            _ => &[Self::Vulkan, Self::Gl],
        };
        let allowed = wgpu::Backends::all().with_env();
        all.iter().copied().filter(|backend| allowed.contains(backend.to_wgpu().into())).collect()
    }

    pub(super) fn to_wgpu(self) -> wgpu::Backend {
        match self {
            Self::Metal => wgpu::Backend::Metal,
            Self::Dx12 => wgpu::Backend::Dx12,
            Self::Vulkan => wgpu::Backend::Vulkan,
            Self::Gl => wgpu::Backend::Gl,
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Metal => "Metal",
            Self::Dx12 => "Direct3D 12",
            Self::Vulkan => "Vulkan",
            Self::Gl => "OpenGL",
        })
    }
}

/// A GPU with one version of one driver. An updated driver makes another adapter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adapter {
    /// The name that its driver gives.
    pub name: String,
    /// How it is reached.
    pub backend: Backend,
    /// The driver's name and version.
    pub driver: String,
    /// Its PCI vendor and device numbers, where the driver gives them.
    pub ids: [u32; 2],
    /// Whether it draws on the CPU.
    pub emulated: bool,
}

impl Adapter {
    pub(super) fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let mut backends = [Backend::Metal, Backend::Dx12, Backend::Vulkan].into_iter();
        Self {
            backend: backends.find(|backend| backend.to_wgpu() == info.backend).unwrap_or(Backend::Gl),
            driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            ids: [info.vendor, info.device],
            emulated: wobble_gpu::is_emulated(&info),
            name: info.name,
        }
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.name, self.backend)
    }
}

/// How the probe of an adapter ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// Every pixel was right.
    Passed {
        /// Milliseconds for a typical 320x240 frame.
        frame_ms: f64,
        /// Whether it also presented a frame to the display.
        presented: bool,
    },
    /// It drew something else than the reference.
    WrongPixels {
        /// The first difference.
        detail: String,
    },
    /// The driver took its process down.
    Crashed {
        /// The exit status and last output.
        detail: String,
    },
    /// The driver did not answer within the time limit.
    Hung,
    /// There is no driver, or it reported an error.
    Unavailable {
        /// The error.
        detail: String,
    },
}

/// The verdict on an adapter, or on a backend that listed none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The backend.
    pub backend: Backend,
    /// The adapter.
    pub adapter: Option<Adapter>,
    /// What the probe found.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The latest runs in a row that crashed, hung or lost the device while it drew.
    pub failed_runs: u32,
}

impl Finding {
    /// After this many failed runs in a row an adapter is not tried again, whatever the probe says.
    pub const MOST_FAILED_RUNS: u32 = 2;

    /// Whether its pictures can be trusted.
    pub fn works(&self) -> bool {
        matches!(self.verdict, Verdict::Passed { .. }) && self.failed_runs < Self::MOST_FAILED_RUNS
    }

    /// Why `auto` does not take it, as words that follow its name.
    pub fn objection(&self) -> Option<String> {
        Some(match &self.verdict {
            Verdict::Unavailable { detail } => format!("is unavailable: {detail}"),
            Verdict::Hung => "hangs".into(),
            Verdict::Crashed { .. } => "crashes".into(),
            Verdict::WrongPixels { .. } => "draws wrong pixels".into(),
            Verdict::Passed { .. } if !self.works() => format!("failed in its last {} runs", self.failed_runs),
            Verdict::Passed { .. } if self.is_emulated() => "is emulated on the CPU".into(),
            Verdict::Passed { frame_ms, .. } if *frame_ms > 1000.0 / 60.0 => "is too slow for 60 fps".into(),
            Verdict::Passed { .. } => return None,
        })
    }

    pub(super) fn is_emulated(&self) -> bool {
        self.adapter.as_ref().is_some_and(|adapter| adapter.emulated)
    }

    /// The adapter, or else the backend, in words.
    pub fn name(&self) -> String {
        self.adapter.as_ref().map_or_else(|| self.backend.to_string(), Adapter::to_string)
    }
}
