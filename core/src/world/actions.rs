//! The actions that the world carries out itself. `docs/games.md` is the reference for authors.

use hecs::Entity;
use serde::Deserialize;

use super::components::settings;
use super::requests::Nothing;
use super::{Billboard, Door, Environment, Fade, Hidden, Id, Identity, Lamp, Mover, Registry, Visual, World, ticks};
use crate::asset::Rgb;
use crate::data::{Data, ItemName, MusicFile, PrefabName, SignalName, Target};
use crate::logic::{Cause, Signal, split_path};
use crate::math::{Angle, Fixed, Quat, Transform, Vec3};
use crate::names;
use crate::picture::Fog;

type Done = Result<(), String>;

pub(super) fn register(registry: &mut Registry) {
    on_each(registry, "show", |world, entity| hide(world, entity, false));
    on_each(registry, "hide", |world, entity| hide(world, entity, true));
    on_each(registry, "show_object", |world, entity| hide(world, entity, false));
    on_each(registry, "hide_object", |world, entity| hide(world, entity, true));
    on_each(registry, "open", |world, entity| open(world, entity, true));
    on_each(registry, "close", |world, entity| open(world, entity, false));
    on_each(registry, "toggle", toggle);
    on_each(registry, "lock", |world, entity| lock(world, entity, true));
    on_each(registry, "unlock", |world, entity| lock(world, entity, false));
    on_each(registry, "despawn", |world, entity| {
        world.despawn(entity);
        Ok(())
    });
    registry.action("signal", signal).action("say", say).action("fade", fade);
    registry.action("move", move_to).action("turn", turn).action("teleport", teleport).action("spawn", spawn);
    registry.action("animate", animate).action("light", light).action("tween", tween);
    registry.action("fog", fog).action("ambient", ambient).action("music", music);
    for (name, sign) in [("give", 1), ("take", -1)] {
        registry.action(name, move |world, Give { item, count }, _| {
            world.give(&item, sign * i32::from(count.unwrap_or(1)));
            Ok(())
        });
    }
    for (name, locked) in [("lock_input", true), ("unlock_input", false)] {
        registry.action(name, move |world, Nothing {}, _| {
            world.state.input_locked = locked;
            Ok(())
        });
    }
}

settings! { struct Each { target: Target, } }

fn on_each(registry: &mut Registry, name: &'static str, action: fn(&mut World, Entity) -> Done) {
    registry.action(name, move |world, Each { target }, cause| each(world, &target, cause, action));
}

fn each(world: &mut World, target: &str, cause: Cause, mut action: impl FnMut(&mut World, Entity) -> Done) -> Done {
    world.targets(target, cause)?.into_iter().try_for_each(|entity| action(world, entity))
}

/// [`each`], for an action that puts things somewhere else. A mover would undo that in the next tick.
fn place_each(world: &mut World, target: &str, cause: Cause, action: impl Fn(&mut World, Entity) -> Done) -> Done {
    each(world, target, cause, |world, entity| {
        if world.get::<Mover>(entity).is_some() {
            return Err(format!("the `mover` of `{}` holds it in place; move a parent of it", label(world, entity)));
        }
        action(world, entity)
    })
}

fn label(world: &World, entity: Entity) -> String {
    world.get::<Identity>(entity).map(|identity| identity.label()).unwrap_or_default()
}

fn lacks(world: &World, entity: Entity, what: &str) -> String {
    format!("`{}` has no {what}", label(world, entity))
}

fn hide(world: &mut World, entity: Entity, hidden: bool) -> Done {
    world.put(entity, Hidden(hidden));
    Ok(())
}

fn open(world: &mut World, entity: Entity, open: bool) -> Done {
    if world.set_open(entity, open) { Ok(()) } else { Err(lacks(world, entity, "`mover` or `door`")) }
}

fn toggle(world: &mut World, entity: Entity) -> Done {
    match (world.cloned::<Mover>(entity), world.cloned::<Lamp>(entity)) {
        (Some(mover), _) => open(world, entity, !mover.open),
        (_, Some(lamp)) => world.change_field(entity, ["light", "on"], &!lamp.on, 0),
        _ => hide(world, entity, !world.cloned::<Hidden>(entity).unwrap_or_default().0),
    }
}

fn lock(world: &mut World, entity: Entity, locked: bool) -> Done {
    let mut door = world.get_mut::<Door>(entity).ok_or_else(|| lacks(world, entity, "`door`"))?;
    door.locked = locked;
    door.key.take_if(|_| !locked);
    Ok(())
}

#[derive(Deserialize)]
struct Give {
    item: ItemName,
    count: Option<u16>,
}

#[derive(Deserialize)]
struct Raise {
    name: SignalName,
    target: Option<Target>,
}

fn signal(world: &mut World, Raise { name, target }: Raise, cause: Cause) -> Done {
    let signal = Signal { other: cause.other.or(cause.this), ..Signal::named(name.0) };
    let ids: Vec<_> = match target {
        Some(target) => world.targets(&target, cause)?.into_iter().map(|entity| Some(world.id(entity))).collect(),
        None => vec![None],
    };
    ids.into_iter().for_each(|target| world.signal(Signal { target, ..signal.clone() }));
    Ok(())
}

#[derive(Deserialize)]
struct Say {
    text: String,
    seconds: Option<Fixed>,
}

fn say(world: &mut World, Say { text, seconds }: Say, _: Cause) -> Done {
    world.state.say(text, seconds.map(ticks));
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Toward {
    Out,
    In,
    White,
}

#[derive(Deserialize)]
struct FadeTo {
    to: Toward,
    seconds: Option<Fixed>,
}

fn fade(world: &mut World, FadeTo { to, seconds }: FadeTo, _: Cause) -> Done {
    let goal = match to {
        Toward::Out => -255,
        Toward::In => 0,
        Toward::White => 255,
    };
    let ticks = ticks(seconds.unwrap_or(Fixed::ONE));
    world.state.fade = Fade { goal, ticks, level: if ticks == 0 { goal } else { world.state.fade.level } };
    Ok(())
}

/// A point: three numbers, or an entity, which also faces a way.
struct Spot(Result<Vec3, Target>);

impl<'de> Deserialize<'de> for Spot {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let data = Data::deserialize(deserializer)?;
        match data.as_text().filter(|text| text.starts_with(|c: char| c.is_alphabetic() || c == '_')) {
            Some(name) => Ok(Self(Err(name.into()))),
            None => data.read().map(|point| Self(Ok(point))).map_err(serde::de::Error::custom),
        }
    }
}

impl Spot {
    fn find(&self, world: &World, cause: Cause) -> Result<(Vec3, Option<Angle>), String> {
        match &self.0 {
            Ok(point) => Ok((*point, None)),
            Err(name) => world.target(name, cause).map(|entity| (world.position(entity), Some(world.yaw(entity)))),
        }
    }
}

#[derive(Deserialize)]
struct Move {
    target: Target,
    to: Option<Spot>,
    seconds: Option<Fixed>,
    by: Option<Vec3>,
}

fn move_to(world: &mut World, Move { target, to, seconds, by }: Move, cause: Cause) -> Done {
    let to = to.map(|spot| spot.find(world, cause)).transpose()?;
    place_each(world, &target, cause, |world, entity| {
        let goal = world.in_parent(entity, to.map_or(world.position(entity), |(to, _)| to) + by.unwrap_or_default());
        world.change_field(entity, ["transform", "position"], &goal, ticks(seconds.unwrap_or(Fixed::ONE)))
    })
}

#[derive(Deserialize)]
struct Turn {
    target: Target,
    by: Option<Vec3>,
    seconds: Option<Fixed>,
    toward: Option<Spot>,
}

fn turn(world: &mut World, Turn { target, by, seconds, toward }: Turn, cause: Cause) -> Done {
    let toward = toward.map(|spot| spot.find(world, cause)).transpose()?;
    place_each(world, &target, cause, |world, entity| {
        let now = world.cloned::<Transform>(entity).unwrap_or_default();
        let back = toward.map(|(point, _)| now.position - world.in_parent(entity, point));
        let facing = back.map_or(now.rotation, |back| Quat::from_axis_angle(Vec3::Y, Angle::atan2(back.x, back.z)));
        // Blending all the way picks the sign of the quaternion that takes the shorter arc.
        let goal = now.rotation.nlerp(facing * Quat::from_degrees(by.unwrap_or_default()), Fixed::ONE);
        world.change_field(entity, ["transform", "rotation"], &goal, ticks(seconds.unwrap_or(Fixed::ONE)))
    })
}

#[derive(Deserialize)]
struct Teleport {
    target: Target,
    to: Spot,
    yaw: Option<Angle>,
}

fn teleport(world: &mut World, Teleport { target, to, yaw }: Teleport, cause: Cause) -> Done {
    let (position, facing) = to.find(world, cause)?;
    place_each(world, &target, cause, |world, entity| {
        world.teleport(entity, position, yaw.or(facing));
        Ok(())
    })
}

#[derive(Deserialize)]
struct Spawn {
    prefab: PrefabName,
    at: Option<Spot>,
    #[serde(default)]
    tag: crate::data::NewTag,
}

fn spawn(world: &mut World, Spawn { prefab, at, tag }: Spawn, cause: Cause) -> Done {
    let (position, yaw) = at.unwrap_or(Spot(Err("self".into()))).find(world, cause)?;
    let rotation = Quat::from_axis_angle(Vec3::Y, yaw.unwrap_or_default());
    world.spawn(&prefab, &tag, Transform { rotation, ..Transform::at(position) }).map(drop)
}

settings! { struct Animate { target: Target, clip: String, looping: bool = true, fade: Fixed = Fixed::lit("0.2"), } }

fn animate(world: &mut World, Animate { target, clip, looping, fade }: Animate, cause: Cause) -> Done {
    each(world, &target, cause, |world, entity| {
        if let Some(mut sprite) = world.get_mut::<Billboard>(entity) {
            (sprite.clip, sprite.started) = (clip.clone(), world.state.tick);
            return Ok(());
        }
        let (measured, _) = world.shape(entity).ok_or_else(|| lacks(world, entity, "`model` or `sprite`"))?;
        let clips = || measured.model.clips.iter().map(|clip| clip.name.as_str());
        if !clips().any(|known| known == clip) {
            return Err(names::unknown("clip", &clip, clips()));
        }
        world.get_mut::<Visual>(entity).iter_mut().for_each(|visual| visual.play(&clip, looping, ticks(fade)));
        Ok(())
    })
}

settings! {
    struct Relight {
        target: Target, on: Option<bool>, intensity: Option<Fixed>, colour: Option<Rgb>, range: Option<Fixed>,
        flicker: Option<Fixed>, seconds: Fixed,
    }
}

fn light(world: &mut World, light: Relight, cause: Cause) -> Done {
    let given = Data::written(&light).map_err(|error| error.message)?;
    let mut fields = Data::default();
    for (name, value) in given.fields().iter().filter(|(name, _)| name != "target" && name != "seconds") {
        if *value != Data::default() {
            fields.field(name).clone_from(value);
        }
    }
    if fields.fields().is_empty() {
        return Err("say what changes, such as `on`, `off` or `intensity=2`".to_owned());
    }
    each(world, &light.target, cause, |world, entity| {
        world.get::<Lamp>(entity).map(drop).ok_or_else(|| lacks(world, entity, "`light`"))?;
        world.change(entity, "light", &fields, ticks(light.seconds))
    })
}

#[derive(Deserialize)]
struct Tween {
    field: String,
    to: Data,
    seconds: Option<Fixed>,
}

fn tween(world: &mut World, Tween { field, to, seconds }: Tween, cause: Cause) -> Done {
    let parts = split_path(&field).and_then(|(target, rest)| Some((target, rest.split_once('.')?)));
    let Some((target, (component, name))) = parts.filter(|(_, (_, name))| !name.contains('.')) else {
        return Err(format!("`{field}` is not of the form entity.component.field"));
    };
    let ticks = ticks(seconds.unwrap_or(Fixed::ONE));
    each(world, target, cause, |world, entity| world.change_field(entity, [component, name], &to, ticks))
}

impl World {
    /// The sky, air and music: the first `environment` in the scene.
    pub fn environment(&self) -> Environment {
        self.each::<Environment>().first().and_then(|&entity| self.cloned(entity)).unwrap_or_default()
    }

    fn change_environment(&mut self, field: &str, value: &impl serde::Serialize, seconds: Fixed) -> Done {
        let entity = self.each::<Environment>().first().copied().or(self.entity(Id::scene()));
        self.change_field(
            entity.ok_or("the scene has no `environment`")?,
            ["environment", field],
            value,
            ticks(seconds),
        )
    }
}

settings! { struct Refog { start: Option<Fixed>, end: Option<Fixed>, seconds: Fixed, colour: Option<Rgb>, } }

fn fog(world: &mut World, Refog { start, end, seconds, colour }: Refog, _: Cause) -> Done {
    colour.iter().try_for_each(|colour| world.change_environment("sky", colour, seconds))?;
    match (start, end) {
        (Some(start), Some(end)) => world.change_environment("fog", &Fog { start, end }, seconds),
        (None, None) if colour.is_some() => Ok(()),
        (None, None) => world.change_environment("fog", &(), seconds),
        _ => Err("give both where it starts and where it ends".to_owned()),
    }
}

settings! { struct Ambient { colour: Rgb, seconds: Fixed, } }

fn ambient(world: &mut World, Ambient { colour, seconds }: Ambient, _: Cause) -> Done {
    world.change_environment("ambient", &colour, seconds)
}

settings! { struct Music { file: Option<MusicFile>, fade: Fixed = Fixed::ONE, volume: Fixed = Fixed::ONE, } }

fn music(world: &mut World, Music { file, fade, volume }: Music, _: Cause) -> Done {
    world.change_environment("music_fade", &fade, Fixed::ZERO)?;
    world.change_environment("music_volume", &volume, Fixed::ZERO)?;
    world.change_environment("music", &file, Fixed::ZERO)
}
