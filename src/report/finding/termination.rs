//! Words for a fault of termination.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::Account;
use crate::audit::termination::{Cause, Fault, Fix, Loop, Step};
use crate::lisp::Object;
use crate::report::Wording;
use crate::report::json::merge;

/// A longer run is shown by its two ends.
const MAX_CALLS: usize = 8;

pub fn account<'a>(fault: &'a Fault, wording: &Wording) -> Account<'a> {
    let (cause, headline, (mut lines, mut keys)) = match &fault.cause {
        Cause::Measure(it) => ("measure", "does not decrease its measure", step(it, wording)),
        Cause::NoMeasure(it) => {
            let (mut lines, keys) = step(it, wording);
            lines
                .push("note: ACL2 guesses the acl2-count of one formal, and each one fails".into());
            ("no-measure", "needs a :measure, since ACL2's guess cannot work", (lines, keys))
        }
        Cause::Loop(it) => ("loop", "never returns", endless(it, wording)),
        Cause::NotOrdinal { measure, value, recogniser } => {
            let line = format!(
                "the measure {} is {}, which is not {}",
                wording.form(measure),
                wording.value(value),
                wording.name(*recogniser)
            );
            let keys = json!({ "measure": wording.exact(measure), "before": wording.exact(value) });
            ("not-ordinal", "has a measure that is not an ordinal", (vec![line], keys))
        }
    };
    merge(&mut keys, json!({ "cause": cause }));
    if let Some(fix) = &fault.fix {
        let advice = advice(fix, wording);
        lines.push(format!("help: {advice}; the search then finds no fault"));
        merge(&mut keys, json!({ "fix": advice }));
    }
    Account { headline: headline.to_owned(), inputs: &fault.inputs, lines, keys }
}

fn call_keys(call: &Object, wording: &Wording) -> Value {
    let line = call.place().map(|place| wording.world.sources.locate(place).line);
    json!({ "call": wording.exact(call), "call_line": line })
}

fn step(step: &Step, wording: &Wording) -> (Vec<String>, Value) {
    let Step { call, arguments, measure, callee_measure, before, after } = step;
    let mut lines =
        vec![format!("it calls {}{}, with", wording.form(call), wording.at(call.place()))];
    lines.extend(arguments.iter().map(|(name, it)| format!("  {}", wording.binding(*name, it))));
    let next = match measure == callee_measure {
        true => String::new(),
        false => format!("{} is ", wording.form(callee_measure)),
    };
    lines.push(format!(
        "the measure {} is {} before the call, and {next}{} after",
        wording.form(measure),
        wording.value(before),
        wording.value(after)
    ));
    let arguments = arguments
        .iter()
        .map(|(name, it)| (wording.exact(&(*name).into()), wording.exact(it).into()));
    let mut keys = json!({
        "arguments": arguments.collect::<Map<_, _>>(), "measure": wording.exact(measure),
        "before": wording.exact(before), "after": wording.exact(after),
    });
    merge(&mut keys, call_keys(call, wording));
    (lines, keys)
}

fn endless(Loop { calls, repeats, form }: &Loop, wording: &Wording) -> (Vec<String>, Value) {
    let shown = calls.iter().map(|(function, arguments)| wording.call(*function, arguments));
    let mut lines = shown.map(|call| format!("  {call}")).collect_vec();
    if lines.len() > MAX_CALLS {
        lines.splice(MAX_CALLS / 2..lines.len() - MAX_CALLS / 2, ["  ...".to_owned()]);
    }
    lines.insert(0, "each of these calls makes the next:".to_owned());
    let call = format!("{}{}", wording.form(form), wording.at(form.place()));
    lines.push(match repeats {
        Some(_) => format!("the last repeats an earlier one, by the call {call}"),
        None => format!("and so on, never meeting a base case, by the call {call}"),
    });
    let exact = calls.iter().map(|(function, arguments)| {
        wording.exact(&Object::form(*function, arguments.iter().map(Object::as_constant_form)))
    });
    let exact = exact.collect_vec();
    let mut keys = call_keys(form, wording);
    merge(&mut keys, json!({ "calls": exact }));
    if let Some(first) = repeats {
        merge(&mut keys, json!({ "cycle": exact[*first..] }));
    }
    (lines, keys)
}

fn advice(fix: &Fix, wording: &Wording) -> String {
    match fix {
        Fix::Measure(measure) => format!("declare (xargs :measure {})", wording.form(measure)),
        Fix::Tests(edits) => {
            let edit =
                |(old, new): &(_, _)| format!("{} for {}", wording.form(new), wording.form(old));
            format!("write {}", edits.iter().map(edit).join(" and "))
        }
    }
}
