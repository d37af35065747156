//! Platforms where only minifb is used. The compiler knows that neither type has a value.

use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use super::Target;
use crate::window::{Button, Devices};

pub fn screen_size() -> Option<[u32; 2]> {
    None
}

pub enum Native {}

impl Native {
    pub fn attach(_: RawDisplayHandle, _: RawWindowHandle) -> Option<Self> {
        None
    }
    pub fn reports(&self, _: Button) -> bool {
        match *self {}
    }
    pub fn poll(&mut self, _: &mut Devices) {}
    pub fn is_minimised(&self) -> bool {
        match *self {}
    }
    pub fn confine_pointer(&mut self, _: bool) -> bool {
        match *self {}
    }
    pub fn move_pointer(&self, _: [i32; 2]) {}
    pub fn set_fullscreen(&mut self, _: bool) {}
    pub fn inlay(&self) -> Option<Inlay> {
        None
    }
}

pub enum Inlay {}

impl Inlay {
    pub fn hidden() -> Option<Self> {
        None
    }
    pub fn target(&self) -> Target {
        match *self {}
    }
    pub fn place(&self, _: Option<[u32; 2]>) {}
}
