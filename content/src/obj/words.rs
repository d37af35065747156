//! Lines and words, as OBJ and MTL files have them.

/// What is wrong with a statement.
pub type Problem = String;

/// Hands each statement's line number, keyword and remainder to `take`. A closing backslash joins the next line on.
pub fn statements(
    label: &str,
    text: &str,
    mut take: impl FnMut(usize, &str, Words) -> Result<(), Problem>,
) -> crate::Result<()> {
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = text.split(separator).map(str::trim_ascii).zip(1..);
    let mut joined = String::new();
    while let Some((mut line, number)) = lines.next() {
        if line.starts_with('#') {
            continue;
        }
        joined.clear();
        while let Some(head) = line.strip_suffix('\\') {
            joined.extend([head, " "]);
            line = lines.next().map_or("", |(line, _)| line);
        }
        if !joined.is_empty() {
            joined.push_str(line);
            line = &joined;
        }
        let mut words = Words(line);
        if let Some(keyword) = words.next() {
            take(number, keyword, words).map_err(|problem| crate::Error::new(label, problem).at_line(number))?;
        }
    }
    Ok(())
}

/// The words that are left of a statement, up to a comment.
#[derive(Clone, Copy)]
pub struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    /// All that is left as one name, which may hold spaces and `#` (as `Material #25` does), without quotes around it.
    pub fn name(self) -> &'a str {
        let name = self.0.find(" # ").map_or(self.0, |comment| &self.0[..comment]).trim_ascii();
        name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name)
    }

    /// Reads the numbers that are left into `numbers` and counts them. There must be `least`.
    #[inline]
    pub fn numbers(self, least: usize, numbers: &mut [f64]) -> Result<usize, Problem> {
        let mut count = 0;
        for (slot, word) in numbers.iter_mut().zip(self) {
            *slot = word.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| not_a_number(word))?;
            count += 1;
        }
        if count < least { Err(format!("the line ends after {count} of its {least} numbers")) } else { Ok(count) }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_ascii_start();
        let end = rest.bytes().position(|byte| byte.is_ascii_whitespace() || byte == b'#').unwrap_or(rest.len());
        let word;
        (word, self.0) = rest.split_at(end);
        (end > 0).then_some(word)
    }
}

#[cold]
fn not_a_number(word: &str) -> Problem {
    let hint = if word.contains(',') { "; write decimals with a point and spaces between numbers" } else { "" };
    format!("{} is not a finite number{hint}", quoted(word))
}

/// A word of the file, short and printable, for a message.
pub fn quoted(word: &str) -> String {
    format!("`{}`", word.chars().take(40).flat_map(char::escape_debug).collect::<String>())
}
