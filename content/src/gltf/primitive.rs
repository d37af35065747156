//! A mesh's primitives to geometry.

use rustc_hash::FxHashMap;
use wobble_core::asset::{Define, Direction, Geometry, Vertex};
use wobble_core::math::Fixed;

use super::accessor::Accessor;
use super::document::Document;
use super::material::Look;
use super::schema;
use super::skin::Influences;
use crate::Result;
use crate::import::Fit;
use crate::surface::{Triple, add_tangents, area_normal, direction, scaled, shade, to_srgb};

const STRIP: u32 = 5;
const FAN: u32 = 6;

/// A primitive that has triangles.
pub struct Primitive<'a> {
    document: &'a Document<'a>,
    pub source: &'a schema::Primitive,
    pub place: String,
    positions: Accessor<'a, 3>,
    indices: Option<Accessor<'a, 1>>,
    pub triangle_count: usize,
}

impl<'a> Primitive<'a> {
    /// Those of the mesh `index`, which `user` refers to.
    pub fn of_mesh(document: &'a Document<'a>, user: &str, index: usize) -> Result<Vec<Self>> {
        let mut primitives = Vec::new();
        for (number, source) in
            document.item(user, "meshes", &document.root.meshes, index)?.primitives.iter().enumerate()
        {
            let place = format!("meshes[{index}].primitives[{number}]");
            let Some(&positions) = source.attributes.get("POSITION") else { continue };
            let positions = Accessor::new(document, &place, positions)?;
            let indices = source.indices.map(|indices| Accessor::new(document, &place, indices)).transpose()?;
            let corners = indices.as_ref().map_or(positions.count, |indices| indices.count);
            let triangle_count = match source.mode.unwrap_or(4) {
                0..4 => {
                    document.warn("lines and points are not drawn");
                    0
                }
                4 if corners % 3 == 0 => corners / 3,
                4 => return Err(document.error(place, format!("{corners} corners do not make whole triangles"))),
                STRIP | FAN => corners.saturating_sub(2),
                mode => return Err(document.error(place, format!("the mode {mode} is unknown"))),
            };
            if !source.targets.is_empty() {
                document.warn("morph targets (shape keys) are not drawn; the base shape shows");
            }
            if triangle_count > 0 {
                primitives.push(Self { document, source, place, positions, indices, triangle_count });
            }
        }
        Ok(primitives)
    }

    /// The indices of each triangle's vertices.
    pub fn triangles(&self) -> impl Iterator<Item = Result<[usize; 3]>> {
        let index = |corner| -> Result<_> {
            let Some(indices) = &self.indices else { return Ok(corner) };
            let (index, count) = (indices.get(corner)?[0] as usize, self.positions.count);
            if index < count {
                Ok(index)
            } else {
                Err(indices.error(format!("the index {index} is past the {count} vertices")))
            }
        };
        (0..self.triangle_count).map(move |at| {
            let [a, b, c] = match self.source.mode {
                Some(STRIP) => [at, at + 1 + at % 2, at + 2 - at % 2],
                Some(FAN) => [at + 1, at + 2, 0],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            Ok([index(a)?, index(b)?, index(c)?])
        })
    }

    pub fn corners(&self, [a, b, c]: [usize; 3]) -> Result<[Triple; 3]> {
        Ok([self.positions.get(a)?, self.positions.get(b)?, self.positions.get(c)?])
    }

    pub fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Accessor<'a, N>>> {
        let open = |&index| Accessor::new(self.document, format_args!("{}.attributes.{name}", self.place), index);
        self.source.attributes.get(name).map(open).transpose()
    }

    /// Its geometry in `space`. `joints` numbers the skin's joints for the draw, if there is a skin.
    pub fn geometry(
        &self,
        space: &Fit,
        look: &Look,
        mut joints: Option<&mut super::skin::Palette>,
    ) -> Result<Geometry> {
        let influences = Influences::of(self)?.filter(|_| joints.is_some());
        let (normals, colours) = (self.attribute::<3>("NORMAL")?, self.attribute::<4>("COLOR_0")?);
        let uvs = self.attribute::<2>(&format!("TEXCOORD_{}", look.mapping.set))?;
        let tangents = self.attribute::<4>("TANGENT")?.filter(|_| normals.is_some());
        let mut vertex = |index: usize, flat: Direction| -> Result<Vertex> {
            let outside = |what| {
                self.document.error(&self.place, format!("{what} {index} lies outside the range of -32768 to 32767"))
            };
            let position = space.point(self.positions.get(index)?).ok_or_else(|| outside("vertex"))?;
            let mut vertex = Vertex { position, normal: flat, ..Vertex::default() };
            if let Some(normals) = &normals {
                vertex.normal = direction(normals.get(index)?);
            }
            if let Some(uvs) = &uvs {
                let [u, v] = look.mapping.apply(uvs.get(index)?).map(Fixed::from_f64);
                vertex.uv = u.zip(v).ok_or_else(|| outside("the UV of vertex"))?.into();
            }
            if let Some(colours) = &colours {
                let [r, g, b, alpha] = colours.get(index)?;
                let share = if look.material.defines.has(Define::Additive) { alpha } else { 1.0 };
                vertex.shade = shade(scaled([r, g, b].map(to_srgb), share));
            }
            if let Some(tangents) = &tangents {
                let [x, y, z, side] = tangents.get(index)?;
                (vertex.tangent, vertex.mirrored) = (direction([x, y, z]), side < 0.0);
            }
            if let (Some(influences), Some(joints)) = (&influences, joints.as_deref_mut()) {
                (vertex.joints, vertex.weights) = influences.strongest(self.document, index, joints)?;
            }
            Ok(vertex)
        };
        let mut geometry = Geometry { skinned: influences.is_some(), ..Geometry::default() };
        let mut made = FxHashMap::default();
        for triangle in self.triangles() {
            let triangle = triangle?;
            // The format asks for flat faces where there are no normals.
            let flat =
                if normals.is_none() { direction(area_normal(&self.corners(triangle)?)) } else { Direction::default() };
            let mut corners = [0; 3];
            for (corner, index) in corners.iter_mut().zip(triangle) {
                *corner = *made.entry((index as u32, flat)).or_insert(geometry.vertices.len() as u32);
                if *corner as usize == geometry.vertices.len() {
                    geometry.vertices.push(vertex(index, flat)?);
                }
            }
            geometry.triangles.push(corners);
        }
        // A game may lay a normal map on it later.
        if uvs.is_some() && tangents.is_none() {
            add_tangents(&mut geometry);
        }
        Ok(geometry)
    }
}
