//! Text and panels, drawn as overlays of a [`Shot`](wobble_core::picture::Shot) and so the same on every renderer.
//!
//! ```
//! use wobble_core::{asset::Assets, picture::Shot};
//! use wobble_game::panels::{Canvas, Font};
//!
//! let (mut font, mut assets, mut shot) = (Font::default(), Assets::default(), Shot::default());
//! Canvas::new(&mut font, &mut assets, &mut shot).notice("The door is locked.");
//! assert!(!shot.overlays.is_empty());
//! ```

mod canvas;
mod dialogue;
mod font;
mod hud;
pub mod palette;
mod wrap;

pub use canvas::{Area, Canvas, Picture};
pub use dialogue::{DialogueBox, DialogueInput, Passage, Reply};
pub use font::{Font, LINE_HEIGHT, text_width};
pub use wrap::{shorten, wrap};

/// The licence of the font, which must go with any program that is handed to others.
pub const FONT_LICENSE: &str = include_str!("../../FONT-LICENSE.txt");

/// Something that the player carries, as the inventory shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item {
    /// What it is called.
    pub name: String,
    /// What the player sees on a closer look.
    pub description: String,
    /// How many. A count of 1 is not shown.
    pub count: i32,
    /// Its picture.
    pub icon: Option<Picture>,
}
