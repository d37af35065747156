//! What all of Wobble's reports share: a self-contained page, escaping, and tables for the terminal and the browser.

use std::fmt;

/// A whole HTML document. `body` is HTML; `title` is text.
pub fn document(title: &str, body: &str) -> String {
    let (title, style) = (escape(title), include_str!("page.css"));
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width\"><title>{title}</title><style>{style}</style></head>\n\
         <body><h1>{title}</h1>\n{body}</body></html>\n"
    )
}

/// A line in large type, green or red.
pub fn banner(good: bool, text: &str) -> String {
    format!("<p class=\"banner {}\">{}</p>\n", if good { "good" } else { "bad" }, escape(text))
}

/// `text` as it may stand in HTML or XML, in an element or in quotes. XML forbids control characters, so they go.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' | '\'' => escaped += &format!("&#{};", character as u32),
            '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Rows of text under a header. It displays in aligned columns.
#[derive(Clone, Debug)]
pub struct Table {
    /// The header, then the rows.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// A table from its header and rows. Control characters, which would break rows or steer a terminal, become spaces.
    pub fn new<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Self {
        let plain = |row: [String; N]| row.map(|cell| cell.replace(char::is_control, " ")).into();
        Self { rows: [header.map(String::from)].into_iter().chain(rows).map(plain).collect() }
    }

    /// This table without the columns in which every row is empty.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.rows[0].len()).rev() {
            if self.rows[1..].iter().all(|row| row[column].is_empty()) {
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    /// The table as HTML.
    pub fn to_html(&self) -> String {
        let numeric: Vec<_> = (0..self.rows[0].len()).map(|column| self.is_numeric(column)).collect();
        let row = |(index, cells): (usize, &Vec<String>)| {
            let tag = if index == 0 { "th" } else { "td" };
            let cell = |(column, text): (usize, &String)| {
                let class = if numeric[column] { " class=\"number\"" } else { "" };
                format!("<{tag}{class}>{}</{tag}>", escape(text))
            };
            format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
        };
        format!(
            "<div class=\"wide\"><table>\n{}</table></div>\n",
            self.rows.iter().enumerate().map(row).collect::<String>()
        )
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows[1..]
            .iter()
            .all(|row| row[column].is_empty() || row[column].trim_end_matches(['x', '%']).parse::<f64>().is_ok())
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| self.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let columns: Vec<_> = (0..self.rows[0].len()).map(|column| (width(column), self.is_numeric(column))).collect();
        let line = |row: &Vec<String>| {
            let cell = |(text, &(width, numeric)): (&String, &(usize, bool))| {
                if numeric { format!("{text:>width$}") } else { format!("{text:width$}") }
            };
            row.iter().zip(&columns).map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        f.write_str(&self.rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_align_right_and_text_stays_text() {
        let rows = [["<b>", "1.5", ""], ["é", "10.25", ""]].map(|row| row.map(String::from));
        let table = Table::new(["name", "ms", "unused"], rows).without_empty_columns();
        assert_eq!(table.to_string(), "name     ms\n<b>     1.5\né     10.25");
        assert!(table.to_html().contains("<td>&#60;b&#62;</td><td class=\"number\">1.5</td>"));
        assert_eq!(Table::new(["name"], [["a\nb\u{1b}[2J".to_owned()]]).to_string(), "name\na b [2J");
    }
}
