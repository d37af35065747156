//! Reading and changing any registered component's fields by name, at once or over time.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{Registry, Stage, World};
use crate::data::{Data, Kind};
use crate::logic::Signal;

/// `tweens`: the fields of the entity's other components that are on their way to new values.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Tweens(Vec<Tween>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tween {
    component: String,
    field: String,
    /// In the exact form, where every number is whole.
    ends: [Data; 2],
    elapsed: u32,
    ticks: u32,
}

pub(super) fn register(registry: &mut Registry) {
    registry.component::<Tweens>("tweens").system(Stage::Move, advance_tweens).signals(&["arrived"]);
}

impl World {
    /// A component in the written form, if the entity has it.
    pub fn component(&self, entity: Entity, name: &str) -> Result<Option<Data>, String> {
        let kind = self.library.registry.component_type(name)?;
        self.ecs.entity(entity).ok().and_then(kind.written).transpose().map_err(|error| error.message)
    }

    /// Gives fields of a component the values, in the written form, of `fields`, over `ticks`.
    ///
    /// Numbers, vectors and colours pass through the values between; all else changes at once. An entity that lacks
    /// the component gets it.
    pub fn change(&mut self, entity: Entity, name: &str, fields: &Data, ticks: u32) -> Result<(), String> {
        let kind = self.library.registry.component_type(name)?;
        let mut written = self.component(entity, name)?.unwrap_or_default();
        match &fields.kind {
            Kind::Table(_) => written.overlay(fields),
            _ => written.clone_from(fields),
        }
        let goal = (kind.compile)(&written, &mut Vec::new(), &mut hecs::EntityBuilderClone::new());
        let goal = goal.map_err(|error| error.within(name).message)?;
        let Some(mut now) = self.exact(entity, name).filter(|_| !fields.fields().is_empty()) else {
            return (kind.put)(&mut self.ecs, entity, Some(&goal)).map_err(|error| error.message);
        };
        let mut tweens = self.cloned::<Tweens>(entity).unwrap_or_default();
        for (field, to) in goal.fields().iter().filter(|(field, _)| fields.get(field).is_some()) {
            tweens.0.retain(|tween| tween.component != name || tween.field != *field);
            let ends = [now.field(field).clone(), to.clone()];
            *now.field(field) = between(&ends[0], &ends[1], u32::from(ticks == 0), ticks.max(1));
            if ticks > 0 {
                tweens.0.push(Tween { component: name.to_owned(), field: field.clone(), ends, elapsed: 0, ticks });
            }
        }
        self.keep_tweens(entity, tweens);
        (kind.put)(&mut self.ecs, entity, Some(&now)).map_err(|error| error.message)
    }

    /// [`World::change`] for one field.
    pub fn change_field(
        &mut self,
        entity: Entity,
        [name, field]: [&str; 2],
        value: &impl Serialize,
        ticks: u32,
    ) -> Result<(), String> {
        let mut fields = Data::default();
        *fields.field(field) = Data::written(value).map_err(|error| error.message)?;
        self.change(entity, name, &fields, ticks)
    }

    fn exact(&self, entity: Entity, name: &str) -> Option<Data> {
        (self.library.registry.components.get(name)?.exact)(self.ecs.entity(entity).ok()?)?.ok()
    }

    fn keep_tweens(&mut self, entity: Entity, tweens: Tweens) {
        if tweens.0.is_empty() {
            self.ecs.remove_one::<Tweens>(entity).ok();
        } else {
            self.put(entity, tweens);
        }
    }
}

fn advance_tweens(world: &mut World) {
    for entity in world.each::<Tweens>() {
        let mut tweens = world.cloned::<Tweens>(entity).unwrap_or_default();
        tweens.0.retain_mut(|tween| {
            let kind = world.library.registry.component_type(&tween.component);
            let (Ok(kind), Some(mut now)) = (kind, world.exact(entity, &tween.component)) else { return false };
            tween.elapsed = tween.elapsed.saturating_add(1);
            *now.field(&tween.field) = between(&tween.ends[0], &tween.ends[1], tween.elapsed, tween.ticks.max(1));
            let going = (kind.put)(&mut world.ecs, entity, Some(&now)).is_ok() && tween.elapsed < tween.ticks;
            if !going && tween.component == "transform" {
                world.signal(Signal::to("arrived", world.id(entity)));
            }
            going
        });
        world.keep_tweens(entity, tweens);
    }
}

fn between(from: &Data, to: &Data, elapsed: u32, ticks: u32) -> Data {
    Data::from(match (&from.kind, &to.kind) {
        (Kind::Int(a), Kind::Int(b)) => Kind::Int(a + (b - a) * i128::from(elapsed.min(ticks)) / i128::from(ticks)),
        (Kind::List(a), Kind::List(b)) if a.len() == b.len() => {
            Kind::List(a.iter().zip(b).map(|(a, b)| between(a, b, elapsed, ticks)).collect())
        }
        (Kind::Table(_), Kind::Table(b)) => {
            let field =
                |(name, b): &(String, Data)| (name.clone(), between(from.get(name).unwrap_or(b), b, elapsed, ticks));
            Kind::Table(b.iter().map(field).collect())
        }
        (_, to) => to.clone(),
    })
}
