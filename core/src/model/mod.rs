//! What a model, level or map file becomes, a [`Model`], and the form of it that is drawn, a [`Figure`].

mod clip;
mod figure;
mod node;
mod pose;
mod probes;
mod sheet;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use clip::{Channel, Clip, Curve, Playback, Property, find_clip};
pub use figure::{Appearance, Figure};
pub use node::{Node, Part, Surface};
pub use pose::{Pose, Skin};
pub use probes::{Probe, Probes};
pub use sheet::{Sheet, SheetClip, SheetFrame};

use crate::asset::{Geometry, Material, Texture};
use crate::math::{Aabb, Affine};

/// A tree of nodes with the geometry, materials and animation that they use. It names nothing outside itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    /// Triangles, each list in its node's own space. Copies of a model share them.
    pub geometry: Vec<Arc<Geometry>>,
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
        let mut pose = Pose::default();
        pose.set(self, None, None);
        pose.nodes
    }

    /// Each part with the map from its space to the model's, at rest; or only those of one node, in its own space.
    pub fn parts_at_rest(&self, node: Option<usize>) -> impl Iterator<Item = (&Part, Affine)> {
        let nodes: Vec<_> = match node {
            Some(node) => self.nodes.get(node).map(|node| (node, Affine::IDENTITY)).into_iter().collect(),
            None => self.nodes.iter().zip(self.rest_transforms()).collect(),
        };
        nodes.into_iter().flat_map(|(node, map)| node.parts.iter().map(move |part| (part, map)))
    }

    /// A box around everything that is drawn, at rest.
    pub fn bounds(&self) -> Aabb {
        self.bounds_at(&self.rest_transforms())
    }

    /// A box around everything that is drawn, given each node's map to the model's space, as [`Pose::nodes`] has them.
    pub fn bounds_at(&self, nodes: &[Affine]) -> Aabb {
        let boxes: Vec<_> = self.geometry.iter().map(|geometry| geometry.bounds()).collect();
        let mut bounds = Aabb::EMPTY;
        for (node, map) in self.nodes.iter().zip(nodes) {
            for part in node.parts.iter().filter(|part| part.surface.is_drawn()) {
                bounds = bounds.union(&match self.skin_of(node, part) {
                    None => boxes[part.geometry as usize].transformed(map),
                    Some(skin) => {
                        let joints: Vec<_> = self.skins[skin].posed(nodes).collect();
                        let vertices = self.geometry[part.geometry as usize].vertices.iter();
                        Aabb::around(vertices.map(|vertex| Skin::place(&joints, vertex)))
                    }
                });
            }
        }
        bounds
    }

    /// The index of the skin that moves one of a node's parts. The node's own transform then does not.
    pub fn skin_of(&self, node: &Node, part: &Part) -> Option<usize> {
        node.skin.map(|skin| skin as usize).filter(|_| self.geometry[part.geometry as usize].skinned)
    }
}
