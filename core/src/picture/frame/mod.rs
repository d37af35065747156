//! The [`Frame`]: all that is decided once, above both renderers. Only renderers need what is inside it.
//!
//! Clip space has X right, Y down and W ahead. View space has X right, Y up and Z toward the viewer.
//! `docs/pipeline.md` says what the renderers do with each value.

mod cull;
mod draw;
mod lamp;
mod meshes;
mod placement;
mod quads;
mod sky;
mod sprites;
mod style;
mod view;
mod wide;

pub use draw::{ColourMode, Draw, FogRamp, Item, Matrix, Skinning};
pub use lamp::Lamp;
pub use quads::QUAD_TRIANGLES;
pub use style::{Layer, Shading, Style};

use super::{Shot, Size};
use crate::asset::{Assets, Rgb, TriangleBlock, VertexBlock};
use view::View;

/// No clip-space coordinate reaches this, so sums and differences of two fit 32 bits with room to spare.
pub const CLIP_LIMIT: i32 = 1 << 29;

/// `[0, 1, 2].map(value)`, but always inlined, which halves the time that a crowd takes.
#[inline(always)]
fn three<T>(value: impl Fn(usize) -> T) -> [T; 3] {
    [value(0), value(1), value(2)]
}

const NO_STYLE: u32 = u32::MAX;

/// One picture as plain data, culled and in drawing order.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The picture's size.
    pub size: Size,
    /// The colour of the background and of the fog.
    pub sky: Rgb,
    /// Q16.16 factors from clip-space X and Y back to view space, where lights are.
    pub unzoom: [i32; 2],
    /// The lights that [`Item::lamps`] names, up to 32.
    pub lamps: Vec<Lamp>,
    /// The joints that [`Skinning::first_joint`] names.
    pub joints: Vec<Matrix>,
    /// The styles that [`Draw::style`] names.
    pub styles: Vec<Style>,
    /// The draws that [`Item::draw`] names.
    pub draws: Vec<Draw>,
    /// The vertices of sprites, overlays and the sky, four for each, in clip space.
    pub quads: Vec<VertexBlock>,
    /// The clusters to draw, in order.
    pub items: Vec<Item>,
    scratch: Scratch,
}

/// Memory that building a frame reuses.
#[derive(Clone, Debug, Default)]
struct Scratch {
    unsorted: Vec<Item>,
    /// For each unsorted item, its [`Order`] and then its index.
    keys: Vec<u64>,
    /// For each material slot, the style last made from it.
    styles: Vec<u32>,
    /// Lights or sprites by distance, with their indices.
    ranks: Vec<(i64, u32)>,
}

/// Where an item comes in the frame. Items that tie stay in the shot's order.
#[derive(Clone, Copy)]
enum Order {
    /// Each shading by itself, so that a GPU seldom changes pipeline; then near to far, so that little is drawn twice.
    Solid(Shading, i64),
    Sprite,
    /// After what hides it.
    Sky,
    /// Far to near.
    Blended(i64),
    Overlay,
}

impl Frame {
    /// The frame for `shot`.
    pub fn new(shot: &Shot, assets: &Assets) -> Self {
        let mut frame = Self::default();
        frame.build(shot, assets);
        frame
    }

    /// Makes this the frame for `shot`, reusing its memory. What names a missing mesh or material is left out.
    pub fn build(&mut self, shot: &Shot, assets: &Assets) {
        let view = View::new(shot);
        self.clear();
        (self.size, self.sky, self.unzoom) = (shot.size, shot.sky, view.unzoom);
        self.choose_lamps(&view, &shot.lights);
        for instance in &shot.instances {
            self.add_instance(&view, shot, assets, instance);
        }
        self.add_sprites(&view, shot, assets);
        self.add_sky(&view, shot, assets);
        self.add_overlays(shot, assets);
        let Scratch { unsorted, keys, .. } = &mut self.scratch;
        keys.sort_unstable();
        self.items.extend(keys.iter().map(|&key| unsorted[key as u32 as usize]));
    }

    /// The vertices and triangles of `item`, or `None` if `assets` are not those that the frame was built from.
    #[inline]
    pub fn blocks<'a>(&'a self, item: &Item, assets: &'a Assets) -> Option<(&'a [VertexBlock], &'a [TriangleBlock])> {
        let (vertices, triangles) = match self.draws[item.draw as usize].mesh {
            Some(id) => assets.meshes.get(id).map(|mesh| (mesh.vertices(), mesh.triangles()))?,
            None => (&self.quads[..], &QUAD_TRIANGLES[..]),
        };
        Some((vertices.get(item.cluster.vertex_blocks())?, triangles.get(item.cluster.triangle_blocks())?))
    }

    /// How many triangles the items hold.
    pub fn triangle_count(&self) -> usize {
        self.items.iter().map(|item| usize::from(item.cluster.triangle_count)).sum()
    }

    fn clear(&mut self) {
        self.lamps.clear();
        self.joints.clear();
        self.styles.clear();
        self.draws.clear();
        self.quads.clear();
        self.items.clear();
        self.scratch.unsorted.clear();
        self.scratch.keys.clear();
        self.scratch.styles.clear();
    }

    #[inline]
    fn add_item(&mut self, item: Item, order: Order) {
        const FARTHEST: i64 = (1 << 29) - 1;
        let distance = |w: i64| (w >> 4).clamp(0, FARTHEST);
        let (class, within) = match order {
            Order::Solid(shading, w) => (shading as u64, distance(w)),
            Order::Sprite => (3, 0),
            Order::Sky => (4, 0),
            Order::Blended(w) => (5, FARTHEST - distance(w)),
            Order::Overlay => (6, 0),
        };
        self.scratch.keys.push(class << 61 | (within as u64) << 32 | self.scratch.unsorted.len() as u64);
        self.scratch.unsorted.push(item);
    }
}
