//! Words for a fault of termination.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::Account;
use crate::audit::termination::{Cause, Fault, Fix, Loop, Step};
use crate::lisp::Object;
use crate::report::Voice;
use crate::report::json::merge;

/// A longer run is shown by its two ends.
const MAX_CALLS: usize = 8;

pub fn account<'a>(fault: &'a Fault, voice: &Voice) -> Account<'a> {
    let (cause, headline, (mut lines, mut keys)) = match &fault.cause {
        Cause::Measure(it) => ("measure", "does not decrease its measure", step(it, voice)),
        Cause::NoMeasure(it) => {
            let (mut lines, keys) = step(it, voice);
            lines
                .push("note: ACL2 guesses the acl2-count of one formal, and each one fails".into());
            ("no-measure", "needs a :measure, since ACL2's guess cannot work", (lines, keys))
        }
        Cause::Loop(it) => ("loop", "never returns", endless(it, voice)),
        Cause::NotOrdinal { measure, value, recogniser } => {
            let line = format!(
                "the measure {} is {}, which is not {}",
                voice.form(measure),
                voice.value(value),
                voice.name(*recogniser)
            );
            let keys = json!({ "measure": voice.exact(measure), "before": voice.exact(value) });
            ("not-ordinal", "has a measure that is not an ordinal", (vec![line], keys))
        }
    };
    merge(&mut keys, json!({ "cause": cause }));
    if let Some(fix) = &fault.fix {
        let advice = advice(fix, voice);
        lines.push(format!("help: {advice}; the search then finds no fault"));
        merge(&mut keys, json!({ "fix": advice }));
    }
    Account { headline: headline.to_owned(), inputs: &fault.inputs, lines, keys }
}

fn call_keys(call: &Object, voice: &Voice) -> Value {
    let line = call.place().map(|place| voice.world.sources.locate(place).line);
    json!({ "call": voice.exact(call), "call_line": line })
}

fn step(step: &Step, voice: &Voice) -> (Vec<String>, Value) {
    let Step { call, arguments, measure, callee_measure, before, after } = step;
    let mut lines = vec![format!("it calls {}{}, with", voice.form(call), voice.at(call.place()))];
    lines.extend(arguments.iter().map(|(name, it)| format!("  {}", voice.binding(*name, it))));
    let next = match measure == callee_measure {
        true => String::new(),
        false => format!("{} is ", voice.form(callee_measure)),
    };
    lines.push(format!(
        "the measure {} is {} before the call, and {next}{} after",
        voice.form(measure),
        voice.value(before),
        voice.value(after)
    ));
    let arguments =
        arguments.iter().map(|(name, it)| (voice.exact(&(*name).into()), voice.exact(it).into()));
    let mut keys = json!({
        "arguments": arguments.collect::<Map<_, _>>(), "measure": voice.exact(measure),
        "before": voice.exact(before), "after": voice.exact(after),
    });
    merge(&mut keys, call_keys(call, voice));
    (lines, keys)
}

fn endless(Loop { calls, repeats, form }: &Loop, voice: &Voice) -> (Vec<String>, Value) {
    let shown = calls.iter().map(|(function, arguments)| voice.call(*function, arguments));
    let mut lines = shown.map(|call| format!("  {call}")).collect_vec();
    if lines.len() > MAX_CALLS {
        lines.splice(MAX_CALLS / 2..lines.len() - MAX_CALLS / 2, ["  ...".to_owned()]);
    }
    lines.insert(0, "each of these calls makes the next:".to_owned());
    let call = format!("{}{}", voice.form(form), voice.at(form.place()));
    lines.push(match repeats {
        Some(_) => format!("the last repeats an earlier one, by the call {call}"),
        None => format!("and so on, never meeting a base case, by the call {call}"),
    });
    let exact = calls.iter().map(|(function, arguments)| {
        voice.exact(&Object::form(*function, arguments.iter().map(Object::as_constant_form)))
    });
    let exact = exact.collect_vec();
    let mut keys = call_keys(form, voice);
    merge(&mut keys, json!({ "calls": exact }));
    if let Some(first) = repeats {
        merge(&mut keys, json!({ "cycle": exact[*first..] }));
    }
    (lines, keys)
}

fn advice(fix: &Fix, voice: &Voice) -> String {
    match fix {
        Fix::Measure(measure) => format!("declare (xargs :measure {})", voice.form(measure)),
        Fix::Tests(edits) => {
            let edit = |(old, new): &(_, _)| format!("{} for {}", voice.form(new), voice.form(old));
            format!("write {}", edits.iter().map(edit).join(" and "))
        }
    }
}
