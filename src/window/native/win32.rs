//! Windows.
#![expect(unsafe_code, reason = "the Windows API is a C library")]

use std::num::NonZeroIsize;
use std::ptr::{null, null_mut};

use raw_window_handle::{RawDisplayHandle, RawWindowHandle, Win32WindowHandle, WindowsDisplayHandle};
use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MapWindowPoints, MonitorFromWindow,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::w;

use super::Target;
use crate::window::{Button, Devices};

pub fn screen_size() -> Option<[u32; 2]> {
    // SAFETY: neither call takes a pointer.
    unsafe {
        // Otherwise Windows scales the picture itself, and blurs it.
        SetProcessDPIAware();
        Some([SM_CXSCREEN, SM_CYSCREEN].map(|side| GetSystemMetrics(side) as u32))
    }
}

pub struct Native {
    window: HWND,
    confined: bool,
    /// The style and place to return to from full screen.
    before: Option<(i32, WINDOWPLACEMENT)>,
}

impl Native {
    pub fn attach(_: RawDisplayHandle, window: RawWindowHandle) -> Option<Self> {
        let RawWindowHandle::Win32(handle) = window else { return None };
        let window = handle.hwnd.get() as HWND;
        // SAFETY: the window is open. The style keeps minifb from painting over an inlay.
        unsafe { SetWindowLongW(window, GWL_STYLE, GetWindowLongW(window, GWL_STYLE) | WS_CLIPCHILDREN as i32) };
        Some(Self { window, confined: false, before: None })
    }

    /// Whether [`Native::poll`] reports this key. minifb already names keys by their place here.
    pub fn reports(&self, _: Button) -> bool {
        false
    }

    /// Looks at the clicks before minifb does, since it keeps only each button's last state.
    pub fn poll(&mut self, devices: &mut Devices) {
        let mut message = MSG::default();
        // SAFETY: `message` outlives the calls.
        while unsafe { PeekMessageW(&mut message, self.window, WM_LBUTTONDOWN, WM_MBUTTONDBLCLK, PM_REMOVE) } != 0 {
            match message.message {
                kind @ (WM_LBUTTONDOWN | WM_LBUTTONUP) => devices.update(Button::MouseLeft, kind == WM_LBUTTONDOWN),
                kind @ (WM_MBUTTONDOWN | WM_MBUTTONUP) => devices.update(Button::MouseMiddle, kind == WM_MBUTTONDOWN),
                kind @ (WM_RBUTTONDOWN | WM_RBUTTONUP) => devices.update(Button::MouseRight, kind == WM_RBUTTONDOWN),
                _ => {}
            }
            // SAFETY: as above.
            unsafe { DispatchMessageW(&message) };
        }
    }

    pub fn is_minimised(&self) -> bool {
        // SAFETY: the window is open.
        unsafe { IsIconic(self.window) != 0 }
    }

    /// Returns whether the pointer is confined now. Windows forgets the rectangle often, so each frame sets it.
    pub fn confine_pointer(&mut self, confine: bool) -> bool {
        let mut inside = RECT::default();
        // SAFETY: `inside` outlives the calls, and a rectangle is laid out as two points.
        unsafe {
            if confine {
                GetClientRect(self.window, &mut inside);
                MapWindowPoints(self.window, null_mut(), (&raw mut inside).cast(), 2);
            } else if self.confined {
                ClipCursor(null());
            }
            self.confined = confine && ClipCursor(&inside) != 0;
        }
        self.confined
    }

    pub fn move_pointer(&self, [right, down]: [i32; 2]) {
        let mut at = POINT::default();
        // SAFETY: `at` outlives the call.
        unsafe {
            GetCursorPos(&mut at);
            SetCursorPos(at.x + right, at.y + down);
        }
    }

    pub fn set_fullscreen(&mut self, on: bool) {
        let (window, flags) = (self.window, SWP_NOOWNERZORDER | SWP_FRAMECHANGED);
        // SAFETY: the window is open, and each structure states its size and outlives the calls.
        unsafe {
            if on {
                let mut place = WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
                let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
                GetWindowPlacement(window, &mut place);
                GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &mut monitor);
                let (style, RECT { left, top, right, bottom }) = (GetWindowLongW(window, GWL_STYLE), monitor.rcMonitor);
                self.before = Some((style, place));
                SetWindowLongW(window, GWL_STYLE, style & !WS_OVERLAPPEDWINDOW as i32);
                SetWindowPos(window, HWND_TOP, left, top, right - left, bottom - top, flags);
            } else if let Some((style, place)) = self.before.take() {
                SetWindowLongW(window, GWL_STYLE, style);
                SetWindowPlacement(window, &place);
                SetWindowPos(window, null_mut(), 0, 0, 0, 0, flags | SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER);
            }
        }
    }

    pub fn inlay(&self) -> Option<Inlay> {
        // A disabled child passes the mouse on to its parent.
        Inlay::new(self.window, WS_CHILD | WS_DISABLED)
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        self.confine_pointer(false);
    }
}

pub struct Inlay {
    window: HWND,
    target: Target,
}

impl Inlay {
    /// An inlay that nobody sees, so that the probe takes no focus.
    pub fn hidden() -> Option<Self> {
        Self::new(null_mut(), WS_POPUP)
    }

    fn new(parent: HWND, style: WINDOW_STYLE) -> Option<Self> {
        let name = w!("wobble_inlay");
        // SAFETY: the strings are static. Registering the class a second time fails and does no harm.
        let (module, window) = unsafe {
            let module = GetModuleHandleW(null());
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: module,
                lpszClassName: name,
                ..Default::default()
            });
            let style = style | WS_CLIPSIBLINGS | WS_CLIPCHILDREN;
            (module, CreateWindowExW(0, name, w!(""), style, 0, 0, 320, 240, parent, null_mut(), module, null()))
        };
        let mut handle = Win32WindowHandle::new(NonZeroIsize::new(window as isize)?);
        handle.hinstance = NonZeroIsize::new(module as isize);
        Some(Self { window, target: Target { display: WindowsDisplayHandle::new().into(), window: handle.into() } })
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// Shows it at `size`, or hides it.
    pub fn place(&self, size: Option<[u32; 2]>) {
        let flags = if size.is_some() { SWP_SHOWWINDOW } else { SWP_HIDEWINDOW | SWP_NOSIZE };
        let [width, height] = size.unwrap_or_default().map(|side| side as i32);
        // SAFETY: the window is open.
        unsafe { SetWindowPos(self.window, null_mut(), 0, 0, width, height, flags | SWP_NOACTIVATE | SWP_NOZORDER) };
    }
}

impl Drop for Inlay {
    fn drop(&mut self) {
        // SAFETY: the window is open, and this thread made it.
        unsafe { DestroyWindow(self.window) };
    }
}
