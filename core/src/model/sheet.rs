use serde::{Deserialize, Serialize};

use super::find_clip;
use crate::math::Fixed;
use crate::picture::Rect;

/// The table of a sprite sheet: where its frames are, and the clips that play them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    /// The frames, in the file's order.
    pub frames: Vec<SheetFrame>,
    /// The clips, in the file's order.
    pub clips: Vec<SheetClip>,
    /// Texels in a metre, if the file says.
    pub pixels_per_unit: Option<Fixed>,
}

/// One picture of a [`Sheet`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetFrame {
    /// Its name.
    pub name: String,
    /// Its texels.
    pub rect: Rect,
    /// Texels right and down from the rectangle's top-left corner to the pivot. Trimming is already allowed for.
    pub pivot: [Fixed; 2],
}

/// A named run of frames.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetClip {
    /// Its name.
    pub name: String,
    /// Each step's index into [`Sheet::frames`], and the millisecond of the clip at which the step ends.
    pub steps: Vec<(u32, u32)>,
    /// Whether it starts again at its end, or holds its last frame.
    pub looping: bool,
}

impl Sheet {
    /// The index of the frame with this name, with or without an extension such as `.png`.
    pub fn frame_named(&self, name: &str) -> Option<usize> {
        let stem_is_name = |frame: &SheetFrame| frame.name.rsplit_once('.').is_some_and(|(stem, _)| stem == name);
        self.frames.iter().position(|frame| frame.name == name).or_else(|| self.frames.iter().position(stem_is_name))
    }

    /// The index of a clip, as [`find_clip`] finds it.
    pub fn clip_named(&self, name: &str) -> Option<usize> {
        find_clip(self.clips.iter().map(|clip| clip.name.as_str()), name).ok()
    }

    /// The frame that a clip shows `ticks` after its start, at 60 ticks a second.
    pub fn frame_at(&self, clip: usize, ticks: u64) -> Option<&SheetFrame> {
        let clip = self.clips.get(clip)?;
        let (time, length) = (u128::from(ticks) * 1000 / 60, u128::from(clip.milliseconds().max(1)));
        let time = if clip.looping { time % length } else { time.min(length - 1) } as u32;
        let &(frame, _) = clip.steps.get(clip.steps.partition_point(|&(_, end)| end <= time))?;
        self.frames.get(frame as usize)
    }
}

impl SheetClip {
    /// A clip from the index and the milliseconds of each frame. A frame lasts at least one.
    pub fn new(name: String, frames: impl IntoIterator<Item = (u32, u32)>, looping: bool) -> Self {
        let mut end = 0_u32;
        let steps = frames.into_iter().map(|(frame, milliseconds)| {
            end = end.saturating_add(milliseconds.max(1));
            (frame, end)
        });
        Self { name, steps: steps.collect(), looping }
    }

    /// Its length.
    pub fn milliseconds(&self) -> u32 {
        self.steps.last().map_or(0, |&(_, end)| end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_last_their_own_time_and_clips_loop_or_hold() {
        let frames = ["a.png", "b.png"].map(|name| SheetFrame { name: name.into(), ..SheetFrame::default() }).into();
        let clips = [true, false].map(|looping| SheetClip::new("Walk".into(), [(1, 50), (0, 100)], looping)).into();
        let sheet = Sheet { frames, clips, pixels_per_unit: None };
        let shown = |clip| (0..11).map(|tick| &sheet.frame_at(clip, tick).unwrap().name[..1]).collect::<String>();
        assert_eq!([shown(0), shown(1)], ["bbbaaaaaabb", "bbbaaaaaaaa"]);
        assert_eq!(
            (sheet.frame_named("b"), sheet.clip_named("walk"), sheet.frame_at(2, u64::MAX)),
            (Some(1), Some(0), None)
        );
    }
}
