//! A game as a static site: [`publish`] writes one, and a [`Client`] reads it from a folder or a web server.
//!
//! A pack holds the game's own files, so what is read from it is what would be read from the game's folder.

mod client;
mod edition;
mod format;
mod http;
mod meter;
mod objects;
mod publish;

#[cfg(test)]
mod tests;

pub use client::{Client, ClientOptions, is_pack};
pub use format::{META, Needs};
pub use meter::Meter;
pub use publish::{Grouping, Plan, Published, Unit, publish};
