//! A sprite sheet: every frame laid out on a grid by its pivot, or one clip playing.

use wobble_content::sheet::LoadedSheet;
use wobble_core::asset::Assets;
use wobble_core::math::{Aabb, Fixed, Quat, Vec3};
use wobble_core::model::{Sheet, SheetFrame, find_clip};
use wobble_core::picture::{Facing, Shot, Sprite};

pub struct ShownSheet {
    sheet: Sheet,
    /// What all of its sprites share.
    style: Sprite,
    /// The box around any frame whose pivot is at the origin.
    cell: Aabb,
    /// A clip, and its tick at the shot's tick 0.
    playback: Option<(usize, u64)>,
}

impl ShownSheet {
    pub fn new(LoadedSheet { sheet, texture, .. }: LoadedSheet, assets: &mut Assets) -> Self {
        let texture = assets.textures.add(texture);
        let mut style = Sprite { sheet: Some(texture), facing: Facing::World(Quat::IDENTITY), ..Sprite::default() };
        style.pixels_per_unit = sheet.pixels_per_unit.unwrap_or(style.pixels_per_unit);
        let corners = sheet.frames.iter().flat_map(|SheetFrame { rect, pivot, .. }| {
            let corner = |x: u16, y: u16| {
                Vec3::new(Fixed::int(x.into()) - pivot[0], pivot[1] - Fixed::int(y.into()), Fixed::ZERO)
            };
            [corner(0, 0), corner(rect.width, rect.height)].map(|corner| corner / style.pixels_per_unit)
        });
        Self { cell: Aabb::around(corners), sheet, style, playback: None }
    }

    pub fn bounds(&self) -> Aabb {
        let places = (0..self.sheet.frames.len())
            .filter(|&index| index == 0 || self.playback.is_none())
            .map(|index| self.place(index));
        Aabb::around(places.flat_map(|place| [place + self.cell.min, place + self.cell.max]))
    }

    pub fn clips(&self) -> Vec<String> {
        self.sheet.clips.iter().map(|clip| clip.name.clone()).collect()
    }

    pub fn play(&mut self, clip: Option<&str>, time: Fixed) -> Result<(), String> {
        let names = self.sheet.clips.iter().map(|clip| clip.name.as_str());
        let clip = clip.map(|name| find_clip(names, name)).transpose()?.or((!self.sheet.clips.is_empty()).then_some(0));
        self.playback = clip.map(|clip| (clip, (time * 60).round().max(0) as u64));
        Ok(())
    }

    pub fn show(&self, shot: &mut Shot) {
        let sprite =
            |frame: &SheetFrame, position| Sprite { rect: frame.rect, pivot: frame.pivot, position, ..self.style };
        match self.playback {
            Some((clip, start)) => {
                let frame = self.sheet.frame_at(clip, start.saturating_add(shot.tick));
                shot.sprites.extend(frame.map(|frame| sprite(frame, Vec3::ZERO)));
            }
            None => shot
                .sprites
                .extend(self.sheet.frames.iter().enumerate().map(|(index, frame)| sprite(frame, self.place(index)))),
        }
    }

    /// Where a frame's pivot is, on a grid that is about as wide as a 4:3 picture.
    fn place(&self, index: usize) -> Vec3 {
        let pitch = (self.cell.max - self.cell.min) * Fixed::ratio(17, 16);
        let columns =
            (self.sheet.frames.len() as i64 * 4 * pitch.y.wide() / (3 * pitch.x.wide()).max(1)).isqrt() as i32 + 1;
        Vec3::new(pitch.x * (index as i32 % columns), -pitch.y * (index as i32 / columns), Fixed::ZERO)
    }
}
