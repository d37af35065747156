use serde::{Deserialize, Serialize};

use crate::math::{Angle, Transform};
use crate::picture::Light;

/// An object of a glTF file, or an entity of a map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// The name that the artist gave it, which may be empty or shared.
    pub name: String,
    /// An earlier node.
    pub parent: Option<u32>,
    /// Its place in its parent, at rest.
    pub transform: Transform,
    /// Its triangles.
    pub parts: Vec<Part>,
    /// The skeleton that moves its skinned parts.
    pub skin: Option<u32>,
    /// A light, in the node's own space.
    pub light: Option<Light>,
    /// The vertical field of view of a camera that looks along the node's -Z.
    pub camera: Option<Angle>,
    /// A map entity's keys or a Blender object's custom properties, in the file's order.
    pub properties: Vec<(String, String)>,
}

impl Node {
    /// The value of the last property named `key`.
    pub fn property(&self, key: &str) -> Option<&str> {
        self.properties.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

/// Triangles that share a material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// The index into [`Model::geometry`](super::Model::geometry).
    pub geometry: u32,
    /// The index into [`Model::materials`](super::Model::materials).
    pub material: u32,
    /// What the triangles are for.
    pub surface: Surface,
    /// Whether the vertex colours are light, baked by an artist or by the baker, and not plain paint.
    pub baked: bool,
}

/// What a [`Part`] is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Surface {
    /// It is drawn and it stops bodies.
    #[default]
    Solid,
    /// It is only drawn.
    Decoration,
    /// It only stops bodies.
    Clip,
    /// It outlines a volume that notices bodies.
    Trigger,
    /// It stops bodies, and the sky shows and shines through it.
    Sky,
}

impl Surface {
    /// Whether it shows in the picture.
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Solid | Self::Decoration)
    }

    /// Whether it stops bodies.
    pub fn collides(self) -> bool {
        matches!(self, Self::Solid | Self::Clip | Self::Sky)
    }
}
