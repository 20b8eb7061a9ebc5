//! Whether a repair would be rejected, or be nonsense, for calling a function on the wrong type.

use super::VariationSearch;
use super::forms::{hypotheses, with_hypotheses};
use crate::audit::guard;
use crate::lisp::{Object, Symbol};
use crate::logic::{Conjecture, Term};
use crate::shape::Bounds;

const UNITS: u64 = 40_000;

/// The variables that a hypothesis of `formula` gives a type, by a test of one argument.
pub fn typed_variables(formula: &Object) -> Vec<Symbol> {
    let is_type = |it: &Object| {
        let name = it.car().as_symbol().map_or("", Symbol::acl2_name);
        it.iter().count() == 2 && !matches!(name, "CONSP" | "ATOM" | "ENDP" | "NOT" | "ZP")
    };
    hypotheses(formula).into_iter().filter(is_type).filter_map(|it| it.nth(1).as_symbol()).collect()
}

/// Whether the hypotheses of `repaired` leave any input of the types that the functions declare.
pub fn admits_declared_types(variations: &VariationSearch, repaired: &Conjecture) -> bool {
    let original = &variations.original.conjecture;
    let Some(hints) = original.hints.as_ref().filter(|it| !it.guards.is_empty()) else {
        return true;
    };
    let is_met = |hypotheses: &[Term]| {
        let none = original.stating([&hints.guards, hypotheses].concat(), Term::quote(false));
        let bounds = Bounds::none(none.variables.len());
        !variations.search(&variations.goal_within(none, bounds), UNITS).counterexamples.is_empty()
    };
    is_met(&repaired.hypotheses) || !is_met(&original.hypotheses)
}

/// `theorem` is the claim's formula, edited or with the hypotheses `added`. ACL2 checks no guard in a
/// theorem, so there only an edit, or a hypothesis on variables that have types, must keep them.
pub fn is_well_typed(variations: &mut VariationSearch, added: &[Object], theorem: &Object) -> bool {
    let (claim, variables) = (variations.claim, &variations.original.conjecture.variables);
    let mut breaks = |form: &Object| {
        let mut claim = claim.clone();
        (claim.form, claim.checks_contracts) = (form.clone(), true);
        variations.audit(UNITS, |auditor| guard::of_claim(auditor, &claim).is_some())
    };
    if claim.package.is_acl2s() || added.is_empty() {
        let is_sound = !breaks(theorem);
        // A breach that the claim had already is no fault of the repair.
        if is_sound || !breaks(&claim.form) {
            return is_sound;
        }
    }
    let typed = typed_variables(&claim.form);
    let mut mentioned = added.iter().flat_map(Object::leaves).filter_map(Object::as_symbol);
    let is_typed = mentioned.all(|it| typed.contains(&it) || !variables.contains(&it));
    let old = hypotheses(&claim.form);
    let assuming = |more: &[Object]| with_hypotheses(&Object::T, &[&old[..], more].concat());
    added.is_empty()
        || !(is_typed || claim.package.is_acl2s())
        || !breaks(&assuming(added))
        || breaks(&assuming(&[]))
}
