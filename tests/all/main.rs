//! The program, run as users run it.

mod story;
mod window;
