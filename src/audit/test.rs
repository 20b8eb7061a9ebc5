//! Runs a test.

use super::{Auditor, guard};
use crate::budget::Meter;
use crate::eval::{Machine, Stuck};
use crate::lisp::Object;
use crate::load::{Test, Truth};
use crate::source::Diagnostic;

/// About a second's worth.
const FUEL: u64 = 200_000_000;

pub enum Fault {
    /// Each side with its value: two that differ, or one that is not true.
    Values(Vec<(Object, Object)>),
    /// ACL2s fails a test that breaks a guard, whatever its value.
    Breach(guard::Fault),
}

/// An error says why the test has no outcome.
pub fn run(auditor: &mut Auditor, test: &Test) -> Result<Option<Fault>, Diagnostic> {
    let terms = test.sides.iter().map(|side| auditor.loader.ground_term(side, test));
    let terms = terms.collect::<Result<Vec<_>, _>>()?;
    let world = auditor.loader.world().clone();
    let mut machine = Machine::new(world.clone(), Meter::new(auditor.limits.only_cancel()));
    let mut values = Vec::new();
    for (side, term) in test.sides.iter().zip(&terms) {
        if let Some(breach) = guard::in_run(auditor, side, test) {
            return Ok(Some(Fault::Breach(breach)));
        }
        let no_value = |stuck: Stuck| {
            let help = matches!(stuck, Stuck::OutOfFuel(_))
                .then(|| "--termination looks for the cause".to_owned());
            Diagnostic { help, ..Diagnostic::new(stuck.describe(&world), side.place()) }
        };
        values.push((side.clone(), machine.evaluate(term, &[], &[], FUEL).map_err(no_value)?));
    }
    let passes = match &values[..] {
        [(_, a), (_, b)] => a == b,
        _ => values.iter().all(|(_, value)| match test.truth {
            Truth::T => *value == Object::T,
            Truth::NotNil => !value.is_nil(),
        }),
    };
    Ok((!passes).then_some(Fault::Values(values)))
}
