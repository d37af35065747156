//! `wobble conform` on each driver that CI has, and on bad ones.

use std::process::Command;

use serde_json::Value;
use wobble_conformance::skip_test;

use crate::desk::{Desk, NO_DRIVERS, json, refuses};

const SWIFTSHADER: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";
const SOFTPIPE: [(&str, &str); 2] = [("WGPU_BACKEND", "gl"), ("GALLIUM_DRIVER", "softpipe")];

/// `wobble conform --json` with `arguments`, on the drivers that `variables` choose.
fn conform(desk: &Desk, variables: &[(&str, &str)], arguments: &[&str]) -> Command {
    let mut command = desk.wobble(&["conform", "--json"]);
    command.args(arguments).envs(variables.iter().copied());
    command
}

/// Whether `variables` lead to an adapter whose name or driver holds `name`.
fn has_adapter(variables: &[(&str, &str)], name: &str) -> bool {
    let output = conform(&Desk::empty(), variables, &["--renderer=gpu", "--case=dither/background"]).output().unwrap();
    let found = String::from_utf8_lossy(&output.stdout).contains(name);
    if !found {
        skip_test(name);
    }
    found
}

fn check_driver(variables: &[(&str, &str)], name: &str, frames: &str) {
    if has_adapter(variables, name) {
        let report = json(&mut conform(&Desk::empty(), variables, &["--renderer=gpu", "--frames", frames]), 0);
        let adapters = report["adapters"].as_array().unwrap();
        assert!(
            adapters.iter().any(|adapter| adapter.to_string().contains(name) && adapter["frames"].as_u64() > Some(100))
        );
    }
}

#[test]
fn lavapipe_conforms() {
    check_driver(&[("WGPU_BACKEND", "vulkan")], "llvmpipe", "300");
}

#[test]
fn llvmpipe_gl_conforms() {
    check_driver(&[("WGPU_BACKEND", "gl")], "llvmpipe", "40");
}

/// GLSL 330 cannot name bindings, which takes a path of its own.
#[test]
fn gl_3_3_conforms() {
    let versions = [("WGPU_BACKEND", "gl"), ("MESA_GL_VERSION_OVERRIDE", "3.3"), ("MESA_GLSL_VERSION_OVERRIDE", "330")];
    check_driver(&versions, "3.3", "4");
}

#[test]
fn gles_3_0_conforms() {
    let versions = [("WGPU_BACKEND", "gl"), ("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_GLES_VERSION_OVERRIDE", "3.0")];
    check_driver(&versions, "OpenGL ES 3.0", "40");
}

#[test]
fn swiftshader_conforms() {
    check_driver(&[("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", SWIFTSHADER)], "SwiftShader", "40");
}

#[test]
fn with_no_gpu_every_simd_level_is_tested_and_the_verdict_says_so() {
    let desk = Desk::empty();
    let report = json(&mut conform(&desk, &NO_DRIVERS, &[]), 0);
    assert!(report["verdict"].as_str().unwrap().ends_with("No GPU was tested."));
    assert!(report["hashes"]["checked"].as_u64() > Some(100));
    for level in wobble::softraster::SimdLevel::available() {
        let tested = |it: &Value| {
            it["name"].as_str().unwrap().starts_with(&format!("{level},")) && it["frames"].as_u64() > Some(400)
        };
        assert!(report["software"].as_array().unwrap().iter().any(tested), "{level}");
    }
    assert_eq!(json(&mut conform(&desk, &NO_DRIVERS, &["--case=fog/ramp", "--require-gpu"]), 1)["passed"], false);
}

#[test]
fn a_wrong_driver_is_shrunk_rerun_and_shown_in_a_browser() {
    if !has_adapter(&SOFTPIPE, "softpipe") {
        return;
    }
    let desk = Desk::empty();
    let report = json(&mut conform(&desk, &SOFTPIPE, &["--case=coverage/,dither/background", "--report=out"]), 1);
    assert_eq!(
        (&report["adapters"][0]["status"], &report["software"][0]["status"]),
        (&"wrong_pixels".into(), &"passed".into())
    );
    let failure =
        report["adapters"][0]["cases"].as_array().unwrap().iter().find_map(|case| case.get("failure")).unwrap();
    assert_eq!(failure["shrunk"]["to"], 1);

    let rerun: Vec<_> = failure["rerun"].as_str().unwrap().split(' ').skip(1).chain(["--json"]).collect();
    let again = json(desk.wobble(&rerun).envs(SOFTPIPE), 1);
    assert_eq!(again["adapters"][0]["cases"][0]["failure"]["difference"], failure["difference"]);
    assert!(desk.read("out/junit.xml").contains("<failure message=\"seed 1: "));

    let user = r#"<script>addEventListener("load", () => {
        const [reference, actual] = document.querySelectorAll(".pane img"), zoom = document.querySelector("input");
        const differed = actual.src !== reference.src;
        document.querySelector("button").click();
        zoom.value = 8;
        zoom.dispatchEvent(new Event("input"));
        document.title = `${differed} ${actual.src === reference.src} ${reference.naturalWidth} ${reference.width}`;
    })</script>"#;
    desk.write("out/conform.html", desk.read("out/conform.html") + user);
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
    match browser
        .arg(format!("--user-data-dir={}", desk.path("profile").display()))
        .arg(desk.path("out/conform.html"))
        .output()
    {
        Ok(output) => assert!(String::from_utf8_lossy(&output.stdout).contains("<title>true true 128 1024</title>")),
        Err(_) => skip_test("Chromium"),
    }
}

#[test]
fn a_file_is_compared_and_a_bad_one_is_bad_input() {
    let desk = Desk::with(&[("a b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n"), ("bad.obj", "v 0 0 0\nf 1 2 3\n")]);
    let report = json(&mut conform(&desk, &NO_DRIVERS, &["a b.obj", "--frames=5"]), 0);
    assert_eq!(
        report["software"][0]["cases"],
        serde_json::json!([{"name": "a b.obj", "frames": 5, "differing_pixels": 0}])
    );
    for (argument, message) in
        [("bad.obj", "bad.obj:2"), ("--case=fgo", "did you mean `fog`"), ("--adapter=x", "no adapter")]
    {
        refuses(&mut conform(&desk, &NO_DRIVERS, &[argument]), message);
    }
}

#[test]
fn a_replay_is_compared_tick_by_tick_and_timed_lap_after_lap() {
    let desk = Desk::with(&[
        ("game.toml", "title = 'Test'\nscene = 'hall.toml'"),
        ("hall.toml", "[[entity]]\nmodel = 'a.obj'\nposition = [0, 0, -2]"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3"),
    ]);
    let run = |arguments: &[&str]| json(desk.wobble(arguments).args([".", "--json"]).envs(NO_DRIVERS), 0);
    run(&["play", "--headless", "--ticks=7", "--record=run.replay"]);
    assert_eq!(run(&["conform", "--replay=run.replay"])["software"][0]["frames"], 7);
    assert_eq!(run(&["bench", "--replay=run.replay", "--frames=20"])["runs"][0]["frames"], 20);
}
