//! Turns the sky box into quads.

use super::quads::{Quad, QuadDraw, QuadRun};
use super::sprites::flat_style;
use super::view::View;
use super::{FogRamp, Frame, Layer, Order, three};
use crate::asset::{Assets, Shade};
use crate::picture::{Blend, Shot};

/// Quads from the middle of a face to its edge. Fewer would let affine mapping bend the clouds.
const HALF: i64 = 5;
const SIDE: usize = 2 * HALF as usize + 1;
/// For each face of [`SkyBox`](crate::picture::SkyBox), the directions toward it, to its right and down it.
const FACES: [[[i64; 3]; 3]; 6] = [
    [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    [[-1, 0, 0], [0, 0, -1], [0, -1, 0]],
    [[0, 1, 0], [1, 0, 0], [0, 0, -1]],
    [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
    [[0, 0, 1], [-1, 0, 0], [0, -1, 0]],
    [[0, 0, -1], [1, 0, 0], [0, -1, 0]],
];

impl Frame {
    pub(super) fn add_sky(&mut self, view: &View, shot: &Shot, assets: &Assets) {
        let Some(sky_box) = shot.sky_box else { return };
        let rows = view.to_clip.rows.map(|row| row.wide());
        let mut run = QuadRun::new(self);
        for (sheet, [toward, right, down]) in sky_box.faces.into_iter().zip(FACES) {
            let (style, _) = flat_style(assets, Some(sheet), Layer::Sky, Blend::Opaque, 0);
            if style.maps[0].is_none() {
                continue;
            }
            run.begin(QuadDraw { style, near: 1 << 8, fog: FogRamp::default(), ambient: None });
            // Corners are whole numbers, so faces get the same bits along a shared edge.
            let mut grid = [[([0; 3], 0); SIDE]; SIDE];
            for (line, y) in grid.iter_mut().zip(-HALF..) {
                for (corner, x) in line.iter_mut().zip(-HALF..) {
                    let at = three(|i| HALF * toward[i] + x * right[i] + y * down[i]);
                    let clip = rows.map(|row| row[0] * at[0] + row[1] * at[1] + row[2] * at[2]);
                    *corner = (clip, if shot.fog.is_some() { haze(at) } else { 0 });
                }
            }
            // The margin keeps rounding from wrapping round to the far edge of the face.
            let uv = |step: usize| 16 + (step * (65536 - 32) / (SIDE - 1)) as i32;
            for (x, y) in (0..SIDE - 1).flat_map(|y| (0..SIDE - 1).map(move |x| (x, y))) {
                let steps = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
                let quad = Quad {
                    corners: steps.map(|(x, y)| grid[y][x].0),
                    uv: steps.map(|(x, y)| [uv(x), uv(y)]),
                    tint: Shade::NEUTRAL,
                    haze: steps.map(|(x, y)| grid[y][x].1),
                    probe: Shade::BLACK,
                };
                run.add(&quad, Order::Sky);
            }
        }
        run.close();
    }
}

/// Fog toward a point: full up to the horizon, and none from 35 degrees above it.
fn haze([x, y, z]: [i64; 3]) -> u8 {
    let sine_squared = 128 * y.max(0).pow(2) / (x * x + y * y + z * z);
    (128 - 3 * sine_squared).max(0) as u8
}
