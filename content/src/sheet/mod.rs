//! Sprite sheets: the JSON of Aseprite and TexturePacker, rectangles written in TOML, or a plain image.

mod exported;
#[cfg(test)]
mod tests;
mod written;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wobble_core::asset::Texture;
use wobble_core::math::Fixed;
use wobble_core::model::{Sheet, SheetFrame};
use wobble_core::picture::Rect;

use crate::files::{Files, extension, file_name, stem};
use crate::{Error, Result, images};

/// The most frames in a sheet.
const MAX_FRAMES: usize = 1 << 16;
/// The most steps in all of a sheet's clips.
const MAX_STEPS: usize = 1 << 20;
/// How long a frame shows where the file does not say.
const USUAL_MILLISECONDS: u32 = 100;
/// The pivot where the file gives none, as shares of the frame's width and height.
const MIDDLE: [f64; 2] = [0.5; 2];

/// A sheet's table with its picture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadedSheet {
    /// The frames and clips.
    pub sheet: Sheet,
    /// The picture.
    pub texture: Arc<Texture>,
    /// Problems that a stand-in or an omission got around.
    pub warnings: Vec<Error>,
}

/// Reads a sheet from `.json` or `.toml`. Any other file is an image, which makes a sheet of one frame.
pub fn read(files: &dyn Files, path: &str) -> Result<LoadedSheet> {
    let mut reader = Reader { files, path, label: files.label(path), warnings: Vec::new() };
    let (sheet, texture) = match extension(path).as_str() {
        "json" => exported::read(&mut reader)?,
        "toml" => written::read(&mut reader)?,
        _ => {
            let texture = images::read(files, path)?;
            (Sheet { frames: vec![whole(path, &texture, MIDDLE)], ..Sheet::default() }, texture)
        }
    };
    Ok(LoadedSheet { sheet, texture: Arc::new(texture), warnings: reader.warnings })
}

struct Reader<'a> {
    files: &'a dyn Files,
    path: &'a str,
    label: String,
    warnings: Vec<Error>,
}

impl Reader<'_> {
    /// The image that the file names, or else the one that shares the file's name, as it does after a rename.
    fn picture(&mut self, named: Option<&str>) -> Result<Option<Texture>> {
        let twin = || images::twin(self.files, self.path);
        let found = match named {
            Some(named) => images::find(self.files, self.path, named),
            None => twin().ok_or_else(|| Error::new(&self.label, format!("`{}.png` was not found", stem(self.path)))),
        };
        let path = found.map(Some).unwrap_or_else(|missing| {
            let twin = twin();
            let instead = twin.as_ref().map_or("a stand-in".to_owned(), |twin| format!("`{}`", file_name(twin)));
            self.warnings.push(Error::new(&self.label, format!("{}; {instead} shows", missing.message)));
            twin
        });
        path.map(|path| images::read(self.files, &path)).transpose()
    }

    /// `picture` if every frame lies in it, or a stand-in that is large enough for them.
    fn checked(&self, picture: Option<Texture>, frames: &[SheetFrame]) -> Result<Texture> {
        if !(1..=MAX_FRAMES).contains(&frames.len()) {
            return Err(Error::new(
                &self.label,
                format!("a sheet has 1 to {MAX_FRAMES} frames, and this has {}", frames.len()),
            ));
        }
        let far_corner = |frame: &SheetFrame| {
            let Rect { x, y, width, height, turned } = frame.rect;
            let (across, down) = if turned { (height, width) } else { (width, height) };
            [u32::from(x) + u32::from(across), u32::from(y) + u32::from(down)]
        };
        let picture = picture.unwrap_or_else(|| {
            let [width, height] =
                [0, 1].map(|axis| frames.iter().map(|frame| far_corner(frame)[axis]).max().unwrap_or(1));
            images::chequer(width, height)
        });
        let (width, height) = (picture.width(), picture.height());
        match frames.iter().map(|frame| (frame, far_corner(frame))).find(|&(_, [x, y])| x > width || y > height) {
            None => Ok(picture),
            Some((frame, [x, y])) => {
                let problem =
                    format!("the frame `{}` reaches to {x},{y}, outside the {width}x{height} picture", frame.name);
                Err(Error::new(&self.label, problem))
            }
        }
    }
}

/// The whole of a picture as one frame.
fn whole(path: &str, texture: &Texture, pivot: [f64; 2]) -> SheetFrame {
    let rect = Rect::new(0, 0, texture.width() as u16, texture.height() as u16);
    SheetFrame { name: file_name(path).to_owned(), rect, pivot: texels(share_of(pivot, rect)) }
}

fn share_of(shares: [f64; 2], rect: Rect) -> [f64; 2] {
    [shares[0] * f64::from(rect.width), shares[1] * f64::from(rect.height)]
}

fn texels(point: [f64; 2]) -> [Fixed; 2] {
    point.map(|c| Fixed::from_f64(c.clamp(-32767.0, 32767.0)).unwrap_or_default())
}
