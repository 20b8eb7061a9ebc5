//! Looks for the smallest change that turns a false conjecture into one that survives a search.
//!
//! **Invariant.** A suggestion has survived a search of its own, and all the work is charged to one
//! [`VariationSearch`], which stops at its limits.
//!
//! Candidates are first judged on a pool of inputs, some of which refute. The best is then put to
//! a real search; if that fails it, the new counterexample joins the pool and weeds out its kin.

mod candidates;
mod edits;
mod forms;
mod idiom;
mod judge;
mod pool;
mod roles;
mod variations;

pub use forms::rewrite;
pub use variations::VariationSearch;

use itertools::Itertools;

use crate::concrete::Example;
use crate::lisp::Object;
use crate::load::Claim;
use crate::search::{Findings, Goal};
use judge::{Judge, Proposal};

const MAX_SUGGESTIONS: usize = 3;

/// The search that the best suggestion must survive, and the others.
const FIRST_CHECK_UNITS: u64 = 700_000;
const LATER_CHECK_UNITS: u64 = 250_000;

/// A search that the clock cut shorter than this vouches for nothing.
const LEAST_CHECK_UNITS: u64 = 20_000;

/// A suggestion that scores this much below the best is not worth reading.
const MAX_SCORE_GAP: f64 = 1.0;

/// Nor is one that scores below this, whatever the best.
const LEAST_SCORE: f64 = -4.5;

pub struct Suggestion {
    pub added: Vec<Object>,
    /// The part of the conclusion that was edited, before and after.
    pub edit: Option<(Object, Object)>,
    /// The whole repaired formula.
    pub theorem: Object,
    /// The search that it survived.
    pub goal: std::sync::Arc<Goal>,
    pub findings: Findings,
}

/// Best first. `examples` must hold every counterexample that was reported.
pub fn suggest(variations: &mut VariationSearch, examples: Vec<Example>) -> Vec<Suggestion> {
    let mut judge = Judge::new(variations, examples);
    let mut suggestions = Vec::new();
    let mut best_score = None;
    while suggestions.len() < MAX_SUGGESTIONS
        && let Some(proposal) = judge.next(variations)
        && proposal.score > best_score.map_or(LEAST_SCORE, |best| best - MAX_SCORE_GAP)
    {
        let Proposal { added, edit, theorem, .. } = proposal.clone();
        let Claim { form, package, .. } = variations.claim;
        let added = added.iter().map(|it| idiom::respell(it, form, package)).collect_vec();
        let theorem = if added.is_empty() { theorem } else { forms::with_hypotheses(form, &added) };
        let units = if suggestions.is_empty() { FIRST_CHECK_UNITS } else { LATER_CHECK_UNITS };
        let Some(goal) = variations.goal(&theorem) else { continue };
        let findings = variations.search(&goal, units);
        if let Some(found) = findings.counterexamples.first() {
            let value_of = |name| {
                let position = goal.conjecture.variables.iter().position(|own| own == name);
                position.map_or(Object::NIL, |at| found.values[at].clone())
            };
            judge
                .learn(variations.original.conjecture.variables.iter().map(value_of).collect_vec());
        } else if findings.stop.is_none() || findings.units >= LEAST_CHECK_UNITS {
            best_score.get_or_insert(proposal.score);
            suggestions.insert(
                judge.accept(proposal),
                Suggestion { added, edit, theorem, goal, findings },
            );
        }
    }
    suggestions
}
