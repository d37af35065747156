//! A ball and a box, to show a material on.

use wobble_conformance::kit::shapes;
use wobble_core::asset::Material;
use wobble_core::math::{Fixed, Transform, Vec3};
use wobble_core::model::{Model, Node, Part};

/// The shapes side by side, with one plain material.
pub fn model() -> Model {
    let node = |geometry, x| Node {
        transform: Transform::at(Vec3::X * Fixed::ratio(x, 4)),
        parts: vec![Part { geometry, ..Part::default() }],
        ..Node::default()
    };
    let corner = Vec3::splat(Fixed::ratio(3, 4));
    Model {
        geometry: vec![shapes::ball(1.0, 16).into(), shapes::cuboid(-corner, corner, 4).into()],
        materials: vec![(String::new(), Material::default())],
        nodes: vec![node(0, -5), node(1, 5)],
        ..Model::default()
    }
}
