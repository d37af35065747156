//! A window that shows [`Shot`]s at 60 a second, on whichever renderer works.
//!
//! ```no_run
//! use wobble::window::{Button, Options, Window};
//!
//! let (assets, mut shot) = Default::default();
//! let mut window = Window::open("My game", Options::default())?;
//! while window.next_frame() && !window.devices().pressed(Button::Escape) {
//!     window.show(&mut shot, &assets)?;
//! }
//! # Ok::<(), wobble::window::Error>(())
//! ```

mod button;
mod devices;
mod gamepad;
mod interrupt;
pub(crate) mod native;
mod output;
mod pace;
mod pane;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use button::Button;
pub use devices::{Devices, Event};
pub use output::RendererMode;
use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Shot, Size};
use wobble_game::panels::{Canvas, Font};
use wobble_softraster::SoftOptions;

use crate::drivers::Adapter;

const NOTICE_TIME: Duration = Duration::from_secs(5);
const MOST_NOTICES: usize = 3;

/// Why a window gave no picture.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// There is no display, or it refused.
    #[error("no window could be opened; is there a display? ({0})")]
    NoWindow(String),
    /// The GPU failed under [`RendererMode::Gpu`], which never falls back.
    #[error(transparent)]
    Draw(#[from] DrawError),
}

/// How a window starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Which renderer draws.
    pub renderer: RendererMode,
    /// How the software renderer uses the CPU.
    pub soft: SoftOptions,
    /// The size of the pictures to come. The window opens at a whole multiple of it.
    pub size: Size,
    /// Whether the window covers the screen.
    pub fullscreen: bool,
}

/// A window, its input devices and its renderer.
pub struct Window {
    // The GPU has to let go of the pane before that closes.
    output: output::Output,
    pane: pane::Pane,
    gamepads: gamepad::Gamepads,
    interrupt: interrupt::Interrupt,
    pace: Option<pace::Pace>,
    ticks: u32,
    devices: Devices,
    wants_pointer: bool,
    frame: Arc<Frame>,
    size: Size,
    font: Font,
    notices: Vec<(String, Instant)>,
}

impl Window {
    /// Opens a window. It does not wait for a graphics driver: software draws until one has proved itself.
    pub fn open(title: &str, options: Options) -> Result<Self, Error> {
        let mut pane = pane::Pane::open(title, options.size)?;
        pane.set_fullscreen(options.fullscreen);
        Ok(Self {
            output: output::Output::new(options.renderer, options.soft),
            pane,
            gamepads: gamepad::Gamepads::open(),
            interrupt: interrupt::Interrupt::catch(),
            pace: None,
            ticks: 0,
            devices: Devices::default(),
            wants_pointer: false,
            frame: Arc::default(),
            size: options.size,
            font: Font::default(),
            notices: Vec::new(),
        })
    }

    /// Sleeps until the next frame is due and reads the devices. It returns `false` once the player has closed the
    /// window or pressed Ctrl-C in the terminal.
    pub fn next_frame(&mut self) -> bool {
        let now = Instant::now();
        let (sleep, ticks) = self.pace.get_or_insert_with(|| pace::Pace::new(now)).next(now);
        std::thread::sleep(sleep);
        self.ticks = ticks;
        self.pane.poll(self.size, self.wants_pointer);
        let listen = self.pane.has_focus();
        self.gamepads.poll(&mut self.pane.devices, listen);
        self.pane.devices.hand_over(&mut self.devices);
        let alt = [Button::LeftAlt, Button::RightAlt].into_iter().any(|alt| {
            // A quick chord may be over by the end of the frame.
            self.devices.is_down(alt) || self.devices.events.contains(&Event::Released(alt))
        });
        if self.devices.pressed(Button::F11) || alt && self.devices.pressed(Button::Enter) {
            self.devices.events.retain(|event| !matches!(event, Event::Pressed(Button::F11 | Button::Enter)));
            self.set_fullscreen(!self.is_fullscreen());
        }
        // On Windows, minifb keeps Alt+F4 from the system.
        self.pane.is_open() && !self.interrupt.came() && !(alt && self.devices.pressed(Button::F4))
    }

    /// The sixtieths of a second that this frame stands for: 1, or up to 4 after a slow frame.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The keyboard, mouse and gamepads during this frame.
    pub fn devices(&self) -> &Devices {
        &self.devices
    }

    /// Draws `shot` and shows it. The shot is left as it was.
    pub fn show(&mut self, shot: &mut Shot, assets: &Assets) -> Result<(), Error> {
        self.show_with(shot, assets, |_| {})
    }

    /// [`Window::show`], with the text and panels that `panels` draws on top.
    pub fn show_with(
        &mut self,
        shot: &mut Shot,
        assets: &Assets,
        panels: impl FnOnce(&mut Canvas),
    ) -> Result<(), Error> {
        // The font's sheets go into a copy, so that showing changes nothing of the caller's.
        let (mut assets, overlays) = (assets.clone(), shot.overlays.len());
        let mut canvas = Canvas::new(&mut self.font, &mut assets, shot);
        panels(&mut canvas);
        self.notices.retain(|(_, since)| since.elapsed() < NOTICE_TIME);
        self.notices.iter().for_each(|(text, _)| canvas.notice(text));
        Arc::make_mut(&mut self.frame).build(shot, &assets);
        shot.overlays.truncate(overlays);
        self.size = shot.size;
        if let Some(notice) = self.output.show(&mut self.pane, &self.frame, &Arc::new(assets))? {
            self.notify(notice);
        }
        Ok(())
    }

    /// Shows `text` at the top of the picture for a few seconds.
    pub fn notify(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.notices.retain(|(other, _)| *other != text);
        self.notices.push((text, Instant::now()));
        self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES));
    }

    /// The adapter that is drawing, or `None` while software is.
    pub fn adapter(&self) -> Option<&Adapter> {
        self.output.adapter()
    }

    /// Which renderer was asked for. After a fallback it is [`RendererMode::Soft`].
    pub fn renderer(&self) -> RendererMode {
        self.output.mode()
    }

    /// Changes the renderer. The window and the picture stay as they are.
    pub fn set_renderer(&mut self, mode: RendererMode) {
        self.output.set_mode(mode);
    }

    /// Asks for the pointer, for mouse-look. It is hidden and held whenever the window has the focus.
    pub fn capture_pointer(&mut self, capture: bool) {
        self.wants_pointer = capture;
    }

    /// Window pixels that the player has looked right and down this frame: any motion of a captured pointer, and
    /// otherwise a drag.
    pub fn look(&self) -> [i32; 2] {
        let dragging = [Button::MouseLeft, Button::MouseRight].iter().any(|&button| self.devices.held(button));
        if self.pane.is_captured() || dragging { self.devices.motion } else { [0; 2] }
    }

    /// Whether the window covers the screen. F11 and Alt+Enter change that too.
    pub fn is_fullscreen(&self) -> bool {
        self.pane.is_fullscreen()
    }

    /// Covers the screen, without a border, or stops. It does nothing on Wayland and macOS.
    pub fn set_fullscreen(&mut self, on: bool) {
        self.pane.set_fullscreen(on);
    }

    /// Changes the title.
    pub fn set_title(&mut self, title: &str) {
        self.pane.set_title(title);
    }
}
