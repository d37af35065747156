use serde::{Deserialize, Serialize};

use super::Model;
use crate::math::{Affine, Fixed};

/// A skeleton.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skin {
    /// For each joint, its node and the map from the mesh's space to that node's when they were bound.
    pub joints: Vec<(u32, Affine)>,
}

/// A named animation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clip {
    /// Its name.
    pub name: String,
    /// Its length in seconds.
    pub duration: Fixed,
}

/// A moment of one clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Playback {
    /// The index into [`Model::clips`].
    pub clip: u32,
    /// Seconds since it began.
    pub time: Fixed,
    /// Whether it starts again at its end, or holds its last pose.
    pub looping: bool,
}

/// Where each node of a model is at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pose {
    /// For each node, the map from its space to the model's.
    pub nodes: Vec<Affine>,
}

impl Pose {
    /// Poses `model` at `now`, or at rest. `fading` is an earlier clip and the share of it, 0 to 1, that remains.
    pub fn set(&mut self, model: &Model, _now: Option<Playback>, _fading: Option<(Playback, Fixed)>) {
        self.nodes = model.rest_transforms();
    }
}
