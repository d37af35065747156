//! The software renderer: a [`Frame`](wobble_core::picture::Frame) to pixels on the CPU. It is the reference.
//!
//! It knows no files or GPUs. Each stage of `docs/pipeline.md` is written once for every SIMD level, and the modules
//! that have a twin among the shaders share its name. The others do what a GPU does in hardware: culling, coverage and
//! sharing out the work. Floats only estimate; every result is an exact integer.

/// `[f(0), f(1), f(2)]` without a closure, which would not be compiled for the SIMD level around it.
macro_rules! three {
    ($i:ident => $value:expr) => {
        [
            {
                let $i = 0_usize;
                $value
            },
            {
                let $i = 1_usize;
                $value
            },
            {
                let $i = 2_usize;
                $value
            },
        ]
    };
}

mod arithmetic;
mod band;
mod bits;
mod clip;
mod coverage;
mod crew;
mod cull;
mod dealer;
mod lanes;
mod level;
mod light;
mod maps;
mod pixel;
mod queue;
mod rays;
mod renderer;
mod scan;
mod setup;
mod target;
mod texels;
mod upscale;
mod vertex;
mod visibility;
mod work;

pub use level::SimdLevel;
pub use renderer::{SoftOptions, SoftRenderer};
