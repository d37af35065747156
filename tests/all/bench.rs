//! `wobble bench`, `qualify` and `report`. No test here depends on how long anything takes.

use crate::desk::{Desk, NO_DRIVERS, json, refuses};

#[test]
fn a_file_is_timed_from_each_camera_and_compared_with_a_saved_result() {
    let cameras =
        "\u{feff}[{\"eye\": [0, 0, 2], \"target\": [0, 0, 0]},\r\n{\"eye\": [1, 1, 2], \"target\": [0, 0, 0]}]";
    let desk = Desk::with(&[("a&b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), ("cameras.json", cameras)]);
    let bench = |more| {
        desk.wobble(&["bench", "a&b.obj", "--cameras=cameras.json", "--renderer=soft", "--frames=20", "--json", more])
    };
    let first = &json(&mut bench("--report=out"), 0)["runs"][0];
    assert_eq!(
        (first["renderer"].as_str(), first["frames"].as_u64(), first["wrong_frames"].as_u64()),
        (Some("soft"), Some(20), Some(0))
    );
    assert!(first["checked_frames"].as_u64() > Some(0) && first["median_ms"].as_f64() <= first["p99_ms"].as_f64());
    assert_eq!(json(&mut bench("--compare=out"), 0)["runs"][0]["saved_median_ms"], first["median_ms"]);
    let page = desk.read("out/bench.html");
    assert!(page.contains("<polyline") && page.contains("a&#38;b.obj"));

    let upscaled = &json(&mut bench("--upscale=1920x1080"), 0)["runs"][0];
    assert_eq!(upscaled["upscaled_to"].to_string(), "[1920,1080]");
    for contradiction in ["--adapter=gl", "--baseline"] {
        refuses(&mut bench(contradiction), "cannot go with --renderer soft");
    }
    assert_eq!(desk.json(&["bench", "--list"], 0)[0]["name"], "room");

    desk.write("cameras.json", "[\n{\"eye\": [0, 0], \"target\": [0, 0, 0]}]");
    refuses(&mut bench("--threads=1"), "cameras.json:2");
}

#[test]
fn machines_that_share_a_folder_are_all_kept_and_merged() {
    let desk = Desk::empty();
    for name in ["--name==first()", "--name=<second>"] {
        let arguments = ["qualify", "--report=stick", name, "--frames=1", "--minutes=0.001", "--threads=1", "--json"];
        assert_eq!(json(desk.wobble(&arguments).envs(NO_DRIVERS), 0)["renderer"], "soft");
    }
    let merged = desk.json(&["report", "stick", "stick/machine-2", "-o", "all"], 0);
    assert_eq!(merged["machines"].as_array().unwrap().len(), 2);
    assert!(desk.read("all/machines.csv").contains("\n'=first(),"));
    assert!(desk.read("all/machines.html").contains("<td>&#60;second&#62;</td>"));

    desk.write("stick/qualify.json", r#"{"version": 99}"#);
    refuses(&mut desk.wobble(&["report", "stick"]), "a newer Wobble");
    refuses(&mut desk.wobble(&["report", "all"]), "no qualify.json");
}
