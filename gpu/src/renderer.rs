//! Uploads a frame and records its two passes.

use wobble_core::asset::{Assets, Mesh, MeshId, Texture, TextureId};
use wobble_core::picture::frame::{Shading, Style};
use wobble_core::picture::{Blend, DrawError, Frame, Image, Letterbox, Renderer, Size};

use crate::heap::Heap;
use crate::output::Output;
use crate::pipelines::{COLOUR, PLACED, Pipelines, Stage, Variant, shader_source};
use crate::records::{FRAME_ROW, Records, SLOTS_IN_A_JOB};
use crate::resident::MESH_ROW;
use crate::{Gpu, sheets};

/// The vertex pass fills tiles of 8x8, and has this many in a row.
const TILES_IN_A_ROW: u32 = 128;
/// A job has 18 bits for the number of its tile.
const MOST_TILES: u32 = 1 << 18;

/// Draws frames on a GPU.
pub struct GpuRenderer {
    gpu: Gpu,
    pipelines: Pipelines,
    meshes: Heap<Mesh>,
    maps: Heap<Texture>,
    records: Records,
    /// Holds `records`.
    frame_words: wgpu::TextureView,
    /// The targets of the vertex pass.
    placed: [wgpu::TextureView; 2],
    /// For the vertex pass and for the triangles; `None` after any of their textures was replaced.
    groups: Option<[wgpu::BindGroup; 2]>,
    output: Output,
}

impl GpuRenderer {
    /// A renderer on `gpu`.
    pub fn new(gpu: Gpu) -> Result<Self, DrawError> {
        Self::with_shader(gpu, &shader_source())
    }

    /// A renderer that runs `source` in place of [`shader_source`]. Tests use it to show that they notice a change.
    pub fn with_shader(gpu: Gpu, source: &str) -> Result<Self, DrawError> {
        let texel_row = 1 << gpu.device.limits().max_texture_dimension_2d.min(8192).ilog2();
        let pipelines = Pipelines::new(&gpu, source, texel_row);
        let renderer = Self {
            meshes: Heap::new(&gpu, MESH_ROW, 16),
            maps: Heap::new(&gpu, texel_row, 32),
            records: Records::default(),
            frame_words: sheets::sheet(&gpu, [FRAME_ROW, 8], PLACED, wgpu::TextureUsages::COPY_DST),
            placed: [(); 2].map(|()| sheets::target(&gpu, [8 * TILES_IN_A_ROW, 8], PLACED)),
            groups: None,
            output: Output::new(&gpu, &pipelines, Size::LOW),
            pipelines,
            gpu,
        };
        renderer.gpu.check().map(|()| renderer)
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Uploads `assets` and builds the shader variants that their materials use, so that no later frame has to.
    pub fn prepare(&mut self, assets: &Assets) -> Result<(), DrawError> {
        let meshes: Vec<_> = assets.meshes.iter().map(|(id, _)| id).collect();
        let maps: Vec<_> = assets.textures.iter().map(|(id, _)| id).collect();
        // If they do not all fit at once, each frame still brings in what it needs.
        let _ = self.require(assets, meshes.into_iter(), maps.into_iter());

        let flat = |blend, writes_depth| Variant { shading: Shading::Plain, blend, writes_depth };
        let quads = [
            flat(Blend::Opaque, true),
            flat(Blend::Opaque, false),
            flat(Blend::Add, false),
            flat(Blend::Subtract, false),
        ];
        for variant in
            assets.materials.iter().map(|(_, material)| Variant::of(&Style::of(material, assets))).chain(quads)
        {
            self.pipelines.get(Stage::Place { per_pixel: variant.shading == Shading::PerPixel });
            self.pipelines.get(Stage::Triangles(variant));
        }
        self.pipelines.get(Stage::Background);
        self.gpu.check()
    }

    /// Shows the last frame in `target`, upscaled and letterboxed. Its format has 8 bits a channel and is not sRGB.
    pub fn blit(&mut self, target: &wgpu::TextureView) -> Result<Letterbox, DrawError> {
        self.gpu.check()?;
        let letterbox = self.output.blit(&self.gpu, &mut self.pipelines, target);
        self.gpu.check().map(|()| letterbox)
    }

    fn require(
        &mut self,
        assets: &Assets,
        meshes: impl Iterator<Item = MeshId> + Clone,
        maps: impl Iterator<Item = TextureId> + Clone,
    ) -> Result<(), DrawError> {
        if self.meshes.require(&self.gpu, &assets.meshes, meshes)? {
            self.groups = None;
        }
        if self.maps.require(&self.gpu, &assets.textures, maps)? {
            self.groups = None;
        }
        Ok(())
    }

    /// Sends all that the frame's shaders read, and makes room for the vertex pass.
    fn upload(&mut self, frame: &Frame, assets: &Assets, targets: usize) -> Result<(), DrawError> {
        let maps = frame.styles.iter().flat_map(|style| style.maps).flatten();
        self.require(assets, frame.draws.iter().filter_map(|draw| draw.mesh), maps)?;
        self.records.fill(frame, assets, &self.meshes, &self.maps);

        let rows = self.records.words.len() as u32 / FRAME_ROW;
        let placed_rows = self.placed_rows();
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        if rows.max(placed_rows) > most || self.records.tiles > MOST_TILES {
            return Err(DrawError::TooLarge(format!("{} triangles are in view", frame.triangle_count())));
        }
        let placed = self.placed[..targets].iter_mut().map(|view| (view, placed_rows));
        for (view, rows) in
            placed.chain([(&mut self.frame_words, rows)]).filter(|(view, rows)| view.texture().height() < *rows)
        {
            let size = [view.texture().width(), rows.next_power_of_two().min(most)];
            (*view, self.groups) = (sheets::sheet(&self.gpu, size, PLACED, view.texture().usage()), None);
        }
        // The attachments of one pass must be of one size.
        if targets == 2 && sheets::size_of(&self.placed[0]) != sheets::size_of(&self.placed[1]) {
            (self.placed[1], self.groups) = (sheets::target(&self.gpu, sheets::size_of(&self.placed[0]), PLACED), None);
        }
        sheets::write(
            &self.gpu,
            &self.frame_words,
            [0, 0],
            [FRAME_ROW, rows],
            bytemuck::cast_slice(&self.records.words),
        );
        Ok(())
    }

    fn placed_rows(&self) -> u32 {
        8 * self.records.tiles.div_ceil(TILES_IN_A_ROW)
    }

    fn bind(&self) -> [wgpu::BindGroup; 2] {
        // The vertex pass cannot read its own targets, so the meshes fill their places.
        [[&self.meshes.view; 2], self.placed.each_ref()].map(|[corners, light]| {
            let views = [&self.frame_words, &self.meshes.view, &self.maps.view, corners, light];
            let entry =
                |(view, binding)| wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::TextureView(view) };
            let entries: Vec<_> = views.into_iter().zip(0..).map(entry).collect();
            self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.pipelines.frame_layout,
                entries: &entries,
            })
        })
    }
}

impl Renderer for GpuRenderer {
    fn draw(&mut self, frame: &Frame, assets: &Assets) -> Result<(), DrawError> {
        self.gpu.check()?;
        if self.output.size != frame.size {
            self.output = Output::new(&self.gpu, &self.pipelines, frame.size);
        }
        let per_pixel = frame.styles.iter().any(|style| style.shading == Shading::PerPixel);
        let targets = 1 + usize::from(per_pixel);
        self.upload(frame, assets, targets)?;
        let (tiles, placed_rows) = (self.records.tiles, self.placed_rows());
        let groups = self.groups.take().unwrap_or_else(|| self.bind());
        let [for_vertices, for_triangles] = &*self.groups.insert(groups);

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if tiles > 0 {
            let color_attachments = &self.placed.each_ref().map(sheets::attachment)[..targets];
            let mut pass =
                encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
            pass.set_pipeline(self.pipelines.get(Stage::Place { per_pixel }));
            pass.set_bind_group(0, for_vertices, &[]);
            pass.set_scissor_rect(0, 0, 8 * tiles.min(TILES_IN_A_ROW), placed_rows);
            pass.draw(0..3, 0..1);
        }
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[sheets::attachment(&self.output.colour)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.output.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(self.pipelines.get(Stage::Background));
        pass.set_bind_group(0, for_triangles, &[]);
        pass.draw(0..3, 0..1);
        for (variant, jobs) in &self.records.runs {
            pass.set_pipeline(self.pipelines.get(Stage::Triangles(*variant)));
            pass.draw(3 * SLOTS_IN_A_JOB * jobs.start..3 * SLOTS_IN_A_JOB * jobs.end, 0..1);
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }

    fn finish(&mut self) -> Result<(), DrawError> {
        self.gpu.wait()
    }

    fn image(&mut self) -> Result<Image, DrawError> {
        self.output.image(&self.gpu)
    }

    fn depths(&mut self) -> Result<Vec<u32>, DrawError> {
        self.output.depths(&self.gpu, &mut self.pipelines)
    }

    fn upscale(&mut self, window: [u32; 2], pixels: &mut Vec<u32>) -> Result<Letterbox, DrawError> {
        let window @ [width, height] = Letterbox::new(self.output.size, window).window;
        if width.max(height) > self.gpu.device.limits().max_texture_dimension_2d {
            return Err(DrawError::TooLarge(format!("the window is {width}x{height}")));
        }
        let target = sheets::target(&self.gpu, window, COLOUR);
        let letterbox = self.blit(&target)?;
        *pixels = sheets::read(&self.gpu, &target, |[red, green, blue, _]| u32::from_be_bytes([0, red, green, blue]))?;
        Ok(letterbox)
    }
}
