//! All that is worked out after a verdict or a finding, by further searches on one budget.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Advising;
use super::doublecheck::diagnose_untyped;
use super::file::FileRun;
use crate::audit::guard;
use crate::budget::Limits;
use crate::concrete::Example;
use crate::diagnosis::{Blame, Diagnosis, Statement, diagnose};
use crate::explain::{conflict, failing_test, generalise, replay};
use crate::interpret;
use crate::lisp::{Object, Symbol};
use crate::load::{Claim, needed_warrants};
use crate::record::{Advice, Stray};
use crate::repair::VariationSearch;
use crate::search::{Goal, Searched};
use crate::shape::Bounds;

/// It stays under a second, with room to end its last search.
const ADVICE_TIME: Duration = Duration::from_millis(900);
const ADVICE_UNITS: u64 = 5_000_000;

/// Advice takes many small searches, so it may have this many times the units of a conjecture.
const ADVICE_SEARCHES: u64 = 10;

/// Inputs of each outcome that repairs and suspects are judged on.
const POOL: usize = 96;
const POOL_UNITS: u64 = 120_000;

/// A larger formula gets no advice, since it has too many variations even to list.
const MAX_FORM_CONSES: usize = 2_000;

impl FileRun<'_, '_> {
    pub fn advice(
        &mut self,
        searched: &Searched,
        name: &str,
        claim: &Claim,
        stray: Option<Stray>,
    ) -> Advice {
        let (Searched { goal, findings, .. }, settings) = (searched, self.run.settings);
        let is_unmeant = stray.as_ref().is_some_and(|it| !it.is_typed);
        let test = self.failing_test(searched, claim).filter(|_| !is_unmeant);
        let mut advice = Advice { test, stray, ..Advice::default() };
        // At the prompt, ACL2 checks each counterexample.
        let replayed = if settings.has_checkpoints { usize::MAX } else { 1 };
        let mut replays = findings.counterexamples.iter().take(replayed).map(|found| {
            let (conjecture, values) = (&goal.conjecture, &found.values);
            let plain =
                replay(&claim.form, &conjecture.variables, values, needed_warrants(conjecture));
            interpret::replay(&mut self.loader, claim, conjecture, (values, plain))
        });
        (advice.replay, advice.later_replays) = (replays.next().flatten(), replays.collect());
        let diagnoses = self.advising == Advising::Repairs && !self.is_at_checkpoint();
        let (limits, is_small) = (self.advice_limits(), claim.form.conses() <= MAX_FORM_CONSES);
        let mut search =
            VariationSearch::new(&mut self.loader, claim, goal, limits, self.run.cores);
        match findings.counterexamples.first() {
            None if is_small && !settings.only_conjectures && findings.models.is_none() => {
                let is_vacuous =
                    findings.coverage.as_ref().is_some_and(|it| it.vacuous && it.complete);
                if is_vacuous && goal.conjecture.interpretations.is_empty() {
                    advice.conflict = conflict(&search);
                }
            }
            Some(first) if is_small && self.advising != Advising::Nothing => {
                let found = findings.counterexamples.iter().map(|it| it.values.clone());
                let examples = examples(found, &search);
                advice.generalisation =
                    generalise(&mut search.part(0.15), &first.values, &examples);
                advice.diagnosis = diagnoses.then(|| {
                    let statement = Statement {
                        name: name.to_owned(),
                        claim: claim.clone(),
                        is_contract: false,
                    };
                    let units = findings.units - findings.shrinking;
                    if is_unmeant {
                        return diagnose_untyped(&mut search, examples, units);
                    }
                    diagnose(&mut search, &mut self.specification, statement, examples, units, true)
                });
            }
            Some(_) => {
                advice.diagnosis = diagnoses.then(|| Diagnosis::without_advice(Blame::Unclear))
            }
            None => {}
        }
        advice
    }

    /// For a test, or an output contract, that fails on `inputs`.
    pub fn diagnosis_of(
        &mut self,
        statement: Statement,
        inputs: &[(Symbol, Object)],
    ) -> Option<Diagnosis> {
        (self.advising == Advising::Repairs).then_some(())?;
        let (claim, extent) = (statement.claim.clone(), &self.extent);
        let conjecture = self.loader.conjecture(&claim).ok()?;
        let value = |name: &Symbol| inputs.iter().find(|it| it.0 == *name).map(|it| it.1.clone());
        let values = conjecture.variables.iter().map(value).collect::<Option<Vec<_>>>()?;
        let goal = Arc::new(
            Goal::new(conjecture, Bounds::none(values.len()), extent.seed).on(extent.backend),
        );
        let limits = self.advice_limits();
        let mut search =
            VariationSearch::new(&mut self.loader, &claim, &goal, limits, self.run.cores);
        let examples = examples([values].into_iter(), &search);
        Some(diagnose(&mut search, &mut self.specification, statement, examples, 0, false))
    }

    fn advice_limits(&self) -> Limits {
        let extent = &self.extent;
        // In an editor it holds nothing up, and should not vary with what else the machine does.
        let most = if self.run.focus.is_some() { Duration::MAX } else { ADVICE_TIME };
        let time = extent.time(Some(ADVICE_TIME)).map(|it| it.min(most));
        let units = extent.rlimit.map_or(u64::MAX, |it| it.saturating_mul(ADVICE_SEARCHES));
        Limits {
            units: Some(units.min(ADVICE_UNITS)),
            deadline: time.map(|time| Instant::now() + time),
            cancel: self.run.cancel.clone(),
        }
    }

    /// One that breaks a contract would fail for that reason, whatever is mended.
    fn failing_test(&mut self, searched: &Searched, claim: &Claim) -> Option<Object> {
        let (conjecture, first) =
            (&searched.goal.conjecture, searched.findings.counterexamples.first()?);
        let head =
            self.loader.test_macro(claim).filter(|_| conjecture.interpretations.is_empty())?;
        let form = failing_test(head, conjecture, &first.values);
        let test = claim.test_of(form.cdr().iter().cloned().collect());
        let breach = self.audit(1, |auditor| {
            test.sides.iter().find_map(|side| guard::in_run(auditor, side, &test))
        });
        breach.is_none().then_some(form)
    }
}

/// The counterexamples, and then samples of each outcome.
fn examples(found: impl Iterator<Item = Vec<Object>>, search: &VariationSearch) -> Vec<Example> {
    let found = found.map(|values| Example { values, refutes: true });
    found.chain(search.examples(search.original, POOL, POOL_UNITS)).collect()
}
