//! Vector types, and the few operations on them that the portable layer lacks.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x16, i32x8, u16x16};

/// Eight vertices, eight triangles, or every other pixel of a 4x4 block.
pub type Words<S> = i32x8<S>;
/// The pixels of a 4x4 block, in columns.
pub type Halves<S> = i16x16<S>;
/// [`Words`] in memory.
pub type Eight = [i32; 8];

/// Runs `$body` as a function of its own, compiled for the level of `$simd`. It keeps rare paths out of hot loops.
macro_rules! apart {
    ($simd:expr, $body:expr) => {
        $crate::lanes::outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use apart;

#[inline(never)]
pub fn outlined<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

#[inline(always)]
pub fn words<S: Simd>(simd: S, value: i32) -> Words<S> {
    Words::splat(simd, value)
}

#[inline(always)]
pub fn halves<S: Simd>(simd: S, value: i16) -> Halves<S> {
    Halves::splat(simd, value)
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, eight: &Eight) -> Words<S> {
    Words::load_array_ref(simd, eight)
}

#[inline(always)]
pub fn float<S: Simd>(value: Words<S>) -> f32x8<S> {
    value.to_float()
}

/// Byte `index` of each word, unsigned.
#[inline(always)]
pub fn byte<S: Simd>(word: Words<S>, index: usize) -> Words<S> {
    (word >> (8 * index as u32)) & 255
}

/// Byte `index` of each word, signed.
#[inline(always)]
pub fn signed_byte<S: Simd>(word: Words<S>, index: usize) -> Words<S> {
    (word << (24 - 8 * index as u32)) >> 24
}

/// Shifts right, bringing in zeros.
#[inline(always)]
pub fn down<S: Simd, V: SimdInt<S, Signed = V>>(value: V, bits: u32) -> V {
    (value.cast_unsigned() >> bits).cast_signed()
}

/// The top halves of `first` and `second`, taken in turn.
#[inline(always)]
pub fn tops<S: Simd>(first: Words<S>, second: Words<S>) -> Halves<S> {
    (down(first, 16) | (second & !0xffff)).bitcast()
}

/// The bottom halves of `first` and `second`, taken in turn.
#[inline(always)]
pub fn bottoms<S: Simd>(first: Words<S>, second: Words<S>) -> Halves<S> {
    ((first & 0xffff) | (second << 16)).bitcast()
}

/// The bottom halves of `first` and the top ones of `second`. It merges two masks into one.
#[inline(always)]
pub fn both<S: Simd>(first: Words<S>, second: Words<S>) -> Halves<S> {
    ((first & 0xffff) | (second & !0xffff)).bitcast()
}

/// `a * b`, where each fits 16 signed bits. SSE2 has no instruction for a product of whole words.
#[inline(always)]
pub fn short_product<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    #[cfg(target_arch = "x86_64")]
    if a.simd.level().as_sse4_2().is_none() {
        return (a & 0xffff).bitcast::<Halves<S>>().pairwise_dot_product(b.bitcast::<Halves<S>>());
    }
    a * b
}

/// The top 16 bits of each unsigned product.
#[inline(always)]
pub fn product_tops<S: Simd>(a: Halves<S>, b: Halves<S>) -> Halves<S> {
    #[cfg(target_arch = "x86_64")]
    {
        let (simd, level) = (a.simd, a.simd.level());
        if let Some(avx2) = level.as_avx2() {
            return x86::product_tops_avx2(avx2, a.to_array(), b.to_array()).simd_into(simd);
        } else if let Some(sse2) = level.as_sse2() {
            return x86::product_tops_sse2(sse2, a.to_array(), b.to_array()).simd_into(simd);
        }
    }
    let (low, high) = a.cast_unsigned().widening_mul(b.cast_unsigned());
    let tops: u16x16<S> = (low >> 16).narrow(high >> 16);
    tops.cast_signed()
}

/// Asks for the memory at `place`, which is about to be read.
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, place: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        x86::prefetch(sse2, std::ptr::from_ref(place).cast());
    }
    // Other CPUs are left to their own prediction.
    let _ = (simd, place);
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::{i16x8, i16x16, kernel};

    kernel!(
        #[inline(always)]
        pub fn product_tops_avx2(avx2: Avx2, a: [i16; 16], b: [i16; 16]) -> [i16; 16] {
            let (a, b) = (i16x16::load_array(avx2, a), i16x16::load_array(avx2, b));
            i16x16::simd_from(avx2, _mm256_mulhi_epu16(a.into(), b.into())).to_array()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn product_tops_sse2(sse2: Sse2, a: [i16; 16], b: [i16; 16]) -> [i16; 16] {
            let (a, b) = (i16x16::load_array(sse2, a).split(), i16x16::load_array(sse2, b).split());
            let low = i16x8::simd_from(sse2, _mm_mulhi_epu16(a.0.into(), b.0.into()));
            low.combine(i16x8::simd_from(sse2, _mm_mulhi_epu16(a.1.into(), b.1.into()))).to_array()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn prefetch(_sse2: Sse2, place: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(place);
        }
    );
}
