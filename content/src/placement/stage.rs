//! Stage files: what stands where, by key alone.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use wobble_core::data::{Data, Kind, Mismatch};
use wobble_core::math::{Rng, Transform};
use wobble_core::world::{Id, Place};

use super::read_table;
use crate::Result;
use crate::files::Files;
use crate::load::{Request, Source};
use crate::scene::located;

/// The placements of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stage {
    /// In the file's order.
    pub placements: Vec<Placement>,
}

/// One thing that may stand somewhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// Its definition's key. An alternative without one leaves its place empty.
    pub entity: String,
    /// Its visual's key, or empty for the definition's default.
    pub visual: String,
    /// The name that rules and saves know it by, or empty.
    pub name: String,
    /// Its tag, or empty for its entity key.
    pub tag: String,
    /// Where it stands.
    pub transform: Transform,
    /// The alternatives that it is one of, or empty.
    pub group: String,
    /// Its chance among them.
    pub weight: u16,
    /// Its line.
    pub line: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    entity: String,
    visual: String,
    name: String,
    tag: String,
    // `Place` reads these three.
    #[serde(rename = "position")]
    _position: IgnoredAny,
    #[serde(rename = "rotation")]
    _rotation: IgnoredAny,
    #[serde(rename = "scale")]
    _scale: IgnoredAny,
    group: String,
    weight: Option<u16>,
}

/// Reads the [`Stage`] at a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoadStage(pub String);

impl Request for LoadStage {
    type Output = Stage;

    fn read(&self, source: &Source) -> Result<Stage> {
        Stage::new(read_table(source, &self.0)?).map_err(|mismatch| located(source.label(&self.0), mismatch))
    }
}

impl Stage {
    fn new(table: Vec<(String, Data)>) -> std::result::Result<Self, Mismatch> {
        let (mut placements, mut names) = (Vec::new(), BTreeMap::new());
        for (key, list) in &table {
            if key != "placement" {
                return Err(Mismatch::new(list.line, wobble_core::names::unknown("field", key, ["placement"])));
            }
            for data in list.items() {
                let placement = Placement::new(data)?;
                // Alternatives may share a name, since only one of them appears.
                let earlier = names.insert(placement.name.clone(), placement.group.clone());
                if !placement.name.is_empty()
                    && earlier.is_some_and(|group| group.is_empty() || group != placement.group)
                {
                    return Err(Mismatch::new(data.line, format!("two placements are named `{}`", placement.name)));
                }
                placements.push(placement);
            }
        }
        Ok(Self { placements })
    }

    /// The indices of the placements that appear: all that are in no group, and one of each group by weight.
    ///
    /// A group's choice depends only on `seed`, its name and its weights, so editing the rest does not change it.
    pub fn choose(&self, seed: u64) -> impl Iterator<Item = usize> {
        let mut groups = BTreeMap::<&str, Vec<usize>>::new();
        for (index, placement) in
            self.placements.iter().enumerate().filter(|(_, placement)| !placement.group.is_empty())
        {
            groups.entry(&placement.group).or_default().push(index);
        }
        let weight = |&index: &usize| u32::from(self.placements[index].weight);
        let pick = |(name, members): (&str, Vec<usize>)| {
            let mut left =
                Rng::new(Id::of(&(seed, name)).0).below(members.iter().map(weight).fold(0, u32::saturating_add));
            members.into_iter().find(|index| left.checked_sub(weight(index)).map(|rest| left = rest).is_none())
        };
        let chosen: BTreeSet<_> = groups.into_iter().filter_map(pick).collect();
        (0..self.placements.len())
            .filter(move |index| self.placements[*index].group.is_empty() || chosen.contains(index))
    }
}

impl Placement {
    fn new(data: &Data) -> std::result::Result<Self, Mismatch> {
        let Written { entity, visual, name, tag, group, weight, .. } = data.read()?;
        let fail = |message| Err(Mismatch::new(data.line, message));
        if !matches!(data.kind, Kind::Table(_)) || (entity.is_empty() && (group.is_empty() || !visual.is_empty())) {
            return fail("a placement needs `entity`");
        }
        if weight.is_some() && group.is_empty() {
            return fail("`weight` chooses among alternatives; give them the same `group`");
        }
        let mut place = Place::default();
        for (key, value) in data.fields() {
            place.read_field(key, value).map_err(|error| error.within(key))?;
        }
        let transform = place.into();
        Ok(Self { entity, visual, name, tag, transform, group, weight: weight.unwrap_or(1), line: data.line })
    }
}
