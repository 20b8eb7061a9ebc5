//! Runs a test.

use super::{Auditor, guard};
use crate::budget::{Stop, deep};
use crate::eval::{Machine, Stuck};
use crate::lisp::{Object, number};
use crate::load::{Test, Truth};
use crate::source::Diagnostic;

/// About a second's worth.
const FUEL: u64 = 200_000_000;

/// A larger value may share its parts, and be too large to walk.
const MAX_COMPARED_CONSES: usize = 1 << 22;

pub enum Fault {
    /// Each side with its value: two that differ, perhaps with a tolerance, or one that is not true.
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
        [(form, a), (_, b), (_, tolerance)] if test.truth == Truth::Within => {
            if a.conses().min(b.conses()) > MAX_COMPARED_CONSES {
                let fault = Diagnostic::new("these values are too large to compare", form.place());
                return Err(Failure::Unsupported(fault));
            }
            is_within(a, b, tolerance)
        }
        _ if test.truth == Truth::T => values.iter().all(|(_, value)| *value == Object::T),
        _ => values.iter().all(|(_, value)| !value.is_nil()),
    };
    Ok((!passes).then_some(Fault::Values(values)))
}

fn is_within(a: &Object, b: &Object, tolerance: &Object) -> bool {
    let exceeds = |a, b| number::compare(a, &number::add(b, tolerance)).is_gt();
    match (a, b) {
        (Object::Cons(a), Object::Cons(b)) => {
            deep(|| is_within(&a.car, &b.car, tolerance) && is_within(&a.cdr, &b.cdr, tolerance))
        }
        _ if a.is_rational() && b.is_rational() => !exceeds(a, b) && !exceeds(b, a),
        _ => a == b,
    }
}
