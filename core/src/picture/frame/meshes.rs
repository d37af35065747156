//! Turns an instance into a draw and the items of it that are in view.

use super::cull::{ALL_PLANES, Frustum, Sighting};
use super::draw::matrix;
use super::placement::Placement;
use super::view::View;
use super::{ColourMode, Draw, FogRamp, Frame, Item, Order, Shading, Skinning, Style, three};
use crate::asset::cluster::{Branch, Content};
use crate::asset::influence::Influences;
use crate::asset::{Assets, Define, Material, Mesh, Shade};
use crate::math::{Affine, Vec3};
use crate::picture::{Blend, Inputs, Instance, Lighting, Shot};

/// What every item of one instance shares.
struct Walk<'a> {
    mesh: &'a Mesh,
    frustum: &'a Frustum<'a>,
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
        let pose =
            mesh.influences.as_ref().zip(joints).filter(|(_, joints)| !joints.is_empty() && has(Define::Skinning));
        let bounds = match pose {
            Some((Influences { whole, .. }, joints)) => whole.fits(joints).then(|| whole.posed(joints))?,
            None => mesh.bounds(),
        };
        let far = view.fog.end().filter(|_| !has(Define::NoFog));
        if material.bindings.is_empty() && view.misses(&instance.transform, &bounds, far) {
            return None;
        }

        let mut inputs = Inputs::new(shot, instance, material);
        assets.semantics.provide(shot, instance, material, &mut inputs);
        // Moving it out of the option would copy it.
        let placement = &Placement::new(view, &inputs, &bounds);
        let placement = placement.as_ref()?;
        let halvings = placement.halvings;
        let fog = match halvings {
            _ if has(Define::NoFog) => FogRamp::default(),
            0 => view.fog,
            _ => FogRamp::new(shot.fog, halvings),
        };
        let near = (view.near >> halvings).max(1);
        let frustum = Frustum { to_clip: &placement.to_clip, near: near.into(), far: fog.end() };
        let whole = frustum.sight(bounds.centre(), bounds.half_size(), ALL_PLANES)?;

        let lit = !has(Define::Unlit);
        let lamps = self.lamps_reaching(if lit { self.all_lamps() } else { 0 }, whole.centre, whole.reach, halvings);
        let style = self.add_style(instance, material, &inputs, assets);
        let Style { shading, blend, .. } = self.styles[style as usize];
        let walk = Walk { mesh, frustum: &frustum, halvings, shading, blended: blend != Blend::Opaque };
        match pose {
            // The tree's boxes do not hold a posed mesh.
            Some((influences, joints)) => {
                for (cluster, influence) in &influences.clusters {
                    let posed = influence.posed(joints);
                    self.add_box(
                        &walk,
                        [posed.centre(), posed.half_size()],
                        Content::Leaf(*cluster),
                        0,
                        whole.planes,
                        lamps,
                    );
                }
            }
            None => self.add_branch(&walk, mesh.tree[0].content, 0, whole, lamps),
        }

        let ambient = if lit { Shade::from(inputs.ambient) } else { Shade::BLACK };
        let (colour_mode, probe) = match instance.lighting {
            Lighting::Probe(probe) if lit => (ColourMode::Painted, probe),
            _ => (ColourMode::Baked, Shade::BLACK),
        };
        let skinning = pose.map(|(influences, joints)| self.add_joints(joints, influences.whole.joint_count()));
        self.draws.push(Draw {
            mesh: Some(instance.mesh),
            style,
            to_clip: placement.to_clip.matrix(),
            halvings,
            near,
            fog,
            mirrored: placement.to_clip.mirrors(),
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

    /// Adds what is in a box, given by its centre and half its size, if it is in view.
    fn add_box(
        &mut self,
        walk: &Walk,
        [centre, half]: [Vec3; 2],
        content: Content,
        index: usize,
        planes: u8,
        lamps: u32,
    ) {
        if let Some(sighting) = walk.frustum.sight(centre, half, planes) {
            let lamps = self.lamps_reaching(lamps, sighting.centre, sighting.reach, walk.halvings);
            self.add_branch(walk, content, index, sighting, lamps);
        }
    }

    /// Adds the clusters in `content`, which is in view and at `index` in the tree, for the draw that comes next.
    #[inline(always)]
    fn add_branch(&mut self, walk: &Walk, content: Content, index: usize, sighting: Sighting, lamps: u32) {
        match content {
            Content::Fork { second } => {
                for child in [index + 1, second as usize] {
                    let Branch { centre, half_size, content } = walk.mesh.tree[child];
                    self.add_box(walk, [centre, half_size], content, child, sighting.planes, lamps);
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
        if slots.len() <= instance.material.index() {
            slots.resize(instance.material.index() + 1, super::NO_STYLE);
        }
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

    /// Adds `count` joints: `joints`, and then ones that move nothing.
    fn add_joints(&mut self, joints: &[Affine], count: usize) -> Skinning {
        let first = self.joints.len();
        self.joints.extend(joints.iter().chain(std::iter::repeat(&Affine::IDENTITY)).take(count).map(matrix));
        let factors = self.joints[first..].as_flattened().iter().flat_map(|row| &row[..3]);
        let bits = factors.fold(1, |all, factor| all | factor.unsigned_abs()).ilog2();
        Skinning { first_joint: first as u32, normal_shift: bits.saturating_sub(10) }
    }
}
