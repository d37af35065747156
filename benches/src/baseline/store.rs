//! The baseline's pipelines, meshes and textures on the GPU, each made when it is first drawn.

use std::collections::HashMap;
use std::sync::Arc;

use wgpu::util::DeviceExt;
use wobble_conformance::kit::textures;
use wobble_core::asset::{Mesh, Texture, Wrap};
use wobble_core::picture::Blend;
use wobble_core::picture::frame::Layer;
use wobble_gpu::{Gpu, texture_descriptor};

use super::data::{self, Vertex};

pub const COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone, Copy, PartialEq)]
pub struct Variant {
    pub blend: Blend,
    pub layer: Layer,
    pub culled: Option<wgpu::Face>,
    pub skinned: bool,
}

type MapKey = (*const Texture, [Wrap; 2]);

pub struct Store {
    gpu: Gpu,
    shader: wgpu::ShaderModule,
    /// The layouts of the uniforms and of a map.
    pub layouts: [wgpu::BindGroupLayout; 2],
    white: Arc<Texture>,
    pipelines: Vec<(Variant, wgpu::RenderPipeline)>,
    // Both are keyed by address. Each entry holds its `Arc`, so no other value can get that address.
    meshes: HashMap<*const Mesh, (Arc<Mesh>, wgpu::Buffer)>,
    maps: HashMap<MapKey, (Arc<Texture>, wgpu::BindGroup)>,
}

impl Store {
    pub fn new(gpu: Gpu) -> Self {
        let uniform = |has_dynamic_offset| wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let map = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering);
        let layouts = [&[uniform(false), uniform(true), uniform(true)][..], &[map, sampler]].map(|types| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        });
        let (shader, white) =
            (gpu.device.create_shader_module(wgpu::include_wgsl!("float.wgsl")), textures::solid([255; 3]).into());
        Self { gpu, shader, layouts, white, pipelines: Vec::new(), meshes: HashMap::new(), maps: HashMap::new() }
    }

    pub fn pipeline(&mut self, variant: Variant) -> &wgpu::RenderPipeline {
        let index = self.pipelines.iter().position(|known| known.0 == variant).unwrap_or_else(|| {
            self.pipelines.push((variant, self.build(variant)));
            self.pipelines.len() - 1
        });
        &self.pipelines[index].1
    }

    pub fn vertices(&mut self, mesh: &Arc<Mesh>) -> &wgpu::Buffer {
        let upload = || {
            let vertices: Vec<_> = data::vertices(mesh.vertices()).collect();
            let (contents, usage) = (bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX);
            (
                mesh.clone(),
                self.gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage }),
            )
        };
        &self.meshes.entry(Arc::as_ptr(mesh)).or_insert_with(upload).1
    }

    pub fn map(&mut self, texture: Option<&Arc<Texture>>, wrap: [Wrap; 2]) -> &wgpu::BindGroup {
        let (texture, Gpu { device, queue, .. }) = (texture.unwrap_or(&self.white), &self.gpu);
        let upload = || {
            let usage = wgpu::TextureUsages::TEXTURE_BINDING;
            let descriptor = texture_descriptor([texture.width(), texture.height()], COLOUR, usage);
            let texels = device.create_texture_with_data(queue, &descriptor, Default::default(), &texture.to_rgba());
            let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            });
            let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                ..Default::default()
            });
            let view = texels.create_view(&Default::default());
            let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
            (texture.clone(), bind_group(device, &self.layouts[1], resources))
        };
        &self.maps.entry((Arc::as_ptr(texture), wrap)).or_insert_with(upload).1
    }

    fn build(&self, Variant { blend, layer, culled, skinned }: Variant) -> wgpu::RenderPipeline {
        let bind_group_layouts = &self.layouts.each_ref().map(Some);
        let layout = self
            .gpu
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
        let mixing = |operation| wgpu::BlendState {
            color: wgpu::BlendComponent {
                src_factor: wgpu::BlendFactor::One,
                dst_factor: wgpu::BlendFactor::One,
                operation,
            },
            alpha: wgpu::BlendComponent::REPLACE,
        };
        let mixing = match blend {
            Blend::Opaque => None,
            Blend::Add => Some(mixing(wgpu::BlendOperation::Add)),
            Blend::Subtract => Some(mixing(wgpu::BlendOperation::ReverseSubtract)),
        };
        let constants = &[("SKINNED", f64::from(skinned))];
        let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        self.gpu.render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.shader,
                entry_point: None,
                compilation_options,
                buffers: &[Some(Vertex::LAYOUT)],
            },
            primitive: wgpu::PrimitiveState { cull_mode: culled, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(layer == Layer::World && blend == Blend::Opaque),
                depth_compare: Some(match layer {
                    Layer::Sky => wgpu::CompareFunction::GreaterEqual,
                    Layer::World => wgpu::CompareFunction::Greater,
                    Layer::Overlay => wgpu::CompareFunction::Always,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.shader,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: mixing, ..COLOUR.into() })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
