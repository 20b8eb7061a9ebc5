//! Names the hypotheses that contradict each other.

use crate::lisp::Object;
use crate::logic::{Conjecture, Term};
use crate::repair::VariationSearch;
use crate::shape::Bounds;

const UNITS_EACH: u64 = 150_000;

/// Leaves out each hypothesis in turn, if nothing of any size satisfies the rest either. Requires that
/// nothing of any size satisfies them all.
pub fn conflict(variations: &VariationSearch) -> Vec<Object> {
    let original = &variations.original.conjecture;
    let mut kept = original.hypotheses.clone();
    for at in (0..kept.len()).rev().take_while(|_| !variations.has_stopped()) {
        let rest = [&kept[..at], &kept[at + 1..]].concat();
        let (world, package) = (original.world.clone(), original.package.clone());
        let conjecture =
            Conjecture::that_nothing_satisfies(world, package, Term::and(rest.clone()));
        let bounds = Bounds::none(conjecture.variables.len());
        let findings = variations.search(&variations.goal_within(conjecture, bounds), UNITS_EACH);
        if findings.counterexamples.is_empty() && findings.coverage.is_some_and(|it| it.complete) {
            kept = rest;
        }
    }
    kept.iter().map(|hypothesis| original.world.form_of(hypothesis)).collect()
}
