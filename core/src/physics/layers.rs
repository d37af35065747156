use std::ops::BitOr;

use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};

/// A set of the kinds of thing that collide. Files hold it as a list of names, such as `["level", "body"]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Layers(pub(super) u16);

const NAMES: [&str; 13] = ["level", "clip", "body", "character", "player", "a", "b", "c", "d", "e", "f", "g", "h"];

impl Layers {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// Walls, floors, doors and furniture.
    pub const LEVEL: Self = Self(1);
    /// Invisible walls, which stop movement but not sight.
    pub const CLIP: Self = Self(2);
    /// Spheres and boxes.
    pub const BODY: Self = Self(4);
    /// Characters other than the player.
    pub const CHARACTER: Self = Self(8);
    /// The player.
    pub const PLAYER: Self = Self(16);
    /// Everything, the game's own layers `a` to `h` included.
    pub const ALL: Self = Self((1 << NAMES.len()) - 1);
    /// Everything that can be seen.
    pub const VISIBLE: Self = Self::ALL.without(Self::CLIP);

    /// These layers but for `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether the sets share a layer.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Layers {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl TryFrom<Vec<String>> for Layers {
    type Error = String;
    fn try_from(names: Vec<String>) -> Result<Self, String> {
        names.iter().try_fold(Self::NONE, |layers, name| {
            match NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)) {
                Some(bit) => Ok(layers | Self(1 << bit)),
                None => Err(crate::names::unknown("layer", name, NAMES)),
            }
        })
    }
}

fn names(layers: Layers) -> impl Iterator<Item = &'static str> {
    (0..).zip(NAMES).filter(move |(bit, _)| layers.0 >> bit & 1 != 0).map(|(_, name)| name)
}

impl From<Layers> for Vec<String> {
    fn from(layers: Layers) -> Self {
        names(layers).map(String::from).collect()
    }
}

/// With no list of strings in between, since the state hash does this for every collider in every tick.
impl Serialize for Layers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.count_ones() as usize))?;
        for name in names(*self) {
            list.serialize_element(name)?;
        }
        list.end()
    }
}
