//! Keeps every mesh in one texture and every map in another, so that no draw has to bind anything.

use std::borrow::Cow;
use std::sync::{Arc, Weak};

use wobble_core::asset::{Id, Store};
use wobble_core::picture::DrawError;

use crate::{Gpu, sheets};

/// Something that lives in a [`Heap`].
pub trait Resident {
    /// What one texel of the heap holds.
    type Cell: bytemuck::Pod;
    const FORMAT: wgpu::TextureFormat;
    /// What messages call them.
    const PLURAL: &str;

    /// What every heap begins with.
    fn fixed_cells() -> Cow<'static, [Self::Cell]>;
    fn cell_count(&self) -> usize;
    fn cells(&self) -> Cow<'_, [Self::Cell]>;
}

/// A texture that is addressed like an array. It fills from the front, and starts over, larger, when it is full.
pub struct Heap<T> {
    pub view: wgpu::TextureView,
    used: usize,
    /// By slot of the store: what was uploaded, and where. The weak pointer keeps its address from being reused.
    entries: Vec<(Weak<T>, u32)>,
    /// Slots that are about to be uploaded.
    missing: Vec<Id<T>>,
}

impl<T: Resident> Heap<T> {
    pub fn new(gpu: &Gpu, width: u32, height: u32) -> Self {
        let view = sheets::sheet(gpu, [width, height], T::FORMAT, wgpu::TextureUsages::COPY_DST);
        let mut heap = Self { view, used: 0, entries: Vec::new(), missing: Vec::new() };
        heap.append(gpu, &T::fixed_cells());
        heap
    }

    /// The address of what `id` named at the last [`Heap::require`].
    #[inline]
    pub fn address(&self, id: Id<T>) -> i32 {
        self.entries.get(id.index()).map_or(0, |entry| entry.1 as i32)
    }

    /// Uploads those of `ids` that are new or were replaced. Returns whether [`Heap::view`] is another one now.
    pub fn require(
        &mut self,
        gpu: &Gpu,
        store: &Store<T>,
        ids: impl Iterator<Item = Id<T>> + Clone,
    ) -> Result<bool, DrawError> {
        let [width, height] = sheets::size_of(&self.view).map(|side| side as usize);
        let full = self.used + self.list_missing(store, ids.clone()) > width * height;
        if full {
            let most = gpu.device.limits().max_texture_dimension_2d as usize;
            let alive: usize =
                self.entries.drain(..).filter_map(|entry| entry.0.upgrade()).map(|value| value.cell_count()).sum();
            let needed = T::fixed_cells().len() + self.list_missing(store, ids);
            if needed > width * most {
                self.entries.clear();
                let mebibytes = |cells: usize| (cells * size_of::<T::Cell>()) >> 20;
                let (has, fits) = (mebibytes(needed), mebibytes(width * most));
                return Err(DrawError::TooLarge(format!("it has {has} MiB of {}, and {fits} MiB fit", T::PLURAL)));
            }
            let rows = (alive.max(needed) * 3 / 2).div_ceil(width).min(most);
            let Self { view, used, .. } = Self::new(gpu, width as u32, rows as u32);
            (self.view, self.used) = (view, used);
        }
        while let Some(id) = self.missing.pop() {
            self.entries[id.index()].1 = self.used as u32;
            if let Some(value) = store.get(id) {
                self.append(gpu, &value.cells());
            }
        }
        Ok(full)
    }

    /// Fills `missing`, and returns how many cells it needs.
    fn list_missing(&mut self, store: &Store<T>, ids: impl Iterator<Item = Id<T>>) -> usize {
        self.missing.clear();
        let mut cells = 0;
        for (id, value) in ids.filter_map(|id| Some((id, store.get(id)?))) {
            if self.entries.len() <= id.index() {
                self.entries.resize(id.index() + 1, (Weak::new(), 0));
            }
            let held = &mut self.entries[id.index()].0;
            if held.as_ptr() != Arc::as_ptr(value) {
                *held = Arc::downgrade(value);
                cells += value.cell_count();
                self.missing.push(id);
            }
        }
        cells
    }

    /// Writes the rest of the current row, then whole rows, then the start of one.
    fn append(&mut self, gpu: &Gpu, mut cells: &[T::Cell]) {
        let width = sheets::size_of(&self.view)[0] as usize;
        while !cells.is_empty() {
            let (x, y) = (self.used % width, self.used / width);
            let across = cells.len().min(width - x);
            // Pieces stay far below the limit on a staging buffer's size.
            let rows = if across == width { (cells.len() / width).min(1024) } else { 1 };
            let (now, later) = cells.split_at(across * rows);
            sheets::write(
                gpu,
                &self.view,
                [x as u32, y as u32],
                [across as u32, rows as u32],
                bytemuck::cast_slice(now),
            );
            (self.used, cells) = (self.used + now.len(), later);
        }
    }
}
