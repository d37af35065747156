//! What texture names and Quake 2 flags say about a brush and its sides.

use super::parse::{Brush, Side};
use crate::files::file_name;

/// What fills a brush.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    /// It stops bodies and hides what is inside it.
    Opaque,
    /// It stops bodies, but what is behind or inside it may show.
    SeeThrough,
    /// It is only drawn.
    Illusion,
    /// It is drawn from both sides, and stops nothing.
    Liquid,
    /// It only stops bodies.
    Clip,
    /// It notices bodies.
    Trigger,
    /// It marks its entity's pivot.
    Origin,
    /// It is advice to a map compiler.
    Hint,
}

/// What one side shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finish {
    Nothing,
    Sky,
    Texture,
}

const CONTENTS_WINDOW: u32 = 0x2;
const CONTENTS_LIQUIDS: u32 = 0x38;
const CONTENTS_MIST: u32 = 0x40;
const CONTENTS_CLIPS: u32 = 0x3_0000;
const CONTENTS_ORIGIN: u32 = 0x100_0000;
const SURFACE_SKY: u32 = 0x4;
const SURFACE_UNDRAWN: u32 = 0x380;

/// The texture's name without its folders, in lower case.
fn plain_name(side: &Side) -> String {
    file_name(side.texture).to_lowercase()
}

/// The rest of a liquid's name, after its mark.
pub(super) fn liquid(name: &str) -> Option<&str> {
    ["*", "!", "star_"].into_iter().find_map(|mark| name.strip_prefix(mark))
}

impl Content {
    /// The content that the first side with an opinion gives.
    pub fn of(brush: &Brush) -> Self {
        let opinion = |side: &Side| match plain_name(side).as_str() {
            "clip" | "playerclip" | "player_clip" | "monsterclip" | "clip_mon" => Some(Self::Clip),
            "trigger" | "aaatrigger" => Some(Self::Trigger),
            "origin" => Some(Self::Origin),
            "hint" | "hintskip" => Some(Self::Hint),
            name if liquid(name).is_some() => Some(Self::Liquid),
            _ => [
                (CONTENTS_ORIGIN, Self::Origin),
                (CONTENTS_LIQUIDS, Self::Liquid),
                (CONTENTS_MIST, Self::Illusion),
                (CONTENTS_WINDOW, Self::SeeThrough),
                (CONTENTS_CLIPS, Self::Clip),
            ]
            .into_iter()
            .find_map(|(bits, content)| (side.contents & bits != 0).then_some(content)),
        };
        let textured = brush.sides.iter().any(|side| Finish::of(side) == Finish::Texture);
        match brush.sides.iter().find_map(opinion).unwrap_or(Self::Opaque) {
            // A wall may have `clip` on just the sides that are not to be drawn.
            Self::Clip if textured && brush.sides.iter().all(|side| side.contents == 0) => Self::SeeThrough,
            content => content,
        }
    }

    /// What this content becomes in an entity of `class`.
    pub fn in_class(self, class: &str) -> Self {
        match self {
            Self::Origin | Self::Hint => self,
            _ if class.starts_with("trigger") => Self::Trigger,
            Self::Opaque | Self::SeeThrough if class.ends_with("_illusionary") => Self::Illusion,
            Self::Opaque if class == "func_detail_fence" => Self::SeeThrough,
            _ => self,
        }
    }

    /// Whether its textured sides are drawn.
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Opaque | Self::SeeThrough | Self::Illusion | Self::Liquid)
    }

    /// Whether the sides of a brush of `other` are needless inside it.
    pub fn hides(self, other: Self) -> bool {
        match self {
            Self::Opaque => !matches!(other, Self::Trigger | Self::Origin),
            Self::Liquid | Self::Clip => other == self,
            _ => false,
        }
    }
}

impl Finish {
    pub fn of(side: &Side) -> Self {
        let name = plain_name(side);
        let sky = name.strip_prefix("sky").is_some_and(|rest| rest == "box" || !rest.starts_with(char::is_alphabetic));
        let tool = matches!(name.as_str(), "skip" | "nodraw" | "caulk" | "null" | "clip");
        if sky || side.flags & SURFACE_SKY != 0 {
            Self::Sky
        } else if tool || side.flags & SURFACE_UNDRAWN != 0 || liquid(&name).is_some_and(|rest| rest.ends_with("skip"))
        {
            Self::Nothing
        } else {
            Self::Texture
        }
    }
}
