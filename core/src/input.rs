//! What the player does in one tick, free of devices and quantised, so that a replay can hold it exactly.

use serde::{Deserialize, Serialize};

use crate::math::{Angle, Fixed};

/// Something that the player can do, and bind to any key or button. Files name it in snake case.
///
/// Replays hold each by its place in this list, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    /// Walk ahead; up in a menu.
    Forward,
    /// Walk back; down in a menu.
    Back,
    /// Step left; left in a menu.
    Left,
    /// Step right; right in a menu.
    Right,
    /// Turn left; left in a menu.
    TurnLeft,
    /// Turn right; right in a menu.
    TurnRight,
    /// Look up.
    LookUp,
    /// Look down.
    LookDown,
    /// Use what is in reach; go on in a dialogue; confirm in a menu.
    Use,
    /// Jump.
    Jump,
    /// Run, while held.
    Run,
    /// Switch the flashlight.
    Flashlight,
    /// Open or close the inventory.
    Inventory,
    /// Open the pause menu; go back in a menu.
    Pause,
    /// Nothing but the signal `pressed action`, for a game's own rules.
    Action,
}

impl Button {
    /// Every button with its name in files.
    pub const ALL: [(Self, &'static str); 15] = [
        (Self::Forward, "forward"),
        (Self::Back, "back"),
        (Self::Left, "left"),
        (Self::Right, "right"),
        (Self::TurnLeft, "turn_left"),
        (Self::TurnRight, "turn_right"),
        (Self::LookUp, "look_up"),
        (Self::LookDown, "look_down"),
        (Self::Use, "use"),
        (Self::Jump, "jump"),
        (Self::Run, "run"),
        (Self::Flashlight, "flashlight"),
        (Self::Inventory, "inventory"),
        (Self::Pause, "pause"),
        (Self::Action, "action"),
    ];

    /// Its name in files.
    pub const fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// A set of [`Button`]s, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Buttons(pub u32);

impl Buttons {
    /// Whether `button` is in the set.
    pub const fn has(self, button: Button) -> bool {
        self.0 >> button as u32 & 1 != 0
    }

    /// Adds or removes `button`.
    pub const fn set(&mut self, button: Button, on: bool) {
        self.0 = self.0 & !(1 << button as u32) | (on as u32) << button as u32;
    }

    /// The buttons that are down now and were not `before`.
    pub const fn since(self, before: Self) -> Self {
        Self(self.0 & !before.0)
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Self {
        Self(buttons.into_iter().fold(0, |bits, button| bits | 1 << button as u32))
    }
}

/// One tick of the player's input. The default is doing nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    /// The buttons that are down. A tap shorter than a tick must show in one tick.
    pub held: Buttons,
    /// The walking stick, rightward and forward, from -127 to 127.
    pub stick: [i8; 2],
    /// The turn that the mouse or the looking stick asks for, leftward and upward, in 1/65536 of a full turn.
    pub look: [i16; 2],
}

impl Input {
    /// Holding `buttons` and nothing else.
    pub fn holding(buttons: impl IntoIterator<Item = Button>) -> Self {
        Self { held: buttons.into_iter().collect(), ..Self::default() }
    }

    /// The wish to walk rightward and forward, each from -1 to 1, from the stick and the buttons together.
    pub fn walk(&self) -> [Fixed; 2] {
        let buttons = [self.axis(Button::Right, Button::Left), self.axis(Button::Forward, Button::Back)];
        [0, 1].map(|axis| Fixed::ratio((i32::from(self.stick[axis]) + 127 * buttons[axis]).clamp(-127, 127), 127))
    }

    /// The turn leftward and upward in this tick, from `look` and the buttons, which turn 120 degrees a second.
    pub fn turn(&self) -> [Angle; 2] {
        let buttons = [self.axis(Button::TurnLeft, Button::TurnRight), self.axis(Button::LookUp, Button::LookDown)];
        [0, 1].map(|axis| Angle((i32::from(self.look[axis]) << 16) as u32) + Angle::degrees(2 * buttons[axis]))
    }

    fn axis(&self, positive: Button, negative: Button) -> i32 {
        i32::from(self.held.has(positive)) - i32::from(self.held.has(negative))
    }
}
