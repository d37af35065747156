//! What shows while the game waits for a download or a bake.

use std::cell::RefCell;
use std::rc::Rc;

use wobble_core::asset::Assets;
use wobble_core::picture::{Shot, Size};
use wobble_game::LoadingScreen;

use crate::window::Window;

/// A progress bar on black. Closing the window gives the wait up.
pub fn screen(window: &Rc<RefCell<Window>>, size: Size) -> LoadingScreen {
    // The game may outlive its player, and must not keep the window open.
    let window = Rc::downgrade(window);
    Rc::new(move |step| {
        let Some(window) = window.upgrade() else { return true };
        let Ok(mut window) = window.try_borrow_mut() else { return true };
        let is_open = window.next_frame();
        let mut shot = Shot { size, ..Shot::default() };
        // A renderer that has failed will say so at the game's next frame.
        window
            .show_with(&mut shot, &Assets::default(), |canvas| canvas.progress(&step.stage, step.done, step.total))
            .ok();
        is_open
    })
}
