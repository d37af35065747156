//! What a model, level or map file becomes, a [`Model`], and the form of it that is drawn, a [`Figure`].

mod figure;
mod node;
mod pose;
mod probes;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use figure::{Appearance, Figure};
pub use node::{Node, Part, Surface};
pub use pose::{Clip, Playback, Pose, Skin};
pub use probes::{Probe, Probes};

use crate::asset::{Geometry, Material, Texture};
use crate::math::{Aabb, Affine};

/// A tree of nodes with the geometry, materials and animation that they use. It names nothing outside itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    /// Triangles, each list in its node's own space.
    pub geometry: Vec<Geometry>,
    /// Materials with the names that the file gave them. They name `textures` by [`Id::nth`](crate::asset::Id::nth).
    pub materials: Vec<(String, Material)>,
    /// Textures.
    pub textures: Vec<Arc<Texture>>,
    /// Nodes, each after its parent.
    pub nodes: Vec<Node>,
    /// Skeletons.
    pub skins: Vec<Skin>,
    /// Named animations.
    pub clips: Vec<Clip>,
    /// Baked light in the open space of a level, for things that move through it.
    pub probes: Option<Probes>,
}

impl Model {
    /// The index of the clip with this name, in any letter case if none has it exactly, or with this number from 0.
    pub fn clip_named(&self, name: &str) -> Result<u32, String> {
        find_clip(self.clips.iter().map(|clip| clip.name.as_str()), name).map(|index| index as u32)
    }

    /// For each node, the map from its space to the model's, at rest.
    pub fn rest_transforms(&self) -> Vec<Affine> {
        let mut maps = Vec::<Affine>::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let own = node.transform.to_affine();
            maps.push(node.parent.and_then(|parent| maps.get(parent as usize)).map_or(own, |&parent| parent * own));
        }
        maps
    }

    /// A box around everything that is drawn, at rest.
    pub fn bounds(&self) -> Aabb {
        let boxes: Vec<_> = self.geometry.iter().map(Geometry::bounds).collect();
        let mut bounds = Aabb::EMPTY;
        for (node, map) in self.nodes.iter().zip(self.rest_transforms()) {
            for part in node.parts.iter().filter(|part| part.surface.is_drawn()) {
                bounds = bounds.union(&boxes[part.geometry as usize].transformed(&map));
            }
        }
        bounds
    }
}

/// Where `name` is among the `names` of clips, or a message that suggests the nearest.
pub fn find_clip<'a>(names: impl ExactSizeIterator<Item = &'a str> + Clone, name: &str) -> Result<usize, String> {
    let exact = names.clone().position(|known| known == name);
    let alike = || names.clone().position(|known| known.eq_ignore_ascii_case(name));
    let numbered = || name.parse().ok().filter(|&index| index < names.len());
    exact.or_else(alike).or_else(numbered).ok_or_else(|| match names.len() {
        0 => format!("there is no clip `{name}`: the file has no animation"),
        _ => crate::names::unknown("clip", name, names.clone()),
    })
}
