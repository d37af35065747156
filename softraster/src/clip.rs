//! Cuts a triangle to the near plane and the four edges of the screen.

use crate::vertex::{Column, Corners, OUTSIDE, POLYGON_BLOCK};

/// Each of the five planes adds at most one corner.
const MOST: usize = 8;

#[derive(Clone, Copy, Default)]
struct Corner {
    /// X, Y, W, U and V.
    values: [i32; 5],
    colours: [i32; 4],
}

/// Clips the triangle of three vertices into the polygon block of `corners`, and returns how many corners remain.
/// Only the first `words` of the colours count.
pub fn clip(corners: &mut Corners, triangle: [usize; 3], near: i32, words: usize) -> usize {
    let mut sides = [[Corner::default(); MOST]; 2];
    let [from, to] = &mut sides;
    let (mut from, mut to, mut count, mut planes) = (from, to, 3, 0);
    for (corner, vertex) in from.iter_mut().zip(triangle) {
        let ([x, y, w], [u, v]) = (&corners.clip, &corners.uv);
        corner.values = [x.at(vertex), y.at(vertex), w.at(vertex), u.at(vertex), v.at(vertex)];
        corner.colours.iter_mut().zip(&corners.colours[..words]).for_each(|(word, column)| *word = column.at(vertex));
        planes |= corners.snapped.at(vertex) >> OUTSIDE;
    }
    for plane in (0..5).filter(|plane| planes >> plane & 1 != 0) {
        let mut kept = 0;
        // Rounding can bend the polygon, so that it crosses a plane four times. The extra corners are dropped.
        let mut keep = |corner| {
            if kept <= count {
                to[kept] = corner;
                kept += 1;
            }
        };
        for index in 0..count {
            let (start, end) = (&from[index], &from[if index + 1 == count { 0 } else { index + 1 }]);
            let (to_start, to_end) = (distance(start, plane, near), distance(end, plane, near));
            if to_start >= 0 {
                keep(*start);
            }
            // Always cutting from the inside gives both triangles on an edge the same corner.
            if to_start >= 0 && to_end < 0 {
                keep(pin(cut(start, end, to_start, to_end, words), plane, near));
            } else if to_start < 0 && to_end >= 0 {
                keep(pin(cut(end, start, to_end, to_start, words), plane, near));
            }
        }
        (from, to, count) = (to, from, kept);
    }
    for (lane, corner) in from[..count].iter().enumerate() {
        let store = |columns: &mut [Column], values: &[i32]| {
            columns.iter_mut().zip(values).for_each(|(column, &value)| column.0[POLYGON_BLOCK][lane] = value);
        };
        store(&mut corners.clip, &corner.values[..3]);
        store(&mut corners.uv, &corner.values[3..]);
        store(&mut corners.colours[..words], &corner.colours);
    }
    count
}

#[inline]
fn distance(corner: &Corner, plane: u32, near: i32) -> i32 {
    let [x, y, w, ..] = corner.values;
    w.wrapping_add([-near, x, x.wrapping_neg(), y, y.wrapping_neg()][plane as usize])
}

/// Puts `corner` exactly on `plane`.
#[inline]
fn pin(mut corner: Corner, plane: u32, near: i32) -> Corner {
    let w = corner.values[2];
    let (axis, value) = [(2, near), (0, w.wrapping_neg()), (0, w), (1, w.wrapping_neg()), (1, w)][plane as usize];
    corner.values[axis] = value;
    corner
}

#[inline]
fn cut(inside: &Corner, outside: &Corner, to_inside: i32, to_outside: i32, words: usize) -> Corner {
    let share = ((to_inside as u64) << 32) / u64::from(to_inside.abs_diff(to_outside));
    let mut corner = *inside;
    for (value, &end) in corner.values.iter_mut().zip(&outside.values) {
        let step = ((u64::from(value.abs_diff(end)) * share + (1 << 31)) >> 32) as i32;
        *value = if end < *value { value.wrapping_sub(step) } else { value.wrapping_add(step) };
    }
    let weight = (share >> 24) as u32;
    for (colour, &end) in corner.colours.iter_mut().zip(&outside.colours[..words]) {
        let pairs = |shift: u32| {
            let [a, b] = [*colour, end].map(|word| word as u32 >> shift & 0x00ff_00ff);
            ((a * (256 - weight) + b * weight + 0x0080_0080) >> 8 & 0x00ff_00ff) << shift
        };
        *colour = (pairs(0) | pairs(8)) as i32;
    }
    corner
}
