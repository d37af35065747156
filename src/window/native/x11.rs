//! X11, through a connection of our own beside minifb's.
#![expect(unsafe_code, reason = "Xlib is a C library")]

use std::cell::OnceCell;
use std::ffi::{CStr, c_int, c_long, c_uint};
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};
use std::rc::Rc;
use std::sync::Once;

use raw_window_handle::{RawDisplayHandle, RawWindowHandle, XlibDisplayHandle, XlibWindowHandle};
use x11_dl::xlib::{self, Xlib};

use super::Target;
use crate::window::{Button, Devices};

/// Calls an Xlib function whose first argument is the display.
macro_rules! x {
    ($connection:expr, $function:ident($($argument:expr),*)) => {{
        let connection: &Connection = &$connection;
        // SAFETY: the display is open, and the only pointers that callers pass are references that last for the call.
        unsafe { (connection.xlib.$function)(connection.display.as_ptr(), $($argument),*) }
    }};
}

const CLICKS: c_long = xlib::ButtonPressMask | xlib::ButtonReleaseMask;
const KEYS: c_long = xlib::KeyPressMask | xlib::KeyReleaseMask;

/// The keys whose meaning a layout changes, in rows from the key code of the first. minifb names them by the layout,
/// which scatters WASD on a French keyboard and leaves a Russian one with no letters.
const ROWS: [(c_uint, &[Button]); 4] = {
    use Button::*;
    [
        (10, &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal]),
        (24, &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket]),
        (38, &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote]),
        (51, &[Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash]),
    ]
};

const MOUSE: [(c_uint, Button); 5] = {
    use Button::*;
    [(1, MouseLeft), (2, MouseMiddle), (3, MouseRight), (8, MouseBack), (9, MouseForward)]
};

struct Connection {
    xlib: Xlib,
    display: NonNull<xlib::Display>,
    /// The connection that drivers get. It is never closed: they hook its closing, and may be unloaded by then.
    for_drivers: OnceCell<Option<NonNull<xlib::Display>>>,
}

impl Connection {
    fn open() -> Option<Self> {
        let xlib = Xlib::open().ok()?;
        // SAFETY: threads are set up before any other call, and null names the default display.
        let display = unsafe {
            (xlib.XInitThreads)();
            (xlib.XOpenDisplay)(ptr::null())
        };
        Some(Self { display: NonNull::new(display)?, xlib, for_drivers: OnceCell::new() })
    }

    /// Waits until the server has done all that was asked, since the other connections rely on it.
    fn sync(&self) {
        x!(self, XSync(xlib::False));
    }

    fn atom(&self, name: &CStr) -> xlib::Atom {
        x!(self, XInternAtom(name.as_ptr(), xlib::False))
    }

    fn root(&self) -> xlib::Window {
        x!(self, XDefaultRootWindow())
    }

    fn attributes(&self, window: xlib::Window) -> xlib::XWindowAttributes {
        let mut attributes = MaybeUninit::zeroed();
        x!(self, XGetWindowAttributes(window, attributes.as_mut_ptr()));
        // SAFETY: it is numbers and pointers, for which zero is valid.
        unsafe { attributes.assume_init() }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        x!(*self, XCloseDisplay());
    }
}

pub fn screen_size() -> Option<[u32; 2]> {
    let connection = Connection::open()?;
    let root = connection.attributes(connection.root());
    // A server that loses its last client resets, and drops whoever is connecting. So one connection is never closed.
    static KEPT: Once = Once::new();
    KEPT.call_once(|| std::mem::forget(connection));
    Some([root.width as u32, root.height as u32])
}

pub struct Native {
    connection: Rc<Connection>,
    window: xlib::Window,
    minimised: bool,
    confined: bool,
    /// Where the window was before it covered a screen that has no window manager.
    before: Option<xlib::XWindowAttributes>,
}

impl Native {
    pub fn attach(display: RawDisplayHandle, window: RawWindowHandle) -> Option<Self> {
        let (RawDisplayHandle::Xlib(theirs), RawWindowHandle::Xlib(XlibWindowHandle { window, .. })) =
            (display, window)
        else {
            return None;
        };
        let (connection, theirs) = (Connection::open()?, theirs.display?.as_ptr().cast());
        // minifb keeps only the last state of each mouse button, which loses a tap on a touchpad. One client at a
        // time may have the clicks, so it gives them up.
        // SAFETY: minifb's display is open for as long as its window is.
        unsafe {
            (connection.xlib.XSelectInput)(theirs, window, KEYS | xlib::StructureNotifyMask | xlib::FocusChangeMask);
            (connection.xlib.XSync)(theirs, xlib::False);
        }
        x!(connection, XkbSetDetectableAutoRepeat(xlib::True, ptr::null_mut()));
        x!(connection, XSelectInput(window, KEYS | CLICKS | xlib::StructureNotifyMask));
        connection.sync();
        Some(Self { connection: Rc::new(connection), window, minimised: false, confined: false, before: None })
    }

    /// Whether [`Native::poll`] reports this key, so that minifb's word on it is to be ignored.
    pub fn reports(&self, key: Button) -> bool {
        ROWS.iter().any(|(_, row)| row.contains(&key))
    }

    pub fn poll(&mut self, devices: &mut Devices) {
        while x!(self.connection, XPending()) > 0 {
            let mut event = xlib::XEvent { pad: [0; 24] };
            x!(self.connection, XNextEvent(&mut event));
            match event.get_type() {
                kind @ (xlib::KeyPress | xlib::KeyRelease) => {
                    let code = xlib::XKeyEvent::from(event).keycode;
                    let key = ROWS.iter().find_map(|(first, row)| row.get(code.checked_sub(*first)? as usize));
                    key.into_iter().for_each(|&key| devices.set(key, kind == xlib::KeyPress));
                }
                kind @ (xlib::ButtonPress | xlib::ButtonRelease) => {
                    let (number, down) = (xlib::XButtonEvent::from(event).button, kind == xlib::ButtonPress);
                    devices.wheel += i32::from(down && number == 4) - i32::from(down && number == 5);
                    let button = MOUSE.iter().find(|mouse| mouse.0 == number);
                    button.into_iter().for_each(|&(_, button)| devices.update(button, down));
                }
                kind @ (xlib::MapNotify | xlib::UnmapNotify) => self.minimised = kind == xlib::UnmapNotify,
                _ => {}
            }
        }
    }

    pub fn is_minimised(&self) -> bool {
        self.minimised
    }

    /// Returns whether the pointer is confined now. Another program may be holding it.
    pub fn confine_pointer(&mut self, confine: bool) -> bool {
        let (window, mode, now) = (self.window, xlib::GrabModeAsync, xlib::CurrentTime);
        if confine && !self.confined {
            let status = x!(self.connection, XGrabPointer(window, 0, CLICKS as c_uint, mode, mode, window, 0, now));
            self.confined = status == xlib::GrabSuccess;
        } else if !confine && self.confined {
            x!(self.connection, XUngrabPointer(now));
            self.connection.sync();
            self.confined = false;
        }
        self.confined
    }

    pub fn move_pointer(&self, [right, down]: [i32; 2]) {
        x!(self.connection, XWarpPointer(0, 0, 0, 0, 0, 0, right, down));
        self.connection.sync();
    }

    pub fn set_fullscreen(&mut self, on: bool) {
        let (connection, window) = (&*self.connection, self.window);
        let (root, screen) = (connection.root(), connection.attributes(connection.root()));
        if screen.all_event_masks & xlib::SubstructureRedirectMask != 0 {
            let mut data = xlib::ClientMessageData::new();
            let state = connection.atom(c"_NET_WM_STATE_FULLSCREEN");
            data.as_longs_mut()[..4].copy_from_slice(&[on.into(), state as c_long, 0, 1]);
            let mut request = xlib::XEvent::from(xlib::XClientMessageEvent {
                type_: xlib::ClientMessage,
                serial: 0,
                send_event: xlib::True,
                display: connection.display.as_ptr(),
                window,
                message_type: connection.atom(c"_NET_WM_STATE"),
                format: 32,
                data,
            });
            let manager = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
            x!(connection, XSendEvent(root, xlib::False, manager, &mut request));
        } else {
            let before = std::mem::replace(&mut self.before, on.then(|| connection.attributes(window)));
            if let Some(to) = if on { Some(screen) } else { before } {
                x!(connection, XMoveResizeWindow(window, to.x, to.y, to.width as c_uint, to.height as c_uint));
            }
        }
        connection.sync();
    }

    pub fn inlay(&self) -> Option<Inlay> {
        Inlay::new(self.connection.clone(), self.window)
    }
}

/// It asks for no events, so input over it goes to its parent.
pub struct Inlay {
    connection: Rc<Connection>,
    window: xlib::Window,
    target: Target,
}

impl Inlay {
    /// An inlay that nobody sees, so that the probe takes no focus.
    pub fn hidden() -> Option<Self> {
        let connection = Connection::open()?;
        let root = connection.root();
        Self::new(Rc::new(connection), root)
    }

    fn new(connection: Rc<Connection>, parent: xlib::Window) -> Option<Self> {
        // SAFETY: null names the default display.
        let open = || NonNull::new(unsafe { (connection.xlib.XOpenDisplay)(ptr::null()) });
        let display = (*connection.for_drivers.get_or_init(open))?;
        let window = x!(connection, XCreateSimpleWindow(parent, 0, 0, 320, 240, 0, 0, 0));
        // With no background, the software picture stays until the GPU's first one replaces it.
        x!(connection, XSetWindowBackgroundPixmap(window, 0));
        connection.sync();
        let screen: c_int = x!(connection, XDefaultScreen());
        let display = XlibDisplayHandle::new(Some(display.cast()), screen).into();
        Some(Self { connection, window, target: Target { display, window: XlibWindowHandle::new(window).into() } })
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// Shows it at `size`, or hides it.
    pub fn place(&self, size: Option<[u32; 2]>) {
        if let Some([width, height]) = size {
            x!(self.connection, XResizeWindow(self.window, width, height));
            x!(self.connection, XMapWindow(self.window));
        } else {
            x!(self.connection, XUnmapWindow(self.window));
        }
        self.connection.sync();
    }
}

impl Drop for Inlay {
    fn drop(&mut self) {
        x!(self.connection, XDestroyWindow(self.window));
        self.connection.sync();
    }
}
