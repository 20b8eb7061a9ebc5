//! What became of tests and audits, as text and as JSON.

mod guard;
mod termination;
mod test;

use serde_json::Value;

use super::{Wording, diagnosis, json};
use crate::audit::Inputs;
use crate::lisp::Object;
use crate::record::{Entry, Examination, Examined, Finding, Subject};

/// What a kind of fault says for itself.
struct Account<'a> {
    /// Follows the name, as in "breaks its output contract".
    headline: String,
    inputs: &'a Inputs,
    /// Follow the inputs, and are indented with them.
    lines: Vec<String>,
    /// Further keys of the JSON line.
    keys: Value,
}

pub fn wording(examined: &Examined) -> Wording {
    Wording { world: examined.world.clone(), package: examined.package.clone(), formula: None }
}

fn account(examined: &Examined) -> Option<Account<'_>> {
    let Examination::Failed(finding) = &examined.result else { return None };
    let wording = &wording(examined);
    Some(match finding {
        Finding::Contract(fault) => guard::account(fault, "contract", wording),
        Finding::Guard(fault) => guard::account(fault, "guard", wording),
        Finding::Termination(fault) => termination::account(fault, wording),
        Finding::Check(fault) => test::account(fault, wording),
    })
}

/// Why it has no answer.
fn reason(examined: &Examined) -> Option<String> {
    match &examined.result {
        Examination::Stopped(stop) => Some(stop.to_string()),
        Examination::Unsupported(fault) => Some(fault.summary(&examined.world.sources)),
        Examination::PassedOver => Some("audits do not follow a function of this kind".to_owned()),
        Examination::Passed | Examination::Failed(_) => None,
    }
}

/// What follows the name.
pub fn headline(examined: &Examined) -> String {
    let otherwise = || {
        let outcome = super::summary::name(examined.outcome());
        format!("is {outcome}: {}", reason(examined).unwrap_or_default())
    };
    account(examined).map_or_else(otherwise, |it| it.headline)
}

/// Requires that it did not pass.
pub fn lines(examined: &Examined, in_full: bool) -> Vec<String> {
    let subject = if examined.subject == Subject::Test { "the test" } else { "the contract" };
    let advice = |it| diagnosis::lines(it, subject, &wording(examined), in_full);
    let advice = examined.diagnosis.iter().flat_map(advice).map(|it| format!("  {it}"));
    let end = if matches!(examined.result, Examination::Failed(_)) { "." } else { "" };
    let heading = format!("{} {}{end}", examined.label, headline(examined));
    [heading].into_iter().chain(inputs(examined)).chain(reasons(examined)).chain(advice).collect()
}

/// Those on which it fails.
pub fn inputs(examined: &Examined) -> Vec<String> {
    let (inputs, wording) = (account(examined).map(|it| it.inputs), wording(examined));
    let binding = |(name, value): &(_, _)| format!("    {}", wording.binding(*name, value));
    inputs.into_iter().flatten().map(binding).collect()
}

pub fn reasons(examined: &Examined) -> Vec<String> {
    account(examined).into_iter().flat_map(|it| it.lines).map(|it| format!("  {it}")).collect()
}

pub fn add_result(entry: &mut Entry, examined: &Examined) {
    entry.reason = reason(examined);
    if let (Examination::Failed(finding), Some(account)) = (&examined.result, account(examined)) {
        let wording = wording(examined);
        let binding = |(name, value): &(_, _)| {
            (wording.exact(&Object::Symbol(*name)), wording.exact(value).into())
        };
        entry.finding = Some(finding.into());
        entry.message = Some(format!("{} {}", examined.label.name, account.headline));
        entry.bindings = Some(account.inputs.iter().map(binding).collect());
    }
}

pub fn details(examined: &Examined) -> Value {
    let mut keys = account(examined).map_or(Value::Null, |it| it.keys);
    examined
        .diagnosis
        .iter()
        .for_each(|it| json::merge(&mut keys, diagnosis::json(it, &wording(examined))));
    keys
}
