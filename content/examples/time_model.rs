//! Times the import of a model, and the posing and showing of ten copies of it.
//!
//! `cargo run --release -p wobble-content --example time_model -- Knight.glb`

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use wobble_content::files::Folder;
use wobble_content::import::{ImportOptions, import};
use wobble_core::asset::Assets;
use wobble_core::math::Fixed;
use wobble_core::model::{Appearance, Figure, Playback, Pose};
use wobble_core::picture::Shot;

const COPIES: u32 = 10;
const FRAMES: i32 = 1000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = PathBuf::from(std::env::args_os().nth(1).ok_or("name a model")?);
    let (folder, path) = Folder::holding(&file)?;
    let start = Instant::now();
    let imported = import(&folder, &path, &ImportOptions::default(), &|_, _, _| {})?;
    println!("import: {:.1?} for {} triangles", start.elapsed(), imported.facts.triangles);

    let figure = Figure::new(imported.model, &mut Assets::default());
    let clips = figure.model().clips.len().max(1) as u32;
    let (mut pose, mut shot) = (Pose::default(), Shot::default());
    for (name, share) in [("one clip", Fixed::ZERO), ("cross-fading", Fixed::HALF)] {
        let start = Instant::now();
        for frame in 0..FRAMES {
            shot.clear();
            for copy in 0..COPIES {
                let playing = |clip: u32| Playback { clip: clip % clips, time: Fixed::ratio(frame, 60), looping: true };
                pose.set(figure.model(), Some(playing(7 * copy)), Some((playing(7 * copy + 1), share)));
                figure.show(&mut shot, &Appearance { pose: Some(&pose), ..Appearance::default() });
            }
            black_box(&shot);
        }
        println!("{COPIES} copies, {name}: {:.1?} a frame", start.elapsed() / FRAMES as u32);
    }
    Ok(())
}
