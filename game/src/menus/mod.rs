//! The title, pause, options, controls and inventory screens.
//!
//! They stand outside the simulation: whoever runs the game stops ticking it while one is open, and acts on the
//! [`MenuEvent`]s.

mod bindings;
mod draw;
mod rows;
#[cfg(test)]
mod tests;

use wobble_core::picture::Size;

use self::rows::{Entry, Shown};
use crate::panels::{Area, Item};
use crate::settings::Settings;

/// Updates after which a wait for an input to bind is given up, for players with no Escape key.
const BINDING_PATIENCE: u32 = 360;

/// A page of the menus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    /// Before the game.
    Title,
    /// In the game.
    Pause,
    /// What the player carries.
    Inventory,
    /// The [`Settings`].
    Options,
    /// The bindings.
    Controls,
    /// A question before something that loses unsaved progress.
    Confirm(MenuEvent),
}

/// What the player did since the last update. Buttons are true once for each press.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MenuInput {
    /// To the row above.
    pub up: bool,
    /// To the row below.
    pub down: bool,
    /// Less.
    pub left: bool,
    /// More.
    pub right: bool,
    /// Take the row.
    pub confirm: bool,
    /// Leave the page.
    pub back: bool,
    /// The picture's pixel under the pointer.
    pub pointer: Option<[u32; 2]>,
    /// The pointer's main button.
    pub click: bool,
    /// Notches of the wheel; away from the player is positive.
    pub wheel: i32,
    /// The name of any key or button that went down, for binding. Those of a gamepad start with `pad`.
    pub pressed: Option<String>,
}

/// What the player asks of whoever runs the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuEvent {
    /// Start from the beginning. The menus have closed.
    NewGame,
    /// Load the save. The menus have closed.
    Load,
    /// Save. The menus have closed.
    Save,
    /// Go on. The menus have closed.
    Resume,
    /// The game was left, and the title screen is open.
    ToTitle,
    /// End the program.
    Quit,
    /// [`Menus::settings`] has changed: apply and save it.
    SettingsChanged,
}

#[derive(Clone, Copy, Debug)]
struct Page {
    screen: Screen,
    cursor: usize,
    /// The first row that shows.
    top: usize,
}

/// The menus of one game.
#[derive(Clone, Debug)]
pub struct Menus {
    /// What the options change.
    pub settings: Settings,
    /// Whether there is a save to load.
    pub can_load: bool,
    /// What the inventory shows.
    pub items: Vec<Item>,
    title: String,
    default_bindings: Vec<(String, Vec<String>)>,
    pages: Vec<Page>,
    /// The action that waits for an input, and the update when it began to.
    binding: Option<(usize, u32)>,
    /// The pixel that the pointer was last on, in a picture of this size.
    pointer: Option<([u32; 2], Size)>,
    updates: u32,
}

impl Menus {
    /// Closed menus. `default_bindings` lists each action with the names of its inputs, in the order to show them.
    pub fn new(title: impl Into<String>, settings: Settings, default_bindings: Vec<(String, Vec<String>)>) -> Self {
        let (items, pages, title) = (Vec::new(), Vec::new(), title.into());
        Self {
            settings,
            can_load: false,
            items,
            title,
            default_bindings,
            pages,
            binding: None,
            pointer: None,
            updates: 0,
        }
    }

    /// Shows `screen` in the place of whatever is open.
    pub fn open(&mut self, screen: Screen) {
        self.close();
        self.push(screen);
    }

    /// Closes every page.
    pub fn close(&mut self) {
        self.pages.clear();
        (self.binding, self.pointer) = (None, None);
    }

    /// Whether a page is open.
    pub fn is_open(&self) -> bool {
        !self.pages.is_empty()
    }

    /// The page in front.
    pub fn screen(&self) -> Option<Screen> {
        self.pages.last().map(|page| page.screen)
    }

    /// Follows one frame's `input`, over a picture of `size`.
    pub fn update(&mut self, input: &MenuInput, size: Size) -> Option<MenuEvent> {
        self.updates = self.updates.wrapping_add(1);
        if let Some((action, since)) = self.binding {
            return self.await_binding(action, since, input);
        }
        let mut page = *self.pages.last()?;
        let entries = self.entries(page.screen);
        let layout = draw::Layout::new(page.screen, entries.len(), Area::screen(size));

        // A pointer that lies still must not take the cursor back from the keys, even as the resolution changes under it.
        let moved = std::mem::replace(&mut self.pointer, input.pointer.map(|pixel| (pixel, size)))
            .is_some_and(|(old, old_size)| old_size == size && Some(old) != input.pointer);
        let point = input.pointer.filter(|_| moved || input.click).map(|pixel| Area::point(size, pixel));
        let pointed = point.and_then(|point| layout.row_at(point)).map(|row| page.top + row);
        let pointed = pointed.filter(|&row| row < entries.len());
        let last = entries.len() as i64 - 1;
        let wheeled = (pointed.unwrap_or(page.cursor) as i64 - i64::from(input.wheel)).clamp(0, last);
        page.cursor = (wheeled + i64::from(input.down) - i64::from(input.up)).rem_euclid(last + 1) as usize;
        page.top = layout.scrolled(page.top, page.cursor);
        *self.pages.last_mut()? = page;

        let entry = entries[page.cursor];
        match (point.filter(|_| input.click && pointed.is_some()), self.row(entry).1) {
            _ if input.back => self.back(),
            (Some([x, _]), Shown::Slider { at, of }) => {
                let steps = layout.slider_step(x, of)? - at;
                self.adjust(entry, steps)
            }
            (Some([x, _]), Shown::Option(_)) if layout.is_on_left_arrow(x) => self.adjust(entry, -1),
            (Some(_), _) => self.take(entry),
            _ if input.confirm => self.take(entry),
            _ if input.left != input.right => self.adjust(entry, if input.left { -1 } else { 1 }),
            _ => None,
        }
    }

    fn push(&mut self, screen: Screen) {
        self.pages.push(Page { screen, cursor: 0, top: 0 });
    }

    fn back(&mut self) -> Option<MenuEvent> {
        self.pages.pop_if(|page| page.screen != Screen::Title)?;
        self.pages.is_empty().then_some(MenuEvent::Resume)
    }

    fn take(&mut self, entry: Entry) -> Option<MenuEvent> {
        match entry {
            Entry::Back | Entry::Resume | Entry::No => return self.back(),
            Entry::Open(screen) => self.push(screen),
            Entry::Event(event) | Entry::Yes(event) => {
                match event {
                    MenuEvent::ToTitle => self.open(Screen::Title),
                    _ => self.close(),
                }
                return Some(event);
            }
            Entry::Bind(action) => self.binding = Some((action, self.updates)),
            Entry::ResetBindings => {
                self.settings.bindings.clear();
                return Some(MenuEvent::SettingsChanged);
            }
            Entry::Setting(_) if matches!(self.row(entry).1, Shown::Option(_)) => return self.adjust(entry, 1),
            Entry::Setting(_) | Entry::Item(_) => {}
        }
        None
    }

    fn adjust(&mut self, entry: Entry, steps: i32) -> Option<MenuEvent> {
        let Entry::Setting(setting) = entry else { return None };
        let before = self.settings.clone();
        setting.adjust(&mut self.settings, steps);
        (self.settings != before).then_some(MenuEvent::SettingsChanged)
    }

    fn await_binding(&mut self, action: usize, since: u32, input: &MenuInput) -> Option<MenuEvent> {
        if input.pressed.is_some() || self.updates.wrapping_sub(since) > BINDING_PATIENCE {
            self.binding = None;
        }
        let name = input.pressed.as_deref().filter(|name| !name.eq_ignore_ascii_case("escape"))?;
        self.bind(action, name);
        Some(MenuEvent::SettingsChanged)
    }
}
