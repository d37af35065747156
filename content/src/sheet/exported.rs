//! The JSON that Aseprite and TexturePacker export, with its frames in a table or a list.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer};
use wobble_core::asset::Texture;
use wobble_core::model::{Sheet, SheetClip, SheetFrame};
use wobble_core::picture::Rect;

use super::{MAX_STEPS, MIDDLE, Reader, USUAL_MILLISECONDS, texels};
use crate::parsing::{self, Ordered};
use crate::{Error, Result};

#[derive(Deserialize)]
struct File {
    frames: Ordered<Frame>,
    #[serde(default)]
    animations: Ordered<Vec<String>>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    filename: Option<String>,
    frame: Area,
    #[serde(default)]
    rotated: bool,
    #[serde(default)]
    sprite_source_size: Point,
    source_size: Option<Size>,
    pivot: Option<Point>,
    anchor: Option<Point>,
    duration: Option<u32>,
}

#[derive(Deserialize)]
struct Area {
    #[serde(deserialize_with = "whole")]
    x: u16,
    #[serde(deserialize_with = "whole")]
    y: u16,
    #[serde(deserialize_with = "whole")]
    w: u16,
    #[serde(deserialize_with = "whole")]
    h: u16,
}

/// A count of texels, which scripts may write as `16.0`.
fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<u16, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let problem = || serde::de::Error::custom(format_args!("{number} is not a whole number of texels from 0 up"));
    Some(number as u16).filter(|&whole| f64::from(whole) == number).ok_or_else(problem)
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: f64,
    h: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<Tag>,
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: Direction,
    /// Aseprite writes this number as text.
    repeat: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Deserialize)]
struct Slice {
    keys: Vec<SliceKey>,
}

/// A slice from one frame on.
#[derive(Deserialize)]
struct SliceKey {
    frame: usize,
    bounds: Point,
    pivot: Option<Point>,
}

pub fn read(reader: &mut Reader) -> Result<(Sheet, Texture)> {
    let file: File = parsing::json(&reader.label, &reader.files.read_text(reader.path)?)?;
    let slice =
        file.meta.slices.iter().map(|slice| &slice.keys[..]).find(|keys| keys.iter().any(|key| key.pivot.is_some()));
    let frames = file.frames.0.iter().enumerate().map(|(index, (name, frame))| {
        let key = slice.and_then(|keys| keys.get(keys.partition_point(|key| key.frame <= index).saturating_sub(1)));
        frame.baked(name, key)
    });
    let frames: Vec<_> = frames.collect();
    let picture = reader.picture(file.meta.image.as_deref())?;
    let texture = reader.checked(picture, &frames)?;

    let timed = |index: u32| (index, file.frames.0[index as usize].1.duration.unwrap_or(USUAL_MILLISECONDS));
    let (mut clips, mut room) = (Vec::new(), MAX_STEPS);
    for tag in &file.meta.frame_tags {
        let steps = tag.steps(frames.len(), room);
        let (steps, looping) =
            steps.map_err(|problem| Error::new(&reader.label, format!("the tag `{}` {problem}", tag.name)))?;
        room -= steps.len();
        clips.push(SheetClip::new(tag.name.clone(), steps.into_iter().map(timed), looping));
    }
    let by_name: FxHashMap<_, _> = frames.iter().map(|frame| &frame.name).zip(0..).collect();
    for (name, names) in &file.animations.0 {
        match names
            .iter()
            .map(|name| by_name.get(name).copied().ok_or(name))
            .collect::<std::result::Result<Vec<u32>, _>>()
        {
            Ok(steps) => clips.push(SheetClip::new(name.clone(), steps.into_iter().map(timed), true)),
            Err(foreign) => {
                let problem =
                    format!("the animation `{name}` was left out, since its frame `{foreign}` is not in this sheet");
                reader.warnings.push(Error::new(&reader.label, problem));
            }
        }
    }
    if clips.is_empty() && frames.len() > 1 && file.frames.0[0].1.duration.is_some() {
        clips.push(SheetClip::new("all".into(), (0..frames.len() as u32).map(timed), true));
    }
    Ok((Sheet { frames, clips, pixels_per_unit: None }, texture))
}

impl Frame {
    fn baked(&self, key: &str, slice: Option<&SliceKey>) -> SheetFrame {
        let Area { x, y, w, h } = self.frame;
        let whole = self.source_size.unwrap_or(Size { w: w.into(), h: h.into() });
        let share = self.pivot.or(self.anchor).map_or(MIDDLE, |point| [point.x, point.y]);
        let sliced = slice.and_then(|key| key.pivot.map(|pivot| [key.bounds.x + pivot.x, key.bounds.y + pivot.y]));
        // The pivot belongs to the untrimmed frame, so that trimmed frames of unequal size do not jump about.
        let [across, down] = sliced.unwrap_or([share[0] * whole.w, share[1] * whole.h]);
        SheetFrame {
            name: self.filename.as_deref().unwrap_or(key).to_owned(),
            rect: Rect { turned: self.rotated, ..Rect::new(x, y, w, h) },
            pivot: texels([across - self.sprite_source_size.x, down - self.sprite_source_size.y]),
        }
    }
}

impl Tag {
    /// The frames that it plays, and whether it loops. A repeat counts passes, and each way of a ping-pong is one.
    fn steps(&self, frames: usize, room: usize) -> std::result::Result<(Vec<u32>, bool), String> {
        if self.from > self.to || self.to as usize >= frames {
            return Err(format!("runs from frame {} to {}, and there are {frames}", self.from, self.to));
        }
        let repeat = self.repeat.as_ref().and_then(|value| value.as_u64().or_else(|| value.as_str()?.parse().ok()));
        let repeat = repeat.filter(|&repeat| repeat > 0);
        let bounces = matches!(self.direction, Direction::Pingpong | Direction::PingpongReverse) && self.from < self.to;
        let passes = repeat.unwrap_or(if bounces { 2 } else { 1 });
        if passes.saturating_mul(u64::from(self.to - self.from) + 1) > room as u64 {
            return Err(format!("takes the clips past the limit of {MAX_STEPS} steps"));
        }
        let mut pass: Vec<_> = (self.from..=self.to).collect();
        if matches!(self.direction, Direction::Reverse | Direction::PingpongReverse) {
            pass.reverse();
        }
        let mut steps = pass.clone();
        for _ in 1..passes {
            if bounces {
                pass.reverse();
            }
            steps.extend(&pass[usize::from(bounces)..]);
        }
        if bounces && repeat.is_none() {
            steps.pop();
        }
        Ok((steps, repeat.is_none()))
    }
}
