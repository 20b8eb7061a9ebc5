//! What matters in a counterexample, and how to repair the conjecture, in words.

use itertools::Itertools;

use super::text::printer;
use super::{Wording, diagnosis, scope};
use crate::diagnosis::{Blame, Diagnosis};
use crate::explain::FailingValues;
use crate::lisp::{Object, sym};
use crate::load::restate;
use crate::logic::Conjecture;
use crate::record::{Advice, CheckedConjecture, Heading, Stray};
use crate::repair::Suggestion;
use crate::search::{Findings, Goal};

const WIDTH: usize = 96;

/// So many tests say more than a scope with fewer conses than this.
const MANY_TESTS: u64 = 100;
const ROOMY_SCOPE: usize = 4;

/// The lines that follow a verdict. `in_full` adds the path of calls and the replay.
pub fn lines(record: &CheckedConjecture, in_full: bool) -> Vec<String> {
    let Ok(searched) = &record.result else { return Vec::new() };
    let (conjecture, advice) = (&searched.goal.conjecture, &record.advice);
    let mut lines = conflict(conjecture, advice)
        .into_iter()
        .chain(generalisation(conjecture, advice))
        .chain(advice.stray.as_ref().map(|it| stray(conjecture, it)))
        .collect_vec();
    lines.extend(advice.test.iter().flat_map(|it| titled("as a test", it, conjecture)));
    if in_full {
        lines.extend(
            advice.replay.iter().flat_map(|form| titled("replay: ACL2 proves", form, conjecture)),
        );
    }
    if let Some(found) = &advice.diagnosis {
        lines.extend(diagnosis::lines(found, "the conjecture", &Wording::of(conjecture), in_full));
        lines.extend(repairs(found, &record.heading, conjecture));
    }
    lines.iter().map(|line| format!("  {line}")).collect()
}

fn repairs(diagnosis: &Diagnosis, heading: &Heading, conjecture: &Conjecture) -> Vec<String> {
    let Some((best, others)) = diagnosis.suggestions.split_first() else {
        return diagnosis
            .suspects
            .is_empty()
            .then(|| "help: no small repair was found".to_owned())
            .into_iter()
            .collect();
    };
    let condition = match (diagnosis.blame, diagnosis.suspects.is_empty()) {
        (Blame::Statement, _) => "",
        (_, true) => "if the definitions are right, ",
        (_, false) => "if it is the conjecture, ",
    };
    let title = format!(
        "help: {condition}{}; then there is {}",
        change(conjecture, best),
        checked(&best.goal, &best.findings)
    );
    let others = others.iter().map(|other| format!("help: or {}", change(conjecture, other)));
    titled(&title, &event(heading, best), conjecture).into_iter().chain(others).collect()
}

fn titled(title: &str, form: &Object, conjecture: &Conjecture) -> Vec<String> {
    let laid_out = Wording::of(conjecture).lay_out(form, WIDTH);
    [format!("{title}:")]
        .into_iter()
        .chain(laid_out.into_iter().map(|line| format!("  {line}")))
        .collect()
}

/// The conjecture's event as repaired, ready to paste.
pub fn event(heading: &Heading, Suggestion { added, edit, theorem, .. }: &Suggestion) -> Object {
    let edit = edit.as_ref().map(|(old, new)| (old, new));
    match &heading.event {
        Some(old) if let Some(property) = restate(old, added, edit) => property,
        Some(old) if *old.nth(2) == heading.formula => {
            let start = [old.nth(0), old.nth(1), theorem].map(Object::clone);
            Object::dotted(start, old.cdr().cdr().cdr().clone())
        }
        _ => Object::form(sym!("THM"), [theorem.clone()]),
    }
}

pub fn change(conjecture: &Conjecture, suggestion: &Suggestion) -> String {
    let printer = printer(conjecture);
    match &suggestion.edit {
        Some((old, new)) => format!("change {} to {}", printer.print(old), printer.print(new)),
        None => format!(
            "assume {}",
            suggestion.added.iter().map(|form| printer.print(form)).join(" and ")
        ),
    }
}

/// How far a repair was checked.
pub fn checked(goal: &Goal, findings: &Findings) -> String {
    match findings
        .coverage
        .as_ref()
        .filter(|it| it.is_telling() && goal.conjecture.interpretations.is_empty())
    {
        Some(coverage)
            if coverage.complete
                || coverage.conses() >= ROOMY_SCOPE
                || findings.tally.satisfying < MANY_TESTS =>
        {
            format!("no counterexample {}", scope::words(goal, coverage))
        }
        _ => format!("no counterexample in {} tests", findings.tally.satisfying),
    }
}

fn conflict(conjecture: &Conjecture, advice: &Advice) -> Option<String> {
    let forms = advice.conflict.iter().map(|form| printer(conjecture).print(form)).join(" and ");
    match advice.conflict.len() {
        0 => None,
        1 => Some(format!("note: {forms} is enough for that")),
        _ => Some(format!("note: {forms} conflict")),
    }
}

fn stray(conjecture: &Conjecture, stray: &Stray) -> String {
    let printer = printer(conjecture);
    let (variable, generator) =
        (printer.print(&stray.variable.into()), printer.print(&stray.generator));
    let gives = if stray.is_certain { "never gives" } else { "may never give" };
    format!("note: {generator} {gives} this {variable}, but only :where is a hypothesis")
}

pub fn generalisation(conjecture: &Conjecture, advice: &Advice) -> Option<String> {
    let printer = printer(conjecture);
    let (mut every, mut fixed, mut idle) = (Vec::new(), Vec::new(), Vec::new());
    for (name, extent) in conjecture.variables.iter().zip(&advice.generalisation) {
        let name = printer.print(&(*name).into());
        match extent {
            FailingValues::Any => idle.push(name),
            FailingValues::Class(class) => every.push(format!("every {name} that is {class}")),
            FailingValues::Only(_) => fixed.push(format!("this {name}")),
        }
    }
    let mut clauses = match (every.is_empty() && fixed.is_empty(), idle.is_empty()) {
        (true, true) => return None,
        (true, false) => {
            return Some(format!(
                "note: fails for every input{} (tested, not proved)",
                given(conjecture)
            ));
        }
        _ => vec![format!(
            "fails for {}{}",
            [fixed, every].concat().join(" and "),
            given(conjecture)
        )],
    };
    let verb = if idle.len() == 1 { "plays" } else { "play" };
    clauses.extend((!idle.is_empty()).then(|| format!("{} {verb} no part", idle.join(" and "))));
    Some(format!("note: {} (tested, not proved)", clauses.join("; ")))
}

fn given(conjecture: &Conjecture) -> &'static str {
    if conjecture.hypotheses.is_empty() { "" } else { ", given the hypotheses" }
}
