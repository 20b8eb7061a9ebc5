//! The spread of costs over seeds: as tables, as JSON and as a page of plots.

mod html;
mod json;
mod text;

use std::cmp::Reverse;

use itertools::Itertools;

use crate::spread::{Change, Measured, Outcome, Spread, Survey, Thresholds, Warning};

pub struct Study<'a> {
    pub survey: &'a Survey,
    /// What it is compared with.
    pub earlier: Option<&'a Survey>,
    pub thresholds: Thresholds,
}

impl Study<'_> {
    fn by_cost(&self) -> Vec<&Measured> {
        self.survey
            .conjectures
            .iter()
            .sorted_by_key(|it| Reverse(it.runs.dearest().units))
            .collect()
    }

    /// Those whose verdict changes come first, since their span is only a lower bound.
    fn by_span(&self) -> Vec<&Measured> {
        let flips = |it: &Measured| it.runs.changes_verdict();
        let order = |a: &&Measured, b: &&Measured| {
            flips(b).cmp(&flips(a)).then(b.runs.span().total_cmp(&a.runs.span()))
        };
        self.survey.conjectures.iter().sorted_by(order).collect()
    }

    fn earlier_runs(&self, measured: &Measured) -> Option<&Spread> {
        Some(&self.earlier?.counterpart(measured)?.runs)
    }

    fn warnings(&self, runs: &Spread) -> String {
        let words = |warning| match warning {
            Warning::VerdictChanges => "verdict changes",
            Warning::WideSpan => "wide span",
        };
        runs.warnings(&self.thresholds).into_iter().map(words).join(", ")
    }
}

fn outcome_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Counterexample => "false",
        Outcome::Covered => "covered",
        Outcome::Unknown => "unknown",
        Outcome::OutOfResources => "ran out",
    }
}

/// As in "8 false, 2 ran out".
fn outcomes(runs: &Spread) -> String {
    let counts = runs.runs().iter().map(|run| run.outcome).sorted().dedup_with_count();
    counts.map(|(count, outcome)| format!("{count} {}", outcome_words(outcome))).join(", ")
}

/// A run that ran out would have cost more.
fn span(runs: &Spread) -> String {
    match runs.count(Outcome::OutOfResources) {
        0 => format!("{:.2}", runs.span()),
        all if all == runs.runs().len() => "-".to_owned(),
        _ => format!(">{:.2}", runs.span()),
    }
}

fn change_words(change: Change) -> &'static str {
    match change {
        Change::MoreAnswers => "more seeds answer",
        Change::FewerAnswers => "fewer seeds answer",
        Change::OtherVerdict => "another verdict",
        Change::Cheaper => "cheaper",
        Change::Dearer => "dearer",
        Change::Overlapping => "ranges overlap",
    }
}

/// Which part costs most, and whether splitting would help.
fn verdict_on_parts(measured: &Measured) -> Option<String> {
    let (dearest, split) = (measured.dearest_part()?, Spread::of_parts(&measured.parts)?);
    let helps = if split.is_steadier_than(&measured.runs) { "would" } else { "would not" };
    Some(format!("Part {} costs most. Splitting {helps} steady it.", dearest + 1))
}

/// The whole, each part, and the parts together.
fn isolated_rows(measured: &Measured) -> Vec<(String, Spread)> {
    let parts = (1..).zip(&measured.parts);
    let parts = parts.map(|(number, it)| (format!("{number}: {}", it.term), it.runs.clone()));
    let together =
        Spread::of_parts(&measured.parts).map(|it| ("the parts together".to_owned(), it));
    [("the whole".to_owned(), measured.runs.clone())]
        .into_iter()
        .chain(parts)
        .chain(together)
        .collect()
}
