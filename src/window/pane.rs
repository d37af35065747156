//! The operating system's window. This is the only module that knows minifb.

use std::sync::mpsc::{self, Receiver, Sender};

pub(super) use minifb::Key;
use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, UseGPU};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};
use wobble_core::picture::{Letterbox, Size};

use super::native::{self, Canvas, Inlay, Native};
use super::{Button, Devices, Error, Event};

const MOUSE: [(MouseButton, Button); 5] = [
    (MouseButton::Left, Button::MouseLeft),
    (MouseButton::Middle, Button::MouseMiddle),
    (MouseButton::Right, Button::MouseRight),
    (MouseButton::Back, Button::MouseBack),
    (MouseButton::Forward, Button::MouseForward),
];

/// Assumed where the size of the screen cannot be asked for.
const SMALL_SCREEN: [u32; 2] = [1366, 768];

pub struct Pane {
    /// Input that has not been handed to a frame yet.
    pub devices: Devices,
    // Dropped in this order: the native side uses the window, and on Windows the window repaints from `pixels`.
    native: Option<Native>,
    canvas: Option<Canvas>,
    window: minifb::Window,
    pixels: Vec<u32>,
    keyboard: Receiver<Event>,
    wayland: bool,
    mouse_down: [bool; MOUSE.len()],
    position: Option<[i32; 2]>,
    /// Unknown until the first word of it, which never comes on an X server without a window manager.
    focused: Option<bool>,
    captured: bool,
    fullscreen: bool,
}

impl Pane {
    pub fn open(title: &str, picture: Size) -> Result<Self, Error> {
        let [width, height] = first_size(picture, native::screen_size().unwrap_or(SMALL_SCREEN));
        let options = minifb::WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            use_gpu: UseGPU::Disabled,
            ..Default::default()
        };
        let mut window = minifb::Window::new(&title.replace('\0', ""), width as usize, height as usize, options)
            .map_err(|error| Error::NoWindow(format!("{error:?}")))?;
        window.set_target_fps(0);
        let (sender, keyboard) = mpsc::channel();
        window.set_input_callback(Box::new(Keyboard(sender)));
        let handles = window.display_handle().and_then(|at| Ok((at.as_raw(), window.window_handle()?.as_raw()))).ok();
        Ok(Self {
            devices: Devices::default(),
            native: handles.and_then(|(display, window)| Native::attach(display, window)),
            canvas: handles.and_then(|(_, window)| Canvas::attach(window)),
            wayland: matches!(handles, Some((_, RawWindowHandle::Wayland(_)))),
            window,
            pixels: Vec::new(),
            keyboard,
            mouse_down: Default::default(),
            position: None,
            focused: None,
            captured: false,
            fullscreen: false,
        })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub fn has_focus(&self) -> bool {
        self.focused != Some(false)
    }

    /// The size in pixels, unless nothing of the window can be seen.
    pub fn size(&self) -> Option<[u32; 2]> {
        let (width, height) = self.window.get_size();
        let hidden = width == 0 || height == 0 || self.native.as_ref().is_some_and(Native::is_minimised);
        (!hidden).then(|| [width, height].map(|side| (side as u32).min(Letterbox::MAX_SIDE)))
    }

    /// Takes in what has happened, with the pointer placed in a `picture` of that size.
    pub fn poll(&mut self, picture: Size, capture: bool) {
        self.pump(None).ok();
        let (focused, size) = (self.focused == Some(true), self.size());
        let confine = capture && focused && size.is_some();
        let captured = self.native.as_mut().is_some_and(|native| native.confine_pointer(confine));
        let position = self.window.get_unscaled_mouse_pos(MouseMode::Pass).map(|(x, y)| [x as i32, y as i32]);
        if let (Some(now), Some(before)) = (position, self.position) {
            self.devices.motion = [now[0] - before[0], now[1] - before[1]];
        }
        self.position = position;
        if captured != self.captured {
            self.window.set_cursor_visibility(!captured);
            // Confining may have moved the pointer, which is not the player's doing.
            (self.captured, self.position) = (captured, None);
        }
        if let (true, Some(native), Some(at), Some(size)) = (captured, &self.native, self.position, size) {
            // Back to the middle, so that it never meets an edge.
            let middle = size.map(|side| side as i32 / 2);
            if at != middle {
                native.move_pointer([middle[0] - at[0], middle[1] - at[1]]);
                self.position = Some(middle);
            }
        }
        self.devices.pointer = position.zip(size).filter(|_| !captured).and_then(|([x, y], size)| {
            Letterbox::new(picture, size).pixel_at([x.try_into().ok()?, y.try_into().ok()?])
        });
    }

    /// Shows the `size` pixels that `fill` writes.
    pub fn show(&mut self, size: [u32; 2], mut fill: impl FnMut(&mut [u32])) -> Result<(), Error> {
        if self.canvas.as_mut().is_some_and(|canvas| canvas.show(size, &mut fill).is_ok()) {
            return Ok(());
        }
        self.canvas = None;
        self.pixels.resize((size[0] * size[1]) as usize, 0);
        fill(&mut self.pixels);
        self.pump(Some(size))
    }

    /// minifb reads events whenever it is updated, with or without a picture, and forgets the earlier ones.
    fn pump(&mut self, picture: Option<[u32; 2]>) -> Result<(), Error> {
        if let Some(native) = &mut self.native {
            native.poll(&mut self.devices);
        }
        match picture {
            Some([width, height]) => (self.window.update_with_buffer(&self.pixels, width as usize, height as usize))
                .map_err(|error| Error::NoWindow(format!("{error:?}")))?,
            None => self.window.update(),
        }
        for event in self.keyboard.try_iter() {
            match event {
                Event::Pressed(key) | Event::Released(key) => {
                    if !self.native.as_ref().is_some_and(|native| native.reports(key)) {
                        self.devices.set(key, event == Event::Pressed(key));
                    }
                }
                _ => self.devices.events.push(event),
            }
        }
        for ((theirs, button), was_down) in MOUSE.into_iter().zip(&mut self.mouse_down) {
            if std::mem::replace(was_down, self.window.get_mouse_down(theirs)) != *was_down {
                self.devices.update(button, *was_down);
            }
        }
        // The wheel's unit differs by platform, and on Wayland so does its direction.
        if let Some((_, away)) = self.window.get_scroll_wheel().filter(|(_, away)| *away != 0.0) {
            self.devices.wheel += if (away > 0.0) != self.wayland { 1 } else { -1 };
        }
        if self.window.is_active() {
            self.focused = Some(true);
        } else if self.focused == Some(true) {
            self.focused = Some(false);
            self.devices.lose_focus();
        }
        Ok(())
    }

    pub fn is_captured(&self) -> bool {
        self.captured
    }

    pub fn is_fullscreen(&self) -> bool {
        self.fullscreen
    }

    pub fn set_fullscreen(&mut self, on: bool) {
        if let Some(native) = self.native.as_mut().filter(|_| on != self.fullscreen) {
            native.set_fullscreen(on);
            (self.fullscreen, self.position) = (on, None);
        }
    }

    pub fn set_title(&mut self, title: &str) {
        self.window.set_title(&title.replace('\0', ""));
    }

    /// A place for a GPU to present, where the platform has one.
    pub fn inlay(&self) -> Option<Inlay> {
        self.native.as_ref()?.inlay()
    }

    pub fn has_inlays(&self) -> bool {
        self.native.is_some()
    }
}

/// The largest whole multiple of `picture` that leaves room on the screen for a title bar and a task bar.
fn first_size(picture: Size, [width, height]: [u32; 2]) -> [u32; 2] {
    let scale = (width.min(1920) / picture.width()).min((height.min(1080) * 9 / 10) / picture.height()).max(1);
    [picture.width() * scale, picture.height() * scale]
}

/// Unlike polling, the callback hears a key that goes down and up within one frame.
struct Keyboard(Sender<Event>);

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code).filter(|character| !character.is_control()) {
            self.0.send(Event::Typed(character)).ok();
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        if let Some(key) = Button::from_key(key) {
            self.0.send(if down { Event::Pressed(key) } else { Event::Released(key) }).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_window_fits_the_screen() {
        assert_eq!(first_size(Size::LOW, [1366, 768]), [640, 480]);
        assert_eq!(first_size(Size::LOW, [3840, 2160]), [1280, 960]);
        assert_eq!(first_size(Size::MAX, [800, 600]), [1280, 960]);
    }
}
