//! Searches for inputs on which an obligation fails.

use std::convert::Infallible;
use std::sync::Arc;

use crate::budget::{Limits, Meter};
use crate::circuit::Backend;
use crate::lisp::{Object, Package, Symbol};
use crate::load::Loader;
use crate::logic::{Conjecture, Term};
use crate::search::{Engine, Goal, Options, SearchCache, search};
use crate::shape::Bounds;

/// A value for each variable.
pub type Inputs = Vec<(Symbol, Object)>;

/// One audit of one function or conjecture, on one budget.
pub struct Auditor<'a> {
    pub loader: &'a mut Loader,
    /// The audit's whole account; searches are charged to it.
    pub meter: Meter,
    pub limits: Limits,
    pub engine: Engine,
    pub backend: Backend,
    pub seed: u64,
    pub jobs: usize,
    /// The user's bounds on these variables.
    pub bounds: &'a dyn Fn(&[Symbol]) -> Bounds,
    pub cache: Option<&'a mut SearchCache>,
}

impl Auditor<'_> {
    /// The smallest inputs found on which `formula` is `nil`, for its free variables only. All that
    /// it reaches must have been translated. The search gets one of `parts` equal parts of what
    /// is left of the budget.
    pub fn refute_on_part(
        &mut self,
        package: &Package,
        formula: Term,
        parts: u32,
    ) -> Option<Inputs> {
        let conjecture = Conjecture::new(self.loader.world().clone(), package.clone(), formula);
        let bounds = (self.bounds)(&conjecture.variables);
        let goal = Arc::new(Goal::new(conjecture, bounds, self.seed).on(self.backend));
        let limits = self.limits.part(self.meter.spent(), parts);
        let options = Options { engine: self.engine, count: 1, jobs: self.jobs, limits };
        let anew = || Ok::<_, Infallible>(search(&goal, &options));
        let Ok(findings) = match &mut self.cache {
            Some(cache) => cache.search(&goal, &options, anew),
            None => anew(),
        };
        // A stop shows at the next charge.
        _ = self.meter.spend(findings.units);
        let values = findings.counterexamples.into_iter().next()?.values;
        Some(goal.conjecture.variables.iter().copied().zip(values).collect())
    }
}
