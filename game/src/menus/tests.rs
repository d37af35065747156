use wobble_core::asset::Assets;
use wobble_core::math::Rng;
use wobble_core::picture::Shot;

use super::*;
use crate::panels::{Canvas, Font};
use crate::settings::RendererChoice;

fn menus(screen: Screen) -> Menus {
    let bind =
        |action: &str, inputs: &[&str]| (action.to_owned(), inputs.iter().map(|&name| name.to_owned()).collect());
    let defaults = vec![bind("use", &["e", "pad_south"]), bind("jump", &["space", "pad_east"])];
    let mut menus = Menus::new("Test", Settings::default(), defaults);
    menus.open(screen);
    menus
}

/// Presses the buttons that `words` names, or `+NAME` for a raw input, and returns the last event.
fn press(menus: &mut Menus, words: &str) -> Option<MenuEvent> {
    let input = |word: &str| MenuInput {
        up: word == "up",
        down: word == "down",
        left: word == "left",
        right: word == "right",
        confirm: word == "ok",
        back: word == "back",
        pressed: word.strip_prefix('+').map(str::to_owned),
        ..MenuInput::default()
    };
    words.split(' ').fold(None, |_, word| menus.update(&input(word), Size::LOW))
}

#[test]
fn the_title_offers_a_save_only_if_there_is_one() {
    let mut menus = menus(Screen::Title);
    assert_eq!(press(&mut menus, "back ok"), Some(MenuEvent::NewGame));
    assert!(!menus.is_open());
    menus.can_load = true;
    menus.open(Screen::Title);
    assert_eq!(press(&mut menus, "ok"), Some(MenuEvent::Load));
}

#[test]
fn leaving_a_game_asks_first() {
    let mut menus = menus(Screen::Pause);
    assert_eq!(press(&mut menus, "up up ok ok"), None);
    assert_eq!(press(&mut menus, "ok down ok"), Some(MenuEvent::ToTitle));
    assert_eq!(menus.screen(), Some(Screen::Title));
    menus.open(Screen::Inventory);
    assert_eq!(press(&mut menus, "back"), Some(MenuEvent::Resume));
}

#[test]
fn a_still_pointer_leaves_the_cursor_alone_when_the_resolution_changes() {
    let mut menus = menus(Screen::Options);
    let mut point = |pixel, size| {
        menus.update(&MenuInput { pointer: Some(pixel), ..MenuInput::default() }, size);
        menus.pages[0].cursor
    };
    assert_eq!([point([160, 150], Size::LOW), point([320, 300], Size::HIGH)], [0, 0]);
    assert_ne!(point([322, 300], Size::HIGH), 0);
}

#[test]
fn options_follow_the_keys() {
    let mut menus = menus(Screen::Options);
    assert_eq!(press(&mut menus, "left down down down ok down right down left"), Some(MenuEvent::SettingsChanged));
    let Settings { renderer, size, comfort, brightness, volumes, .. } = menus.settings;
    assert_eq!((renderer, size, comfort, brightness, volumes.master), (RendererChoice::Soft, Size::HIGH, true, 1, 90));
    assert_eq!(press(&mut menus, "right right"), None, "a slider stops at its end");
}

#[test]
fn a_click_sets_a_slider_at_any_size() {
    for scale in [1, 2, 4] {
        let mut menus = menus(Screen::Options);
        let click = MenuInput { pointer: Some([200 * scale, 124 * scale]), click: true, ..MenuInput::default() };
        menus.update(&click, Size::new(320 * scale, 240 * scale).unwrap());
        assert_eq!(menus.settings.volumes.master, 30);
    }
}

#[test]
fn binding_an_input_in_use_swaps_it() {
    let mut menus = menus(Screen::Controls);
    assert_eq!(press(&mut menus, "ok +Escape"), None);
    assert_eq!(press(&mut menus, "ok +space"), Some(MenuEvent::SettingsChanged));
    let inputs: Vec<_> = menus.bindings().into_iter().map(|(_, inputs)| inputs.join(" ")).collect();
    assert_eq!(inputs, ["space pad_south", "pad_east e"]);
    press(&mut menus, "down down ok");
    assert!(menus.settings.bindings.is_empty());
}

#[test]
fn random_input_at_any_size_always_draws_a_page() {
    let (mut rng, mut font, mut assets) = (Rng::new(1), Font::default(), Assets::default());
    let mut menus = menus(Screen::Title);
    for _ in 0..3000 {
        let size = rng.pick(&[(1, 1), (33, 900), (256, 224), (320, 240), (641, 479), (1280, 960)]);
        let mut shot = Shot { size: Size::new(size.0, size.1).unwrap(), ..Shot::default() };
        let [up, down, left, right, confirm, back, click] = [4, 3, 5, 5, 4, 20, 6].map(|odds| rng.one_in(odds));
        let pointer = rng.one_in(3).then(|| [rng.below(size.0), rng.below(size.1)]);
        let pressed = rng.one_in(3).then(|| rng.pick(&["e", "pad_east", "ö"]).to_owned());
        let input = MenuInput { up, down, left, right, confirm, back, click, pointer, pressed, wheel: rng.int(-2..=2) };
        menus.update(&input, shot.size);
        menus.items = vec![Item { name: "Key".to_owned(), ..Item::default() }; rng.below(20) as usize];
        menus.can_load = rng.one_in(2);
        if !menus.is_open() {
            menus.open(rng.pick(&[Screen::Pause, Screen::Options, Screen::Controls]));
        }
        menus.draw(&mut Canvas::new(&mut font, &mut assets, &mut shot));
        assert!(!shot.overlays.is_empty());
    }
}
