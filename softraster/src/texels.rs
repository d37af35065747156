//! Reads sixteen texels at once.
//!
//! The loads are scalar: gather instructions are slower on Zen 5, and SSE2 and NEON have none.

use fearless_simd::prelude::*;
use wobble_core::asset::Texture;

use crate::lanes::{Eight, Halves, Words, product_tops, tops, words};

/// A texture, with its size in the form that vectors need.
#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    texels: &'a [u16],
    /// The width and the height, as two halves.
    size: i32,
    /// The steps to the next texel across and down, as two halves.
    steps: i32,
}

/// Where the texels of one block are.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Addresses<'a> {
    /// For the even pixels and for the odd ones. Each lies inside `texels`.
    indices: [Eight; 2],
    texels: &'a [u16],
}

/// Stands in for a missing diffuse map.
const WHITE: &[u16] = &[u16::MAX];

impl Default for Sampler<'_> {
    fn default() -> Self {
        Self { texels: WHITE, size: 1 | 1 << 16, steps: 0 }
    }
}

impl Default for Addresses<'_> {
    fn default() -> Self {
        Self { indices: [[0; 8]; 2], texels: WHITE }
    }
}

impl<'a> Sampler<'a> {
    #[inline]
    pub fn new(texture: &'a Texture) -> Self {
        let (width, height) = (texture.width() as i32, texture.height() as i32);
        Self { texels: texture.texels(), size: width | height << 16, steps: 1 | width << 16 }
    }

    /// The texels at the fractions `u` and `v`, each given for the even pixels and for the odd ones.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, u: [Words<S>; 2], v: [Words<S>; 2]) -> Addresses<'a> {
        let simd = u[0].simd;
        let (size, steps): (Halves<S>, Halves<S>) =
            (words(simd, self.size).bitcast(), words(simd, self.steps).bitcast());
        let (even, odd) = (product_tops(tops(u[0], v[0]), size), product_tops(tops(u[1], v[1]), size));
        let indices = [even.pairwise_dot_product(steps).to_array(), odd.pairwise_dot_product(steps).to_array()];
        Addresses { indices, texels: self.texels }
    }

    /// Locates and reads in one step.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, u: [Words<S>; 2], v: [Words<S>; 2]) -> Halves<S> {
        // This keeps the indices in memory, where `read` is meant to find them, and not in a vector.
        std::hint::black_box(&self.locate(u, v)).read(u[0].simd)
    }
}

impl Addresses<'_> {
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S) -> Halves<S> {
        let mut found = [0; 16];
        for (pixel, found) in found.iter_mut().enumerate() {
            let index = self.indices[pixel & 1][pixel >> 1] as u32 as usize;
            #[expect(unsafe_code, reason = "a check for each texel would add sixteen branches to the hottest loop")]
            // SAFETY: `locate` scales a fraction below 1 by each side, so the column and the row are in the texture.
            // A side of up to 4096 fits the signed halves that it multiplies, and a texture has width times height texels.
            let texel = unsafe { *self.texels.get_unchecked(index) };
            *found = texel as i16;
        }
        found.simd_into(simd)
    }
}
