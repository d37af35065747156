//! The few things that are done with every 2D texture: making one, drawing into it and reading it back.

use wobble_core::picture::DrawError;

use crate::Gpu;

/// Describes a 2D texture with one level and one sample.
pub fn descriptor(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// A texture that shaders read and that has `usage` besides.
pub fn sheet(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::TextureView {
    let descriptor = descriptor(size, format, usage | wgpu::TextureUsages::TEXTURE_BINDING);
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// A texture to draw into and copy from.
pub fn target(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
    sheet(gpu, size, format, wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC)
}

pub fn size_of(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

/// `view` as the target of a pass that covers all that is later read of it.
pub fn attachment(view: &wgpu::TextureView) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

/// Writes `bytes` into a rectangle.
pub fn write(gpu: &Gpu, view: &wgpu::TextureView, [x, y]: [u32; 2], [width, height]: [u32; 2], bytes: &[u8]) {
    let place = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..view.texture().as_image_copy() };
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes.len() as u32 / height), ..Default::default() };
    gpu.queue.write_texture(place, bytes, layout, wgpu::Extent3d { width, height, depth_or_array_layers: 1 });
}

/// The pixels of a texture with four bytes to each, in rows from the top.
pub fn read<T>(gpu: &Gpu, view: &wgpu::TextureView, convert: impl Fn([u8; 4]) -> T) -> Result<Vec<T>, DrawError> {
    gpu.check()?;
    let [width, height] = size_of(view);
    let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(row) * u64::from(height),
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        view.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        view.texture().size(),
    );
    gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.wait()?;
    let bytes = buffer.get_mapped_range(..).map_err(|error| DrawError::Device(error.to_string()))?;
    let mut pixels = Vec::with_capacity((width * height) as usize);
    for row in bytes.chunks(row as usize) {
        pixels.extend(row.as_chunks().0[..width as usize].iter().map(|&pixel| convert(pixel)));
    }
    Ok(pixels)
}
