//! The report as JUnit XML, for continuous integration.

use super::page::escape;
use super::{Report, Status};

/// A test's name, and unless it passed, the element that says how it ended with that element's text.
type Test<'a> = (&'a str, Option<(&'static str, String)>);

impl Report {
    /// One test suite for each renderer, and one for the run as a whole.
    pub fn to_junit(&self) -> String {
        let mut whole: Vec<Test> = vec![("verdict", (!self.passed).then(|| ("failure", self.verdict.clone())))];
        if self.hashes.checked > 0 {
            let wrong = &self.hashes.wrong;
            whole.push(("pinned hashes", (!wrong.is_empty()).then(|| ("failure", wrong.join(", ")))));
        }
        let mut xml =
            format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{}", suite("run", &whole, 0.0));
        for entrant in self.entrants() {
            let cases = entrant.cases.iter();
            let mut tests: Vec<Test> =
                cases.map(|case| (&*case.name, case.failure.as_ref().map(|it| ("failure", it.to_string())))).collect();
            let ending = format!("{}: {}", entrant.status, entrant.note);
            match entrant.status {
                Status::Passed | Status::WrongPixels => {}
                Status::Unavailable => tests.push(("device", Some(("skipped", ending)))),
                Status::Crashed | Status::Hung => tests.push(("device", Some(("error", ending)))),
            }
            xml += &suite(&entrant.label(), &tests, entrant.seconds);
        }
        xml + "</testsuites>\n"
    }
}

fn suite(name: &str, tests: &[Test], seconds: f64) -> String {
    let count = |element| tests.iter().filter(|test| test.1.as_ref().is_some_and(|ending| ending.0 == element)).count();
    let ([failures, errors, skipped], name) = (["failure", "error", "skipped"].map(count), escape(name));
    let mut xml = format!(
        "<testsuite name=\"{name}\" tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\" \
         time=\"{seconds:.3}\">\n",
        tests.len()
    );
    for (test, ending) in tests {
        let ending = ending.as_ref().map_or(String::new(), |(element, text)| {
            let message = escape(text.lines().next().unwrap_or_default());
            format!("<{element} message=\"{message}\">{}</{element}>", escape(text))
        });
        xml += &format!("  <testcase classname=\"{name}\" name=\"{}\">{ending}</testcase>\n", escape(test));
    }
    xml + "</testsuite>\n"
}
