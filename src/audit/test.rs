//! Runs a test.

use super::{Auditor, guard};
use crate::budget::Stop;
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

/// Why a test has no outcome.
pub enum Failure {
    Unsupported(Diagnostic),
    Stopped(Stop),
}

pub fn run(auditor: &mut Auditor, test: &Test) -> Result<Option<Fault>, Failure> {
    let terms = test.sides.iter().map(|side| auditor.loader.ground_term(side, test));
    let terms = terms.collect::<Result<Vec<_>, _>>().map_err(Failure::Unsupported)?;
    let world = auditor.loader.world().clone();
    let mut machine = Machine::new(world.clone(), auditor.meter.clone());
    let mut values = Vec::new();
    for (side, term) in test.sides.iter().zip(&terms) {
        let value = machine.evaluate(term, &[], &[], FUEL);
        if let Err(Stuck::Stopped(stop)) = value {
            return Err(Failure::Stopped(stop));
        }
        // The walk costs a multiple of the run, which the limits have just bounded.
        if let Some(breach) = guard::in_run(auditor, side, test) {
            return Ok(Some(Fault::Breach(breach)));
        }
        let no_value = |stuck: Stuck| {
            let help = matches!(stuck, Stuck::OutOfFuel(_))
                .then(|| "--termination looks for the cause".to_owned());
            let fault = Diagnostic::new(stuck.describe(&world), side.place());
            Failure::Unsupported(Diagnostic { help, ..fault })
        };
        values.push((side.clone(), value.map_err(no_value)?));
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
