//! A frame as the shaders read it: records of four 32-bit words.

use std::ops::Range;

use wobble_core::asset::{Assets, MapSlot, Mesh, Rgb, Texture};
use wobble_core::picture::frame::{ColourMode, Draw, Frame, Item, Lamp, Shading, Style};

use crate::heap::Heap;
use crate::pipelines::Variant;
use crate::resident::{Record, add_vertices, vertex_records};

/// Records in a row of the frame's texture.
pub const FRAME_ROW: u32 = 512;
/// Triangle slots in one job of the triangle shader: as many as a block has triangles.
pub const SLOTS_IN_A_JOB: u32 = 8;

const FIRST_TILE: usize = 2;
const DRAW_RECORDS: usize = 7;
const STYLE_RECORDS: usize = 6;
/// Marks the address of vertices that are in the frame's texture, and of those that have a record of joints.
const IN_FRAME: i32 = i32::MIN;
const WITH_JOINTS: i32 = 1 << 30;
/// Marks a tile that keeps its vertices in clip space.
const FOR_CLIPPING: i32 = 256;

/// One frame for the shaders: a header, then tiles, lamps, joints, styles, draws, quads and jobs.
#[derive(Default)]
pub struct Records {
    pub words: Vec<Record>,
    /// How many tiles the vertex pass fills.
    pub tiles: u32,
    /// The draws: a pipeline and the addresses of its jobs.
    pub runs: Vec<(Variant, Range<u32>)>,
}

/// Where the parts of a frame begin.
struct Addresses {
    joints: usize,
    styles: usize,
    draws: usize,
    quads: usize,
}

impl Records {
    /// `meshes` and `maps` hold all that `frame` names.
    pub fn fill(&mut self, frame: &Frame, assets: &Assets, meshes: &Heap<Mesh>, maps: &Heap<Texture>) {
        self.tiles = frame.items.iter().map(tiles).sum();
        let words = &mut self.words;
        words.clear();
        words.resize(FIRST_TILE + self.tiles as usize, [0; 4]);
        words[0] = [frame.size.width() as i32, frame.size.height() as i32, word(frame.sky.0), 0];
        words[1] = [frame.unzoom[0], frame.unzoom[1], self.tiles as i32, words.len() as i32];
        words.extend(frame.lamps.iter().flat_map(lamp));
        let joints = words.len();
        words.extend(frame.joints.as_flattened());
        let styles = words.len();
        let draws = styles + STYLE_RECORDS * frame.styles.len();
        let at = Addresses { joints, styles, draws, quads: draws + DRAW_RECORDS * frame.draws.len() };
        frame.styles.iter().for_each(|own| words.extend(style(own, frame.sky, assets, maps)));
        frame.draws.iter().for_each(|own| words.extend(draw(own, frame, &at)));
        add_vertices(words, &frame.quads, false);

        self.runs.clear();
        let mut tile = 0;
        for item in &frame.items {
            self.add_item(tile, item, frame, assets, meshes, &at);
            tile += tiles(item);
        }
        self.words.resize(self.words.len().next_multiple_of(FRAME_ROW as usize), [0; 4]);
    }

    #[inline]
    fn add_item(
        &mut self,
        tile: u32,
        item: &Item,
        frame: &Frame,
        assets: &Assets,
        meshes: &Heap<Mesh>,
        at: &Addresses,
    ) -> Option<()> {
        let (own, cluster) = (&frame.draws[item.draw as usize], item.cluster);
        let first_block = cluster.first_vertex_block as usize;
        let (vertices, triangles) = match own.mesh {
            None => (IN_FRAME | (at.quads + vertex_records(false, first_block)) as i32, 0),
            Some(id) => {
                let (mesh, start) = (assets.meshes.get(id)?, meshes.address(id));
                let after = |blocks| start + vertex_records(mesh.is_skinned(), blocks) as i32;
                let flag = if mesh.is_skinned() { WITH_JOINTS } else { 0 };
                (flag | after(first_block), after(mesh.vertices().len()) + 2 * cluster.first_triangle_block as i32)
            }
        };
        let draw = (at.draws + DRAW_RECORDS * item.draw as usize) as i32;
        let own_tiles = &mut self.words[FIRST_TILE + tile as usize..][..tiles(item) as usize];
        for (record, flag) in own_tiles.iter_mut().zip([0, FOR_CLIPPING]) {
            *record = [vertices, draw, item.lamps as i32, i32::from(cluster.vertex_count) | flag];
        }

        let first = self.words.len() as u32;
        for (block, planes) in (0..cluster.triangle_count.div_ceil(8)).zip(frame.planes_by_block(item, assets)) {
            let Some(planes) = planes else { continue };
            let (count, slots) = (u32::from(cluster.triangle_count - 8 * block).min(8), 1 + planes.count_ones());
            for part in 0..(count * slots).div_ceil(SLOTS_IN_A_JOB) {
                let facts = count | slots << 7 | part << 10 | tile << 14;
                self.words.push([triangles + 2 * i32::from(block), vertices, draw, facts as i32]);
            }
        }
        let (variant, end) = (Variant::of(&frame.styles[own.style as usize]), self.words.len() as u32);
        match self.runs.last_mut() {
            Some((last, jobs)) if *last == variant => jobs.end = end,
            _ => self.runs.push((variant, first..end)),
        }
        Some(())
    }
}

/// An item has a tile for its vertices on the screen and, if it may be clipped, one for them in clip space.
fn tiles(item: &Item) -> u32 {
    1 + u32::from(item.planes != 0)
}

fn word([first, second, third]: [u8; 3]) -> i32 {
    i32::from_le_bytes([first, second, third, 0])
}

fn lamp(lamp: &Lamp) -> [Record; 4] {
    let with = |[x, y, z]: [i32; 3], last| [x, y, z, last];
    let shape = [lamp.inverse_range, lamp.cone_edge, lamp.cone_scale, 0];
    [with(lamp.position, lamp.range), with(lamp.axis, lamp.shift as i32), with(lamp.colour, 0), shape]
}

#[inline]
fn draw(draw: &Draw, frame: &Frame, at: &Addresses) -> [Record; DRAW_RECORDS] {
    let mode = match draw.colour_mode {
        ColourMode::Baked => 0,
        ColourMode::Painted => 2,
        ColourMode::Sprite => 2 | 4,
    };
    let per_pixel = frame.styles[draw.style as usize].shading == Shading::PerPixel;
    let (joints, normal_shift) =
        draw.skinning.map_or((0, 0), |skin| (at.joints + 3 * skin.first_joint as usize, skin.normal_shift));
    let flags = u32::from(draw.mirrored) | mode | u32::from(per_pixel) << 3 | draw.halvings << 8 | normal_shift << 16;
    let [red, green, blue] = draw.ambient.map(i32::from);
    let [x, y, z] = draw.to_normal.map(|[first, second, _]| i32::from(first) & 0xffff | i32::from(second) << 16);
    let third = draw.to_normal.map(|row| i32::from(row[2]));
    [
        draw.to_clip[0],
        draw.to_clip[1],
        draw.to_clip[2],
        [draw.near, draw.fog.start, draw.fog.span, draw.fog.scale | (draw.fog.shift as i32) << 24],
        [(at.styles + STYLE_RECORDS * draw.style as usize) as i32, flags as i32, joints as i32, word(draw.tint.0)],
        [x, y, z, red | green << 10 | blue << 20],
        [third[0], third[1], third[2], 0],
    ]
}

fn style(style: &Style, sky: Rgb, assets: &Assets, maps: &Heap<Texture>) -> [Record; STYLE_RECORDS] {
    let map = |slot: MapSlot, missing: i32| {
        let found = style.maps[slot as usize].and_then(|id| Some((maps.address(id), assets.textures.get(id)?)));
        found.map_or([missing, 1 | 1 << 16], |(address, map)| [address, (map.width() | map.height() << 16) as i32])
    };
    let both = |[a, b]: [i32; 2], [c, d]: [i32; 2]| [a, b, c, d];
    let flags = i32::from(style.two_sided)
        | i32::from(style.dither) << 1
        | (style.wrap[0] as i32) << 2
        | (style.wrap[1] as i32) << 4;
    [
        both(map(MapSlot::Diffuse, 0), [word(style.fog_colour(sky).0) | flags << 24, style.depth_bias.into()]),
        both(style.scroll, style.layer.depths()),
        [word(style.specular.0), word(style.orm), word(style.emissive.0), style.second_repeats.into()],
        both(map(MapSlot::SecondDiffuse, 0), map(MapSlot::Emissive, 2)),
        both(map(MapSlot::Normal, 1), map(MapSlot::Specular, 0)),
        both(map(MapSlot::Orm, 0), [0; 2]),
    ]
}
