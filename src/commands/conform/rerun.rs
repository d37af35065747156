//! The command that draws one frame of a run again.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::commands::terminal::quote;

/// Options that choose frames, renderers and output, with how many values each takes.
const REPLACED: [(&str, usize); 11] = [
    ("--case", 1),
    ("--filter", 1),
    ("--seed", 1),
    ("--frames", 1),
    ("--report", 1),
    ("--adapter", 1),
    ("--renderer", 1),
    ("--simd", 1),
    ("--threads", 1),
    ("--require-gpu", 0),
    ("--json", 0),
];

/// `arguments`, which name `files`, narrowed to one `seed` of the case or file `name` on the `renderer` options.
pub fn command(
    arguments: impl Iterator<Item = OsString>,
    files: &[PathBuf],
    name: &str,
    seed: u64,
    renderer: &[String],
) -> String {
    let mut arguments = arguments.skip(1).filter(|argument| !files.iter().any(|file| file == argument));
    let mut words = vec!["wobble".to_owned()];
    while let Some(argument) = arguments.next() {
        let argument = argument.to_string_lossy();
        match REPLACED.iter().find(|(option, _)| argument.split('=').next() == Some(option)) {
            Some(&(option, values)) if option == argument => arguments.by_ref().take(values).for_each(drop),
            None if argument != "--" => words.push(argument.into()),
            _ => {}
        }
    }
    words.extend(renderer.iter().cloned().chain(["--seed".into(), seed.to_string(), "--frames".into(), "1".into()]));
    // A replay with no file is of the demo, which has no name on the command line.
    if !files.is_empty() || !words.iter().any(|word| word.starts_with("--replay")) {
        words.extend(if files.is_empty() { Some("--case".into()) } else { name.starts_with('-').then(|| "--".into()) });
        words.push(name.into());
    }
    words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn what_shapes_the_picture_stays_and_names_stay_text() {
        let arguments = ["x", "--json", "conform", "a.obj", "it's $(b).obj", "--seed=4", "--report", "out", "--level"];
        let (arguments, files) = (arguments.map(OsString::from), ["a.obj", "it's $(b).obj"].map(PathBuf::from));
        assert_eq!(
            command(arguments.into_iter(), &files, "it's $(b).obj", 9, &["--adapter".into(), "gl:0".into()]),
            r"wobble conform --level --adapter gl:0 --seed 9 --frames 1 'it'\''s $(b).obj'"
        );
    }
}
