//! What each page lists, and what each setting does.

use wobble_core::picture::Size;

use super::{MenuEvent, Menus, Screen};
use crate::settings::{RendererChoice, Settings};

const SIZES: [(u32, u32); 7] = [(320, 240), (426, 240), (640, 480), (852, 480), (960, 720), (1280, 720), (1280, 960)];
const RENDERERS: [(RendererChoice, &str); 3] =
    [(RendererChoice::Auto, "Automatic"), (RendererChoice::Gpu, "GPU"), (RendererChoice::Soft, "Software")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Event(MenuEvent),
    Open(Screen),
    Resume,
    Back,
    No,
    Yes(MenuEvent),
    Setting(Setting),
    Bind(usize),
    ResetBindings,
    Item(usize),
}

/// What stands to the right of a row's label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shown {
    Nothing,
    Text(String),
    Option(String),
    Slider { at: i32, of: i32 },
}

impl Menus {
    /// The rows of a page. There is at least one.
    pub(super) fn entries(&self, screen: Screen) -> Vec<Entry> {
        use Entry::{Event, Open};
        let ask = |event| Open(Screen::Confirm(event));
        let if_saved = |entry| self.can_load.then_some(entry);
        match screen {
            Screen::Title => {
                let rest = [Event(MenuEvent::NewGame), Open(Screen::Options), Event(MenuEvent::Quit)];
                if_saved(Event(MenuEvent::Load)).into_iter().chain(rest).collect()
            }
            Screen::Pause => [Entry::Resume, Open(Screen::Inventory), Event(MenuEvent::Save)]
                .into_iter()
                .chain(if_saved(ask(MenuEvent::Load)))
                .chain([Open(Screen::Options), ask(MenuEvent::ToTitle), ask(MenuEvent::Quit)])
                .collect(),
            Screen::Options => {
                Setting::ALL.map(Entry::Setting).into_iter().chain([Open(Screen::Controls), Entry::Back]).collect()
            }
            Screen::Controls => {
                (0..self.default_bindings.len()).map(Entry::Bind).chain([Entry::ResetBindings, Entry::Back]).collect()
            }
            Screen::Inventory => (0..self.items.len()).map(Entry::Item).chain([Entry::Back]).collect(),
            Screen::Confirm(event) => vec![Entry::No, Entry::Yes(event)],
        }
    }

    /// A row's label and value.
    pub(super) fn row(&self, entry: Entry) -> (String, Shown) {
        let label = match entry {
            Entry::Event(MenuEvent::NewGame) => "New game",
            Entry::Event(MenuEvent::Load) => "Continue",
            Entry::Event(MenuEvent::Save) => "Save",
            Entry::Open(Screen::Confirm(MenuEvent::Load)) => "Load",
            Entry::Open(Screen::Confirm(MenuEvent::ToTitle)) => "Title screen",
            Entry::Open(Screen::Inventory) => "Inventory",
            Entry::Open(Screen::Options) => "Options",
            Entry::Open(Screen::Controls) => "Controls",
            Entry::Event(_) | Entry::Open(_) => "Quit",
            Entry::Resume => "Resume",
            Entry::Back => "Back",
            Entry::No => "No",
            Entry::Yes(_) => "Yes",
            Entry::ResetBindings => "Restore defaults",
            Entry::Setting(setting) => {
                let (label, value) = setting.row(&self.settings);
                return (label.to_owned(), value);
            }
            Entry::Bind(index) => {
                let (action, inputs) = self.bindings().swap_remove(index);
                let waiting = self.binding.is_some_and(|(waiting, _)| waiting == index);
                let inputs: Vec<_> = inputs.iter().map(|input| readable(input)).collect();
                return (readable(&action), Shown::Text(if waiting { "?".to_owned() } else { inputs.join(", ") }));
            }
            Entry::Item(index) => {
                let item = &self.items[index];
                let count = if item.count == 1 { Shown::Nothing } else { Shown::Text(format!("×{}", item.count)) };
                return (item.name.clone(), count);
            }
        };
        (label.to_owned(), Shown::Nothing)
    }
}

/// `turn_left` as `Turn left`.
fn readable(name: &str) -> String {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    first.to_uppercase() + &rest.replace('_', " ")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Renderer,
    Resolution,
    Fullscreen,
    Comfort,
    Brightness,
    Master,
    Music,
    Effects,
    Voice,
    LookSpeed,
    InvertLook,
}

impl Setting {
    const ALL: [Self; 11] = [
        Self::Renderer,
        Self::Resolution,
        Self::Fullscreen,
        Self::Comfort,
        Self::Brightness,
        Self::Master,
        Self::Music,
        Self::Effects,
        Self::Voice,
        Self::LookSpeed,
        Self::InvertLook,
    ];

    fn row(self, settings: &Settings) -> (&'static str, Shown) {
        let switch = |on| Shown::Option(if on { "On" } else { "Off" }.to_owned());
        let volume = |percent: u8| Shown::Slider { at: (i32::from(percent) + 5) / 10, of: 10 };
        match self {
            Self::Renderer => ("Renderer", Shown::Option(RENDERERS[settings.renderer as usize].1.to_owned())),
            Self::Resolution => ("Resolution", Shown::Option(settings.size.to_string().replace('x', "×"))),
            Self::Fullscreen => ("Full screen", switch(settings.fullscreen)),
            Self::Comfort => ("Comfort", switch(settings.comfort)),
            Self::Brightness => ("Brightness", Shown::Slider { at: i32::from(settings.brightness) + 5, of: 10 }),
            Self::Master => ("Volume", volume(settings.volumes.master)),
            Self::Music => ("Music", volume(settings.volumes.music)),
            Self::Effects => ("Effects", volume(settings.volumes.effects)),
            Self::Voice => ("Voices", volume(settings.volumes.voice)),
            Self::LookSpeed => ("Look speed", Shown::Slider { at: settings.look_speed.into(), of: 10 }),
            Self::InvertLook => ("Invert look", switch(settings.invert_look)),
        }
    }

    pub(super) fn hint(self) -> &'static str {
        match self {
            Self::Renderer => "Both draw the same picture.",
            Self::Resolution => "Higher is steadier, and slower.",
            Self::Comfort => "A finer picture that wobbles less.",
            _ => "",
        }
    }

    pub(super) fn adjust(self, settings: &mut Settings, steps: i32) {
        let volume = |percent: &mut u8| *percent = (((i32::from(*percent) + 5) / 10 + steps).clamp(0, 10) * 10) as u8;
        match self {
            Self::Renderer => {
                settings.renderer = RENDERERS[(settings.renderer as i32 + steps).rem_euclid(3) as usize].0
            }
            Self::Resolution => {
                let now = (settings.size.width(), settings.size.height());
                let next = match SIZES.binary_search(&now) {
                    Ok(at) => at as i32 + steps,
                    Err(after) => after as i32 + steps.min(0),
                };
                let (width, height) = SIZES[next.rem_euclid(SIZES.len() as i32) as usize];
                settings.size = Size::new(width, height).unwrap_or_default();
            }
            Self::Fullscreen => settings.fullscreen ^= true,
            Self::Comfort => {
                settings.comfort ^= true;
                let (width, height) = (settings.size.width(), settings.size.height());
                let size = match (settings.comfort, height) {
                    (true, ..480) => Size::new(width * 2, height * 2),
                    (false, 480) => Size::new(width / 2, height / 2),
                    _ => None,
                };
                settings.size = size.unwrap_or(settings.size);
            }
            Self::Brightness => settings.brightness = (i32::from(settings.brightness) + steps).clamp(-5, 5) as i8,
            Self::Master => volume(&mut settings.volumes.master),
            Self::Music => volume(&mut settings.volumes.music),
            Self::Effects => volume(&mut settings.volumes.effects),
            Self::Voice => volume(&mut settings.volumes.voice),
            Self::LookSpeed => settings.look_speed = (i32::from(settings.look_speed) + steps).clamp(1, 10) as u8,
            Self::InvertLook => settings.invert_look ^= true,
        }
    }
}
