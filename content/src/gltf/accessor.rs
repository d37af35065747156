//! Typed lists in a glTF file's buffers. Items are read on demand, so many small users may share one large list.

use std::fmt::Display;

use super::document::Document;
use super::schema::SparseList;
use crate::Result;

/// A list whose items have up to `N` numbers. Those that an item lacks read as 1, which suits a colour's alpha.
pub struct Accessor<'a, const N: usize> {
    document: &'a Document<'a>,
    index: usize,
    pub count: usize,
    dense: Option<Items<'a>>,
    /// The rising indices of the items that are replaced, and their replacements.
    sparse: Option<[Items<'a>; 2]>,
}

#[derive(Clone, Copy)]
struct Items<'a> {
    bytes: &'a [u8],
    count: usize,
    stride: usize,
    width: usize,
    component: u32,
    normalized: bool,
}

impl<'a, const N: usize> Accessor<'a, N> {
    /// The accessor `index`, which `place` refers to.
    pub fn new(document: &'a Document<'a>, place: impl Display, index: usize) -> Result<Self> {
        let accessor = document.item(&place, "accessors", &document.root.accessors, index)?;
        let fail = |problem: &str| document.error(format_args!("accessors[{index}]"), problem);
        let width = match (accessor.kind.as_str(), N) {
            ("SCALAR", 1) | ("VEC2", 2) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16) => N,
            ("VEC3", 4) => 3,
            (kind, _) => return Err(fail(&format!("its type `{kind}` does not suit {place}"))),
        };
        let items = |view, offset: usize, count: usize, width, component, normalized| {
            let (bytes, stride) = document.view(format_args!("accessors[{index}]"), view)?;
            let size = width * component_size(component).ok_or_else(|| fail("its componentType is unknown"))?;
            let stride = if stride == 0 { size } else { stride };
            let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
            let bytes = bytes.get(offset..).and_then(|rest| rest.get(..length));
            let bytes = bytes.ok_or_else(|| fail("it reaches past the end of its buffer view"))?;
            Ok(Items { bytes, count, stride, width, component, normalized })
        };
        let values =
            |view, offset, count| items(view, offset, count, width, accessor.component_type, accessor.normalized);
        let dense = accessor.buffer_view.map(|view| values(view, accessor.byte_offset, accessor.count)).transpose()?;
        let sparse = accessor.sparse.as_ref().map(|sparse| -> Result<_> {
            let SparseList { buffer_view, byte_offset, component_type } = sparse.indices;
            let indices = items(buffer_view, byte_offset, sparse.count, 1, component_type, false)?;
            Ok([indices, values(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count)?])
        });
        Ok(Self { document, index, count: accessor.count, dense, sparse: sparse.transpose()? })
    }

    /// One item, if it exists and is finite.
    #[inline]
    pub fn get(&self, item: usize) -> Result<[f64; N]> {
        if item >= self.count {
            return Err(self.error(format!("item {item} is needed, and there are only {}", self.count)));
        }
        let replaced = self.sparse.and_then(|[indices, values]| Some(values.get(indices.position(item as f64)?)));
        let value = replaced.or_else(|| self.dense.map(|dense| dense.get(item))).unwrap_or([0.0; N]);
        if value.iter().all(|number| number.is_finite()) {
            Ok(value)
        } else {
            Err(self.error(format!("item {item} holds a NaN or an infinity")))
        }
    }

    #[cold]
    pub fn error(&self, problem: impl Display) -> crate::Error {
        self.document.error(format_args!("accessors[{}]", self.index), problem)
    }
}

impl Items<'_> {
    #[inline]
    fn get<const N: usize>(&self, item: usize) -> [f64; N] {
        let bytes = &self.bytes[item * self.stride..];
        let unit = |value: f64, full: f64| if self.normalized { (value / full).max(-1.0) } else { value };
        std::array::from_fn(|at| match self.component {
            _ if at >= self.width => 1.0,
            5120 => unit((bytes[at] as i8).into(), 127.0),
            5121 => unit(bytes[at].into(), 255.0),
            5122 => unit(i16::from_le_bytes(bytes.as_chunks().0[at]).into(), 32767.0),
            5123 => unit(u16::from_le_bytes(bytes.as_chunks().0[at]).into(), 65535.0),
            5125 => u32::from_le_bytes(bytes.as_chunks().0[at]).into(),
            _ => f32::from_le_bytes(bytes.as_chunks().0[at]).into(),
        })
    }

    /// Where `wanted` is among rising scalars.
    fn position(&self, wanted: f64) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            if self.get::<1>(middle)[0] < wanted { low = middle + 1 } else { high = middle }
        }
        (low < self.count && self.get(low) == [wanted]).then_some(low)
    }
}

fn component_size(component: u32) -> Option<usize> {
    match component {
        5120 | 5121 => Some(1),
        5122 | 5123 => Some(2),
        5125 | 5126 => Some(4),
        _ => None,
    }
}
