use super::font::{Glyph, text_width};

/// `text` as lines of at most `width` pixels. It breaks at newlines, at spaces, and inside a word only if the word is
/// longer than a line.
pub fn wrap(text: &str, width: i32) -> Vec<&str> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut rest = paragraph.trim_end();
        loop {
            let (line, after) = rest.split_at(line_end(rest, width));
            lines.push(line.trim_end_matches(' '));
            rest = after.trim_start_matches(' ');
            if rest.is_empty() {
                break;
            }
        }
    }
    lines
}

/// `text` on one line of at most `width` pixels, ending in an ellipsis if it had to be cut.
pub fn shorten(text: &str, width: i32) -> String {
    if fitting(text, width) == text.len() {
        return text.to_owned();
    }
    format!("{}…", text[..fitting(text, width - text_width("…"))].trim_end())
}

/// The bytes of `text` that fit in `width`.
fn fitting(text: &str, width: i32) -> usize {
    let mut used = 0;
    let too_far = |&(_, character): &(usize, char)| {
        used += Glyph::of(character).advance;
        used > width
    };
    text.char_indices().find(too_far).map_or(text.len(), |(at, _)| at)
}

/// Where the first line of `text` ends. It has at least one character, however narrow the line.
fn line_end(text: &str, width: i32) -> usize {
    let end = fitting(text, width);
    if end == text.len() || text[end..].starts_with(' ') {
        return end;
    }
    let space = text[..end].rfind(' ').filter(|&at| !text[..at].trim_start().is_empty());
    space.unwrap_or(end.max(text.ceil_char_boundary(1)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn breaks_at_spaces_and_newlines_and_inside_long_words() {
        let width = text_width("one two");
        assert_eq!(wrap("one two one\r\n\ntwo", width), ["one two", "one", "", "two"]);
        assert_eq!(wrap("aaaaa", text_width("aa")), ["aa", "aa", "a"]);
        assert_eq!(wrap("문이 잠겨", text_width("문이 잠")), ["문이", "잠겨"]);
        assert_eq!(wrap("я", 0), ["я"]);
        assert_eq!(shorten("one two", width), "one two");
        assert_eq!(shorten("one two three", text_width("one…")), "one…");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn lines_fit_and_nothing_is_lost(text in "[a-zЖé한 \n]{0,200}", width in 17..200) {
            let lines = wrap(&text, width);
            prop_assert!(lines.iter().all(|line| text_width(line) <= width));
            prop_assert_eq!(lines.concat().replace(' ', ""), text.replace([' ', '\n'], ""));
        }
    }
}
