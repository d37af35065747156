//! Turns sprites, the fade and overlays into quads.

use super::quads::{Quad, QuadDraw, QuadRun, SheetScale};
use super::view::View;
use super::{FogRamp, Frame, Layer, Order, Style, three};
use crate::asset::{Assets, Shade, TextureId};
use crate::math::{Angle, Fixed, Mat3, Vec3};
use crate::picture::{Blend, Facing, Lighting, Overlay, Rect, Shot, Sprite};

/// W of every overlay, in metres. It lets one reach 2048 screens past the edge and keeps its corners to 1/100 pixel.
const OVERLAY_W: i64 = 2;

impl Frame {
    /// Adds the opaque sprites in the shot's order and the blended ones from far to near.
    pub(super) fn add_sprites(&mut self, view: &View, shot: &Shot, assets: &Assets) {
        let mut blended = std::mem::take(&mut self.scratch.ranks);
        blended.clear();
        let depth = |sprite: &Sprite| view.relative(&view.to_clip, sprite.position)[2];
        let numbered = shot.sprites.iter().zip(0..);
        blended.extend(
            numbered.filter(|(sprite, _)| sprite.blend != Blend::Opaque).map(|(sprite, index)| (-depth(sprite), index)),
        );
        blended.sort_unstable();

        let opaque =
            shot.sprites.iter().filter(|sprite| sprite.blend == Blend::Opaque).map(|sprite| (sprite, Order::Sprite));
        let sorted = blended.iter().map(|&(behind, index)| (&shot.sprites[index as usize], Order::Blended(-behind)));
        let level = view.to_view.rows[0].flat().normalize().unwrap_or(Vec3::X);
        let upright = [level, Vec3::Y].map(|axis| view.to_clip * axis);
        let (mut run, mut shared, mut scale) = (QuadRun::new(self), None, SheetScale::default());
        for (sprite, order) in opaque.chain(sorted).filter(|(sprite, _)| sprite.pixels_per_unit > Fixed::ZERO) {
            let (lit, probe) = match sprite.lighting {
                Lighting::Probe(probe) => (true, probe),
                Lighting::Baked => (false, Shade::BLACK),
            };
            let needs = Some((sprite.sheet, sprite.blend, sprite.layer, lit));
            if std::mem::replace(&mut shared, needs) != needs {
                let style;
                (style, scale) = flat_style(assets, sprite.sheet, Layer::World, sprite.blend, sprite.layer);
                run.begin(QuadDraw {
                    style,
                    near: view.near,
                    fog: view.fog,
                    ambient: lit.then(|| shot.ambient.into()),
                });
            }
            let axes = match sprite.facing {
                Facing::Billboard => [view.projection.column(0), view.projection.column(1)],
                Facing::Upright => upright,
                Facing::World(rotation) => {
                    let turned: Mat3 = view.to_clip * rotation.to_matrix();
                    [turned.column(0), turned.column(1)]
                }
            };
            let texel = sprite.scale.map(|scale| (scale.wide() << 24) / sprite.pixels_per_unit.wide());
            let origin = view.relative(&view.to_clip, sprite.position);
            let corners = corners(origin, axes.map(Vec3::wide), sprite.roll, sprite.rect, sprite.pivot, texel);
            run.add(&Quad { corners, uv: scale.corners(sprite.rect), tint: sprite.tint, haze: [0; 4], probe }, order);
        }
        run.close();
        self.scratch.ranks = blended;
    }

    /// Adds the fade, as a rectangle that adds and one that subtracts, and then the overlays.
    pub(super) fn add_overlays(&mut self, shot: &Shot, assets: &Assets) {
        let sides = [shot.size.width(), shot.size.height()];
        let fade = [(Blend::Add, 1), (Blend::Subtract, -1)].map(|(blend, sign)| Overlay {
            scale: sides.map(|side| Fixed::int(side as i32)),
            // A white texel is 31, and the product is divided by 16.
            tint: Shade(
                shot.fade.map(|amount| ((i32::from(amount) * sign).clamp(0, 255) as u32 * 16).div_ceil(31) as u8),
            ),
            blend,
            ..Overlay::default()
        });
        let (mut run, mut shared, mut scale) = (QuadRun::new(self), None, SheetScale::default());
        for overlay in fade.iter().filter(|fade| fade.tint != Shade::BLACK).chain(&shot.overlays) {
            let needs = Some((overlay.sheet, overlay.blend));
            if std::mem::replace(&mut shared, needs) != needs {
                let style;
                (style, scale) = flat_style(assets, overlay.sheet, Layer::Overlay, overlay.blend, 0);
                run.begin(QuadDraw { style, near: 1, fog: FogRamp::default(), ambient: None });
            }
            let origin = [overlay.position[0].wide(), overlay.position[1].wide(), 0];
            let texel = overlay.scale.map(|scale| scale.wide() << 8);
            let pixels =
                corners(origin, [[1 << 16, 0, 0], [0, -1 << 16, 0]], overlay.roll, overlay.rect, overlay.pivot, texel);
            let to_clip = |at: i64, side: u32| 2 * OVERLAY_W * at / i64::from(side) - (OVERLAY_W << 16);
            let corners = pixels.map(|[x, y, _]| [to_clip(x, sides[0]), to_clip(y, sides[1]), OVERLAY_W << 16]);
            let uv = scale.corners(overlay.rect);
            run.add(&Quad { corners, uv, tint: overlay.tint, haze: [0; 4], probe: Shade::BLACK }, Order::Overlay);
        }
        run.close();
    }
}

/// The style for quads from `sheet`, which are white if it is missing.
pub(super) fn flat_style(
    assets: &Assets,
    sheet: Option<TextureId>,
    layer: Layer,
    blend: Blend,
    bias: u8,
) -> (Style, SheetScale) {
    let texture = sheet.and_then(|id| assets.textures.get(id));
    (Style::flat(texture.and(sheet), layer, blend, bias), SheetScale::of(texture.map(|texture| &**texture)))
}

/// The corners of `rect` with its `pivot` at `origin`. `axes` lead right and up, and a texel is `texel` of them, as Q.24.
#[inline(always)]
fn corners(
    origin: [i64; 3],
    axes: [[i64; 3]; 2],
    roll: Angle,
    rect: Rect,
    pivot: [Fixed; 2],
    texel: [i64; 2],
) -> [[i64; 3]; 4] {
    let [right, up] = if roll == Angle::ZERO {
        axes
    } else {
        let (sin, cos) = (roll.sin().wide(), roll.cos().wide());
        [(cos, sin), (-sin, cos)].map(|(a, b)| three(|i| (axes[0][i] * a + axes[1][i] * b + (1 << 15)) >> 16))
    };
    let edge = |axis: usize, texels: u16| {
        let from_pivot = (i64::from(texels) << 16) - pivot[axis].wide();
        (from_pivot.saturating_mul(texel[axis]) >> 24).clamp(-1 << 30, 1 << 30)
    };
    let (x, y) = ([edge(0, 0), edge(0, rect.width)], [edge(1, 0), edge(1, rect.height)]);
    let along = |axis: [i64; 3], by: i64| [(axis[0] * by) >> 16, (axis[1] * by) >> 16, (axis[2] * by) >> 16];
    let (across, down) = ([along(right, x[0]), along(right, x[1])], [along(up, y[0]), along(up, y[1])]);
    let corner = |a: [i64; 3], b: [i64; 3]| [origin[0] + a[0] - b[0], origin[1] + a[1] - b[1], origin[2] + a[2] - b[2]];
    [corner(across[0], down[0]), corner(across[1], down[0]), corner(across[1], down[1]), corner(across[0], down[1])]
}
