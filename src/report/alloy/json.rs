//! A command's line of JSON. Scripts rely on the keys, so none may be renamed.

use itertools::Itertools;
use num_traits::ToPrimitive;
use serde_json::{Map, Value, json};

use super::command::{news, notes, source_of};
use super::{name, words};
use crate::alloy::Solution;
use crate::alloy::instance::QueryValue;
use crate::alloy::translate::{AlloyFailure, GuardedLine, UsedScope};
use crate::record::{Entry, RanCommand, Status};
use crate::source::Sources;

pub fn add_result(entry: &mut Entry, ran: &RanCommand, sources: &Sources) {
    let heading = &ran.heading;
    (entry.name, entry.file) = (name(heading), heading.file.clone());
    (entry.line, entry.repeat) =
        (heading.place.map_or(0, |it| sources.locate(it).line), heading.repeat);
    entry.seconds = Some(ran.time.as_micros() as f64 / 1e6);
    entry.reason = ran.failure.as_ref().map(|failure| match failure {
        AlloyFailure::Refused(fault) => fault.summary(sources),
        AlloyFailure::Stopped(stop) => stop.to_string(),
    });
    entry.message =
        (ran.status() != Status::Clean).then(|| format!("{}: {}", entry.name, news(ran)));
}

/// All but `found`, which may be very long.
pub fn details(ran: &RanCommand, sources: &Sources) -> Value {
    let mut line = json!({
        "index": ran.heading.index,
        "label": ran.heading.label,
        "kind": words(ran.heading.kind).0,
        "satisfiable": ran.satisfiable(),
        "units": ran.units,
    });
    let mut add = |key: &str, value: Option<Value>| value.into_iter().for_each(|it| line[key] = it);
    add("instances", (ran.is_counted && ran.failure.is_none()).then(|| ran.solutions.into()));
    add("as_expected", ran.is_unexpected().map(|it| (!it).into()));
    add("scope", ran.scope.as_ref().map(scope));
    add("vacuous", ran.explanation.as_ref().map(|it| it.is_vacuous.into()));
    let quote = |line: &GuardedLine| {
        let place = sources.locate(line.place);
        json!({"file": place.file.name, "line": place.line, "in": line.owners, "text": source_of(line, sources)})
    };
    let conflict = ran.explanation.as_ref().and_then(|it| it.conflict.as_ref());
    add("conflict", conflict.map(|it| json!({"lines": it.lines.iter().map(quote).collect_vec(), "minimal": it.is_minimal})));
    add("notes", Some(notes(ran, sources)).filter(|it| !it.is_empty()).map(Value::from));
    line
}

fn scope(scope: &UsedScope) -> Value {
    let sigs = scope
        .sigs
        .iter()
        .map(|(name, most, is_exact)| (name.clone(), json!({"most": most, "exact": is_exact})));
    let mut keys = json!({"sigs": sigs.collect::<Map<_, _>>(), "bitwidth": scope.bitwidth});
    scope.max_seq.inspect(|most| keys["seq"] = json!(most));
    scope.steps.as_ref().inspect(|it| keys["steps"] = json!([it.start(), it.end()]));
    keys
}

pub fn solution_json(solution: &Solution) -> String {
    let mut keys = state(solution, 0);
    keys["overflow"] = solution.depends_on_overflow.into();
    if let Some(loop_start) = solution.loop_start {
        let mut states = (0..solution.states.len()).map(|time| state(solution, time)).collect_vec();
        for time in 1..states.len() {
            let (old, new) =
                (&states[time - 1]["relations"], states[time]["relations"].as_object());
            let changed = new.into_iter().flatten().filter(|(name, tuples)| old[name] != **tuples);
            states[time]["changed"] = changed.map(|(name, _)| name.clone()).collect();
        }
        keys["states"] = states.into();
        keys["loop"] = loop_start.into();
    }
    keys.to_string()
}

fn state(solution: &Solution, time: usize) -> Value {
    let (instance, mut relations) = (&solution.states[time], Map::new());
    for (index, sig) in instance.sigs.iter().enumerate() {
        let atoms = instance.atoms(index).into_iter().map(|atom| json!([atom]));
        relations.insert(sig.name.clone(), atoms.collect());
        for field in &sig.fields {
            relations.insert(format!("{}.{}", sig.name, field.name), json!(field.tuples));
        }
    }
    relations
        .extend(instance.witnesses.iter().map(|field| (field.name.clone(), json!(field.tuples))));
    let mut keys = json!({"relations": Value::Object(relations)});
    for (query, values) in &solution.values {
        keys["values"][query] = match &values[time] {
            QueryValue::Truth(truth) => json!(truth),
            QueryValue::Integer(integer) => json!(integer.to_i64()),
            QueryValue::Tuples(tuples) => json!(tuples),
            QueryValue::Unknown(cause) => json!({"error": cause}),
        };
    }
    keys
}
