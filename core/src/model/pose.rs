use serde::{Deserialize, Serialize};

use super::{Model, Playback};
use crate::asset::Vertex;
use crate::math::{Affine, Fixed, Transform, Vec3};

/// A skeleton.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skin {
    /// For each joint, its node and the map from the mesh's space to that node's when they were bound.
    pub joints: Vec<(u32, Affine)>,
}

impl Skin {
    /// The most joints in a skin, and so in a draw.
    pub const MAX_JOINTS: usize = 256;

    /// For each joint, the map from the mesh's space to the model's, given that of each node.
    pub fn posed<'a>(&'a self, nodes: &'a [Affine]) -> impl Iterator<Item = Affine> + 'a {
        self.joints.iter().map(|&(node, bind)| nodes.get(node as usize).map_or(bind, |&node| node * bind))
    }

    /// Where `joints` take a vertex, to within rounding of where renderers draw it.
    pub fn place(joints: &[Affine], vertex: &Vertex) -> Vec3 {
        let moved = |slot: usize| {
            joints.get(usize::from(vertex.joints[slot])).map_or(vertex.position, |&joint| joint * vertex.position)
        };
        let first = moved(0);
        let shares = (1..4).zip(vertex.weights).filter(|&(_, weight)| weight != 0);
        shares.fold(first, |sum, (slot, weight)| sum + (moved(slot) - first) * Fixed::ratio(weight.into(), 256))
    }
}

/// Where each node of a model is at one moment. Setting it again reuses its memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pose {
    /// For each node, the map from its space to the model's.
    pub nodes: Vec<Affine>,
    /// Room for each node's place in its parent, in both clips. Empty between calls.
    locals: [Vec<Transform>; 2],
}

impl Pose {
    /// Poses `model` at `now`, or at rest. `fading` is an earlier clip and the share of it, 0 to 1, that remains.
    pub fn set(&mut self, model: &Model, now: Option<Playback>, fading: Option<(Playback, Fixed)>) {
        let sample = |playback: Option<Playback>, locals: &mut Vec<Transform>| {
            locals.extend(model.nodes.iter().map(|node| node.transform));
            if let Some((playback, clip)) = playback.and_then(|p| Some((p, model.clips.get(p.clip as usize)?))) {
                clip.apply(playback, locals);
            }
        };
        let [locals, earlier] = &mut self.locals;
        sample(now, locals);
        if let Some((playback, share)) = fading.filter(|&(_, share)| share > Fixed::ZERO) {
            sample(Some(playback), earlier);
            for (local, earlier) in
                locals.iter_mut().zip(earlier.drain(..)).filter(|(local, earlier)| **local != *earlier)
            {
                *local = local.lerp(&earlier, share.min(Fixed::ONE));
            }
        }
        self.nodes.clear();
        for (node, local) in model.nodes.iter().zip(locals.drain(..)) {
            let (own, parent) = (local.to_affine(), node.parent.and_then(|parent| self.nodes.get(parent as usize)));
            self.nodes.push(parent.map_or(own, |&parent| parent * own));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::asset::{Assets, Geometry, Material};
    use crate::model::{Appearance, Channel, Clip, Curve, Figure, Node, Part, Property};
    use crate::picture::Shot;

    /// A root and a child 1 m up. Clip 0 slides the root from X = 2 to 6, between 1 s and 3 s; clip 1 turns it about Z.
    fn arm(curve: Curve) -> Model {
        let key = |values: [i32; 4]| values.map(Fixed::int);
        let clip = |property, values, curve| {
            let times = vec![Fixed::int(1), Fixed::int(3)];
            Clip {
                duration: Fixed::int(4),
                channels: vec![Channel { node: 0, property, times, values, curve }],
                ..Clip::default()
            }
        };
        Model {
            nodes: vec![
                Node::default(),
                Node { parent: Some(0), transform: Transform::at(Vec3::Y), ..Node::default() },
            ],
            clips: vec![
                clip(Property::Position, vec![key([2, 0, 0, 0]), key([6, 0, 0, 0])], curve),
                clip(Property::Rotation, vec![key([0, 0, 0, 1]), key([0, 0, 1, 0])], Curve::Linear),
            ],
            ..Model::default()
        }
    }

    fn at(clip: u32, time: &str, looping: bool) -> Playback {
        Playback { clip, time: time.parse().unwrap(), looping }
    }

    fn hand(model: &Model, now: Option<Playback>, fading: Option<(Playback, Fixed)>) -> Vec3 {
        let mut pose = Pose::default();
        pose.set(model, now, fading);
        pose.nodes[1].translation
    }

    #[test]
    fn keys_are_held_joined_or_stepped_and_clips_loop() {
        for (curve, time, looping, x) in [
            (Curve::Linear, "0", false, 2),
            (Curve::Linear, "1.5", false, 3),
            (Curve::Linear, "9.5", false, 6),
            (Curve::Linear, "9.5", true, 3),
            (Curve::Linear, "-2", true, 4),
            (Curve::Step, "2.99", false, 2),
            (Curve::Step, "3", false, 6),
        ] {
            assert_eq!(hand(&arm(curve), Some(at(0, time, looping)), None), Vec3::int(x, 1, 0), "{time}");
        }
    }

    #[test]
    fn a_parent_turns_its_child_and_an_unknown_clip_is_the_rest_pose() {
        assert_eq!(hand(&arm(Curve::Linear), Some(at(1, "2", false)), None), -Vec3::X);
        assert_eq!(hand(&arm(Curve::Linear), Some(at(7, "2", true)), None), Vec3::Y);
    }

    #[test]
    fn a_cross_fade_blends_each_property_with_the_other_clip_or_with_rest() {
        let (model, slid, turned) = (arm(Curve::Linear), at(0, "3", false), at(1, "3", false));
        assert_eq!(hand(&model, Some(slid), Some((turned, Fixed::HALF))), Vec3::int(2, 0, 0));
        assert_eq!(hand(&model, Some(slid), Some((turned, Fixed::ONE))), -Vec3::Y);
        assert_eq!(hand(&model, None, Some((slid, Fixed::HALF))), Vec3::int(3, 1, 0));
    }

    #[test]
    fn skinned_parts_share_their_joints_and_ignore_their_own_node() {
        let mut model = arm(Curve::Linear);
        let mut geometry = Geometry { skinned: true, ..Geometry::default() };
        geometry.add_polygon([Vec3::ZERO, Vec3::X, Vec3::Z].map(|position| Vertex {
            position,
            joints: [0, 1, 0, 0],
            weights: [64, 0, 0],
            ..Vertex::default()
        }));
        (model.geometry, model.materials) = (vec![geometry.into()], vec![(String::new(), Material::default())]);
        model.skins = vec![Skin { joints: vec![(0, Affine::IDENTITY), (1, Affine::IDENTITY)] }];
        (model.nodes[1].parts, model.nodes[1].skin) = (vec![Part::default(); 2], Some(0));
        let (mut pose, mut shot) = (Pose::default(), Shot { joints: vec![Affine::IDENTITY], ..Shot::default() });
        pose.set(&model, Some(at(0, "0", false)), None);
        assert_eq!(model.bounds_at(&pose.nodes).min, Vec3::new(Fixed::int(2), Fixed::ratio(1, 4), Fixed::ZERO));
        Figure::new(model, &mut Assets::default())
            .show(&mut shot, &Appearance { pose: Some(&pose), ..Appearance::default() });
        assert_eq!(shot.joints[1..], pose.nodes);
        let drawn: Vec<_> =
            shot.instances.iter().map(|instance| (instance.transform, instance.joints.clone())).collect();
        assert_eq!(drawn, [(Affine::IDENTITY, 1..3), (Affine::IDENTITY, 1..3)]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn a_cubic_curve_is_the_hermite_spline(leaving in -900..900_i32, arriving in -900..900_i32, step in 0..64_i128) {
            let model = arm(Curve::Cubic(vec![[leaving, arriving].map(|slope| [Fixed::int(slope); 4])]));
            let time = Fixed::ONE + Fixed::ratio(step as i32, 32);
            let x = hand(&model, Some(Playback { clip: 0, time, looping: false }), None).x;
            // The four basis functions at t = step / 64, times 64 cubed.
            let (t, rest) = (step, 64 - step);
            let exact = 2 * (64 + 2 * t) * rest * rest + i128::from(leaving) * t * rest * rest
                + 6 * t * t * (192 - 2 * t) - i128::from(arriving) * t * t * rest;
            prop_assert!((i128::from(x.wide()) * 4 - exact).abs() <= 8);
        }
    }
}
