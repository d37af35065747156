//! Deals a frame out to threads, as bands that each take about as long to draw.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use wobble_core::picture::{Frame, Size};

use crate::crew::soon;
use crate::target::Band;
use crate::visibility::Extent;

const MOST_ROWS: usize = Size::MAX.height() as usize / 4;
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

    /// Cuts the top one of `parts` equal parts from `band`, which has at least two rows.
    fn cut<'a>(&self, band: &mut Band<'a>, parts: usize) -> Band<'a> {
        let [first, last] = band.rows.map(|row| row as usize);
        let goal = self.above[first] + (self.above[last + 1] - self.above[first]) / parts as i64;
        band.take_top(1 + self.above[first + 1..last].partition_point(|&above| above < goal))
    }
}

/// A band to draw, and how many of the frame's items it has already.
pub struct Task<'a> {
    pub band: Band<'a>,
    pub items_done: usize,
}

/// The bands that no thread has yet.
///
/// A cluster is placed and lit anew in each band that it touches, so there are as few as keep all threads busy. The
/// estimate is rough, so a thread that runs out asks another for half of the band that it is drawing.
pub struct Dealer<'a> {
    work: &'a Work,
    pile: Mutex<Pile<'a>>,
    wanted: AtomicBool,
}

struct Pile<'a> {
    uncut: Option<Band<'a>>,
    parts: usize,
    offered: Option<Task<'a>>,
    /// Tasks that are being drawn.
    open: usize,
}

impl<'a> Dealer<'a> {
    pub fn new(work: &'a Work, whole: Band<'a>, parts: usize) -> Self {
        let pile = Pile { uncut: Some(whole), parts, offered: None, open: 0 };
        Self { work, pile: pile.into(), wanted: false.into() }
    }

    /// Calls `paint` for one task after another, until there are none for this thread.
    pub fn serve(&self, mut paint: impl FnMut(Task<'a>)) {
        while let Some(task) = self.next() {
            paint(task);
            self.pile().open -= 1;
        }
    }

    /// Whether a thread is idle.
    #[inline(always)]
    pub fn is_wanted(&self) -> bool {
        self.wanted.load(Ordering::Relaxed)
    }

    /// Gives half of `band` to the idle thread, if it still waits. The offer is taken before the frame ends in any case,
    /// since the thread that makes it looks at the pile again.
    pub fn share(&self, band: &mut Band<'a>, items_done: usize) {
        let mut pile = self.pile();
        if band.rows[0] < band.rows[1] && pile.offered.is_none() && self.wanted.swap(false, Ordering::Relaxed) {
            pile.offered = Some(Task { band: self.work.cut(band, 2), items_done });
        }
    }

    fn next(&self) -> Option<Task<'a>> {
        let mut found = None;
        soon(|| {
            let mut pile = self.pile();
            found = pile.offered.take().or_else(|| self.cut(&mut pile));
            pile.open += usize::from(found.is_some());
            let is_over = found.is_some() || pile.open == 0;
            drop(pile);
            self.wanted.store(!is_over, Ordering::Relaxed);
            // Leaves the lock to the others for a moment.
            (0..if is_over { 0 } else { 16 }).for_each(|_| std::hint::spin_loop());
            is_over
        });
        self.wanted.store(false, Ordering::Relaxed);
        found
    }

    fn cut(&self, pile: &mut Pile<'a>) -> Option<Task<'a>> {
        let rest = pile.uncut.as_mut()?;
        let band = if pile.parts > 1 && rest.rows[0] < rest.rows[1] {
            self.work.cut(rest, pile.parts)
        } else {
            pile.uncut.take()?
        };
        pile.parts -= 1;
        Some(Task { band, items_done: 0 })
    }

    fn pile(&self) -> MutexGuard<'_, Pile<'a>> {
        self.pile.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
