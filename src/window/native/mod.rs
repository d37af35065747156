//! What minifb lacks, done on its raw handle: pointer capture, full screen, quick clicks, a [`Canvas`] and an
//! [`Inlay`].
//!
//! An inlay is a child window that a GPU presents to. It lets the renderer change while the real window stays as it
//! is, and keeps a driver that hangs away from the connection that input and software pictures use.

#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(windows, path = "win32.rs")]
#[cfg_attr(not(any(target_os = "linux", windows)), path = "none.rs")]
mod platform;

#[cfg_attr(target_os = "linux", path = "x11_canvas.rs")]
#[cfg_attr(not(target_os = "linux"), path = "no_canvas.rs")]
mod canvas;

pub use canvas::Canvas;
pub use platform::{Inlay, Native, screen_size};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, RawDisplayHandle, RawWindowHandle};

/// The handles of an [`Inlay`], for the thread that drives the GPU. They are valid until the inlay is dropped.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub display: RawDisplayHandle,
    pub window: RawWindowHandle,
}

#[expect(unsafe_code, reason = "raw handles are pointers")]
// SAFETY: Xlib is set up for threads, and any thread may present to a Windows window.
unsafe impl Send for Target {}
#[expect(unsafe_code, reason = "raw handles are pointers")]
// SAFETY: as above.
unsafe impl Sync for Target {}

impl HasDisplayHandle for Target {
    #[expect(unsafe_code, reason = "wgpu takes a borrowed handle")]
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        // SAFETY: an inlay's display is never closed.
        Ok(unsafe { DisplayHandle::borrow_raw(self.display) })
    }
}
