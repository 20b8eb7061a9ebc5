//! One self-contained page with the results of a run.

mod markup;
mod path;
mod section;

use itertools::Itertools;

use super::picture::{self, escape};
use super::{Audited, Label, Report, Verdict, scope, text};
use crate::source::Sources;

const STYLE: &str = include_str!("page.css");

/// A line of the summary is cut off here.
const MAX_GIST: usize = 120;

#[derive(Default)]
pub struct Page {
    outcomes: Vec<Outcome>,
    rows: String,
    sections: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    False,
    Finding(&'static str),
    NoneInScope,
    Vacuous,
    Unknown,
    Unsupported,
}

impl Page {
    pub fn add(&mut self, report: &Report, sources: &Sources) {
        let (outcome, gist) = gist(report, sources);
        self.add_row(&report.heading.label, outcome, &gist, &section::body(report, sources));
    }

    pub fn add_finding(&mut self, audited: &Audited) {
        let body =
            markup::listing(&audited.label.location, "source") + &markup::block(&audited.lines());
        self.add_row(&audited.label, Outcome::Finding(audited.kind()), &audited.headline(), &body);
    }

    fn add_row(&mut self, label: &Label, outcome: Outcome, gist: &str, body: &str) {
        let gist = escape(&picture::cut(gist, MAX_GIST));
        self.outcomes.push(outcome);
        let (id, badge) = (format!("c{}", self.outcomes.len()), outcome.badge(""));
        let name = escape(&label.name);
        let owner = label.submission.as_ref().map(|it| format!(", for {it}")).unwrap_or_default();
        let place = escape(&format!("{}{owner}", label.location));
        self.rows += &format!(
            "<tr><td>{badge}</td><td><a href=\"#{id}\">{name}</a><br><span class=\"place\">{place}</span></td><td>{gist}</td></tr>\n"
        );
        self.sections += &format!(
            "<section id=\"{id}\">\n<h2>{name} {badge}</h2>\n<p class=\"place\">{place}</p>\n{body}</section>\n"
        );
    }

    /// `warnings` say why conjectures may be missing.
    pub fn html(&self, warnings: &[&str]) -> String {
        let Page { outcomes, rows, sections } = self;
        let counts = outcomes.iter().sorted().dedup_with_count();
        let counts = counts.map(|(count, outcome)| outcome.badge(&format!("{count} "))).join(" ");
        let warnings =
            warnings.iter().map(|it| format!("<p class=\"warning\">{}</p>\n", escape(it)));
        let body = format!(
            r#"{}<p>{counts}</p>
<table>
<thead><tr><th>Verdict</th><th>Conjecture</th><th>Result</th></tr></thead>
<tbody>
{rows}</tbody>
</table>
{sections}"#,
            warnings.format("")
        );
        document("Pythia report", picture::STYLE, &body)
    }
}

/// A whole page, which can load nothing and run nothing. All three parts are markup.
pub fn document(title: &str, style: &str, body: &str) -> String {
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}{style}</style>
</head>
<body>
<h1>{title}</h1>
{body}</body>
</html>
"#
    )
}

fn gist(report: &Report, sources: &Sources) -> (Outcome, String) {
    let searched = match &report.result {
        Ok(searched) => searched,
        Err(fault) => return (Outcome::Unsupported, fault.summary(sources)),
    };
    match searched.verdict() {
        Verdict::False(found) => {
            (Outcome::False, text::bindings(&searched.goal.conjecture, &found[0].values).join(", "))
        }
        Verdict::NoneInScope(coverage) => {
            let scope = scope::words(&searched.goal, coverage);
            match coverage.vacuous {
                true => (Outcome::Vacuous, format!("no input {scope} satisfies the hypotheses")),
                false => (Outcome::NoneInScope, format!("no counterexample {scope}")),
            }
        }
        Verdict::Unknown(reason) => (Outcome::Unknown, reason),
    }
}

impl Outcome {
    fn badge(self, prefix: &str) -> String {
        let (class, words) = match self {
            Outcome::False => ("bad", "false"),
            Outcome::Finding(kind) => ("bad", kind),
            Outcome::NoneInScope => ("good", "none in scope"),
            Outcome::Vacuous => ("open", "vacuous"),
            Outcome::Unknown => ("open", "unknown"),
            Outcome::Unsupported => ("open", "unsupported"),
        };
        format!("<span class=\"badge {class}\">{prefix}{words}</span>")
    }
}
