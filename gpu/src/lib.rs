//! The GPU renderer: a [`Frame`](wobble_core::picture::Frame) to the software renderer's pixels, through wgpu.
//!
//! It knows no files and no other renderer, and stays within WebGL2's limits.

mod device;
mod renderer;

pub use device::{Gpu, adapters, instance, is_emulated};
pub use renderer::GpuRenderer;
pub use wgpu;
