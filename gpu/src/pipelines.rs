//! The shader, and its pipelines, each built when it is first needed.

use std::collections::HashMap;

use wobble_core::picture::Blend;
use wobble_core::picture::frame::{Shading, Style};

use crate::Gpu;

pub const COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const PLACED: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Sint;
pub const COPIED_DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;

/// The WGSL text of every stage.
pub fn shader_source() -> String {
    [
        include_str!("shaders/arithmetic.wgsl"),
        include_str!("shaders/memory.wgsl"),
        include_str!("shaders/vertex.wgsl"),
        include_str!("shaders/light.wgsl"),
        include_str!("shaders/clip.wgsl"),
        include_str!("shaders/setup.wgsl"),
        include_str!("shaders/pixel.wgsl"),
        include_str!("shaders/maps.wgsl"),
        include_str!("shaders/output.wgsl"),
    ]
    .concat()
}

/// What tells the pipelines for triangles apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub shading: Shading,
    pub blend: Blend,
    pub writes_depth: bool,
}

impl Variant {
    #[inline]
    pub fn of(style: &Style) -> Self {
        Self { shading: style.shading, blend: style.blend, writes_depth: style.writes_depth() }
    }
}

/// One pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Place { per_pixel: bool },
    Background,
    Triangles(Variant),
    Upscale(wgpu::TextureFormat),
    CopyDepth,
}

pub struct Pipelines {
    gpu: Gpu,
    shader: wgpu::ShaderModule,
    texel_row: u32,
    /// The five textures of `memory.wgsl`.
    pub frame_layout: wgpu::BindGroupLayout,
    /// The texture and the uniforms of `output.wgsl`.
    pub output_layout: wgpu::BindGroupLayout,
    built: HashMap<Stage, wgpu::RenderPipeline>,
}

impl Pipelines {
    /// `texel_row` is the width of the heap of maps, a power of two.
    pub fn new(gpu: &Gpu, source: &str, texel_row: u32) -> Self {
        use wgpu::TextureSampleType::{Float, Sint, Uint};
        let texture = |sample_type| wgpu::BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let layout = |first: u32, types: &[wgpu::BindingType]| {
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            let entries: Vec<_> = types.iter().zip(first..).map(entry).collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        Self {
            gpu: gpu.clone(),
            shader: gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            }),
            texel_row,
            frame_layout: layout(0, &[Sint, Sint, Uint, Sint, Sint].map(texture)),
            output_layout: layout(5, &[texture(Float { filterable: false }), uniform]),
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, stage: Stage) -> &wgpu::RenderPipeline {
        if !self.built.contains_key(&stage) {
            self.built.insert(stage, self.build(stage));
        }
        &self.built[&stage]
    }

    fn build(&self, stage: Stage) -> wgpu::RenderPipeline {
        let depth = |write, compare| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(write),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let (mut vertex, mut shading, mut layout) = ("cover", Shading::Plain, &self.frame_layout);
        let (mut depth_stencil, mut blend) = (None, None);
        let (fragment, formats) = match stage {
            Stage::Place { per_pixel: false } => ("place_for_vertices", vec![PLACED]),
            Stage::Place { per_pixel: true } => {
                shading = Shading::PerPixel;
                ("place_for_pixels", vec![PLACED, PLACED])
            }
            Stage::Background => {
                depth_stencil = Some(depth(false, wgpu::CompareFunction::Always));
                ("draw_background", vec![COLOUR])
            }
            Stage::Triangles(variant) => {
                (vertex, shading, blend) = ("set_up", variant.shading, blend_state(variant.blend));
                depth_stencil = Some(depth(variant.writes_depth, wgpu::CompareFunction::Greater));
                ("draw_pixel", vec![COLOUR])
            }
            Stage::Upscale(format) => {
                layout = &self.output_layout;
                ("upscale", vec![format])
            }
            Stage::CopyDepth => {
                layout = &self.output_layout;
                ("copy_depth", vec![COPIED_DEPTH])
            }
        };
        let constants = [("SHADING", f64::from(shading as u8)), ("TEXEL_ROW_BITS", f64::from(self.texel_row.ilog2()))];
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let targets: Vec<_> =
            formats.into_iter().map(|format| Some(wgpu::ColorTargetState { blend, ..format.into() })).collect();
        let (device, module) = (&self.gpu.device, &self.shader);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout)],
            ..Default::default()
        });
        self.gpu.render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    let operation = match blend {
        Blend::Opaque => return None,
        Blend::Add => wgpu::BlendOperation::Add,
        Blend::Subtract => wgpu::BlendOperation::ReverseSubtract,
    };
    let color =
        wgpu::BlendComponent { src_factor: wgpu::BlendFactor::One, dst_factor: wgpu::BlendFactor::One, operation };
    Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent::REPLACE })
}
