//! The program, run as users run it.

mod window;
