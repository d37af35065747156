//! Times spawning, a cached start and hot reload: `cargo run --release -p wobble-game --example loading [FOLDER MAP IMAGE]`.
//!
//! `MAP` and `IMAGE`, a texture of it, are paths in `FOLDER`, which is copied and left as it is.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wobble_content::cache::Cache;
use wobble_content::files::{Folder, Memory};
use wobble_content::images;
use wobble_content::load::Loader;
use wobble_content::placement::{Cast, LoadCatalog};
use wobble_core::picture::{Frame, Shot};
use wobble_core::world::{Library, Plan, Registry, World};
use wobble_game::{Game, Options};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    [1_000, 10_000, 100_000].into_iter().try_for_each(time_spawning)?;
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [folder, map, image] => time_level(Path::new(folder), map, image),
        _ => Ok(()),
    }
}

/// Prints the median of what `run` says that it took.
fn report(what: &str, mut run: impl FnMut() -> Result<Duration>) -> Result {
    let mut times = (0..9).map(|_| run()).collect::<Result<Vec<_>>>()?;
    times.sort();
    println!("{what}: {:.1?} ({:.1?} to {:.1?})", times[4], times[0], times[8]);
    Ok(())
}

/// From loaded files to a world: resolving, choosing, compiling the prefabs and making the instances.
fn time_spawning(count: u32) -> Result {
    let placement = |n| {
        format!("[[placement]]\nentity = 'imp'\nvisual = 'v{}'\nposition = [{}, 0, {}]\n", n % 100, n % 300, n / 300)
    };
    let visuals: Vec<_> = (0..100).map(|n| format!("v{n}")).collect();
    let files = Memory::from_iter([
        ("catalog.toml", "[[scene]]\nfile = 'yard.toml'\nstages = ['stage.toml']".to_owned()),
        ("definitions.toml", format!("[imp]\nstats = {{ HP = 9, ATK = 3, DEF = 1 }}\nallowed = {visuals:?}")),
        ("assets.toml", visuals.iter().fold("[base]".to_owned(), |index, key| format!("{index}\n{key} = 'imp.obj'"))),
        ("stage.toml", (0..count).map(placement).collect()),
        ("yard.toml", String::new()),
        ("imp.obj", String::new()),
    ]);
    let (mut loader, start) = (Loader::new(Arc::new(files), Cache::none()), Instant::now());
    let catalog = loader.load(LoadCatalog).wait()?;
    let _loaded = Cast::load(&mut loader, &catalog, "yard.toml", 0)?;
    println!("read {count} placements: {:.1?}", start.elapsed());
    report(&format!("spawn {count} placements"), || {
        let (mut library, start) = (Library { registry: Registry::standard(), ..Library::default() }, Instant::now());
        let (cast, mut plan) = (Cast::load(&mut loader, &catalog, "yard.toml", 0)?, Plan::default());
        cast.add_prefabs(&mut library, &mut Vec::new());
        cast.place(&library, &mut plan);
        let world = World::new(Arc::new(library), &plan, Default::default());
        let time = start.elapsed();
        assert_eq!(world.ecs.len(), count);
        Ok(time)
    })
}

fn time_level(original: &Path, map: &str, image: &str) -> Result {
    let scratch = tempfile::tempdir()?;
    copy(original, &scratch.path().join("game"))?;
    let folder = Folder::new(scratch.path().join("game"));
    let options =
        Options { cache: Cache::at(scratch.path().join("cache")), scene: Some(map.into()), ..Options::default() };
    let first_frame = |game: &mut Game| {
        let mut shot = Shot::default();
        game.show(&mut shot);
        Frame::new(&shot, game.assets())
    };
    let open = || {
        let start = Instant::now();
        let mut game = Game::open(Arc::new(folder.clone()), options.clone())?;
        first_frame(&mut game);
        Result::Ok((game, start.elapsed()))
    };
    let (mut game, time) = open()?;
    let triangles: usize = game.assets().meshes.iter().map(|(_, mesh)| mesh.triangle_count()).sum();
    println!("first start, {triangles} triangles: {time:.1?}");
    report("second start", || Ok(open()?.1))?;

    game.watch()?;
    let texture = images::read(&folder, image)?;
    let mut pixels = texture.to_rgba();
    report("from saving a texture to its frame", || {
        pixels[0] = pixels[0].wrapping_add(8);
        fs::write(folder.locate(image), images::encode_png(texture.width(), texture.height(), &pixels))?;
        let start = Instant::now();
        while !game.update() {
            assert!(start.elapsed().as_secs() < 20, "{map} does not use {image}");
            std::thread::sleep(Duration::from_secs(1) / 60);
        }
        first_frame(&mut game);
        Ok(start.elapsed())
    })
}

fn copy(from: &Path, to: &Path) -> Result {
    if from.is_file() {
        return Ok(fs::write(to, fs::read(from)?)?);
    }
    fs::create_dir(to)?;
    from.read_dir()?.flatten().try_for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())))
}
