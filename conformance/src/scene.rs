//! A picture's whole content in a form that can be edited, and so built in a few lines and shrunk.

use std::sync::Arc;

use wobble_core::asset::{Assets, Geometry, Id, Material, Mesh, Rgb, Texture, TextureId, Vertex};
use wobble_core::math::{Angle, Vec3};
use wobble_core::picture::{Camera, Instance, Shot, Size};

use crate::kit::{shapes, vec3};

/// A shot with everything that it names. Ids count up from 0 in each list.
#[derive(Clone, Debug)]
pub struct Scene {
    /// What is in front of the camera.
    pub shot: Shot,
    /// The meshes, still as triangles.
    pub meshes: Vec<Geometry>,
    /// The textures.
    pub textures: Vec<Arc<Texture>>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The window to upscale the picture to, if that is compared too.
    pub window: Option<[u32; 2]>,
}

/// An empty 128x96 picture, from the origin along -Z with a field of view of 90 degrees.
impl Default for Scene {
    fn default() -> Self {
        let shot = Shot {
            size: const { Size::new(128, 96).unwrap() },
            camera: Camera { fov: Angle::QUARTER, ..Camera::default() },
            sky: Rgb([28, 42, 77]),
            ..Shot::default()
        };
        Self { shot, meshes: Vec::new(), textures: Vec::new(), materials: Vec::new(), window: None }
    }
}

impl Scene {
    /// The meshes, textures and materials as renderers take them.
    pub fn assets(&self) -> Assets {
        let mut assets = Assets::default();
        for geometry in &self.meshes {
            assets.meshes.add(Mesh::new(geometry));
        }
        for texture in &self.textures {
            assets.textures.add(texture.clone());
        }
        for material in &self.materials {
            assets.materials.add(material.clone());
        }
        assets
    }

    /// Sets the picture's size.
    ///
    /// # Panics
    /// If it is outside the limits of [`Size`].
    pub fn resize(&mut self, width: u32, height: u32) {
        self.shot.size = Size::new(width, height).expect("a scene's size is within the limits");
    }

    /// Adds a texture.
    pub fn texture(&mut self, texture: Texture) -> TextureId {
        self.textures.push(Arc::new(texture));
        Id::nth(self.textures.len() as u32 - 1)
    }

    /// Adds a texture, and returns the default material with it as the diffuse map.
    pub fn textured(&mut self, texture: Texture) -> Material {
        Material::textured(self.texture(texture))
    }

    /// Adds an instance of `geometry` at the origin.
    pub fn add(&mut self, geometry: Geometry, material: &Material) -> &mut Instance {
        let known = self.materials.iter().position(|known| known == material).unwrap_or_else(|| {
            self.materials.push(material.clone());
            self.materials.len() - 1
        });
        self.meshes.push(geometry);
        self.shot.instances.push_mut(Instance::new(Id::nth(self.meshes.len() as u32 - 1), Id::nth(known as u32)))
    }

    /// Adds another instance like the last one.
    ///
    /// # Panics
    /// If there is none.
    pub fn again(&mut self) -> &mut Instance {
        let last = self.shot.instances.last().expect("an instance to copy").clone();
        self.shot.instances.push_mut(last)
    }

    /// The point, in the camera's own space, that lies `depth` metres ahead and shows `x` and `y` pixels from the
    /// picture's top-left corner.
    pub fn at(&self, x: f64, y: f64, depth: f64) -> Vec3 {
        let size = self.shot.size;
        let [zoom_x, zoom_y] = self.shot.camera.zoom(size).map(|zoom| zoom.to_f64());
        let across = |at: f64, side: u32| (2.0 * at / f64::from(side) - 1.0) * depth;
        vec3(across(x, size.width()) / zoom_x, -across(y, size.height()) / zoom_y, -depth)
    }

    /// A convex polygon with corners as [`Scene::at`] takes them, counter-clockwise on screen. Its UVs run over the
    /// unit square from the top-left corner, downward first.
    pub fn polygon(&self, corners: &[[f64; 3]]) -> Geometry {
        let mut geometry = Geometry::default();
        let uvs = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].into_iter().cycle();
        let corner = |(&[x, y, depth], uv): (&[f64; 3], _)| -> Vertex { shapes::vertex(self.at(x, y, depth), uv) };
        geometry.add_polygon(corners.iter().zip(uvs).map(corner));
        geometry
    }

    /// A rectangle that faces the camera, with its left, top, right and bottom edges in pixels.
    pub fn panel(&self, [left, top, right, bottom]: [f64; 4], depth: f64) -> Geometry {
        self.polygon(&[[left, top, depth], [left, bottom, depth], [right, bottom, depth], [right, top, depth]])
    }

    /// A rectangle that fills the picture.
    pub fn backdrop(&self, depth: f64) -> Geometry {
        self.panel([0.0, 0.0, self.shot.size.width().into(), self.shot.size.height().into()], depth)
    }

    /// One of twelve rectangles, in rows of four, 2 m ahead in the default picture.
    pub fn tile(&self, index: usize) -> Geometry {
        let [left, top] = [index % 4, index / 4].map(|cell| cell as f64 * 32.0 + 1.0);
        self.panel([left, top, left + 30.0, top + 30.0], 2.0)
    }

    /// The triangles of every instance, with two for each sprite and overlay.
    pub fn triangle_count(&self) -> usize {
        let meshes = self.shot.instances.iter().filter_map(|instance| self.meshes.get(instance.mesh.index()));
        meshes.map(|mesh| mesh.triangles.len()).sum::<usize>()
            + 2 * (self.shot.sprites.len() + self.shot.overlays.len())
    }
}
