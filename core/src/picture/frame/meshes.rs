//! Turns an instance into a draw and the items of it that are in view.

use super::cull::{ALL_PLANES, Frustum, Sighting};
use super::draw::matrix;
use super::view::View;
use super::{ColourMode, Draw, FogRamp, Frame, Item, Order, Shading, Skinning, Style, three};
use crate::asset::cluster::Content;
use crate::asset::{Assets, Define, Material, Mesh, Shade};
use crate::math::{Aabb, Affine, Fixed};
use crate::picture::{Blend, Inputs, Instance, Lighting, Shot};

/// What every item of one instance shares.
struct Walk<'a> {
    mesh: &'a Mesh,
    /// Culls each box; `None` for a posed mesh, whose boxes no longer hold its clusters.
    frustum: Option<&'a Frustum<'a>>,
    halvings: u32,
    shading: Shading,
    blended: bool,
}

impl Frame {
    pub(super) fn add_instance(
        &mut self,
        view: &View,
        shot: &Shot,
        assets: &Assets,
        instance: &Instance,
    ) -> Option<()> {
        let mesh = assets.meshes.get(instance.mesh).filter(|mesh| mesh.triangle_count() > 0)?;
        let material = assets.materials.get(instance.material)?;
        let has = |define| material.defines.has(define);
        let joints = shot.joints.get(instance.joints.start as usize..instance.joints.end as usize);
        let joints = joints.filter(|joints| !joints.is_empty() && mesh.is_skinned() && has(Define::Skinning));
        let bounds = joints.map_or(Some(mesh.bounds()), |joints| posed_bounds(mesh, joints))?;
        let far = view.fog.end().filter(|_| !has(Define::NoFog));
        if material.bindings.is_empty() && view.misses(&instance.transform, &bounds, far) {
            return None;
        }

        let inputs = assets.semantics.inputs(shot, instance, material);
        let placement = view.place(&inputs, &bounds)?;
        let halvings = placement.halvings;
        let fog = match halvings {
            _ if has(Define::NoFog) => FogRamp::default(),
            0 => view.fog,
            _ => FogRamp::new(shot.fog, halvings),
        };
        let near = (view.near >> halvings).max(1);
        let frustum = Frustum { placement: &placement, near: near.into(), far: fog.end() };
        let whole = frustum.sight(bounds.centre(), bounds.half_size(), ALL_PLANES)?;

        let lit = !has(Define::Unlit);
        let lamps = self.lamps_reaching(if lit { self.all_lamps() } else { 0 }, whole.centre, whole.reach, halvings);
        let style = self.add_style(instance, material, &inputs, assets);
        let Style { shading, blend, .. } = self.styles[style as usize];
        let frustum = joints.is_none().then_some(&frustum);
        self.add_branch(&Walk { mesh, frustum, halvings, shading, blended: blend != Blend::Opaque }, 0, whole, lamps);

        let ambient = if lit { Shade::from(inputs.ambient) } else { Shade::BLACK };
        let (colour_mode, probe) = match instance.lighting {
            Lighting::Probe(probe) if lit => (ColourMode::Painted, probe),
            _ => (ColourMode::Baked, Shade::BLACK),
        };
        let skinning = joints.map(|joints| self.add_joints(mesh, joints));
        self.draws.push(Draw {
            mesh: Some(instance.mesh),
            style,
            to_clip: placement.matrix(),
            halvings,
            near,
            fog,
            mirrored: placement.mirrors(),
            colour_mode,
            ambient: three(|i| u16::from(ambient.0[i]) + u16::from(probe.0[i])),
            tint: inputs.tint,
            to_normal: if lamps != 0 || shading == Shading::PerPixel {
                placement.normal_matrix(view)
            } else {
                [[0; 3]; 3]
            },
            skinning,
        });
        Some(())
    }

    /// Adds the clusters under one branch of the tree, which is in view, for the draw that comes next.
    fn add_branch(&mut self, walk: &Walk, index: usize, sighting: Sighting, lamps: u32) {
        match walk.mesh.tree[index].content {
            Content::Fork { second } => {
                for child in [index + 1, second as usize] {
                    let branch = &walk.mesh.tree[child];
                    match walk.frustum.map(|frustum| frustum.sight(branch.centre, branch.half_size, sighting.planes)) {
                        None => self.add_branch(walk, child, sighting, lamps),
                        Some(Some(inner)) => {
                            let lamps = self.lamps_reaching(lamps, inner.centre, inner.reach, walk.halvings);
                            self.add_branch(walk, child, inner, lamps);
                        }
                        Some(None) => {}
                    }
                }
            }
            Content::Leaf(cluster) => {
                let w = sighting.centre[2] << walk.halvings;
                let item = Item {
                    draw: self.draws.len() as u32,
                    cluster,
                    planes: sighting.planes,
                    lamps,
                    centre: sighting.centre.map(|at| at as i32),
                    half_size: sighting.half_size.to_bits(),
                };
                self.add_item(item, if walk.blended { Order::Blended(w) } else { Order::Solid(walk.shading, w) });
            }
        }
    }

    /// The index of the instance's style, which those of one material share unless semantics tell them apart.
    fn add_style(&mut self, instance: &Instance, material: &Material, inputs: &Inputs, assets: &Assets) -> u32 {
        let slots = &mut self.scratch.styles;
        slots.resize(slots.len().max(instance.material.index() + 1), super::NO_STYLE);
        let slot = &mut slots[instance.material.index()];
        if *slot == super::NO_STYLE || !material.bindings.is_empty() {
            let style = Style::bound(material, inputs, assets);
            if self.styles.get(*slot as usize) != Some(&style) {
                *slot = self.styles.len() as u32;
                self.styles.push(style);
            }
        }
        *slot
    }

    fn add_joints(&mut self, mesh: &Mesh, joints: &[Affine]) -> Skinning {
        let first = self.joints.len();
        self.joints.extend(padded(joints).take(mesh.joint_bounds.len()).map(matrix));
        let factors = self.joints[first..].as_flattened().iter().flat_map(|row| &row[..3]);
        let bits = factors.fold(1, |all, factor| all | factor.unsigned_abs()).ilog2();
        Skinning { first_joint: first as u32, normal_shift: bits.saturating_sub(10) }
    }
}

/// `joints`, and then joints that move nothing.
fn padded(joints: &[Affine]) -> impl Iterator<Item = &Affine> {
    joints.iter().chain(std::iter::repeat(&Affine::IDENTITY))
}

/// A box around the posed mesh, or `None` if the pose takes it near the end of the number range.
fn posed_bounds(mesh: &Mesh, joints: &[Affine]) -> Option<Aabb> {
    const LIMIT: i64 = 16000 << 32;
    let mut bounds = Aabb::EMPTY;
    for (part, joint) in mesh.joint_bounds.iter().zip(padded(joints)).filter(|(part, _)| !part.is_empty()) {
        let farthest = part.min.zip(part.max, |min, max| min.abs().max(max.abs()));
        let fits = |i: usize| {
            joint.linear.rows[i].map(Fixed::abs).dot_wide(farthest) < LIMIT - (joint.translation[i].wide().abs() << 16)
        };
        if !(0..3).all(fits) {
            return None;
        }
        bounds = bounds.union(&part.transformed(joint));
    }
    Some(bounds.grown(Fixed::from_bits(16)))
}
