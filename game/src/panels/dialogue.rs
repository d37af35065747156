//! The box that a conversation is read in.
//!
//! Pages and scrolling are worked out for a 320x240 picture whatever the real size, so the same presses do the same
//! thing at every resolution, and a replay holds for all of them.

use serde::{Deserialize, Serialize};
use wobble_core::asset::Rgb;
use wobble_core::picture::{Blend, Size};

use super::palette::{ASH, BONE, BRASS, RUST};
use super::{Area, Canvas, LINE_HEIGHT, Picture, shorten, text_width, wrap};

const WIDTH: i32 = 304;
const PORTRAIT: i32 = 64;
const PAGE_LINES: usize = 4;
const CHOICE_LINES: usize = 7;
/// The cursor on one side of a choice and the scroll marks on the other.
const CHOICE_MARGINS: i32 = 32;
/// Ticks for which fresh choices ignore the confirm button, so that skipping text does not take one unseen.
const CHOICE_DELAY: u32 = 10;

/// What is being said, and what can be answered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Passage<'a> {
    /// Who speaks.
    pub speaker: Option<&'a str>,
    /// Whether room is kept for a portrait.
    pub has_portrait: bool,
    /// The words.
    pub text: &'a str,
    /// The answers, shown after the last page.
    pub choices: &'a [String],
}

/// What the player did in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DialogueInput {
    /// Shows the rest of the page, turns it, or takes the marked choice.
    pub confirm: bool,
    /// Moves the mark down (positive) or up.
    pub step: i32,
}

/// How the player left a [`Passage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// It was read to the end.
    Next,
    /// This choice, from 0, was taken.
    Choose(usize),
}

/// How far the player has read one [`Passage`]. Each starts from the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DialogueBox {
    page: u32,
    /// Characters of the page that show. It goes on counting ticks once they all do.
    typed: u32,
    cursor: u32,
    first_choice: u32,
}

impl DialogueBox {
    /// The box with all of `passage` read.
    pub fn finished(passage: &Passage) -> Self {
        let pages = pages(passage);
        let last = pages.len() - 1;
        Self { page: last as u32, typed: pages[last].chars().count() as u32, ..Self::default() }
    }

    /// Types one more character and follows the player's `input`.
    pub fn tick(&mut self, passage: &Passage, input: DialogueInput) -> Option<Reply> {
        let view = self.view(passage);
        self.typed = self.typed.saturating_add(1);
        if view.choosing {
            let row = (i64::from(self.cursor) + i64::from(input.step)).rem_euclid(passage.choices.len() as i64);
            self.mark(passage.choices, row as usize);
            let settled = self.typed > view.length + CHOICE_DELAY;
            return (input.confirm && settled).then_some(Reply::Choose(self.cursor as usize));
        }
        match input.confirm {
            false => {}
            true if !view.complete => self.typed = view.length,
            true if view.last => return Some(Reply::Next),
            true => *self = Self { page: self.page + 1, ..Self::default() },
        }
        None
    }

    /// The choice that is marked.
    pub fn cursor(&self) -> usize {
        self.cursor as usize
    }

    /// Marks one of `choices`, if there is one at `cursor`, and scrolls to it.
    pub fn mark(&mut self, choices: &[String], cursor: usize) {
        if cursor >= choices.len() {
            return;
        }
        let upward = choices[..=cursor].iter().rev();
        let first = (self.first_choice as usize).clamp(cursor + 1 - count_that_fit(upward), cursor);
        (self.cursor, self.first_choice) = (cursor as u32, first as u32);
    }

    /// The choice under a pixel of a picture of `size`.
    pub fn choice_at(&self, passage: &Passage, size: Size, pixel: [u32; 2]) -> Option<usize> {
        let layout = self.layout(passage, Area::screen(size));
        layout.choices.iter().find(|row| row.area.contains(Area::point(size, pixel))).map(|row| row.index)
    }

    /// Draws the box.
    pub fn draw(&self, canvas: &mut Canvas, passage: &Passage, portrait: Option<Picture>) {
        let (view, layout) = (self.view(passage), self.layout(passage, canvas.screen()));
        if let Some(area) = layout.words {
            canvas.panel(area);
            let mut left = self.typed as usize;
            for (line, row) in layout.lines.iter().zip(0..) {
                let end = line.char_indices().nth(left).map_or(line.len(), |(at, _)| at);
                let shown = if view.complete { line } else { &line[..end] };
                canvas.text([area.x + indent(passage), area.y + 5 + row * LINE_HEIGHT], shown, BONE);
                left = left.saturating_sub(line.chars().count() + 1);
            }
            if passage.has_portrait {
                let frame = Area::new(area.x + 4, area.y + 4, PORTRAIT, PORTRAIT);
                canvas.fill(frame, Rgb::BLACK, Blend::Opaque);
                portrait.into_iter().for_each(|portrait| canvas.picture(portrait, frame));
                canvas.outline(frame.inset(-1), RUST);
            }
            if let Some(speaker) = passage.speaker {
                let name = shorten(speaker, area.width - 32);
                let plate = Area::new(area.x + 6, area.y - 18, text_width(&name) + 14, 19);
                canvas.panel(plate);
                canvas.text([plate.x + 7, plate.y + 1], &name, BRASS);
            }
            if view.complete && !view.choosing {
                canvas.arrow([area.right() - 8, area.bottom() - 5 + (self.typed / 20 % 2) as i32], [0, 1], BRASS);
            }
        }
        self.draw_choices(canvas, &layout.choices, passage.choices.len());
    }

    fn draw_choices(&self, canvas: &mut Canvas, rows: &[ChoiceRow], count: usize) {
        let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return };
        let area = Area { height: last.area.bottom() - first.area.y, ..first.area }.inset(-3);
        canvas.panel(area);
        for row in rows {
            let marked = row.index == self.cursor as usize;
            if marked {
                canvas.highlight(row.area, self.typed);
            }
            canvas.lines([row.area.x + 12, row.area.y], &row.lines, if marked { BONE } else { ASH });
        }
        if first.index > 0 {
            canvas.arrow([area.right() - 8, area.y + 5], [0, -1], BRASS);
        }
        if last.index + 1 < count {
            canvas.arrow([area.right() - 8, area.bottom() - 6], [0, 1], BRASS);
        }
    }

    fn view<'a>(&self, passage: &Passage<'a>) -> View<'a> {
        let pages = pages(passage);
        let page = (self.page as usize).min(pages.len() - 1);
        let (text, last) = (pages[page], page + 1 == pages.len());
        let length = text.chars().count() as u32;
        let complete = self.typed >= length;
        View { text, length, last, complete, choosing: last && complete && !passage.choices.is_empty() }
    }

    fn layout<'a>(&self, passage: &Passage<'a>, screen: Area) -> Layout<'a> {
        let (view, room) = (self.view(passage), screen.inset(8));
        let column = room.centred(0, WIDTH, 0);
        // In a picture under 320 wide a page takes more lines, and the box grows.
        let lines = wrap(view.text, text_room(passage, column.width));
        let height = lines.len().max(PAGE_LINES) as i32 * LINE_HEIGHT + 12;
        let words = (!passage.text.is_empty()).then_some(Area { y: room.bottom() - height, height, ..column });

        let first = (self.first_choice as usize).min(passage.choices.len());
        let shown = if view.choosing { count_that_fit(passage.choices[first..].iter()) } else { 0 };
        let wrapped = |choice: &'a String| choice_lines(choice, column.width);
        let widest = passage.choices.iter().map(|choice| text_width(choice)).max().unwrap_or(0);
        let width = widest.saturating_add(CHOICE_MARGINS).max(96).min(column.width);
        let texts: Vec<_> = passage.choices[first..first + shown].iter().map(wrapped).collect();
        let plate = passage.speaker.map_or(0, |name| text_width(name).min(WIDTH) + 26);
        let gap = if plate + width > column.width { 25 } else { 7 };
        let mut y = words.map_or(room.bottom() - 3, |words| words.y - gap);
        y -= texts.iter().map(|lines| lines.len() as i32 * LINE_HEIGHT + 1).sum::<i32>();
        // In a small picture the choices may have to cover the words.
        y = y.max(4);
        let rows = texts.into_iter().zip(first..).map(|(lines, index)| {
            let area = Area::new(column.right() - width + 3, y, width - 6, lines.len() as i32 * LINE_HEIGHT + 1);
            y = area.bottom();
            ChoiceRow { index, area, lines }
        });
        Layout { words, lines, choices: rows.collect() }
    }
}

struct View<'a> {
    text: &'a str,
    length: u32,
    last: bool,
    complete: bool,
    choosing: bool,
}

struct Layout<'a> {
    words: Option<Area>,
    lines: Vec<&'a str>,
    choices: Vec<ChoiceRow<'a>>,
}

struct ChoiceRow<'a> {
    index: usize,
    area: Area,
    lines: Vec<&'a str>,
}

fn indent(passage: &Passage) -> i32 {
    if passage.has_portrait { PORTRAIT + 12 } else { 9 }
}

fn text_room(passage: &Passage, width: i32) -> i32 {
    width - indent(passage) - 12
}

/// The text of each page. There is at least one.
fn pages<'a>(passage: &Passage<'a>) -> Vec<&'a str> {
    let offset = |line: &str| line.as_ptr().addr() - passage.text.as_ptr().addr();
    let lines = wrap(passage.text, text_room(passage, WIDTH));
    let page = |lines: &[&str]| {
        let last = lines[lines.len() - 1];
        &passage.text[offset(lines[0])..offset(last) + last.len()]
    };
    if lines.is_empty() { vec![""] } else { lines.chunks(PAGE_LINES).map(page).collect() }
}

fn choice_lines(choice: &str, width: i32) -> Vec<&str> {
    let mut lines = wrap(choice, width - CHOICE_MARGINS);
    if lines.is_empty() || lines.len() > CHOICE_LINES {
        lines.truncate(CHOICE_LINES - 1);
        lines.push("…");
    }
    lines
}

/// How many of `choices`, from the first, show at once.
fn count_that_fit<'a>(choices: impl Iterator<Item = &'a String>) -> usize {
    let mut lines = 0;
    let fits = |choice: &&String| {
        lines += choice_lines(choice, WIDTH).len();
        lines <= CHOICE_LINES
    };
    choices.take_while(fits).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFIRM: DialogueInput = DialogueInput { confirm: true, step: 0 };

    #[test]
    fn long_text_takes_two_presses_a_page_and_loses_no_word() {
        let text = "The fog came in and the lamps went out. ".repeat(12);
        let passage = Passage { text: text.trim(), has_portrait: true, ..Passage::default() };
        let pages = pages(&passage);
        assert!(pages.len() > 2);
        assert_eq!(pages.join(" "), passage.text);
        let mut reading = DialogueBox::default();
        let presses = (1..99).find(|_| reading.tick(&passage, CONFIRM) == Some(Reply::Next));
        assert_eq!(presses, Some(2 * pages.len()));
    }

    #[test]
    fn choices_scroll_to_the_cursor_and_can_be_pointed_at() {
        let choices: Vec<_> = (0..20).map(|number| format!("Choice {number}")).collect();
        let passage = Passage { text: "Well?", choices: &choices, ..Passage::default() };
        let mut reading = DialogueBox::finished(&passage);
        assert_eq!(reading.tick(&passage, CONFIRM), None, "a press that was meant for the text takes no choice");
        for _ in 0..12 {
            reading.tick(&passage, DialogueInput { step: 1, ..DialogueInput::default() });
        }
        for size in [Size::LOW, Size::HIGH, Size::new(256, 224).unwrap()] {
            let column =
                (0..size.height()).filter_map(|y| reading.choice_at(&passage, size, [size.width() * 7 / 8, y]));
            let mut seen: Vec<_> = column.collect();
            seen.dedup();
            assert_eq!(seen, [6, 7, 8, 9, 10, 11, 12]);
        }
        assert_eq!(reading.tick(&passage, CONFIRM), Some(Reply::Choose(12)));
        reading.mark(&choices, 7);
        assert_eq!(reading.tick(&passage, CONFIRM), Some(Reply::Choose(7)));
        assert_eq!(reading.tick(&passage, DialogueInput { step: -8, ..CONFIRM }), Some(Reply::Choose(19)));
    }
}
