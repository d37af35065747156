//! Prepares a level for a renderer that snaps vertices to pixels, maps textures affinely and lights each vertex:
//! polygons are cut along a grid, welded and freed of T-junctions. See `docs/levels.md`.

pub(crate) mod directions;
mod face;
mod grid;
mod imprint;
mod join;
mod keys;
mod log;
mod meshes;
mod point;
pub(crate) mod polygon;
pub(crate) mod rays;
mod sets;
mod soup;
#[cfg(test)]
pub(crate) mod tests;
mod weld;

pub(crate) use face::{Face, Ramp};
pub(crate) use grid::Grid;
pub(crate) use keys::Keys;
pub(crate) use log::Log;
pub(crate) use meshes::{prepare, turned};
pub(crate) use point::{Point, bounds};
pub(crate) use polygon::Plane;
pub(crate) use sets::Sets;
pub(crate) use soup::Soup;

pub(crate) use crate::surface::fixed;

/// Metres within which a corner counts as lying in a plane.
pub(crate) const SLACK: f64 = 1.0 / 8192.0;
