//! `wobble story`, and sounds in `wobble inspect`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

use crate::desk::corpus;

fn play(story: &Path, input: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wobble"));
    command.arg("story").arg(story).stdin(File::open(input).unwrap()).output().unwrap()
}

fn json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn a_story_plays_from_a_pipe_and_reports_calls_and_faults() {
    let folder = tempfile::tempdir().unwrap();
    let (story, input) = (folder.path().join("door.ink"), folder.path().join("input"));
    let source =
        "EXTERNAL give(item)\nA door. # speaker: Ann\n* Knock\n~ give(\"key\")\nIt opens.\n-> END\n* Kick {0}\n{1 / 0}";
    fs::write(&story, source).unwrap();
    let asked = "A door.\n# tags: speaker: Ann\n\n1: Knock\n2: Kick 0\n?> ";
    for (typed, code, told, reported) in [
        ("\u{feff}1\r\n", 0, "Knock\nIt opens.\n", "[give(key)]"),
        ("", 0, "", ""),
        ("3\n", 2, "", "`3` is not a choice"),
        ("2\n", 2, "", "door.ink:8: division by zero"),
    ] {
        fs::write(&input, typed).unwrap();
        let output = play(&story, &input);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(errors.contains(reported), "{errors}");
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stdout)),
            (Some(code), [asked, told].concat().into())
        );
    }
}

#[test]
fn every_scored_ink_proof_case_but_one_gives_its_transcript() {
    let Some(corpus) = corpus() else { return };
    let cases = fs::read_dir(corpus.join("ink/ink-proof")).unwrap().map(|entry| entry.unwrap().path());
    let scored =
        |case: &PathBuf| case.join("story.ink").exists() && json(&case.join("metadata.json")).get("hide").is_none();
    let mut cases: Vec<_> = cases.filter(scored).collect();
    assert!(cases.len() > 80);
    cases.retain(|case| {
        play(&case.join("story.ink"), &case.join("input.txt")).stdout != fs::read(case.join("transcript.txt")).unwrap()
    });
    // brink cannot pass a `temp` by `ref` through a divert, and says so.
    assert_eq!(cases, [corpus.join("ink/ink-proof/I131")]);
}

#[test]
fn the_intercept_gives_its_three_transcripts() {
    let Some(folder) = corpus().map(|corpus| corpus.join("ink/the-intercept")) else { return };
    for name in ["first", "mixed1", "mixed2"] {
        let output = play(&folder.join("TheIntercept.ink"), &folder.join(format!("{name}.input.txt")));
        assert!(output.stdout == fs::read(folder.join(format!("{name}.transcript.txt"))).unwrap(), "{name}");
    }
}

#[test]
fn every_corpus_sound_has_its_expected_facts() {
    let Some(corpus) = corpus() else { return };
    let expected = json(&corpus.join("expected.json"));
    let sounds: Vec<_> =
        expected["files"].as_object().unwrap().iter().filter(|(_, facts)| facts["kind"] == "audio").collect();
    assert!(sounds.len() >= 20);
    for (path, facts) in sounds {
        let output =
            Command::new(env!("CARGO_BIN_EXE_wobble")).args(["inspect", "--json"]).arg(corpus.join(path)).output();
        let found: Value = serde_json::from_slice(&output.unwrap().stdout).expect(path);
        for fact in ["rate", "channels", "frames"] {
            assert_eq!(found[fact], facts[fact], "{fact} of {path}");
        }
    }
}
