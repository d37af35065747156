//! The way from eight vertices to each lamp that reaches them.

use fearless_simd::prelude::*;
use wobble_core::picture::frame::{Frame, Lamp};

use crate::arithmetic::{Vector, dot, root, scaled, unit_scale};
use crate::lanes::{Eight, Words, load, words};

/// Room for a ray to every lamp.
#[derive(Default)]
pub struct Rays([Ray; Lamp::MAX]);

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Ray {
    /// Toward the lamp, in the units of its range.
    offset: [Eight; 3],
    distance: Eight,
    /// Brings `offset` to length 4096.
    scale: Eight,
    lamp: usize,
}

impl Rays {
    /// The rays to those of `lamps` that reach any of the vertices at `position`.
    ///
    /// A root and a quotient are each a long chain of slow steps. In short loops of their own, the chains of several
    /// lamps overlap.
    #[inline(always)]
    pub fn cast<S: Simd>(&mut self, frame: &Frame, mut lamps: u32, position: &Vector<S>) -> &[Ray] {
        let (simd, mut count) = (position[0].simd, 0);
        while let Some(lamp) = frame.lamps.get(lamps.trailing_zeros() as usize) {
            let ray = &mut self.0[count % Lamp::MAX];
            let offset = three!(i => ((words(simd, lamp.position[i]) - position[i]) >> lamp.shift).max(-lamp.range).min(lamp.range));
            let square = dot(&offset, &offset);
            (ray.offset, ray.distance) = (three!(i => offset[i].to_array()), square.to_array());
            ray.lamp = lamps.trailing_zeros() as usize;
            count += usize::from((lamp.range == 0) | square.simd_lt(lamp.range * lamp.range).any_true());
            lamps &= lamps - 1;
        }
        let rays = &mut self.0[..count];
        for ray in &mut *rays {
            ray.distance = root(load(simd, &ray.distance)).to_array();
        }
        for ray in &mut *rays {
            ray.scale = unit_scale(load(simd, &ray.distance)).to_array();
        }
        rays
    }
}

impl Ray {
    /// The lamp, the direction toward it and the share of it that arrives.
    #[inline(always)]
    pub fn shine<'a, S: Simd>(&self, simd: S, frame: &'a Frame) -> (&'a Lamp, Vector<S>, Words<S>) {
        let lamp = &frame.lamps[self.lamp];
        let axis = three!(i => words(simd, lamp.axis[i]));
        if lamp.range == 0 {
            return (lamp, axis, words(simd, 4096));
        }
        let toward = scaled(&three!(i => load(simd, &self.offset[i])), load(simd, &self.scale));
        let left = ((words(simd, lamp.range) - load(simd, &self.distance)).max(0) * lamp.inverse_range) >> 16;
        let mut reach = (left * left) >> 12;
        if lamp.cone_scale != 0 {
            let cone = ((((dot(&axis, &toward) >> 12) - lamp.cone_edge) * lamp.cone_scale) >> 4).max(0).min(4096);
            reach = (reach * cone) >> 12;
        }
        (lamp, toward, reach)
    }
}
