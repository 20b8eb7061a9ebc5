//! Results for people. Each starts with `file:line:`, so that an editor can jump to it.

use itertools::Itertools;

use super::picture::Forest;
use super::{Wording, scope};
use crate::budget::Meter;
use crate::explain::{FalsePart, completions, false_parts, first_difference};
use crate::lisp::{Object, Printer, Symbol, form_length};
use crate::logic::Conjecture;
use crate::record::CheckedConjecture;
use crate::search::{Counterexample, Doubt, ModelScope, Searched, Verdict};
use crate::source::{Location, Sources, printable};

/// A form longer than this does not push the other values out of sight.
const MAX_ALIGNED: usize = 48;

/// By default, no more completions than this are noted.
const MAX_COMPLETIONS: usize = 3;

/// Two values are short enough to compare by eye up to this many conses.
const MAX_COMPARABLE: usize = 6;

const MAX_SOURCE_LINES: usize = 8;

pub const UNCOVERED: &str = "the scope that was asked for was not covered";

/// Prints forms and values for people to read.
pub fn printer(conjecture: &Conjecture) -> Printer {
    Wording::of(conjecture).printer()
}

/// The verdict, without the advice. `in_full` notes every completion.
pub fn verdict(record: &CheckedConjecture, sources: &Sources, in_full: bool) -> String {
    let label = &record.heading.label;
    let mut lines = match &record.result {
        Ok(searched) => findings(label.to_string(), searched, in_full),
        Err(fault) => vec![format!("{label} is unsupported: {}", fault.summary(sources))],
    };
    lines.extend(super::parts::lines(&record.parts));
    if record.heading.needs_source {
        lines.splice(1..1, source(&label.location));
    }
    lines.iter().map(|line| printable(line)).join("\n")
}

/// The form at `location`, as it was typed.
fn source(location: &Location) -> Vec<String> {
    let bytes = &location.file.bytes[location.offset..];
    let text = String::from_utf8_lossy(&bytes[..form_length(bytes).unwrap_or(0)]);
    let lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).collect_vec();
    let more = (lines.len() > MAX_SOURCE_LINES).then_some(" ...");
    let shown = lines.into_iter().take(MAX_SOURCE_LINES).chain(more);
    shown.map(|line| format!("  | {}", line.trim_end().replace('\t', "    "))).collect()
}

fn findings(heading: String, searched: &Searched, in_full: bool) -> Vec<String> {
    let Searched { goal, findings, .. } = searched;
    let tally = findings.tally;
    match searched.verdict() {
        Verdict::False(found) => {
            let each = found.iter().map(|one| counterexample(&goal.conjecture, one, in_full));
            let each = Itertools::intersperse(each, vec![String::new()]).flatten();
            [format!("{heading} is false.")].into_iter().chain(each).collect()
        }
        Verdict::NoneInScope(coverage) => {
            let mut lines = vec![format!(
                "{heading}: no counterexample {}.",
                scope::of_search(searched, coverage)
            )];
            lines.extend(scope::models(searched, coverage).iter().map(|line| format!("  {line}")));
            let is_carried = matches!(findings.models, Some(ModelScope::Carriers { .. }));
            if !coverage.complete && !is_carried {
                lines.extend(scope::other_atoms(goal).map(|line| format!("  {line}")));
            }
            lines.extend(scope::arrays(goal, coverage).map(|line| format!("  {line}")));
            // Where the scope is slight, the tests are most of what is known.
            let tells_tests =
                goal.conjecture.package.is_acl2s() || !coverage.is_telling() || tally.undecided > 0;
            if tells_tests && !is_carried && !coverage.complete && tally.satisfying > 0 {
                lines.push(format!("  {} tests that meet the hypotheses passed", tally.satisfying));
            }
            if coverage.vacuous && tally.satisfying > 0 && !coverage.complete {
                lines.push(
                    "  warning: only larger inputs, which were sampled, satisfy the hypotheses."
                        .to_owned(),
                );
            } else if coverage.vacuous {
                lines.push(match coverage.complete {
                    true => "  warning: nothing satisfies the hypotheses.".to_owned(),
                    false if !scope::functions(goal).is_empty() => "  warning: nothing in this scope meets the hypotheses, and no other functions are tried.".to_owned(),
                    false => "  warning: nothing this small meets the hypotheses; a longer search looks at larger inputs.".to_owned(),
                });
            }
            if searched.misses_scope() {
                lines.push(format!("  warning: {UNCOVERED}."));
            }
            lines
        }
        Verdict::Unknown(doubt) => {
            // An input on which the run got stuck is not known to meet the hypotheses, or to fail them.
            let decided = tally.tested - tally.undecided;
            let other = if tally.undecided == 0 { "" } else { " other" };
            let met = format!(
                "  {} of {decided}{other} inputs tested met the hypotheses.",
                tally.satisfying
            );
            let has_inputs =
                !goal.conjecture.variables.is_empty() && (decided > 0 || tally.tested == 0);
            [format!("{heading} is unknown: {}.", reason(searched, &doubt))]
                .into_iter()
                .chain(has_inputs.then_some(met))
                .collect()
        }
    }
}

pub fn reason(Searched { goal, findings, .. }: &Searched, doubt: &Doubt) -> String {
    match doubt {
        Doubt::OpenFunction(open) if findings.tally.tested == 0 || !open.is_read() => {
            format!(
                "no definition fixes {}, and none that is known to be legal was tested",
                open.name
            )
        }
        Doubt::OpenFunction(open) => {
            format!("no definition fixes {}, and nothing fails with {}", open.name, open.source)
        }
        Doubt::NoValue(stuck) => match stuck.describe(&goal.conjecture.world) {
            cause if goal.conjecture.variables.is_empty() => cause,
            cause => format!("{cause} on {} of the inputs", findings.tally.undecided),
        },
        Doubt::Drawn => "none among the inputs that were drawn, which cover no scope".into(),
        Doubt::Stopped(stop) => format!("{stop} before any scope was covered"),
        Doubt::OutOfTactics => "the engine cannot cover a scope for this conjecture".to_owned(),
    }
}

pub fn forest(title: &str, conjecture: &Conjecture, values: &[Object]) -> Forest {
    let names = conjecture.variables.iter().map(|name| Object::Symbol(*name));
    Forest::new(title, names.zip(values.iter().cloned()), printer(conjecture))
}

/// The values that are conses, as trees between empty lines.
pub fn drawing(conjecture: &Conjecture, values: &[Object]) -> String {
    let trees = forest("", conjecture, values).without_atoms();
    trees.map(|it| format!("\n    {}\n\n", it.terminal_lines().join("\n    "))).unwrap_or_default()
}

/// `x = '(0)` for each variable.
pub fn bindings(conjecture: &Conjecture, values: &[Object]) -> Vec<String> {
    let wording = Wording::of(conjecture);
    conjecture.variables.iter().zip(values).map(|(name, it)| wording.binding(*name, it)).collect()
}

/// The bindings, and why the conjecture fails on them.
pub fn counterexample(
    conjecture: &Conjecture,
    found: &Counterexample,
    in_full: bool,
) -> Vec<String> {
    [inputs(conjecture, found), reasons(conjecture, &found.values, in_full)].concat()
}

/// The bindings, each in the form that says most.
pub fn inputs(conjecture: &Conjecture, found: &Counterexample) -> Vec<String> {
    let wording = Wording::of(conjecture);
    let lines =
        |(name, value): (&Symbol, &Object)| match found.forms.iter().find(|it| it.0 == *name) {
            Some((_, form)) => wording.construction(*name, form, value),
            None => vec![wording.binding(*name, value)],
        };
    conjecture
        .variables
        .iter()
        .zip(&found.values)
        .flat_map(lines)
        .map(|it| format!("    {it}"))
        .collect()
}

pub fn reasons(conjecture: &Conjecture, values: &[Object], in_full: bool) -> Vec<String> {
    let (wording, printer, mut lines) = (Wording::of(conjecture), printer(conjecture), Vec::new());
    lines.extend(
        conjecture.interpretations.iter().flat_map(|it| super::reading::lines(it, &wording)),
    );
    for part in false_parts(conjecture, values, &Meter::unlimited()) {
        let mut indent = "  ";
        if let Some((id, arguments)) = &part.within {
            let call = wording.call(conjecture.world.function(*id).name, arguments);
            lines.push(format!("  in {call}{}:", wording.at(part.form.place())));
            indent = "    ";
        }
        lines.extend(
            rows(&part, conjecture, values, &wording).iter().map(|row| format!("{indent}{row}")),
        );
        let differ = part.sides.as_ref().and_then(|(a, b)| difference(a, b, &wording));
        lines.extend(differ.map(|line| format!("{indent}{line}")));
    }
    let leans = completions(conjecture, values, &Meter::unlimited());
    let shown = if in_full { leans.len() } else { MAX_COMPLETIONS };
    for lean in leans.iter().take(shown) {
        let at = wording.at(lean.form.place());
        lines.push(format!(
            "  note: {}{} {}",
            printer.print(&lean.form),
            if at.is_empty() { at } else { at + "," },
            lean.describe(&wording.value(&lean.argument))
        ));
    }
    if leans.len() > shown {
        lines.push(format!("  note: --explain shows {} more such calls", leans.len() - shown));
    }
    lines
}

fn rows(
    part: &FalsePart,
    conjecture: &Conjecture,
    values: &[Object],
    wording: &Wording,
) -> Vec<String> {
    let inputs = || conjecture.variables.iter().map(|name| Object::Symbol(*name)).zip(values);
    let is_shown_above = |(form, value): &&(Object, Object)| {
        part.within.is_none() && inputs().any(|input| input == (form.clone(), value))
    };
    let mut rows = part.operands.iter().filter(|row| !is_shown_above(row)).cloned().collect_vec();
    // Two sides that differ speak for themselves when they are the whole conclusion.
    let is_whole = conjecture.world.form_of(&conjecture.conclusion) == part.form;
    if rows.is_empty() || !(is_whole && part.sides.is_some()) {
        rows.push((part.form.clone(), part.value.clone()));
    }
    aligned(&rows.iter().map(|(form, it)| (wording.form(form), wording.value(it))).collect_vec())
}

/// `form  is value` for each row.
pub fn aligned(rows: &[(String, String)]) -> Vec<String> {
    let lengths = rows.iter().map(|(form, _)| form.chars().count());
    let width = lengths.filter(|length| *length <= MAX_ALIGNED).max().unwrap_or(0);
    rows.iter().map(|(form, value)| format!("{form:width$}  is {value}")).collect()
}

/// Where two values first differ, if they are too long to compare by eye.
pub fn difference(a: &Object, b: &Object, wording: &Wording) -> Option<String> {
    // A path through a record's layout would mean nothing to its author.
    let is_plain =
        |value: &Object| wording.world.records.form_of(value) == value.as_constant_form();
    (a != b && a.conses().min(b.conses()) > MAX_COMPARABLE && is_plain(a) && is_plain(b)).then(
        || {
            let (selector, a, b) = first_difference(a, b, wording.package.intern("_").into());
            let (at, a, b) = (wording.form(&selector), wording.value(a), wording.value(b));
            format!("they first differ at {at}: {a} against {b}")
        },
    )
}
