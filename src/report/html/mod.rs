//! One self-contained page with the results of a run.

mod markup;
mod path;
mod section;

use itertools::Itertools;

use super::picture::{self, escape};
use super::{finding, scope, summary, text};
use crate::checking::{Fatal, Sink};
use crate::record::{
    CheckedConjecture, Counts, Examination, FindingKind, Label, Outcome, Record, Status,
};
use crate::search::Verdict;
use crate::source::Sources;

const STYLE: &str = include_str!("page.css");

/// A line of the summary is cut off here.
const MAX_GIST: usize = 120;

#[derive(Default)]
pub struct Page {
    counts: Counts,
    /// Of the input that could not be used.
    faults: Vec<String>,
    is_whole: bool,
    rows: Vec<String>,
    sections: String,
}

impl Sink for Page {
    fn record(&mut self, record: &Record, sources: &Sources) -> Result<(), Fatal> {
        let outcome = record.outcome();
        match record {
            Record::Conjecture(it) => {
                let (badge, body) =
                    (badge(outcome, summary::name(outcome)), section::body(it, sources));
                self.add_row(&it.heading.label, &badge, &gist(it, sources), &body);
            }
            Record::Examined(it)
                if !matches!(it.result, Examination::Passed | Examination::PassedOver) =>
            {
                let words = match &it.result {
                    Examination::Failed(finding) => FindingKind::from(finding).to_string(),
                    _ => summary::name(outcome).to_owned(),
                };
                let body = markup::listing(&it.label.location, "source")
                    + &markup::block(&finding::lines(it, true));
                self.add_row(&it.label, &badge(outcome, &words), &finding::headline(it), &body);
            }
            Record::Examined(_) | Record::Command(_) => {}
            Record::Error(it) => self.faults.push(it.fault.summary(sources)),
            Record::File(_) => return Ok(()),
            Record::End(end) => {
                self.is_whole = end.is_whole;
                return Ok(());
            }
        }
        *self.counts.entry(outcome).or_default() += 1;
        Ok(())
    }
}

impl Page {
    fn add_row(&mut self, label: &Label, badge: &str, gist: &str, body: &str) {
        let gist = escape(&picture::cut(gist, MAX_GIST));
        let (id, name) = (format!("c{}", self.rows.len() + 1), escape(&label.name));
        let owner = label.submission.as_ref().map(|it| format!(", for {it}")).unwrap_or_default();
        let place = escape(&format!("{}{owner}", label.location));
        self.rows.push(format!(
            "<tr><td>{badge}</td><td><a href=\"#{id}\">{name}</a><br><span class=\"place\">{place}</span></td><td>{gist}</td></tr>\n"
        ));
        self.sections += &format!(
            "<section id=\"{id}\">\n<h2>{name} {badge}</h2>\n<p class=\"place\">{place}</p>\n{body}</section>\n"
        );
    }

    pub fn html(&self) -> String {
        let Page { counts, faults, is_whole, rows, sections } = self;
        let counts =
            counts.iter().map(|(it, count)| badge(*it, &format!("{count} {}", summary::name(*it))));
        let (counts, rows) = (counts.format(" "), rows.concat());
        let warnings = [
            (!is_whole).then_some("The run was cut short, so later conjectures may be missing."),
            (!faults.is_empty())
                .then_some("Some input could not be used, so conjectures may be missing."),
        ];
        let warnings = warnings.into_iter().flatten().chain(faults.iter().map(String::as_str));
        let warnings = warnings.map(|it| format!("<p class=\"warning\">{}</p>\n", escape(it)));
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

fn gist(record: &CheckedConjecture, sources: &Sources) -> String {
    let searched = match &record.result {
        Ok(searched) => searched,
        Err(fault) => return fault.summary(sources),
    };
    match searched.verdict() {
        Verdict::False(found) => {
            text::bindings(&searched.goal.conjecture, &found[0].values).join(", ")
        }
        Verdict::NoneInScope(it) if it.vacuous => {
            format!("no input {} satisfies the hypotheses", scope::of_search(searched, it))
        }
        Verdict::NoneInScope(it) => {
            format!("no counterexample {}", scope::of_search(searched, it))
        }
        Verdict::Unknown(doubt) => text::reason(searched, &doubt),
    }
}

fn badge(outcome: Outcome, words: &str) -> String {
    let class = match outcome {
        Outcome::NoneInScope | Outcome::TestPassed | Outcome::NoFault => "good",
        _ if outcome.status() >= Status::Found => "bad",
        _ => "open",
    };
    format!("<span class=\"badge {class}\">{words}</span>")
}
