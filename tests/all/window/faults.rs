use std::fs;

use serde_json::Value;

use super::machine::{Machine, agree, eventually, until};
use super::view::CLEAR;

/// The verdicts of a report, in order.
fn verdicts(report: &Value) -> Vec<&str> {
    report["adapters"].as_array().unwrap().iter().map(|finding| finding["verdict"].as_str().unwrap()).collect()
}

#[test]
fn without_vulkan_or_egl_libraries_software_draws() {
    let Some(machine) = Machine::start() else { return };
    for library in ["libvulkan.so", "libvulkan.so.1", "libEGL.so", "libEGL.so.1"] {
        fs::write(machine.path(library), "").unwrap();
    }
    let bare = |arguments| {
        let mut command = machine.wobble(arguments, "none");
        command.env("LD_LIBRARY_PATH", machine.path("")).env_remove("WGPU_BACKEND");
        command
    };
    let report = machine.run(&mut bare("doctor"));
    assert_eq!((report["renderer"].as_str(), verdicts(&report)), (Some("soft"), vec!["unavailable"; 2]));
    assert!(report["advice"][0].to_string().contains("install"));
    assert_eq!(machine.run(&mut bare("view pyramid.obj --frames 20"))["frames"], 20);
    assert_eq!(machine.spawn(&mut bare("view pyramid.obj --renderer gpu")).ends().code(), Some(2));
}

#[test]
fn softpipe_draws_wrong_pixels() {
    let Some(machine) = Machine::start() else { return };
    let mut doctor = machine.wobble("doctor", "none");
    let report = machine.run(doctor.env("WGPU_BACKEND", "gl").env("GALLIUM_DRIVER", "softpipe"));
    assert_eq!((report["renderer"].as_str(), verdicts(&report)), (Some("soft"), vec!["wrong_pixels"]));
}

#[test]
fn after_a_driver_that_crashes_gl_is_tried_and_loses_for_being_emulated() {
    let Some(machine) = Machine::start() else { return };
    let report = machine.run(machine.wobble("doctor", "crash").env_remove("WGPU_BACKEND"));
    assert_eq!((report["renderer"].as_str(), verdicts(&report)), (Some("soft"), vec!["crashed", "passed"]));
    assert_eq!(report["adapters"][1]["presented"], true);
    let reason = report["reason"].to_string();
    assert!(reason.contains("Vulkan crashes") && reason.contains("OpenGL is emulated"), "{reason}");
}

#[test]
fn a_driver_that_hangs_at_start_up_holds_up_no_picture() {
    let Some(machine) = Machine::start() else { return };
    let pyramid = machine.pyramid();
    let view = machine.spawn(&mut machine.wobble("view pyramid.obj --json", "hang"));
    let probe = eventually("the driver hangs", || Some(machine.read("log").split_once("hung in ")?.1.to_owned()));
    until("the window shows the picture", || agree(&machine.picture(), &pyramid, CLEAR));
    machine.xdotool(&format!("windowfocus {} key Escape", machine.window("software")));
    assert_eq!(machine.result(view)["gpu_frames"], 0);
    let memory = || fs::read_to_string(format!("/proc/{}/maps", probe.trim())).unwrap_or_default();
    until("the probe has gone too", || memory().is_empty());
    assert_eq!(verdicts(&machine.run(&mut machine.wobble("doctor", "hang"))), ["hung"]);
}

#[test]
fn a_verdict_is_remembered_until_the_driver_is_updated() {
    let Some(machine) = Machine::start() else { return };
    machine.trust_the_stand_in();
    let view = machine.spawn(&mut machine.wobble("view pyramid.obj --json", "none"));
    machine.xdotool(&format!("windowfocus {} key Escape", machine.window("Stand-in")));
    machine.result(view);
    assert_eq!(machine.read("log"), "instance\ninstance\ndevice\n", "one listing, then the game itself");

    let folder = fs::read_dir(machine.path("cache/drivers")).unwrap().next().unwrap().unwrap().path();
    let _view = machine.spawn(machine.wobble("view pyramid.obj", "none").env("STAND_IN_VERSION", "updated"));
    until("it is probed again", || fs::read_to_string(folder.join("verdicts.json")).unwrap().contains("updated"));
}

#[test]
fn a_device_that_hangs_in_play_gives_way_to_software() {
    let Some(machine) = Machine::start() else { return };
    let pyramid = machine.pyramid();
    machine.trust_the_stand_in();
    let view = machine.spawn(&mut machine.wobble("view pyramid.obj --json", "freeze"));
    let window = machine.window("Stand-in");
    until("a notice shows over the same picture", || {
        let picture = machine.picture();
        machine.read("log").contains("frame 300")
            && agree(&picture, &pyramid, CLEAR)
            && !agree(&picture, &pyramid, 0..30)
    });
    assert_eq!(machine.window("software"), window);
    machine.xdotool(&format!("windowfocus {window} key Escape"));
    assert_eq!(machine.result(view)["renderer"], "soft");
    assert_eq!(machine.read("stderr").matches("drawing in software from here on").count(), 1);
}

#[test]
fn the_start_after_a_crash_loads_no_driver_and_the_next_one_does() {
    let Some(machine) = Machine::start() else { return };
    machine.trust_the_stand_in();
    assert_eq!(machine.spawn(&mut machine.wobble("view pyramid.obj", "die")).ends().code(), None);
    let report = machine.run(&mut machine.wobble("doctor", "crash"));
    assert!(report["reason"].to_string().contains("the last run crashed while Stand-in"), "{report}");

    fs::remove_file(machine.path("log")).unwrap();
    let view = machine.spawn(&mut machine.wobble("view pyramid.obj --json", "none"));
    until("it says why", || machine.read("stderr").contains("the last run crashed"));
    machine.xdotool(&format!("windowfocus {} key Escape", machine.window("software")));
    assert_eq!((machine.result(view)["gpu_frames"].as_u64(), machine.read("log")), (Some(0), String::new()));

    let _view = machine.spawn(&mut machine.wobble("view pyramid.obj", "none"));
    machine.window("Stand-in");
}

#[test]
fn conform_and_bench_go_on_after_a_driver_that_crashes_or_hangs() {
    let Some(machine) = Machine::start() else { return };
    let run = |arguments: &str, fault| -> Value {
        let output =
            machine.wobble(arguments, fault).env_remove("WGPU_BACKEND").env_remove("DISPLAY").output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    };
    for (fault, status, seconds) in [("crash", "crashed", 60), ("hang", "hung", 6)] {
        let report = run(&format!("conform --case=dither/background --timeout={seconds} --json"), fault);
        assert_eq!([0, 1].map(|index| report["adapters"][index]["status"].as_str()), [Some(status), Some("passed")]);
    }
    let report = run("bench pyramid.obj --frames=1 --json", "crash");
    assert_eq!([0, 1].map(|index| report["runs"][index]["backend"].as_str()), [Some("software"), Some("gl")]);
    assert_eq!(report["problems"][0]["status"], "crashed");
}
