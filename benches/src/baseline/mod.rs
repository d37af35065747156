//! The ordinary float pipeline on wgpu, to measure what exactness costs.
//!
//! It draws the clusters that the frame lists, with one draw call for each instance and each sprite. It has lights at
//! vertices, skinning, fog, blending and the diffuse map. It leaves out the other maps, which only favours it.

mod data;
mod store;

use std::collections::HashMap;
use std::num::NonZero;
use std::ops::Range;

use wobble_core::asset::{Assets, MeshId, Texture};
use wobble_core::picture::{DrawError, Frame, Image, Letterbox, Renderer, Size};
use wobble_gpu::{Gpu, read_texture, texture_descriptor};

use data::{DrawUniform, FrameUniform, Vertex};
use store::{Store, Variant};

/// Bytes in the shader's array of joints.
const JOINT_BYTES: u64 = 256 * 48;

/// Draws frames with floats. Its pictures are near the reference's, not equal to them.
pub struct Baseline {
    gpu: Gpu,
    store: Store,
    /// Colour and depth.
    targets: [wgpu::TextureView; 2],
    size: Size,
    /// The frame's uniform, then the buffers for the lists in `batch`: uniforms, joints, quads and triangles.
    buffers: [wgpu::Buffer; 5],
    uniforms: wgpu::BindGroup,
    batch: Batch,
}

/// One frame, regrouped by instance.
#[derive(Default)]
struct Batch {
    /// For each of the frame's draws, its items.
    items: Vec<Vec<u32>>,
    /// In drawing order: the draw, its triangles and the offset of its joints.
    calls: Vec<(usize, Range<u32>, u32)>,
    uniforms: Vec<DrawUniform>,
    joints: Vec<[f32; 4]>,
    quads: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    /// The triangles of meshes that are wholly in view, which all their instances share.
    whole: HashMap<MeshId, Range<u32>>,
}

impl Baseline {
    /// A baseline on `gpu`. It fails where the driver has no affine varyings, as on GLES.
    pub fn new(gpu: Gpu) -> Result<Self, DrawError> {
        use wgpu::BufferUsages as Usage;
        let usages = [Usage::UNIFORM, Usage::UNIFORM, Usage::UNIFORM, Usage::VERTEX, Usage::INDEX];
        let buffers = usages.map(|usage| buffer(&gpu, 2 * JOINT_BYTES, usage | Usage::COPY_DST));
        let (mut store, size) = (Store::new(gpu.clone()), Size::default());
        store.pipeline(Variant {
            blend: Default::default(),
            layer: wobble_core::picture::frame::Layer::World,
            culled: None,
            skinned: false,
        });
        gpu.check()?;
        let (targets, uniforms) = (targets(&gpu, size), uniforms(&gpu, &store, &buffers));
        Ok(Self { gpu, store, targets, size, buffers, uniforms, batch: Batch::default() })
    }

    fn upload(&mut self, frame: &Frame) {
        use bytemuck::cast_slice;
        let (Batch { uniforms: draws, joints, quads, triangles, .. }, own) = (&self.batch, data::frame_uniform(frame));
        let lists: [&[u8]; 5] =
            [cast_slice(&own), cast_slice(draws), cast_slice(joints), cast_slice(quads), cast_slice(triangles)];
        for (index, bytes) in lists.into_iter().enumerate().filter(|(_, bytes)| !bytes.is_empty()) {
            // The whole array of joints is bound from each offset, so there has to be that much room after the last.
            let needed = bytes.len() as u64 + JOINT_BYTES;
            if self.buffers[index].size() < needed {
                self.buffers[index] = buffer(&self.gpu, needed.next_power_of_two(), self.buffers[index].usage());
                self.uniforms = uniforms(&self.gpu, &self.store, &self.buffers);
            }
            self.gpu.queue.write_buffer(&self.buffers[index], 0, bytes);
        }
    }

    fn record(&mut self, pass: &mut wgpu::RenderPass, frame: &Frame, assets: &Assets) {
        pass.set_index_buffer(self.buffers[4].slice(..), wgpu::IndexFormat::Uint32);
        let (mut last_variant, mut last_map, mut last_mesh) = (None, None, None);
        for ((draw, triangles, joints), slot) in self.batch.calls.iter().zip(0..) {
            let draw = &frame.draws[*draw];
            let style = &frame.styles[draw.style as usize];
            let culled = (!style.two_sided).then_some(if draw.mirrored { wgpu::Face::Front } else { wgpu::Face::Back });
            let variant = Variant { blend: style.blend, layer: style.layer, culled, skinned: draw.skinning.is_some() };
            if last_variant.replace(variant) != Some(variant) {
                pass.set_pipeline(self.store.pipeline(variant));
            }
            if last_map.replace((style.maps[0], style.wrap)) != Some((style.maps[0], style.wrap)) {
                pass.set_bind_group(
                    1,
                    self.store.map(style.maps[0].and_then(|id| assets.textures.get(id)), style.wrap),
                    &[],
                );
            }
            if last_mesh.replace(draw.mesh) != Some(draw.mesh) {
                let mesh = draw.mesh.and_then(|id| assets.meshes.get(id));
                pass.set_vertex_buffer(0, mesh.map_or(&self.buffers[3], |mesh| self.store.vertices(mesh)).slice(..));
            }
            pass.set_bind_group(0, &self.uniforms, &[slot * size_of::<DrawUniform>() as u32, *joints]);
            let each = if draw.mesh.is_some() { triangles.len().max(1) } else { 2 };
            for first in triangles.clone().step_by(each) {
                pass.draw_indexed(3 * first..3 * (first + each as u32), 0, 0..1);
            }
        }
    }
}

impl Batch {
    fn gather(&mut self, frame: &Frame, assets: &Assets) {
        self.items.iter_mut().for_each(Vec::clear);
        self.items.resize_with(self.items.len().max(frame.draws.len()), Vec::new);
        self.calls.clear();
        self.uniforms.clear();
        self.joints.clear();
        self.quads.clear();
        self.triangles.clear();
        self.whole.clear();
        self.quads.extend(data::vertices(&frame.quads));
        for (item, index) in frame.items.iter().zip(0..) {
            let items = &mut self.items[item.draw as usize];
            self.calls.extend(items.is_empty().then_some((item.draw as usize, 0..0, 0)));
            items.push(index);
        }
        for (index, triangles, joints) in &mut self.calls {
            let (draw, items) =
                (&frame.draws[*index], self.items[*index].iter().map(|&item| &frame.items[item as usize]));
            let lamps = items.clone().fold(0, |lamps, item| lamps | item.lamps);
            self.uniforms.push(data::draw_uniform(draw, &frame.styles[draw.style as usize], lamps));

            let count: usize = items.clone().map(|item| usize::from(item.cluster.triangle_count)).sum();
            let list = || {
                let first = self.triangles.len() as u32;
                for (item, (_, blocks)) in items.filter_map(|item| Some((item, frame.blocks(item, assets)?))) {
                    self.triangles.extend(data::indices(item.cluster, blocks));
                }
                first..self.triangles.len() as u32
            };
            *triangles = match draw
                .mesh
                .filter(|&id| assets.meshes.get(id).is_some_and(|mesh| mesh.triangle_count() == count))
            {
                Some(id) => self.whole.entry(id).or_insert_with(list).clone(),
                None => list(),
            };

            if let Some(skinning) = draw.skinning {
                let next = frame.draws[*index + 1..].iter().find_map(|later| later.skinning);
                let end = next.map_or(frame.joints.len(), |next| next.first_joint as usize);
                self.joints.resize(self.joints.len().next_multiple_of(16), [0.0; 4]);
                *joints = size_of_val(&self.joints[..]) as u32;
                self.joints.extend(frame.joints[skinning.first_joint as usize..end].iter().flat_map(data::rows));
            }
        }
    }
}

impl Renderer for Baseline {
    fn draw(&mut self, frame: &Frame, assets: &Assets) -> Result<(), DrawError> {
        if self.size != frame.size {
            (self.size, self.targets) = (frame.size, targets(&self.gpu, frame.size));
        }
        self.batch.gather(frame, assets);
        self.upload(frame);
        let [r, g, b] = frame.sky.0.map(|channel| f64::from(channel) / 255.0);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.targets[0],
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.targets[1],
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.record(&mut pass, frame, assets);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }

    fn finish(&mut self) -> Result<(), DrawError> {
        self.gpu.wait()
    }

    fn image(&mut self) -> Result<Image, DrawError> {
        let pixels = read_texture(&self.gpu, &self.targets[0], |[r, g, b, _]| Texture::texel([r, g, b, 0]))?;
        Ok(Image { size: self.size, pixels })
    }

    fn depths(&mut self) -> Result<Vec<u32>, DrawError> {
        Err(DrawError::Device("the float baseline has no 24-bit depths".into()))
    }

    fn upscale(&mut self, _: [u32; 2], _: &mut Vec<u32>) -> Result<Letterbox, DrawError> {
        Err(DrawError::Device("the float baseline draws to no window".into()))
    }
}

fn buffer(gpu: &Gpu, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

fn targets(gpu: &Gpu, size: Size) -> [wgpu::TextureView; 2] {
    [(store::COLOUR, wgpu::TextureUsages::COPY_SRC), (store::DEPTH, wgpu::TextureUsages::empty())].map(
        |(format, usage)| {
            let descriptor = texture_descriptor(
                [size.width(), size.height()],
                format,
                usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            );
            gpu.device.create_texture(&descriptor).create_view(&Default::default())
        },
    )
}

fn uniforms(gpu: &Gpu, store: &Store, buffers: &[wgpu::Buffer; 5]) -> wgpu::BindGroup {
    let sizes = [size_of::<FrameUniform>() as u64, size_of::<DrawUniform>() as u64, JOINT_BYTES];
    let binding = |(buffer, size)| {
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size: NonZero::new(size) })
    };
    store::bind_group(&gpu.device, &store.layouts[0], buffers.iter().zip(sizes).map(binding))
}

#[cfg(test)]
mod tests {
    use wobble_core::picture::Shot;
    use wobble_softraster::SoftRenderer;

    use super::*;
    use crate::{Workload, scenes};

    /// A ratio to the baseline means something only while both draw the same scene.
    #[test]
    fn it_draws_nearly_the_picture_of_the_reference() {
        let Some(gpu) = wobble_conformance::gpu_for_test() else { return };
        let (mut baseline, mut exact) = (Baseline::new(gpu).unwrap(), SoftRenderer::default());
        for scene in scenes::ALL.iter().filter(|scene| !["orm", "level-x10"].contains(&scene.name)) {
            let (mut built, mut shot) = (scene.build(), Shot::default());
            built.show(1, &mut shot);
            let [ours, theirs] = [&mut exact as &mut dyn Renderer, &mut baseline].map(|renderer| {
                renderer.draw(&Frame::new(&shot, built.assets()), built.assets()).unwrap();
                renderer.image().unwrap().to_rgb()
            });
            let drawn: Vec<_> = ours.iter().zip(&theirs).filter(|&(&ours, &theirs)| ours > 0 || theirs > 0).collect();
            let near = drawn.iter().filter(|(ours, theirs)| ours.abs_diff(**theirs) <= 9).count();
            assert!(drawn.len() > 5000 && near * 100 > drawn.len() * 70, "{}: {near} of {}", scene.name, drawn.len());
        }
    }
}
