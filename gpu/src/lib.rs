//! The GPU renderer: a [`Frame`](wobble_core::picture::Frame) to the software renderer's pixels, through wgpu.
//!
//! It knows no files and no other renderer, and stays within WebGL2's limits. A frame is two passes. The first places
//! and lights each vertex once, into an integer target. The second clips, sets up and draws the triangles.

mod device;
mod heap;
#[cfg(not(target_vendor = "apple"))]
mod old_gl;
mod output;
mod pipelines;
mod records;
mod renderer;
mod resident;
mod sheets;

pub use device::{Gpu, adapters, instance, is_emulated};
pub use pipelines::shader_source;
pub use renderer::GpuRenderer;
pub use sheets::{descriptor as texture_descriptor, read as read_texture};
pub use wgpu;
