//! Components and rules, checked once and ready to copy into any number of entities.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use hecs::{BuiltEntityClone, EntityBuilderClone};

use super::{Place, Registry};
use crate::data::{Data, Kind, Mention, Mismatch, Table, Topic};
use crate::logic::{Expr, Rule};
use crate::math::Transform;
use crate::names;

/// What a prefab may say of its entities' place, beside their components.
const POSE: [&str; 2] = ["rotation", "scale"];

/// Something wrong in a game's files, or that went wrong while its rules ran.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The file's path in the game; empty if there is none.
    pub file: Arc<str>,
    /// The line, or 0.
    pub line: u32,
    /// The cause.
    pub message: String,
}

impl Problem {
    /// `mismatch`, found in `file`.
    pub fn new(file: &Arc<str>, mismatch: Mismatch) -> Self {
        Self { file: file.clone(), line: mismatch.line, message: mismatch.message }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&*self.file, self.line) {
            ("", _) => f.write_str(&self.message),
            (file, 0) => write!(f, "{file}: {}", self.message),
            (file, line) => write!(f, "{file}:{line}: {}", self.message),
        }
    }
}

/// What an entity is made from.
pub struct Prefab {
    /// The file that it was written in.
    pub file: Arc<str>,
    /// Its components as they were written, with those of the prefab that it builds on, and without rules.
    /// Those that nothing registered are here too.
    pub components: Table,
    /// Its rules, in order.
    pub rules: Vec<Rule>,
    /// The files, entities, keys and signals that it names itself.
    pub mentions: Vec<Mention>,
    pub(super) bundle: BuiltEntityClone,
    /// The exact form of each registered component, against which saves tell what has changed.
    pub(super) baseline: Vec<(&'static str, Data)>,
    /// Its own turn and stretch, if it has any.
    pose: Option<Transform>,
}

impl Prefab {
    /// The transform of an entity of this prefab that is put at `place`.
    pub(super) fn posed(&self, place: Transform) -> Transform {
        self.pose.map_or(place, |pose| Transform {
            position: place.position,
            rotation: (place.rotation * pose.rotation).normalize(),
            scale: place.scale.zip(pose.scale, |outer, own| outer * own),
        })
    }
}

/// A game's registry and its named prefabs.
#[derive(Clone, Default)]
pub struct Library {
    /// The components, actions and systems.
    pub registry: Registry,
    /// The prefabs that entities can build on and rules can spawn.
    pub prefabs: BTreeMap<String, Arc<Prefab>>,
    /// What the screen calls each item.
    pub titles: BTreeMap<String, String>,
}

impl Library {
    /// What the screen calls an item: its title, or else its name with spaces.
    pub fn title(&self, item: &str) -> String {
        self.titles.get(item).cloned().unwrap_or_else(|| item.replace('_', " "))
    }

    /// Checks `written`, the components of one entity. Whatever is wrong goes to `problems` and is left out.
    ///
    /// `prefab` names a prefab to build on, `rule` (or `rule2` and so on) holds rules, and `on_use = "script"` is short
    /// for a rule.
    pub fn compile(&self, written: &[(String, Data)], file: &Arc<str>, problems: &mut Vec<Problem>) -> Prefab {
        let (mut errors, mut mentions) = (Vec::new(), Vec::new());
        let base = self.base(written, &mut mentions).unwrap_or_else(|error| {
            errors.push(error);
            None
        });
        let (mut components, mut rules) =
            base.map(|base| (base.components.clone(), base.rules.clone())).unwrap_or_default();
        // What is inherited was reported where it was written, and its lines are those of another file.
        components.iter_mut().for_each(|(_, data)| data.move_to_line(0));
        for (name, data) in written.iter().filter(|(name, _)| name != "prefab") {
            match (rules_in(name, data), components.iter_mut().find(|(own, _)| own == name)) {
                (Some(tables), _) => {
                    for table in &tables {
                        match Rule::parse(table, file) {
                            Ok(rule) => rules.push(self.checked(rule, &rules, &mut mentions, &mut errors)),
                            Err(error) => errors.push(error),
                        }
                    }
                }
                (None, Some((_, inherited))) => inherited.overlay(data),
                (None, None) => components.push((name.clone(), data.clone())),
            }
        }
        if rules.iter().any(|rule| rule.signal == "use" && rule.subject.is_empty())
            && components.iter().all(|(name, _)| name != "usable")
        {
            components.push(("usable".to_owned(), Kind::Bool(true).into()));
        }
        let (bundle, baseline) = self.build(&components, &mut mentions, &mut errors);
        let mut pose = None;
        for (name, data) in components.iter().filter(|(name, _)| POSE.contains(&name.as_str())) {
            let read = pose.get_or_insert_with(Place::default).read_field(name, data);
            errors.extend(read.err().map(|error| error.within(name)));
        }
        if let Some(base) = base {
            mentions.retain(|own| {
                own.line != 0 || !base.mentions.iter().any(|its| (its.topic, &its.name) == (own.topic, &own.name))
            });
        }
        problems.extend(errors.into_iter().map(|error| Problem::new(file, error)));
        Prefab { file: file.clone(), components, rules, mentions, bundle, baseline, pose: pose.map(Transform::from) }
    }

    /// The prefab called `name`.
    pub fn prefab(&self, name: &str) -> Result<&Arc<Prefab>, String> {
        self.prefabs.get(name).ok_or_else(|| names::unknown("prefab", name, self.prefabs.keys().map(String::as_str)))
    }

    fn base(&self, written: &[(String, Data)], mentions: &mut Vec<Mention>) -> Result<Option<&Prefab>, Mismatch> {
        let Some((_, data)) = written.iter().find(|(name, _)| name == "prefab") else { return Ok(None) };
        let name: crate::data::PrefabName = data.read_noting(mentions)?;
        self.prefab(&name).map(|prefab| Some(&**prefab)).map_err(|message| Mismatch::new(data.line, message))
    }

    fn checked(
        &self,
        mut rule: Rule,
        earlier: &[Rule],
        mentions: &mut Vec<Mention>,
        errors: &mut Vec<Mismatch>,
    ) -> Rule {
        rule.check(&|name, arguments, noted| self.registry.check_action(name, arguments, noted), mentions, errors);
        while rule.once && earlier.iter().any(|other| other.once && other.key == rule.key) {
            rule.key.push('+');
        }
        rule
    }

    fn build(
        &self,
        components: &Table,
        mentions: &mut Vec<Mention>,
        errors: &mut Vec<Mismatch>,
    ) -> (BuiltEntityClone, Vec<(&'static str, Data)>) {
        let (mut builder, mut baseline) = (EntityBuilderClone::new(), Vec::new());
        let given = |name: &str| components.iter().find(|(own, _)| own == name).map(|(_, data)| data);
        // `false` leaves a component out, even one that a prefab or another component would bring.
        let wanted = |data: &Data| data.kind != Kind::Bool(false) && data.as_text() != Some("false");
        let implied = (self.registry.implied.iter())
            .filter(|(name, implied, _)| given(name).is_some_and(wanted) && given(implied).is_none())
            .map(|(_, implied, data)| (*implied, data));
        for (name, data) in components.iter().map(|(name, data)| (&**name, data)).chain(implied) {
            match self.registry.components.get_key_value(name).filter(|_| name != "transform") {
                Some(_) if !wanted(data) => {}
                Some((name, kind)) => match (kind.compile)(data, mentions, &mut builder) {
                    Ok(exact) => baseline.push((*name, exact)),
                    Err(error) => errors.push(error.within(name)),
                },
                None if POSE.contains(&name) => {}
                None => {
                    mentions.push(Mention { topic: Topic::UnknownComponent, name: name.to_owned(), line: data.line })
                }
            }
        }
        for condition in mentions.extract_if(.., |mention| mention.topic == Topic::Expression).collect::<Vec<_>>() {
            condition.name.parse::<Expr>().iter().for_each(|expr| expr.note(condition.line, mentions));
        }
        (builder.build(), baseline)
    }
}

/// The rules that a component of this name stands for, if it is one of the ways to write rules.
fn rules_in(name: &str, data: &Data) -> Option<Vec<Data>> {
    if let Some(signal) = name.strip_prefix("on_") {
        let on = Data::at(data.line, Kind::Text(signal.to_owned()));
        return Some(vec![Data::at(data.line, Kind::Table(vec![("on".into(), on), ("do".into(), data.clone())]))]);
    }
    matches!(name.trim_end_matches(|c: char| c.is_ascii_digit()), "rule" | "rules").then(|| data.items().to_vec())
}
