//! Ink stories, compiled from their source by brink.

mod labels;
mod measure;
mod mend;
mod sources;

use std::thread;

use brink_compiler::{CompileError, DiagnosticCode, ResolvedDiagnostic, Severity};
use brink_environment::{OptionOverrides, Project};
use brink_format::{NameId, StoryData};
use rustc_hash::FxHashSet;

pub use self::measure::MEASURE;
use self::sources::Sources;
use crate::files::Files;
use crate::{Error, Result};

/// The most text in a story with all that it includes.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;
/// The longest chain of files that include each other.
pub const MAX_INCLUDE_DEPTH: usize = 64;
const COMPILER_STACK_BYTES: usize = 256 << 20;

/// A compiled story.
#[derive(Clone, Debug)]
pub struct Script {
    /// What the compiler let pass, but doubts.
    pub warnings: Vec<Error>,
    data: StoryData,
    sources: Sources,
}

/// A function that a story declares `EXTERNAL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct External<'a> {
    /// Its name.
    pub name: &'a str,
    /// Whether the story has an Ink function of that name to stand in for it.
    pub has_fallback: bool,
}

/// A tag of the form `# key: value` in a story's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    /// What follows the colon.
    pub value: &'a str,
    /// The path of its file.
    pub file: &'a str,
    /// The line, from 1.
    pub line: usize,
}

impl Script {
    /// Compiles the `.ink` file at `path` with all that it includes.
    pub fn load(files: &dyn Files, path: &str) -> Result<Self> {
        let sources = Sources::load(files, path)?;
        // A thread gives the compiler a deep stack, and turns a panic in it into an error.
        let compiler = thread::Builder::new().stack_size(COMPILER_STACK_BYTES).spawn(|| Self::compile(sources));
        let outcome = compiler.map_err(|error| Error::new(files.label(path), error))?.join();
        outcome.unwrap_or_else(|_| Err(Error::new(files.label(path), "the Ink compiler failed on this story")))
    }

    fn compile(sources: Sources) -> Result<Self> {
        let options = OptionOverrides { debug_info: true, ..OptionOverrides::default() };
        let project = Project::load(&sources, &sources.entry, &options).map_err(|error| sources.error(None, error))?;
        let found =
            |doubt: &ResolvedDiagnostic| sources.error(Some((&doubt.path, doubt.range.start().into())), &doubt.message);
        let mut output = brink_environment::compile(&project).map_err(|error| match &error {
            CompileError::Diagnostics(all) if !all.is_empty() => found(&all[0]),
            _ => sources.error(None, &error),
        })?;
        // Only a warning to brink, but the call would take its arguments from whatever lies on the stack.
        if let Some(miscount) = output.warnings.iter().find(|doubt| doubt.code == DiagnosticCode::E031) {
            return Err(found(miscount));
        }
        mend::restore(&mut output.data);
        measure::add_calls(&mut output.data).ok_or_else(|| sources.error(None, "the story has too many names"))?;
        labels::add_paths(&mut output.data, &sources);
        // E035 is about names such as `get`, `chance` and `keys`, which are brink's own functions and not Ink's.
        output.warnings.retain(|doubt| doubt.severity == Severity::Warning && doubt.code != DiagnosticCode::E035);
        output.warnings.retain(|doubt| sources.files.contains_key(&doubt.path));
        Ok(Self { warnings: output.warnings.iter().map(found).collect(), data: output.data, sources })
    }

    /// The bytecode, for the runtime.
    pub fn data(&self) -> &StoryData {
        &self.data
    }

    /// Where a conversation can start, sorted: each `knot` and `knot.stitch` that takes no arguments, and each label of
    /// a choice or gather, as `knot.label` or `knot.stitch.label`.
    pub fn knots(&self) -> Vec<&str> {
        let containers = self.data.containers.iter();
        let with_arguments: FxHashSet<_> = containers.filter(|own| own.param_count > 0).map(|own| own.id).collect();
        let starts = self.data.address_paths.iter().filter(|address| !with_arguments.contains(&address.target));
        let mut knots: Vec<_> = starts.map(|address| self.name(address.path)).collect();
        knots.retain(|knot| !knot.is_empty() && !labels::is_internal(knot));
        knots.sort_unstable();
        knots.dedup();
        knots
    }

    /// The name of each `VAR` and `LIST`.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.data.variables.iter().filter(|variable| variable.mutable).map(|variable| self.name(variable.name))
    }

    /// The functions that the story expects of the game.
    pub fn externals(&self) -> impl Iterator<Item = External<'_>> {
        let externals = self.data.externals.iter().filter(|external| self.name(external.name) != MEASURE);
        externals.map(|external| External { name: self.name(external.name), has_fallback: external.fallback.is_some() })
    }

    /// The tags with this `key`, such as `portrait` or `sound`, but for those that are put together as the story runs.
    pub fn mentions(&self, key: &str) -> Vec<Mention<'_>> {
        let mut mentions = Vec::new();
        for source in self.sources.files.values() {
            for (text, line) in source.text.lines().zip(1..) {
                let tags = text.split('#').skip(1).filter(|tag| !tag.contains('{'));
                let values = tags.filter_map(|tag| {
                    tag_value(tag.split(['[', ']', '}', '|', '\r']).next()?.split("->").next()?, key)
                });
                mentions.extend(values.map(|value| Mention { value, file: &source.path, line }));
            }
        }
        mentions.retain(|mention| !mention.value.is_empty());
        mentions
    }

    /// The texts that calls of `function` begin with: `key` for `give("key", 2)`.
    pub fn first_arguments(&self, function: &str) -> Vec<&str> {
        let calls = self.sources.files.values().flat_map(|source| source.text.split(function).skip(1));
        calls.filter_map(|call| call.strip_prefix('(')?.trim_start().strip_prefix('"')?.split('"').next()).collect()
    }

    /// An error on the line that declares an `EXTERNAL` function.
    pub fn declaration_error(&self, function: &str, message: impl std::fmt::Display) -> Error {
        let declares = |rest: &str| rest.split('(').next().is_some_and(|name| name.trim() == function);
        let place = self.sources.files.iter().find_map(|(key, source)| {
            let (at, _) =
                source.text.match_indices("EXTERNAL").find(|(at, word)| declares(&source.text[at + word.len()..]))?;
            Some((key.as_str(), at as u32))
        });
        self.sources.error(place, message)
    }

    /// An error at a byte of a file that the bytecode names, or in the story as a whole.
    pub fn error(&self, place: Option<(&str, u32)>, message: impl std::fmt::Display) -> Error {
        self.sources.error(place, message)
    }

    fn name(&self, id: NameId) -> &str {
        self.data.name_table.get(usize::from(id.0)).map_or("", String::as_str)
    }
}

/// The value of a tag `key: value`, if it has this key in any letter case.
pub fn tag_value<'a>(tag: &'a str, key: &str) -> Option<&'a str> {
    tag.split_once(':').filter(|(found, _)| found.trim().eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Memory;

    fn load(files: &[(&str, &str)]) -> Result<Script> {
        Script::load(&files.iter().copied().collect::<Memory>(), files[0].0)
    }

    #[test]
    fn includes_are_found_from_the_main_file_or_from_their_own() {
        let script = load(&[
            (
                "story/main.ink",
                "\u{feff}INCLUDE Parts\\One Part.ink // first\r\n/*\r\nINCLUDE gone.ink\r\n*/\r\n-> one",
            ),
            (
                "story/parts/one part.ink",
                "INCLUDE parts/two.ink\nINCLUDE three.ink\n== one\n= a\nHi # Sound: hi.wav\n-> END",
            ),
            ("story/parts/two.ink", "VAR trust = 1\nCONST MOST = 3\nEXTERNAL give(item)\n== two\n-> END"),
            ("story/parts/three.ink", "== three\n-> END"),
        ])
        .unwrap();
        assert_eq!(script.knots(), ["one", "one.a", "three", "two"]);
        assert_eq!(script.variables().collect::<Vec<_>>(), ["trust"]);
        assert_eq!(script.externals().collect::<Vec<_>>(), [External { name: "give", has_fallback: false }]);
        assert_eq!(script.mentions("sound"), [Mention { value: "hi.wav", file: "story/parts/one part.ink", line: 5 }]);
    }

    #[test]
    fn a_conversation_can_start_at_any_label_but_not_where_arguments_are_needed() {
        let story = "* (first) a\n- -> END\n=== keeper ===\n(aside)\n* (asked) b\n  * * ( deep ) c\n  - - (in) x\n+ d\n- (after) -> END\n\
                     = rest\n+ (asked) e\n- -> END\n== greet(name)\n-> END\n== function twice(x)\n~ return 2 * x";
        assert_eq!(
            load(&[("a.ink", story)]).unwrap().knots(),
            [
                "first",
                "keeper",
                "keeper.after",
                "keeper.asked",
                "keeper.deep",
                "keeper.in",
                "keeper.rest",
                "keeper.rest.asked"
            ]
        );
    }

    #[test]
    fn the_games_functions_earn_no_warning() {
        let script = load(&[("a.ink", "EXTERNAL get(path)\nEXTERNAL chance(share)\n{chance(0.5): {get(1)}}")]).unwrap();
        assert_eq!(script.warnings, []);
    }

    #[test]
    fn faults_name_their_file_and_line() {
        let long = format!("\n~ temp x = 1{}", " + 1".repeat(100_000));
        let deep = format!("\n{}", "{true:\n".repeat(5000));
        for (main, part, start) in [
            ("Hi\n-> nowhere", "", "a.ink:2: "),
            ("INCLUDE b.ink", "\n\n{missing}", "b.ink:3: "),
            ("\nINCLUDE c.ink", "", "a.ink:2: `c.ink` was not found"),
            ("INCLUDE b.ink", "\nINCLUDE a.ink", "b.ink:2: `a.ink` includes itself"),
            ("Hi\n{f(1)}\n== function f(a, b)\n~ return a", "", "a.ink:2: "),
            (&long, "", "a.ink:2: this line has more than"),
            (&deep, "", "a.ink:"),
        ] {
            let message =
                load(&[("a.ink", main), ("b.ink", part)]).map(|script| script.warnings).unwrap_err().to_string();
            assert!(message.starts_with(start), "{message}");
        }
    }
}
