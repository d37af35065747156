//! The program, run as users run it.

mod packs;
mod story;
mod models;
mod story;
mod window;
