//! Shows software pictures through memory that is shared with the X server.
//!
//! minifb copies each picture and then sends it through the socket, which takes as long as drawing it.

use std::error::Error;
use std::fs::File;

use memmap2::MmapMut;
use raw_window_handle::RawWindowHandle;
use rustix::fs::{MemfdFlags, memfd_create};
use x11rb::connection::Connection;
use x11rb::protocol::shm::{ConnectionExt as _, Seg};
use x11rb::protocol::xproto::{ConnectionExt as _, CreateGCAux, Gcontext, ImageFormat, ImageOrder, Window};
use x11rb::rust_connection::RustConnection;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The depth at which a pixel is `0x00RRGGBB`.
const DEPTH: u8 = 24;

/// A connection of its own, where Xlib would end the process on an error that a remote display is sure to give.
pub struct Canvas {
    connection: RustConnection,
    window: Window,
    context: Gcontext,
    memory: Option<(Seg, MmapMut)>,
}

impl Canvas {
    pub fn attach(window: RawWindowHandle) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window else { return None };
        let (window, (connection, _)) = (handle.window.try_into().ok()?, x11rb::connect(None).ok()?);
        let (setup, context) = (connection.setup(), connection.generate_id().ok()?);
        let is_plain = setup.image_byte_order == ImageOrder::LSB_FIRST
            && setup.pixmap_formats.iter().any(|format| format.depth == DEPTH && format.bits_per_pixel == 32)
            && connection.get_geometry(window).ok()?.reply().ok()?.depth == DEPTH;
        connection.create_gc(context, window, &CreateGCAux::new()).ok()?.check().ok()?;
        is_plain.then_some(Self { connection, window, context, memory: None })
    }

    /// Shows the pixels that `fill` writes. It fails where the server shares no memory with this machine.
    pub fn show(&mut self, [width, height]: [u32; 2], fill: &mut dyn FnMut(&mut [u32])) -> Result<()> {
        let Self { connection, window, context, memory } = self;
        let bytes = 4 * width * height;
        if let Some((segment, _)) = memory.take_if(|(_, memory)| memory.len() != bytes as usize) {
            connection.shm_detach(segment)?;
        }
        let (segment, memory) = match memory {
            Some(memory) => memory,
            None => memory.insert(share(connection, bytes)?),
        };
        // By its answer, the server has read the last picture.
        connection.get_input_focus()?.reply()?;
        if let Some(x11rb::protocol::Event::Error(error)) = connection.poll_for_event()? {
            return Err(format!("{error:?}").into());
        }
        fill(bytemuck::cast_slice_mut(memory));
        let (width, height, format) = (width as u16, height as u16, ImageFormat::Z_PIXMAP.into());
        connection.shm_put_image(
            *window, *context, width, height, 0, 0, width, height, 0, 0, DEPTH, format, false, *segment, 0,
        )?;
        Ok(connection.flush()?)
    }
}

/// The memory goes as a file, since a System V name may mean other memory to a server outside this container. It is
/// made here, since x11rb panics on a reply whose file a relay has dropped.
fn share(connection: &RustConnection, bytes: u32) -> Result<(Seg, MmapMut)> {
    let (segment, file) = (connection.generate_id()?, File::from(memfd_create("wobble", MemfdFlags::CLOEXEC)?));
    file.set_len(bytes.into())?;
    #[expect(unsafe_code, reason = "another process could change a mapped file")]
    // SAFETY: the file has no name, and the server only reads it.
    let memory = unsafe { MmapMut::map_mut(&file) }?;
    connection.shm_attach_fd(segment, file, true)?.check()?;
    Ok((segment, memory))
}
