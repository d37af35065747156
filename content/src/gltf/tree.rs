//! The nodes of the scene in drawing order, and the space that each one gets.
//!
//! Exporters often scale a skeleton by 0.01 and its contents by 100. A Q16.16 matrix at that scale has ten bits left, and
//! limbs would tremble. So each node's space is scaled by a power of two that keeps its matrix near 1, and its vertices,
//! keys and children are scaled to match. The picture stays the same.

use wobble_core::math::{Quat, Transform};

use super::document::Document;
use super::matrix::{Matrix, Placement};
use super::schema;
use crate::Result;
use crate::fit::{Fit, REACH, power_of_two_below};
use crate::surface::{Triple, add, fixed, fixed_vector, magnitude, scaled, sub};

/// The most nodes in a scene.
const MAX_NODES: usize = 1 << 20;
/// Scales that are precise enough as they are.
const PLAIN_SCALES: std::ops::RangeInclusive<f64> = 0.25..=16.0;

pub struct Tree<'a> {
    /// Each after its parent.
    pub branches: Vec<Branch<'a>>,
    /// For each node of the file, its index in `branches`.
    order: Vec<Option<u32>>,
}

pub struct Branch<'a> {
    /// Its index in the file.
    pub index: usize,
    pub node: &'a schema::Node,
    pub parent: Option<u32>,
    pub placement: Placement,
    /// From its space in the file to the scene's.
    pub world: Matrix,
    /// The largest scale that it has at rest or in any clip.
    pub largest_scale: f64,
    pub is_joint: bool,
    /// From its space in the file to its space in the model.
    pub space: Fit,
    /// The `space` of its parent.
    outer: Fit,
}

impl<'a> Tree<'a> {
    pub fn new(document: &'a Document) -> Result<Self> {
        let root = &document.root;
        if root.nodes.len() > MAX_NODES {
            return Err(document.error("nodes", format!("there are more than the limit of {MAX_NODES}")));
        }
        let mut has_parent = vec![false; root.nodes.len()];
        for (index, node) in root.nodes.iter().enumerate() {
            for &child in &node.children {
                document.item(format_args!("nodes[{index}].children"), "nodes", &root.nodes, child)?;
                has_parent[child] = true;
            }
        }
        let tops = match root.scenes.len() {
            0 => (0..root.nodes.len()).filter(|&index| !has_parent[index]).collect(),
            _ => document.item("scene", "scenes", &root.scenes, root.scene)?.nodes.clone(),
        };
        if root.scenes.len() > 1 {
            document.warn(format!("only the default scene is read, of {} scenes", root.scenes.len()));
        }
        let mut tree = Self { branches: Vec::new(), order: vec![None; root.nodes.len()] };
        let mut waiting: Vec<(usize, Option<u32>)> = tops.into_iter().rev().map(|index| (index, None)).collect();
        while let Some((index, parent)) = waiting.pop() {
            let node = document.item("scenes", "nodes", &root.nodes, index)?;
            let own = tree.branches.len() as u32;
            if tree.order[index].replace(own).is_some() {
                return Err(
                    document.error(format_args!("nodes[{index}]"), "it has two parents, or is its own ancestor")
                );
            }
            let placement = Placement::of(node);
            let world = parent
                .map_or(Matrix::IDENTITY, |parent| tree.branches[parent as usize].world)
                .after(&placement.to_matrix());
            let (largest_scale, space) = (magnitude(placement.scale), Fit::NONE);
            tree.branches.push(Branch {
                index,
                node,
                parent,
                placement,
                world,
                largest_scale,
                is_joint: false,
                space,
                outer: space,
            });
            waiting.extend(node.children.iter().rev().map(|&child| (child, Some(own))));
        }
        Ok(tree)
    }

    /// The index in `branches` of a node of the file, if it is in the scene.
    pub fn find(&self, node: usize) -> Option<usize> {
        Some((*self.order.get(node)?)? as usize)
    }

    /// Gives each node its space, under a scene whose own is `fit`.
    pub fn choose_spaces(&mut self, fit: Fit) {
        let mut scales = Vec::with_capacity(self.branches.len());
        for index in 0..self.branches.len() {
            let parent = self.branches[index].parent.map(|parent| parent as usize);
            let (outer, outer_scale) =
                parent.map_or((fit, fit.scale), |parent| (self.branches[parent].space, scales[parent]));
            let branch = &mut self.branches[index];
            let scale =
                Some(outer_scale * branch.largest_scale).filter(|scale| scale.is_normal()).unwrap_or(outer_scale);
            scales.push(scale);
            branch.outer = outer;
            let holds_vertices = branch.node.mesh.is_some() || !branch.node.children.is_empty() || branch.is_joint;
            // A bare marker keeps its scale, which a game may read as a size.
            if holds_vertices || branch.node.camera.is_some() || branch.node.extensions.punctual.is_some() {
                branch.space.scale = unit_for(scale);
            }
            if holds_vertices && magnitude(sub(branch.world.origin, fit.origin)) * fit.scale > REACH && fit != Fit::NONE
            {
                branch.space.origin = branch.world.source_of(fit.origin).unwrap_or_default();
            }
        }
    }
}

impl Branch<'_> {
    /// Its place in its parent, at rest.
    pub fn transform(&self) -> Transform {
        let [x, y, z, w] = self.placement.rotation;
        Transform {
            position: fixed_vector(self.position(self.placement.position)),
            rotation: Quat { vector: fixed_vector([x, y, z]), scalar: fixed(w) },
            scale: fixed_vector(scaled(self.placement.scale, self.scale_factor())),
        }
    }

    /// Whether Q16.16 holds its origin in a scene whose space is `fit`.
    pub fn is_in_range(&self, fit: &Fit) -> bool {
        fit.point(self.world.point(self.space.origin)).is_some()
    }

    /// What a translation of the file becomes.
    pub fn position(&self, translation: Triple) -> Triple {
        let shift =
            if self.space.origin == [0.0; 3] { [0.0; 3] } else { self.placement.to_matrix().vector(self.space.origin) };
        scaled(sub(add(translation, shift), self.outer.origin), self.position_factor())
    }

    /// The factor on a change of translation.
    pub fn position_factor(&self) -> f64 {
        self.outer.scale
    }

    /// The factor on a scale.
    pub fn scale_factor(&self) -> f64 {
        self.outer.scale / self.space.scale
    }
}

/// The power of two to take out of a matrix whose scale is `scale`.
pub fn unit_for(scale: f64) -> f64 {
    if PLAIN_SCALES.contains(&scale) || !scale.is_normal() { 1.0 } else { power_of_two_below(scale) }
}
