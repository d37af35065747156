//! The renderer: its buffers and its threads.

use std::num::NonZero;

use rayon::{ThreadPool, ThreadPoolBuilder};
use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Image, Letterbox, Renderer, Size};

use crate::SimdLevel;
use crate::band::Painter;
use crate::share::Work;
use crate::target::{Band, Target};
use crate::visibility::{Extent, Survey};

/// A band's colours and depths should stay in the second-level cache.
const MOST_BLOCKS_IN_A_BAND: usize = 4800;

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
        let work = Work::of(frame, extents, stride, rows);
        let whole =
            Band { colours: &mut target.colours, depths: &mut target.depths, stride, rows: [0, rows as i32 - 1] };
        let for_cache = (stride * rows).div_ceil(MOST_BLOCKS_IN_A_BAND);
        let paint = |band: Band| simd.run(&mut Painter::new(frame, assets, extents, band));
        match pool.as_ref().filter(|_| work.is_worth_sharing()) {
            Some(pool) => {
                // A cluster is placed and lit anew in each band that it touches, so there are as few as keep all busy.
                let bands = for_cache.next_multiple_of(pool.current_num_threads());
                pool.install(|| work.paint(whole, bands, true, &paint));
            }
            None => work.paint(whole, for_cache, false, &paint),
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
