//! The console of `wobble repl`, over the picture.

use wobble_game::Game;
use wobble_game::panels::Canvas;

use crate::window::{Button, Devices, Event};

const MOST_LINES: usize = 500;
const PAGE: usize = 5;

#[derive(Default)]
pub struct Console {
    open: bool,
    typed: String,
    output: Vec<String>,
    /// Lines of output that are scrolled out below.
    scrolled: usize,
    history: Vec<String>,
    /// How far back in the history the typed line is from.
    recalled: usize,
}

impl Console {
    pub fn is_open(&self) -> bool {
        self.open
    }

    /// Follows one frame. Returns whether its input was the console's.
    pub fn update(&mut self, devices: &Devices, game: &mut Game) -> bool {
        let toggled = devices.pressed(Button::F12) || devices.pressed(Button::Backquote);
        if !self.open {
            self.open = toggled;
            return toggled;
        }
        for &event in &devices.events {
            match event {
                Event::Typed(character) if character != '`' && !toggled => self.typed.push(character),
                Event::Pressed(key) | Event::Repeated(key) => self.press(key, game),
                _ => {}
            }
        }
        self.open &= !toggled;
        true
    }

    fn press(&mut self, key: Button, game: &mut Game) {
        match key {
            Button::Escape => self.open = false,
            Button::Backspace => drop(self.typed.pop()),
            Button::Enter | Button::NumPadEnter if !self.typed.trim().is_empty() => {
                let line = std::mem::take(&mut self.typed);
                self.say(&format!("> {line}"));
                self.say(&game.command(&line).unwrap_or_else(|error| format!("error: {error}")));
                self.history.push(line);
                self.history.dedup();
                self.recalled = 0;
            }
            Button::Tab => self.complete(Game::last_word_start(&self.typed), &game.complete(&self.typed)),
            Button::Up => self.recall(self.recalled + 1),
            Button::Down => self.recall(self.recalled.saturating_sub(1)),
            Button::PageUp => self.scrolled = (self.scrolled + PAGE).min(self.output.len().saturating_sub(1)),
            Button::PageDown => self.scrolled = self.scrolled.saturating_sub(PAGE),
            _ => {}
        }
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back.min(self.history.len());
        self.typed = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
    }

    /// Ends the word at `start` with as much as all of `words` share, and lists them if there are several.
    fn complete(&mut self, start: usize, words: &[String]) {
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return };
        self.typed.truncate(start);
        self.typed.extend(first.chars().zip(last.chars()).take_while(|(a, b)| a == b).map(|(shared, _)| shared));
        if words.len() == 1 { self.typed.push(' ') } else { self.say(&words.join("  ")) }
    }

    fn say(&mut self, text: &str) {
        self.output.extend(text.lines().map(str::to_owned));
        self.output.drain(..self.output.len().saturating_sub(MOST_LINES));
        self.scrolled = 0;
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        if self.open {
            canvas.console(&self.output[..self.output.len() - self.scrolled], &self.typed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completion_goes_as_far_as_the_words_agree() {
        let mut console = Console { typed: "get d".into(), ..Console::default() };
        console.complete(4, &["door_locked".into(), "door_open".into()]);
        assert_eq!((console.typed.as_str(), console.output[0].as_str()), ("get door_", "door_locked  door_open"));
        console.complete(4, &["door_open".into()]);
        assert_eq!(console.typed, "get door_open ");
    }
}
