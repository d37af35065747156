//! Matrices times vectors that 32 bits cannot hold.

use super::three;
use crate::math::Mat3;

/// `map` times `vector`, rounded to nearest. It saturates at 2^60, far past anything that can be drawn.
#[inline(always)]
pub(super) fn apply(map: &Mat3, vector: [i64; 3]) -> [i64; 3] {
    if is_short(&vector) { apply_short(map, vector) } else { apply_long(map, vector) }
}

/// [`apply`] for three vectors.
#[inline(always)]
pub(super) fn apply_all(map: &Mat3, [a, b, c]: [[i64; 3]; 3]) -> [[i64; 3]; 3] {
    if is_short([a, b, c].as_flattened()) {
        [apply_short(map, a), apply_short(map, b), apply_short(map, c)]
    } else {
        [apply_long(map, a), apply_long(map, b), apply_long(map, c)]
    }
}

/// Whether sums of three products with them fit 64 bits.
#[inline(always)]
pub(super) fn is_short(values: &[i64]) -> bool {
    values.iter().fold(0, |all, value| all | (value + (1 << 30))) >> 31 == 0
}

#[inline(always)]
fn apply_short(map: &Mat3, [x, y, z]: [i64; 3]) -> [i64; 3] {
    three(|i| (map.rows[i].x.wide() * x + map.rows[i].y.wide() * y + map.rows[i].z.wide() * z + (1 << 15)) >> 16)
}

#[cold]
fn apply_long(map: &Mat3, vector: [i64; 3]) -> [i64; 3] {
    three(|i| {
        let [a, b, c] = three(|j| i128::from(map.rows[i][j].wide()) * i128::from(vector[j]));
        ((a + b + c + (1 << 15)) >> 16).clamp(-1 << 60, 1 << 60) as i64
    })
}
