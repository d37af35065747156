//! glTF 2.0 and GLB files.

mod accessor;
mod animation;
mod document;
mod light;
mod material;
mod matrix;
mod primitive;
mod schema;
mod skin;
#[cfg(test)]
mod tests;
mod texture;
mod tree;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde_json::Value;
use wobble_core::model::{Model, Node, Part, Surface};

use crate::Result;
use crate::files::Files;
use crate::fit::{Bounds, Fit, grow};
use crate::import::{Facts, ImportOptions, Imported, MAX_TRIANGLES};
use crate::texture_set::TextureSet;
use document::Document;
use material::Look;
use primitive::Primitive;
use schema::Extras;
use skin::Skeleton;
use tree::{Branch, Tree};

/// Reads the default scene of the file at `path`.
pub(crate) fn read(files: &dyn Files, path: &str, options: &ImportOptions) -> Result<Imported> {
    let bytes = files.read(path)?;
    let document = Document::open(files, path, &bytes)?;
    let mut tree = Tree::new(&document)?;
    let contents = Contents::new(&document, &mut tree)?;
    let animations = animation::read(&document, &mut tree)?;
    let (facts, posed_bounds) = contents.measure(&document, &tree)?;
    let fit = Fit::choose(posed_bounds, options);
    tree.choose_spaces(fit);

    if let Some(branch) = tree
        .branches
        .iter()
        .find(|branch| branch.node.mesh.is_some() && branch.node.skin.is_none() && !branch.is_in_range(&fit))
    {
        return Err(
            document.error(format_args!("nodes[{}]", branch.index), "it lies outside the range of -32768 to 32767")
        );
    }
    let lights = light::read(&document, fit.scale)?;
    let mut builder =
        Builder { document: &document, tree: &tree, contents: &contents, options, fit, made: Made::default() };
    for branch in &tree.branches {
        let (source, place) = (branch.node, format!("nodes[{}]", branch.index));
        let (parts, skin) = builder.parts(branch)?;
        let light =
            source.extensions.punctual.as_ref().map(|used| document.item(&place, "lights", &lights, used.light));
        let camera =
            source.camera.map(|camera| document.item(&place, "cameras", &document.root.cameras, camera)).transpose()?;
        if camera.is_some_and(|camera| camera.perspective.is_none()) {
            document.warn("orthographic cameras are not supported and were left out");
        }
        builder.made.model.nodes.push(Node {
            name: source.name.clone().unwrap_or_default(),
            parent: branch.parent,
            transform: branch.transform(),
            parts,
            skin,
            light: light.transpose()?.copied(),
            camera: camera.and_then(|camera| Some(light::angle(camera.perspective.as_ref()?.yfov))),
            properties: properties(source.mesh.map(|mesh| &document.root.meshes[mesh].extras), &source.extras),
        });
    }
    if facts.triangles == 0 {
        document.warn("the scene has no triangles");
    }
    let Made { model, textures, .. } = builder.made;
    let clips = animations.into_iter().map(|animation| animation.into_clip(&tree)).collect();
    Ok(Imported {
        model: Model { clips, textures: textures.textures, ..model },
        facts,
        fit,
        images: Vec::new(),
        warnings: document.warnings(),
    })
}

/// The meshes and skins that the scene uses, by their indices in the file.
#[derive(Default)]
struct Contents<'a> {
    meshes: BTreeMap<usize, Vec<Primitive<'a>>>,
    skeletons: BTreeMap<usize, Skeleton>,
}

impl<'a> Contents<'a> {
    fn new(document: &'a Document<'a>, tree: &mut Tree) -> Result<Self> {
        let mut contents = Self::default();
        for index in 0..tree.branches.len() {
            let (node, place) = (tree.branches[index].node, format!("nodes[{}]", tree.branches[index].index));
            let Some(mesh) = node.mesh else { continue };
            if let Entry::Vacant(entry) = contents.meshes.entry(mesh) {
                entry.insert(Primitive::of_mesh(document, &place, mesh)?);
            }
            if let Some(skin) = node.skin.filter(|skin| !contents.skeletons.contains_key(skin)) {
                contents.skeletons.insert(skin, Skeleton::new(document, &place, skin, tree)?);
            }
        }
        Ok(contents)
    }

    fn primitives(&self, branch: &Branch) -> &[Primitive<'a>] {
        branch.node.mesh.map_or(&[], |mesh| &self.meshes[&mesh])
    }

    fn skeleton(&self, branch: &Branch) -> Option<&Skeleton> {
        let has_weights =
            self.primitives(branch).iter().any(|primitive| primitive.source.attributes.contains_key("WEIGHTS_0"));
        self.skeletons.get(&branch.node.skin?).filter(|_| has_weights)
    }

    /// The file's facts, which ignore skins, and the box around the meshes where their skins put them.
    fn measure(&self, document: &Document, tree: &Tree) -> Result<(Facts, Option<Bounds>)> {
        let (mut facts, mut posed) = (Facts::default(), None);
        let uses = || {
            tree.branches
                .iter()
                .flat_map(|branch| self.primitives(branch).iter().map(move |primitive| (branch, primitive)))
        };
        for (_, primitive) in uses() {
            facts.triangles = facts.triangles.saturating_add(primitive.triangle_count as u64);
            if facts.triangles > MAX_TRIANGLES {
                return Err(document
                    .error(&primitive.place, format!("there are more triangles than the limit of {MAX_TRIANGLES}")));
            }
        }
        for (branch, primitive) in uses() {
            let skinned = branch.node.skin.map(|skin| self.skeletons[&skin].world);
            for triangle in primitive.triangles() {
                for corner in primitive.corners(triangle?)? {
                    let placed = branch.world.point(corner);
                    if !placed.iter().all(|c| c.is_finite()) {
                        return Err(
                            document.error(format_args!("nodes[{}]", branch.index), "its transform is too large")
                        );
                    }
                    grow(&mut facts.bounds, placed);
                    grow(&mut posed, skinned.map_or(placed, |world| world.point(corner)));
                }
            }
        }
        Ok((facts, posed))
    }
}

struct Builder<'a> {
    document: &'a Document<'a>,
    tree: &'a Tree<'a>,
    contents: &'a Contents<'a>,
    options: &'a ImportOptions,
    fit: Fit,
    made: Made,
}

/// A node's parts and its skin.
type Drawn = (Vec<Part>, Option<u32>);

/// The model so far, and what of the file is already in it.
#[derive(Default)]
struct Made {
    model: Model,
    textures: TextureSet,
    looks: BTreeMap<Option<usize>, (u32, Look)>,
    skins: BTreeMap<Option<usize>, u32>,
    /// By mesh, skin and the bits of the space.
    meshes: BTreeMap<(usize, Option<usize>, [u64; 4]), Drawn>,
}

impl Builder<'_> {
    fn parts(&mut self, branch: &Branch) -> Result<Drawn> {
        let Some(mesh) = branch.node.mesh else { return Ok(Drawn::default()) };
        let (made, skeleton) = (&mut self.made, self.contents.skeleton(branch));
        let skinned_space = skeleton.map(|skeleton| skeleton.space(&self.fit));
        let Fit { origin: [x, y, z], scale } = branch.space;
        let key = (mesh, branch.node.skin, [x, y, z, scale].map(f64::to_bits));
        if let Some(known) = made.meshes.get(&key) {
            return Ok(known.clone());
        }
        let (mut parts, mut palette) = (Vec::new(), skeleton.map(Skeleton::palette));
        for primitive in self.contents.primitives(branch) {
            let (material, look) = match made.looks.entry(primitive.source.material) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => {
                    let read = |index| {
                        material::read(self.document, &mut made.textures, self.options, &primitive.place, index)
                    };
                    let (name, look) = primitive.source.material.map(read).transpose()?.unwrap_or_default();
                    made.model.materials.push((name, look.material.clone()));
                    entry.insert((made.model.materials.len() as u32 - 1, look))
                }
            };
            let has = |attribute: &str| primitive.source.attributes.contains_key(attribute);
            let space = skinned_space.filter(|_| has("JOINTS_0") && has("WEIGHTS_0")).unwrap_or(branch.space);
            let geometry = primitive.geometry(&space, look, palette.as_mut())?;
            parts.push(Part {
                geometry: made.model.geometry.len() as u32,
                material: *material,
                surface: if look.invisible { Surface::Clip } else { Surface::Solid },
                // A character's colours are paint, under the light of wherever it walks.
                baked: has("COLOR_0") && !geometry.skinned,
            });
            made.model.geometry.push(geometry.into());
        }
        let mut skin = made.skins.get(&branch.node.skin).copied();
        if let (None, Some(skeleton), Some(space), Some(palette)) = (skin, skeleton, skinned_space, palette) {
            let index =
                *skin.insert(skeleton.add_to(&mut made.model.skins, self.document, self.tree, &space, &palette)?);
            made.skins.extend(skeleton.is_small().then_some((branch.node.skin, index)));
        }
        Ok(made.meshes.entry(key).or_insert((parts, skin)).clone())
    }
}

/// The custom properties of a node's mesh, then its own. Text stays as it is, other values become JSON, and a table
/// becomes dotted keys.
fn properties(of_mesh: Option<&Extras>, own: &Extras) -> Vec<(String, String)> {
    fn add(list: &mut Vec<(String, String)>, key: String, value: &Value) {
        match value {
            Value::Object(table) => table.iter().for_each(|(inner, value)| add(list, format!("{key}.{inner}"), value)),
            Value::String(text) => list.push((key, text.clone())),
            Value::Null => {}
            other => list.push((key, other.to_string())),
        }
    }
    let mut list = Vec::new();
    for extras in of_mesh.into_iter().chain([own]) {
        if let Extras::Table(table) = extras {
            table
                .0
                .iter()
                .filter(|(key, _)| !key.is_empty())
                .for_each(|(key, value)| add(&mut list, key.clone(), value));
        }
    }
    list
}
