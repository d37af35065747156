//! Things that the player uses: doors, items and people.

use hecs::Entity;

use super::components::settings;
use super::requests::StartStory;
use super::{Id, Mover, Registry, Stage, World};
use crate::data::{Data, ItemName, Kind, Knot, SoundFile};
use crate::input::Button;
use crate::logic::{Cause, Expr, Signal};
use crate::math::{Fixed, Vec3};

/// Metres above the player's feet from which reach is measured.
const CHEST: Fixed = Fixed::lit("1.1");

settings! {
    /// `usable`: gets the signal `use` when the player faces it and presses the button.
    pub struct Usable {
        /// What the screen offers; without it, a word that suits a door, item or person.
        prompt: String,
        /// Metres from the player's chest to its model, or its position.
        reach: Fixed = Fixed::lit("1.8"),
        /// What must hold for it to be offered.
        #[serde(rename = "if")]
        condition: Option<Expr>,
    }
}

settings! {
    /// `door`: opens and closes its [`Mover`] when it is used.
    pub struct Door {
        /// The item that unlocks it.
        key: Option<ItemName>,
        /// Whether it stays shut until a rule unlocks it.
        locked: bool,
        /// Whether the player still has the key afterward.
        keep_key: bool,
        /// What shows when it will not open.
        locked_text: String = "It is locked.".to_owned(),
        /// A sound for when it will not open.
        locked_sound: Option<SoundFile>,
    }
}

settings! {
    /// `item`: goes into the inventory when it is used.
    pub struct Item {
        /// The item.
        name: ItemName,
        /// How many.
        count: u16 = 1,
        /// Whether walking into it takes it.
        touch: bool,
        /// A sound for when it is taken.
        sound: Option<SoundFile>,
    }
}

settings! {
    /// `talk`: starts the story when it is used.
    pub struct Talk {
        /// Where in the story.
        knot: Knot,
    }
}

pub(super) fn register(registry: &mut Registry) {
    let swing = Kind::Table(vec![("turn".to_owned(), Data::text("0 90 0"))]).into();
    registry
        .component::<Usable>("usable")
        .component::<Door>("door")
        .component::<Item>("item")
        .component::<Talk>("talk");
    registry.implies("door", "mover", Some(swing));
    registry.implies("door", "usable", None).implies("item", "usable", None).implies("talk", "usable", None);
    registry.system(Stage::Sense, notice).reaction("use", use_entity);
    registry.signals(&["use", "locked", "unlocked", "taken", "got", "lost_item"]);
}

impl World {
    /// What the use button would use now.
    pub fn focus(&self) -> Option<Entity> {
        self.entity(self.focus?).filter(|&entity| !self.is_hidden(entity))
    }

    /// What the screen offers for [`World::focus`].
    pub fn prompt(&self) -> Option<String> {
        let entity = self.focus().filter(|_| !self.state.in_dialogue && !self.state.input_locked)?;
        let (prompt, open) = (self.cloned::<Usable>(entity)?.prompt, self.get::<Mover>(entity).is_some_and(|m| m.open));
        Some(match self.get::<Item>(entity) {
            _ if !prompt.is_empty() => prompt,
            Some(item) => format!("Take {}", self.library.title(&item.name)),
            None if self.get::<Door>(entity).is_some() => if open { "Close" } else { "Open" }.to_owned(),
            None if self.get::<Talk>(entity).is_some() => "Talk".to_owned(),
            None => "Use".to_owned(),
        })
    }

    /// Adds `change` of an item to the inventory, or takes it away, and lets rules know.
    pub fn give(&mut self, item: &str, change: i32) {
        let before = self.state.inventory.count(item);
        self.state.inventory.add(item, change);
        if self.state.inventory.count(item) != before {
            self.signal(Signal::named(if change > 0 { "got" } else { "lost_item" }).about(item));
        }
    }
}

fn notice(world: &mut World) {
    world.focus = None;
    let Some(player) = world.player() else { return };
    let chest = world.position(player) + Vec3::Y * CHEST;
    for entity in world.each::<Item>() {
        let near = || (world.bounds(entity).nearest(chest) - chest).length() < CHEST + Fixed::lit("0.15");
        if world.get::<Item>(entity).is_some_and(|item| item.touch) && near() && !world.is_hidden(entity) {
            world.signal(Signal::to("use", world.id(entity)).by(Id::player()));
        }
    }
    world.focus = best_usable(world, player, chest).map(|entity| world.id(entity));
    if let Some(id) = world.focus.filter(|_| world.pressed.has(Button::Use)) {
        world.signal(Signal::to("use", id).by(Id::player()));
    }
}

/// The usable thing in reach, in sight and ahead of the player that is nearest to where they look.
fn best_usable(world: &mut World, player: Entity, chest: Vec3) -> Option<Entity> {
    let facing = -world.global(player).linear.column(2);
    // Through the player's own eyes, looking down tells a key on a table from the door behind it.
    let first_person = (world.camera.position - chest).length() < Fixed::ONE;
    let (eye, gaze) = if first_person { (world.camera.position, world.camera.ahead()) } else { (chest, facing) };
    let mut candidates = Vec::new();
    for entity in world.each::<Usable>() {
        let bounds = world.bounds(entity);
        let distance = (bounds.nearest(chest) - chest).length();
        if world.get::<Usable>(entity).is_none_or(|usable| distance > usable.reach) || world.is_hidden(entity) {
            continue;
        }
        let aim = bounds.nearest(eye + gaze * (bounds.nearest(eye) - eye).length());
        let level = (aim - eye).flat();
        if level.length() < Fixed::lit("0.3") || level.dot(facing) * 2 > level.length() {
            let aimed = (aim - eye).normalize().map_or(Fixed::ONE, |toward| toward.dot(gaze));
            candidates.push((distance - aimed * 4, entity, aim));
        }
    }
    candidates.sort_by_key(|(score, ..)| *score);
    let sight = world.library.registry.line_of_sight;
    let found = candidates.into_iter().find(|&(_, entity, aim)| {
        let cause = Cause { this: Some(world.id(entity)), other: Some(Id::player()) };
        let condition = world.cloned::<Usable>(entity).and_then(|usable| usable.condition);
        // Short of the thing itself, which may lie in a floor or hang in a wall.
        let end = aim + (eye - aim).normalize().unwrap_or_default() / 4;
        entity != player
            && world.get::<super::Identity>(entity).is_some_and(|identity| !identity.hears_all())
            && condition.is_none_or(|condition| world.holds(&condition, cause, entity))
            && sight.is_none_or(|clear| clear(world, [eye, end], [player, entity]))
    });
    found.map(|(_, entity, _)| entity)
}

fn use_entity(world: &mut World, signal: &Signal) {
    let Some(entity) = signal.target.and_then(|id| world.entity(id)) else { return };
    let raise = |world: &mut World, name: &str| world.signal(Signal { name: name.to_owned(), ..signal.clone() });
    if let Some(talk) = world.cloned::<Talk>(entity) {
        let cause = Cause { this: signal.target, other: signal.other };
        world.request("start_story", &StartStory { knot: talk.knot }, cause);
    }
    if let Some(item) = world.cloned::<Item>(entity).filter(|_| !world.is_hidden(entity)) {
        world.play_sound(item.sound.as_ref(), None);
        world.state.say(format!("Took {}.", world.library.title(&item.name)), None);
        world.give(&item.name, item.count.into());
        // Hidden rather than despawned, so that its own rules still run, and `show` can offer it again.
        world.put(entity, super::Hidden(true));
        raise(world, "taken");
    }
    let Some(door) = world.cloned::<Door>(entity) else { return };
    let open = world.get::<Mover>(entity).is_some_and(|mover| mover.open);
    if !open && (door.locked || door.key.as_ref().is_some_and(|key| world.state.inventory.count(key) == 0)) {
        world.play_sound(door.locked_sound.as_ref(), Some(entity));
        if !door.locked_text.is_empty() {
            world.state.say(door.locked_text, None);
        }
        return raise(world, "locked");
    }
    if let Some(key) = door.key.clone().filter(|_| !open) {
        world.state.say(format!("Unlocked with {}.", world.library.title(&key)), None);
        world.give(&key, -i32::from(!door.keep_key));
        world.put(entity, Door { key: None, ..door });
        raise(world, "unlocked");
    }
    world.set_open(entity, !open);
}
