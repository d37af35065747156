//! Estimates the work in each row of blocks, to cut a frame into bands that each take about as long to draw.

use wobble_core::picture::Frame;

use crate::target::{Band, MOST_ROWS};
use crate::visibility::Extent;

/// Work is counted in sixteenths of a triangle or a block, each of which takes about 20 ns.
const UNIT: i64 = 16;

/// A rough count of the work in each row of blocks.
pub struct Work {
    /// For each row, the work in all those above it.
    above: [i64; MOST_ROWS + 1],
    rows: usize,
}

impl Work {
    pub fn of(frame: &Frame, extents: &[Extent], stride: usize, rows: usize) -> Self {
        // For each row, how many more triangles and blocks it has than the one above.
        let mut changes = [[0; 2]; MOST_ROWS + 1];
        for (item, extent) in frame.items.iter().zip(extents) {
            let ([top, bottom], [left, right]) = (extent.rows, extent.columns);
            if top <= bottom && left <= right {
                // Each lamp adds about an eighth to a triangle's cost.
                let each = (UNIT as u32 + 2 * item.lamps.count_ones()) * u32::from(item.cluster.triangle_count);
                let own = [i64::from(each / (bottom + 1 - top) as u32), UNIT * i64::from(right + 1 - left)];
                for (part, own) in own.into_iter().enumerate() {
                    changes[top as usize][part] += own;
                    changes[bottom as usize + 1][part] -= own;
                }
            }
        }
        let (mut above, mut triangles, mut blocks) = ([0; MOST_ROWS + 1], 0, 0);
        for (row, change) in changes[..rows].iter().enumerate() {
            (triangles, blocks) = (triangles + change[0], blocks + change[1]);
            // The depth test keeps overdraw low, however many boxes overlap; and clearing is cheap but not free.
            above[row + 1] = above[row] + triangles + blocks.min(2 * UNIT * stride as i64) + UNIT / 8 * stride as i64;
        }
        Self { above, rows }
    }

    /// Whether waking other threads saves more than it costs.
    pub fn is_worth_sharing(&self) -> bool {
        self.above[self.rows] >= 3000 * UNIT
    }

    /// Cuts the top or the bottom one of `parts` equal parts from `band`, which has at least two rows.
    pub fn cut<'a>(&self, band: &mut Band<'a>, parts: usize, from_top: bool) -> Band<'a> {
        let [first, last] = band.rows.map(|row| row as usize);
        let (start, end) = (self.above[first], self.above[last + 1]);
        let goal = if from_top { start + (end - start) / parts as i64 } else { end - (end - start) / parts as i64 };
        let top = band.take_top(1 + self.above[first + 1..last].partition_point(|&above| above < goal));
        if from_top { top } else { std::mem::replace(band, top) }
    }
}
