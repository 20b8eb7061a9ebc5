//! Searches one conjecture, and works out the advice on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::agenda::Task;
use super::file::FileRun;
use super::{Advising, Fatal};
use crate::audit::guard;
use crate::audit::witness::broken_constraint;
use crate::budget::Limits;
use crate::circuit::Backend;
use crate::eval::Stuck;
use crate::explain::{Advice, advise, failing_test};
use crate::lisp::Object;
use crate::load::Claim;
use crate::logic::Conjecture;
use crate::record::{CheckedConjecture, Heading, InputError, Outcome, Record};
use crate::repair::VariationSearch;
use crate::search::{Findings, Options, Searched, search_by};
use crate::source::Diagnostic;

/// For all that follows a verdict. It stays under a second, with room to end its last search.
const ADVICE_TIME: Duration = Duration::from_millis(900);
const ADVICE_UNITS: u64 = 4_000_000;

/// Advice takes many small searches, so it may have this many times the units of a conjecture.
const ADVICE_SEARCHES: u64 = 10;

/// A goal from a failed proof gets this fraction of its conjecture's budget.
const CHECKPOINT_PARTS: u32 = 4;

impl FileRun<'_, '_> {
    pub fn check_conjecture(&mut self, task: &Task, claim: &Claim) -> Result<(), Fatal> {
        let settings = self.run.settings;
        let heading = Heading {
            label: self.label(task),
            formula: claim.form.clone(),
            event: claim.event.clone(),
            is_named: claim.name.is_some(),
            needs_source: claim.name.is_none() && claim.package.is_acl2s(),
        };
        let (mut result, mut parts) = (self.decide(claim, &task.name)?, Vec::new());
        if let (true, Ok(whole)) = (settings.isolate, &mut result) {
            parts = self.isolate(whole, &task.name)?;
        }
        self.conjecture_time.spend(result.as_ref().map_or(Duration::ZERO, |it| it.time));
        let advice = Advice::default();
        let mut record = CheckedConjecture { heading, result, parts, advice, falls_short: false };
        record.falls_short = self.falls_short(&record);
        self.run.sink.verdict(&record, &self.loader.world().sources)?;
        let mut needs_audit = false;
        if let Ok(searched) = &record.result {
            let stuck = searched.findings.tally.stuck;
            needs_audit = claim.checks_contracts || matches!(stuck, Some(Stuck::Undefined(_)));
            self.met_long_run |= matches!(stuck, Some(Stuck::OutOfFuel(_)));
            record.advice = self.advice(searched, claim);
        }
        self.verdicts.push(record.outcome());
        self.emit(Record::Conjecture(record.into()))?;
        let is_audited = !(settings.has_checkpoints || settings.only_conjectures);
        if needs_audit && is_audited && !self.run.cancel.is_raised() {
            self.audit_claim(task, claim)?;
        }
        Ok(())
    }

    fn decide(&mut self, claim: &Claim, name: &str) -> Result<Result<Searched, Diagnostic>, Fatal> {
        let searched = match self.loader.conjecture(claim) {
            Ok(conjecture) => self.search(conjecture, name, self.limits())?,
            Err(fault) => return Ok(Err(fault)),
        };
        let (limits, is_refuted) = (self.limits(), !searched.findings.counterexamples.is_empty());
        let broken = || broken_constraint(&mut self.loader, &searched.goal.conjecture, &limits);
        Ok(is_refuted.then(broken).flatten().map_or(Ok(searched), Err))
    }

    /// A submission passes only if every claim of its course was really checked.
    fn falls_short(&self, record: &CheckedConjecture) -> bool {
        let is_marked = self.run.course.is_some();
        match record.outcome() {
            Outcome::Vacuous => is_marked,
            Outcome::Unknown => {
                is_marked
                    || self.run.settings.strict
                    || self.run.cancel.is_raised()
                    || record.result.as_ref().is_ok_and(Searched::misses_scope)
            }
            _ => false,
        }
    }

    fn is_at_checkpoint(&self) -> bool {
        self.run.settings.has_checkpoints && !self.verdicts.is_empty()
    }

    /// Those of a conjecture whose search starts now.
    pub fn limits(&self) -> Limits {
        let share = self.conjecture_time.share();
        let limits = self.run.settings.extent.limits(Some(share), &self.run.cancel);
        if self.is_at_checkpoint() { limits.part(0, CHECKPOINT_PARTS) } else { limits }
    }

    pub fn search(
        &mut self,
        conjecture: Conjecture,
        name: &str,
        limits: Limits,
    ) -> Result<Searched, Fatal> {
        let (run, started) = (&mut *self.run, Instant::now());
        let settings = run.settings;
        run.variables.extend(&conjecture.variables);
        let goal = Arc::new(settings.extent.goal(conjecture, settings.extent.seed));
        let count = settings.further_counterexamples.saturating_add(1);
        let options = Options { engine: settings.engine, count, jobs: run.cores, limits };
        if let Some((findings, fault)) = run.drawer.search(&goal, &options) {
            if let Some((fault, sources)) = fault {
                let error =
                    InputError { file: self.name.clone(), fault, outcome: Outcome::Refused };
                run.emit(Record::Error(error), &sources)?;
            }
            return Ok(Searched { goal, findings, time: started.elapsed() });
        }
        let progress = &mut |it: &Findings| run.sink.progress(name, &goal, it, started.elapsed());
        let findings = search_by(run.policy.as_mut(), &goal, &options, progress)
            .map_err(|cause| Fatal::Usage(format!("the policy failed on {name}: {cause}")))?;
        if let Some(tactic) = findings.failed {
            let cause =
                format!("{tactic:?} failed on {name}, which is a bug in Pythia; please report it");
            match goal.backend == Backend::CheckedVarisat {
                true => self.error(Diagnostic::new(cause, None), Outcome::Refused)?,
                false => self.warn(&Diagnostic::new(cause, None)),
            }
        }
        Ok(Searched { goal, findings, time: started.elapsed() })
    }

    fn advice(&mut self, searched: &Searched, claim: &Claim) -> Advice {
        let (settings, mut advice) = (self.run.settings, Advice::default());
        let is_refuted = !searched.findings.counterexamples.is_empty();
        if settings.advising != Advising::Nothing || !(is_refuted || settings.only_conjectures) {
            let time = settings.extent.time(Some(ADVICE_TIME)).map(|it| it.min(ADVICE_TIME));
            let units = settings.extent.rlimit.map(|it| it.saturating_mul(ADVICE_SEARCHES));
            let limits = Limits {
                units: Some(units.unwrap_or(u64::MAX).min(ADVICE_UNITS)),
                deadline: time.map(|time| Instant::now() + time),
                cancel: self.run.cancel.clone(),
            };
            let repairs = settings.advising == Advising::Repairs && !self.is_at_checkpoint();
            let mut variations = VariationSearch::new(
                &mut self.loader,
                claim,
                &searched.goal,
                limits,
                self.run.cores,
            );
            advice = advise(&mut variations, &searched.findings, repairs);
        }
        Advice { test: self.failing_test(searched, claim), ..advice }
    }

    /// One that breaks a contract would fail for that reason, whatever is mended.
    fn failing_test(&mut self, searched: &Searched, claim: &Claim) -> Option<Object> {
        let (conjecture, first) =
            (&searched.goal.conjecture, searched.findings.counterexamples.first()?);
        (claim.package.is_acl2s() && conjecture.interpretations.is_empty()).then_some(())?;
        let form = failing_test(conjecture, &first.values);
        let test = claim.test_of(form.cdr().iter().cloned().collect());
        let breach = self.audit(1, |auditor| {
            test.sides.iter().find_map(|side| guard::in_run(auditor, side, &test))
        });
        breach.is_none().then_some(form)
    }
}
