use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Camera, Light, Lighting, Overlay, Size, Sprite};
use crate::asset::{MaterialId, MeshId, Rgb, Shade, TextureId};
use crate::math::{Affine, Fixed};

/// Everything that one picture may show, in world space and in any order. [`Frame::build`](super::Frame::build) culls
/// and sorts it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shot {
    /// The picture's size.
    pub size: Size,
    /// The view.
    pub camera: Camera,
    /// The colour of the background and of the fog.
    pub sky: Rgb,
    /// A picture behind everything.
    pub sky_box: Option<SkyBox>,
    /// Fog, which also hides what lies past its end.
    pub fog: Option<Fog>,
    /// Light that reaches every lit surface. White shows a surface in its own colour.
    pub ambient: Rgb,
    /// Lights. Of those that reach into the view, the nearest 32 shine.
    pub lights: Vec<Light>,
    /// Meshes.
    pub instances: Vec<Instance>,
    /// The joints of every skinned instance: each takes a vertex to its posed place in the instance's own space.
    pub joints: Vec<Affine>,
    /// Sprites in the world.
    pub sprites: Vec<Sprite>,
    /// Added to each channel of the world's picture, under the overlays: -255 fades to black, 255 to white.
    pub fade: [i16; 3],
    /// Sprites in screen space, later ones on top.
    pub overlays: Vec<Overlay>,
    /// Ticks, at 60 a second, for materials that move.
    pub tick: u64,
}

impl Shot {
    /// Removes the lights, instances, joints, sprites and overlays, and keeps their memory for the next picture.
    pub fn clear(&mut self) {
        self.lights.clear();
        self.instances.clear();
        self.joints.clear();
        self.sprites.clear();
        self.overlays.clear();
    }
}

/// A mesh placed in the world with a material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    /// What to draw.
    pub mesh: MeshId,
    /// How to draw it.
    pub material: MaterialId,
    /// From the mesh's space to the world.
    pub transform: Affine,
    /// A factor on its colours.
    pub tint: Shade,
    /// What its vertex colours mean.
    pub lighting: Lighting,
    /// Its part of [`Shot::joints`], empty unless it is skinned.
    pub joints: Range<u32>,
}

impl Instance {
    /// `mesh` at the origin, showing its vertex colours.
    pub fn new(mesh: MeshId, material: MaterialId) -> Self {
        Self {
            mesh,
            material,
            transform: Affine::IDENTITY,
            tint: Shade::NEUTRAL,
            lighting: Lighting::Baked,
            joints: 0..0,
        }
    }
}

/// Fog that thickens evenly with depth into the sky's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fog {
    /// Metres ahead of the camera where it begins.
    pub start: Fixed,
    /// Metres ahead of the camera where nothing else shows.
    pub end: Fixed,
}

/// A cube map around the camera. In fog it fades into the sky's colour toward the horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SkyBox {
    /// The pictures toward +X, -X, +Y, -Y, +Z and -Z, as seen from inside. The side faces are upright; the top and
    /// bottom ones are as seen by tilting up or down from facing -Z.
    pub faces: [TextureId; 6],
}
