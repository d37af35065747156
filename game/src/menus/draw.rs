//! Where the rows of a page lie, and how they look.

use wobble_core::asset::Rgb;
use wobble_core::picture::Blend;

use super::rows::{Entry, Shown};
use super::{MenuEvent, Menus, Screen};
use crate::panels::palette::{ASH, BLOOD, BONE, BRASS, RUST, SOOT, dimmed};
use crate::panels::{Area, Canvas, Item, LINE_HEIGHT, shorten, text_width, wrap};

const ROW: i32 = 16;
/// The part of a panel above its rows.
const HEAD: i32 = 28;
/// The width of a setting's value.
const VALUE: i32 = 100;

pub(super) struct Layout {
    panel: Area,
    /// The rows that show.
    list: Area,
    count: usize,
}

impl Layout {
    pub fn new(screen: Screen, count: usize, whole: Area) -> Self {
        let room = whole.inset(8);
        let (width, foot) = match screen {
            Screen::Title | Screen::Pause => (144, 6),
            Screen::Confirm(_) => (232, 26),
            Screen::Options => (264, 26),
            Screen::Controls => (304, 26),
            Screen::Inventory => (304, 6),
        };
        let wanted = if screen == Screen::Inventory { 11 } else { count as i32 };
        let height = wanted.min((room.height - HEAD - foot) / ROW).max(1) * ROW;
        let top = match screen {
            Screen::Title => (whole.height * 3 / 4 - height / 2).min(room.bottom() - height) - HEAD,
            _ => (whole.height - height - HEAD - foot) / 2,
        };
        let panel = room.centred(top, width, HEAD + height + foot);
        let width = if screen == Screen::Inventory { panel.width / 2 } else { panel.width - 8 };
        Self { panel, list: Area::new(panel.x + 4, top + HEAD, width, height), count }
    }

    fn rows(&self) -> usize {
        (self.list.height / ROW) as usize
    }

    /// The row, counted from the first that shows, under `point`.
    pub fn row_at(&self, point: [i32; 2]) -> Option<usize> {
        self.list.contains(point).then(|| ((point[1] - self.list.y) / ROW) as usize)
    }

    /// The first row to show so that `cursor` does, as near to `top` as can be.
    pub fn scrolled(&self, top: usize, cursor: usize) -> usize {
        top.min(self.count.saturating_sub(self.rows())).clamp((cursor + 1).saturating_sub(self.rows()), cursor)
    }

    fn value_left(&self) -> i32 {
        self.list.right() - VALUE - 12
    }

    /// The value, out of `of`, that a click at column `x` gives a slider.
    pub fn slider_step(&self, x: i32, of: i32) -> Option<i32> {
        let along = x - self.value_left();
        (along >= -12).then(|| ((along * of).div_euclid(VALUE) + 1).clamp(0, of))
    }

    pub fn is_on_left_arrow(&self, x: i32) -> bool {
        (x - self.value_left()).abs() < 16
    }
}

impl Menus {
    /// Draws the page in front, if one is open.
    pub fn draw(&self, canvas: &mut Canvas) {
        let Some(page) = self.pages.last() else { return };
        let (entries, screen) = (self.entries(page.screen), canvas.screen());
        let layout = Layout::new(page.screen, entries.len(), screen);
        let cursor = page.cursor.min(entries.len() - 1);
        let top = layout.scrolled(page.top, cursor);
        self.draw_backdrop(canvas, page.screen, &layout, entries[cursor]);

        let centred = matches!(page.screen, Screen::Title | Screen::Pause | Screen::Confirm(_));
        for (index, &entry) in entries.iter().enumerate().skip(top).take(layout.rows()) {
            let row = Area { y: layout.list.y + (index - top) as i32 * ROW, height: ROW, ..layout.list };
            let ((label, value), chosen) = (self.row(entry), index == cursor);
            let colour = if chosen { BONE } else { ASH };
            if centred {
                if chosen {
                    canvas.glow(row, dimmed(BLOOD, 90 + (self.updates % 80).abs_diff(40) as i32, 130));
                }
                canvas.centred_text([row.middle(), row.y], &label, colour);
                continue;
            }
            if chosen {
                canvas.highlight(row, self.updates);
            }
            let taken = draw_value(canvas, &layout, row, &label, &value, chosen);
            canvas.text([row.x + 12, row.y], &shorten(&label, row.width - 24 - taken), colour);
        }
        if top > 0 {
            canvas.arrow([layout.list.right() - 4, layout.list.y + 2], [0, -1], BRASS);
        }
        if top + layout.rows() < entries.len() {
            canvas.arrow([layout.list.right() - 4, layout.list.bottom() - 3], [0, 1], BRASS);
        }
    }

    fn draw_backdrop(&self, canvas: &mut Canvas, screen: Screen, layout: &Layout, chosen: Entry) {
        let (heading, hint) = match (screen, chosen) {
            (Screen::Title, _) => {
                canvas.vignette(24);
                for margin in 0..6 {
                    canvas.darken(layout.list.inset(6 - 3 * margin), 16);
                }
                canvas.heading(canvas.screen().height / 5, &self.title.to_uppercase(), 256);
                return;
            }
            (Screen::Pause, _) => ("PAUSED", ""),
            (Screen::Inventory, _) => ("INVENTORY", ""),
            (Screen::Options, Entry::Setting(setting)) => ("OPTIONS", setting.hint()),
            (Screen::Options, _) => ("OPTIONS", ""),
            (Screen::Controls, _) if self.binding.is_some() => ("CONTROLS", "Press a key or button. Escape cancels."),
            (Screen::Controls, Entry::Bind(_)) => ("CONTROLS", "Choose an action to bind it anew."),
            (Screen::Controls, _) => ("CONTROLS", ""),
            (Screen::Confirm(MenuEvent::Load), _) => ("LOAD THE SAVE?", "Unsaved progress will be lost."),
            (Screen::Confirm(_), _) => ("LEAVE THE GAME?", "Unsaved progress will be lost."),
        };
        // The picture around the options stays as it is, to judge the brightness by.
        if screen != Screen::Options {
            canvas.vignette(24);
        }
        let panel = layout.panel;
        canvas.panel(panel);
        let width = text_width(heading) + 2 * heading.len() as i32;
        canvas.lettering([panel.middle() - width / 2, panel.y + 4], heading, BRASS, 1, 2);
        canvas.rule([panel.middle(), panel.y + 23], panel.width - 16, RUST);
        if !hint.is_empty() {
            canvas.glow(panel.centred(layout.list.bottom() + 3, panel.width - 16, 1), SOOT);
            canvas.centred_text([panel.middle(), layout.list.bottom() + 6], &shorten(hint, panel.width - 8), ASH);
        }
        if screen == Screen::Inventory {
            let x = layout.list.right() + 4;
            canvas.fill(Area { x: x - 2, width: 1, ..layout.list }, SOOT, Blend::Opaque);
            let side = Area { x: x + 4, width: panel.right() - x - 10, ..layout.list };
            match chosen {
                Entry::Item(index) => draw_item(canvas, &self.items[index], side),
                _ if self.items.is_empty() => canvas.centred_text([side.middle(), side.y + 64], "Nothing.", ASH),
                _ => {}
            }
        }
    }
}

/// Draws the right side of a row, and returns its width.
fn draw_value(canvas: &mut Canvas, layout: &Layout, row: Area, label: &str, value: &Shown, chosen: bool) -> i32 {
    let (left, colour) = (layout.value_left(), if chosen { BRASS } else { dimmed(BRASS, 2, 3) });
    match value {
        Shown::Nothing => return 0,
        Shown::Text(text) => {
            let text = shorten(text, (row.width - 36 - text_width(label)).max(row.width / 3));
            canvas.text([row.right() - 12 - text_width(&text), row.y], &text, colour);
            return text_width(&text) + 4;
        }
        Shown::Option(text) => {
            canvas.centred_text([left + VALUE / 2, row.y], text, colour);
            canvas.arrow([left, row.y + 8], [-1, 0], if chosen { BONE } else { SOOT });
            canvas.arrow([left + VALUE - 3, row.y + 8], [1, 0], if chosen { BONE } else { SOOT });
        }
        Shown::Slider { at, of } => {
            for step in 0..*of {
                let notch = Area::new(left + VALUE * step / of, row.y + 6, VALUE / of - 2, 5);
                canvas.fill(notch, if step < *at { colour } else { SOOT }, Blend::Opaque);
            }
        }
    }
    VALUE
}

fn draw_item(canvas: &mut Canvas, item: &Item, area: Area) {
    let mut y = area.y + 2;
    if let Some(icon) = item.icon {
        let frame = area.centred(y + 2, 64, 64);
        canvas.fill(frame.inset(-1), Rgb([24, 20, 24]), Blend::Opaque);
        canvas.picture(icon, frame);
        canvas.outline(frame.inset(-2), RUST);
        y = frame.bottom() + 5;
    }
    let name = wrap(&item.name, area.width).into_iter().map(|line| (line, BRASS));
    let lines: Vec<_> = name.chain(wrap(&item.description, area.width).into_iter().map(|line| (line, BONE))).collect();
    let room = ((area.bottom() + 4 - y) / LINE_HEIGHT).max(0) as usize;
    for (index, &(line, colour)) in lines.iter().take(room).enumerate() {
        let cut = index + 1 == room && lines.len() > room;
        let line = if cut { shorten(&format!("{line}…"), area.width) } else { line.to_owned() };
        canvas.centred_text([area.middle(), y + index as i32 * LINE_HEIGHT], &line, colour);
    }
}
