//! The options that every command takes.

use anyhow::Result;
use clap::{Args, ValueEnum};
use wobble::asset::Assets;
use wobble::gpu::{Gpu, GpuRenderer};
use wobble::picture::{Frame, Image, Renderer, Shot, Size};
use wobble::softraster::{SimdLevel, SoftOptions, SoftRenderer};
use wobble::window::{self, RendererMode};

#[derive(Args, Clone)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Which renderer draws. They all give the same pixels [default: auto]
    #[arg(long, global = true, value_enum, ignore_case = true)]
    pub renderer: Option<RendererChoice>,
    /// The picture's size, up to 1280x960 [default: 320x240]
    #[arg(long, global = true, value_name = "WxH")]
    pub size: Option<Size>,
    /// Threads for the software renderer and for baking [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    /// Vector instructions for the software renderer: auto, scalar, sse2, sse4.2, avx2 or neon
    #[arg(long, global = true, value_name = "LEVEL")]
    pub simd: Option<SimdLevel>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum RendererChoice {
    /// A GPU that passes the probe, or else software
    Auto,
    /// Any adapter, emulated ones too; never falls back
    Gpu,
    /// Software; loads no graphics driver
    Soft,
}

impl Shared {
    /// Applies `--threads` to the importers and the baker, which work in rayon's global pool.
    pub fn limit_threads(&self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?)
    }

    pub fn soft_options(&self) -> SoftOptions {
        SoftOptions { simd: self.simd.unwrap_or_default(), threads: self.threads.unwrap_or(0).into() }
    }

    pub fn window_options(&self) -> window::Options {
        let renderer = match self.renderer {
            None | Some(RendererChoice::Auto) => RendererMode::Auto,
            Some(RendererChoice::Gpu) => RendererMode::Gpu,
            Some(RendererChoice::Soft) => RendererMode::Soft,
        };
        window::Options { renderer, soft: self.soft_options(), size: self.size.unwrap_or_default(), fullscreen: false }
    }

    /// Draws a picture that goes to no window. One frame never repays starting a driver, so `auto` is software.
    pub fn draw(&self, shot: &Shot, assets: &Assets) -> Result<Image> {
        let mut renderer: Box<dyn Renderer> = match self.renderer {
            Some(RendererChoice::Gpu) => Box::new(GpuRenderer::new(Gpu::first()?)?),
            _ => Box::new(SoftRenderer::new(self.soft_options())),
        };
        renderer.draw(&Frame::new(shot, assets), assets)?;
        Ok(renderer.image()?)
    }

    /// An empty shot of the size that was asked for.
    pub fn shot(&self) -> Shot {
        Shot { size: self.size.unwrap_or_default(), ..Shot::default() }
    }
}
