//! Audits functions and properties, and runs tests.

use std::time::Instant;

use super::Fatal;
use super::agenda::{Task, Work};
use super::file::FileRun;
use crate::audit::termination::Cause;
use crate::audit::{Auditor, guard, termination, test};
use crate::budget::{Limits, Meter};
use crate::lisp::Symbol;
use crate::load::{Claim, Demand, OwnFunction, Test};
use crate::record::{Examination, Examined, Finding, Record, Subject};

/// Contracts are audited unasked, and mostly hold, so each gets this fraction of a conjecture's budget.
const CONTRACT_PARTS: u32 = 4;

impl FileRun<'_, '_> {
    /// Those of a file's functions that the settings or their contracts ask an audit of.
    pub fn audited<'f>(&mut self, all: &'f [OwnFunction]) -> Vec<&'f OwnFunction> {
        let settings = self.run.settings;
        let is_guarded =
            |it: &&OwnFunction| settings.guards && guard::is_audited(it, all, &self.loader);
        self.guarded = all.iter().filter(is_guarded).map(|it| (it.name, it.place)).collect();
        let may_loop = settings.termination || settings.against.is_some();
        all.iter().filter(|it| may_loop || self.has_guard_audit(it)).collect()
    }

    fn has_guard_audit(&self, function: &OwnFunction) -> bool {
        function.has_contract() || self.guarded.contains(&(function.name, function.place))
    }

    pub fn audit_function(&mut self, task: &Task, function: &OwnFunction) -> Result<(), Fatal> {
        let (settings, started, mut findings) = (self.run.settings, Instant::now(), Vec::new());
        let parts = if settings.guards { 1 } else { CONTRACT_PARTS };
        // A submission is told why a run of it was cut off, if a loop can be shown.
        let seeks_loops = settings.against.is_some() && self.met_long_run;
        if !(settings.termination || seeks_loops || self.has_guard_audit(function)) {
            return Ok(());
        }
        let mut is_examined = self.loader.is_auditable(function);
        if (settings.termination || seeks_loops) && is_examined.is_ok() {
            let fault = self.audit(1, |auditor| termination::of_function(auditor, function));
            let fault =
                fault.filter(|it| settings.termination || matches!(it.cause, Cause::Loop(_)));
            findings.extend(fault.map(Finding::Termination));
        }
        if self.has_guard_audit(function) {
            let kind = if function.has_contract() { Finding::Contract } else { Finding::Guard };
            let faults = self.audit(parts, |auditor| guard::of_function(auditor, function));
            is_examined = is_examined.map(|it| it && faults.is_some());
            findings.extend(faults.into_iter().flatten().map(kind));
        }
        self.audit_time.spend(started.elapsed() * if settings.termination { 1 } else { parts });
        let otherwise = findings.is_empty().then(|| match is_examined {
            Ok(true) => self.without_fault(),
            Ok(false) => Examination::PassedOver,
            Err(_) if !settings.termination && !self.has_guard_audit(function) => {
                Examination::PassedOver
            }
            Err(fault) => Examination::Unsupported(fault),
        });
        let mut results = findings.into_iter().map(Examination::Failed).chain(otherwise);
        results.try_for_each(|result| self.conclude(task, Subject::Function, result))
    }

    pub fn audit_claim(&mut self, task: &Task, claim: &Claim) -> Result<(), Fatal> {
        let started = Instant::now();
        let fault = self.audit(CONTRACT_PARTS, |auditor| guard::of_claim(auditor, claim));
        if claim.checks_contracts {
            self.audit_time.spend(started.elapsed() * CONTRACT_PARTS);
        }
        let failed = fault.map(|fault| Examination::Failed(Finding::Contract(fault)));
        self.conclude(task, Subject::Property, failed.unwrap_or_else(|| self.without_fault()))
    }

    /// A test gets no share of the file's time, lest its outcome depend on the machine by default.
    pub fn run_test(&mut self, task: &Task, test: &Test) -> Result<(), Fatal> {
        let limits = self.extent.limits(None, &self.run.cancel);
        let ran = match &test.fault {
            Some(fault) => Err(test::Failure::Unsupported(fault.clone())),
            None => self.audit_within(limits, |auditor| test::run(auditor, test)),
        };
        self.met_long_run |= ran.is_err();
        let result = match ran {
            Ok(None) => self.without_fault(),
            Ok(Some(fault)) => Examination::Failed(Finding::Check(fault)),
            Err(test::Failure::Stopped(stop)) => Examination::Stopped(stop),
            Err(test::Failure::Unsupported(fault)) => Examination::Unsupported(fault),
        };
        self.conclude(task, Subject::Test, result)
    }

    /// Work that was cancelled may not have come as far as a fault.
    fn without_fault(&self) -> Examination {
        self.run.cancel.reason().map_or(Examination::Passed, Examination::Stopped)
    }

    /// Does `work` on one of `parts` parts of a conjecture's budget.
    pub fn audit<T>(&mut self, parts: u32, work: impl FnOnce(&mut Auditor) -> T) -> T {
        let limits = self.extent.limits(Some(self.audit_time.share()), &self.run.cancel);
        self.audit_within(limits.part(0, parts), work)
    }

    fn audit_within<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Auditor) -> T) -> T {
        let extent = &self.extent;
        work(&mut Auditor {
            loader: &mut self.loader,
            meter: Meter::new(limits.clone()),
            limits,
            engine: self.run.settings.engine,
            backend: extent.backend,
            seed: extent.seed,
            jobs: self.run.cores,
            bounds: &|variables: &[Symbol]| extent.bounds(variables),
            cache: self.run.cache.as_mut().map(|it| &mut it.searches),
        })
    }

    fn conclude(
        &mut self,
        task: &Task,
        subject: Subject,
        result: Examination,
    ) -> Result<(), Fatal> {
        let (world, package) = (self.loader.world().clone(), task.package.clone());
        let failure = match (&result, task.work) {
            (Examination::Failed(Finding::Check(test::Fault::Values(_))), _) => {
                task.statement().map(|it| (it, Vec::new()))
            }
            (Examination::Failed(Finding::Contract(fault)), Work::Function(_))
                if fault.site.demand == Demand::Output =>
            {
                task.statement().map(|it| (it, fault.inputs.clone()))
            }
            _ => None,
        };
        let diagnosis =
            failure.and_then(|(statement, inputs)| self.diagnosis_of(statement, &inputs));
        let examined =
            Examined { label: self.label(task), subject, world, package, result, diagnosis };
        self.emit(Record::Examined(examined.into()))
    }
}
