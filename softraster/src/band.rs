//! Takes every item of a frame through the stages, for one band of the picture.

use fearless_simd::prelude::*;
use wobble_core::asset::{Assets, TriangleBlock, VertexBlock};
use wobble_core::picture::frame::{Frame, Item, Shading};

use crate::bits::Bits;
use crate::clip::Fans;
use crate::cull::{Fates, Sieve, used_blocks};
use crate::dealer::{Dealer, Task};
use crate::lanes::{apart, prefetch};
use crate::level::Kernel;
use crate::pixel::{Pending, Pixels};
use crate::queue::{Brush, Queue};
use crate::scan::{BATCH, Scan};
use crate::setup::Triangles;
use crate::target::Band;
use crate::texels::Sampler;
use crate::vertex::{CLUSTER_BLOCKS, Corners};
use crate::visibility::Extent;
use crate::{light, pixel};

/// With fewer items left, handing half a band to another thread costs more than it saves.
const FEWEST_ITEMS_WORTH_SHARING: usize = 4;

/// The work on one band.
pub struct Painter<'a, 's> {
    frame: &'a Frame,
    assets: &'a Assets,
    extents: &'a [Extent],
    dealer: &'s Dealer<'a>,
    band: Band<'a>,
    items_done: usize,
    pending: [Pending<'a>; BATCH],
    queue: Queue<'a>,
    scratch: &'s mut Scratch,
}

/// The memory that one thread reuses.
#[derive(Default)]
pub struct Scratch {
    corners: Corners,
    triangles: Triangles,
    scan: Scan,
}

impl Kernel for &mut Painter<'_, '_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        if self.items_done == 0 {
            pixel::clear(simd, &mut self.band, self.frame.sky);
        }
        let mut next = self.find_next(simd, self.items_done);
        while let Some((index, vertices, triangles)) = next {
            // Its vertices arrive from memory while this item is drawn.
            next = self.find_next(simd, index + 1);
            self.draw_item(simd, &self.frame.items[index], vertices, triangles);
            if self.dealer.is_wanted() && self.frame.items.len() - index > FEWEST_ITEMS_WORTH_SHARING {
                self.flush(simd);
                self.dealer.share(&mut self.band, index + 1);
            }
        }
        self.flush(simd);
    }
}

impl<'a, 's> Painter<'a, 's> {
    pub fn new(
        frame: &'a Frame,
        assets: &'a Assets,
        extents: &'a [Extent],
        dealer: &'s Dealer<'a>,
        Task { band, items_done }: Task<'a>,
        scratch: &'s mut Scratch,
    ) -> Self {
        Self {
            frame,
            assets,
            extents,
            dealer,
            band,
            items_done,
            pending: [Pending::default(); BATCH],
            queue: Queue::default(),
            scratch,
        }
    }

    /// The first item from `start` on that may show, with its vertices and triangles.
    #[inline(always)]
    fn find_next<S: Simd>(&self, simd: S, start: usize) -> Option<(usize, &'a [VertexBlock], &'a [TriangleBlock])> {
        for (index, extent) in self.extents.iter().enumerate().skip(start) {
            if extent.shows(simd, &self.band)
                && let Some((vertices, triangles)) = self.frame.blocks(&self.frame.items[index], self.assets)
            {
                for block in vertices {
                    for part in [&block.position[0], &block.position[2], &block.uv[1], &block.colour] {
                        prefetch(simd, part);
                    }
                }
                triangles.iter().step_by(2).for_each(|block| prefetch(simd, block));
                return Some((index, vertices, triangles));
            }
        }
        None
    }

    #[inline(always)]
    fn draw_item<S: Simd>(&mut self, simd: S, item: &Item, vertices: &[VertexBlock], triangles: &[TriangleBlock]) {
        let (frame, draw) = (self.frame, &self.frame.draws[item.draw as usize]);
        let style = &frame.styles[draw.style as usize];
        apart!(simd, self.scratch.corners.place(simd, frame, draw, vertices, item.planes != 0));

        let sieve = Sieve { draw, two_sided: style.two_sided, crossing: item.planes != 0, rows: self.band.rows };
        let (mut fates, mut any) = ([Fates::default(); 8], 0);
        for (index, (fates, block)) in fates.iter_mut().zip(triangles).enumerate() {
            let count = usize::from(item.cluster.triangle_count) - 8 * index;
            *fates = sieve.cull(simd, &self.scratch.corners.snapped, block, count);
            any |= fates.drawn | fates.clipped;
        }
        if any == 0 {
            return;
        }
        let per_pixel = style.shading == Shading::PerPixel;
        // Lamps cost far more than finding the blocks that need them.
        let used = if item.lamps == 0 { u8::MAX } else { used_blocks(&fates, triangles) };
        let blocks = vertices.iter().enumerate().take(8).filter(|(index, _)| used >> index & 1 != 0);
        apart!(simd, light::shade(simd, &mut self.scratch.corners, frame, draw, blocks, item.lamps, per_pixel));

        let diffuse = style.maps[0].and_then(|id| self.assets.textures.get(id));
        let brush = Brush { style, diffuse: diffuse.map(|texture| Sampler::new(texture)).unwrap_or_default() };
        if !self.queue.takes(style) {
            self.flush(simd);
        }
        self.queue.style = Some(style);
        for (fates, block) in fates.into_iter().zip(triangles) {
            if fates.clipped == 0 {
                self.push(simd, block, fates, brush);
            } else {
                apart!(simd, self.draw_clipped(simd, block, fates.drawn | fates.clipped, sieve, brush));
            }
        }
    }

    /// Draws those of a block's triangles that have a bit in `lanes`, of which some cross the edge of the view.
    #[inline(always)]
    fn draw_clipped<S: Simd>(&mut self, simd: S, block: &TriangleBlock, lanes: u8, sieve: Sieve, brush: Brush<'a>) {
        let (corners, draw) = (&mut self.scratch.corners, sieve.draw);
        let words = if brush.style.shading == Shading::PerPixel { 4 } else { 1 };
        let fans = Fans::new(corners, block, lanes, draw.near, words);
        for index in CLUSTER_BLOCKS..fans.vertex_end.div_ceil(8) {
            corners.project(simd, self.frame, draw, index);
            corners.fog(simd, &draw.fog, index);
        }
        let sieve = Sieve { crossing: false, ..sieve };
        for (block, before) in fans.triangles.iter().zip((0..fans.triangle_count).step_by(8)) {
            let fates = sieve.cull(simd, &self.scratch.corners.snapped, block, fans.triangle_count - before);
            self.push(simd, block, fates, brush);
        }
    }

    /// Queues the triangles of `block` that are drawn.
    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, block: &TriangleBlock, fates: Fates, brush: Brush<'a>) {
        for lane in Bits(fates.drawn.into()) {
            let [a, b, c, _] = block[lane];
            let (b, c) = if fates.reversed >> lane & 1 != 0 { (c, b) } else { (b, c) };
            self.queue.push(&self.scratch.corners, [a, b, c], brush);
            if self.queue.count == 8 {
                self.flush(simd);
            }
        }
    }

    /// Sets up and draws the triangles that wait.
    #[inline(always)]
    fn flush<S: Simd>(&mut self, simd: S) {
        let Self { frame, assets, band, queue, pending, scratch: Scratch { triangles, scan, .. }, .. } = self;
        let Some(style) = queue.style.filter(|_| queue.count > 0) else { return };
        apart!(simd, {
            let edges = triangles.set_up(simd, queue, style.shading != Shading::Plain);
            let (width, sky, diffuse) = (frame.size.width() as f32, frame.sky, &queue.diffuse);
            let mut pixels = Pixels { band, width, sky, assets, triangles, style, diffuse, pending };
            scan.draw(simd, &edges, queue.count, &mut pixels);
        });
        queue.count = 0;
    }
}
