//! What importers produce and renderers read: geometry, textures, materials and the store that names them by id.

mod block;
pub(crate) mod cluster;
mod colour;
mod geometry;
pub(crate) mod influence;
mod material;
mod mesh;
mod store;
mod texture;

pub use block::{TriangleBlock, VertexBlock};
pub use cluster::Cluster;
pub use colour::{Rgb, Shade};
pub use geometry::{Direction, Geometry, Vertex};
pub use material::{Binding, Define, Defines, MapSlot, Material, Wrap};
pub use mesh::Mesh;
pub use store::{Assets, Id, MaterialId, MeshId, Store, TextureId};
pub use texture::{Texture, TextureError};
