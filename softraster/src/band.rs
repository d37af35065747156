//! Takes every item of a frame through the stages, for one band of the picture.

use fearless_simd::prelude::*;
use wobble_core::asset::{Assets, TriangleBlock, VertexBlock};
use wobble_core::picture::frame::{Draw, Frame, Item, Shading};

use crate::clip::clip;
use crate::lanes::{Words, apart};
use crate::level::Kernel;
use crate::setup::{Brush, Queue, Triangles};
use crate::target::Band;
use crate::vertex::{Column, Corners, POLYGON_BLOCK, snap};
use crate::visibility::Extent;
use crate::{light, pixel};

/// The triangles of a clipped polygon.
const FAN: TriangleBlock = {
    const FIRST: u8 = 8 * POLYGON_BLOCK as u8;
    let (mut fan, mut index) = ([[FIRST; 4]; 8], 0);
    while index < 6 {
        fan[index as usize] = [FIRST, FIRST + index + 1, FIRST + index + 2, 0];
        index += 1;
    }
    fan
};

/// The work on one band.
pub struct Painter<'a> {
    frame: &'a Frame,
    assets: &'a Assets,
    extents: &'a [Extent],
    band: Band<'a>,
    corners: Corners,
    queue: Queue<'a>,
    triangles: Triangles,
}

/// What becomes of eight triangles, a bit for each.
#[derive(Clone, Copy, Default)]
struct Fates {
    /// It is inside the view, has area, faces the right way and reaches the band.
    drawn: u8,
    /// It crosses the edge of the view.
    clipped: u8,
    /// Its corners go counter-clockwise on the screen.
    reversed: u8,
}

impl Kernel for &mut Painter<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (frame, extents) = (self.frame, self.extents);
        pixel::clear(simd, &mut self.band, frame.sky);
        for (item, extent) in frame.items.iter().zip(extents) {
            if extent.shows(simd, &self.band)
                && let Some((vertices, triangles)) = frame.blocks(item, self.assets)
            {
                self.draw_item(simd, item, vertices, triangles);
            }
        }
        self.flush(simd);
    }
}

impl<'a> Painter<'a> {
    pub fn new(frame: &'a Frame, assets: &'a Assets, extents: &'a [Extent], band: Band<'a>) -> Self {
        Self {
            frame,
            assets,
            extents,
            band,
            corners: Corners::default(),
            queue: Queue::default(),
            triangles: Triangles::default(),
        }
    }

    #[inline(always)]
    fn draw_item<S: Simd>(&mut self, simd: S, item: &Item, vertices: &[VertexBlock], triangles: &[TriangleBlock]) {
        let (frame, draw) = (self.frame, &self.frame.draws[item.draw as usize]);
        let style = &frame.styles[draw.style as usize];
        apart!(simd, self.corners.place(simd, frame, draw, vertices, item.planes != 0));

        let (mut fates, mut any) = ([Fates::default(); 8], 0);
        for (index, (fates, block)) in fates.iter_mut().zip(triangles).enumerate() {
            let count = usize::from(item.cluster.triangle_count) - 8 * index;
            *fates = self.cull(simd, block, count, draw, style.two_sided, item.planes != 0);
            any |= fates.drawn | fates.clipped;
        }
        if any == 0 {
            return;
        }
        let per_pixel = style.shading == Shading::PerPixel;
        // Lamps cost far more than finding the blocks that need them.
        let used = if item.lamps == 0 { u8::MAX } else { used_blocks(&fates, triangles) };
        let blocks = vertices.iter().enumerate().take(8).filter(|(index, _)| used >> index & 1 != 0);
        apart!(simd, light::shade(simd, &mut self.corners, frame, draw, blocks, item.lamps, per_pixel));

        let diffuse = style.maps[0].and_then(|id| self.assets.textures.get(id)).map(|texture| &**texture);
        let brush = Brush { style, diffuse };
        for (fates, block) in fates.into_iter().zip(triangles) {
            let mut left = fates.drawn | fates.clipped;
            while left != 0 {
                let lane = left.trailing_zeros() as usize;
                if fates.clipped >> lane & 1 == 0 {
                    self.push(simd, block[lane], fates.reversed >> lane & 1 != 0, brush);
                } else {
                    apart!(simd, self.draw_clipped(simd, block[lane], draw, brush));
                }
                left &= left - 1;
            }
        }
    }

    #[inline(always)]
    fn draw_clipped<S: Simd>(&mut self, simd: S, [a, b, c, _]: [u8; 4], draw: &Draw, brush: Brush<'a>) {
        let words = if brush.style.shading == Shading::PerPixel { 4 } else { 1 };
        let count = clip(&mut self.corners, [a.into(), b.into(), c.into()], draw.near, words);
        self.corners.project(simd, self.frame, draw, POLYGON_BLOCK);
        self.corners.fog(simd, &draw.fog, POLYGON_BLOCK);
        let fates = self.cull(simd, &FAN, count.saturating_sub(2), draw, brush.style.two_sided, false);
        for (lane, &triangle) in FAN.iter().enumerate().take(count) {
            if fates.drawn >> lane & 1 != 0 {
                self.push(simd, triangle, fates.reversed >> lane & 1 != 0, brush);
            }
        }
    }

    /// Decides on the first `count` triangles of `block`.
    #[inline(always)]
    fn cull<S: Simd>(
        &self,
        simd: S,
        block: &TriangleBlock,
        count: usize,
        draw: &Draw,
        two_sided: bool,
        crossing: bool,
    ) -> Fates {
        let snapped = three!(i => snap(at_corner(simd, &self.corners.screen, block, i)));
        let (x, y) = (three!(i => snapped[i] & 0xffff), three!(i => snapped[i] >> 16));
        let area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
        let (reversed, clockwise) = (area.simd_lt(0).to_bitmask() as u8, area.simd_gt(0).to_bitmask() as u8);
        let facing = if two_sided {
            reversed | clockwise
        } else if draw.mirrored {
            clockwise
        } else {
            reversed
        };
        let (top, bottom) = (y[0].min(y[1]).min(y[2]), y[0].max(y[1]).max(y[2]));
        let (start, end) = (4 * self.band.rows[0], 4 * self.band.rows[1] + 4);
        let present = ((1_u32 << count.min(8)) - 1) as u8;
        let drawn = facing & present & (top.simd_lt(end) & bottom.simd_gt(start)).to_bitmask() as u8;
        if !crossing {
            return Fates { drawn, clipped: 0, reversed };
        }
        let [a, b, c] = three!(i => at_corner(simd, &self.corners.outside, block, i));
        let (any, all) = (a | b | c, a & b & c);
        // Ahead of the near plane, the corners' rows bound those of the clipped polygon, but for rounding.
        let slack = 2 + 4096 / draw.near;
        let near_band = (any & 1).simd_eq(1) | (top.simd_lt(end + slack) & bottom.simd_gt(start - slack));
        let clipped = present & (any.simd_gt(0) & all.simd_eq(0) & near_band).to_bitmask() as u8;
        Fates { drawn: drawn & any.simd_eq(0).to_bitmask() as u8, clipped, reversed }
    }

    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, [a, b, c, _]: [u8; 4], reversed: bool, brush: Brush<'a>) {
        let (b, c) = if reversed { (c, b) } else { (b, c) };
        self.queue.push(&self.corners, [a.into(), b.into(), c.into()], brush);
        if self.queue.count == 8 {
            self.flush(simd);
        }
    }

    /// Sets up and draws the triangles that wait.
    #[inline(always)]
    fn flush<S: Simd>(&mut self, simd: S) {
        let Self { frame, assets, band, queue, triangles, .. } = self;
        apart!(simd, {
            triangles.set_up(simd, queue);
            for (lane, brush) in queue.brushes.iter().enumerate().take(queue.count) {
                match *brush {
                    Some(brush) if brush.style.shading == Shading::Plain => {
                        pixel::draw::<S, false>(simd, band, frame, assets, triangles, lane, brush);
                    }
                    Some(brush) => {
                        apart!(simd, pixel::draw::<S, true>(simd, band, frame, assets, triangles, lane, brush))
                    }
                    None => {}
                }
            }
        });
        queue.clear();
    }
}

/// A bit for each block of vertices that a triangle which is drawn or clipped has a corner in.
#[inline(always)]
fn used_blocks(fates: &[Fates], triangles: &[TriangleBlock]) -> u8 {
    let mut used = 0_u32;
    for (fates, block) in fates.iter().zip(triangles) {
        for (lane, [a, b, c, _]) in block.iter().enumerate() {
            let kept = u32::from((fates.drawn | fates.clipped) >> lane & 1);
            used |= kept << (a / 8) | kept << (b / 8) | kept << (c / 8);
        }
    }
    used as u8
}

/// The value in `column` at one corner of each triangle.
#[inline(always)]
fn at_corner<S: Simd>(simd: S, column: &Column, block: &TriangleBlock, corner: usize) -> Words<S> {
    let mut values = [0; 8];
    for (value, triangle) in values.iter_mut().zip(block) {
        *value = column.at(triangle[corner].into());
    }
    values.simd_into(simd)
}
