//! Where variations of one conjecture are translated and searched, on one budget.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use crate::audit::Auditor;
use crate::budget::{Limits, Meter};
use crate::concrete::{ConcreteProblem, Example, examples};
use crate::interpret::{self, Searcher};
use crate::lisp::Object;
use crate::load::{Claim, Loader};
use crate::logic::Conjecture;
use crate::search::{Engine, Findings, Goal, ModelScope, Options, search};
use crate::shape::Bounds;

/// Whoever asks for a variation goes on to compile all that it reaches. The units for a translation
/// cover this many subterms.
const EVERYDAY_SUBTERMS: usize = 2_000;
const SUBTERMS_PER_UNIT: usize = 4;

/// For seeking another reading of open functions, under which a repair fails.
const OTHER_READINGS_UNITS: u64 = 500_000;

pub struct VariationSearch<'a> {
    pub loader: &'a mut Loader,
    pub claim: &'a Claim,
    pub original: &'a Goal,
    pub meter: Meter,
    limits: Limits,
    jobs: usize,
}

/// A point of the budget, in units and in time.
pub struct Milestone(u64, Option<Instant>);

impl<'a> VariationSearch<'a> {
    pub fn new(
        loader: &'a mut Loader,
        claim: &'a Claim,
        original: &'a Goal,
        limits: Limits,
        jobs: usize,
    ) -> Self {
        VariationSearch { loader, claim, original, meter: Meter::new(limits.clone()), limits, jobs }
    }

    /// The meter alone looks at the clock only every so many units, and a search that the clock
    /// ends may have spent none.
    pub fn has_stopped(&self) -> bool {
        self.meter.spend(0).and(self.limits.check_clock()).is_err()
            || self.limits.units.is_some_and(|end| self.meter.spent() >= end)
    }

    /// Where this `share` of what is left will be spent.
    pub fn mark(&self, share: f64) -> Milestone {
        let (spent, now) = (self.meter.spent(), Instant::now());
        let left = self.limits.units.unwrap_or(u64::MAX).saturating_sub(spent);
        let deadline =
            self.limits.deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(share));
        Milestone(spent.saturating_add((left as f64 * share) as u64), deadline)
    }

    pub fn is_past(&self, Milestone(units, time): &Milestone) -> bool {
        self.meter.spent() > *units
            || time.is_some_and(|it| Instant::now() > it)
            || self.has_stopped()
    }

    /// The same search, on this `share` of what is left.
    pub fn part(&mut self, share: f64) -> VariationSearch<'_> {
        let Milestone(end, deadline) = self.mark(share);
        let limits = Limits { units: Some(end), deadline, cancel: self.limits.cancel.clone() };
        VariationSearch { loader: self.loader, meter: self.meter.clone(), limits, ..*self }
    }

    fn limits_for(&self, units: u64) -> Limits {
        let left = self.limits.units.map_or(units, |all| all.saturating_sub(self.meter.spent()));
        Limits { units: Some(units.min(left)), ..self.limits.clone() }
    }

    pub fn audit<T>(&mut self, units: u64, work: impl FnOnce(&mut Auditor) -> T) -> T {
        work(&mut Auditor {
            cache: None,
            limits: self.limits_for(units),
            loader: self.loader,
            meter: self.meter.portion(units),
            engine: Engine::Auto,
            backend: self.original.backend,
            seed: self.original.seed,
            jobs: self.jobs,
            bounds: &|variables| Bounds::none(variables.len()),
        })
    }

    /// `form` as it would be read in the claim's place. `None` if it cannot be, or if it brings in
    /// an open function, on which nothing can be tested.
    pub fn translate(&mut self, form: &Object) -> Option<Conjecture> {
        (self.meter.spend(20).is_ok() && !self.has_stopped()).then_some(())?;
        let mut claim = self.claim.clone();
        claim.form = form.clone();
        let known = &self.original.conjecture.interpretations;
        let is_testable = |it: &Conjecture| {
            it.interpretations.iter().all(|a| known.iter().any(|b| a.name == b.name))
        };
        let conjecture = self.loader.conjecture(&claim).ok().filter(is_testable)?;
        let Conjecture { world, formula, .. } = &conjecture;
        let reached: usize =
            world.reachable(formula).iter().map(|id| world.outline(*id).size).sum();
        let excess = (reached + formula.subterms().count()).saturating_sub(EVERYDAY_SUBTERMS);
        self.meter.spend((excess / SUBTERMS_PER_UNIT) as u64).ok()?;
        Some(conjecture)
    }

    /// The user's bounds do not apply: advice should hold at any size.
    pub fn goal(&mut self, form: &Object) -> Option<Arc<Goal>> {
        let conjecture = self.translate(form)?;
        let bounds = Bounds::none(conjecture.variables.len());
        Some(self.goal_within(conjecture, bounds))
    }

    pub fn goal_within(&self, conjecture: Conjecture, bounds: Bounds) -> Arc<Goal> {
        Arc::new(Goal::new(conjecture, bounds, self.original.seed).on(self.original.backend))
    }

    pub fn search(&self, goal: &Arc<Goal>, units: u64) -> Findings {
        let limits = self.limits_for(units);
        let findings =
            search(goal, &Options { engine: Engine::Auto, count: 1, jobs: self.jobs, limits });
        // A stop shows at the next charge.
        _ = self.meter.spend(findings.units + 1);
        findings
    }

    /// Requires that `goal` is the claim's, and that `findings` do not refute it. What is known of it
    /// under all readings of its open functions; `None` if one refutes it, or none was covered.
    pub fn under_all_readings(
        &mut self,
        claim: &Claim,
        (goal, findings): (Arc<Goal>, Findings),
    ) -> Option<(Arc<Goal>, Findings)> {
        if goal.conjecture.interpretations.is_empty() {
            return Some((goal, findings));
        }
        let limits = self.limits_for(OTHER_READINGS_UNITS);
        let (options, original) =
            (Options { engine: Engine::Auto, count: 1, jobs: self.jobs, limits }, self.original);
        let searched = self.loader.keeping_model(|loader| {
            let (conjecture, theory) = loader.theory(claim).ok()?;
            interpret::search(
                &mut PlainSearcher { loader, original },
                claim,
                (conjecture, &theory),
                &options,
            )
            .ok()
        })?;
        _ = self.meter.spend(searched.findings.units);
        (searched.findings.counterexamples.is_empty() && !self.has_stopped()).then_some(())?;
        // Under a stand-in alone, wrong advice passes too.
        let coverage = searched.findings.models.as_ref().and(searched.findings.coverage.as_ref());
        coverage.filter(|it| !it.vacuous)?;
        let says_more = matches!(searched.findings.models, Some(ModelScope::Tables { .. }));
        Some(if says_more { (searched.goal, searched.findings) } else { (goal, findings) })
    }

    /// Up to `count` inputs on which `goal` holds and as many on which it fails.
    pub fn examples(&self, goal: &Goal, count: usize, units: u64) -> Vec<Example> {
        if self.has_stopped() {
            return Vec::new();
        }
        let Goal { conjecture, alphabet, seed, .. } = goal;
        let (shapes, bounds) =
            (goal.shapes(&self.meter), &Bounds::none(conjecture.variables.len()));
        examples(
            &ConcreteProblem {
                conjecture,
                alphabet,
                shapes,
                bounds,
                seed: *seed,
                meter: self.meter.portion(units),
            },
            count,
        )
    }
}

struct PlainSearcher<'a> {
    loader: &'a mut Loader,
    original: &'a Goal,
}

impl Searcher for PlainSearcher<'_> {
    type Error = Infallible;

    fn loader(&mut self) -> &mut Loader {
        self.loader
    }

    fn hinted(&mut self, conjecture: Conjecture) -> Conjecture {
        conjecture
    }

    fn goal(&self, conjecture: Conjecture) -> Goal {
        let bounds = Bounds::none(conjecture.variables.len());
        Goal::new(conjecture, bounds, self.original.seed).on(self.original.backend)
    }

    fn search(&mut self, goal: &Arc<Goal>, options: &Options) -> Result<Findings, Infallible> {
        Ok(search(goal, options))
    }
}
