//! Deals the bands of a frame out to threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::crew::soon;
use crate::target::Band;
use crate::work::Work;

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

    /// Calls `paint` for one task after another, until there are none for this thread. Threads work from opposite
    /// ends, so that each finds the rows of the last frame in its own cache.
    pub fn serve(&self, thread: usize, mut paint: impl FnMut(Task<'a>)) {
        while let Some(task) = self.next(thread.is_multiple_of(2)) {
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
            pile.offered = Some(Task { band: self.work.cut(band, 2, true), items_done });
        }
    }

    fn next(&self, from_top: bool) -> Option<Task<'a>> {
        let mut found = None;
        soon(|| {
            let mut pile = self.pile();
            found = pile.offered.take().or_else(|| self.cut(&mut pile, from_top));
            pile.open += usize::from(found.is_some());
            let is_over = found.is_some() || pile.open == 0;
            self.wanted.store(!is_over, Ordering::Relaxed);
            is_over
        });
        self.wanted.store(false, Ordering::Relaxed);
        found
    }

    fn cut(&self, pile: &mut Pile<'a>, from_top: bool) -> Option<Task<'a>> {
        let rest = pile.uncut.as_mut()?;
        let band = if pile.parts > 1 && rest.rows[0] < rest.rows[1] {
            self.work.cut(rest, pile.parts, from_top)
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
