//! The place that the parsers of expressions and scripts have reached.

use crate::data::Mismatch;

pub(super) type Parsed<T> = Result<T, Mismatch>;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub rest: &'a str,
    /// The line of the file, or 0 if the text has none.
    pub line: u32,
}

impl<'a> Cursor<'a> {
    pub fn fail<T>(&self, message: impl std::fmt::Display) -> Parsed<T> {
        Err(Mismatch::new(self.line, message))
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        match self.rest.lines().next().unwrap_or("").trim() {
            "" => self.fail(format!("expected {what} at the end of the line")),
            rest => self.fail(format!("expected {what} at `{rest:.40}`")),
        }
    }

    /// The next character after any spaces on this line.
    pub fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        self.rest.chars().next()
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        if self.line != 0 {
            self.line += taken.matches('\n').count() as u32;
        }
        taken
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    /// Takes `token` if it comes next. A word must end there.
    pub fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let ends = |after: &str| !token.starts_with(in_name) || !after.starts_with(in_name);
        let found = self.rest.strip_prefix(token).is_some_and(ends);
        if found {
            self.take(token.len());
        }
        found
    }

    pub fn require(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    /// A name, a dotted path or a number; empty if none comes next.
    pub fn name(&mut self) -> &'a str {
        self.peek();
        self.take_while(in_name)
    }

    /// Text in either kind of quotes, if it comes next. A quote closes it only where a word could end, so an
    /// apostrophe needs no escape: map editors allow no double quotes.
    pub fn quoted(&mut self) -> Parsed<Option<String>> {
        let Some(quote @ ('"' | '\'')) = self.peek() else { return Ok(None) };
        let mut text = String::new();
        let mut characters = self.rest.char_indices().skip(1).peekable();
        while let Some((at, character)) = characters.next() {
            match character {
                '\n' => break,
                '\\' => match characters.next_if(|(_, next)| matches!(next, '"' | '\'' | 'n')) {
                    Some((_, 'n')) => text.push('\n'),
                    escaped => text.push(escaped.map_or('\\', |(_, next)| next)),
                },
                _ if character == quote && !characters.peek().is_some_and(|(_, next)| next.is_alphanumeric()) => {
                    self.take(at + 1);
                    return Ok(Some(text));
                }
                _ => text.push(character),
            }
        }
        self.fail(format!("the text has no closing {quote}"))
    }
}

pub(super) fn in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '.'
}
