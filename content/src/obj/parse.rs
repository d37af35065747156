//! The statements of an OBJ file to lists of numbers.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::words::{Problem, Words, quoted, statements};
use crate::fit::{Bounds, grow};
use crate::import::MAX_TRIANGLES;
use crate::surface::Triple;
use crate::{Error, Result};

/// The most corners of one face. Cutting a concave one takes time by their square.
const MAX_CORNERS: usize = 1 << 14;
/// The most materials that faces use.
const MAX_MATERIALS: usize = 1 << 16;
/// The index of a UV or normal that a corner does not have.
pub const ABSENT: u32 = u32::MAX;
/// The smoothing group of a face before any `s` statement.
pub const UNSAID: u32 = u32::MAX;
/// The three lists that a corner indexes.
const LISTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

/// The indices, from 0, of a position, a UV and a normal.
pub type Corner = [u32; 3];

#[derive(Clone, Copy, Default)]
pub struct Face {
    first: u32,
    count: u32,
    pub line: u32,
    pub material: u32,
    /// The smoothing group; 0 is flat.
    pub group: u32,
}

#[derive(Default)]
pub struct Obj {
    pub positions: Vec<Triple>,
    /// By position, up to the last one that has a colour.
    pub colours: Vec<Option<[f32; 3]>>,
    pub uvs: Vec<[f64; 2]>,
    pub normals: Vec<wobble_core::asset::Direction>,
    corners: Vec<Corner>,
    pub faces: Vec<Face>,
    pub triangles: u64,
    /// The names of the materials that faces use, each with the line that first names it.
    pub materials: Vec<(String, usize)>,
    /// What follows each `mtllib`, with its line.
    pub libraries: Vec<(String, usize)>,
    pub warnings: Vec<Error>,
    /// Positions with a garbled number, which only matters if a face uses them.
    garbled: BTreeMap<u32, Error>,
}

pub fn parse(label: &str, text: &str) -> Result<Obj> {
    let mut obj = Obj::default();
    let mut next = Face { group: UNSAID, ..Face::default() };
    let mut material = Some((String::new(), 0));
    let mut material_indices = FxHashMap::default();
    let mut skipped = BTreeMap::new();
    statements(label, text, |line, keyword, mut words| {
        let mut numbers = [0.0; 3];
        match keyword {
            "v" | "V" => obj.position(label, line, words)?,
            "vt" | "VT" => {
                words.numbers(1, &mut numbers[..2])?;
                obj.uvs.push([numbers[0], numbers[1]]);
            }
            "vn" | "VN" => {
                words.numbers(3, &mut numbers)?;
                obj.normals.push(crate::surface::direction(numbers));
            }
            "f" | "F" | "fo" => {
                if let Some(named) = material.take() {
                    next.material = *material_indices.entry(named.0.clone()).or_insert_with(|| {
                        obj.materials.push(named);
                        obj.materials.len() as u32 - 1
                    });
                    if obj.materials.len() > MAX_MATERIALS {
                        return Err(format!("there are more materials than the limit of {MAX_MATERIALS}"));
                    }
                }
                obj.face(Face { line: line as u32, ..next }, words)?;
            }
            _ => match keyword.to_ascii_lowercase().as_str() {
                "usemtl" => material = Some((words.name().to_owned(), line)),
                "mtllib" => obj.libraries.push((words.name().to_owned(), line)),
                "s" => next.group = words.next().map_or(0, |group| group.parse().unwrap_or((group == "on").into())),
                // The last is the end-of-file mark of DOS.
                "o" | "g" | "mg" | "vp" | "usemap" | "maplib" | "lod" | "bevel" | "\x1a" => {}
                "l" | "p" => _ = skipped.entry("lines and points are not drawn").or_insert(line),
                "curv" | "curv2" | "surf" | "cstype" | "deg" | "parm" | "trim" | "hole" | "end" => {
                    skipped.entry("curves and free-form surfaces are not drawn; export a mesh").or_insert(line);
                }
                word if word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') => {
                    skipped.entry("a statement that is not part of OBJ was skipped").or_insert(line);
                }
                _ => return Err(format!("{} is not an OBJ statement", quoted(keyword))),
            },
        }
        Ok(())
    })?;
    obj.warnings.extend(skipped.into_iter().map(|(message, line)| Error::new(label, message).at_line(line)));
    if obj.faces.is_empty() {
        let line = obj.warnings.first().and_then(|warning| warning.line).unwrap_or(text.lines().count().max(1));
        let cause = obj.warnings.first().map_or("it is cut short, or it is no mesh", |warning| &warning.message);
        return Err(Error::new(label, format!("the file has no faces: {cause}")).at_line(line));
    }
    Ok(obj)
}

impl Obj {
    #[inline]
    pub fn corners(&self, face: &Face) -> &[Corner] {
        &self.corners[face.first as usize..][..face.count as usize]
    }

    /// Checks every index, which may point past its own line, and returns the box around the faces.
    pub fn check(&mut self, label: &str) -> Result<Option<Bounds>> {
        let counts = self.counts();
        let mut bounds = None;
        for face in &self.faces {
            for corner in self.corners(face) {
                if let Some(list) = (0..3).find(|&list| corner[list] != ABSENT && corner[list] as usize >= counts[list])
                {
                    let message =
                        format!("{} {} does not exist: the file has {}", LISTS[list], corner[list] + 1, counts[list]);
                    return Err(Error::new(label, message).at_line(face.line as usize));
                }
                if let Some(error) = self.garbled.get(&corner[0]) {
                    return Err(error.clone());
                }
                grow(&mut bounds, self.positions[corner[0] as usize]);
            }
        }
        if let Some((_, error)) = self.garbled.pop_first() {
            self.warnings.push(Error { message: format!("{}, but no face uses this vertex", error.message), ..error });
        }
        Ok(bounds)
    }

    fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    /// `x y z`, then a weight that only curves use, or `r g b` and perhaps an alpha.
    #[inline]
    fn position(&mut self, label: &str, line: usize, mut words: Words) -> std::result::Result<(), Problem> {
        let mut numbers = [0.0; 6];
        match words.numbers(3, &mut numbers) {
            Ok(5) => return Err("a vertex has 3 numbers, 4 with a weight or 6 with a colour, and this has 5".into()),
            Ok(6) => {
                self.colours.resize(self.positions.len(), None);
                self.colours.push(Some([3, 4, 5].map(|channel| numbers[channel] as f32)));
            }
            Ok(_) => {}
            Err(problem) => {
                // Such as `3.1+e2`, which other readers take for 3.1.
                if self.garbled.len() >= 1000 || !words.any(|word| word.contains("+e") || word.contains("-e")) {
                    return Err(problem);
                }
                self.garbled.insert(self.positions.len() as u32, Error::new(label, problem).at_line(line));
            }
        }
        self.positions.push([numbers[0], numbers[1], numbers[2]]);
        Ok(())
    }

    #[inline]
    fn face(&mut self, face: Face, words: Words) -> std::result::Result<(), Problem> {
        let (first, counts) = (self.corners.len(), self.counts());
        for word in words.take(MAX_CORNERS + 1) {
            self.corners
                .push(corner(word, counts).map_err(|problem| format!("the corner {} {problem}", quoted(word)))?);
        }
        let count = self.corners.len() - first;
        if !(3..=MAX_CORNERS).contains(&count) {
            return Err(format!("a face has 3 to {MAX_CORNERS} corners, and this has {}", words.count()));
        }
        self.triangles += count as u64 - 2;
        if self.triangles > MAX_TRIANGLES {
            return Err(format!("there are more triangles than the limit of {MAX_TRIANGLES}"));
        }
        self.faces.push(Face { first: first as u32, count: count as u32, ..face });
        Ok(())
    }
}

/// `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative index counts back from the `counts` read so far.
#[inline]
fn corner(word: &str, counts: [usize; 3]) -> std::result::Result<Corner, &'static str> {
    const FORM: &str = "is not of the form v, v/vt, v//vn or v/vt/vn";
    let mut corner = [ABSENT; 3];
    for (list, field) in word.as_bytes().split(|&byte| byte == b'/').enumerate() {
        let (negative, digits) = match field {
            _ if list > 2 => return Err(FORM),
            [] if list > 0 => continue,
            [sign @ (b'-' | b'+'), digits @ ..] => (*sign == b'-', digits),
            digits => (false, digits),
        };
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(FORM);
        }
        let number = digits.iter().fold(0, |number: u64, digit| (number * 10 + u64::from(digit - b'0')).min(1 << 31));
        corner[list] = match number {
            0 => return Err("has the index 0, and indices count from 1"),
            0x8000_0000 => return Err("has an index that is too large"),
            _ if negative => {
                (counts[list] as u64).checked_sub(number).ok_or("counts back past the start of the file")?
            }
            _ => number - 1,
        } as u32;
    }
    Ok(corner)
}
