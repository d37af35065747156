//! Moves the characters and bodies of a world.

use hecs::Entity;
use serde::Deserialize;

use super::{Physics, Player, Rig};
use crate::data::Target;
use crate::logic::{Cause, Signal};
use crate::math::{Affine, Angle, Fixed, Quat, Transform, Vec3};
use crate::physics::{Body, Character, Layers, Shape, Solid};
use crate::world::{Hidden, Id, Identity, Visual, World};

/// What has dropped this far below every mesh has fallen out of the world.
const ABYSS: Fixed = Fixed::int(20);

/// Lists the bodies and characters in the world's order, with their solids.
pub(super) fn gather(world: &World, physics: &mut Physics) {
    let is_shown = |identity: &Identity, hidden: Option<&Hidden>| {
        !hidden.is_some_and(|hidden| hidden.0) && identity.parent.is_none_or(|parent| !world.is_hidden(parent))
    };
    let mut found = Vec::with_capacity(physics.movers.len());
    type Parts<'a> = (Entity, &'a Identity, &'a Transform, Option<&'a Hidden>);
    let mut bodies = world.ecs.query::<(Parts, &Body, Option<&Visual>)>().without::<&Character>();
    for ((entity, identity, transform, hidden), body, visual) in bodies.iter() {
        if is_shown(identity, hidden) {
            let (place, (middle, size)) = (place(world, identity, transform), measure(world, visual));
            let shape = body.shape.unwrap_or(Shape::Box(size)).scaled(transform.scale);
            let solid = body.solid(identity.id.0, shape, place * middle).turned(&place.linear);
            found.push((identity.order, entity, solid));
        }
    }
    physics.bodies = found.len();
    for ((entity, identity, transform, hidden), character, is_player) in
        world.ecs.query::<(Parts, &mut Character, hecs::Satisfies<&Player>)>().iter()
    {
        if is_player && character.layers == Layers::CHARACTER {
            character.layers = Layers::PLAYER;
        }
        if is_shown(identity, hidden) {
            let solid = character.solid(identity.id.0, place(world, identity, transform).translation);
            found.push((identity.order, entity, solid));
        }
    }
    let (bodies, characters) = found.split_at_mut(physics.bodies);
    [bodies, characters].into_iter().for_each(|group| group.sort_unstable_by_key(|&(order, ..)| order));
    physics.movers = found.iter().map(|&(_, entity, _)| entity).collect();
    physics.space.solids.clear();
    physics.space.solids.extend(found.iter().map(|&(.., solid)| solid).chain(physics.colliders.round.iter().copied()));
}

fn place(world: &World, identity: &Identity, transform: &Transform) -> Affine {
    let own = transform.to_affine();
    identity.parent.map_or(own, |parent| world.global(parent) * own)
}

/// The middle and the size of a body's model, or of a cube of 1 m.
fn measure(world: &World, visual: Option<&Visual>) -> (Vec3, Vec3) {
    let bounds =
        visual.and_then(|visual| world.models.get(&*visual.file)?.bounds_of(visual.node.map(|node| node as usize)));
    bounds.map_or((Vec3::ZERO, Vec3::ONE), |bounds| (bounds.centre(), bounds.max - bounds.min))
}

pub(super) fn step(world: &mut World) {
    world.refresh_space();
    let mut physics = std::mem::take(&mut world.physics);
    physics.starts = physics.space.solids.iter().map(|solid| solid.centre).collect();
    for index in physics.bodies..physics.movers.len() {
        walk(world, &mut physics, index);
    }
    move_bodies(world, &mut physics);
    let depth = physics.space.bounds().min.y - ABYSS;
    for (solid, start) in physics.space.solids.iter().zip(&physics.starts) {
        if solid.centre.y < depth && start.y >= depth {
            world.signal(Signal::to("fell", Id(solid.owner)));
        }
    }
    world.physics = physics;
}

fn walk(world: &mut World, physics: &mut Physics, index: usize) {
    let (entity, owner) = (physics.movers[index], physics.space.solids[index].owner);
    let Some(mut character) = world.get_mut::<Character>(entity) else { return };
    let (feet, intent, was_grounded) = (world.position(entity), character.intent, character.is_grounded());
    let stride = character.step(&physics.space, owner, feet, intent);
    physics.space.solids[index] = character.solid(owner, stride.feet);
    character.intent.jump = Fixed::ZERO;
    let was_crushed = std::mem::replace(&mut character.crushed, stride.crushed_by.is_some());
    for &(pushed, velocity) in &stride.pushes {
        let body = world.entity(Id(pushed)).and_then(|body| world.get_mut::<Body>(body));
        body.into_iter().for_each(|mut body| body.shove(velocity, character.strength));
    }
    if let Some(mut rig) = world.get_mut::<Rig>(entity) {
        rig.follow(if was_grounded && character.is_grounded() { stride.climb } else { Fixed::ZERO }, stride.turn);
    }
    drop(character);
    if stride.feet != feet {
        let position = world.in_parent(entity, stride.feet);
        world.get_mut::<Transform>(entity).into_iter().for_each(|mut transform| transform.position = position);
    }
    world.turn_by(entity, stride.turn);
    if let Some(crusher) = stride.crushed_by.filter(|_| !was_crushed) {
        world.signal(Signal::to("crush", Id(crusher)).by(Id(owner)));
    }
}

fn move_bodies(world: &World, physics: &mut Physics) {
    let entities = &physics.movers[..physics.bodies];
    let mut stored = world.ecs.view::<&mut Body>();
    let mut bodies: Vec<_> = entities.iter().filter_map(|&entity| stored.get_mut(entity).cloned()).collect();
    let turns = physics.space.step_bodies(&mut bodies.iter_mut().collect::<Vec<_>>());
    let mut moved = Vec::new();
    let mut places = world.ecs.view::<(&Identity, &mut Transform, Option<&Visual>)>();
    for (index, (&entity, body)) in entities.iter().zip(bodies).enumerate() {
        let (solid, turn) = (&physics.space.solids[index], turns[index]);
        if let Some((identity, transform, visual)) =
            places.get_mut(entity).filter(|_| solid.centre != physics.starts[index] || turn != Angle::ZERO)
        {
            if let Some(spin) = spin(&body, solid, turn) {
                transform.rotation = (spin * transform.rotation).normalize();
            }
            let middle = measure(world, visual).0;
            let offset = if middle == Vec3::ZERO { middle } else { transform.to_affine().linear * middle };
            transform.position = solid.centre - offset;
            moved.extend(identity.parent.map(|_| (entity, solid.centre, offset)));
        }
        stored.get_mut(entity).into_iter().for_each(|old| old.clone_from(&body));
    }
    drop(places);
    for (entity, centre, offset) in moved {
        let position = world.in_parent(entity, centre) - offset;
        world.get_mut::<Transform>(entity).into_iter().for_each(|mut transform| transform.position = position);
    }
}

/// How a body turns in this tick: a sphere as if it rolled, and anything with the mesh under it.
fn spin(body: &Body, solid: &Solid, turn: Angle) -> Option<Quat> {
    let ridden = (turn != Angle::ZERO).then(|| Quat::from_axis_angle(Vec3::Y, turn));
    let Some(Shape::Sphere(_)) = body.shape else { return ridden };
    // Half the angle is near enough to its own tangent, and the result is normalised.
    let vector = Vec3::Y.cross(body.velocity) / (solid.bounds().half_size().y * (2 * crate::world::TICKS_PER_SECOND));
    let rolled = Quat { vector, scalar: Fixed::ONE };
    Some(ridden.map_or(rolled, |ridden| ridden * rolled))
}

#[derive(Deserialize)]
pub(super) struct Push {
    target: Target,
    velocity: Vec3,
}

/// The action `push`: adds to the velocity of bodies, or throws characters upward.
pub(super) fn push(world: &mut World, Push { target, velocity }: Push, cause: Cause) -> Result<(), String> {
    for entity in world.targets(&target, cause)? {
        match (world.get_mut::<Character>(entity), world.get_mut::<Body>(entity)) {
            (Some(mut character), _) => character.throw(velocity.y),
            (_, Some(mut body)) => (body.velocity, body.creeping) = (body.velocity + velocity, 0),
            _ => return Err(format!("`{}` has no `body` or `character`", &*target)),
        }
    }
    Ok(())
}
