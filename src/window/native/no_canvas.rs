//! Platforms where minifb shows software pictures.

use raw_window_handle::RawWindowHandle;

pub enum Canvas {}

impl Canvas {
    pub fn attach(_: RawWindowHandle) -> Option<Self> {
        None
    }
    pub fn show(&mut self, _: [u32; 2], _: &mut dyn FnMut(&mut [u32])) -> Result<(), Box<dyn std::error::Error>> {
        match *self {}
    }
}
