use std::fmt;

use serde::{Deserialize, Serialize};

/// What is wrong with a file, and where. Readers also collect these as warnings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub struct Error {
    /// The file, as the user would name it.
    pub file: String,
    /// The line, counted from 1, in a text file. In other files the message says the place.
    pub line: Option<usize>,
    /// The cause, and what to do about it.
    pub message: String,
}

/// The result of reading a file.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A problem with `file` as a whole.
    pub fn new(file: impl Into<String>, message: impl fmt::Display) -> Self {
        Self { file: file.into(), line: None, message: message.to_string() }
    }

    /// The same problem, on a line counted from 1.
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The same problem, on the line of `text` that holds the byte at `offset`.
    pub fn at_offset(self, text: &str, offset: usize) -> Self {
        self.at_line(1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}
