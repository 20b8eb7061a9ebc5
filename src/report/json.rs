//! One JSON object for each result. Scripts rely on these keys, so none may be renamed.

use serde_json::{Map, Value, json};

use super::{Label, Report, Searched, Verdict};
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::search::{Coverage, Goal};
use crate::source::Sources;

pub fn report(report: &Report, sources: &Sources) -> Value {
    let mut line = label(&report.heading.label);
    let rest = match &report.result {
        Ok(searched) => findings(searched),
        Err(fault) => json!({
            "verdict": "unsupported", "seconds": 0.0, "units": 0, "reason": fault.summary(sources),
        }),
    };
    merge(&mut line, rest);
    if let Ok(searched) = &report.result {
        merge(&mut line, advice(report, &searched.goal.conjecture));
    }
    if !report.parts.is_empty() {
        line["parts"] = super::parts::json(&report.parts);
    }
    line
}

pub fn label(Label { name, location, repeat, submission }: &Label) -> Value {
    let mut keys = json!({"name": name, "file": location.file.name, "line": location.line});
    if *repeat > 0 {
        keys["repeat"] = (*repeat).into();
    }
    if let Some(submission) = submission {
        keys["submission"] = submission.as_str().into();
    }
    keys
}

fn advice(report: &Report, conjecture: &Conjecture) -> Value {
    let printer = conjecture.package.printer();
    let print_all =
        |forms: &[Object]| forms.iter().map(|form| printer.print(form)).collect::<Value>();
    let mut keys = json!({});
    if let Some(suggestions) = &report.advice.suggestions {
        let each = suggestions.iter().map(|it| {
            json!({
                "add_hypotheses": print_all(&it.added), "theorem": printer.print(&it.theorem),
                "checked": super::advice::checked(it),
            })
        });
        keys["suggestions"] = each.collect();
    }
    if let Some(form) = super::advice::replay_form(report) {
        keys["replay"] = printer.print(&form).into();
    }
    if let Some(form) = &report.advice.test {
        keys["test"] = printer.print(form).into();
    }
    if !report.advice.conflict.is_empty() {
        keys["conflict"] = print_all(&report.advice.conflict);
    }
    keys
}

pub fn merge(line: &mut Value, more: Value) {
    if let (Value::Object(line), Value::Object(more)) = (line, more) {
        line.extend(more);
    }
}

pub(super) fn findings(searched: &Searched) -> Value {
    let Searched { goal, findings, time } = searched;
    let (verdict, details) = match searched.verdict() {
        Verdict::False(found) => {
            let each = found.iter().map(|one| bindings(&goal.conjecture, &one.values));
            let engine = found.first().map(|first| first.engine.name());
            (
                "counterexample",
                json!({"engine": engine, "counterexamples": each.collect::<Value>()}),
            )
        }
        Verdict::NoneInScope(coverage) => {
            let mut details = json!({"scope": scope(goal, coverage)});
            if coverage.vacuous {
                details["vacuous"] = true.into();
            }
            ("none-in-scope", details)
        }
        Verdict::Unknown(reason) => ("unknown", json!({"reason": reason})),
    };
    let seconds = time.as_micros() as f64 / 1e6;
    let mut line = json!({"verdict": verdict, "seconds": seconds, "units": findings.units});
    merge(&mut line, details);
    if !goal.conjecture.interpretations.is_empty() {
        line["interpretations"] = interpretations(&goal.conjecture);
    }
    if findings.counterexamples.is_empty() {
        let tally = findings.tally;
        merge(&mut line, json!({"tested": tally.tested, "satisfying": tally.satisfying}));
    }
    line
}

fn interpretations(conjecture: &Conjecture) -> Value {
    let printer = conjecture.package.printer();
    let each = conjecture.interpretations.iter().map(|open| {
        let location = conjecture.world.sources.locate(open.place);
        json!({
            "function": printer.print(&open.name.into()), "by": open.source,
            "call": open.definition.as_ref().map(|(call, _)| printer.print(call)),
            "value": open.definition.as_ref().map(|(_, body)| printer.print(body)),
            "file": location.file.name, "line": location.line,
        })
    });
    each.collect()
}

/// `{"bindings": {...}}`.
pub fn bindings(conjecture: &Conjecture, values: &[Object]) -> Value {
    let printer = conjecture.package.printer();
    let pairs = conjecture.variables.iter().zip(values);
    let pairs =
        pairs.map(|(name, value)| (printer.print(&(*name).into()), printer.print(value).into()));
    json!({"bindings": pairs.collect::<Map<_, _>>()})
}

fn scope(goal: &Goal, coverage: &Coverage) -> Value {
    let printer = goal.conjecture.package.printer();
    let mut scope = json!({
        "conses": coverage.conses(), "bitwidth": coverage.scope.bitwidth, "complete": coverage.complete,
    });
    if coverage.complete {
        return scope;
    }
    if coverage.scope.conses.iter().any(|conses| *conses != coverage.conses()) {
        let names = goal.conjecture.variables.iter().map(|name| printer.print(&(*name).into()));
        scope["conses_by_variable"] = names.zip(coverage.scope.conses.iter().copied()).collect();
    }
    for kind in &goal.alphabet.kinds {
        scope[kind.name()] = kind.samples().iter().map(|atom| printer.print(atom)).collect();
    }
    scope
}
