//! GNU Unifont, set proportionally: each glyph is as wide as its ink, which fits a quarter more text on a line.

use std::collections::BTreeMap;
use std::sync::Arc;

use wobble_core::asset::{Store, Texture, TextureId};
use wobble_core::picture::Rect;

/// Pixels from one line of text to the next.
pub const LINE_HEIGHT: i32 = 15;

/// A glyph's 16 pixels and one for its shadow.
const CELL: u32 = 17;
const SPACE: i32 = 4;

/// The sheets of glyphs that have been drawn so far, one for each 256 characters.
#[derive(Clone, Debug, Default)]
pub struct Font {
    sheets: BTreeMap<u32, (TextureId, Arc<Texture>)>,
}

impl Font {
    /// Where `glyph` is, with its shadow. Its sheet is added to `textures` if it is not there.
    pub(super) fn locate(&mut self, glyph: &Glyph, textures: &mut Store<Texture>) -> (TextureId, Rect) {
        let (block, cell) = (glyph.code >> 8, glyph.code & 255);
        let (id, sheet) = self.sheets.entry(block).or_insert_with(|| {
            let sheet = Arc::new(draw_sheet(block));
            (textures.add(Arc::clone(&sheet)), sheet)
        });
        // A font outlives a scene's assets, and an old id may name another texture in the new ones.
        if !textures.get(*id).is_some_and(|stored| Arc::ptr_eq(stored, sheet)) {
            *id = textures.add(Arc::clone(sheet));
        }
        let (x, y) = (cell % 16 * CELL + glyph.left as u32, cell / 16 * CELL);
        (*id, Rect::new(x as u16, y as u16, glyph.ink as u16 + 1, CELL as u16))
    }
}

/// The measures of one character.
pub(super) struct Glyph {
    code: u32,
    /// Empty columns before the ink.
    pub left: i32,
    /// Columns from the first inked one to the last.
    pub ink: i32,
    /// Pixels to the next character. An accent that joins the letter before it has none.
    pub advance: i32,
}

impl Glyph {
    pub fn of(character: char) -> Self {
        let blank = |advance| Self { code: 0, left: 0, ink: 0, advance };
        match character {
            '\t' => return blank(4 * SPACE),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => return blank(0),
            _ if character.is_control() => return blank(0),
            _ if character.is_whitespace() => return blank(SPACE),
            _ => {}
        }
        let shown = if unifont::get_glyph(character).is_some() { character } else { char::REPLACEMENT_CHARACTER };
        let columns = rows(shown.into()).iter().fold(0, |all, row| all | row);
        if columns == 0 {
            return blank(SPACE);
        }
        let left = columns.leading_zeros() as i32;
        let ink = 16 - left - columns.trailing_zeros() as i32;
        let joins = matches!(character, '\u{300}'..='\u{36f}');
        Self { code: shown.into(), left, ink, advance: if joins { 0 } else { ink + 1 } }
    }
}

/// The pixels that one line of `text` takes.
pub fn text_width(text: &str) -> i32 {
    text.chars().fold(0, |width, character| width.saturating_add(Glyph::of(character).advance))
}

/// A glyph's rows, with the left column in the top bit.
fn rows(code: u32) -> [u16; 16] {
    match char::from_u32(code).and_then(unifont::get_glyph) {
        Some(unifont::Glyph::Halfwidth(rows)) => rows.map(|row| u16::from(row) << 8),
        Some(unifont::Glyph::Fullwidth(rows)) => *rows,
        None => [0; 16],
    }
}

/// Glyphs that darken toward the baseline, over a black shadow that keeps them legible on any picture.
fn draw_sheet(block: u32) -> Texture {
    let glyphs: Vec<_> = (0..256).map(|cell| rows(block << 8 | cell)).collect();
    Texture::from_fn(16 * CELL, 16 * CELL, |x, y| {
        let rows = &glyphs[(y / CELL * 16 + x / CELL) as usize];
        let inked = |x: u32, y: u32| x < 16 && y < 16 && rows[y as usize] << x & 0x8000 != 0;
        let (x, y) = (x % CELL, y % CELL);
        if inked(x, y) {
            let light = 255 - 8 * y.saturating_sub(8) as u8;
            [light, light, light, 255]
        } else if inked(x.wrapping_sub(1), y.wrapping_sub(1)) || inked(x, y.wrapping_sub(1)) {
            [0, 0, 0, 255]
        } else {
            [0; 4]
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_script_has_glyphs_of_its_own() {
        for character in "AéßŁЖяї한글".chars() {
            let glyph = Glyph::of(character);
            assert_eq!(glyph.code, u32::from(character));
            assert!(glyph.ink >= 3, "{character}");
        }
        assert_eq!(Glyph::of('🙂').code, 0xfffd);
        assert_eq!(text_width("e\u{301}"), text_width("e"));
        assert!(text_width("ill") < text_width("WWW"));
    }

    #[test]
    fn a_sheet_is_added_once_and_again_to_new_assets() {
        let (mut font, mut textures) = (Font::default(), Store::default());
        let first = font.locate(&Glyph::of('a'), &mut textures).0;
        assert_eq!(font.locate(&Glyph::of('é'), &mut textures).0, first);
        assert_eq!(textures.iter().count(), 1);

        let mut others = Store::default();
        others.add(Texture::from_fn(1, 1, |_, _| [255; 4]));
        let again = font.locate(&Glyph::of('a'), &mut others).0;
        assert_eq!(others.get(again), textures.get(first));
    }
}
