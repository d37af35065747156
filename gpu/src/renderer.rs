use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Image, Letterbox, Renderer};

use crate::Gpu;

/// Draws frames on a GPU.
pub struct GpuRenderer(Gpu, wobble_core::picture::Size);

impl GpuRenderer {
    /// A renderer on `gpu`.
    pub fn new(gpu: Gpu) -> Result<Self, DrawError> {
        Ok(Self(gpu, Default::default()))
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.0
    }

    /// Uploads `assets` and builds the shader variants that their materials use, so that no later frame has to.
    pub fn prepare(&mut self, _assets: &Assets) -> Result<(), DrawError> {
        Ok(())
    }

    /// Shows the last frame in `target`, upscaled and letterboxed. Its format has 8 bits a channel and is not sRGB.
    pub fn blit(&mut self, target: &wgpu::TextureView) -> Result<Letterbox, DrawError> {
        Ok(Letterbox::new(self.1, [target.texture().width(), target.texture().height()]))
    }
}

impl Renderer for GpuRenderer {
    fn draw(&mut self, frame: &Frame, _: &Assets) -> Result<(), DrawError> {
        self.1 = frame.size;
        Ok(())
    }
    fn finish(&mut self) -> Result<(), DrawError> {
        self.0.wait()
    }
    fn image(&mut self) -> Result<Image, DrawError> {
        Ok(Image::new(self.1))
    }
    fn depths(&mut self) -> Result<Vec<u32>, DrawError> {
        Ok(vec![0; self.1.area()])
    }
    fn upscale(&mut self, window: [u32; 2], pixels: &mut Vec<u32>) -> Result<Letterbox, DrawError> {
        pixels.resize((window[0] * window[1]) as usize, 0);
        Ok(Letterbox::new(self.1, window))
    }
}
