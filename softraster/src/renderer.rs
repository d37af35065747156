//! The renderer: its buffers and its threads.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};

use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Image, Letterbox, Renderer, Size};

use crate::SimdLevel;
use crate::band::{Painter, Scratch};
use crate::crew::Crew;
use crate::dealer::Dealer;
use crate::target::{Band, Target};
use crate::upscale::Upscaler;
use crate::visibility::{Extent, Survey};
use crate::work::Work;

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
    crew: Option<Crew>,
    target: Target,
    extents: Vec<Extent>,
    upscaler: Upscaler,
    /// One for each thread.
    scratch: Vec<Mutex<Box<Scratch>>>,
}

impl SoftRenderer {
    /// A renderer with its own threads. If the system refuses them, it draws on the caller's.
    pub fn new(SoftOptions { simd, threads }: SoftOptions) -> Self {
        let threads =
            if threads == 0 { std::thread::available_parallelism().map_or(1, NonZero::get).min(8) } else { threads };
        let crew = Crew::new(threads - 1);
        let scratch = (0..crew.as_ref().map_or(1, Crew::threads)).map(|_| Mutex::default()).collect();
        Self { simd, crew, target: Target::new(Size::LOW), extents: Vec::new(), upscaler: Upscaler::default(), scratch }
    }

    /// The options in use, with the count of threads worked out.
    pub fn options(&self) -> SoftOptions {
        SoftOptions { simd: self.simd, threads: self.scratch.len() }
    }

    /// As [`Renderer::upscale`], into memory that the caller has. It fills as many whole rows as `pixels` holds.
    pub fn upscale_into(&mut self, window: [u32; 2], pixels: &mut [u32]) -> Letterbox {
        let letterbox = Letterbox::new(self.target.size(), window);
        self.upscaler.fill(&self.target, &letterbox, pixels);
        letterbox
    }
}

impl Default for SoftRenderer {
    fn default() -> Self {
        Self::new(SoftOptions::default())
    }
}

impl Renderer for SoftRenderer {
    fn draw(&mut self, frame: &Frame, assets: &Assets) -> Result<(), DrawError> {
        let Self { simd, crew, target, extents, scratch, .. } = self;
        target.resize(frame.size);
        simd.run(Survey { frame, extents });

        let (stride, rows) = (target.stride(), target.rows());
        let work = Work::of(frame, extents, stride, rows);
        let whole =
            Band { colours: &mut target.colours, depths: &mut target.depths, stride, rows: [0, rows as i32 - 1] };
        let crew = crew.as_mut().filter(|_| work.is_worth_sharing());
        let threads = crew.as_ref().map_or(1, |crew| crew.threads());
        let dealer =
            Dealer::new(&work, whole, (stride * rows).div_ceil(MOST_BLOCKS_IN_A_BAND).next_multiple_of(threads));
        let paint = |thread: usize| {
            let scratch = &mut scratch[thread].lock().unwrap_or_else(PoisonError::into_inner);
            dealer.serve(thread, |task| simd.run(&mut Painter::new(frame, assets, extents, &dealer, task, scratch)));
        };
        match crew {
            Some(crew) => crew.run(&paint),
            None => paint(0),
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
        let [width, height] = Letterbox::new(self.target.size(), window).window;
        pixels.resize((width * height) as usize, 0);
        Ok(self.upscale_into(window, pixels))
    }
}
