//! Draws every panel into a folder of PNG files: `cargo run --example panels -- FOLDER [SIZE] [BACKDROP.png]`.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use wobble::asset::{Assets, Rgb, Texture};
use wobble::content::files::Folder;
use wobble::content::images;
use wobble::picture::{Frame, Rect, Renderer, Shot, Size};
use wobble::softraster::{SoftOptions, SoftRenderer};
use wobble_game::menus::{MenuEvent, MenuInput, Menus, Screen};
use wobble_game::panels::{Canvas, DialogueBox, Font, Item, Passage, Picture};
use wobble_game::settings::Settings;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let folder = Path::new(arguments.first().context("name a folder for the pictures")?);
    let size: Size = arguments.get(1).map_or(Ok(Size::LOW), |size| size.parse()).map_err(|error| anyhow!("{error}"))?;
    std::fs::create_dir_all(folder)?;

    let (mut font, mut assets) = (Font::default(), Assets::default());
    let mut add = |texture: Texture| {
        let rect = Rect::new(0, 0, texture.width() as u16, texture.height() as u16);
        Picture { texture: assets.textures.add(texture), rect }
    };
    let face = add(Texture::from_fn(32, 32, |x, y| {
        let light = 220u32.saturating_sub(x.abs_diff(14).pow(2) * 3 / 2 + y.abs_diff(14).pow(2)) as u8;
        [light, light / 4 * 3, light / 2, 255]
    }));
    let backdrop = match arguments.get(2) {
        Some(file) => {
            Some(add(Folder::holding(Path::new(file)).and_then(|(files, name)| images::read(&files, &name))?))
        }
        None => None,
    };

    let mut renderer = SoftRenderer::new(SoftOptions::default());
    let mut draw = |name: &str, panels: &dyn Fn(&mut Canvas)| -> Result<()> {
        let mut shot = Shot { size, sky: Rgb([72, 76, 84]), ..Shot::default() };
        let mut canvas = Canvas::new(&mut font, &mut assets, &mut shot);
        backdrop.into_iter().for_each(|backdrop| canvas.picture(backdrop, canvas.screen()));
        panels(&mut canvas);
        renderer.draw(&Frame::new(&shot, &assets), &assets)?;
        Ok(images::write_picture(&folder.join(format!("{name}.png")), &renderer.image()?)?)
    };

    let choices =
        ["Who put the lamp out?", "Show him the brass key, and ask which of the doors below it was made for", "Leave"];
    let (few, many) =
        (choices.map(String::from), [choices; 4].concat().into_iter().map(String::from).collect::<Vec<_>>());
    let text = "Nobody has come up these stairs in eleven years. You are wet through. Was it the ferry?";
    let scripts = "Déjà vu: Straße, mañana, Łódź.\nДверь заперта с той стороны.\n문이 반대쪽에서 잠겨 있다.";
    for (name, passage) in [
        ("dialogue", Passage { speaker: Some("The Keeper"), has_portrait: true, text, choices: &few }),
        ("scripts", Passage { text: scripts, ..Passage::default() }),
        ("choices", Passage { speaker: Some("Anna"), has_portrait: false, text, choices: &many }),
    ] {
        draw(name, &|canvas| DialogueBox::finished(&passage).draw(canvas, &passage, Some(face)))?;
    }
    draw("notices", &|canvas| {
        canvas.notice("Took the brass key.");
        canvas.error("rooms/cellar.toml:14: unknown action `opne`; did you mean `open`?");
        canvas.prompt("Open the door");
    })?;
    draw("progress", &|canvas| canvas.progress("Downloading the cellar", 5, 8))?;
    draw("console", &|canvas| {
        canvas.console(&["> get trust", "3", "> gvie key", "error: unknown action `gvie`"], "give key")
    })?;
    draw("ending", &|canvas| canvas.ending("Low Tide", "The ferry came at dawn. Nobody asked about the light.", 600))?;

    let bindings =
        [("forward", "w up pad_up"), ("turn_left", "left"), ("use", "e mouse_left pad_south"), ("run", "left_shift")];
    let bindings = bindings.map(|(action, inputs)| (action.to_owned(), inputs.split(' ').map(String::from).collect()));
    let mut menus = Menus::new("The Drowned Light", Settings::default(), bindings.into());
    let item =
        |name: &str, count| Item { name: name.to_owned(), description: text.to_owned(), count, icon: Some(face) };
    (menus.can_load, menus.items) =
        (true, vec![item("Brass key", 1), item("Matches", 12), item("A letter, unsigned and wet", 1)]);
    for (name, screen) in [
        ("title", Screen::Title),
        ("pause", Screen::Pause),
        ("inventory", Screen::Inventory),
        ("options", Screen::Options),
        ("controls", Screen::Controls),
        ("confirm", Screen::Confirm(MenuEvent::Quit)),
    ] {
        menus.open(screen);
        menus.update(&MenuInput { down: true, ..MenuInput::default() }, size);
        draw(name, &|canvas| menus.draw(canvas))?;
    }
    Ok(())
}
