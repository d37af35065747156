//! Panels that only show something: notices, prompts, progress, the console and the ending.

use wobble_core::asset::Rgb;
use wobble_core::picture::Blend;

use super::palette::{ASH, BLOOD, BONE, BRASS, EMBER, RUST, SOOT, dimmed};
use super::{Area, Canvas, LINE_HEIGHT, shorten, text_width, wrap};

impl Canvas<'_> {
    /// A message at the top, under those that this canvas has already shown.
    pub fn notice(&mut self, text: &str) {
        self.message(text, BONE);
    }

    /// A [notice](Self::notice) that something is broken.
    pub fn error(&mut self, text: &str) {
        let area = self.message(text, Rgb([255, 200, 184]));
        self.outline(area, EMBER);
    }

    fn message(&mut self, text: &str, colour: Rgb) -> Area {
        let screen = self.screen().inset(8);
        let mut lines = wrap(text, screen.width - 16);
        let room = ((screen.bottom() - self.notice_top - 8) / LINE_HEIGHT).max(1) as usize;
        if lines.len() > room {
            lines.truncate(room);
            lines[room - 1] = "…";
        }
        let width = lines.iter().map(|line| text_width(line)).max().unwrap_or(0) + 16;
        let area = screen.centred(self.notice_top, width, lines.len() as i32 * LINE_HEIGHT + 8);
        self.panel(area);
        self.lines([area.x + 8, area.y + 3], &lines, colour);
        self.notice_top = (area.bottom() + 4).min(screen.bottom() + 16);
        area
    }

    /// What the player can do here, low in the picture.
    pub fn prompt(&mut self, text: &str) {
        let screen = self.screen();
        let lines = wrap(text, screen.width - 48);
        let lines = &lines[..lines.len().min(4)];
        let width = lines.iter().map(|line| text_width(line)).max().unwrap_or(0);
        let height = lines.len() as i32 * LINE_HEIGHT + 3;
        let top = screen.height - 26 - height;
        for margin in [12, 20, 28, 36, 44, 52] {
            self.darken(screen.centred(top, width + margin, height), 24);
        }
        for y in [top - 1, top + height] {
            self.glow(screen.centred(y, width + 64, 1), RUST);
        }
        for (line, row) in lines.iter().zip(0..) {
            self.centred_text([screen.middle(), top + row * LINE_HEIGHT], line, BONE);
        }
    }

    /// A bar that is `done / total` full, under a label.
    pub fn progress(&mut self, label: &str, done: u64, total: u64) {
        let screen = self.screen().inset(8);
        let area = screen.centred(screen.bottom() - 58, 240, 38);
        self.panel(area);
        let share = |whole: i32| (u128::from(done.min(total)) * whole.max(0) as u128 / u128::from(total.max(1))) as i32;
        let percent = format!("{}%", share(100));
        self.text([area.x + 8, area.y + 4], &shorten(label, area.width - 52), BONE);
        self.text([area.right() - 8 - text_width(&percent), area.y + 4], &percent, BRASS);
        let bar = Area::new(area.x + 8, area.y + 23, area.width - 16, 8);
        self.outline(bar, SOOT);
        let filled = Area { width: share(bar.width - 4), ..bar.inset(2) };
        self.fill(filled, BLOOD, Blend::Opaque);
        self.fill(Area { height: 1, ..filled }, EMBER, Blend::Opaque);
    }

    /// The console over the top of the picture: the newest of its `output`, and what is being `typed`.
    pub fn console(&mut self, output: &[impl AsRef<str>], typed: &str) {
        let screen = self.screen();
        let rows = (screen.height * 2 / 3 / LINE_HEIGHT).max(2);
        let area = Area { height: rows * LINE_HEIGHT + 8, ..screen };
        self.darken(area, 216);
        self.fill(area, Rgb([8, 8, 16]), Blend::Add);
        self.fill(Area { y: area.bottom(), height: 1, ..area }, BRASS, Blend::Opaque);

        let input_top = area.bottom() - LINE_HEIGHT - 3;
        let newest_first = output.iter().rev().flat_map(|text| wrap(text.as_ref(), area.width - 8).into_iter().rev());
        for (line, row) in newest_first.zip(1..rows) {
            let colour = match line {
                _ if line.starts_with("error") => EMBER,
                _ if line.starts_with('>') => BONE,
                _ => ASH,
            };
            self.text([4, input_top - 3 - row * LINE_HEIGHT], line, colour);
        }
        self.fill(Area::new(0, input_top - 1, area.width, 1), SOOT, Blend::Opaque);
        self.text([4, input_top], ">", BRASS);
        let mut used = 0;
        let hidden = typed.rmatches(|_| true).position(|character| {
            used += text_width(character);
            used > area.width - 28
        });
        let start = hidden.and_then(|count| typed.char_indices().nth_back(count.saturating_sub(1)));
        let tail = &typed[start.map_or(0, |(at, _)| at)..];
        self.text([14, input_top], tail, BONE);
        self.fill(Area::new(15 + text_width(tail), input_top + 13, 6, 2), BRASS, Blend::Opaque);
        self.notice_top = self.notice_top.max(area.bottom() + 6);
    }

    /// The end of the game, `ticks` after it came: the picture fades, then the words appear. A long text rolls up.
    pub fn ending(&mut self, title: &str, text: &str, ticks: u32) {
        let (screen, ticks) = (self.screen(), ticks.min(1 << 20) as i32);
        self.darken(screen, (ticks * 4).min(255) as u8);
        if ticks <= 50 {
            return;
        }
        let lines = wrap(text, (screen.width - 48).min(272));
        let height = Self::heading_height(title, screen.width) + 18 + lines.len() as i32 * LINE_HEIGHT;
        let rolled = ((ticks - 240) / 4).clamp(0, (height + 48 - screen.height).max(0));
        let top = ((screen.height - height) / 2 - 8).max(24) - rolled;
        let below = self.heading(top, title, (ticks - 50) * 4);
        for (line, row) in lines.iter().zip(0..).filter(|_| ticks > 100) {
            self.centred_text([screen.middle(), below + 18 + row * LINE_HEIGHT], line, dimmed(BONE, ticks - 100, 60));
        }
    }

    /// A title in large, spaced letters over a rule, at a `strength` out of 256. Returns the rule's row.
    pub(crate) fn heading(&mut self, top: i32, title: &str, strength: i32) -> i32 {
        let screen = self.screen();
        let (lines, mut y) = (heading_lines(title, screen.width), top);
        for line in &lines {
            let x = screen.middle() - (2 * text_width(line) + 2 * line.chars().count() as i32) / 2;
            self.lettering([x + 1, y + 2], line, dimmed(BLOOD, strength, 256), 2, 2);
            self.lettering([x, y], line, dimmed(BONE, strength, 256), 2, 2);
            self.lettering([x + 1, y], line, dimmed(BONE, strength, 256), 2, 2);
            y += 2 * LINE_HEIGHT;
        }
        self.rule([screen.middle(), y + 8], screen.width.min(320) * 3 / 4, dimmed(EMBER, strength * 2 / 3, 256));
        y + 8
    }

    fn heading_height(title: &str, width: i32) -> i32 {
        heading_lines(title, width).len() as i32 * 2 * LINE_HEIGHT + 8
    }
}

fn heading_lines(title: &str, width: i32) -> Vec<&str> {
    let mut lines = wrap(title, (width - 16) * 2 / 5);
    lines.truncate(3);
    lines
}
