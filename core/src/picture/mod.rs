//! From what is in front of the camera, a [`Shot`], to what a renderer draws, a [`Frame`], and the [`Image`] it gives.

mod camera;
pub mod frame;
mod image;
mod light;
mod renderer;
mod screen;
mod semantics;
mod shot;
mod sprite;

pub use camera::Camera;
pub use frame::Frame;
pub use image::Image;
pub use light::{Light, LightKind, Lighting};
pub use renderer::{DrawError, Renderer};
pub use screen::{Letterbox, Size};
pub use semantics::{Inputs, Provision, Semantics};
pub use shot::{Fog, Instance, Shot, SkyBox};
pub use sprite::{Blend, Facing, Overlay, Rect, Sprite};
