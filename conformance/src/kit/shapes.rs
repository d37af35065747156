//! Geometry with UVs, normals and tangents.

use wobble_core::asset::{Direction, Geometry, Shade, Vertex};
use wobble_core::math::{Affine, Angle, Fixed, Quat, Rng, Vec3};

use super::{channels, fixed};

/// A vertex of a surface that faces +Z.
pub fn vertex(position: Vec3, uv: [f64; 2]) -> Vertex {
    let (normal, tangent) = (Direction([0, 0, 127]), Direction([127, 0, 0]));
    Vertex { position, uv: uv.map(fixed), normal, tangent, ..Vertex::default() }
}

/// A sheet of `columns` by `rows` quads, with `corner(column, row)` at each crossing. Seen from the front, columns run
/// right and rows run down.
pub fn sheet(columns: i32, rows: i32, mut corner: impl FnMut(i32, i32) -> Vertex) -> Geometry {
    let mut geometry = Geometry::default();
    for row in 0..=rows {
        for column in 0..=columns {
            let (here, above) = (geometry.vertices.len() as u32, columns as u32 + 1);
            geometry.vertices.push(corner(column, row));
            if row > 0 && column > 0 {
                let top_left = here - above - 1;
                geometry.triangles.extend([[top_left, here - 1, here], [top_left, here, here - above]]);
            }
        }
    }
    geometry
}

/// A flat sheet of `cuts` by `cuts` quads from its top-left corner, under one repeat of a texture.
pub fn grid(top_left: Vec3, right: Vec3, down: Vec3, cuts: i32) -> Geometry {
    let normal = Direction::of(Vec3::direction(down.cross_wide(right)).unwrap_or_default());
    let part = |side: Vec3, step: i32| side.map(|c| Fixed::from_wide(c.wide() * i64::from(step) / i64::from(cuts)));
    sheet(cuts, cuts, |column, row| Vertex {
        position: top_left + part(right, column) + part(down, row),
        uv: [column, row].map(|step| Fixed::ratio(step, cuts)),
        normal,
        tangent: Direction::of(right),
        ..Vertex::default()
    })
}

/// A square of ground that reaches `half` metres each way from below the origin.
pub fn floor(height: f64, half: f64, cuts: i32) -> Geometry {
    let side = fixed(2.0 * half);
    grid(super::vec3(-half, height, -half), Vec3::X * side, Vec3::Z * side, cuts)
}

/// A box seen from outside. Its faces share their edges' vertices exactly.
pub fn cuboid(min: Vec3, max: Vec3, cuts: i32) -> Geometry {
    // Each face as the axis and sense of its right and of its down, and the sense of its own axis.
    let faces = [
        (0, 1, 1, -1, 1),
        (0, -1, 1, -1, -1),
        (2, -1, 1, -1, 1),
        (2, 1, 1, -1, -1),
        (0, 1, 2, 1, 1),
        (0, 1, 2, -1, -1),
    ];
    joined(faces.map(|(right, right_sense, down, down_sense, sense): (usize, i8, usize, i8, i8)| {
        let own = 3 - right - down;
        sheet(cuts, cuts, |column, row| {
            let mut corner = Vertex { uv: [column, row].map(|step| Fixed::ratio(step, cuts)), ..Vertex::default() };
            for (axis, sense, step) in [(right, right_sense, column), (down, down_sense, row), (own, sense, cuts)] {
                let step = i64::from(if sense > 0 { step } else { cuts - step });
                let offset = (max[axis].wide() - min[axis].wide()) * step / i64::from(cuts);
                corner.position[axis] = Fixed::from_wide(min[axis].wide() + offset);
            }
            (corner.normal.0[own], corner.tangent.0[right]) = (127 * sense, 127 * right_sense);
            corner
        })
    }))
}

/// A box seen from inside.
pub fn room(min: Vec3, max: Vec3, cuts: i32) -> Geometry {
    reversed(cuboid(min, max, cuts))
}

/// A ball around the origin, with `rings` bands from pole to pole.
pub fn ball(radius: f64, rings: i32) -> Geometry {
    sheet(2 * rings, rings, |column, row| {
        let [around, down] = [column, row].map(|step| Angle(((i64::from(step) << 31) / i64::from(rings)) as u32));
        let normal = Vec3::new(around.sin() * down.sin(), down.cos(), around.cos() * down.sin());
        Vertex {
            position: normal * fixed(radius),
            uv: [column, row].map(|step| Fixed::ratio(step, rings)),
            normal: Direction::of(normal),
            tangent: Direction::of(Vec3::new(around.cos(), Fixed::ZERO, -around.sin())),
            ..Vertex::default()
        }
    })
}

/// A skinned spindle, 2 m tall from the origin. Four joints share every vertex, each most at its own height.
pub fn limb(rings: i32) -> Geometry {
    let geometry = edited(ball(1.0, rings), |vertex| {
        let Vec3 { x, y, z } = vertex.position;
        vertex.position = Vec3::new(x / 3, y + Fixed::ONE, z / 3);
        let height = vertex.position.y.to_f64();
        let pulls = [0.25, 0.75, 1.25, 1.75].map(|joint: f64| 1.0 / (0.05 + (height - joint) * (height - joint)));
        vertex.joints = [0, 1, 2, 3];
        vertex.weights = [1, 2, 3].map(|joint| (256.0 * pulls[joint] / pulls.iter().sum::<f64>()) as u8);
    });
    Geometry { skinned: true, ..geometry }
}

/// The joints of a [`limb`], each bent by `bend` more than the one below it.
pub fn limb_pose(bend: Angle) -> [Affine; 4] {
    let turn = Affine { linear: Quat::from_axis_angle(Vec3::Z, bend).to_matrix(), translation: Vec3::ZERO };
    let mut pose = Affine::IDENTITY;
    [0, 1, 2, 3].map(|joint| {
        let knee = Vec3::Y * Fixed::ratio(joint, 2);
        pose = pose * Affine::from_translation(knee) * turn * Affine::from_translation(-knee);
        pose
    })
}

/// All of `parts` as one geometry.
pub fn joined(parts: impl IntoIterator<Item = Geometry>) -> Geometry {
    let mut whole = Geometry::default();
    for part in parts {
        let first = whole.vertices.len() as u32;
        whole.vertices.extend(part.vertices);
        whole.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        whole.skinned |= part.skinned;
    }
    whole
}

/// `geometry` after `edit` has had each vertex.
pub fn edited(mut geometry: Geometry, edit: impl FnMut(&mut Vertex)) -> Geometry {
    geometry.vertices.iter_mut().for_each(edit);
    geometry
}

/// `geometry` turned inside out.
pub fn reversed(mut geometry: Geometry) -> Geometry {
    geometry.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    edited(geometry, |vertex| vertex.normal.0 = vertex.normal.0.map(i8::saturating_neg))
}

/// `geometry` in one colour.
pub fn painted(geometry: Geometry, shade: Shade) -> Geometry {
    edited(geometry, |vertex| vertex.shade = shade)
}

/// `geometry` with a random colour at each vertex.
pub fn mottled(geometry: Geometry, rng: &mut Rng) -> Geometry {
    edited(geometry, |vertex| vertex.shade = Shade(channels(rng, 40, 160)))
}

/// `geometry` with its UVs from 0 to 1 stretched to run from `from` to `to`.
pub fn mapped(geometry: Geometry, from: f64, to: f64) -> Geometry {
    edited(geometry, |vertex| vertex.uv = vertex.uv.map(|c| fixed(from + c.to_f64() * (to - from))))
}
