//! Shares the bands of a frame among threads.

use std::num::NonZero;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Image, Letterbox, Renderer, Size};

use crate::SimdLevel;
use crate::band::Painter;
use crate::target::{Band, Target};
use crate::visibility::{Extent, Survey};

/// A band's colours and depths should stay in the second-level cache.
const MOST_BLOCKS_IN_A_BAND: usize = 4800;
/// Bands differ in cost, so each thread gets several; but a cluster is placed anew in each band that it touches.
const BANDS_FOR_EACH_THREAD: usize = 2;
/// In triangles and blocks, each worth about 20 ns. With less work, waking other threads costs more than it saves.
const LEAST_WORK_TO_SHARE: usize = 6000;

/// How the software renderer uses the CPU. No choice changes a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SoftOptions {
    /// The vector instructions.
    pub simd: SimdLevel,
    /// Threads; 0 takes one for each core, up to 8.
    pub threads: usize,
}

/// Draws frames on the CPU.
pub struct SoftRenderer {
    simd: SimdLevel,
    pool: Option<ThreadPool>,
    target: Target,
    extents: Vec<Extent>,
    columns: Vec<u16>,
}

impl SoftRenderer {
    /// A renderer with its own threads. If the system refuses them, it draws on the caller's.
    pub fn new(SoftOptions { simd, threads }: SoftOptions) -> Self {
        let threads =
            if threads == 0 { std::thread::available_parallelism().map_or(1, NonZero::get).min(8) } else { threads };
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("raster {index}"));
        let pool = (threads > 1).then(|| builder.build().ok()).flatten();
        Self { simd, pool, target: Target::new(Size::LOW), extents: Vec::new(), columns: Vec::new() }
    }

    /// The options in use, with the count of threads worked out.
    pub fn options(&self) -> SoftOptions {
        SoftOptions { simd: self.simd, threads: self.pool.as_ref().map_or(1, ThreadPool::current_num_threads) }
    }
}

impl Default for SoftRenderer {
    fn default() -> Self {
        Self::new(SoftOptions::default())
    }
}

impl Renderer for SoftRenderer {
    fn draw(&mut self, frame: &Frame, assets: &Assets) -> Result<(), DrawError> {
        let Self { simd, pool, target, extents, .. } = self;
        target.resize(frame.size);
        simd.run(Survey { frame, extents });

        let (stride, rows) = (target.stride(), target.rows());
        let blocks: usize = extents.iter().map(Extent::blocks).sum();
        let work = frame.triangle_count() + blocks.min(2 * stride * rows) + stride * rows / 8;
        let pool = pool.as_ref().filter(|_| work >= LEAST_WORK_TO_SHARE);
        let shared = pool.map_or(1, |pool| pool.current_num_threads() * BANDS_FOR_EACH_THREAD);
        let band_rows = rows.div_ceil(shared.max((stride * rows).div_ceil(MOST_BLOCKS_IN_A_BAND)));
        let paint = |(index, (colours, depths)): (usize, (&mut [_], &mut [_]))| {
            let first = index * band_rows;
            let band =
                Band { rows: [first as i32, (first + colours.len() / stride) as i32 - 1], colours, depths, stride };
            simd.run(&mut Painter::new(frame, assets, extents, band));
        };
        let (colours, depths, blocks) = (&mut target.colours, &mut target.depths, band_rows * stride);
        match pool {
            Some(pool) => pool.install(|| {
                colours
                    .par_chunks_mut(blocks)
                    .zip(depths.par_chunks_mut(blocks))
                    .enumerate()
                    .with_max_len(1)
                    .for_each(paint)
            }),
            None => colours.chunks_mut(blocks).zip(depths.chunks_mut(blocks)).enumerate().for_each(paint),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), DrawError> {
        Ok(())
    }

    fn image(&mut self) -> Result<Image, DrawError> {
        Ok(self.target.image())
    }

    fn depths(&mut self) -> Result<Vec<u32>, DrawError> {
        Ok(self.target.depths())
    }

    fn upscale(&mut self, window: [u32; 2], pixels: &mut Vec<u32>) -> Result<Letterbox, DrawError> {
        Ok(self.target.upscale(window, pixels, &mut self.columns))
    }
}
