//! Looks for the smallest change of a statement that turns a false conjecture into one that
//! survives a search.
//!
//! **Invariant.** A suggestion breaks no contract, and has survived inputs near the failing ones and a
//! search longer than the one that refuted the original. All the work is charged to one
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
pub mod slips;
mod style;
mod typing;
mod variations;

pub use candidates::is_predicate;
pub use forms::rewrite;
pub use style::{is_inequality, is_pointless};
pub use typing::typed_variables;
pub use variations::VariationSearch;

use std::sync::Arc;

use itertools::Itertools;

use crate::concrete::Example;
use crate::lisp::Object;
use crate::load::Claim;
use crate::search::{Findings, Goal};
use judge::{Judge, Proposal};

const MAX_SUGGESTIONS: usize = 3;

/// The least search that the best suggestion must survive, and the others.
const FIRST_CHECK_UNITS: u64 = 500_000;
const LATER_CHECK_UNITS: u64 = 200_000;

/// A search that the clock cut shorter than this vouches for nothing.
const LEAST_CHECK_UNITS: u64 = 20_000;

/// Nor does one that covered no real scope, and met the hypotheses less often than this.
const LEAST_TESTS: u64 = 20;

/// A suggestion that costs this much more than the best is not worth reading.
const MAX_COST_GAP: f64 = 1.0;

/// Nor is one that costs more than this, whatever the best.
const MAX_COST: f64 = 4.5;

pub struct Suggestion {
    pub added: Vec<Object>,
    /// The part of the statement that was edited, before and after.
    pub edit: Option<(Object, Object)>,
    /// The whole repaired formula.
    pub theorem: Object,
    /// How odd it looks and how much it throws away, as a logarithm.
    pub cost: f64,
    /// Whether it only gives types to variables that had none.
    pub is_typing: bool,
    /// The search that it survived.
    pub goal: Arc<Goal>,
    pub findings: Findings,
}

pub struct Repairer {
    judge: Judge,
    /// The best that has not been searched yet.
    next: Option<Proposal>,
    /// What it took to refute the original.
    units: u64,
}

impl Repairer {
    /// `examples` must hold every counterexample that was reported.
    pub fn new(variations: &mut VariationSearch, examples: Vec<Example>, units: u64) -> Repairer {
        let mut judge = Judge::new(variations, examples);
        Repairer { next: judge.next(variations), judge, units }
    }

    /// Whether types alone seem to be what the statement lacks, at less than this cost.
    pub fn expects_typing(&self, limit: f64) -> bool {
        self.next.as_ref().is_some_and(|it| it.is_typing && -it.score < limit)
    }

    pub fn failures(&self) -> impl Iterator<Item = &[Object]> {
        self.judge.pool.failures()
    }

    /// Those that cost less than `limit`, best first.
    pub fn suggest(&mut self, variations: &mut VariationSearch, limit: f64) -> Vec<Suggestion> {
        let (mut suggestions, mut limit) = (Vec::new(), limit.min(MAX_COST));
        while suggestions.len() < MAX_SUGGESTIONS
            && let Some(proposal) = self.next.take().or_else(|| self.judge.next(variations))
            && -proposal.score < limit
        {
            let units = if suggestions.is_empty() { FIRST_CHECK_UNITS } else { LATER_CHECK_UNITS };
            if let Some(suggestion) =
                self.check(&proposal, variations, units.max(self.units + self.units / 2))
            {
                limit = if suggestions.is_empty() { suggestion.cost + MAX_COST_GAP } else { limit }
                    .min(MAX_COST);
                suggestions.insert(self.judge.accept(proposal), suggestion);
            }
        }
        suggestions
    }

    /// The repair that adds these hypotheses, if it survives a search.
    pub fn assuming(
        &mut self,
        added: Vec<Object>,
        variations: &mut VariationSearch,
    ) -> Option<Suggestion> {
        let theorem = forms::with_hypotheses(&variations.claim.form, &added);
        self.check(&Proposal::typing(added, theorem), variations, FIRST_CHECK_UNITS)
    }

    fn check(
        &mut self,
        proposal: &Proposal,
        variations: &mut VariationSearch,
        units: u64,
    ) -> Option<Suggestion> {
        let Proposal { added, edit, theorem, score, is_typing, .. } = proposal.clone();
        let Claim { form, package, .. } = variations.claim;
        let added = added.iter().map(|it| idiom::respell(it, form, package)).collect_vec();
        let theorem = if added.is_empty() { theorem } else { forms::with_hypotheses(form, &added) };
        let goal = variations.goal(&theorem)?;
        if let Some(values) = self.judge.pool.failure_nearby(&goal.conjecture, variations) {
            self.judge.learn(values);
            return None;
        }
        typing::is_well_typed(variations, &added, &theorem).then_some(())?;
        typing::admits_declared_types(variations, &goal.conjecture).then_some(())?;
        let findings = variations.search(&goal, units);
        if let Some(found) = findings.counterexamples.first() {
            let value_of = |name| {
                let position = goal.conjecture.variables.iter().position(|own| own == name);
                position.map_or(Object::NIL, |at| found.values[at].clone())
            };
            self.judge
                .learn(variations.original.conjecture.variables.iter().map(value_of).collect_vec());
            return None;
        }
        let is_searched =
            findings.stop.is_none() || findings.units >= LEAST_CHECK_UNITS.max(self.units);
        let is_tested = findings.tally.satisfying >= LEAST_TESTS
            || findings.coverage.as_ref().is_some_and(|it| it.is_telling());
        (is_searched && is_tested).then_some(())?;
        let mut claim = variations.claim.clone();
        claim.form = theorem.clone();
        let (goal, findings) = variations.under_all_readings(&claim, (goal, findings))?;
        Some(Suggestion { added, edit, theorem, cost: -score, is_typing, goal, findings })
    }
}
