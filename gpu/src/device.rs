//! Finds adapters and opens a device on one, so that no driver error becomes a panic.

use std::sync::{Arc, OnceLock};

use wobble_core::picture::DrawError;

/// An instance for `descriptor`, narrowed by `WGPU_BACKEND` and with wgpu's other variables applied. This loads drivers.
pub fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    let allowed = descriptor.backends;
    let mut descriptor = wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env();
    descriptor.backends &= allowed;
    // With this flag, NVIDIA's GL 3.3 loses the device as it is made.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor)
}

/// The adapters whose names hold `WGPU_ADAPTER_NAME`: hardware before emulated, and GL after the main backend.
pub fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        (is_emulated(&info), info.backend == wgpu::Backend::Gl)
    });
    adapters
}

/// Whether the adapter draws on the CPU.
pub fn is_emulated(info: &wgpu::AdapterInfo) -> bool {
    let name = info.name.to_lowercase();
    // Over GL, wgpu guesses the type from a shorter list of names.
    info.device_type == wgpu::DeviceType::Cpu
        || ["softpipe", "basic render", "gdi generic"].iter().any(|part| name.contains(part))
}

/// An open device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// The adapter that it was opened on.
    pub info: wgpu::AdapterInfo,
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens a device with WebGL2's limits and the adapter's own largest texture.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self, DrawError> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| DrawError::Device(error.to_string()))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(format!("the device was lost: {message}"))));
        Ok(Self { device, queue, info: adapter.get_info(), failure })
    }

    /// Opens the first of [`adapters`] that works, without a display.
    pub fn first() -> Result<Self, DrawError> {
        let mut result = Err(DrawError::Device("no graphics adapter was found".into()));
        for adapter in adapters(&instance(wgpu::InstanceDescriptor::new_without_display_handle())) {
            result = result.or_else(|_| Self::open(&adapter));
        }
        result
    }

    /// Builds a pipeline. In group 0, its textures or its uniform buffers take the bindings from 0 to 4 with no gap.
    pub fn render_pipeline(&self, descriptor: &wgpu::RenderPipelineDescriptor) -> wgpu::RenderPipeline {
        let pipeline = self.device.create_render_pipeline(descriptor);
        #[cfg(not(target_vendor = "apple"))]
        crate::old_gl::assign_bindings(&self.device);
        pipeline
    }

    /// The first error that the device has reported, if any.
    pub fn check(&self) -> Result<(), DrawError> {
        self.failure.get().map_or(Ok(()), |failure| Err(DrawError::Device(failure.clone())))
    }

    /// Waits until the device has done all that was submitted.
    pub fn wait(&self) -> Result<(), DrawError> {
        self.check()?;
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| DrawError::Device(error.to_string()))?;
        self.check()
    }
}
