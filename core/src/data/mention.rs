//! Text that names something elsewhere. A field of one of these types is all it takes for its file to be loaded with
//! the scene, and for a wrong name to be reported with its line.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// A place where a file names something.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    /// What kind of thing it names.
    pub topic: Topic,
    /// The name as it was written.
    pub name: String,
    /// The line, or 0.
    pub line: u32,
}

impl Topic {
    /// Whether it is a kind of file.
    pub fn is_file(self) -> bool {
        use Topic::*;
        matches!(self, Model | Level | Sheet | Material | Sky | Sound | Music | Scene)
    }
}

macro_rules! names {
    ($($(#[$doc:meta])* $name:ident = $topic:ident,)*) => {
        /// What kind of thing a [`Mention`] names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Topic {
            $($(#[$doc])* $topic,)*
            /// A key of the store that is read.
            KeyRead,
            /// A key of the store that is set.
            KeySet,
            /// A signal that a rule waits for.
            SignalHeard,
            /// A component's name that nothing registered.
            UnknownComponent,
            /// The text of a condition.
            Expression,
        }

        impl Topic {
            /// The topic of the newtype that serde knows as `name`.
            pub(super) fn of_type(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self::$topic),)*
                    "ExpressionText" => Some(Self::Expression),
                    _ => None,
                }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
            pub struct $name(pub String);

            impl Deref for $name {
                type Target = str;
                fn deref(&self) -> &str {
                    &self.0
                }
            }

            impl From<&str> for $name {
                fn from(name: &str) -> Self {
                    Self(name.to_owned())
                }
            }
        )*
    };
}

names! {
    /// A model file.
    ModelFile = Model,
    /// A map or model file that is a level.
    LevelFile = Level,
    /// An image or sprite sheet file.
    SheetFile = Sheet,
    /// A material file.
    MaterialFile = Material,
    /// A sky box's file.
    SkyFile = Sky,
    /// A sound file.
    SoundFile = Sound,
    /// A music file.
    MusicFile = Music,
    /// A scene file.
    SceneFile = Scene,
    /// The entities with a name or tag, or `self`, `other` or `player`.
    Target = Entity,
    /// The tag that a spawned entity gets.
    NewTag = NewTag,
    /// A place in another scene, by name or tag.
    Entrance = Entrance,
    /// A knot of the story.
    Knot = Knot,
    /// An item of the inventory.
    ItemName = Item,
    /// A prefab.
    PrefabName = Prefab,
    /// A signal that is raised.
    SignalName = SignalRaised,
}
