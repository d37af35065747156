use wobble_core::asset::{Assets, Rgb, Shade, TextureId};
use wobble_core::math::Fixed;
use wobble_core::picture::{Blend, Overlay, Rect, Shot, Size};

use super::font::{Font, Glyph, LINE_HEIGHT, text_width};
use super::palette::{BLOOD, BRASS, EMBER, RUST, dimmed};

/// A rectangle in a [`Canvas`]'s own pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    /// The left column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// Columns.
    pub width: i32,
    /// Rows.
    pub height: i32,
}

impl Area {
    /// The area from a top-left corner.
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// All of a picture of `size`.
    pub fn screen(size: Size) -> Self {
        let scale = scale(size);
        Self::new(0, 0, (size.width() as i32 + scale - 1) / scale, (size.height() as i32 + scale - 1) / scale)
    }

    /// The canvas pixel under a pixel of a picture of `size`.
    pub fn point(size: Size, pixel: [u32; 2]) -> [i32; 2] {
        pixel.map(|at| at.min(1 << 16) as i32 / scale(size))
    }

    /// The column after the last.
    pub const fn right(self) -> i32 {
        self.x + self.width
    }

    /// The row after the last.
    pub const fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// The middle column.
    pub const fn middle(self) -> i32 {
        self.x + self.width / 2
    }

    /// The area with `by` pixels taken from each side.
    pub const fn inset(self, by: i32) -> Self {
        Self::new(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)
    }

    /// An area from row `y`, in the middle of this one's columns and no wider than them.
    pub fn centred(self, y: i32, width: i32, height: i32) -> Self {
        let width = width.min(self.width);
        Self::new(self.x + (self.width - width) / 2, y, width, height)
    }

    /// Whether the pixel is inside.
    pub fn contains(self, [x, y]: [i32; 2]) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }
}

/// Whole steps only, so that every stroke of a glyph is equally thick.
fn scale(size: Size) -> i32 {
    (size.width() / Size::LOW.width()).min(size.height() / Size::LOW.height()).max(1) as i32
}

/// A part of a texture: a portrait or an icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The sheet.
    pub texture: TextureId,
    /// The part.
    pub rect: Rect,
}

/// Draws onto a [`Shot`]. Its pixels are those of a 320x240 picture, and grow in whole steps with larger ones.
pub struct Canvas<'a> {
    font: &'a mut Font,
    assets: &'a mut Assets,
    shot: &'a mut Shot,
    scale: i32,
    /// The row for the next notice.
    pub(super) notice_top: i32,
}

impl<'a> Canvas<'a> {
    /// A canvas over what `shot` already shows. Sheets of glyphs are added to `assets` as they are needed.
    pub fn new(font: &'a mut Font, assets: &'a mut Assets, shot: &'a mut Shot) -> Self {
        Self { font, assets, scale: scale(shot.size), shot, notice_top: 8 }
    }

    /// The whole picture.
    pub fn screen(&self) -> Area {
        Area::screen(self.shot.size)
    }

    /// One line of text from its top-left corner.
    pub fn text(&mut self, at: [i32; 2], text: &str, colour: Rgb) {
        self.lettering(at, text, colour, 1, 0);
    }

    /// One line of text around the column `at[0]`.
    pub fn centred_text(&mut self, [x, y]: [i32; 2], text: &str, colour: Rgb) {
        self.text([x - text_width(text) / 2, y], text, colour);
    }

    /// Lines of text, each under the last.
    pub fn lines(&mut self, [x, y]: [i32; 2], lines: &[&str], colour: Rgb) {
        for (line, row) in lines.iter().zip(0..) {
            self.text([x, y + row * LINE_HEIGHT], line, colour);
        }
    }

    /// Text `zoom` times as large, with `spacing` more pixels after each letter.
    pub fn lettering(&mut self, [mut x, y]: [i32; 2], text: &str, colour: Rgb, zoom: i32, spacing: i32) {
        let screen = self.screen();
        if y >= screen.height || y + 17 * zoom < 0 {
            return;
        }
        let mut cell = x;
        for glyph in text.chars().map(Glyph::of) {
            if x >= screen.width {
                break;
            }
            if glyph.advance > 0 {
                cell = x - glyph.left * zoom;
                x += glyph.advance * zoom + spacing;
            }
            if glyph.ink > 0 {
                let (sheet, rect) = self.font.locate(&glyph, &mut self.assets.textures);
                let corner = [cell + glyph.left * zoom, y].map(|at| at * self.scale);
                let scale = [Fixed::int(zoom * self.scale); 2];
                self.shot.overlays.push(Overlay {
                    scale,
                    tint: colour.into(),
                    ..Overlay::at(Some(sheet), rect, corner)
                });
            }
        }
    }

    /// A rectangle of one colour.
    pub fn fill(&mut self, area: Area, colour: Rgb, blend: Blend) {
        if area.width > 0 && area.height > 0 {
            self.shot.overlays.push(Overlay {
                position: [area.x, area.y].map(|at| Fixed::int(at * self.scale)),
                scale: [area.width, area.height].map(|side| Fixed::int(side * self.scale)),
                tint: Shade::from(colour),
                blend,
                ..Overlay::default()
            });
        }
    }

    /// Takes `amount` from every channel of what is under `area`.
    pub fn darken(&mut self, area: Area, amount: u8) {
        self.fill(area, Rgb([amount; 3]), Blend::Subtract);
    }

    /// A picture in the middle of `area`: enlarged in whole steps, or shrunk to fit.
    pub fn picture(&mut self, picture: Picture, area: Area) {
        let sides = [picture.rect.width, picture.rect.height].map(|side| i32::from(side.max(1)));
        let fit = Fixed::ratio(area.width * self.scale, sides[0]).min(Fixed::ratio(area.height * self.scale, sides[1]));
        let zoom = if fit >= Fixed::ONE { Fixed::int(fit.floor()) } else { fit };
        let start = |at: i32, room: i32, side: i32| at * self.scale + (room * self.scale - (zoom * side).round()) / 2;
        let corner = [start(area.x, area.width, sides[0]), start(area.y, area.height, sides[1])];
        self.shot
            .overlays
            .push(Overlay { scale: [zoom; 2], ..Overlay::at(Some(picture.texture), picture.rect, corner) });
    }

    /// A line one pixel wide just inside `area`.
    pub fn outline(&mut self, area: Area, colour: Rgb) {
        for y in [area.y, area.bottom() - 1] {
            self.fill(Area { y, height: 1, ..area }, colour, Blend::Opaque);
        }
        for x in [area.x, area.right() - 1] {
            self.fill(Area { x, width: 1, ..area }, colour, Blend::Opaque);
        }
    }

    /// Smoked glass in a frame with brass corners.
    pub fn panel(&mut self, area: Area) {
        self.darken(area, 208);
        for band in 0..3 {
            let height = area.height * (band + 1) / 3;
            let tint = Rgb([if band == 0 { 0 } else { 8 }, if band == 0 { 0 } else { 8 }, 8]);
            self.fill(Area { height, ..area }, tint, Blend::Add);
        }
        self.outline(area.inset(-1), Rgb::BLACK);
        self.outline(area, RUST);
        for (x, arm_x) in [(area.x, area.x), (area.right() - 1, area.right() - 4)] {
            for (y, arm_y) in [(area.y, area.y), (area.bottom() - 1, area.bottom() - 4)] {
                self.fill(Area::new(arm_x, y, 4, 1), BRASS, Blend::Opaque);
                self.fill(Area::new(x, arm_y, 1, 4), BRASS, Blend::Opaque);
            }
        }
    }

    /// Light that is strongest at the middle column and dies away to both sides.
    pub fn glow(&mut self, area: Area, colour: Rgb) {
        const STEPS: i32 = 24;
        for step in 0..STEPS {
            let [x, end] = [step, step + 1].map(|step| area.x + area.width * step / STEPS);
            let strength = 3 * (step.min(STEPS - 1 - step) + 1);
            self.fill(Area { x, width: end - x, ..area }, dimmed(colour, strength, STEPS), Blend::Add);
        }
    }

    /// Marks a row as chosen: a bar that dies away to the right, and a cursor that beats with `ticks`.
    pub fn highlight(&mut self, row: Area, ticks: u32) {
        const STEPS: i32 = 12;
        for step in 0..STEPS {
            let [x, end] = [step, step + 1].map(|step| row.x + row.width * step / STEPS);
            self.fill(Area { x, width: end - x, ..row }, dimmed(BLOOD, STEPS + 2 - step, STEPS + 2), Blend::Add);
        }
        self.arrow([row.x + 6 + (ticks / 20 % 2) as i32, row.y + 8], [1, 0], EMBER);
    }

    /// A small triangle with its tip at a pixel, pointing one step along an axis.
    pub fn arrow(&mut self, [x, y]: [i32; 2], [right, down]: [i32; 2], colour: Rgb) {
        for back in 0..4 {
            let [reach_x, reach_y] = [down.abs() * back, right.abs() * back];
            let corner = [x - right * back - reach_x, y - down * back - reach_y];
            self.fill(Area::new(corner[0], corner[1], 2 * reach_x + 1, 2 * reach_y + 1), colour, Blend::Opaque);
        }
    }

    /// A thin line with a diamond at its middle.
    pub fn rule(&mut self, [x, y]: [i32; 2], width: i32, colour: Rgb) {
        self.glow(Area::new(x - width / 2, y, width, 1), colour);
        for reach in 0..3 {
            self.fill(Area::new(x - reach, y - 2 + reach, 2 * reach + 1, 5 - 2 * reach), colour, Blend::Opaque);
        }
    }

    /// Darkens the whole picture by `amount`, and its edges more.
    pub fn vignette(&mut self, amount: u8) {
        let screen = self.screen();
        self.darken(screen, amount);
        for ring in 1..=6 {
            let (across, down) = (screen.width * ring / 40, screen.height * ring / 30);
            self.darken(Area { height: down, ..screen }, 8);
            self.darken(Area { y: screen.height - down, height: down, ..screen }, 8);
            self.darken(Area { width: across, ..screen }, 8);
            self.darken(Area { x: screen.width - across, width: across, ..screen }, 8);
        }
    }
}
