//! The fixed-point maths against `f64`.

use std::f64::consts::TAU;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wobble_core::math::{Aabb, Affine, Angle, Fixed, Mat3, Quat, Rng, Transform, Vec3};

const STEP: f64 = 1.0 / 65536.0;

/// Numbers of every magnitude, the extremes included.
fn number() -> impl Strategy<Value = Fixed> {
    let scaled = (any::<i32>(), 0..32).prop_map(|(bits, shift)| bits >> shift);
    prop_oneof![8 => scaled, 1 => prop::sample::select(vec![i32::MIN, i32::MAX, 0, 1, -1])].prop_map(Fixed::from_bits)
}

fn vector() -> impl Strategy<Value = Vec3> {
    [number(), number(), number()].prop_map(Vec3::from)
}

fn within(metres: i32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-metres << 16..metres << 16).prop_map(Vec3::from_bits)
}

fn rotation() -> impl Strategy<Value = Quat> {
    any::<[u32; 3]>().prop_map(|[a, b, c]| Quat::from_yaw_pitch_roll(Angle(a), Angle(b), Angle(c)))
}

fn floats(vector: Vec3) -> [f64; 3] {
    [vector.x, vector.y, vector.z].map(Fixed::to_f64)
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn radians(angle: Angle) -> f64 {
    f64::from(angle.0) / 2f64.powi(32) * TAU
}

/// Asserts that `got` is within `steps` of `exact`, saturated.
#[track_caller]
fn check(got: Fixed, exact: f64, steps: f64) {
    let exact = exact.clamp(Fixed::MIN.to_f64(), Fixed::MAX.to_f64());
    assert!((got.to_f64() - exact).abs() <= (steps + 0.01) * STEP, "{got} is not within {steps} steps of {exact}");
}

#[track_caller]
fn check_vector(got: Vec3, exact: [f64; 3], steps: f64) {
    (0..3).for_each(|axis| check(got[axis], exact[axis], steps));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2048, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn arithmetic_rounds_and_saturates(a in number(), b in number(), whole in number()) {
        let (x, y, whole) = (a.to_f64(), b.to_f64(), whole.to_bits());
        check(a + b, x + y, 0.0);
        check(a - b, x - y, 0.0);
        check(-a, -x, 0.0);
        check(a.abs(), x.abs(), 0.0);
        check(a * b, x * y, 0.5);
        check(a * whole, x * f64::from(whole), 0.0);
        check(a / b, if x == 0.0 { 0.0 } else { x / y }, 1.0);
        check(a / whole, if x == 0.0 { 0.0 } else { x / f64::from(whole) }, 1.0);
        check(a.sqrt(), x.max(0.0).sqrt(), 1.0);
        prop_assert_eq!((a.floor(), a.round()), (x.floor() as i32, (x + 0.5).floor() as i32));
    }

    #[test]
    fn lerp_rounds_and_saturates(a in number(), b in number(), t in number()) {
        check(a.lerp(b, t), a.to_f64() + (b.to_f64() - a.to_f64()) * t.to_f64(), 0.5);
    }

    #[test]
    fn text_keeps_every_bit(a in number()) {
        prop_assert_eq!(a.to_string().parse(), Ok(a));
        prop_assert_eq!(serde_json::from_str::<Fixed>(&serde_json::to_string(&a).unwrap()).unwrap(), a);
    }

    #[test]
    fn vector_products_round_once(a in vector(), b in vector()) {
        let (u, v) = (floats(a), floats(b));
        check(a.dot(b), dot(u, v), 0.6);
        check_vector(a.cross(b), [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]), 0.6);
        check(a.length(), dot(u, u).sqrt(), 1.0);
    }

    #[test]
    fn directions_hold_at_any_length(a in vector()) {
        let length = dot(floats(a), floats(a)).sqrt();
        match a.normalize() {
            Some(unit) => check_vector(unit, floats(a).map(|c| c / length), 0.6),
            None => prop_assert_eq!(a, Vec3::ZERO),
        }
    }

    #[test]
    fn sines_are_within_a_step(bits in any::<u32>()) {
        check(Angle(bits).sin(), radians(Angle(bits)).sin(), 0.6);
        check(Angle(bits).cos(), radians(Angle(bits)).cos(), 0.6);
    }

    #[test]
    fn arctangents_hold_at_any_length(y in number(), x in number()) {
        let error = (radians(Angle::atan2(y, x)) - y.to_f64().atan2(x.to_f64()) + TAU / 2.0).rem_euclid(TAU) - TAU / 2.0;
        prop_assert!(error.abs() < 1e-7, "{error}");
    }

    #[test]
    fn degrees_come_back(bits in (-180 << 16) + 1..=180 << 16, turns in -80..80) {
        let degrees = Fixed::from_bits(bits);
        prop_assert_eq!(Angle::from_degrees(degrees + Fixed::int(360 * turns)).to_degrees(), degrees);
    }

    #[test]
    fn rotations_turn_as_their_angles_say(angles in any::<[u32; 3]>(), point in within(1)) {
        let [yaw, pitch, roll] = angles.map(Angle);
        let mut exact = floats(point);
        for (angle, i, j) in [(roll, 0, 1), (pitch, 1, 2), (yaw, 2, 0)] {
            let (sin, cos) = radians(angle).sin_cos();
            (exact[i], exact[j]) = (exact[i] * cos - exact[j] * sin, exact[i] * sin + exact[j] * cos);
        }
        let turn = Quat::from_yaw_pitch_roll(yaw, pitch, roll);
        check_vector(turn * point, exact, 10.0);
        check_vector(turn.inverse() * (turn * point), floats(point), 4.0);
    }

    #[test]
    fn quaternions_normalise_from_any_length(vector in vector(), scalar in number()) {
        let length = (dot(floats(vector), floats(vector)) + scalar.to_f64().powi(2)).sqrt();
        let unit = Quat { vector, scalar }.normalize();
        if length > 0.0 {
            check_vector(unit.vector, floats(vector).map(|c| c / length), 1.0);
            check(unit.scalar, scalar.to_f64() / length, 1.0);
        }
    }

    #[test]
    fn blends_end_at_their_ends(a in rotation(), b in rotation(), point in within(1)) {
        check_vector(a.nlerp(b, Fixed::ZERO) * point, floats(a * point), 6.0);
        check_vector(a.nlerp(b, Fixed::ONE) * point, floats(b * point), 6.0);
    }

    #[test]
    fn facing_is_a_rotation_toward_the_target(ahead in vector()) {
        let matrix = Mat3::facing(ahead);
        for (i, j) in (0..9).map(|at| (at / 3, at % 3)) {
            check(matrix.column(i).dot(matrix.column(j)), f64::from(u8::from(i == j)), 4.0);
        }
        prop_assert!(!matrix.mirrors() && matrix.column(0).y == Fixed::ZERO);
        check_vector(-matrix.column(2), floats(ahead.normalize().unwrap_or(-Vec3::Z)), 1.0);
    }

    #[test]
    fn inverses_undo(turn in rotation(), position in within(8), scale in within(4), point in within(4)) {
        let scale = scale.map(|c| if c.abs() < Fixed::HALF { Fixed::ONE } else { c });
        let map = Transform { position, rotation: turn, scale }.to_affine();
        check_vector(map.inverse().unwrap() * (map * point), floats(point), 40.0);
        prop_assert_eq!(map.linear.mirrors(), floats(scale).iter().product::<f64>() < 0.0);
    }

    #[test]
    fn any_matrix_inverts_without_overflow(rows in [vector(), vector(), vector()]) {
        let (matrix, [a, b, c]) = (Mat3 { rows }, rows.map(|row| row.wide().map(i128::from)));
        let determinant: i128 = [(0, 1, 2), (1, 2, 0), (2, 0, 1)].map(|(i, j, k)| a[i] * (b[j] * c[k] - b[k] * c[j])).iter().sum();
        prop_assert_eq!((matrix.inverse().is_some(), matrix.mirrors()), (determinant != 0, determinant < 0));
    }

    #[test]
    fn a_mapped_box_holds_its_mapped_corners(rows in [within(4), within(4), within(4)], a in within(500), b in within(500)) {
        let map = Affine { linear: Mat3 { rows }, translation: b };
        let bounds = Aabb::around([a, b]).transformed(&map);
        for signs in 0..8 {
            let corner = map * Vec3::from([0, 1, 2].map(|axis| [a, b][signs >> axis & 1][axis]));
            prop_assert_eq!(bounds.nearest(corner), corner);
        }
    }

    #[test]
    fn random_numbers_stay_in_range(seed in any::<u64>(), a in number(), b in number()) {
        prop_assert!((a.min(b)..=a.max(b)).contains(&Rng::new(seed).between(a.min(b), a.max(b))));
    }
}
