//! Lists the files under `assets/` that go into the program, for `src/commands/bundled.rs`, and sizes its stack.

use std::fmt::Write;
use std::path::{Path, PathBuf};

fn main() {
    println!("cargo::rerun-if-changed=assets");
    let replay = files_in("assets/playthroughs", "").into_iter().find(|path| path.ends_with(".replay"));
    let lists = [
        ("demo", files_in("assets/demo", "")),
        ("template", files_in("assets/template", "")),
        ("playthroughs", Vec::from_iter(replay)),
    ];
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    for (folder, paths) in lists {
        let mut code = String::new();
        for path in paths {
            let place = format!("/assets/{folder}/{path}");
            writeln!(code, "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {place:?}))),").unwrap();
        }
        std::fs::write(out.join(format!("{folder}.rs")), format!("&[{code}]")).expect("the build folder is writable");
    }
    // Shader compilers and the limits on nesting count on the 8 MB that Linux gives. Windows gives 1 or 2.
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc");
        println!("cargo::rustc-link-arg-bins={}{}", if is_msvc { "/STACK:" } else { "-Wl,--stack," }, 8 << 20);
    }
}

/// The sorted paths, from `root`, of all that is under `prefix` and not hidden.
fn files_in(root: &str, prefix: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in Path::new(root).join(prefix).read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().expect("the assets have Unicode names");
        match name.starts_with('.') {
            true => {}
            false if entry.path().is_dir() => paths.extend(files_in(root, &format!("{prefix}{name}/"))),
            false => paths.push(format!("{prefix}{name}")),
        }
    }
    paths.sort();
    paths
}
