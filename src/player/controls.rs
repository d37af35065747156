//! From keys, mouse and gamepad to a game's [`Input`] and a menu's [`MenuInput`].

use wobble_core::input::{Button as Action, Buttons, Input};
use wobble_core::names;
use wobble_game::menus::MenuInput;
use wobble_game::settings::Settings;

use crate::window::{Button, Devices, Event};

const DEFAULTS: [(Action, &[Button]); 15] = {
    use Button::*;
    [
        (Action::Forward, &[W, Up, PadUp]),
        (Action::Back, &[S, Down, PadDown]),
        (Action::Left, &[A, PadLeftShoulder]),
        (Action::Right, &[D, PadRightShoulder]),
        (Action::TurnLeft, &[Left, PadLeft]),
        (Action::TurnRight, &[Right, PadRight]),
        (Action::LookUp, &[PageUp]),
        (Action::LookDown, &[PageDown]),
        (Action::Use, &[E, Enter, MouseLeft, PadSouth]),
        (Action::Jump, &[Space, PadEast]),
        (Action::Run, &[LeftShift, RightShift, PadLeftTrigger]),
        (Action::Flashlight, &[F, PadWest]),
        (Action::Inventory, &[Tab, I, PadNorth]),
        (Action::Pause, &[Escape, PadStart]),
        (Action::Action, &[Q, PadRightTrigger]),
    ]
};

/// At the normal look speed, in 1/65536 of a turn: for a pixel of the mouse, and for a tick of a stick at its end.
const TURN_PER_PIXEL: f32 = 24.0;
const TURN_PER_TICK: f32 = 480.0;
/// Frames before a held direction repeats in a menu, and between repeats.
const REPEAT: [u32; 2] = [22, 6];

/// Each action with the names of its default keys and buttons.
pub fn default_bindings() -> Vec<(String, Vec<String>)> {
    let named = |(action, buttons): (Action, &[Button])| {
        (action.name().into(), buttons.iter().map(ToString::to_string).collect())
    };
    DEFAULTS.map(named).into()
}

#[derive(Default)]
pub struct Controls {
    bindings: Vec<(Action, Button)>,
    /// Actions whose press the game has heard of and that are still down, and presses that it has yet to hear of.
    down: Buttons,
    owed: Buttons,
    last_tick: Buttons,
    stick: [i8; 2],
    /// The turn that the mouse has asked for and not had, and the turn that the stick asks for in each tick.
    turn: [f32; 2],
    turn_per_tick: [f32; 2],
    /// For how many frames each direction has been held in a menu.
    menu_holds: [u32; 4],
}

impl Controls {
    /// Takes the bindings of `settings`, and returns what is wrong with them.
    pub fn bind(&mut self, settings: &Settings) -> Vec<String> {
        let known = Action::ALL.map(|(_, name)| name);
        let strangers = settings.bindings.keys().filter(|name| !known.contains(&name.as_str()));
        let mut problems: Vec<_> = strangers.map(|name| names::unknown("action", name, known)).collect();
        self.bindings.clear();
        for (action, defaults) in DEFAULTS {
            let chosen =
                settings.bindings.get(action.name()).map(|names| names.iter().map(|name| name.parse()).collect());
            let buttons: Option<Vec<_>> =
                chosen.and_then(|parsed: Result<_, _>| parsed.map_err(|why| problems.push(why)).ok());
            self.bindings.extend(buttons.as_deref().unwrap_or(defaults).iter().map(|&button| (action, button)));
        }
        problems
    }

    pub fn pressed(&self, devices: &Devices, action: Action) -> bool {
        self.buttons(action).any(|button| devices.pressed(button))
    }

    /// Takes in one frame of play, in which the mouse has looked right and down by `look` pixels.
    pub fn follow(&mut self, devices: &Devices, look: [i32; 2], settings: &Settings) {
        for (action, _) in DEFAULTS {
            let pressed = self.pressed(devices, action);
            // Only a press in play counts, so the key that closed a menu does not also use what is in reach.
            let down = (pressed || self.down.has(action)) && self.buttons(action).any(|button| devices.is_down(button));
            self.down.set(action, down);
            self.owed.set(action, pressed || self.owed.has(action));
        }
        let speed = f32::from(settings.look_speed) / 5.0;
        let [leftward, upward] = [-speed, if settings.invert_look { -speed } else { speed }];
        let [walking, [right, up]] = devices.sticks;
        self.stick = walking.map(|push| (push * 127.0) as i8);
        // Squaring leaves most of the stick's travel for fine aim.
        self.turn_per_tick = [right * right.abs() * leftward, up * up.abs() * upward].map(|push| push * TURN_PER_TICK);
        self.turn[0] += look[0] as f32 * leftward * TURN_PER_PIXEL;
        self.turn[1] -= look[1] as f32 * upward * TURN_PER_PIXEL;
    }

    /// Lets go of everything, for as long as a menu or the console has the devices.
    pub fn rest(&mut self) {
        (self.down, self.owed, self.turn) = Default::default();
        (self.stick, self.turn_per_tick) = Default::default();
    }

    /// The input for the next tick.
    pub fn tick(&mut self) -> Input {
        // A press shows only as a change, so a second one straight after the first waits out a tick of release.
        let waiting = self.owed.0 & self.last_tick.0;
        self.last_tick = Buttons((self.down.0 | self.owed.0) & !waiting);
        self.owed = Buttons(waiting);
        let look = [0, 1].map(|axis| {
            let wanted = self.turn[axis] + self.turn_per_tick[axis];
            self.turn[axis] = wanted.fract();
            wanted as i16
        });
        Input { held: self.last_tick, stick: self.stick, look }
    }

    /// One frame of a menu. The arrows, Enter and Escape work however they are bound, so nobody is locked out.
    pub fn menu(&mut self, devices: &Devices) -> MenuInput {
        use Button::*;
        let [right, up] = devices.sticks[0];
        let directions = [
            (Action::Forward, [Up, PadUp], up),
            (Action::Back, [Down, PadDown], -up),
            (Action::Left, [Left, PadLeft], -right),
            (Action::Right, [Right, PadRight], right),
        ];
        let [up, down, left, right] = std::array::from_fn(|index| {
            let (action, fixed, push) = directions[index];
            let any =
                |test: fn(&Devices, Button) -> bool| self.buttons(action).chain(fixed).any(|key| test(devices, key));
            let (pressed, held) = (any(Devices::pressed), any(Devices::is_down));
            let frames = &mut self.menu_holds[index];
            let begins = pressed || push > 0.5 && *frames == 0;
            *frames = if begins { 1 } else { (*frames + 1) * u32::from(*frames > 0 && (held || push > 0.5)) };
            begins || frames.checked_sub(REPEAT[0]).is_some_and(|since| since % REPEAT[1] == 0)
        });
        let (click, any) = (devices.pressed(MouseLeft), |keys: &[Button]| keys.iter().any(|&key| devices.pressed(key)));
        MenuInput {
            up,
            down,
            left,
            right,
            confirm: any(&[Enter, NumPadEnter, Space, PadSouth]) || self.pressed(devices, Action::Use) && !click,
            back: any(&[Escape, PadEast, MouseRight]) || self.pressed(devices, Action::Pause),
            pointer: devices.pointer,
            click,
            wheel: devices.wheel,
            pressed: devices.events.iter().find_map(|event| match event {
                Event::Pressed(button) => Some(button.to_string()),
                _ => None,
            }),
        }
    }

    fn buttons(&self, action: Action) -> impl Iterator<Item = Button> {
        self.bindings.iter().filter(move |binding| binding.0 == action).map(|binding| binding.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `action` is held in each tick, when each frame has these presses (`v`) and releases (`^`) of `button`.
    fn ticks(settings: &Settings, button: Button, action: Action, frames: &[&str]) -> String {
        let (mut controls, mut devices, mut frame) = (Controls::default(), Devices::default(), Devices::default());
        controls.bind(settings);
        let tick = |changes: &&str| {
            changes.chars().filter(|&change| change != 'm').for_each(|change| devices.set(button, change == 'v'));
            devices.hand_over(&mut frame);
            if changes.contains('m') {
                controls.rest()
            } else {
                controls.follow(&frame, [0; 2], settings)
            }
            if controls.tick().held.has(action) { '1' } else { '0' }
        };
        frames.iter().map(tick).collect()
    }

    #[test]
    fn every_press_reaches_the_game_but_the_one_that_closed_a_menu() {
        let using = |frames| ticks(&Settings::default(), Button::E, Action::Use, frames);
        assert_eq!(using(&["v", "v", "^", ""]), "1100");
        assert_eq!(using(&["v^", "v^", "", ""]), "1010");
        assert_eq!(using(&["vm", "", "^", "v"]), "0001");
    }

    #[test]
    fn a_binding_replaces_the_default_unless_it_is_misspelt() {
        let with =
            |name: &str| Settings { bindings: [("jump".into(), vec![name.into()])].into(), ..Settings::default() };
        assert_eq!(ticks(&with("J"), Button::J, Action::Jump, &["v"]), "1");
        assert_eq!(ticks(&with("J"), Button::Space, Action::Jump, &["v"]), "0");
        assert_eq!(ticks(&with("entr"), Button::Space, Action::Jump, &["v"]), "1");
        assert_eq!(Controls::default().bind(&with("entr")), ["unknown key or button `entr`; did you mean `enter`?"]);
    }

    #[test]
    fn the_mouse_turns_once_and_keeps_its_fractions() {
        let (mut controls, settings) = (Controls::default(), Settings { look_speed: 1, ..Settings::default() });
        let mut look = |pixels| {
            controls.follow(&Devices::default(), pixels, &settings);
            controls.tick().look
        };
        assert_eq!([look([1, -1]), look([1, 0]), look([0, 0])], [[-4, 4], [-5, 0], [0, 0]]);
    }
}
