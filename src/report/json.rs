//! The details of a conjecture's JSON line.

use serde_json::{Value, json};

use super::text;
use crate::lisp::{Object, Symbol};
use crate::logic::{Conjecture, Reading};
use crate::record::{Assignment, CheckedConjecture, Label, VerdictName};
use crate::search::{Coverage, ModelScope, Searched, Verdict};

pub(super) fn details(record: &CheckedConjecture) -> Value {
    let Ok(searched) = &record.result else { return json!({"units": 0}) };
    let mut keys = search_details(searched);
    merge(&mut keys, advice(record, &searched.goal.conjecture));
    if !record.parts.is_empty() {
        keys["parts"] = super::parts::json(&record.parts);
    }
    keys
}

pub fn label(Label { name, location, repeat, .. }: &Label) -> Value {
    let mut keys = json!({"name": name, "file": location.file.name, "line": location.line});
    if *repeat > 0 {
        keys["repeat"] = (*repeat).into();
    }
    keys
}

fn advice(record: &CheckedConjecture, conjecture: &Conjecture) -> Value {
    let printer = conjecture.package.printer();
    let print_all =
        |forms: &[Object]| forms.iter().map(|form| printer.print(form)).collect::<Value>();
    let mut keys = json!({});
    if let Some(diagnosis) = &record.advice.diagnosis {
        keys = super::diagnosis::json(diagnosis, &super::Wording::of(conjecture));
        let each = diagnosis.suggestions.iter().map(|it| {
            json!({
                "add_hypotheses": print_all(&it.added), "theorem": printer.print(&it.theorem),
                "checked": super::advice::checked(&it.goal, &it.findings),
            })
        });
        keys["suggestions"] = each.collect();
    }
    if let Some(form) = &record.advice.replay {
        keys["replay"] = printer.print(form).into();
    }
    if let Some(form) = &record.advice.test {
        keys["test"] = printer.print(form).into();
    }
    if let Some(stray) = &record.advice.stray {
        let variable = printer.print(&stray.variable.into());
        keys["outside_generator"] = json!({ "variable": variable, "certain": stray.is_certain });
    }
    if !record.advice.conflict.is_empty() {
        keys["conflict"] = print_all(&record.advice.conflict);
    }
    keys
}

pub fn merge(line: &mut Value, more: Value) {
    if let (Value::Object(line), Value::Object(more)) = (line, more) {
        line.extend(more);
    }
}

pub(super) fn verdict_name(searched: &Searched) -> VerdictName {
    match searched.verdict() {
        Verdict::False(_) => VerdictName::Counterexample,
        Verdict::NoneInScope(_) => VerdictName::NoneInScope,
        Verdict::Unknown(_) => VerdictName::Unknown,
    }
}

pub(super) fn seconds(searched: &Searched) -> f64 {
    searched.time.as_micros() as f64 / 1e6
}

pub(super) fn counterexamples(Searched { goal, findings, .. }: &Searched) -> Vec<Assignment> {
    findings.counterexamples.iter().map(|it| assignment(&goal.conjecture, &it.values)).collect()
}

/// All the keys of a verdict, for a search that has no entry of its own.
pub(super) fn findings(searched: &Searched) -> Value {
    let mut keys = json!({"verdict": verdict_name(searched), "seconds": seconds(searched)});
    match searched.verdict() {
        Verdict::False(_) => keys["counterexamples"] = json!(counterexamples(searched)),
        Verdict::Unknown(doubt) => keys["reason"] = text::reason(searched, &doubt).into(),
        Verdict::NoneInScope(_) => {}
    }
    merge(&mut keys, search_details(searched));
    keys
}

fn search_details(searched: &Searched) -> Value {
    let Searched { goal, findings, .. } = searched;
    let mut line = json!({"units": findings.units});
    match searched.verdict() {
        Verdict::False(found) => line["engine"] = found[0].engine.name().into(),
        Verdict::NoneInScope(coverage) => {
            line["scope"] = scope(searched, coverage);
            if coverage.vacuous {
                line["vacuous"] = true.into();
            }
        }
        Verdict::Unknown(_) => {}
    }
    if goal.conjecture.interpretations.iter().any(|it| it.is_read()) && findings.models.is_none() {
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
    let each = conjecture.interpretations.iter().filter(|it| it.is_read()).map(|open| {
        let location = conjecture.world.sources.locate(open.place);
        let mut keys = json!({
            "function": printer.print(&open.name.into()), "by": open.source,
            "call": open.definition.as_ref().map(|(call, _)| printer.print(call)),
            "value": open.definition.as_ref().map(|(_, body)| printer.print(body)),
            "file": location.file.name, "line": location.line,
        });
        if let Some(Reading::At(points)) = &open.found {
            let point = |(arguments, value): &(Vec<Object>, Object)| {
                let call = Object::form(open.name, arguments.iter().map(Object::as_constant_form));
                json!({"call": printer.print(&call), "value": printer.print(value)})
            };
            keys["points"] = points.iter().map(point).collect();
        }
        keys
    });
    each.collect()
}

pub fn assignment(conjecture: &Conjecture, values: &[Object]) -> Assignment {
    let printer = conjecture.package.printer();
    let pairs = conjecture.variables.iter().zip(values);
    let pairs =
        pairs.map(|(name, value)| (printer.print(&(*name).into()), printer.print(value).into()));
    Assignment { bindings: pairs.collect() }
}

fn scope(Searched { goal, findings, .. }: &Searched, coverage: &Coverage) -> Value {
    let printer = goal.conjecture.package.printer();
    let mut scope = json!({
        "conses": coverage.conses(), "bitwidth": coverage.scope.bitwidth, "complete": coverage.complete,
    });
    let names =
        |all: &[Symbol]| all.iter().map(|it| printer.print(&(*it).into())).collect::<Value>();
    match &findings.models {
        Some(ModelScope::Tables { constants, tables }) => {
            scope["open_functions"] = names(&[&constants[..], tables].concat())
        }
        Some(ModelScope::Carriers { elements, functions }) => {
            let length = coverage.scope.conses.iter().max().filter(|it| **it > 0);
            merge(
                &mut scope,
                json!({"open_functions": names(functions), "elements": elements, "length": length}),
            );
            return scope;
        }
        None => {}
    }
    if coverage.complete {
        return scope;
    }
    if coverage.scope.conses.iter().any(|conses| *conses != coverage.conses()) {
        let names = goal
            .conjecture
            .variables
            .iter()
            .map(|name| super::scope::subject(*name, |it| printer.print(&it.into())));
        scope["conses_by_variable"] = names.zip(coverage.scope.conses.iter().copied()).collect();
    }
    if super::scope::has_sparse_arrays(goal) {
        scope["sparse_arrays"] = true.into();
    }
    for (name, menu) in super::scope::functions(goal) {
        scope["functions"][printer.print(&(*name).into())] =
            menu.iter().map(|it| printer.print(it)).collect();
    }
    for kind in &goal.alphabet.kinds {
        scope[kind.name()] = kind.samples().iter().map(|atom| printer.print(atom)).collect();
    }
    scope
}
