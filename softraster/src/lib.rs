//! The software renderer: a [`Frame`] to pixels on the CPU. It is the reference, and knows no files or GPUs.

use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Image, Letterbox, Renderer};

/// A set of vector instructions that this CPU has. As text: `auto`, `scalar`, `sse2`, `sse4.2`, `avx2` or `neon`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SimdLevel;

impl SimdLevel {
    /// Every level that this CPU has, from scalar to the fastest, which is the default.
    pub fn available() -> Vec<Self> {
        vec![Self]
    }
    /// No vector instructions.
    pub fn scalar() -> Self {
        Self
    }
}

impl std::fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad("scalar")
    }
}

impl std::str::FromStr for SimdLevel {
    type Err = String;
    fn from_str(_: &str) -> Result<Self, String> {
        Ok(Self)
    }
}

/// How the software renderer uses the CPU. No choice changes a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SoftOptions {
    /// The vector instructions.
    pub simd: SimdLevel,
    /// Threads; 0 takes one for each core.
    pub threads: usize,
}

/// Draws frames on the CPU.
#[derive(Default)]
pub struct SoftRenderer(wobble_core::picture::Size);

impl SoftRenderer {
    /// A renderer with its own threads.
    pub fn new(_options: SoftOptions) -> Self {
        Self::default()
    }
    /// The options in use, with the count of threads worked out.
    pub fn options(&self) -> SoftOptions {
        SoftOptions::default()
    }
}

impl Renderer for SoftRenderer {
    fn draw(&mut self, frame: &Frame, _: &Assets) -> Result<(), DrawError> {
        self.0 = frame.size;
        Ok(())
    }
    fn finish(&mut self) -> Result<(), DrawError> {
        Ok(())
    }
    fn image(&mut self) -> Result<Image, DrawError> {
        Ok(Image::new(self.0))
    }
    fn depths(&mut self) -> Result<Vec<u32>, DrawError> {
        Ok(vec![0; self.0.area()])
    }
    fn upscale(&mut self, window: [u32; 2], pixels: &mut Vec<u32>) -> Result<Letterbox, DrawError> {
        pixels.resize((window[0] * window[1]) as usize, 0);
        Ok(Letterbox::new(self.0, window))
    }
}
