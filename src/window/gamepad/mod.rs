//! Gamepads. All that are plugged in act as one.

#[cfg_attr(target_os = "linux", path = "evdev.rs")]
#[cfg_attr(not(target_os = "linux"), path = "gilrs.rs")]
mod source;

use super::{Button, Devices};

/// The share of a stick's travel that counts as rest. Worn sticks do not return to the middle.
const DEAD_ZONE: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Button(Button, bool),
    /// Which stick, which axis, and -1 to 1, right and up.
    Stick(usize, usize, f32),
    Unplugged,
}

pub struct Gamepads {
    source: source::Source,
    sticks: [[f32; 2]; 2],
}

impl Gamepads {
    pub fn open() -> Self {
        Self { source: source::Source::open(), sticks: [[0.0; 2]; 2] }
    }

    /// Gamepads belong to no window, so their input is thrown away unless `listen` is set.
    pub fn poll(&mut self, devices: &mut Devices, listen: bool) {
        while let Some(change) = self.source.next() {
            match change {
                Change::Button(button, down) => devices.update(button, down && listen),
                Change::Stick(stick, axis, value) => self.sticks[stick][axis] = value,
                Change::Unplugged => {
                    self.sticks = [[0.0; 2]; 2];
                    let buttons = Button::ALL.iter().filter(|button| button.name().starts_with("pad_"));
                    buttons.for_each(|&button| devices.update(button, false));
                }
            }
        }
        devices.sticks = if listen { self.sticks.map(past_dead_zone) } else { [[0.0; 2]; 2] };
    }
}

fn past_dead_zone(stick: [f32; 2]) -> [f32; 2] {
    let length = stick[0].hypot(stick[1]);
    let wanted = ((length - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
    stick.map(|value| value * wanted / length.max(DEAD_ZONE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_rests_in_the_middle_and_is_no_faster_on_the_diagonal() {
        assert_eq!(past_dead_zone([0.1, -0.1]), [0.0; 2]);
        assert_eq!(past_dead_zone([0.0, -1.0]), [0.0, -1.0]);
        let [x, y] = past_dead_zone([1.0, 1.0]);
        assert!((x.hypot(y) - 1.0).abs() < 1e-6);
    }
}
