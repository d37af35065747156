//! Draws frames on a GPU and presents them. Any call here may hang or crash, so only the probe's child process and
//! the link's thread make them.

use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Renderer};
use wobble_gpu::wgpu::{self, CurrentSurfaceTexture};
use wobble_gpu::{Gpu, GpuRenderer};

use super::{Adapter, Backend};
use crate::window::native::Target;

/// Loaded drivers, and where they are to present.
pub struct Drivers {
    instance: wgpu::Instance,
    target: Option<Target>,
}

impl Drivers {
    /// Loads the drivers of one backend, or of all.
    pub fn load(backend: Option<Backend>, target: Option<Target>) -> Self {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = backend.map_or(wgpu::Backends::all(), |backend| backend.to_wgpu().into());
        if let Some(target) = target {
            descriptor = descriptor.with_display_handle(Box::new(target));
        }
        Self { instance: wobble_gpu::instance(descriptor), target }
    }

    pub fn adapters(&self) -> Vec<Adapter> {
        wobble_gpu::adapters(&self.instance).iter().map(Adapter::of).collect()
    }

    /// Opens the `wanted` adapter, or else the first that works. `trying` hears of each one before it is opened.
    pub fn open(&self, wanted: Option<&Adapter>, mut trying: impl FnMut(&Adapter)) -> Result<Presenter, DrawError> {
        let mut result = Err(failure("no graphics adapter was found"));
        for adapter in wobble_gpu::adapters(&self.instance) {
            let identity = Adapter::of(&adapter);
            if result.is_err() && wanted.is_none_or(|wanted| *wanted == identity) {
                trying(&identity);
                let surface = self.target.map(|target| Surface::new(&self.instance, &adapter, target)).transpose();
                result = surface.and_then(|surface| {
                    Ok(Presenter { surface, renderer: GpuRenderer::new(Gpu::open(&adapter)?)?, adapter: identity })
                });
            }
        }
        result
    }
}

pub struct Presenter {
    pub adapter: Adapter,
    surface: Option<Surface>,
    pub renderer: GpuRenderer,
}

impl Presenter {
    /// Shows `frame` in a window of `size`. Without a surface, it returns the window's pixels instead.
    pub fn show(&mut self, frame: &Frame, assets: &Assets, size: [u32; 2]) -> Result<Option<Vec<u32>>, DrawError> {
        // Waiting for the frame before, not this one, finds a hung GPU and still lets it work beside the game.
        self.renderer.finish()?;
        self.renderer.draw(frame, assets)?;
        let Some(surface) = &mut self.surface else {
            let mut pixels = Vec::new();
            self.renderer.upscale(size, &mut pixels)?;
            return Ok(Some(pixels));
        };
        if let Some(image) = surface.next_image(self.renderer.gpu(), size)? {
            self.renderer.blit(&image.texture.create_view(&Default::default()))?;
            self.renderer.gpu().queue.present(image);
        }
        self.renderer.gpu().check().map(|()| None)
    }
}

struct Surface {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
}

impl Surface {
    #[expect(unsafe_code, reason = "the window belongs to another thread, so wgpu cannot hold it")]
    fn new(instance: &wgpu::Instance, adapter: &wgpu::Adapter, target: Target) -> Result<Self, DrawError> {
        let target = wgpu::SurfaceTargetUnsafe::RawHandle {
            raw_display_handle: Some(target.display),
            raw_window_handle: target.window,
        };
        // SAFETY: the probe and the link keep their inlay for as long as its presenter is in use.
        let surface = unsafe { instance.create_surface_unsafe(target) }.map_err(failure)?;
        // An sRGB format would change the colours on their way to the screen.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format = surface.get_capabilities(adapter).formats.into_iter().find(|format| plain.contains(format));
        let (config, format) = (surface.get_default_config(adapter, 1, 1).zip(format))
            .ok_or_else(|| failure("it cannot present to this display"))?;
        let config = wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::Fifo, ..config };
        Ok(Self { surface, config, configured: false })
    }

    /// The image to draw into, or none while the window is hidden or changing.
    fn next_image(&mut self, gpu: &Gpu, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>, DrawError> {
        let size = size.map(|side| side.min(gpu.device.limits().max_texture_dimension_2d));
        if !self.configured || size != [self.config.width, self.config.height] {
            ([self.config.width, self.config.height], self.configured) = (size, true);
            self.surface.configure(&gpu.device, &self.config);
        }
        gpu.check()?;
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(image) | CurrentSurfaceTexture::Suboptimal(image) => Ok(Some(image)),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Ok(None),
            CurrentSurfaceTexture::Outdated => {
                self.configured = false;
                Ok(None)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                gpu.check().and(Err(failure("the window's surface was lost")))
            }
        }
    }
}

pub fn failure(cause: impl ToString) -> DrawError {
    DrawError::Device(cause.to_string())
}
