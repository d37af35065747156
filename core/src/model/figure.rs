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
        let maps = appearance.pose.map_or(&self.rest, |pose| &pose.nodes);
        for index in nodes {
            for part in self.model.nodes[index].parts.iter().filter(|part| part.surface.is_drawn()) {
                shot.instances.push(Instance {
                    mesh: self.meshes[part.geometry as usize],
                    material: appearance.material.unwrap_or(self.materials[part.material as usize]),
                    transform: appearance.transform * maps[index],
                    tint: appearance.tint,
                    lighting: if part.baked { Lighting::Baked } else { Lighting::Probe(appearance.surroundings) },
                    joints: 0..0,
                });
            }
        }
    }
}
