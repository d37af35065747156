//! What the keyboard, mouse and gamepads did since the last frame.

use std::collections::BTreeSet;

use super::Button;

/// Something that the player did. Events keep their order, so a tap within one frame is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A button went down.
    Pressed(Button),
    /// A held key repeats.
    Repeated(Button),
    /// A button came up.
    Released(Button),
    /// A character was typed, in the player's own layout. It is never a control character.
    Typed(char),
    /// Another window took the keyboard. Every button has been released.
    FocusLost,
}

/// The keyboard, mouse and gamepads during one frame.
#[derive(Clone, Debug, Default)]
pub struct Devices {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// The picture's pixel under the pointer, unless the pointer is outside it or captured.
    pub pointer: Option<[u32; 2]>,
    /// Window pixels that the mouse moved right and down.
    pub motion: [i32; 2],
    /// Notches that the wheel turned away from the player.
    pub wheel: i32,
    /// The left and right sticks: -1 to 1, right and up, and 0 in the dead zone.
    pub sticks: [[f32; 2]; 2],
    held: BTreeSet<Button>,
}

impl Devices {
    /// Whether `button` went down this frame.
    pub fn pressed(&self, button: Button) -> bool {
        self.events.contains(&Event::Pressed(button))
    }

    /// Whether `button` is down at the end of this frame.
    pub fn is_down(&self, button: Button) -> bool {
        self.held.contains(&button)
    }

    /// Whether `button` is down, or was for a moment this frame.
    pub fn held(&self, button: Button) -> bool {
        self.is_down(button) || self.pressed(button)
    }

    /// 1 while one of `positive` is held, -1 while one of `negative` is, and 0 for both or neither.
    pub fn axis(&self, negative: &[Button], positive: &[Button]) -> i32 {
        let any = |buttons: &[Button]| i32::from(buttons.iter().any(|&button| self.held(button)));
        any(positive) - any(negative)
    }

    pub(crate) fn set(&mut self, button: Button, down: bool) {
        if down {
            self.events.push(if self.held.insert(button) { Event::Pressed(button) } else { Event::Repeated(button) });
        } else if self.held.remove(&button) {
            self.events.push(Event::Released(button));
        }
    }

    /// For a button that does not repeat, and whose state may be reported twice.
    pub(super) fn update(&mut self, button: Button, down: bool) {
        if down != self.held.contains(&button) {
            self.set(button, down);
        }
    }

    /// The releases go to the other window, so without this a key would stay down.
    pub(super) fn lose_focus(&mut self) {
        self.events.extend(std::mem::take(&mut self.held).into_iter().map(Event::Released));
        self.events.push(Event::FocusLost);
    }

    /// Copies this frame into `frame` and begins the next.
    pub(crate) fn hand_over(&mut self, frame: &mut Self) {
        frame.clone_from(self);
        self.events.clear();
        (self.motion, self.wheel) = ([0; 2], 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_is_held_for_exactly_one_frame() {
        let (mut devices, mut frame) = (Devices::default(), Devices::default());
        devices.set(Button::W, true);
        devices.set(Button::W, false);
        devices.hand_over(&mut frame);
        assert!(frame.pressed(Button::W) && frame.held(Button::W));
        devices.hand_over(&mut frame);
        assert!(!frame.held(Button::W));
    }

    #[test]
    fn a_repeat_is_no_press_and_losing_focus_releases() {
        let (mut devices, mut frame) = (Devices::default(), Devices::default());
        devices.set(Button::W, true);
        devices.hand_over(&mut frame);
        devices.set(Button::W, true);
        devices.lose_focus();
        assert_eq!(devices.events, [Event::Repeated(Button::W), Event::Released(Button::W), Event::FocusLost]);
        assert!(!devices.held(Button::W));
    }
}
