//! Plays a [`Game`] in a window, with its menus, settings, saves, sound and console.
//!
//! ```no_run
//! use wobble::player::{self, Options};
//! use wobble::prelude::{Registry, open_game};
//!
//! player::run(&mut open_game("my-game", Registry::standard())?, Options::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod console;
mod controls;
mod loading;
mod profile;

use std::cell::RefCell;
use std::rc::Rc;

use wobble_core::input::{Button as Action, Input};
use wobble_core::picture::{Shot, Size};
use wobble_game::menus::{MenuEvent, Menus, Screen};
use wobble_game::settings::{RendererChoice, Settings};
use wobble_game::{Divergence, Game, Playback};
use wobble_softraster::SoftOptions;

use crate::audio::Speaker;
use crate::window::{self, Button, Devices, Error, Event, RendererMode, Window};
use console::Console;
use controls::Controls;
use profile::{Profile, Slot};
pub use profile::{folder, folder_name, slug};

/// Ticks of an ending before a key leaves it, so that one which was meant for the game does not.
const ENDING_TICKS: u32 = 180;

/// How to play. What is given here overrides the player's settings for one run.
#[derive(Default)]
pub struct Options {
    /// Which renderer draws.
    pub renderer: Option<RendererMode>,
    /// The picture's size.
    pub size: Option<Size>,
    /// How the software renderer uses the CPU.
    pub soft: SoftOptions,
    /// Goes straight into the game as it stands.
    pub skip_title: bool,
    /// Closes the window after this many ticks.
    pub ticks: Option<u64>,
    /// A replay to watch in place of playing. It reads and writes no saves.
    pub playback: Option<Playback>,
}

/// How a run went.
#[derive(Clone, Debug, Default)]
pub struct Played {
    /// The ticks that were played.
    pub ticks: u64,
    /// Where a replay differed from its recording.
    pub divergence: Option<Divergence>,
    /// What went wrong in the game's files and rules. Each was shown and printed as it came.
    pub problems: Vec<wobble_content::Error>,
}

impl Played {
    /// Plays and counts one tick: that of `playback`, or without one, of `input`. Returns `false` once the run is over,
    /// which is at a divergence or after `limit` ticks. Only without a limit does it end with the replay.
    pub fn tick(
        &mut self,
        game: &mut Game,
        playback: Option<&mut Playback>,
        limit: Option<u64>,
        input: impl FnOnce() -> Input,
    ) -> bool {
        if limit == Some(self.ticks) {
            return false;
        }
        match playback.map(|playback| playback.step(game)) {
            None => game.tick(input()),
            Some(Ok(true)) => {}
            Some(Ok(false)) if limit.is_some() => game.tick(Input::default()),
            Some(Ok(false)) => return false,
            Some(Err(divergence)) => {
                (self.ticks, self.divergence) = (divergence.tick, Some(divergence));
                return false;
            }
        }
        self.ticks += 1;
        true
    }
}

/// Plays `game` until the player quits.
pub fn run(game: &mut Game, options: Options) -> Result<Played, Error> {
    let mut player = Player::open(game, options)?;
    while player.frame(game)? {}
    Ok(player.played)
}

/// The loop of [`run`], for a program that has work of its own between frames.
pub struct Player {
    /// The window, which the game's loading screen borrows while a tick waits for a scene.
    pub window: Rc<RefCell<Window>>,
    /// How the run has gone so far.
    pub played: Played,
    devices: Devices,
    _speaker: Speaker,
    profile: Profile,
    menus: Menus,
    /// The settings that are in effect.
    applied: Settings,
    controls: Controls,
    console: Console,
    shot: Shot,
    playback: Option<Playback>,
    last_tick: Option<u64>,
    at_title: bool,
    /// Where the pointer was in the last frame of play.
    pointer: Option<[u32; 2]>,
    /// The game's count of checkpoints when it was last saved for one.
    checkpoints: u64,
}

impl Player {
    /// Opens the window and the sound device for `game`.
    pub fn open(game: &mut Game, options: Options) -> Result<Self, Error> {
        let title = Some(game.manifest().title.as_str()).filter(|title| !title.is_empty()).unwrap_or(game.scene());
        // A pack chooses its own title, and must not reach another game's saves by taking that game's.
        let name = game.url().map_or(title.to_owned(), |url| format!("{title} {url}"));
        let (profile, mut settings, trouble) = Profile::open(&name);
        let renderer = options.renderer.unwrap_or(mode(settings.renderer));
        settings.size = options.size.unwrap_or(settings.size);
        settings.renderer = match renderer {
            RendererMode::Auto => RendererChoice::Auto,
            RendererMode::PreferGpu | RendererMode::Gpu => RendererChoice::Gpu,
            RendererMode::Soft => RendererChoice::Soft,
        };
        let Settings { size, fullscreen, .. } = settings;
        let mut player = Self {
            window: Rc::new(
                Window::open(title, window::Options { renderer, soft: options.soft, size, fullscreen })?.into(),
            ),
            devices: Devices::default(),
            played: Played::default(),
            _speaker: Speaker::open(game.mixer().clone()),
            profile,
            menus: Menus::new(title, settings.clone(), controls::default_bindings()),
            applied: settings,
            controls: Controls::default(),
            console: Console::default(),
            shot: Shot::default(),
            at_title: !options.skip_title && options.playback.is_none(),
            pointer: None,
            playback: options.playback,
            last_tick: options.ticks,
            checkpoints: game.checkpoints_reached(),
        };
        let bindings = player.controls.bind(&player.applied);
        trouble.into_iter().chain(bindings).for_each(|trouble| player.warn(trouble));
        game.mixer().set_volumes(player.applied.volumes);
        if player.at_title {
            player.open_menu(Screen::Title, game);
        }
        game.set_loading_screen(Some(loading::screen(&player.window, size)));
        // A reload would make a recording differ from its replay.
        if player.playback.is_none() && game.recording().is_none() {
            game.watch().unwrap_or_else(|error| player.warn(error));
        }
        Ok(player)
    }

    /// Waits for the next frame, plays it and shows it. Returns `false` once the run is over.
    pub fn frame(&mut self, game: &mut Game) -> Result<bool, Error> {
        let is_open = self.window.borrow_mut().next_frame();
        // A copy, so that the window is free for the loading screen while the game runs.
        self.devices.clone_from(self.window.borrow().devices());
        game.update();
        let goes_on = is_open
            && if self.playback.is_some() {
                !self.controls.pressed(&self.devices, Action::Pause) && self.advance(game)
            } else if self.menus.is_open() {
                self.follow_menus(game)
            } else {
                self.console.update(&self.devices, game) || self.play(game)
            };
        for problem in game.take_problems() {
            if !self.played.problems.contains(&problem) {
                self.warn(&problem);
                self.played.problems.push(problem);
            }
        }
        // F11 is the window's own key.
        if self.window.borrow().is_fullscreen() != self.applied.fullscreen {
            self.applied.fullscreen ^= true;
            self.menus.settings.fullscreen = self.applied.fullscreen;
            self.apply_settings(game);
        }
        let halted = self.menus.is_open() || self.console.is_open();
        if halted {
            self.controls.rest();
        }
        game.mixer().pause(halted && !self.at_title);
        let looks_around = self.playback.is_none() && game.ending().is_none() && game.dialogue().is_none();
        self.window.borrow_mut().capture_pointer(!halted && looks_around);
        if goes_on {
            self.show(game)?;
        }
        Ok(goes_on)
    }

    fn play(&mut self, game: &mut Game) -> bool {
        let devices = &self.devices;
        let pressed = |action| self.controls.pressed(devices, action);
        match game.ending() {
            Some(ending) if ending.ticks >= ENDING_TICKS && (pressed(Action::Use) || pressed(Action::Pause)) => {
                self.obey(MenuEvent::ToTitle, game);
            }
            None if pressed(Action::Pause) || devices.events.contains(&Event::FocusLost) => {
                self.open_menu(Screen::Pause, game);
            }
            None if pressed(Action::Inventory) => self.open_menu(Screen::Inventory, game),
            _ => {
                // A pointer that lies still must not take the mark back from the keys.
                let moved = std::mem::replace(&mut self.pointer, devices.pointer)
                    .is_some_and(|old| Some(old) != devices.pointer);
                if let Some(pixel) = devices.pointer.filter(|_| moved || devices.pressed(Button::MouseLeft)) {
                    game.point_at(pixel);
                }
                game.scroll_choices(-devices.wheel);
                self.controls.follow(devices, self.window.borrow().look(), &self.applied);
                return self.advance(game);
            }
        }
        true
    }

    /// Plays the ticks of this frame. Returns whether there are more to come.
    fn advance(&mut self, game: &mut Game) -> bool {
        let ticks = self.window.borrow().ticks();
        for _ in 0..ticks {
            if !self.played.tick(game, self.playback.as_mut(), self.last_tick, || self.controls.tick()) {
                return false;
            }
        }
        let reached = std::mem::replace(&mut self.checkpoints, game.checkpoints_reached()) != self.checkpoints;
        if reached && self.playback.is_none() && game.ending().is_none() {
            self.profile.save(game, Slot::Checkpoint).unwrap_or_else(|error| self.warn(error));
        }
        true
    }

    fn open_menu(&mut self, screen: Screen, game: &Game) {
        (self.menus.can_load, self.menus.items) = (self.profile.has_save(), game.inventory());
        self.menus.open(screen);
    }

    fn follow_menus(&mut self, game: &mut Game) -> bool {
        let mut input = self.controls.menu(&self.devices);
        input.back |=
            self.menus.screen() == Some(Screen::Inventory) && self.controls.pressed(&self.devices, Action::Inventory);
        let event = self.menus.update(&input, self.shot.size);
        event.into_iter().for_each(|event| self.obey(event, game));
        event != Some(MenuEvent::Quit)
    }

    fn obey(&mut self, event: MenuEvent, game: &mut Game) {
        let done = match event {
            MenuEvent::NewGame | MenuEvent::ToTitle => game.new_game(),
            MenuEvent::Load => self.profile.load(game).map(|skipped| skipped.iter().for_each(|error| self.warn(error))),
            MenuEvent::Save => {
                self.profile.save(game, Slot::Manual).map(|()| self.window.borrow_mut().notify("Saved."))
            }
            MenuEvent::SettingsChanged => return self.apply_settings(game),
            MenuEvent::Resume | MenuEvent::Quit => return,
        };
        // A checkpoint at the very start is not worth the last one's place.
        self.checkpoints = game.checkpoints_reached();
        self.at_title = event == MenuEvent::ToTitle || self.at_title && done.is_err();
        if self.at_title {
            self.open_menu(Screen::Title, game);
        }
        done.unwrap_or_else(|error| self.warn(error));
    }

    fn apply_settings(&mut self, game: &Game) {
        if self.menus.settings.renderer != self.applied.renderer {
            self.window.borrow_mut().set_renderer(mode(self.menus.settings.renderer));
        }
        self.window.borrow_mut().set_fullscreen(self.menus.settings.fullscreen);
        self.menus.settings.fullscreen = self.window.borrow().is_fullscreen();
        let before = std::mem::replace(&mut self.applied, self.menus.settings.clone());
        self.controls.bind(&self.applied);
        game.mixer().set_volumes(self.applied.volumes);
        self.profile.keep_settings(&before, &self.applied).unwrap_or_else(|error| self.warn(error));
    }

    fn show(&mut self, game: &mut Game) -> Result<(), Error> {
        self.shot.size = self.applied.size;
        game.set_comfort(self.applied.comfort);
        game.show(&mut self.shot);
        if self.menus.is_open() {
            self.shot.overlays.clear();
        }
        if self.at_title {
            // A game that fades in would have its title on black.
            self.shot.fade = [0; 3];
        }
        self.applied.brighten(&mut self.shot);
        self.window.borrow_mut().show_with(&mut self.shot, game.assets(), |canvas| {
            self.menus.draw(canvas);
            game.errors().iter().take(1).for_each(|error| canvas.error(&error.to_string()));
            game.progress().iter().for_each(|step| canvas.progress(&step.stage, step.done, step.total));
            self.console.draw(canvas);
        })
    }

    fn warn(&mut self, trouble: impl ToString) {
        crate::log::say(format_args!("warning: {}", trouble.to_string()));
        self.window.borrow_mut().notify(trouble.to_string());
    }
}

/// A choice that is saved must never lock the player out, so it always has the fallback.
fn mode(choice: RendererChoice) -> RendererMode {
    match choice {
        RendererChoice::Auto => RendererMode::Auto,
        RendererChoice::Gpu => RendererMode::PreferGpu,
        RendererChoice::Soft => RendererMode::Soft,
    }
}
