//! The parts of glTF 2.0 that Wobble reads. Numbers stay `f64`, and every index is checked where it is used.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::parsing::Ordered;

/// Declares structs whose fields have camel-case names in the file and may all be left out.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$attribute])* pub $field: $kind),* }
    )*};
}

objects! {
    Version { asset: Asset }
    Asset { version: String, generator: String }
    Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        extensions: RootExtensions,
        scene: usize,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        samplers: Vec<Sampler>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }
    RootExtensions { #[serde(rename = "KHR_lights_punctual")] punctual: Lights }
    Lights { lights: Vec<Light> }
    Light { #[serde(rename = "type")] kind: String, color: Option<[f64; 3]>, intensity: Option<f64>, range: Option<f64>, spot: Spot }
    Spot { inner_cone_angle: f64, outer_cone_angle: Option<f64> }
    Camera { perspective: Option<Perspective> }
    Perspective { yfov: f64 }

    Scene { nodes: Vec<usize> }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        extensions: NodeExtensions,
        extras: Extras,
    }
    NodeExtensions { #[serde(rename = "KHR_lights_punctual")] punctual: Option<NodeLight> }
    NodeLight { light: usize }
    Mesh { primitives: Vec<Primitive>, extras: Extras }
    Primitive {
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<IgnoredAny>,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }

    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Keys> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    Keys { input: usize, output: usize, interpolation: Option<String> }

    Material {
        name: Option<String>,
        pbr_metallic_roughness: Surface,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: [f64; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f64>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    Surface {
        #[serde(alias = "diffuseFactor")] base_color_factor: Option<[f64; 4]>,
        #[serde(alias = "diffuseTexture")] base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f64>,
        roughness_factor: Option<f64>,
        metallic_roughness_texture: Option<TextureUse>,
        glossiness_factor: Option<f64>,
        specular_glossiness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")] emissive: Emissive,
        #[serde(rename = "KHR_materials_specular")] specular: Specular,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] glossy: Option<Surface>,
    }
    Emissive { emissive_strength: Option<f64> }
    Specular { specular_factor: Option<f64>, specular_color_factor: Option<[f64; 3]>, specular_color_texture: Option<TextureUse>, specular_texture: Option<TextureUse> }
    TextureUse { index: usize, tex_coord: usize, scale: Option<f64>, strength: Option<f64>, extensions: UseExtensions }
    UseExtensions { #[serde(rename = "KHR_texture_transform")] transform: UvTransform }
    UvTransform { offset: [f64; 2], rotation: f64, scale: Option<[f64; 2]>, tex_coord: Option<usize> }
    Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    TextureExtensions { #[serde(rename = "EXT_texture_webp")] webp: Option<Source> }
    Source { source: usize }
    Image { uri: Option<String>, buffer_view: Option<usize> }
    Sampler { wrap_s: u32, wrap_t: u32 }

    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")] kind: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseList, values: SparseList }
    SparseList { buffer_view: usize, byte_offset: usize, component_type: u32 }
    BufferView { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize }
    Buffer { uri: Option<String>, byte_length: usize }
}

/// Custom properties, which the format lets be any value.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Extras {
    Table(Ordered<Value>),
    Other(IgnoredAny),
}

impl Default for Extras {
    fn default() -> Self {
        Self::Other(IgnoredAny)
    }
}
