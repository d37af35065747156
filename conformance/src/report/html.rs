//! The report as one web page with its pictures inside it.

use super::page::{Table, banner, document, escape};
use super::{CaseResult, Entrant, Evidence, Failure, Report};

impl Report {
    /// The page: the verdict, the renderers, each failure, and renderers by cases.
    pub fn to_html(&self) -> String {
        let mut body = banner(self.passed, &self.verdict);
        let header = ["renderer", "kind", "result", "frames", "differing pixels", "seconds", "driver", "note"];
        let rows = self.entrants().map(|entrant| {
            let [label, kind, status, frames, pixels, seconds] = entrant.summary();
            [label, kind, status, frames, pixels, seconds, entrant.driver.clone(), entrant.note.clone()]
        });
        body += &Table::new(header, rows).without_empty_columns().to_html();
        if self.hashes.checked > 0 {
            let (checked, wrong) = (self.hashes.checked, &self.hashes.wrong);
            let matching = checked - wrong.len();
            let misses = if wrong.is_empty() { String::new() } else { format!(" Not: {}.", escape(&wrong.join(", "))) };
            body += &format!("<p>The reference matches {matching} of {checked} pinned hashes.{misses}</p>\n");
        }
        body += &self.matrix();
        for (column, entrant) in self.entrants().enumerate() {
            for (row, case) in entrant.cases.iter().enumerate() {
                body.extend(case.failure.as_ref().map(|failure| section(&anchor(column, row), entrant, case, failure)));
            }
        }
        document("Wobble conformance", &format!("{body}<script>{}</script>\n", include_str!("viewer.js")))
    }

    fn matrix(&self) -> String {
        let mut table = String::from("<h2>Cases</h2>\n<div class=\"wide\"><table class=\"matrix\"><tr><th></th>");
        table.extend(self.entrants().map(|entrant| format!("<th>{}</th>", escape(&entrant.label()))));
        // Every renderer meets the cases in the same order, as far as it gets.
        let cases =
            self.entrants().map(|entrant| &entrant.cases[..]).max_by_key(|cases| cases.len()).unwrap_or_default();
        for (row, case) in cases.iter().enumerate() {
            table += &format!("</tr>\n<tr><th>{}</th>", escape(&case.name));
            table.extend(self.entrants().enumerate().map(|(column, entrant)| match entrant.cases.get(row) {
                None => "<td>not run</td>".into(),
                Some(CaseResult { differing_pixels: 0, .. }) => "<td class=\"good\">0</td>".into(),
                Some(CaseResult { differing_pixels, .. }) => {
                    format!("<td class=\"bad\"><a href=\"#{}\">{differing_pixels}</a></td>", anchor(column, row))
                }
            }));
        }
        table + "</tr></table></div>\n"
    }
}

fn anchor(column: usize, row: usize) -> String {
    format!("failure-{column}-{row}")
}

fn section(id: &str, entrant: &Entrant, case: &CaseResult, failure: &Failure) -> String {
    let ([x, y], title) = (failure.difference.at, escape(&format!("{} on {}", case.name, entrant.label())));
    let mut section = format!(
        "<section class=\"failure\" id=\"{id}\" data-x=\"{x}\" data-y=\"{y}\"><h2>{title}</h2><pre>{}</pre>\n",
        escape(&failure.to_string())
    );
    if let Some(Evidence { reference, actual, difference }) = &failure.evidence {
        section += "<p><label>Zoom <input type=\"range\" min=\"1\" max=\"32\" value=\"3\"></label> \
                    <button>Flip between actual and reference</button></p><div class=\"row\">";
        for (name, png) in [("reference", reference), ("actual", actual), ("difference", difference)] {
            section += &format!(
                "<figure><div class=\"pane\"><img alt=\"{name}\" src=\"data:image/png;base64,{}\"></div>\
                 <figcaption>{name}</figcaption></figure>",
                escape(png)
            );
        }
        section += "</div>";
    }
    if let Some(shrunk) = &failure.shrunk {
        section +=
            &format!("<details><summary>The shrunk scene</summary><pre>{}</pre></details>", escape(&shrunk.scene));
    }
    section + "</section>\n"
}
