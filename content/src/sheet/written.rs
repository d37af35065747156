//! A sheet whose rectangles are written by hand, in TOML.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use serde::Deserialize;
use toml::Spanned;
use wobble_core::asset::Texture;
use wobble_core::math::Fixed;
use wobble_core::model::{Sheet, SheetClip, SheetFrame};
use wobble_core::names;
use wobble_core::picture::Rect;

use super::{MAX_FRAMES, MIDDLE, Reader, USUAL_MILLISECONDS, share_of, texels, whole};
use crate::{Error, Result, images, parsing};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    image: Option<String>,
    pixels_per_unit: Option<Spanned<Fixed>>,
    pivot: Option<[Fixed; 2]>,
    grid: Option<Grid>,
    frames: Vec<Frame>,
    clips: BTreeMap<String, Clip>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Grid {
    size: [NonZeroU16; 2],
    #[serde(default)]
    margin: u16,
    #[serde(default)]
    spacing: u16,
    count: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Frame {
    name: Option<String>,
    rect: [u16; 4],
    pivot: Option<[Fixed; 2]>,
    pivot_texels: Option<[Fixed; 2]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Clip {
    frames: Spanned<Vec<Step>>,
    milliseconds: Option<Times>,
    #[serde(alias = "loop")]
    looping: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a frame's name, or its number from 0")]
enum Step {
    Number(u32),
    Name(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a whole number, or a list with one for each frame")]
enum Times {
    All(u32),
    Each(Vec<u32>),
}

pub fn read(reader: &mut Reader) -> Result<(Sheet, Texture)> {
    let text = reader.files.read_text(reader.path)?;
    let file: File = parsing::toml(&reader.label, &text)?;
    let mut picture = reader.picture(file.image.as_deref())?;
    let fail = |offset, problem: String| Error::new(&reader.label, problem).at_offset(&text, offset);
    if let Some(given) = file.pixels_per_unit.as_ref().filter(|given| *given.get_ref() <= Fixed::ZERO) {
        return Err(fail(given.span().start, "pixels_per_unit must be above 0".into()));
    }
    let shares = |pivot: Option<[Fixed; 2]>| pivot.or(file.pivot).map_or(MIDDLE, |pivot| pivot.map(Fixed::to_f64));
    let mut frames = Vec::new();
    if let Some(grid) = &file.grid {
        let size = picture.as_ref().map_or([Texture::MAX_SIDE / 4; 2], |picture| [picture.width(), picture.height()]);
        let frame = |(index, rect): (usize, Rect)| SheetFrame {
            name: index.to_string(),
            rect,
            pivot: texels(share_of(shares(None), rect)),
        };
        frames
            .extend(grid.cells(size).take(grid.count.unwrap_or(usize::MAX).min(MAX_FRAMES + 1)).enumerate().map(frame));
    } else if file.frames.is_empty() {
        frames.push(whole(reader.path, picture.get_or_insert_with(images::stand_in), shares(None)));
    }
    for frame in &file.frames {
        let [x, y, width, height] = frame.rect;
        let rect = Rect::new(x, y, width, height);
        let pivot = frame.pivot_texels.unwrap_or(texels(share_of(shares(frame.pivot), rect)));
        frames.push(SheetFrame { name: frame.name.clone().unwrap_or(frames.len().to_string()), rect, pivot });
    }
    let texture = reader.checked(picture, &frames)?;

    let by_name: BTreeMap<_, u32> = frames.iter().map(|frame| frame.name.as_str()).zip(0..).collect();
    let clips = file.clips.iter().map(|(name, clip)| {
        let steps = clip.steps(&by_name, frames.len()).map_err(|problem| fail(clip.frames.span().start, problem))?;
        Ok(SheetClip::new(name.clone(), steps, clip.looping.unwrap_or(true)))
    });
    let clips = clips.collect::<Result<_>>()?;
    Ok((Sheet { frames, clips, pixels_per_unit: file.pixels_per_unit.map(Spanned::into_inner) }, texture))
}

impl Grid {
    /// The whole cells in a picture, in rows from the top left.
    fn cells(&self, picture: [u32; 2]) -> impl Iterator<Item = Rect> {
        let size = self.size.map(NonZeroU16::get);
        let starts = move |axis: usize| {
            let end = (picture[axis] as u16 + 1).saturating_sub(size[axis]);
            (self.margin..end).step_by(usize::from(size[axis]) + usize::from(self.spacing))
        };
        starts(1).flat_map(move |y| starts(0).map(move |x| Rect::new(x, y, size[0], size[1])))
    }
}

impl Clip {
    fn steps(&self, by_name: &BTreeMap<&str, u32>, count: usize) -> std::result::Result<Vec<(u32, u32)>, String> {
        let steps = self.frames.get_ref();
        let times = match &self.milliseconds {
            _ if steps.is_empty() => return Err("a clip needs at least one frame".into()),
            Some(Times::Each(times)) if times.len() == steps.len() => times.clone(),
            Some(Times::Each(times)) => {
                return Err(format!("there are {} frames and {} times", steps.len(), times.len()));
            }
            Some(Times::All(time)) => vec![*time; steps.len()],
            None => vec![USUAL_MILLISECONDS; steps.len()],
        };
        let index = |step: &Step| match step {
            &Step::Number(index) if (index as usize) < count => Ok(index),
            Step::Number(index) => Err(format!("there is no frame {index}: the {count} frames count from 0")),
            Step::Name(name) => by_name
                .get(name.as_str())
                .copied()
                .ok_or_else(|| names::unknown("frame", name, by_name.keys().copied())),
        };
        steps.iter().zip(times).map(|(step, time)| Ok((index(step)?, time))).collect()
    }
}
