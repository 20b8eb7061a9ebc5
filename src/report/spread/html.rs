//! A page with a histogram of each distribution, on a logarithmic axis, so that modes stand apart.

use std::fmt::Write;

use itertools::Itertools;

use super::{Study, change_words, isolated_rows, outcome_words, outcomes, span, verdict_on_parts};
use crate::report::html::document;
use crate::report::picture::{cut, escape};
use crate::spread::{Measured, Outcome, Spread};

const STYLE: &str = ".plot { width: 100%; font: 12px system-ui, sans-serif; }
.plot text { fill: var(--quiet); } .plot line { stroke: var(--rule); }
.plot rect { fill: currentColor; opacity: 0.65; } .plot .run { stroke: currentColor; stroke-width: 2; }
.answer { color: var(--link); } td:first-child, td:nth-child(2) { width: auto; }
";

const WIDTH: f64 = 800.0;
const MARGIN: f64 = 40.0;
const ROW: f64 = 84.0;
const TALLEST_BAR: f64 = 44.0;
const BINS: f64 = 40.0;
const MAX_CAPTION: usize = 90;

impl Study<'_> {
    pub fn html(&self) -> String {
        let (mut rows, mut sections) = (String::new(), String::new());
        for (number, measured) in self.by_span().into_iter().enumerate() {
            let (name, runs) = (escape(&measured.name), &measured.runs);
            let figures = [runs.cheapest().units.to_string(), runs.dearest().units.to_string()];
            let cells =
                figures.into_iter().chain([span(runs), outcomes(runs), self.warnings(runs)]);
            let cells = cells.map(|cell| format!("<td>{}</td>", escape(&cell))).join("");
            _ = writeln!(rows, "<tr><td><a href=\"#c{number}\">{name}</a></td>{cells}</tr>");
            let place = escape(&format!("{}:{}", measured.file, measured.line));
            _ = writeln!(
                sections,
                "<section id=\"c{number}\">\n<h2>{name}</h2>\n<p class=\"place\">{place}</p>\n{}</section>",
                self.section(measured)
            );
        }
        let titles = ["Conjecture", "Min", "Max", "Span", "Runs", "Warnings"];
        let titles = titles.map(|it| format!("<th>{it}</th>")).concat();
        let flags = escape(&self.survey.settings.flags);
        let body = format!(
            "<p>Resource units over seeds, with <code>{flags}</code>. Each tick is a run. \
             Runs without an answer are <span class=\"bad\">red</span>.</p>\n\
             <table>\n<thead><tr>{titles}</tr></thead>\n<tbody>\n{rows}</tbody>\n</table>\n{sections}"
        );
        document("Pythia: the cost of searching", STYLE, &body)
    }

    fn section(&self, measured: &Measured) -> String {
        let (runs, old) = (&measured.runs, self.earlier_runs(measured));
        let mut rows = isolated_rows(measured);
        rows.extend(old.map(|old| ("the earlier run".to_owned(), old.clone())));
        let (least, most) = (runs.cheapest(), runs.dearest());
        let extremes = format!(
            "From {} units (seed {}) to {} (seed {}).",
            least.units, least.seed, most.units, most.seed
        );
        let change = old.map(|old| {
            format!("Against the earlier run: {}.", change_words(runs.change_since(old)))
        });
        let words =
            [extremes].into_iter().chain(verdict_on_parts(measured)).chain(change).join(" ");
        format!("<p>{}</p>\n<figure>\n{}</figure>\n", escape(&words), plot(&rows))
    }
}

/// The logarithms of the units at the two ends.
struct Axis(f64, f64);

impl Axis {
    fn of(rows: &[(String, Spread)]) -> Axis {
        let logs =
            rows.iter().flat_map(|(_, it)| it.runs()).map(|it| (it.units.max(1) as f64).ln());
        let (least, most) = logs.minmax().into_option().unwrap_or_default();
        let room = 0.03 * (most - least) + 0.02;
        Axis(least - room, most + room)
    }

    /// From 0 to 1.
    fn place(&self, units: u64) -> f64 {
        ((units.max(1) as f64).ln() - self.0) / (self.1 - self.0)
    }

    fn units(&self, place: f64) -> f64 {
        (self.0 + place * (self.1 - self.0)).exp()
    }
}

fn x(place: f64) -> f64 {
    MARGIN + place * (WIDTH - 2.0 * MARGIN)
}

fn plot(rows: &[(String, Spread)]) -> String {
    let (axis, bottom) = (Axis::of(rows), ROW * rows.len() as f64 + 6.0);
    let mut svg = format!(
        "<svg class=\"plot\" role=\"img\" aria-label=\"Units of each run\" viewBox=\"0 0 {WIDTH} {}\">\n",
        bottom + 22.0
    );
    for place in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let (x, y, units) = (x(place), bottom + 14.0, axis.units(place));
        _ = writeln!(
            svg,
            "<line x1=\"{x}\" x2=\"{x}\" y1=\"24\" y2=\"{bottom}\"/><text x=\"{x}\" y=\"{y}\" text-anchor=\"middle\">{units:.0}</text>"
        );
    }
    for (index, (name, runs)) in rows.iter().enumerate() {
        let top = ROW * index as f64;
        let caption =
            format!("{} (span {}; {})", cut(name, MAX_CAPTION), span(runs), outcomes(runs));
        _ = writeln!(svg, "<text x=\"{MARGIN}\" y=\"{}\">{}</text>", top + 18.0, escape(&caption));
        svg += &histogram(runs, &axis, top + ROW - 12.0);
    }
    svg + "</svg>\n"
}

/// Bars above `base`, and a tick for each run below it.
fn histogram(runs: &Spread, axis: &Axis, base: f64) -> String {
    let class = |outcome| if outcome >= Outcome::Unknown { "bad" } else { "answer" };
    let bins = runs.runs().iter().into_group_map_by(|run| (axis.place(run.units) * BINS) as u32);
    let fullest = bins.values().map(Vec::len).max().unwrap_or(1) as f64;
    let mut svg = String::new();
    for (bin, held) in bins.iter().sorted_by_key(|(bin, _)| **bin) {
        let (left, width) = (x(f64::from(*bin) / BINS), x(1.0 / BINS) - MARGIN - 1.0);
        let mut top = base;
        for (count, class) in held.iter().map(|run| class(run.outcome)).sorted().dedup_with_count()
        {
            let height = TALLEST_BAR * count as f64 / fullest;
            top -= height;
            _ = writeln!(
                svg,
                "<rect class=\"{class}\" x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"><title>{count} of the runs</title></rect>"
            );
        }
    }
    for run in runs.runs() {
        let (x, words) = (x(axis.place(run.units)), outcome_words(run.outcome));
        _ = writeln!(
            svg,
            "<line class=\"run {}\" x1=\"{x:.1}\" x2=\"{x:.1}\" y1=\"{}\" y2=\"{}\"><title>seed {}: {} units, {words}</title></line>",
            class(run.outcome),
            base + 2.0,
            base + 11.0,
            run.seed,
            run.units
        );
    }
    svg
}
