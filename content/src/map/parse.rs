//! The text of a `.map` file: entities, their keys and their brushes, as written.

use crate::level::Point;
use crate::{Error, Result};

/// The most sides that a brush may have.
const MAX_SIDES: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct Entity<'a> {
    pub line: usize,
    pub keys: Vec<(String, String)>,
    pub brushes: Vec<Brush<'a>>,
}

#[derive(Debug)]
pub(super) struct Brush<'a> {
    pub line: usize,
    pub sides: Vec<Side<'a>>,
}

/// One plane of a brush, in the map's units and axes.
#[derive(Debug)]
pub(super) struct Side<'a> {
    pub line: usize,
    /// Clockwise from outside.
    pub points: [Point; 3],
    pub texture: &'a str,
    /// The directions of U and V, in the Valve 220 format.
    pub axes: Option<[Point; 2]>,
    pub offset: [f64; 2],
    pub rotation: f64,
    pub scale: [f64; 2],
    /// Quake 2's content and surface flags.
    pub contents: u32,
    pub flags: u32,
}

/// Reads the entities of `text`, which is the file `file`.
pub(super) fn parse<'a>(text: &'a str, file: &'a str) -> Result<Vec<Entity<'a>>> {
    let mut reader = Reader { rest: text, line: 1, file };
    let mut entities = Vec::new();
    while reader.peek().is_some() {
        entities.push(reader.entity()?);
    }
    if entities.is_empty() {
        Err(Error::new(file, "the map has no entities, not even a worldspawn"))
    } else {
        Ok(entities)
    }
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
    file: &'a str,
}

impl<'a> Reader<'a> {
    fn entity(&mut self) -> Result<Entity<'a>> {
        self.expect('{', "`{` to begin an entity")?;
        let mut entity = Entity { line: self.line, ..Entity::default() };
        while !self.take('}') {
            if self.take('{') {
                entity.brushes.push(self.brush()?);
            } else if self.peek() == Some('"') {
                let (line, key) = (self.line, self.quoted()?);
                if self.peek() != Some('"') || self.line != line {
                    return Err(self.error(format!("the key `{key}` needs a value in quotes")).at_line(line));
                }
                entity.keys.push((key.replace("\\\"", "\""), self.quoted()?.replace("\\\"", "\"")));
            } else {
                let wanted = format!("a key, a brush or `}}` to end the entity of line {}", entity.line);
                return Err(self.unexpected(&wanted));
            }
        }
        Ok(entity)
    }

    fn brush(&mut self) -> Result<Brush<'a>> {
        let mut brush = Brush { line: self.line, sides: Vec::new() };
        while !self.take('}') {
            if self.rest.starts_with("patchDef") || self.rest.starts_with("brushDef") {
                return Err(self.error("Quake 3 patches and brush primitives are not read; use plain brushes"));
            }
            if brush.sides.len() == MAX_SIDES {
                return Err(self.error(format!("a brush may have at most {MAX_SIDES} faces")));
            }
            brush.sides.push(self.side()?);
        }
        Ok(brush)
    }

    fn side(&mut self) -> Result<Side<'a>> {
        let line = self.line;
        let points = [self.point()?, self.point()?, self.point()?];
        let texture = if self.peek() == Some('"') { self.quoted()? } else { self.word(&[]) };
        let (axes, offset) = if self.peek() == Some('[') {
            let (u, v) = (self.axis()?, self.axis()?);
            (Some([u.0, v.0]), [u.1, v.1])
        } else {
            (None, self.numbers()?)
        };
        let [rotation, across, down] = self.numbers()?;
        // Quake 2 adds contents, flags and a value; Daikatana, a colour after those.
        let mut extras = [0; 6];
        for extra in &mut extras {
            if self.peek().is_some_and(|next| next.is_ascii_digit() || next == '-') {
                *extra = self.number()? as i64 as u32;
            }
        }
        let [contents, flags, ..] = extras;
        Ok(Side { line, points, texture, axes, offset, rotation, scale: [across, down], contents, flags })
    }

    fn point(&mut self) -> Result<Point> {
        self.expect('(', "`(` to begin a point of a face")?;
        let point = Point(self.numbers()?);
        self.expect(')', "`)` after three numbers")?;
        Ok(point)
    }

    fn axis(&mut self) -> Result<(Point, f64)> {
        self.expect('[', "`[` to begin a texture axis")?;
        let axis = (Point(self.numbers()?), self.number()?);
        self.expect(']', "`]` after four numbers")?;
        Ok(axis)
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    fn number(&mut self) -> Result<f64> {
        self.peek();
        let before = self.rest;
        self.word(&['(', ')', ']', '}', '/']).parse().ok().filter(|number: &f64| number.abs() < 1e12).ok_or_else(|| {
            self.rest = before;
            self.unexpected("a number")
        })
    }

    /// The text up to the next space or one of `stops`.
    fn word(&mut self, stops: &[char]) -> &'a str {
        let end = self.rest.find(|next: char| next.is_whitespace() || stops.contains(&next));
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        word
    }

    /// The text between quotes. `\"` does not close it, unless it ends the line, as a Windows folder's name may.
    fn quoted(&mut self) -> Result<&'a str> {
        let text = &self.rest[1..];
        for (at, found) in text.match_indices(['"', '\n', '\r']) {
            if found != "\"" {
                break;
            }
            let (inside, after) = (&text[..at], &text[at + 1..]);
            if !inside.ends_with('\\') || after.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']) {
                self.rest = after;
                return Ok(inside);
            }
        }
        Err(self.error("a quote is not closed on this line"))
    }

    /// The next character after any spaces and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            let next = self.rest.chars().next()?;
            let length = if next.is_whitespace() || next == '\0' || next == '\u{1a}' {
                self.line += usize::from(next == '\n' || next == '\r' && !self.rest.starts_with("\r\n"));
                next.len_utf8()
            } else if self.rest.starts_with("//") || next == ';' {
                self.rest.find(['\n', '\r']).unwrap_or(self.rest.len())
            } else {
                return Some(next);
            };
            self.rest = &self.rest[length..];
        }
    }

    fn take(&mut self, mark: char) -> bool {
        let found = self.peek() == Some(mark);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn expect(&mut self, mark: char, wanted: &str) -> Result<()> {
        if self.take(mark) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    fn unexpected(&mut self, wanted: &str) -> Error {
        match self.word(&[]).chars().take(40).collect::<String>() {
            found if found.is_empty() => self.error(format!("the file ends where it needs {wanted}")),
            found => self.error(format!("expected {wanted}, found `{}`", found.escape_debug())),
        }
    }

    fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.file, message).at_line(self.line)
    }
}
