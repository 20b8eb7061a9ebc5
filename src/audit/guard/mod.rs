//! Calls outside a guard or an input contract, and values outside an output contract.
//!
//! The search only proposes inputs. A fault is what a walk through the term meets on them.

mod obligation;
mod walk;

use super::{Auditor, Inputs};
use crate::budget::Meter;
use crate::lisp::{Object, Package, Symbol};
use crate::load::{Claim, Loader, MarkedTerm, OwnFunction, Site, Test};
use walk::Walker;

/// For the walk that finds which requirement some inputs break.
const UNITS_TO_LOCATE: u64 = 5_000_000;

/// A longer run of a test is checked only this far.
const UNITS_OF_A_RUN: u64 = 500_000;

/// The requirements inside the hypotheses get one part in this many of the budget.
const PARTS: u32 = 4;

pub struct Fault {
    pub inputs: Inputs,
    pub site: Site,
    /// Of the site's arguments.
    pub values: Vec<Object>,
    /// The conjunct that fails, as it was stated.
    pub requires: Object,
    /// The same in the caller's terms.
    pub missing: Object,
    /// In a run, the innermost call of a user's function that holds the site.
    pub within: Option<(Symbol, Vec<Object>)>,
}

/// Whether `--guards` covers a function without a contract. `all` are the file's, in order.
pub fn is_audited(function: &OwnFunction, all: &[OwnFunction], loader: &Loader) -> bool {
    let is_guarded = |it: &OwnFunction| loader.has_guard_obligations(it) && loader.is_guarded(it);
    // `defun-inline` defines one function under two names.
    let is_twin = function.name.name().ends_with("INLINE")
        && all
            .iter()
            .find(|it| it.place == function.place)
            .is_some_and(|it| it.name != function.name);
    !is_twin
        && loader.has_guard_obligations(function)
        && (loader.is_guarded(function) || !all.iter().any(is_guarded))
}

/// At most one fault in the guard itself, and one in the body or the output contract.
/// `None` if the function is passed over.
pub fn of_function(auditor: &mut Auditor, function: &OwnFunction) -> Option<Vec<Fault>> {
    let checked = auditor.loader.checked_function(function)?;
    Some(faults(auditor, &function.package, &checked).collect())
}

/// Unless the claim checks contracts, only a call whose value is unspecified counts.
pub fn of_claim(auditor: &mut Auditor, claim: &Claim) -> Option<Fault> {
    let checked = auditor.loader.checked_claim(claim)?;
    faults(auditor, &claim.package, &checked).next()
}

/// The first breach when `form` is run, in the user's functions too.
pub fn in_run(auditor: &mut Auditor, form: &Object, test: &Test) -> Option<Fault> {
    let checked = auditor.loader.checked_test(form, test)?;
    let meter = Meter::new(auditor.limits.only_cancel()).portion(UNITS_OF_A_RUN);
    Walker::new(auditor.loader, meter, true).first_breach(&checked, Vec::new())
}

fn faults(
    auditor: &mut Auditor,
    package: &Package,
    checked: &MarkedTerm,
) -> impl Iterator<Item = Fault> {
    let formulas = obligation::formulas(checked).into_iter().zip([PARTS, 1]);
    formulas.filter(|(formula, _)| !formula.is_t()).filter_map(|(formula, parts)| {
        let found = auditor.refute_on_part(package, formula, parts)?;
        // The formula fails whatever the other variables are.
        let input = |&name: &Symbol| {
            found.iter().find(|it| it.0 == name).cloned().unwrap_or((name, Object::NIL))
        };
        let inputs = checked.variables.iter().map(input).collect();
        let meter = Meter::new(auditor.limits.only_cancel()).portion(UNITS_TO_LOCATE);
        Walker::new(auditor.loader, meter, false).first_breach(checked, inputs)
    })
}
