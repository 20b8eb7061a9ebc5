//! What the page says of one conjecture.

use itertools::Itertools;

use super::markup::{block, figure, heading, listing, paragraph};
use super::path;
use crate::budget::Meter;
use crate::explain::false_parts;
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::record::CheckedConjecture;
use crate::report::picture::{Forest, escape};
use crate::report::{Wording, advice, diagnosis, text};
use crate::search::Counterexample;
use crate::source::Sources;

const MAX_COUNTEREXAMPLES: usize = 10;
const WIDTH: usize = 88;

pub fn body(record: &CheckedConjecture, sources: &Sources) -> String {
    let mut html = listing(&record.heading.label.location, "source");
    let refuted = record.result.as_ref().ok().filter(|it| !it.findings.counterexamples.is_empty());
    let Some(searched) = refuted else {
        let verdict = text::verdict(record, sources, true);
        let lines = verdict.lines().map(str::to_owned).chain(advice::lines(record, true));
        return html + &block(&lines.collect_vec());
    };
    let (conjecture, found) = (&searched.goal.conjecture, &searched.findings.counterexamples);
    html += &heading("Counterexample");
    html += &counterexample(conjecture, &found[0]);
    if let Some(found) = record.advice.diagnosis.as_ref().filter(|it| !it.suspects.is_empty()) {
        let lines = diagnosis::lines(found, "the conjecture", &Wording::of(conjecture), false);
        html += &(heading("Where the mistake may be") + &block(&lines));
        html.extend(found.suspects[0].sighting.iter().map(|it| path::folded(conjecture, &it.path)));
    }
    if let Some(note) = advice::generalisation(conjecture, &record.advice) {
        html += &heading("What matters");
        html += &paragraph(&format!("It {}.", note.trim_start_matches("note: ")));
    }
    if let Some(form) = record.advice.replay.clone() {
        html += &heading("Replay");
        html += &paragraph("ACL2 confirms the counterexample by proving this:");
        html += &block(&laid_out(conjecture, &form));
    }
    if let Some(form) = &record.advice.test {
        html += &(heading("As a test") + &block(&laid_out(conjecture, form)));
    }
    html += &repairs(record, conjecture);
    for (index, other) in found.iter().enumerate().take(MAX_COUNTEREXAMPLES).skip(1) {
        let (number, inner) = (index + 1, counterexample(conjecture, other));
        html +=
            &format!("<details><summary>Counterexample {number}</summary>\n{inner}</details>\n");
    }
    if found.len() > MAX_COUNTEREXAMPLES {
        html += &paragraph(&format!("… and {} more.", found.len() - MAX_COUNTEREXAMPLES));
    }
    html
}

fn counterexample(conjecture: &Conjecture, found: &Counterexample) -> String {
    let values = &found.values;
    let (bindings, reasons) =
        (&text::inputs(conjecture, found), &text::reasons(conjecture, values, true));
    let names = conjecture.variables.iter().map(|name| Object::Symbol(*name));
    let inputs = names.zip(values.iter().cloned()).collect_vec();
    let operands = false_parts(conjecture, values, &Meter::unlimited())
        .into_iter()
        .flat_map(|part| part.operands);
    let operands = operands.filter(|operand| !inputs.contains(operand)).unique().collect_vec();
    [
        if values.is_empty() { paragraph("There are no variables.") } else { block(bindings) },
        figure(Forest::new("The values as cons trees", inputs, text::printer(conjecture))),
        heading("Why it fails"),
        block(reasons),
        figure(Forest::new("These values as cons trees", operands, text::printer(conjecture))),
    ]
    .concat()
}

fn repairs(record: &CheckedConjecture, conjecture: &Conjecture) -> String {
    let diagnosis = record
        .advice
        .diagnosis
        .as_ref()
        .filter(|it| it.suspects.is_empty() || !it.suggestions.is_empty());
    let Some(suggestions) = diagnosis.map(|it| &it.suggestions) else { return String::new() };
    let mut items = suggestions.iter().map(|suggestion| {
        let change = escape(&advice::change(conjecture, suggestion));
        let checked = escape(&advice::checked(&suggestion.goal, &suggestion.findings));
        let event = laid_out(conjecture, &advice::event(&record.heading, suggestion));
        format!(
            "<li><p><strong>{change}</strong>; then there is {checked}.</p>\n{}</li>\n",
            block(&event)
        )
    });
    let list = match suggestions.is_empty() {
        true => paragraph("No small repair was found."),
        false => format!("<ol>\n{}</ol>\n", items.join("")),
    };
    heading("Repairs") + &list
}

fn laid_out(conjecture: &Conjecture, form: &Object) -> Vec<String> {
    Wording::of(conjecture).lay_out(form, WIDTH)
}
