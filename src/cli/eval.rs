//! `pythia eval`.

use super::arguments::Eval;
use super::{Console, Fatal, Status, input};
use crate::budget::Meter;
use crate::eval::{FUEL_PER_UNIT, Machine};
use crate::lisp::Object;
use crate::report::Severity;
use crate::source::{Diagnostic, printable};

/// Shared structure can make a value far larger to print than it was to compute.
const MAX_PRINTED_CONSES: usize = 10_000_000;

pub fn run(arguments: &Eval, console: &mut Console) -> Result<(), Fatal> {
    let Some(mut loader) = input::loader(&arguments.loading, console) else { return Ok(()) };
    let meter = Meter::unlimited();
    let mut machine = Machine::new(loader.world().clone(), meter);
    let fuel = arguments.rlimit.saturating_mul(FUEL_PER_UNIT);
    for expression in &arguments.expressions {
        let term = match loader.term(expression) {
            Ok(term) => term,
            Err(fault) => {
                input::refuse(&fault, &loader, console);
                continue;
            }
        };
        let place = term.source().and_then(Object::place);
        if let Some(name) = term.free_variables().first() {
            let fault = Diagnostic::new(format!("{name} is a variable, and has no value"), place);
            input::refuse(
                &fault.with_help("quote a symbol to mean the symbol itself"),
                &loader,
                console,
            );
            continue;
        }
        let cause = match machine.evaluate(&term, &[], &[], fuel) {
            Ok(value) if value.conses() <= MAX_PRINTED_CONSES => {
                let printed = loader.package().printer().abbreviated(usize::MAX).print(&value);
                console.result(&if console.shows_results() {
                    printable(&printed)
                } else {
                    printed
                })?;
                continue;
            }
            Ok(_) => format!("the value has more than {MAX_PRINTED_CONSES} conses"),
            Err(stuck) => stuck.describe(loader.world()),
        };
        console.diagnostic(
            &Diagnostic::new(cause, place),
            Severity::Error,
            &loader.world().sources,
        );
        console.note_status(Status::Incomplete);
    }
    Ok(())
}
