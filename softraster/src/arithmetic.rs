//! Exact integer products, quotients and roots on 32-bit lanes. Sums and products wrap.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::lanes::{Words, down, float, short_product, words};

pub type Vector<S> = [Words<S>; 3];

/// `floor(a * b / 65536)`.
#[inline(always)]
pub fn product<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    let low = a & 0xffff;
    (a >> 16) * b + low * (b >> 16) + down(low * (b & 0xffff), 16)
}

/// One row of a matrix times a point.
#[inline(always)]
pub fn transform<S: Simd>(row: &[i32; 4], point: &Vector<S>) -> Words<S> {
    let [x, y, z] = three!(i => product(point[i], words(point[i].simd, row[i])));
    x + y + z + row[3]
}

/// For components that fit 16 signed bits.
#[inline(always)]
pub fn dot<S: Simd>(a: &Vector<S>, b: &Vector<S>) -> Words<S> {
    short_product(a[0], b[0]) + short_product(a[1], b[1]) + short_product(a[2], b[2])
}

#[inline(always)]
pub fn reciprocal<S: Simd>(value: Words<S>) -> f32x8<S> {
    f32x8::splat(value.simd, 1.0) / float(value)
}

/// `floor(numerator / divisor)`, up to 2^19, from an `estimate` of it. The numerator may have wrapped.
#[inline(always)]
pub fn quotient<S: Simd>(estimate: f32x8<S>, numerator: Words<S>, divisor: Words<S>) -> Words<S> {
    settle((estimate - 0.5).to_int(), numerator, divisor)
}

/// As [`quotient`], up to 2^31. `reciprocal` is the divisor's.
#[inline(always)]
pub fn long_quotient<S: Simd>(
    estimate: f32x8<S>,
    reciprocal: f32x8<S>,
    numerator: Words<S>,
    divisor: Words<S>,
) -> Words<S> {
    // Aiming low keeps the remainder positive.
    let first: Words<S> = (estimate * (1.0 - 1.0 / 1_048_576.0)).to_int();
    let remainder = numerator - first * divisor;
    first + quotient(float(remainder) * reciprocal, remainder, divisor)
}

/// Adds one to `low` where it is one short of the quotient.
#[inline(always)]
fn settle<S: Simd>(low: Words<S>, numerator: Words<S>, divisor: Words<S>) -> Words<S> {
    low + 1 + divisor.simd_gt(numerator - low * divisor).to_vector()
}

/// `floor(sqrt(value))`, for a value from 0 to 2^30.
#[inline(always)]
pub fn root<S: Simd>(value: Words<S>) -> Words<S> {
    let high: Words<S> = (float(value).sqrt() + 0.5).to_int();
    high + (high * high).simd_gt(value).to_vector()
}

/// `floor(log2(value))`, for a positive value.
#[inline(always)]
pub fn log2<S: Simd>(value: Words<S>) -> Words<S> {
    // With the bit under the top one cleared, rounding cannot carry into the exponent.
    (float(value & !(value >> 1)).bitcast::<Words<S>>() >> 23) - 127
}

/// `vector`, with components below 2^14.2, at length 4096. One shorter than 16 stays short.
#[inline(always)]
pub fn unit<S: Simd>(vector: &Vector<S>) -> Vector<S> {
    scaled(vector, unit_scale(root(dot(vector, vector))))
}

/// The Q16.16 factor that brings a vector of `length` to 4096.
#[inline(always)]
pub fn unit_scale<S: Simd>(length: Words<S>) -> Words<S> {
    let divisor = length.max(16);
    let inverse = reciprocal(divisor);
    long_quotient(inverse * 268_435_456.0, inverse, words(length.simd, 1 << 28), divisor)
}

#[inline(always)]
pub fn scaled<S: Simd>(vector: &Vector<S>, scale: Words<S>) -> Vector<S> {
    three!(i => (vector[i] * scale) >> 16)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn splat(value: i32) -> Words<fearless_simd::Fallback> {
        words(fearless_simd::Fallback::new(), value)
    }

    /// Numbers of every magnitude below `2^bits`.
    fn positive(bits: u32) -> impl Strategy<Value = i32> {
        (1..1_i32 << bits, 0..bits).prop_map(|(value, shift)| (value >> shift).max(1))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4096, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn product_is_the_wide_one(a: i32, b: i32) {
            prop_assert_eq!(product(splat(a), splat(b))[0], ((i64::from(a) * i64::from(b)) >> 16) as i32);
        }

        #[test]
        fn quotients_are_exact(small in positive(26), divisor in positive(29)) {
            let (numerator, inverse) = (small.min(divisor), reciprocal(splat(divisor)));
            let short = quotient(inverse * (numerator as f32 * 20480.0), splat(numerator.wrapping_mul(20480)), splat(divisor));
            prop_assert_eq!(i64::from(short[0]), i64::from(numerator) * 20480 / i64::from(divisor));
            let long = long_quotient(inverse * (numerator as f32 * 16_777_216.0), inverse, splat(numerator << 24), splat(divisor));
            prop_assert_eq!(i64::from(long[0]), (i64::from(numerator) << 24) / i64::from(divisor));
        }

        #[test]
        fn roots_and_logarithms_are_exact(value in positive(30), side in positive(15)) {
            for value in [value, side * side, (side * side - 1).max(1), (1 << value.ilog2()) * 2 - 1] {
                prop_assert_eq!(root(splat(value))[0], value.isqrt());
                prop_assert_eq!(log2(splat(value))[0], value.ilog2() as i32);
            }
        }
    }
}
