//! What a repair of the statement does to its runs. One that hides a fault throws away the inputs
//! for which the author wrote some of the code.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::evidence::{Evidence, MAX_CASE_UNITS};
use super::runner::{Focus, RunState, Watcher};
use super::subject::Inspected;
use crate::lisp::{Object, Symbol};
use crate::logic::{Conjecture, Primitive, TermKind};
use crate::repair::{Suggestion, VariationSearch, is_inequality};
use crate::source::Place;

const SAMPLES: usize = 60;
const SAMPLING_UNITS: u64 = 40_000;

/// For each call that is idled, and for all of them.
const IDLED_COST: (f64, f64) = (0.3, 1.5);
const MANY_IDLED: usize = 3;
const FLATTENING_COST: f64 = 1.5;

/// For making every run ill typed. A share this small may be chance.
const ILL_TYPED_COST: f64 = 5.0;
const CHANCE: f64 = 0.15;

#[derive(Default)]
pub struct SideEffects {
    /// The calls in definitions that no longer run.
    idled: usize,
    /// Whether an equation's sides now have one value only.
    flattens: bool,
    /// Whether a hypothesis says how large one of them is, which assumes what was to be shown.
    presumes: bool,
    /// Whether an equation has become an inequality.
    weakens: bool,
    /// By how much the share of ill-typed runs has grown.
    ill_typed: f64,
}

impl SideEffects {
    pub fn cost(&self) -> f64 {
        (IDLED_COST.0 * self.idled as f64).min(IDLED_COST.1)
            + ILL_TYPED_COST * (self.ill_typed - CHANCE).max(0.0)
            + if self.flattens { FLATTENING_COST } else { 0.0 }
            + if self.presumes { f64::INFINITY } else { 0.0 }
    }

    pub fn may_hide_a_fault(&self) -> bool {
        self.idled >= MANY_IDLED || self.flattens || self.presumes || self.weakens
    }
}

impl Evidence {
    /// None, if there is no time to look.
    pub fn side_effects(
        &mut self,
        suggestion: &Suggestion,
        subjects: &[Inspected],
        search: &VariationSearch,
    ) -> SideEffects {
        let Conjecture { formula, variables, conclusion, .. } = &suggestion.goal.conjecture;
        let examples = search.examples(&suggestion.goal, SAMPLES, SAMPLING_UNITS).into_iter();
        let scopes =
            examples.map(|it| variables.iter().copied().zip(it.values).collect_vec()).collect_vec();
        let own = self.cases.iter().filter(|it| it.requirement == 0).collect_vec();
        let mut unrun: FxHashSet<Place> = own.iter().flat_map(|it| &it.covered).copied().collect();
        let (before, mut after) = (own.iter().filter(|it| it.is_ill_typed).count(), 0);
        for scope in &scopes {
            let watcher: Watcher = &mut |place, value, _: &RunState| {
                unrun.remove(&place);
                value
            };
            self.runner.run(formula, scope, Focus::All, MAX_CASE_UNITS, Some(watcher));
            after += usize::from(self.runner.was_ill_typed);
        }
        let mut varies = |scopes: &mut dyn Iterator<Item = &Vec<(Symbol, Object)>>| {
            let TermKind::Primitive(Primitive::Equal, sides) = conclusion.kind() else {
                return false;
            };
            let run =
                |it: &Vec<_>| self.runner.run(&sides[1], it, Focus::All, MAX_CASE_UNITS, None);
            !scopes.filter_map(run).all_equal()
        };
        let flattens = !varies(&mut scopes.iter()) && varies(&mut own.iter().map(|it| &it.scope));
        let sites = subjects.iter().flat_map(|it| it.sites.values());
        let idled =
            sites.filter(|it| unrun.contains(&it.place) && it.term.children().next().is_some());
        if search.has_stopped() || scopes.is_empty() {
            return SideEffects::default();
        }
        let ill_typed = after as f64 / scopes.len() as f64 - before as f64 / own.len() as f64;
        let weakens = suggestion
            .edit
            .as_ref()
            .is_some_and(|(old, new)| is_inequality(new) && !is_inequality(old));
        let is_side = |form: &Object| {
            let is_equation = matches!(conclusion.kind(), TermKind::Primitive(Primitive::Equal, _));
            is_equation
                && form.is_cons()
                && conclusion.children().any(|it| it.source() == Some(form))
        };
        let presumes = suggestion.added.iter().any(|it| {
            is_inequality(it)
                && it.cdr().iter().any(is_side)
                && !it.cdr().iter().any(Object::is_number)
        });
        SideEffects { idled: idled.count(), flattens, presumes, weakens, ill_typed }
    }
}
