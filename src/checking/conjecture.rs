//! Searches one conjecture.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Fatal;
use super::agenda::Task;
use super::file::FileRun;
use super::settings::is_named;
use crate::audit::witness::broken_constraint;
use crate::budget::Limits;
use crate::circuit::Backend;
use crate::eval::Stuck;
use crate::interpret::{self, Searcher};
use crate::load::{Claim, Loader};
use crate::logic::Conjecture;
use crate::record::{Advice, CheckedConjecture, Heading, InputError, Outcome, Record};
use crate::search::{Findings, Goal, Options, Searched, search_by};
use crate::source::Diagnostic;

/// A goal from a failed proof gets this fraction of its conjecture's budget.
const CHECKPOINT_PARTS: u32 = 4;

/// Later counterexamples are shown as plain values.
const MAX_SPELLED: usize = 10;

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
        let stray = match &mut result {
            Ok(searched) => self.prefer_generated(searched, claim, &task.name)?,
            Err(_) => None,
        };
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
            record.advice = self.advice(searched, &task.name, claim, stray);
        }
        self.loader.adopt(None);
        self.verdicts.push(record.outcome());
        self.emit(Record::Conjecture(record.into()))?;
        let is_audited = !(settings.has_checkpoints || settings.only_conjectures);
        if needs_audit && is_audited && !self.run.cancel.is_raised() {
            self.audit_claim(task, claim)?;
        }
        Ok(())
    }

    fn decide(&mut self, claim: &Claim, name: &str) -> Result<Result<Searched, Diagnostic>, Fatal> {
        let read = self.loader.theory(claim);
        let (conjecture, theory) = match read.and_then(|it| Ok((self.hinted(it.0, claim)?, it.1))) {
            Ok(read) => read,
            Err(fault) => return Ok(Err(fault)),
        };
        let plain = conjecture.clone();
        let mut searched = match conjecture.interpretations.is_empty() {
            true => self.search(conjecture, name, self.limits())?,
            false => {
                let options = self.options(self.limits());
                let searcher = &mut ClaimSearcher { file: self, claim, name };
                interpret::search(searcher, claim, (conjecture, &theory), &options)?
            }
        };
        for found in searched.findings.counterexamples.iter_mut().take(MAX_SPELLED) {
            found.forms.extend(self.loader.spellings(
                &searched.goal.conjecture,
                claim,
                &found.values,
            ));
        }
        let (limits, is_refuted) = (self.limits(), !searched.findings.counterexamples.is_empty());
        let broken = || self.loader.keeping_model(|it| broken_constraint(it, &plain, &limits));
        Ok(is_refuted.then(broken).flatten().map_or(Ok(searched), Err))
    }

    fn hinted(&mut self, conjecture: Conjecture, claim: &Claim) -> Result<Conjecture, Diagnostic> {
        let variable =
            |name: &str| conjecture.variables.iter().copied().find(|it| is_named(*it, name));
        let drawn = self
            .run
            .settings
            .with
            .iter()
            .filter_map(|(name, term)| Some((variable(name)?, &term[..])));
        let drawn: Vec<_> = drawn.collect();
        self.run.variables.extend(&conjecture.variables);
        self.loader.hinted(conjecture, claim, &self.seeds, &drawn)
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

    pub fn is_at_checkpoint(&self) -> bool {
        self.run.settings.has_checkpoints && !self.verdicts.is_empty()
    }

    /// Those of a conjecture whose search starts now.
    pub fn limits(&self) -> Limits {
        let share = self.conjecture_time.share();
        let limits = self.extent.limits(Some(share), &self.run.cancel);
        if self.is_at_checkpoint() { limits.part(0, CHECKPOINT_PARTS) } else { limits }
    }

    pub fn search(
        &mut self,
        conjecture: Conjecture,
        name: &str,
        limits: Limits,
    ) -> Result<Searched, Fatal> {
        let (extent, started) = (&self.extent, Instant::now());
        let goal = Arc::new(extent.goal(conjecture, extent.seed));
        let findings = self.search_goal(&goal, name, &self.options(limits))?;
        Ok(Searched { goal, findings, time: started.elapsed() })
    }

    fn options(&self, limits: Limits) -> Options {
        let settings = self.run.settings;
        let count = settings.further_counterexamples.saturating_add(1);
        Options { engine: settings.engine, count, jobs: self.run.cores, limits }
    }

    fn search_goal(
        &mut self,
        goal: &Arc<Goal>,
        name: &str,
        options: &Options,
    ) -> Result<Findings, Fatal> {
        let (run, started) = (&mut *self.run, Instant::now());
        if let Some((findings, fault)) = run.drawer.search(goal, options) {
            if let Some((fault, sources)) = fault {
                let error =
                    InputError { file: self.name.clone(), fault, outcome: Outcome::Refused };
                run.emit(Record::Error(error), &sources)?;
            }
            return Ok(findings);
        }
        let progress = &mut |it: &Findings| run.sink.progress(name, goal, it, started.elapsed());
        let mut anew = || search_by(run.policy.as_mut(), goal, options, progress);
        let findings = match &mut run.cache {
            Some(cache) => cache.searches.search(goal, options, anew),
            None => anew(),
        };
        let findings = findings
            .map_err(|cause| Fatal::Usage(format!("the policy failed on {name}: {cause}")))?;
        if let Some(tactic) = findings.failed {
            let cause =
                format!("{tactic:?} failed on {name}, which is a bug in Pythia; please report it");
            match goal.backend == Backend::CheckedVarisat {
                true => self.error(Diagnostic::new(cause, None), Outcome::Refused)?,
                false => self.warn(&Diagnostic::new(cause, None)),
            }
        }
        Ok(findings)
    }
}

struct ClaimSearcher<'f, 'r, 'a> {
    file: &'f mut FileRun<'r, 'a>,
    claim: &'f Claim,
    name: &'f str,
}

impl Searcher for ClaimSearcher<'_, '_, '_> {
    type Error = Fatal;

    fn loader(&mut self) -> &mut Loader {
        &mut self.file.loader
    }

    /// Any fault in the hints has shown under the stand-ins.
    fn hinted(&mut self, conjecture: Conjecture) -> Conjecture {
        self.file.hinted(conjecture.clone(), self.claim).unwrap_or(conjecture)
    }

    fn goal(&self, conjecture: Conjecture) -> Goal {
        let extent = &self.file.extent;
        extent.goal(conjecture, extent.seed)
    }

    fn search(&mut self, goal: &Arc<Goal>, options: &Options) -> Result<Findings, Fatal> {
        self.file.search_goal(goal, self.name, options)
    }
}
