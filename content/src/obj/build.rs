//! The faces of an OBJ file to indexed geometry.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wobble_core::asset::{Direction, Geometry, Shade, Vertex};
use wobble_core::math::Fixed;
use wobble_core::model::Part;

use super::mtl::Look;
use super::parse::{ABSENT, Corner, Face, Obj, UNSAID};
use super::polygon::Cutter;
use crate::import::Fit;
use crate::surface::{Triple, add, add_tangents, area_normal, direction, shade};
use crate::{Error, Result};

/// How many earlier vertices at one position are searched for an equal one. Missing it only costs a copy.
const SEARCH: usize = 8;
/// A colour channel above this means that the file counts to 255.
const BRIGHTEST: f32 = 8.0;

/// One geometry and part for each material, or two where only some of its faces have vertex colours.
pub fn build(label: &str, obj: &Obj, looks: &[Look], fit: &Fit) -> Result<(Vec<Arc<Geometry>>, Vec<Part>)> {
    let kind = |face: &Face| (face.material, is_coloured(obj, face));
    let mut faces: Vec<_> = obj.faces.iter().map(|face| (kind(face), face)).collect();
    faces.sort_by_key(|&(kind, _)| kind);
    let in_bytes = obj.colours.iter().flatten().flatten().any(|&channel| channel > BRIGHTEST);
    let mut builder = Builder {
        obj,
        fit,
        white: if in_bytes { 255.0 } else { 1.0 },
        smooth: smooth_normals(obj),
        latest: vec![0; obj.positions.len()],
        earlier: vec![0],
    };
    let (mut geometry, mut parts) = (Vec::new(), Vec::new());
    for run in faces.chunk_by(|a, b| a.0 == b.0) {
        let (material, baked) = run[0].0;
        parts.push(Part { geometry: geometry.len() as u32, material, baked, ..Part::default() });
        let faces = run.iter().map(|&(_, face)| face);
        geometry.push(Arc::new(builder.geometry(label, faces, &looks[material as usize])?));
    }
    Ok((geometry, parts))
}

fn is_coloured(obj: &Obj, face: &Face) -> bool {
    obj.corners(face).iter().any(|corner| obj.colours.get(corner[0] as usize).is_some_and(Option::is_some))
}

/// Faces are flat until the file says otherwise, but those that share colours at their corners share normals too.
fn is_smooth(obj: &Obj, face: &Face) -> bool {
    if face.group == UNSAID { is_coloured(obj, face) } else { face.group != 0 }
}

fn gather(obj: &Obj, face: &Face, points: &mut Vec<Triple>) {
    points.clear();
    points.extend(obj.corners(face).iter().map(|corner| obj.positions[corner[0] as usize]));
}

/// By position and smoothing group, the sum of the normals of the smooth faces that lack their own.
fn smooth_normals(obj: &Obj) -> FxHashMap<(u32, u32), Triple> {
    let (mut sums, mut points) = (FxHashMap::<_, Triple>::default(), Vec::new());
    let lacks_normals = |face: &Face| obj.corners(face).iter().any(|corner| corner[2] == ABSENT);
    for face in obj.faces.iter().filter(|face| lacks_normals(face) && is_smooth(obj, face)) {
        gather(obj, face, &mut points);
        let normal = area_normal(&points);
        for corner in obj.corners(face) {
            let sum = sums.entry((corner[0], face.group)).or_default();
            *sum = add(*sum, normal);
        }
    }
    sums
}

struct Builder<'a> {
    obj: &'a Obj,
    fit: &'a Fit,
    white: f64,
    smooth: FxHashMap<(u32, u32), Triple>,
    /// For each position, the last vertex made from it. Vertices count from 1, through all the geometries.
    latest: Vec<u32>,
    /// For each vertex, the one made from its position before it.
    earlier: Vec<u32>,
}

impl Builder<'_> {
    fn geometry<'f>(&mut self, label: &str, faces: impl Iterator<Item = &'f Face>, look: &Look) -> Result<Geometry> {
        let (mut geometry, mut cutter) = (Geometry::default(), Cutter::default());
        let (mut points, mut indices) = (Vec::new(), Vec::new());
        for face in faces {
            gather(self.obj, face, &mut points);
            let normal = area_normal(&points);
            let flat = direction(normal);
            let smooth = is_smooth(self.obj, face);
            indices.clear();
            for &corner in self.obj.corners(face) {
                let given = self.obj.normals.get(corner[2] as usize).copied();
                let shared = || self.smooth.get(&(corner[0], face.group)).map(|&sum| direction(sum));
                let normal = given.or_else(|| smooth.then(shared).flatten());
                let normal = normal.filter(|&normal| normal != Direction::default()).unwrap_or(flat);
                let vertex = self.vertex(corner, normal, look);
                let vertex = vertex.map_err(|problem| Error::new(label, problem).at_line(face.line as usize))?;
                indices.push(self.share(&mut geometry.vertices, corner[0], vertex));
            }
            let triangles = cutter.cut(&points, normal).iter();
            geometry.triangles.extend(triangles.map(|triangle| triangle.map(|corner| indices[corner as usize])));
        }
        geometry.vertices.shrink_to_fit();
        // A game may lay a normal map on it later.
        if !self.obj.uvs.is_empty() {
            add_tangents(&mut geometry);
        }
        Ok(geometry)
    }

    #[inline]
    fn vertex(&self, [position, uv, _]: Corner, normal: Direction, look: &Look) -> std::result::Result<Vertex, String> {
        let outside = |what, index: u32| format!("{what} {} lies outside the range of -32768 to 32767", index + 1);
        let colour = self.obj.colours.get(position as usize).copied().flatten();
        let mapped = self.obj.uvs.get(uv as usize).map_or([0.0; 2], |uv| {
            // OBJ counts V up from the bottom of the image.
            [uv[0] * look.scale[0] + look.offset[0], 1.0 - (uv[1] * look.scale[1] + look.offset[1])]
        });
        let [Some(u), Some(v)] = mapped.map(Fixed::from_f64) else { return Err(outside("texture coordinate", uv)) };
        Ok(Vertex {
            position: self
                .fit
                .point(self.obj.positions[position as usize])
                .ok_or_else(|| outside("vertex", position))?,
            uv: [u, v],
            shade: colour.map_or(Shade::NEUTRAL, |colour| shade(colour.map(|c| f64::from(c) / self.white))),
            normal,
            ..Vertex::default()
        })
    }

    /// The index of `vertex` in `vertices`, which gain it if it is new.
    #[inline]
    fn share(&mut self, vertices: &mut Vec<Vertex>, position: u32, vertex: Vertex) -> u32 {
        let base = (self.earlier.len() - vertices.len()) as u32;
        let latest = &mut self.latest[position as usize];
        let chain = std::iter::successors(Some(*latest), |&later| Some(self.earlier[later as usize]));
        let mut own = chain.take(SEARCH).map_while(|number| number.checked_sub(base));
        if let Some(index) = own.find(|&index| vertices[index as usize] == vertex) {
            return index;
        }
        self.earlier.push(std::mem::replace(latest, base + vertices.len() as u32));
        vertices.push(vertex);
        vertices.len() as u32 - 1
    }
}
