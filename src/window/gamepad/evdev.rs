//! Gamepads on Linux, read from the kernel's event devices, which needs no library.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, InputEvent, KeyCode};

use super::{Button, Change};

pub struct Source {
    changes: Receiver<Change>,
    /// Dropping it ends the search for new gamepads.
    _searching: Sender<()>,
}

impl Source {
    pub fn open() -> Self {
        let ((sender, changes), (searching, stop)) = (mpsc::channel(), mpsc::channel());
        // Opening an input device can take longer than a frame.
        thread::spawn(move || {
            let mut seen = BTreeMap::new();
            loop {
                search(&mut seen, &sender);
                if stop.recv_timeout(Duration::from_secs(1)) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        });
        Self { changes, _searching: searching }
    }

    pub fn next(&mut self) -> Option<Change> {
        self.changes.try_recv().ok()
    }
}

/// Starts a reader for each gamepad that is new. `seen` has the time at which each opened device's file was made.
fn search(seen: &mut BTreeMap<PathBuf, Option<SystemTime>>, sender: &Sender<Change>) {
    for entry in Path::new("/dev/input").read_dir().into_iter().flatten().flatten() {
        let made = entry.metadata().and_then(|metadata| metadata.modified()).ok();
        if !entry.file_name().as_encoded_bytes().starts_with(b"event") || seen.get(&entry.path()) == Some(&made) {
            continue;
        }
        // Permission to read comes a moment after the file does, so a refusal is tried again.
        let Ok(device) = Device::open(entry.path()) else { continue };
        seen.insert(entry.path(), made);
        if device.supported_keys().is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH)) {
            let sender = sender.clone();
            thread::spawn(move || read(device, &sender));
        }
    }
}

fn read(mut device: Device, sender: &Sender<Change>) {
    let axes = device.get_absinfo().into_iter().flatten();
    let layout = Layout {
        ranges: axes.map(|(axis, info)| (axis.0, [info.minimum(), info.maximum()])).collect(),
        by_position: [SONY, NINTENDO].contains(&device.input_id().vendor()),
    };
    while let Ok(events) = device.fetch_events() {
        if events.flat_map(|event| layout.changes(event)).any(|change| sender.send(change).is_err()) {
            return;
        }
    }
    sender.send(Change::Unplugged).ok();
}

const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

struct Layout {
    /// The least and greatest value of each axis.
    ranges: BTreeMap<u16, [i32; 2]>,
    /// Xbox pads and their like report X as north and Y as west, though X is on the left.
    by_position: bool,
}

impl Layout {
    fn changes(&self, event: InputEvent) -> Vec<Change> {
        match event.destructure() {
            EventSummary::Key(_, key, value) => {
                self.button(key).map(|button| Change::Button(button, value != 0)).into_iter().collect()
            }
            EventSummary::AbsoluteAxis(_, axis, value) => self.axis(axis, value),
            _ => Vec::new(),
        }
    }

    fn axis(&self, axis: Axis, value: i32) -> Vec<Change> {
        let Some(&[least, most]) = self.ranges.get(&axis.0).filter(|[least, most]| least < most) else {
            return Vec::new();
        };
        let value = 2.0 * (value as f32 - least as f32) / (most as f32 - least as f32) - 1.0;
        let hat = |less, more| vec![Change::Button(less, value < -0.5), Change::Button(more, value > 0.5)];
        // Without RX, as on most Bluetooth pads, Z and RZ are the right stick instead of the triggers.
        let has_rx = self.ranges.contains_key(&Axis::ABS_RX.0);
        vec![match (axis, has_rx) {
            (Axis::ABS_X, _) => Change::Stick(0, 0, value),
            (Axis::ABS_Y, _) => Change::Stick(0, 1, -value),
            (Axis::ABS_RX, _) | (Axis::ABS_Z, false) => Change::Stick(1, 0, value),
            (Axis::ABS_RY, _) | (Axis::ABS_RZ, false) => Change::Stick(1, 1, -value),
            (Axis::ABS_Z | Axis::ABS_BRAKE, _) => Change::Button(Button::PadLeftTrigger, value > -0.4),
            (Axis::ABS_RZ | Axis::ABS_GAS, _) => Change::Button(Button::PadRightTrigger, value > -0.4),
            (Axis::ABS_HAT0X, _) => return hat(Button::PadLeft, Button::PadRight),
            (Axis::ABS_HAT0Y, _) => return hat(Button::PadUp, Button::PadDown),
            _ => return Vec::new(),
        }]
    }

    fn button(&self, key: KeyCode) -> Option<Button> {
        let has = |axis: Axis| self.ranges.contains_key(&axis.0);
        // A trigger that is also an axis would be pressed twice, at two depths.
        let analogue = has(Axis::ABS_BRAKE) || has(Axis::ABS_RX) && has(Axis::ABS_Z);
        Some(match (key, self.by_position) {
            (KeyCode::BTN_SOUTH, _) => Button::PadSouth,
            (KeyCode::BTN_EAST, _) => Button::PadEast,
            (KeyCode::BTN_NORTH, true) | (KeyCode::BTN_WEST, false) => Button::PadNorth,
            (KeyCode::BTN_NORTH, false) | (KeyCode::BTN_WEST, true) => Button::PadWest,
            (KeyCode::BTN_DPAD_UP, _) => Button::PadUp,
            (KeyCode::BTN_DPAD_DOWN, _) => Button::PadDown,
            (KeyCode::BTN_DPAD_LEFT, _) => Button::PadLeft,
            (KeyCode::BTN_DPAD_RIGHT, _) => Button::PadRight,
            (KeyCode::BTN_TL, _) => Button::PadLeftShoulder,
            (KeyCode::BTN_TR, _) => Button::PadRightShoulder,
            (KeyCode::BTN_TL2, _) if !analogue => Button::PadLeftTrigger,
            (KeyCode::BTN_TR2, _) if !analogue => Button::PadRightTrigger,
            (KeyCode::BTN_THUMBL, _) => Button::PadLeftStick,
            (KeyCode::BTN_THUMBR, _) => Button::PadRightStick,
            (KeyCode::BTN_START, _) => Button::PadStart,
            (KeyCode::BTN_SELECT, _) => Button::PadSelect,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use evdev::EventType;

    use super::*;

    fn moved(axes: &[Axis], axis: Axis, value: i32) -> Vec<Change> {
        let layout = Layout { ranges: axes.iter().map(|axis| (axis.0, [0, 255])).collect(), by_position: false };
        layout.changes(InputEvent::new(EventType::ABSOLUTE.0, axis.0, value))
    }

    #[test]
    fn z_is_a_trigger_or_the_right_stick_by_what_else_the_pad_has() {
        let pulled = Change::Button(Button::PadLeftTrigger, true);
        assert_eq!(moved(&[Axis::ABS_Z, Axis::ABS_RX], Axis::ABS_Z, 255), [pulled]);
        assert_eq!(moved(&[Axis::ABS_Z], Axis::ABS_Z, 255), [Change::Stick(1, 0, 1.0)]);
    }

    #[test]
    fn the_least_value_is_up() {
        assert_eq!(moved(&[Axis::ABS_Y], Axis::ABS_Y, 0), [Change::Stick(0, 1, 1.0)]);
        let up = [Change::Button(Button::PadUp, true), Change::Button(Button::PadDown, false)];
        assert_eq!(moved(&[Axis::ABS_HAT0Y], Axis::ABS_HAT0Y, 0), up);
    }
}
