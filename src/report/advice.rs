//! What matters in a counterexample, and how to repair the conjecture, in words.

use itertools::Itertools;

use super::text::printer;
use super::{Wording, scope};
use crate::explain::{Advice, FailingValues, Suspect, replay};
use crate::lisp::{Object, sym};
use crate::load::restate;
use crate::logic::Conjecture;
use crate::record::{CheckedConjecture, Heading};
use crate::repair::Suggestion;

const WIDTH: usize = 96;

/// A path of calls that is longer loses its middle.
const MAX_PATH: usize = 12;

/// The lines that follow a verdict. `in_full` adds the path of calls and the replay.
pub fn lines(record: &CheckedConjecture, in_full: bool) -> Vec<String> {
    let Ok(searched) = &record.result else { return Vec::new() };
    let (conjecture, advice) = (&searched.goal.conjecture, &record.advice);
    let mut lines = conflict(conjecture, advice)
        .into_iter()
        .chain(generalisation(conjecture, advice))
        .collect_vec();
    lines.extend(advice.test.iter().flat_map(|it| titled("as a test", it, conjecture)));
    if in_full {
        lines.extend(advice.suspect.iter().flat_map(|suspect| path(conjecture, suspect)));
        lines.extend(
            replay_form(record)
                .iter()
                .flat_map(|form| titled("replay: ACL2 proves", form, conjecture)),
        );
    }
    match advice.suggestions.as_deref() {
        None => {}
        Some([]) => {
            let place = advice
                .suspect
                .as_ref()
                .map(|it| format!("; look at {}", suspect_branch(conjecture, it)));
            lines.push(format!("help: no small repair was found{}", place.unwrap_or_default()));
        }
        Some([best, others @ ..]) => {
            let title =
                format!("help: {}; then there is {}", change(conjecture, best), checked(best));
            lines.extend(titled(&title, &event(&record.heading, best), conjecture));
            lines.extend(
                others.iter().map(|other| format!("help: or {}", change(conjecture, other))),
            );
        }
    }
    lines.iter().map(|line| format!("  {line}")).collect()
}

fn titled(title: &str, form: &Object, conjecture: &Conjecture) -> Vec<String> {
    let laid_out = Wording::of(conjecture).lay_out(form, WIDTH);
    [format!("{title}:")]
        .into_iter()
        .chain(laid_out.into_iter().map(|line| format!("  {line}")))
        .collect()
}

/// For the first counterexample. ACL2 cannot evaluate an open function, so then there is none.
pub fn replay_form(record: &CheckedConjecture) -> Option<Object> {
    let searched = record.result.as_ref().ok()?;
    let conjecture = Some(&searched.goal.conjecture).filter(|it| it.interpretations.is_empty())?;
    Some(replay(
        &record.heading.formula,
        &conjecture.variables,
        &searched.findings.counterexamples.first()?.values,
    ))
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

/// How far a suggestion was checked.
pub fn checked(Suggestion { goal, findings, .. }: &Suggestion) -> String {
    match findings
        .coverage
        .as_ref()
        .filter(|it| !it.vacuous && goal.conjecture.interpretations.is_empty())
    {
        Some(coverage) => format!("no counterexample {}", scope::words(goal, coverage)),
        None => format!("no counterexample in {} tests", findings.tally.satisfying),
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

fn suspect_branch(conjecture: &Conjecture, suspect: &Suspect) -> String {
    let printer = printer(conjecture);
    let names =
        suspect.path.last().map(|call| conjecture.world.function(call.function).name.into());
    let name = printer.print(&names.unwrap_or(Object::NIL));
    let (test, outcome) =
        (printer.print(&suspect.test), if suspect.truth { "holds" } else { "fails" });
    format!("{name}{}, where {test} {outcome}", Wording::of(conjecture).at(suspect.test.place()))
}

/// The calls that lead to the suspect branch, each indented below its caller.
pub fn path(conjecture: &Conjecture, suspect: &Suspect) -> Vec<String> {
    let wording = Wording::of(conjecture);
    let calls = suspect.path.iter().map(|call| {
        let name = conjecture.world.function(call.function).name;
        wording.call(name, &call.arguments)
            + &wording.at(call.site.as_ref().and_then(Object::place))
    });
    let mut steps = calls.collect_vec();
    if let Some(hidden) = steps.len().checked_sub(MAX_PATH).filter(|hidden| *hidden > 1) {
        steps.splice(MAX_PATH / 2..MAX_PATH / 2 + hidden, [format!("... {hidden} more calls ...")]);
    }
    steps.push(format!(
        "in {}, gives {}",
        suspect_branch(conjecture, suspect),
        wording.form(&suspect.arm)
    ));
    let steps = steps.into_iter().enumerate().map(|(depth, step)| format!("  {:depth$}{step}", ""));
    ["path to the branch that failing inputs take most:".to_owned()]
        .into_iter()
        .chain(steps)
        .collect()
}
