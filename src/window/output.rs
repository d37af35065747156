//! Sends each frame to the GPU if it is ready for one, and otherwise draws it in software.
//!
//! Both give the same pixels, so software covers for a driver that is starting, stalled or dead, and nobody sees it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Renderer};
use wobble_softraster::{SoftOptions, SoftRenderer};

use super::Error;
use super::pane::Pane;
use crate::drivers::{Adapter, Choice, Link, Shown, choose};
use crate::log;

/// Which renderer a window uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RendererMode {
    /// A hardware GPU that passes the probe and holds 60 frames a second, or else software.
    #[default]
    Auto,
    /// As `Auto`, but an emulated or slow adapter will do, and a notice says so if there is none.
    PreferGpu,
    /// The first adapter that opens, unprobed. It never falls back: a failure is an error.
    Gpu,
    /// Software. No graphics driver is loaded.
    Soft,
}

enum Gpu {
    /// Nothing has been done about the mode yet.
    Unasked,
    Choosing(Receiver<Choice>),
    Linked(Box<Link>),
    Off,
}

pub struct Output {
    mode: RendererMode,
    gpu: Gpu,
    soft: SoftRenderer,
}

impl Output {
    pub fn new(mode: RendererMode, soft: SoftOptions) -> Self {
        Self { mode, gpu: Gpu::Unasked, soft: SoftRenderer::new(soft) }
    }

    pub fn mode(&self) -> RendererMode {
        self.mode
    }

    pub fn set_mode(&mut self, mode: RendererMode) {
        if mode != self.mode {
            (self.mode, self.gpu) = (mode, Gpu::Unasked);
        }
    }

    pub fn adapter(&self) -> Option<&Adapter> {
        if let Gpu::Linked(link) = &self.gpu { link.adapter() } else { None }
    }

    /// Shows `frame`, and returns what the player should be told.
    pub fn show(&mut self, pane: &mut Pane, frame: &Arc<Frame>, assets: &Arc<Assets>) -> Result<Option<String>, Error> {
        let mut notice = self.advance(pane, assets);
        let Some(size) = pane.size() else { return Ok(notice) };
        if let Gpu::Linked(link) = &mut self.gpu {
            match link.show(frame, assets, size, pane.has_focus()) {
                Ok(Shown::Presented) => return Ok(notice),
                Ok(Shown::ReadBack(read)) => {
                    return pane.show(size, |pixels| pixels.copy_from_slice(&read)).map(|()| notice);
                }
                Ok(Shown::NotNow) => {}
                Err(error) if self.mode == RendererMode::Gpu => return Err(error.into()),
                Err(error) => notice = Some(self.fall_back(&error)),
            }
        }
        self.soft.draw(frame, assets)?;
        pane.show(size, |pixels| _ = self.soft.upscale_into(size, pixels))?;
        Ok(notice)
    }

    /// Takes the next step toward a GPU, without waiting.
    fn advance(&mut self, pane: &Pane, assets: &Arc<Assets>) -> Option<String> {
        let link = |adapter| Gpu::Linked(Box::new(Link::start(adapter, pane.inlay(), assets.clone())));
        match (&self.gpu, self.mode) {
            (Gpu::Unasked, RendererMode::Soft) => self.gpu = Gpu::Off,
            (Gpu::Unasked, RendererMode::Gpu) => self.gpu = link(None),
            (Gpu::Unasked, mode) => {
                let ((sender, receiver), present) = (mpsc::channel(), pane.has_inlays());
                thread::spawn(move || sender.send(choose(mode == RendererMode::PreferGpu, present)).ok());
                self.gpu = Gpu::Choosing(receiver);
            }
            (Gpu::Choosing(receiver), mode) => match receiver.try_recv() {
                Ok(Choice::Gpu(adapter)) => {
                    log::note(format_args!("drawing on {adapter}"));
                    self.gpu = link(Some(adapter));
                }
                Ok(Choice::AfterCrash(adapter)) => {
                    log::say(format_args!(
                        "note: the last run crashed while {adapter} was drawing, so this one uses software"
                    ));
                    (self.mode, self.gpu) = (RendererMode::Soft, Gpu::Off);
                    return Some("The last run crashed on the GPU. Drawing in software.".into());
                }
                Ok(Choice::Software) | Err(TryRecvError::Disconnected) => {
                    (self.mode, self.gpu) = (RendererMode::Soft, Gpu::Off);
                    return (mode == RendererMode::PreferGpu).then(|| "No GPU works. Drawing in software.".into());
                }
                Err(TryRecvError::Empty) => {}
            },
            (Gpu::Linked(_) | Gpu::Off, _) => {}
        }
        None
    }

    fn fall_back(&mut self, error: &DrawError) -> String {
        log::say(format_args!("warning: {error}; drawing in software from here on"));
        (self.mode, self.gpu) = (RendererMode::Soft, Gpu::Off);
        match error {
            DrawError::TooLarge(_) => "The scene is too large for the GPU. Drawing in software.".into(),
            DrawError::Device(_) => "The GPU stopped working. Drawing in software.".into(),
        }
    }
}
