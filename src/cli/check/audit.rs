//! Audits functions and properties, runs tests, and reports what that finds.

use std::time::Instant;

use super::agenda::Task;
use super::file::FileRun;
use crate::audit::{Auditor, Finding, guard, termination, test};
use crate::budget::Meter;
use crate::cli::arguments::{Check, Format};
use crate::cli::{Fatal, Status};
use crate::lisp::Symbol;
use crate::load::{Claim, OwnFunction, Test};
use crate::report::summary::Outcome;
use crate::report::{Audited, Label, Severity, Voice};
use crate::source::Diagnostic;

/// Contracts are audited unasked, and mostly hold, so each gets this fraction of a conjecture's budget.
const CONTRACT_PARTS: u32 = 4;

impl FileRun<'_, '_> {
    /// Those of a file's functions that the flags or their contracts ask an audit of.
    pub fn audited<'f>(&mut self, all: &'f [OwnFunction]) -> Vec<&'f OwnFunction> {
        let is_guarded = |it: &&OwnFunction| {
            self.run.arguments.guards && guard::is_audited(it, all, &self.loader)
        };
        self.guarded = all.iter().filter(is_guarded).map(|it| (it.name, it.place)).collect();
        all.iter().filter(|it| self.run.arguments.termination || self.has_guard_audit(it)).collect()
    }

    fn has_guard_audit(&self, function: &OwnFunction) -> bool {
        function.has_contract() || self.guarded.contains(&(function.name, function.place))
    }

    pub fn audit_function(&mut self, task: &Task, function: &OwnFunction) -> Result<(), Fatal> {
        let Check { guards, termination, .. } = *self.run.arguments;
        let (started, mut findings) = (Instant::now(), Vec::new());
        let parts = if guards { 1 } else { CONTRACT_PARTS };
        let mut is_examined = self.loader.is_auditable(function);
        if termination && is_examined.is_ok() {
            let fault = self.audit(1, |auditor| termination::of_function(auditor, function));
            findings.extend(fault.map(Finding::Termination));
        }
        if self.has_guard_audit(function) {
            let kind = if function.has_contract() { Finding::Contract } else { Finding::Guard };
            let faults = self.audit(parts, |auditor| guard::of_function(auditor, function));
            is_examined = is_examined.map(|it| it && faults.is_some());
            findings.extend(faults.into_iter().flatten().map(kind));
        }
        self.audit_time.spend(started.elapsed() * if termination { 1 } else { parts });
        match is_examined {
            Ok(true) if findings.is_empty() => self.counts.add(Outcome::SoundFunction),
            Ok(_) => {}
            Err(fault) => self.report_unsupported(task, &fault)?,
        }
        findings.into_iter().try_for_each(|finding| self.report(task, finding))
    }

    pub fn audit_claim(&mut self, task: &Task, claim: &Claim) -> Result<(), Fatal> {
        let started = Instant::now();
        let fault = self.audit(CONTRACT_PARTS, |auditor| guard::of_claim(auditor, claim));
        if claim.checks_contracts {
            self.audit_time.spend(started.elapsed() * CONTRACT_PARTS);
        }
        fault.map_or(Ok(()), |fault| self.report(task, Finding::Contract(fault)))
    }

    pub fn run_test(&mut self, task: &Task, test: &Test) -> Result<(), Fatal> {
        if let Some(fault) = &test.fault {
            return self.report_unsupported(task, fault);
        }
        match self.audit(1, |auditor| test::run(auditor, test)) {
            Ok(None) => self.counts.add(Outcome::PassedTest),
            Ok(Some(fault)) => self.report(task, Finding::Check(fault))?,
            Err(fault) => self.report_unsupported(task, &fault)?,
        }
        Ok(())
    }

    fn report_unsupported(&mut self, task: &Task, fault: &Diagnostic) -> Result<(), Fatal> {
        self.counts.add(Outcome::Unsupported);
        self.run.console.note_status(Status::Incomplete);
        self.show_once(fault, Severity::Error);
        if self.run.arguments.output.format == Format::Text {
            let sources = &self.loader.world().sources;
            self.run.console.result(&self.label(task).unsupported(fault, sources))?;
        }
        Ok(())
    }

    /// Does `work` on one of `parts` parts of a conjecture's budget.
    pub fn audit<T>(&mut self, parts: u32, work: impl FnOnce(&mut Auditor) -> T) -> T {
        let Check { extent, engine, .. } = self.run.arguments;
        let limits = self.run.console.limits(extent, Some(self.audit_time.share())).part(0, parts);
        work(&mut Auditor {
            loader: &mut self.loader,
            meter: Meter::new(limits.clone()),
            limits,
            engine: *engine,
            backend: extent.backend(),
            seed: extent.seed,
            jobs: self.run.jobs,
            bounds: &|variables: &[Symbol]| extent.bounds(variables),
        })
    }

    fn report(&mut self, task: &Task, finding: Finding) -> Result<(), Fatal> {
        let voice = Voice { world: self.loader.world().clone(), package: task.package.clone() };
        let audited = Audited { label: self.label(task), voice, finding };
        self.counts.add(Outcome::of_finding(audited.kind()));
        let run = &mut *self.run;
        run.console.note_status(Status::Found);
        if run.arguments.report.is_some() {
            run.page.add_finding(&audited);
        }
        if run.arguments.output.format == Format::Text {
            run.console.result(&audited.lines().join("\n"))?;
        }
        run.publish(|| audited.json())
    }

    pub fn label(&self, task: &Task) -> Label {
        let Task { name, location, .. } = task;
        Label {
            name: name.clone(),
            location: location.clone(),
            repeat: task.repeat,
            submission: self.submission.clone(),
        }
    }
}
