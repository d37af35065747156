//! Gamepads on Windows and macOS.

use gilrs::{Axis, EventType, Gilrs};

use super::{Button, Change};

pub struct Source(Option<Gilrs>);

impl Source {
    pub fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    pub fn next(&mut self) -> Option<Change> {
        let gilrs = self.0.as_mut()?;
        std::iter::from_fn(|| gilrs.next_event()).find_map(|event| change(event.event))
    }
}

fn change(event: EventType) -> Option<Change> {
    Some(match event {
        EventType::ButtonPressed(which, _) => Change::Button(button(which)?, true),
        EventType::ButtonReleased(which, _) => Change::Button(button(which)?, false),
        EventType::AxisChanged(Axis::LeftStickX, value, _) => Change::Stick(0, 0, value),
        EventType::AxisChanged(Axis::LeftStickY, value, _) => Change::Stick(0, 1, value),
        EventType::AxisChanged(Axis::RightStickX, value, _) => Change::Stick(1, 0, value),
        EventType::AxisChanged(Axis::RightStickY, value, _) => Change::Stick(1, 1, value),
        EventType::Disconnected => Change::Unplugged,
        _ => return None,
    })
}

fn button(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button::*;
    Some(match button {
        South => Button::PadSouth,
        East => Button::PadEast,
        West => Button::PadWest,
        North => Button::PadNorth,
        DPadUp => Button::PadUp,
        DPadDown => Button::PadDown,
        DPadLeft => Button::PadLeft,
        DPadRight => Button::PadRight,
        LeftTrigger => Button::PadLeftShoulder,
        RightTrigger => Button::PadRightShoulder,
        LeftTrigger2 => Button::PadLeftTrigger,
        RightTrigger2 => Button::PadRightTrigger,
        LeftThumb => Button::PadLeftStick,
        RightThumb => Button::PadRightStick,
        Start => Button::PadStart,
        Select => Button::PadSelect,
        _ => return None,
    })
}
