//! Skeletons, and the joints and weights of vertices.

use wobble_core::model::Skin;

use super::accessor::Accessor;
use super::document::Document;
use super::matrix::Matrix;
use super::primitive::Primitive;
use super::tree::{Tree, unit_for};
use crate::Result;
use crate::fit::{Fit, REACH};
use crate::surface::{magnitude, sub};

/// The most skins in a model.
const MAX_SKINS: usize = 4096;

/// A skin of the file.
pub struct Skeleton {
    index: usize,
    /// Each joint's index in the tree, and its inverse bind matrix.
    joints: Vec<(usize, Matrix)>,
    /// From the mesh's space to the scene's at rest, going by the first joint.
    pub world: Matrix,
}

impl Skeleton {
    /// The skin `index`, which `user` refers to. Marks its joints in `tree`.
    pub fn new(document: &Document, user: &str, index: usize, tree: &mut Tree) -> Result<Self> {
        let (skin, place) = (document.item(user, "skins", &document.root.skins, index)?, format!("skins[{index}]"));
        let binds = skin.inverse_bind_matrices.map(|binds| Accessor::<16>::new(document, &place, binds)).transpose()?;
        let mut joints = Vec::new();
        for (number, &node) in skin.joints.iter().enumerate() {
            let branch =
                tree.find(node).ok_or_else(|| document.error(&place, format!("nodes[{node}] is not in the scene")))?;
            tree.branches[branch].is_joint = true;
            let bind = binds.as_ref().map(|binds| binds.get(number)).transpose()?;
            joints.push((branch, bind.map_or(Matrix::IDENTITY, Matrix::from_columns)));
        }
        let (first, bind) = joints.first().ok_or_else(|| document.error(&place, "it has no joints"))?;
        Ok(Self { index, world: tree.branches[*first].world.after(bind), joints })
    }

    /// The space for its meshes, in which the joints' matrices have a scale near 1.
    pub fn space(&self, fit: &Fit) -> Fit {
        let is_far = *fit != Fit::NONE && magnitude(sub(self.world.origin, fit.origin)) * fit.scale > REACH;
        let origin = self.world.source_of(fit.origin).filter(|_| is_far).unwrap_or_default();
        Fit { origin, scale: unit_for(magnitude(self.world.lengths()) * fit.scale) }
    }

    /// Whether one draw holds all of its joints, so that every mesh can share them.
    pub fn is_small(&self) -> bool {
        self.joints.len() <= Skin::MAX_JOINTS
    }

    pub fn palette(&self) -> Palette {
        let used = if self.is_small() { (0..self.joints.len()).collect() } else { Vec::new() };
        Palette { skin: self.index, count: self.joints.len(), used }
    }

    /// Adds the joints in `palette` to `skins` as a new skin, and returns its index.
    pub fn add_to(
        &self,
        skins: &mut Vec<Skin>,
        document: &Document,
        tree: &Tree,
        space: &Fit,
        palette: &Palette,
    ) -> Result<u32> {
        let fail = |problem: String| document.error(format_args!("skins[{}]", self.index), problem);
        if skins.len() >= MAX_SKINS {
            return Err(fail(format!("there are more skins than the limit of {MAX_SKINS}")));
        }
        let joints = palette.used.iter().map(|&joint| {
            let (branch, bind) = &self.joints[joint];
            let bind = bind.between(space, &tree.branches[*branch].space);
            Ok((*branch as u32, bind.ok_or_else(|| fail(format!("the bind matrix of joint {joint} is out of range")))?))
        });
        skins.push(Skin { joints: joints.collect::<Result<_>>()? });
        Ok(skins.len() as u32 - 1)
    }
}

/// The joints of a skin that one mesh draws with.
pub struct Palette {
    skin: usize,
    count: usize,
    used: Vec<usize>,
}

impl Palette {
    fn slot(&mut self, document: &Document, joint: usize) -> Result<u8> {
        let fail = |problem: String| document.error(format_args!("skins[{}]", self.skin), problem);
        if joint >= self.count {
            return Err(fail(format!("a vertex names joint {joint}, and there are {}", self.count)));
        }
        let known = if self.used.get(joint) == Some(&joint) {
            Some(joint)
        } else {
            self.used.iter().position(|&used| used == joint)
        };
        let slot = known.unwrap_or(self.used.len());
        self.used.extend(known.is_none().then_some(joint));
        u8::try_from(slot).map_err(|_| fail(format!("one mesh uses more than {} joints; split it", Skin::MAX_JOINTS)))
    }
}

/// The joints and weights of a primitive, in sets of four.
pub struct Influences<'a>(Vec<[Accessor<'a, 4>; 2]>);

impl<'a> Influences<'a> {
    pub fn of(primitive: &Primitive<'a>) -> Result<Option<Self>> {
        let mut sets = Vec::new();
        for set in 0..2 {
            let joints = primitive.attribute(&format!("JOINTS_{set}"))?;
            sets.extend(joints.zip(primitive.attribute(&format!("WEIGHTS_{set}"))?).map(<[_; 2]>::from));
        }
        Ok((!sets.is_empty()).then_some(Self(sets)))
    }

    /// The four strongest joints of a vertex, and the shares of the last three out of 256.
    pub fn strongest(&self, document: &Document, vertex: usize, palette: &mut Palette) -> Result<([u8; 4], [u8; 3])> {
        let mut pairs = [(0.0, 0); 8];
        for (pairs, [joints, weights]) in pairs.as_chunks_mut::<4>().0.iter_mut().zip(&self.0) {
            let (joints, weights) = (joints.get(vertex)?, weights.get(vertex)?);
            *pairs = std::array::from_fn(|at| (weights[at].max(0.0), joints[at] as usize));
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        if pairs[4].0 > 0.0 {
            document.warn("some vertices have more than four joints; the strongest four move them");
        }
        let total: f64 = pairs[..4].iter().map(|pair| pair.0).sum();
        let weights = [1, 2, 3].map(|at| (pairs[at].0 / total * 256.0 + 0.5) as u8);
        let mut joints = [palette.slot(document, pairs[0].1)?; 4];
        for at in (1..4).filter(|at| weights[at - 1] > 0) {
            joints[at] = palette.slot(document, pairs[at].1)?;
        }
        Ok((joints, weights))
    }
}
