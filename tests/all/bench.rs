//! `wobble bench`, `qualify` and `report`. No test here depends on how long anything takes.

use std::fs;

use crate::conform::{NO_DRIVERS, json, wobble};

#[test]
fn a_file_is_timed_from_each_camera_and_compared_with_a_saved_result() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("a&b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write(
        "cameras.json",
        "\u{feff}[{\"eye\": [0, 0, 2], \"target\": [0, 0, 0]},\r\n{\"eye\": [1, 1, 2], \"target\": [0, 0, 0]}]",
    );
    let bench = |more: &str| {
        let arguments =
            ["bench", "a&b.obj", "--cameras=cameras.json", "--renderer=soft", "--frames=20", "--json", more];
        wobble(folder.path(), &[], &arguments)
    };
    let first = &json(&bench("--report=out"), 0)["runs"][0];
    assert_eq!(
        (first["renderer"].as_str(), first["frames"].as_u64(), first["wrong_frames"].as_u64()),
        (Some("soft"), Some(20), Some(0))
    );
    assert!(first["checked_frames"].as_u64() > Some(0) && first["median_ms"].as_f64() <= first["p99_ms"].as_f64());
    assert_eq!(json(&bench("--compare=out"), 0)["runs"][0]["saved_median_ms"], first["median_ms"]);
    let page = fs::read_to_string(folder.path().join("out/bench.html")).unwrap();
    assert!(page.contains("<polyline") && page.contains("a&#38;b.obj"));

    let upscaled = &json(&bench("--upscale=1920x1080"), 0)["runs"][0];
    assert_eq!(upscaled["upscaled_to"].to_string(), "[1920,1080]");
    for contradiction in ["--adapter=gl", "--baseline"] {
        let refused = bench(contradiction);
        assert!(String::from_utf8_lossy(&refused.stderr).contains("cannot go with --renderer soft"));
    }
    assert_eq!(json(&wobble(folder.path(), &[], &["bench", "--list", "--json"]), 0)[0]["name"], "room");

    write("cameras.json", "[\n{\"eye\": [0, 0], \"target\": [0, 0, 0]}]");
    let refused = bench("--threads=1");
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("cameras.json:2"));
}

#[test]
fn machines_that_share_a_folder_are_all_kept_and_merged() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["--name==first()", "--name=<second>"] {
        let arguments = ["qualify", "--report=stick", name, "--frames=1", "--minutes=0.001", "--threads=1", "--json"];
        assert_eq!(json(&wobble(folder.path(), &NO_DRIVERS, &arguments), 0)["renderer"], "soft");
    }
    let merged = json(&wobble(folder.path(), &[], &["report", "stick", "stick/machine-2", "-o", "all", "--json"]), 0);
    assert_eq!(merged["machines"].as_array().unwrap().len(), 2);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("all/machines.csv").contains("\n'=first(),"));
    assert!(read("all/machines.html").contains("<td>&#60;second&#62;</td>"));

    fs::write(folder.path().join("stick/qualify.json"), r#"{"version": 99}"#).unwrap();
    for (given, message) in [("stick", "a newer Wobble"), ("all", "no qualify.json")] {
        let refused = wobble(folder.path(), &[], &["report", given]);
        assert_eq!(refused.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&refused.stderr).contains(message));
    }
}
