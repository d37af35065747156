//! The program, run as users run it.

mod models;
mod packs;
mod story;
mod window;
