use std::sync::Arc;

use super::{Model, Pose};
use crate::asset::{Assets, MaterialId, Mesh, MeshId, Shade, TextureId};
use crate::math::Affine;
use crate::picture::{Instance, Lighting, Shot};

/// A model whose meshes, textures and materials are in an [`Assets`].
#[derive(Clone, Debug)]
pub struct Figure {
    model: Arc<Model>,
    rest: Vec<Affine>,
    meshes: Vec<MeshId>,
    textures: Vec<TextureId>,
    materials: Vec<MaterialId>,
}

/// How one showing of a [`Figure`] looks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Appearance<'a> {
    /// From the model's space to the world.
    pub transform: Affine,
    /// A factor on its colours.
    pub tint: Shade,
    /// The baked light where it stands, for the parts that have none of their own.
    pub surroundings: Shade,
    /// Takes all of its vertex colours for paint under `surroundings`, and none for baked light.
    pub painted: bool,
    /// A material to use in place of all of its own.
    pub material: Option<MaterialId>,
    /// Its pose; without one it is at rest.
    pub pose: Option<&'a Pose>,
}

impl Figure {
    /// Adds what `model` draws to `assets`.
    pub fn new(model: impl Into<Arc<Model>>, assets: &mut Assets) -> Self {
        let model = model.into();
        let meshes = model.geometry.iter().map(|geometry| assets.meshes.add(Mesh::new(geometry))).collect();
        let textures: Vec<_> = model.textures.iter().map(|texture| assets.textures.add(texture.clone())).collect();
        let materials = model.materials.iter().map(|(_, material)| {
            let mut material = material.clone();
            material.maps = material.maps.map(|map| textures.get(map?.index()).copied());
            assets.materials.add(material)
        });
        Self { rest: model.rest_transforms(), meshes, materials: materials.collect(), textures, model }
    }

    /// Takes what [`Figure::new`] added out of `assets` again.
    pub fn remove(self, assets: &mut Assets) {
        self.meshes.into_iter().for_each(|id| drop(assets.meshes.remove(id)));
        self.textures.into_iter().for_each(|id| drop(assets.textures.remove(id)));
        self.materials.into_iter().for_each(|id| drop(assets.materials.remove(id)));
    }

    /// The model.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Puts every node into `shot`.
    pub fn show(&self, shot: &mut Shot, appearance: &Appearance) {
        self.show_nodes(shot, appearance, 0..self.model.nodes.len());
    }

    /// Puts some nodes into `shot`, without their children.
    pub fn show_nodes(&self, shot: &mut Shot, appearance: &Appearance, nodes: impl IntoIterator<Item = usize>) {
        let maps =
            appearance.pose.map(|pose| &pose.nodes).filter(|maps| maps.len() == self.rest.len()).unwrap_or(&self.rest);
        // The parts of a character follow one another, and share one set of joints.
        let (mut last_skin, mut last_joints) = (None, 0..0);
        for index in nodes {
            let node = &self.model.nodes[index];
            for part in node.parts.iter().filter(|part| part.surface.is_drawn()) {
                let skin = self.model.skin_of(node, part);
                if let Some(new) = skin.filter(|_| skin != last_skin) {
                    let first = shot.joints.len() as u32;
                    shot.joints.extend(self.model.skins[new].posed(maps));
                    (last_skin, last_joints) = (skin, first..shot.joints.len() as u32);
                }
                shot.instances.push(Instance {
                    mesh: self.meshes[part.geometry as usize],
                    material: appearance.material.unwrap_or(self.materials[part.material as usize]),
                    transform: if skin.is_some() { appearance.transform } else { appearance.transform * maps[index] },
                    tint: appearance.tint,
                    lighting: if part.baked && !appearance.painted {
                        Lighting::Baked
                    } else {
                        Lighting::Probe(appearance.surroundings)
                    },
                    joints: if skin.is_some() { last_joints.clone() } else { 0..0 },
                });
            }
        }
    }
}
