//! A story's files in one flat folder, with each `INCLUDE` rewritten to match. That way includes are found as inklecate
//! finds them, and as leniently as every other reference.

use std::collections::BTreeMap;
use std::{fmt, io};

use brink_source_tree::SourceTree;

use super::mend::{Mender, hide_has, reveal, without_comments};
use super::{MAX_INCLUDE_DEPTH, MAX_SOURCE_BYTES};
use crate::files::Files;
use crate::{Error, Result};

/// The most operators and brackets on one line. The compiler recurses for each.
const MAX_LINE_OPERATORS: usize = 4000;

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The flat name of the main file.
    pub entry: String,
    /// By flat name.
    pub files: BTreeMap<String, Source>,
    bytes: usize,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub path: String,
    pub label: String,
    pub text: String,
}

impl Sources {
    pub fn load(files: &dyn Files, path: &str) -> Result<Self> {
        let mut sources = Self::default();
        sources.entry = sources.gather(files, &mut vec![path.to_owned()])?;
        Ok(sources)
    }

    /// An error at a byte of the file with a flat name, or in the story as a whole.
    pub fn error(&self, place: Option<(&str, u32)>, message: impl fmt::Display) -> Error {
        let message = reveal(&message.to_string());
        let Some((source, offset)) = place.and_then(|(key, offset)| Some((self.files.get(key)?, offset as usize)))
        else {
            return Error::new(&self.files[&self.entry].label, message);
        };
        // A statement's range may begin with the blank lines before it.
        let blank = source.text.get(offset..).map_or(0, |rest| rest.len() - rest.trim_start().len());
        Error::new(&source.label, message).at_offset(&source.text, (offset + blank).min(source.text.trim_end().len()))
    }

    /// Reads the last file of a `chain` of includes, and returns its flat name.
    fn gather(&mut self, files: &dyn Files, chain: &mut Vec<String>) -> Result<String> {
        let path = chain[chain.len() - 1].clone();
        let key = format!("{}.ink", path.trim_end_matches(".ink").replace('%', "%25").replace('/', "%2F"));
        if self.files.contains_key(&key) {
            return Ok(key);
        }
        let (label, original) = (files.label(&path), files.read_text(&path)?);
        self.bytes += original.len();
        if self.bytes > MAX_SOURCE_BYTES {
            return Err(Error::new(
                label,
                format!("the story is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20),
            ));
        }
        let (mut text, mut mender) = (String::new(), Mender::default());
        let plain = without_comments(&original);
        let lines: Vec<_> = plain.lines().collect();
        for (line, number) in lines.iter().zip(1..) {
            let fail = |message| Error::new(&label, message).at_line(number);
            let signs = line.matches(|character| "+-*/%^?<>=&|({\"".contains(character)).count();
            if signs + line.matches(" and ").count() + line.matches(" or ").count() > MAX_LINE_OPERATORS {
                return Err(fail(format!("this line has more than {MAX_LINE_OPERATORS} operators; split it")));
            }
            text += &match line.trim().strip_prefix("INCLUDE").filter(|rest| rest.starts_with([' ', '\t'])) {
                Some(reference) => {
                    chain.push(resolve(files, chain, reference.trim()).map_err(fail)?);
                    let included = self.gather(files, chain)?;
                    chain.pop();
                    format!("INCLUDE {included}")
                }
                None => mender.line(&hide_has(line), &lines[number..]),
            };
            text.push('\n');
        }
        self.files.insert(key.clone(), Source { path, label, text });
        Ok(key)
    }
}

/// The file that the last of `chain` includes: from the main file's folder, or else from its own.
fn resolve(files: &dyn Files, chain: &[String], reference: &str) -> std::result::Result<String, String> {
    let path = files.find(&chain[0], reference).or_else(|_| files.find(&chain[chain.len() - 1], reference));
    match path.map_err(|error| error.message)? {
        path if chain.contains(&path) => {
            Err(format!("`{reference}` includes itself: {} -> {path}", chain.join(" -> ")))
        }
        _ if chain.len() >= MAX_INCLUDE_DEPTH => Err(format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep")),
        path => Ok(path),
    }
}

impl SourceTree for Sources {
    fn list(&self) -> io::Result<Vec<String>> {
        Ok(self.files.keys().cloned().collect())
    }

    fn read(&self, key: &str) -> io::Result<String> {
        self.files.get(key).map(|source| source.text.clone()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}
