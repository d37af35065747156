//! The probe: this program, started again to load one backend's drivers and say what they do.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wobble_conformance::probe;
use wobble_core::picture::{DrawError, Frame, Renderer};

use super::presenter::Drivers;
use super::{Adapter, Backend, Verdict};
use crate::child::{self, Ending};
use crate::window::native::Inlay;

/// The variable that holds a child's [`Request`].
const VARIABLE: &str = "WOBBLE_PROBE";
/// Drivers load slowly from the disk of an old laptop. Software draws meanwhile.
const LIST_LIMIT: Duration = Duration::from_secs(10);
/// Most of a test is spent on building shaders.
const TEST_LIMIT: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
struct Request {
    backend: Backend,
    /// The adapter to test. Without one, the child lists them.
    adapter: Option<Adapter>,
    present: bool,
}

/// The adapters of `backend`, or what kept it from listing any.
pub fn list(backend: Backend, present: bool) -> Result<Vec<Adapter>, Verdict> {
    let adapters: Vec<Adapter> = ask(&Request { backend, adapter: None, present }, LIST_LIMIT)?;
    let none = || Verdict::Unavailable { detail: "no driver offers an adapter".into() };
    if adapters.is_empty() { Err(none()) } else { Ok(adapters) }
}

/// Tests `adapter`, and has it present a frame if `present` is set and there is a display.
pub fn test(adapter: &Adapter, present: bool) -> Verdict {
    let request = Request { backend: adapter.backend, adapter: Some(adapter.clone()), present };
    ask(&request, TEST_LIMIT).unwrap_or_else(|verdict| verdict)
}

fn ask<T: serde::de::DeserializeOwned>(request: &Request, limit: Duration) -> Result<T, Verdict> {
    // Where nothing runs before `main`, a child gets this far, and must not start children of its own.
    serve_if_asked();
    let mut answer = None;
    let ending = child::this_program().and_then(|mut command| {
        command.env(VARIABLE, serde_json::to_string(request)?).env("WGPU_BACKEND", request.backend.to_wgpu().to_str());
        child::run(&mut command, limit, |message| answer = Some(message))
    });
    match ending {
        Ok(Ending::Finished) => answer.ok_or(Verdict::Crashed { detail: "the probe gave no answer".into() }),
        Ok(Ending::Crashed(detail)) => Err(Verdict::Crashed { detail }),
        Ok(Ending::Hung) => Err(Verdict::Hung),
        Err(error) => Err(Verdict::Unavailable { detail: format!("the probe could not be started: {error}") }),
    }
}

/// Runs before `main`, so that any program on this library can be its own probe, and does none of its own work twice.
#[used]
#[expect(unsafe_code, reason = "a section is the only way to run before `main`")]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
#[cfg_attr(not(any(windows, target_os = "macos")), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = serve_if_asked;

extern "C" fn serve_if_asked() {
    let Some(Ok(request)) = std::env::var(VARIABLE).ok().map(|json| serde_json::from_str(&json)) else { return };
    // Shader compilers need more stack than the main thread has on Windows.
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(move || child::serve(|| answer(&request)));
    thread.map(|thread| thread.join()).ok();
    child::exit_now(101);
}

fn answer(request: &Request) {
    let inlay = request.present.then(Inlay::hidden).flatten();
    let drivers = Drivers::load(Some(request.backend), inlay.as_ref().map(Inlay::target));
    match &request.adapter {
        None => child::send(&drivers.adapters()),
        Some(adapter) => child::send(&examine(&drivers, adapter, inlay.is_some()).unwrap_or_else(unavailable)),
    }
    // The process ends here, and GL drivers do not like being unloaded.
    std::mem::forget((drivers, inlay));
}

/// The detail goes into a sentence, and wgpu's errors run over several lines.
fn unavailable((DrawError::Device(detail) | DrawError::TooLarge(detail)): DrawError) -> Verdict {
    Verdict::Unavailable { detail: detail.split_whitespace().collect::<Vec<_>>().join(" ") }
}

fn examine(drivers: &Drivers, adapter: &Adapter, presented: bool) -> Result<Verdict, DrawError> {
    let mut presenter = drivers.open(Some(adapter), |_| {})?;
    let frame_time = match probe::run(&mut presenter.renderer)? {
        probe::Probed { first_difference: None, frame_time, .. } => frame_time,
        probe::Probed { first_difference: Some(detail), .. } => return Ok(Verdict::WrongPixels { detail }),
    };
    let scene = probe::scene();
    let (assets, size) = (scene.assets(), scene.shot.size);
    presenter.show(&Frame::new(&scene.shot, &assets), &assets, [size.width(), size.height()])?;
    presenter.renderer.finish()?;
    Ok(Verdict::Passed { frame_ms: frame_time.as_secs_f64() * 1000.0, presented })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_told_in_one_line() {
        let verdict = unavailable(DrawError::Device("Error\n\nCaused by:\n  a shader\n".into()));
        assert_eq!(verdict, Verdict::Unavailable { detail: "Error Caused by: a shader".into() });
    }
}
