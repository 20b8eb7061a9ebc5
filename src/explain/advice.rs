//! All that is worked out after a verdict, by further searches.

use super::generalise::{FailingValues, generalise};
use super::suspect::{Suspect, suspect};
use super::vacuity::conflict;
use crate::concrete::Example;
use crate::lisp::Object;
use crate::repair::{Suggestion, VariationSearch, suggest};
use crate::search::Findings;

/// Inputs of each outcome that repairs and branches are judged on.
const POOL: usize = 96;
const POOL_UNITS: u64 = 120_000;

/// A larger formula gets no advice, since it has too many variations even to list.
const MAX_FORM_CONSES: usize = 2_000;

#[derive(Default)]
pub struct Advice {
    /// For each variable, the values for which the first counterexample still fails. Empty if
    /// none could be varied.
    pub generalisation: Vec<FailingValues>,
    /// `None` if none were looked for.
    pub suggestions: Option<Vec<Suggestion>>,
    pub suspect: Option<Suspect>,
    /// In ACL2s, a `check=` that fails on the first counterexample, and breaks no contract.
    pub test: Option<Object>,
    /// Hypotheses that nothing in scope satisfies together, none of which could be left out.
    pub conflict: Vec<Object>,
}

pub fn advise(
    variations: &mut VariationSearch,
    findings: &Findings,
    wants_repairs: bool,
) -> Advice {
    if variations.claim.form.conses() > MAX_FORM_CONSES {
        let is_false = !findings.counterexamples.is_empty();
        return Advice {
            suggestions: (is_false && wants_repairs).then(Vec::new),
            ..Advice::default()
        };
    }
    let Some(first) = findings.counterexamples.first() else {
        let is_vacuous = findings.tally.satisfying == 0
            && findings.coverage.as_ref().is_some_and(|it| it.vacuous);
        return Advice {
            conflict: if is_vacuous { conflict(variations) } else { Vec::new() },
            ..Advice::default()
        };
    };
    let found = findings
        .counterexamples
        .iter()
        .map(|it| Example { values: it.values.clone(), refutes: true });
    let examples: Vec<Example> =
        found.chain(variations.examples(variations.original, POOL, POOL_UNITS)).collect();
    Advice {
        generalisation: generalise(variations, &first.values, &examples),
        suspect: suspect(
            &variations.original.conjecture,
            &first.values,
            &examples,
            &variations.meter,
        ),
        suggestions: wants_repairs.then(|| suggest(variations, examples)),
        ..Advice::default()
    }
}
