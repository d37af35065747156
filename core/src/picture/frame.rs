use super::{Shot, Size};
use crate::asset::Assets;

/// One picture as plain data, culled and in drawing order.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The picture's size.
    pub size: Size,
}

impl Frame {
    /// The frame for `shot`.
    pub fn new(shot: &Shot, assets: &Assets) -> Self {
        let mut frame = Self::default();
        frame.build(shot, assets);
        frame
    }

    /// Makes this the frame for `shot`, reusing its memory.
    pub fn build(&mut self, shot: &Shot, _assets: &Assets) {
        self.size = shot.size;
    }
}
