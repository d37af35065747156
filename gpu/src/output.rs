//! The finished picture, and its ways out: to a window, or back to the CPU.

use wobble_core::picture::{DrawError, Image, Letterbox, Size};

use crate::pipelines::{COLOUR, COPIED_DEPTH, DEPTH, Pipelines, Stage};
use crate::{Gpu, sheets};

/// The colour and depth targets for one size of picture.
pub struct Output {
    pub size: Size,
    pub colour: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    uniforms: wgpu::Buffer,
    /// What `uniforms` holds.
    letterbox: Option<Letterbox>,
    colour_group: wgpu::BindGroup,
    depth_group: wgpu::BindGroup,
}

impl Output {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines, size: Size) -> Self {
        let sides = [size.width(), size.height()];
        let colour = sheets::target(gpu, sides, COLOUR);
        let depth = sheets::sheet(gpu, sides, DEPTH, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 32,
            usage,
            mapped_at_creation: false,
        });
        let [colour_group, depth_group] = [&colour, &depth].map(|view| {
            let entries = &[
                wgpu::BindGroupEntry { binding: 5, resource: wgpu::BindingResource::TextureView(view) },
                wgpu::BindGroupEntry { binding: 6, resource: uniforms.as_entire_binding() },
            ];
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipelines.output_layout,
                entries,
            })
        });
        Self { size, colour, depth, uniforms, letterbox: None, colour_group, depth_group }
    }

    pub fn blit(&mut self, gpu: &Gpu, pipelines: &mut Pipelines, target: &wgpu::TextureView) -> Letterbox {
        let letterbox = Letterbox::new(self.size, sheets::size_of(target));
        if self.letterbox.replace(letterbox) != Some(letterbox) {
            let words = [letterbox.origin, letterbox.extent, [self.size.width(), self.size.height()], [0; 2]];
            gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::cast_slice(&words));
        }
        cover(gpu, pipelines.get(Stage::Upscale(target.texture().format())), &self.colour_group, target);
        letterbox
    }

    pub fn image(&self, gpu: &Gpu) -> Result<Image, DrawError> {
        let pack = |[red, green, blue, _]: [u8; 4]| wobble_core::asset::Texture::texel([red, green, blue, 0]);
        Ok(Image { size: self.size, pixels: sheets::read(gpu, &self.colour, pack)? })
    }

    pub fn depths(&self, gpu: &Gpu, pipelines: &mut Pipelines) -> Result<Vec<u32>, DrawError> {
        let copy = sheets::target(gpu, sheets::size_of(&self.depth), COPIED_DEPTH);
        cover(gpu, pipelines.get(Stage::CopyDepth), &self.depth_group, &copy);
        sheets::read(gpu, &copy, u32::from_le_bytes)
    }
}

/// Runs `pipeline` on every pixel of `target`.
fn cover(gpu: &Gpu, pipeline: &wgpu::RenderPipeline, group: &wgpu::BindGroup, target: &wgpu::TextureView) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[sheets::attachment(target)],
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
}
