//! Every key and button, with the name that settings files use for it.

use std::fmt;
use std::str::FromStr;

use wobble_core::names;

macro_rules! buttons {
    (keys { $($key:ident $key_name:literal)* } others { $($other:ident $other_name:literal)* }) => {
        /// A key, or a button of the mouse or a gamepad. Keys are named for their place on a US keyboard.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Button {
            $(#[doc = concat!("The key `", $key_name, "`.")] $key,)*
            $(#[doc = concat!("The button `", $other_name, "`.")] $other,)*
        }

        impl Button {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$key,)* $(Self::$other,)*];

            /// Its name in settings files.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$key => $key_name,)*
                    $(Self::$other => $other_name,)*
                }
            }

            pub(super) fn from_key(key: super::pane::Key) -> Option<Self> {
                match key {
                    $(super::pane::Key::$key => Some(Self::$key),)*
                    _ => None,
                }
            }
        }
    };
}

buttons! {
    keys {
        A "a" B "b" C "c" D "d" E "e" F "f" G "g" H "h" I "i" J "j" K "k" L "l" M "m"
        N "n" O "o" P "p" Q "q" R "r" S "s" T "t" U "u" V "v" W "w" X "x" Y "y" Z "z"
        Key0 "0" Key1 "1" Key2 "2" Key3 "3" Key4 "4" Key5 "5" Key6 "6" Key7 "7" Key8 "8" Key9 "9"
        Apostrophe "apostrophe" Backquote "backquote" Backslash "backslash" Comma "comma" Equal "equal" Minus "minus"
        LeftBracket "left_bracket" RightBracket "right_bracket" Period "period" Semicolon "semicolon" Slash "slash"
        F1 "f1" F2 "f2" F3 "f3" F4 "f4" F5 "f5" F6 "f6" F7 "f7" F8 "f8" F9 "f9" F10 "f10" F11 "f11" F12 "f12"
        Up "up" Down "down" Left "left" Right "right" Home "home" End "end" PageUp "page_up" PageDown "page_down"
        Space "space" Enter "enter" Escape "escape" Tab "tab" Backspace "backspace" Delete "delete" Insert "insert"
        Pause "pause" CapsLock "caps_lock" LeftShift "left_shift" RightShift "right_shift"
        LeftCtrl "left_ctrl" RightCtrl "right_ctrl" LeftAlt "left_alt" RightAlt "right_alt"
        NumPad0 "num_0" NumPad1 "num_1" NumPad2 "num_2" NumPad3 "num_3" NumPad4 "num_4"
        NumPad5 "num_5" NumPad6 "num_6" NumPad7 "num_7" NumPad8 "num_8" NumPad9 "num_9"
        NumPadDot "num_period" NumPadSlash "num_slash" NumPadAsterisk "num_asterisk" NumPadMinus "num_minus"
        NumPadPlus "num_plus" NumPadEnter "num_enter"
    }
    others {
        MouseLeft "mouse_left" MouseMiddle "mouse_middle" MouseRight "mouse_right"
        MouseBack "mouse_back" MouseForward "mouse_forward"
        PadSouth "pad_south" PadEast "pad_east" PadWest "pad_west" PadNorth "pad_north"
        PadUp "pad_up" PadDown "pad_down" PadLeft "pad_left" PadRight "pad_right"
        PadLeftShoulder "pad_left_shoulder" PadRightShoulder "pad_right_shoulder"
        PadLeftTrigger "pad_left_trigger" PadRightTrigger "pad_right_trigger"
        PadLeftStick "pad_left_stick" PadRightStick "pad_right_stick" PadStart "pad_start" PadSelect "pad_select"
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Button {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let mut all = Self::ALL.iter().copied();
        all.find(|button| button.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| names::unknown("key or button", text, Self::ALL.iter().map(|button| button.name())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_distinct_and_read_in_any_case() {
        for &button in Button::ALL {
            assert_eq!(button.name().to_uppercase().parse(), Ok(button));
        }
        assert!("left shift".parse::<Button>().unwrap_err().contains("did you mean `left_shift`"));
    }
}
