//! Positions, normals, tangents and colours for vertices, from the floating-point numbers of a file.

use wobble_core::asset::{Direction, Geometry, Rgb, Shade};
use wobble_core::math::{Fixed, Vec3};

/// A position, scale or colour as a file has it. Levels, which do far more arithmetic, wrap it in a `level::Point`.
pub(crate) type Triple = [f64; 3];

#[inline]
pub(crate) fn add(a: Triple, b: Triple) -> Triple {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline]
pub(crate) fn sub(a: Triple, b: Triple) -> Triple {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
pub(crate) fn scaled(a: Triple, factor: f64) -> Triple {
    [a[0] * factor, a[1] * factor, a[2] * factor]
}

#[inline]
pub(crate) fn dot(a: Triple, b: Triple) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
pub(crate) fn cross(a: Triple, b: Triple) -> Triple {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The greatest component, without sign.
#[inline]
pub(crate) fn magnitude([x, y, z]: Triple) -> f64 {
    x.abs().max(y.abs()).max(z.abs())
}

/// The nearest fixed-point number, saturated.
#[inline]
pub(crate) fn fixed(value: f64) -> Fixed {
    Fixed::from_bits((value * 65536.0).round() as i32)
}

/// The nearest fixed-point vector, saturated.
#[inline]
pub(crate) fn fixed_vector(vector: Triple) -> Vec3 {
    vector.map(fixed).into()
}

/// The normal of a polygon, concave or not, as long as twice its area.
#[inline]
pub(crate) fn area_normal(corners: &[Triple]) -> Triple {
    let edge = |corner| sub(corner, corners[0]);
    corners[1..].windows(2).fold([0.0; 3], |sum, pair| add(sum, cross(edge(pair[0]), edge(pair[1]))))
}

/// The direction of `vector`; none for the zero vector.
#[inline]
pub(crate) fn direction(vector: Triple) -> Direction {
    let unit = scaled(vector, 127.0 / dot(vector, vector).sqrt());
    Direction([0, 1, 2].map(|axis| (unit[axis] + 0.5_f64.copysign(unit[axis])) as i8))
}

/// A linear colour channel as a screen shows it, which is how Wobble stores and multiplies colours.
pub(crate) fn to_srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055 }
}

/// The factor for a colour whose white is 1. Brighter channels count as 1.
#[inline]
pub(crate) fn shade(colour: Triple) -> Shade {
    Shade(colour.map(|channel| (channel.clamp(0.0, 1.0) * 128.0 + 0.5) as u8))
}

/// The bytes for a colour whose white is 1.
pub(crate) fn rgb(colour: Triple) -> Rgb {
    Rgb(colour.map(|channel| (channel * 255.0 + 0.5) as u8))
}

/// Gives each vertex the direction in which U grows, for a normal map whose green points up the image.
pub(crate) fn add_tangents(geometry: &mut Geometry) {
    let mut sums = vec![[[0.0_f32; 3]; 2]; geometry.vertices.len()];
    for triangle in &geometry.triangles {
        let corners = triangle.map(|index| &geometry.vertices[index as usize]);
        let [p, q, r] = corners.map(|vertex| vertex.position.wide().map(|c| c as f64));
        let [a, b, c] = corners.map(|vertex| vertex.uv.map(|c| c.to_f64()));
        let (u, v) = ([b[0] - a[0], c[0] - a[0]], [b[1] - a[1], c[1] - a[1]]);
        let sign = (u[0] * v[1] - u[1] * v[0]).signum();
        let along = |w: [f64; 2]| scaled(sub(scaled(sub(q, p), w[1]), scaled(sub(r, p), w[0])), sign);
        let right_and_up = [along(v), along(u)];
        for &index in triangle {
            let sums = sums[index as usize].as_flattened_mut().iter_mut();
            sums.zip(right_and_up.as_flattened()).for_each(|(sum, &part)| *sum += part as f32);
        }
    }
    for (vertex, sums) in geometry.vertices.iter_mut().zip(sums) {
        let [right, up] = sums.map(|sum| sum.map(f64::from));
        let normal = vertex.normal.0.map(f64::from);
        let tangent = cross(cross(normal, right), normal);
        vertex.tangent = direction(tangent);
        vertex.mirrored = dot(cross(normal, tangent), up) < 0.0;
    }
}

#[cfg(test)]
mod tests {
    use wobble_core::asset::Vertex;

    use super::*;

    #[test]
    fn tangents_follow_u_and_notice_a_mirrored_map() {
        for (sign, mirrored) in [(1, false), (-1, true)] {
            let mut geometry = Geometry::default();
            geometry.add_polygon([(0, 0), (1, 0), (0, 1)].map(|(x, y)| Vertex {
                position: Vec3::int(x, y, 0),
                uv: [Fixed::int(sign * x), Fixed::int(1 - y)],
                normal: Direction([0, 0, 127]),
                ..Vertex::default()
            }));
            add_tangents(&mut geometry);
            let vertex = geometry.vertices[0];
            assert_eq!((vertex.tangent, vertex.mirrored), (Direction([127 * sign as i8, 0, 0]), mirrored));
        }
    }
}
