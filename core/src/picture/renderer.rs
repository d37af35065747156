use super::{Frame, Image, Letterbox};
use crate::asset::Assets;

/// Why a renderer gave no picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawError {
    /// The device, its driver or its surface failed. The renderer is of no further use.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// The frame needs more than the device has.
    #[error("the scene is too large for the graphics device: {0}")]
    TooLarge(String),
}

/// Something that turns frames into pixels. Every one gives the same bits, as `docs/pipeline.md` defines them.
pub trait Renderer {
    /// Draws `frame`, which was built from `assets`. A GPU may still be at work when this returns.
    fn draw(&mut self, frame: &Frame, assets: &Assets) -> Result<(), DrawError>;

    /// Waits until everything drawn so far is done.
    fn finish(&mut self) -> Result<(), DrawError>;

    /// The last frame's colours.
    fn image(&mut self) -> Result<Image, DrawError>;

    /// The last frame's 24-bit depths, in rows from the top: larger is nearer, and 0 is the background.
    fn depths(&mut self) -> Result<Vec<u32>, DrawError>;

    /// The last frame as a window of `window` pixels shows it: `0x00RRGGBB` in rows from the top. See [`Letterbox`].
    fn upscale(&mut self, window: [u32; 2], pixels: &mut Vec<u32>) -> Result<Letterbox, DrawError>;
}
