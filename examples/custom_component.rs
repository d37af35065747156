//! A component, an action and a system of a game's own: `cargo run --example custom_component`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wobble::content::files::Memory;
use wobble::prelude::*;

/// Scenes, maps and Blender can set this, and saves keep it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Candle {
    /// Ticks that it can still burn.
    wax: u32,
    burning: bool,
}

/// Rules and the console write this as `kindle NAME`.
#[derive(Deserialize)]
struct Kindle {
    target: Target,
}

fn kindle(world: &mut World, Kindle { target }: Kindle, cause: Cause) -> Result<(), String> {
    let entity = world.target(&target, cause)?;
    world.get_mut::<Candle>(entity).ok_or("that is no candle")?.burning = true;
    Ok(())
}

fn burn(world: &mut World) {
    for entity in world.each::<Candle>() {
        let Some(Candle { wax: wax @ 1.., burning: true }) = world.cloned(entity) else { continue };
        world.put(entity, Candle { wax: wax - 1, burning: wax > 1 });
        if wax == 1 {
            world.signal(Signal::to("burnt_out", world.id(entity)));
        }
    }
}

const ROOM: &str = r#"
[[entity]]
name = "stub"
candle = { wax = 90 }
on_start = "kindle self"
on_burnt_out = "end_game 'Darkness'"
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut registry = Registry::standard();
    registry.component::<Candle>("candle").action("kindle", kindle).system(Stage::Move, burn).signals(&["burnt_out"]);

    // For a folder: `open_game("my_game", registry)`.
    let files = Memory::from_iter([("game.toml", "scene = 'room.toml'"), ("room.toml", ROOM)]);
    let mut game = Game::open(Arc::new(files), Options { registry, ..Options::default() })?;
    (0..120).for_each(|_| game.tick(Input::default()));
    let ending = game.ending().ok_or("the candle still burns")?;
    println!("{} after {} ticks", ending.title, game.world().state.tick);
    Ok(())
}
