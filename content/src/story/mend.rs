//! Rewrites valid Ink that brink 0.0.17 misreads into Ink that it reads rightly. Line numbers stay as they are.
//!
//! | Written | brink would |
//! |---|---|
//! | `"An open quote -> knot` | take the rest of the line for a string, and print the divert |
//! | `Text # tag` in a multi-line block | print the tag |
//! | `Text # tag -> knot` | take the divert for part of the tag |
//! | `{a} {b}` or `{a} - b` in a multi-line block | lose the space, or the rest of the line |
//! | `About ~5` in a multi-line block | take the rest of the line for logic |
//! | A choice of several lines in `{condition: ... }` | run its lines before it is chosen |
//! | Text before a block of `- condition:` branches | lose the text |
//! | `\[ \]` | lose the space and print a backslash |
//!
//! It also lets a story call the game's `has(item)`, although `has` is an operator in Ink.

use brink_format::{LineContent, LinePart, StoryData};

/// Stands in for a quotation mark in prose. Unicode keeps it for such private uses.
const QUOTE: &str = "\u{fdd0}";
/// Stands in for `has` as the name of a function.
const HAS: &str = "has__function";
/// Blocks deeper than this are not searched, which keeps the time in step with the text.
const MAX_BLOCKS: usize = 64;
/// Ends a line for the compiler, but is not counted as one in messages.
const HIDDEN_NEWLINE: &str = "\r";

/// `text` without its comments, which Ink removes before it looks at anything else. Lines end in `\n`.
pub fn without_comments(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut kept, mut rest) = (String::new(), text.as_str());
    while let Some((before, after)) = rest.split_once('/') {
        kept += before;
        rest = if after.starts_with('/') {
            &after[after.find('\n').unwrap_or(after.len())..]
        } else if let Some(inside) = after.strip_prefix('*') {
            let (comment, after) = inside.split_once("*/").unwrap_or((inside, ""));
            kept.extend(comment.matches('\n'));
            after
        } else {
            kept.push('/');
            after
        };
    }
    kept + rest
}

/// `line` with another name for each `has(` that cannot be the operator, since no operand comes before it.
pub fn hide_has(line: &str) -> String {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut hidden, mut copied) = (String::new(), 0);
    for (at, _) in line.match_indices("has(") {
        let before = line[..at].trim_end();
        let word = &before[before.trim_end_matches(is_word).len()..];
        let is_call = match word {
            "" => !before.ends_with(['"', ')']),
            "not" | "and" | "or" | "return" | "EXTERNAL" | "function" => before.len() < at,
            _ => false,
        };
        if is_call {
            hidden.extend([&line[copied..at], HAS]);
            copied = at + "has".len();
        }
    }
    hidden + &line[copied..]
}

/// `text` with what this module hid put back.
pub fn reveal(text: &str) -> String {
    text.replace(QUOTE, "\"").replace(HAS, "has")
}

/// Puts back what was hidden in a compiled story.
pub fn restore(data: &mut StoryData) {
    let restore = |text: &mut String| *text = reveal(text);
    data.name_table.iter_mut().for_each(restore);
    for line in data.line_tables.iter_mut().flat_map(|table| &mut table.lines) {
        match &mut line.content {
            LineContent::Plain(text) => restore(text),
            LineContent::Template(parts) => {
                for part in parts {
                    if let LinePart::Literal(text) = part {
                        restore(text);
                    }
                }
            }
        }
    }
}

/// Mends the lines of one file, in order.
#[derive(Default)]
pub struct Mender {
    /// The multi-line blocks that are open, each with whether its branches begin with conditions.
    blocks: Vec<bool>,
}

/// The line itself, or the inside of a pair of braces on it.
#[derive(Default)]
struct Level {
    in_code: bool,
    /// Where in the output a quotation in prose was opened.
    open_quote: Option<usize>,
}

impl Mender {
    /// Mends `line`, which the lines of `rest` follow.
    pub fn line(&mut self, line: &str, rest: &[&str]) -> String {
        let body = line.trim_start();
        if ["=", "VAR ", "CONST ", "LIST ", "EXTERNAL ", "TODO"].iter().any(|start| body.starts_with(start)) {
            return line.to_owned();
        }
        let is_choice = body.trim_start_matches(['-', ' ', '\t']).starts_with(['*', '+']);
        let in_block = !self.blocks.is_empty() && !is_choice;
        let (head, prose) = line.split_at(line.len() - body.len() + self.branch_head(body));
        if prose.trim_start_matches(['-', ' ', '\t']).starts_with('~') {
            return line.to_owned();
        }
        let mut pieces = pieces(prose);
        let open_blocks = self.blocks.len();
        let tags = self.scan(&mut pieces, is_choice, in_block);
        match tags.filter(|tags| pieces[..tags.start].iter().any(|piece| !piece.trim().is_empty())) {
            Some(tags) if in_block => {
                pieces.insert(tags.end, HIDDEN_NEWLINE);
                pieces[..=tags.end].rotate_left(tags.start);
            }
            Some(tags) if pieces.get(tags.end) == Some(&"->") => {
                pieces.push(" ");
                pieces[tags.start..].rotate_left(tags.len());
            }
            _ => {}
        }
        let mut prose = pieces.concat();
        if self.blocks.len() == open_blocks + 1 && self.blocks.len() < MAX_BLOCKS && !is_choice {
            reopen(&mut prose, self.blocks[open_blocks], rest);
        }
        head.to_owned() + &prose
    }

    /// The length of the `-` or `- condition:` that begins a branch of a block.
    fn branch_head(&self, body: &str) -> usize {
        let Some(&has_conditions) = self.blocks.last().filter(|_| begins_branch(body)) else {
            return 0;
        };
        let mut in_string = false;
        let end = body.find(|character| {
            in_string ^= character == '"';
            !in_string && ":{#".contains(character)
        });
        end.filter(|&end| has_conditions && body[end..].starts_with(':')).unwrap_or(0) + 1
    }

    /// Mends quotes and spaces, follows the blocks, and returns the pieces that are the line's own tags.
    fn scan(&mut self, pieces: &mut [&str], is_choice: bool, in_block: bool) -> Option<std::ops::Range<usize>> {
        let (mut level, mut outer) = (Level::default(), Vec::new());
        let (mut tags_start, mut tags_end, mut opener) = (None, None, 0);
        let mut at = 0;
        while at < pieces.len() {
            let (piece, on_top) = (pieces[at], outer.is_empty());
            if matches!(piece, "->" | "<-" | "#" | "|" | "||" | "}")
                && let Some(quote) = level.open_quote.take()
            {
                pieces[quote] = QUOTE;
            }
            match piece {
                "\"" if level.in_code => match pieces[at + 1..].iter().position(|&piece| piece == "\"") {
                    Some(length) => at += length + 1,
                    None => pieces[at] = QUOTE,
                },
                "\"" => level.open_quote = level.open_quote.xor(Some(at)),
                "{" => {
                    outer.push(std::mem::replace(&mut level, Level { in_code: true, open_quote: None }));
                    opener = at;
                }
                "}" | "->" if on_top => {
                    tags_end = tags_end.or(tags_start.map(|_| at));
                    level.in_code = piece == "->";
                    self.blocks.pop_if(|_| piece == "}");
                }
                "}" => level = outer.pop().unwrap_or_default(),
                "->" | "<-" => level.in_code = true,
                ":" | "|" => level.in_code = false,
                "#" if on_top => (tags_start, level.in_code) = (tags_start.or(Some(at)), false),
                "~" if on_top && in_block && !level.in_code && tags_start.is_none() => pieces[at] = "\\~",
                "[" | "]" if is_choice => tags_start = None,
                " " if at > 0 && !level.in_code && tags_start.is_none() => {
                    let next = pieces.get(at + 1).copied().unwrap_or_default();
                    let after_escape = pieces[at - 1].starts_with('\\');
                    let after_braces = pieces[at - 1] == "}" && !is_choice;
                    let marker = ["-", "*", "+"].iter().position(|&marker| marker == next);
                    let lost_in_block = in_block && (next == "{" || marker.is_some());
                    if (after_escape || after_braces) && (next.starts_with('\\') || lost_in_block) {
                        pieces[at] = "\\ ";
                        marker.into_iter().for_each(|marker| pieces[at + 1] = ["\\-", "\\*", "\\+"][marker]);
                    }
                }
                _ => {}
            }
            at += 1;
        }
        if !outer.is_empty() {
            let head = pieces[opener + 1..].concat();
            let is_sequence = |word| matches!(word, "stopping" | "cycle" | "shuffle" | "once" | "&" | "!" | "~" | "$");
            let has_conditions = !head.split([' ', '\t', ':']).find(|word| !word.is_empty()).is_some_and(is_sequence);
            self.blocks.extend(outer.iter().map(|_| has_conditions));
        }
        tags_start.map(|start| start..tags_end.filter(|&end| end > start).unwrap_or(pieces.len()))
    }
}

/// Mends `prose`, which ends by opening the block that `rest` begins with.
fn reopen(prose: &mut String, has_conditions: bool, rest: &[&str]) {
    let Some(brace) = prose.rfind('{').filter(|_| prose.trim_end().ends_with([':', '{'])) else { return };
    let lines = || rest.iter().map(|line| line.trim_start()).filter(|line| !line.is_empty());
    let mut depth = 1;
    let mut inside = lines().take_while(|line| {
        let within = depth > 0;
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        within
    });
    let has_branches = lines().next().is_some_and(begins_branch);
    let needs_branch = has_conditions && !has_branches && inside.any(|line| line.starts_with(['*', '+']));
    if needs_branch {
        prose.insert_str(brace + 1, &format!("{HIDDEN_NEWLINE}- "));
    }
    if (needs_branch || has_branches && has_conditions) && prose[..brace].contains(char::is_alphanumeric) {
        prose.insert_str(brace, HIDDEN_NEWLINE);
    }
}

fn begins_branch(line: &str) -> bool {
    line.starts_with('-') && !line.starts_with("->")
}

/// `text` cut into characters, but with escapes and two-character signs whole.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let length = match text.as_bytes() {
            [b'\\', _, ..] => text.ceil_char_boundary(2),
            [b'-', b'>', ..] | [b'<', b'-' | b'>', ..] | [b'|', b'|', ..] => 2,
            _ => text.ceil_char_boundary(1),
        };
        pieces.push(&text[..length]);
        text = &text[length..];
    }
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn comments_go_and_lines_stay() {
        assert_eq!(without_comments("a / b // c\r\nd /* e\n// */ f\rg /* h\n"), "a / b \nd \n f\ng \n");
    }

    #[test]
    fn only_a_call_of_has_is_renamed() {
        for call in ["EXTERNAL has(x)", "{has(x): a}", "* {a and not has(x)} b", "- has(x):", "~ y = !has(x)"] {
            assert_eq!(hide_has(call), call.replace("has", HAS));
        }
        for other in ["{bag has(a, b)}", "{(a, b) has(a)}", "{nothas(x)}", "{alias_has(x)}", "She has (it)."] {
            assert_eq!(hide_has(other), other);
        }
    }

    #[test]
    fn code_is_left_alone() {
        let lines =
            [r##"{x == "a|b#": "Hi," she said.} -> go("->") # tag"##, r#"~ x = "a -> b"#, "* {a} {b} c # t [d] -> e"];
        for line in lines {
            assert_eq!(Mender::default().line(line, &[]), line);
        }
    }

    proptest! {
        #![proptest_config(seeded(4000))]
        #[test]
        fn no_character_is_lost(text in r#"([-aé "{}|#:*\[\]\\\n]|->){0,40}"#) {
            let sorted = |text: &str| {
                let mut kept: Vec<_> = text.replace(QUOTE, "\"").chars().filter(|c| !" \\\r".contains(*c)).collect();
                kept.sort_unstable();
                kept
            };
            let mut mender = Mender::default();
            for line in text.lines() {
                prop_assert_eq!(sorted(&mender.line(line, &["-"])), sorted(line));
            }
        }
    }
}
