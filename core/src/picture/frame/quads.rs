//! Gathers quads, whose corners are already in clip space, into clusters.

use super::cull::{ALL_PLANES, outside};
use super::{CLIP_LIMIT, ColourMode, Draw, FogRamp, Frame, Item, Order, Style, three};
use crate::asset::{Cluster, Shade, Texture, TriangleBlock, VertexBlock};
use crate::picture::Rect;

/// The triangles of a full cluster of quads.
pub const QUAD_TRIANGLES: [TriangleBlock; 4] = {
    let (mut blocks, mut index) = ([[[0; 4]; 8]; 4], 0);
    while index < 32 {
        let (first, second) = (index as u8 / 2 * 4, index as u8 % 2);
        blocks[index / 8][index % 8] = [first, first + 1 + second, first + 2 + second, 0];
        index += 1;
    }
    blocks
};

/// Four corners: top left, top right, bottom right and bottom left.
pub(super) struct Quad {
    pub corners: [[i64; 3]; 4],
    pub uv: [[i32; 2]; 4],
    pub tint: Shade,
    pub haze: [u8; 4],
    pub probe: Shade,
}

/// What the quads of one draw share.
#[derive(Clone, Copy)]
pub(super) struct QuadDraw {
    pub style: Style,
    pub near: i32,
    pub fog: FogRamp,
    /// The ambient light, if lights reach the quads.
    pub ambient: Option<Shade>,
}

/// Adds quads to a frame. [`QuadRun::close`] must follow the last.
pub(super) struct QuadRun<'a> {
    frame: &'a mut Frame,
    /// The cluster that is filling up: its order, the planes that it crosses, and its lowest and highest corner.
    open: Option<(Order, u8, [i64; 3], [i64; 3])>,
    cluster: Cluster,
    near: i64,
    far: i64,
    lamps: u32,
}

impl<'a> QuadRun<'a> {
    pub fn new(frame: &'a mut Frame) -> Self {
        Self { frame, open: None, cluster: Cluster::default(), near: 0, far: 0, lamps: 0 }
    }

    /// Begins the draw that the next quads belong to.
    pub fn begin(&mut self, QuadDraw { style, near, fog, ambient }: QuadDraw) {
        self.close();
        (self.near, self.far) = (near.into(), fog.end().unwrap_or(i64::MAX));
        self.lamps = if ambient.is_some() { self.frame.all_lamps() } else { 0 };
        self.frame.draws.push(Draw {
            mesh: None,
            style: self.frame.styles.len() as u32,
            to_clip: [[1 << 16, 0, 0, 0], [0, 1 << 16, 0, 0], [0, 0, 1 << 16, 0]],
            halvings: 0,
            near,
            fog,
            mirrored: false,
            colour_mode: if ambient.is_some() { ColourMode::Sprite } else { ColourMode::Baked },
            ambient: ambient.unwrap_or(Shade::BLACK).0.map(u16::from),
            tint: Shade::NEUTRAL,
            to_normal: [[0; 3]; 3],
            skinning: None,
        });
        self.frame.styles.push(style);
    }

    /// Adds `quad`, unless it is out of view or reaches past [`CLIP_LIMIT`].
    #[inline(always)]
    pub fn add(&mut self, quad: &Quad, order: Order) {
        let (mut any, mut all, mut low, mut high) = (0, ALL_PLANES, quad.corners[0], quad.corners[0]);
        for corner in quad.corners {
            let planes = outside(corner, self.near);
            (any, all) = (any | planes, all & planes);
            for i in 0..3 {
                (low[i], high[i]) = (low[i].min(corner[i]), high[i].max(corner[i]));
            }
        }
        let limit = i64::from(CLIP_LIMIT);
        if all != 0 || low[2] > self.far || (0..3).any(|i| low[i] <= -limit || high[i] >= limit) {
            return;
        }
        let blocks = &mut self.frame.quads;
        let open = self.open.get_or_insert_with(|| {
            self.cluster = Cluster { first_vertex_block: blocks.len() as u32, ..Cluster::default() };
            (order, 0, low, high)
        });
        open.1 |= any;
        for i in 0..3 {
            (open.2[i], open.3[i]) = (open.2[i].min(low[i]), open.3[i].max(high[i]));
        }
        let half = usize::from(self.cluster.vertex_count) & 4;
        if half == 0 {
            blocks.push(VertexBlock::default());
        }
        let last = blocks.len() - 1;
        let block = &mut blocks[last];
        let word = |Shade([red, green, blue]), last| i32::from_le_bytes([red, green, blue, last]);
        for corner in 0..4 {
            let lane = half + corner;
            for axis in 0..3 {
                block.position[axis][lane] = quad.corners[corner][axis] as i32;
            }
            [block.uv[0][lane], block.uv[1][lane]] = quad.uv[corner];
            (block.colour[lane], block.normal[lane]) = (word(quad.tint, quad.haze[corner]), word(quad.probe, 0));
        }
        self.cluster.vertex_count += 4;
        self.cluster.triangle_count += 2;
        if usize::from(self.cluster.vertex_count) == Cluster::MAX_VERTICES {
            self.close();
        }
    }

    /// Ends the cluster that is filling up.
    pub fn close(&mut self) {
        let Some((order, planes, low, high)) = self.open.take() else { return };
        let (centre, reach) = (three(|i| (low[i] + high[i]) >> 1), three(|i| (high[i] - low[i] + 1) >> 1));
        let item = Item {
            draw: self.frame.draws.len() as u32 - 1,
            cluster: self.cluster,
            planes,
            lamps: self.frame.lamps_reaching(self.lamps, centre, reach, 0),
            centre: centre.map(|at| at as i32),
            half_size: reach.map(|reach| reach as i32),
        };
        self.frame.add_item(item, order);
    }
}

/// Finds the UVs of rectangles in one sheet.
#[derive(Clone, Copy, Default)]
pub(super) struct SheetScale([i64; 2]);

impl SheetScale {
    pub fn of(sheet: Option<&Texture>) -> Self {
        sheet.map_or(Self::default(), |sheet| {
            Self([sheet.width(), sheet.height()].map(|side| (1 << 32) / i64::from(side)))
        })
    }

    /// The UVs at the corners of `rect`. They lie just inside it, so that rounding brings in no neighbouring texel.
    #[inline]
    pub fn corners(self, rect: Rect) -> [[i32; 2]; 4] {
        let span = |start: u16, length: u16, texel: i64| {
            let (start, inset) = (i64::from(start) * texel, (texel >> 7).max(1 << 17));
            [start + inset, start + i64::from(length) * texel - inset].map(|at| (at >> 16) as i32)
        };
        let (columns, rows) = if rect.turned { (rect.height, rect.width) } else { (rect.width, rect.height) };
        let ([left, right], [top, bottom]) = (span(rect.x, columns, self.0[0]), span(rect.y, rows, self.0[1]));
        if rect.turned {
            [[right, top], [right, bottom], [left, bottom], [left, top]]
        } else {
            [[left, top], [right, top], [right, bottom], [left, bottom]]
        }
    }
}
