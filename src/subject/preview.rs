//! A ball and a box, to show a material on.

use wobble_core::asset::{Direction, Geometry, Material, Vertex};
use wobble_core::math::{Angle, Fixed, Mat3, Transform, Vec3};
use wobble_core::model::{Model, Node, Part};

/// The shapes side by side, with one plain material.
pub fn model() -> Model {
    let node = |geometry, x| Node {
        transform: Transform::at(Vec3::X * Fixed::ratio(x, 4)),
        parts: vec![Part { geometry, ..Part::default() }],
        ..Node::default()
    };
    Model {
        geometry: vec![ball().into(), cube().into()],
        materials: vec![(String::new(), Material::default())],
        nodes: vec![node(0, -5), node(1, 5)],
        ..Model::default()
    }
}

fn ball() -> Geometry {
    let mut geometry = Geometry::default();
    add_patch(&mut geometry, [32, 16], |u, v| {
        let (around, down) = (Angle::from_degrees(u * 360), Angle::from_degrees(v * 180));
        let position = Vec3::new(around.sin() * down.sin(), down.cos(), around.cos() * down.sin());
        Vertex { position, uv: [u * 2, v], normal: Direction::of(position), ..Vertex::default() }
    });
    geometry
}

fn cube() -> Geometry {
    let mut geometry = Geometry::default();
    for outward in [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z] {
        add_patch(&mut geometry, [4, 4], |u, v| {
            let position = Mat3::facing(-outward) * Vec3::new(u - Fixed::HALF, Fixed::HALF - v, Fixed::HALF);
            Vertex {
                position: position * Fixed::ratio(3, 2),
                uv: [u, v],
                normal: Direction::of(outward),
                ..Vertex::default()
            }
        });
    }
    geometry
}

/// Adds a grid of quads. `vertex` gets the shares of the way right and down.
fn add_patch(geometry: &mut Geometry, [columns, rows]: [i32; 2], vertex: impl Fn(Fixed, Fixed) -> Vertex) {
    for (x, y) in (0..columns * rows).map(|cell| (cell % columns, cell / columns)) {
        let corners = [(x, y), (x, y + 1), (x + 1, y + 1), (x + 1, y)];
        geometry.add_polygon(corners.map(|(x, y)| vertex(Fixed::ratio(x, columns), Fixed::ratio(y, rows))));
    }
}
