//! Searches one conjecture, and reports its verdict with advice.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::agenda::Task;
use super::file::FileRun;
use crate::audit::guard;
use crate::audit::witness::broken_constraint;
use crate::budget::Limits;
use crate::cli::arguments::{Check, Format};
use crate::cli::{Fatal, Status, pictures};
use crate::eval::Stuck;
use crate::explain::{Advice, advise, failing_test};
use crate::lisp::Object;
use crate::load::Claim;
use crate::logic::Conjecture;
use crate::repair::Workshop;
use crate::report::summary::Outcome;
use crate::report::{
    Heading, Report, Searched, Severity, Verdict, advice, json, printable, scope, text,
};
use crate::search::{Findings, Goal, Options, search_by};

/// For all that follows a verdict. It stays under a second, with room to end its last search.
const ADVICE_TIME: Duration = Duration::from_millis(900);
const ADVICE_UNITS: u64 = 4_000_000;

/// A goal from a failed proof gets this fraction of its conjecture's budget.
const CHECKPOINT_PARTS: u32 = 4;

impl FileRun<'_, '_> {
    pub fn check_conjecture(&mut self, task: &Task, claim: &Claim) -> Result<(), Fatal> {
        let heading = Heading {
            label: self.label(task),
            formula: claim.form.clone(),
            event: claim.event.clone(),
            needs_source: claim.name.is_none() && claim.package.is_acl2s(),
        };
        let (mut result, mut parts) = match self.loader.conjecture(claim) {
            Ok(found) => (Ok(self.search(found, &task.name, self.limits())?), Vec::new()),
            Err(fault) => (Err(fault), Vec::new()),
        };
        if let Ok(Searched { goal, findings, .. }) = &result
            && !findings.counterexamples.is_empty()
            && let limits = self.limits()
            && let Some(fault) = broken_constraint(&mut self.loader, &goal.conjecture, &limits)
        {
            result = Err(fault);
        }
        if self.run.arguments.isolate
            && let Ok(whole) = &mut result
        {
            parts = self.isolate(whole, &task.name)?;
        }
        self.conjecture_time.spend(result.as_ref().map_or(Duration::ZERO, |it| it.time));
        if let (Err(fault), None) = (&result, &self.run.arguments.answer) {
            self.show_once(fault, Severity::Error);
        }
        let mut report = Report { heading, result, parts, advice: Advice::default() };
        self.show(&mut report, claim)?;
        if self.run.arguments.report.is_some() {
            self.run.page.add(&report, &self.loader.world().sources);
        }
        self.counts.add(Outcome::of(&report));
        self.conclude(&report)?;
        if self.run.arguments.answer.is_some() {
            self.run.answer.add(&report, &self.loader.world().sources, self.run.arguments.explain);
            return Ok(());
        }
        let met_no_value =
            |it: &Searched| matches!(it.findings.tally.stuck, Some(Stuck::Undefined(_)));
        if report.result.as_ref().is_ok_and(|it| claim.checks_contracts || met_no_value(it)) {
            self.audit_claim(task, claim)?;
        }
        Ok(())
    }

    /// Those of a conjecture whose search starts now.
    pub fn limits(&self) -> Limits {
        let share = self.conjecture_time.share();
        let limits = self.run.console.limits(&self.run.arguments.extent, Some(share));
        if self.run.answer.has_conjecture() { limits.part(0, CHECKPOINT_PARTS) } else { limits }
    }

    pub fn search(
        &mut self,
        conjecture: Conjecture,
        name: &str,
        limits: Limits,
    ) -> Result<Searched, Fatal> {
        let (run, started) = (&mut *self.run, Instant::now());
        let Check { extent, engine, count, .. } = run.arguments;
        run.variables.extend(&conjecture.variables);
        let bounds = extent.bounds(&conjecture.variables);
        let goal = Arc::new(Goal::new(conjecture, bounds, extent.seed).on(extent.backend()));
        let count = if *count == 0 { usize::MAX } else { *count };
        let options = Options { engine: *engine, count, jobs: run.jobs, limits };
        if let Some(findings) = run.drawer.search(&goal, &options, run.console) {
            return Ok(Searched { goal, findings, time: started.elapsed() });
        }
        let progress = run.console.progress();
        let progress = &mut |so_far: &Findings| {
            progress.update(|| {
                let covered =
                    so_far.coverage.as_ref().map(|c| format!(", none {}", scope::words(&goal, c)));
                let (seconds, tested) = (started.elapsed().as_secs(), so_far.tally.tested);
                format!("{name}: {seconds} s, {tested} tested{}", covered.unwrap_or_default())
            });
        };
        let findings = search_by(run.policy.as_mut(), &goal, &options, progress)
            .map_err(|cause| Fatal::Usage(format!("the policy failed on {name}: {cause}")))?;
        if let Some(tactic) = findings.failed {
            let tactic = tactic.name();
            let fault =
                format!("{tactic} failed on {name}, which is a bug in Pythia; please report it");
            match extent.check_proofs {
                true => run.console.error(&fault),
                false => run.console.remark(&format_args!("warning: {}", printable(&fault))),
            }
        }
        Ok(Searched { goal, findings, time: started.elapsed() })
    }

    /// Text shows the verdict before the advice is worked out; a JSON line waits for it.
    fn show(&mut self, report: &mut Report, claim: &Claim) -> Result<(), Fatal> {
        let Check { output, explain, no_repair, extent, answer, .. } = self.run.arguments;
        let is_text = output.format == Format::Text && answer.is_none();
        let repairs = !no_repair && !self.run.answer.has_conjecture();
        let (console, world) = (&*self.run.console, self.loader.world().clone());
        if is_text {
            console.result(&text::report(report, &world.sources, *explain))?;
        }
        if let Ok(searched) = &report.result {
            for found in &searched.findings.counterexamples {
                pictures::draw(output, &searched.goal.conjecture, &found.values, console)?;
            }
            let deadline = extent.time(Some(ADVICE_TIME)).map(|_| Instant::now() + ADVICE_TIME);
            let limits =
                Limits { units: Some(ADVICE_UNITS), deadline, cancel: console.interrupt().clone() };
            let mut workshop =
                Workshop::new(&mut self.loader, claim, &searched.goal, limits, self.run.jobs);
            // Of the advice on a counterexample, a JSON line holds only the repairs.
            let is_read =
                repairs || output.format == Format::Text || self.run.arguments.report.is_some();
            if is_read || searched.findings.counterexamples.is_empty() {
                report.advice = advise(&mut workshop, &searched.findings, repairs);
            }
            report.advice.test = self.failing_test(searched, claim);
        }
        if is_text {
            let lines = advice::lines(report, *explain);
            lines.iter().try_for_each(|line| self.run.console.result(&printable(line)))?;
        }
        self.run.publish(|| json::report(report, &world.sources))
    }

    /// One that breaks a contract would fail for that reason, whatever is mended.
    fn failing_test(
        &mut self,
        Searched { goal, findings, .. }: &Searched,
        claim: &Claim,
    ) -> Option<Object> {
        let first = findings.counterexamples.first()?;
        (claim.package.is_acl2s() && goal.conjecture.interpretations.is_empty()).then_some(())?;
        let form = failing_test(&goal.conjecture, &first.values);
        let test = claim.test_of(form.cdr().iter().cloned().collect());
        let breach = self.audit(1, |auditor| {
            test.sides.iter().find_map(|side| guard::in_run(auditor, side, &test))
        });
        breach.is_none().then_some(form)
    }

    /// Sets the exit status and writes the files that were asked for.
    fn conclude(&mut self, report: &Report) -> Result<(), Fatal> {
        let run = &mut *self.run;
        let Ok(searched) = &report.result else {
            run.console.note_status(Status::Incomplete);
            return Ok(());
        };
        let Searched { goal, findings, .. } = searched;
        let asked_for_scope = goal.bounds.conses.iter().any(Option::is_some);
        run.console.note_status(match searched.verdict() {
            Verdict::False(_) => Status::Found,
            Verdict::Unknown(_) if run.arguments.strict || asked_for_scope => Status::Incomplete,
            _ if asked_for_scope && !findings.cover_bounds(goal) => Status::Incomplete,
            _ => Status::Clean,
        });
        let name = &report.heading.label.name;
        run.emitter.model(name, goal, run.console)?;
        findings
            .counterexamples
            .iter()
            .try_for_each(|it| run.emitter.instance(name, goal, &it.values))
    }
}
