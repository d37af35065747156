//! Lists the blocks that eight triangles touch, and hands them to the pixel stage in batches.
//!
//! Most triangles are a few blocks across, so loops over their rows and blocks would end where no CPU can predict.
//! A flat list gives the pixel stage long loops without branches.

use fearless_simd::prelude::*;

use crate::coverage::{Edges, Spans};
use crate::lanes::{Eight, Halves, Words, apart, load, words};
use crate::pixel::Pixels;
use crate::setup::{PLANES, Triangles};
use crate::target::{EVEN_X, EVEN_Y, MOST_ROWS};

/// The most blocks in a batch: one for each bit of a word.
pub const BATCH: usize = 64;
/// The blocks that are written at once. As many of them are kept as the row has.
const RUN: usize = 8;

/// One block of one triangle. Every field changes evenly from block to block, so one addition gives the next.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Block(Eight);

impl Block {
    /// `planes` has each one's value at the first pixel. `owner` is the triangle's lane, plus 8 for each row of blocks
    /// below its top.
    #[inline(always)]
    fn pack<S: Simd>(simd: S, planes: [i32; PLANES], index: i32, column: i32, owner: i32) -> Words<S> {
        let [depth, u, v, second, third] = planes;
        [depth, u, v, second, third, index, column * 0x1_0001, owner].simd_into(simd)
    }

    /// Its index in the band.
    #[inline(always)]
    pub fn index(&self) -> usize {
        self.0[PLANES] as u32 as usize
    }

    /// Its left column, in every half.
    #[inline(always)]
    fn column<S: Simd>(&self, simd: S) -> Halves<S> {
        words(simd, self.0[PLANES + 1]).bitcast()
    }

    #[inline(always)]
    pub fn lane(&self) -> usize {
        self.0[PLANES + 2] as usize % 8
    }

    #[inline(always)]
    fn row(&self) -> usize {
        self.0[PLANES + 2] as usize / 8 % MOST_ROWS
    }
}

/// Eight triangles, cut into blocks.
#[repr(align(32))]
pub struct Scan {
    /// The batch, and room for the unused end of a run.
    pub blocks: [Block; BATCH + RUN],
    /// For each plane and triangle, the rise from a block's first pixel to its even ones.
    steps: [[Eight; 8]; PLANES],
    /// For each row of blocks, counted from each triangle's top: the first column and how many there are.
    runs: [[Eight; 2]; MOST_ROWS],
    spans: [Spans; MOST_ROWS],
}

impl Default for Scan {
    fn default() -> Self {
        Self {
            blocks: [Block::default(); BATCH + RUN],
            steps: Default::default(),
            runs: [Default::default(); MOST_ROWS],
            spans: [Spans::default(); MOST_ROWS],
        }
    }
}

impl Scan {
    /// Draws the first `count` of the triangles that `pixels` has.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, edges: &Edges<S>, count: usize, pixels: &mut Pixels) {
        let (planes, stride, [first_row, last_row]) =
            (&pixels.triangles.planes, pixels.band.stride as i32, pixels.band.rows);
        let present = load(simd, &[0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(count as i32).to_vector();
        let top = edges.rows[0].max(first_row);
        let heights = (edges.rows[1].min(last_row) - top + 1).max(0) & present;
        let mut y = top << 2;
        for (run, spans) in self.runs.iter_mut().zip(&mut self.spans).take(heights.reduce_max() as usize) {
            let [first, count] = edges.cover(y, pixels.width, spans);
            (*run, y) = ([first.to_array(), count.to_array()], y + 4);
        }

        let (tops, heights, mut listed) = (top.to_array(), heights.to_array(), 0);
        for lane in 0..count.min(8) {
            let (mut across, mut down, mut origin) = ([0; PLANES], [0; PLANES], [0; PLANES]);
            for (index, (plane, steps)) in planes.iter().zip(&mut self.steps).enumerate() {
                steps[lane] =
                    (load(simd, &EVEN_X) * plane.across[lane] + load(simd, &EVEN_Y) * plane.down[lane]).to_array();
                (across[index], down[index], origin[index]) =
                    (plane.across[lane] << 2, plane.down[lane] << 2, plane.origin[lane]);
            }
            let (across, down) = (Block::pack(simd, across, 1, 4, 0), Block::pack(simd, down, stride, 0, 8));
            let mut leftmost =
                Block::pack(simd, origin, -first_row * stride, 0, lane as i32 - 8 * tops[lane]) + down * tops[lane];
            for row in 0..heights[lane] as usize {
                let [first, count] = &self.runs[row % MOST_ROWS];
                let (mut next, mut left) = (leftmost + across * first[lane], count[lane] as usize);
                loop {
                    for block in &mut self.blocks[listed % BATCH..][..RUN] {
                        (block.0, next) = (next.to_array(), next + across);
                    }
                    listed += left.min(RUN);
                    if listed > BATCH - RUN {
                        apart!(simd, pixels.draw(simd, self, listed));
                        listed = 0;
                    }
                    if left <= RUN {
                        break;
                    }
                    left -= RUN;
                }
                leftmost += down;
            }
        }
        apart!(simd, pixels.draw(simd, self, listed));
    }

    /// All ones at the pixels of `block` that its triangle covers.
    #[inline(always)]
    pub fn covered<S: Simd>(&self, simd: S, block: &Block) -> Halves<S> {
        self.spans[block.row()].covered(block.lane(), block.column(simd)).to_vector()
    }

    /// The values of one plane at a block's even pixels and at its odd ones.
    #[inline(always)]
    pub fn values<S: Simd>(&self, simd: S, triangles: &Triangles, plane: usize, block: &Block) -> [Words<S>; 2] {
        let even = load(simd, &self.steps[plane][block.lane()]) + block.0[plane];
        [even, even + triangles.planes[plane].down[block.lane()]]
    }
}
