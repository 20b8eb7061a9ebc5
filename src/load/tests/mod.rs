//! Tests of the loader as a whole.

mod against_acl2;
mod applications;
mod built_ins;
mod events;
mod faults;
mod files;
mod libraries;
mod limits;
mod marking;
mod shelf;

use super::{Loaded, Loader};
use crate::budget::Meter;
use crate::eval::Machine;
use crate::lisp::Object;
use crate::logic::Term;

const FUEL: u64 = 1_000_000;

pub(super) fn run(loader: &Loader, term: &Term) -> Result<Object, String> {
    let mut machine = Machine::new(loader.world.clone(), Meter::unlimited());
    machine.evaluate(term, &[], &[], FUEL).map_err(|stuck| stuck.describe(&loader.world))
}

/// The value of a closed term, or why it has none.
pub(super) fn evaluate(loader: &mut Loader, text: &str) -> Result<Object, String> {
    let term = loader.term(text).map_err(|fault| fault.summary(&loader.world.sources))?;
    run(loader, &term)
}

/// A line for each diagnostic, then for each claim its fault or, if it is closed, its value.
pub(super) fn outcomes(text: &str) -> String {
    let mut loader = Loader::default();
    let loaded = loader.load_text("a.lisp", text.into());
    describe(&mut loader, &loaded)
}

pub(super) fn describe(loader: &mut Loader, loaded: &Loaded) -> String {
    let world = loader.world.clone();
    let errors = loaded.syntax_errors.iter().map(|fault| ("error", fault));
    let faults = errors.chain(loaded.warnings.iter().map(|fault| ("warning", fault)));
    let mut lines: Vec<String> =
        faults.map(|(kind, fault)| format!("{kind}: {}", fault.summary(&world.sources))).collect();
    for claim in &loaded.claims {
        let outcome = match loader.conjecture(claim) {
            Ok(it) if it.variables.is_empty() => run(loader, &it.formula).map(|it| it.to_string()),
            Ok(it) => Ok(format!("open in {:?}", it.variables)),
            Err(fault) => Err(fault.summary(&world.sources)),
        };
        let line = world.sources.locate(claim.place).line;
        lines.push(format!("{line} => {}", outcome.unwrap_or_else(|why| why)));
    }
    lines.join("\n")
}
