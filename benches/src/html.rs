//! The report as a web page, with a plot of frame times for each scene and size.

use wobble_conformance::report::page::{banner, document, escape};

use crate::{Report, Run};

/// Colours that stay apart on light and dark pages, and with the common kinds of colour blindness.
const COLOURS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
/// The left, top, width and height of a plot's area.
const AREA: [f32; 4] = [44.0, 10.0, 540.0, 200.0];

impl Report {
    /// One self-contained page.
    pub fn to_html(&self) -> String {
        let holding = self.runs.iter().filter(|run| run.timing.holds_60_fps).count();
        let faults = if self.is_sound() { "" } else { " A renderer failed or drew wrong pixels." };
        let mut body = banner(self.is_sound(), &format!("{holding} of {} runs hold 60 fps.{faults}", self.runs.len()));
        body.extend(self.notes().iter().map(|note| format!("<div>{}</div>\n", escape(note))));
        body += &format!("<h2>Figures</h2>\n{}<h2>Frame times</h2>\n", self.table().to_html());
        body += "<p>Milliseconds a frame, on a logarithmic scale. Thick lines are medians and thin ones worst frames. \
                 The dashed line is 60 fps.</p>\n<div class=\"row\">\n";
        for runs in self.runs.chunk_by(|a, b| (&a.scene, a.size) == (&b.scene, b.size)) {
            body += &plot(runs);
        }
        document("Wobble benchmark", &(body + "</div>\n"))
    }
}

fn plot(runs: &[Run]) -> String {
    let [left, top, width, height] = AREA;
    let points = || runs.iter().flat_map(|run| &run.timing.timeline);
    let seconds = points().map(|point| point[0]).fold(0.001, f32::max);
    let lowest = points().map(|point| point[1]).fold(10.0, f32::min).log10().floor();
    let highest = points().map(|point| point[2]).fold(100.0, f32::max).log10().ceil();
    let y = |ms: f32| top + height * (highest - ms.log10()) / (highest - lowest);
    let rule = |ms: f32, style: &str| format!("<path d=\"M{left} {:.1}h{width}\" {style}/>", y(ms));

    let mut svg = rule(1000.0 / 60.0, "stroke=\"currentColor\" stroke-dasharray=\"5 4\"");
    for ms in (lowest as i32..=highest as i32).map(|power| 10f32.powi(power)) {
        svg += &rule(ms, "stroke=\"#8885\"");
        svg += &format!("<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{ms}</text>", left - 6.0, y(ms) + 4.0);
    }
    for (share, anchor) in [(0.0, "start"), (0.5, "middle"), (1.0, "end")] {
        let (x, y) = (left + width * share, top + height + 16.0);
        svg += &format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{:.1} s</text>", seconds * share);
    }
    let mut legend = String::new();
    for (run, colour) in runs.iter().zip(COLOURS.iter().cycle()) {
        for (column, thickness) in [(2, 0.5), (1, 2.0)] {
            let point = |point: &[f32; 3]| format!("{:.1},{:.1} ", left + width * point[0] / seconds, y(point[column]));
            let line: String = run.timing.timeline.iter().map(point).collect();
            svg += &format!(
                "<polyline points=\"{line}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{thickness}\"/>"
            );
        }
        legend += &format!("<div><span style=\"color:{colour}\">&#9632;</span> {}</div>", escape(&run.label()));
    }
    let title = escape(&format!("{} at {}", runs[0].scene, runs[0].size));
    format!(
        "<figure><h3>{title}</h3><svg width=\"600\" height=\"235\">{svg}</svg><figcaption>{legend}</figcaption></figure>\n"
    )
}
