//! The program, run as users run it.

mod bench;
mod conform;
mod desk;
mod games;
mod levels;
mod models;
mod packs;
mod shipping;
mod story;
mod talk;
mod window;
