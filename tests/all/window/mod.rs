//! The window and the fallback, for real: under Xvfb, driven by xdotool, on drivers that fail.
#![cfg(target_os = "linux")]

mod faults;
mod machine;
mod play;
mod view;
