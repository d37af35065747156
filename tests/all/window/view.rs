use image::RgbImage;
use wobble::picture::{Letterbox, Size};

use super::machine::{Machine, agree, until};

/// Rows that neither a notice nor the hint about F1 reaches.
pub const CLEAR: std::ops::Range<u32> = 70..215;

/// Turns, resizes, hides and closes a window, which shows the reference's pixels all along.
fn check_view(renderer: &str, backend: &str, title: &str) {
    let Some(machine) = Machine::start() else { return };
    let pyramid = machine.pyramid();
    let mut command = machine.wobble(&format!("view pyramid.obj --json --renderer {renderer}"), "none");
    let view = machine.spawn(command.env("WGPU_BACKEND", backend));
    let window = machine.window(title);
    let shows_it = || agree(&machine.picture(), &pyramid, CLEAR);
    until("the window shows the reference", shows_it);

    let libraries = std::fs::read_to_string(format!("/proc/{}/maps", view.0.id())).unwrap();
    let has_driver = ["libvulkan", "libEGL", "libGL", "_dri.so"].iter().any(|name| libraries.contains(name));
    assert_eq!(has_driver, renderer == "gpu");

    for gesture in ["mousemove 200 150 mousedown 1 sleep 0.1 mousemove 260 150 sleep 0.1 mouseup 1", "click 4", "key a"]
    {
        machine.xdotool(&format!("windowfocus {window} {gesture}"));
        until(&format!("`{gesture}` moves the camera"), || !shows_it());
        machine.xdotool("key Home");
        until("Home brings it back", shows_it);
    }

    machine.xdotool(&format!("windowsize {window} 1 1 sleep 0.1 windowunmap {window} sleep 0.1 windowmap {window}"));
    machine.xdotool(&format!("windowmove {window} 0 0 windowsize {window} 397 201"));
    let letterboxed = |size: [u32; 2]| {
        let fit = Letterbox::new(Size::LOW, size);
        let pixel = |x, y| fit.pixel_at([x, y]).map_or([0; 3].into(), |[x, y]| pyramid[(x, y)]);
        agree(&machine.screen([0, 0], size), &RgbImage::from_fn(size[0], size[1], pixel), 0..size[1] * 4 / 5)
    };
    until("the picture is letterboxed", || letterboxed([397, 201]));
    machine.xdotool(&format!("windowfocus {window} key F11"));
    until("the picture covers the screen", || letterboxed([400, 300]));
    machine.xdotool("key z");
    machine.window("640x480");
    machine.xdotool("key Escape");
    assert_eq!(machine.result(view)["renderer"], renderer);
}

#[test]
fn software_reaches_the_window_without_a_driver() {
    check_view("soft", "vulkan,gl", "software");
}

#[test]
fn software_reaches_a_display_that_shares_no_memory() {
    let Some(machine) = Machine::start() else { return };
    let (pyramid, mut command) = (machine.pyramid(), machine.wobble("view pyramid.obj --json --renderer soft", "none"));
    let view = machine.spawn(command.env("DISPLAY", machine.forwarded_display()));
    until("the window shows the reference", || agree(&machine.picture(), &pyramid, CLEAR));
    view.ask_to_end();
    assert_eq!(machine.result(view)["renderer"], "soft");
}

#[test]
fn vulkan_presents_the_same_pixels() {
    check_view("gpu", "vulkan", "Vulkan");
}

#[test]
fn gl_presents_the_same_pixels() {
    check_view("gpu", "gl", "OpenGL");
}

#[test]
fn a_key_swaps_the_renderer_and_a_polite_kill_is_no_crash() {
    let Some(machine) = Machine::start() else { return };
    let view = machine.spawn(&mut machine.wobble("view pyramid.obj --json --renderer soft", "none"));
    let window = machine.window("software");
    for title in ["Stand-in", "software", "Stand-in"] {
        machine.xdotool(&format!("windowfocus {window} key r"));
        assert_eq!(machine.window(title), window);
    }
    view.ask_to_end();
    assert_eq!(machine.result(view)["renderer"], "gpu");
    assert!(!machine.run(&mut machine.wobble("doctor", "none"))["reason"].to_string().contains("crashed"));
}

#[test]
fn no_display_is_a_plain_error() {
    let Some(machine) = Machine::start() else { return };
    let mut view = machine.spawn(machine.wobble("view pyramid.obj", "none").env_remove("DISPLAY"));
    assert_eq!(view.ends().code(), Some(2));
    assert!(machine.read("stderr").contains("no window could be opened"));
}
