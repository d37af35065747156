//! `wobble new`, `check` and `export`, and the bundled demo.

mod check;
mod demo;
#[cfg(target_os = "linux")]
mod export;
mod new;

use crate::desk::{Desk, expect};

impl Desk {
    /// One with a new game in `g`.
    fn with_a_game() -> Self {
        let desk = Self::empty();
        desk.json(&["new", "g"], 0);
        desk
    }

    /// Records the playthrough of the game in `g` as `run.replay`.
    fn play_through(&self) {
        expect(&mut self.typing(&["repl", "g", "--record", "run.replay"], &self.read("g/playthrough.txt")), 0);
    }
}
