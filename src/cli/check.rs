//! `pythia check`.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use super::arguments::{Check, Format, is_named};
use super::drawing::Drawer;
use super::emit::Emitter;
use super::{Console, Fatal, Status, input, pictures};
use crate::budget::Limits;
use crate::explain::{Advice, advise};
use crate::lisp::{Diagnostic, Symbol, form_length};
use crate::load::{Claim, Loaded, Loader};
use crate::logic::Conjecture;
use crate::repair::Workshop;
use crate::report::html::Page;
use crate::report::{Heading, Report, Searched, Severity, Verdict, advice, json, printable, text};
use crate::search::{Goal, Options, search};

/// By default a file's conjectures share the first, and each gets at least the second.
const FILE_TIME: Duration = Duration::from_secs(5);
const LEAST_TIME: Duration = Duration::from_millis(200);

/// For all that follows a verdict. It stays under a second, with room to end its last search.
const ADVICE_TIME: Duration = Duration::from_millis(900);
const ADVICE_UNITS: u64 = 4_000_000;

pub fn run(arguments: &Check, console: &mut Console) -> Result<(), Fatal> {
    pictures::refuse_drawing_in_json(&arguments.output)?;
    let jobs = arguments.jobs.or_else(|| available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let Some(drawer) = Drawer::new(&arguments.drawing, console) else { return Ok(()) };
    let mut run = Run {
        arguments,
        drawer,
        console,
        jobs,
        emitter: Emitter::new(&arguments.output),
        page: Page::default(),
        unmatched: arguments.only.iter().collect(),
        variables: Vec::new(),
    };
    for (done, path) in (1..).zip(&arguments.files) {
        let checked = run.check_file(path);
        // After each file, since Ctrl-C ends the process at once while the next one loads.
        if let Some(path) = &arguments.report {
            let is_whole = checked.is_ok() && done == arguments.files.len();
            pictures::write_page(path, &run.page, is_whole, run.console)?;
        }
        checked?;
        if run.console.interrupt().is_raised() {
            return Ok(());
        }
    }
    if let Some(name) =
        run.drawer.stray_variable(&run.variables).filter(|_| !run.variables.is_empty())
    {
        return Err(Fatal::Usage(format!(
            "`--pred` names {name}, which no conjecture has as a variable"
        )));
    }
    match (run.unmatched.first(), arguments.extent.stray_variable(&run.variables)) {
        (Some(name), _) => Err(Fatal::Usage(format!("`--only {name}` matches no conjecture"))),
        (_, Some(name)) if !run.variables.is_empty() => Err(Fatal::Usage(format!(
            "`--scope` names {name}, which no conjecture has as a variable"
        ))),
        _ => Ok(()),
    }
}

struct Run<'a> {
    arguments: &'a Check,
    console: &'a mut Console,
    jobs: usize,
    drawer: Drawer,
    emitter: Emitter<'a>,
    page: Page,
    /// The `--only` names that have matched nothing yet.
    unmatched: Vec<&'a String>,
    /// Those of every conjecture searched so far.
    variables: Vec<Symbol>,
}

impl Run<'_> {
    fn check_file(&mut self, path: &Path) -> Result<(), Fatal> {
        let Some(mut loader) = input::loader(&self.arguments.loading, self.console) else {
            return Ok(());
        };
        let Some(Loaded { claims, syntax_errors, warnings, .. }) =
            input::load(&mut loader, path, self.console)
        else {
            return Ok(());
        };
        if claims.is_empty() {
            self.console.error(&format_args!("{} has no conjecture to check", path.display()));
        }
        let chosen = claims.iter().map(|claim| (claim, heading(claim, &loader)));
        let chosen: Vec<_> =
            chosen.filter(|(claim, heading)| self.is_chosen(claim, heading)).collect();
        let (mut time_left, count) = (FILE_TIME, chosen.len());
        let mut shown: Vec<Diagnostic> = [syntax_errors, warnings].concat();
        for (done, (claim, heading)) in chosen.into_iter().enumerate() {
            let share = (time_left / (count - done) as u32).max(LEAST_TIME);
            let result = loader.conjecture(claim).map(|found| self.search(found, &heading, share));
            match &result {
                Ok(searched) => time_left = time_left.saturating_sub(searched.time),
                Err(fault) if shown.contains(fault) => {}
                Err(fault) => {
                    self.console.diagnostic(fault, Severity::Error, &loader.world().sources);
                    shown.push(fault.clone());
                }
            }
            let mut report = Report { heading, result, advice: Advice::default() };
            self.show(&mut report, claim, &mut loader)?;
            if self.arguments.report.is_some() {
                self.page.add(&report, &loader.world().sources);
            }
            self.conclude(&report)?;
            if self.console.interrupt().is_raised() {
                return Ok(());
            }
        }
        if self.arguments.only.is_empty() {
            for fault in loader.faults_in_bodies() {
                if !shown.contains(&fault) {
                    self.console.diagnostic(&fault, Severity::Warning, &loader.world().sources);
                    shown.push(fault);
                }
            }
        }
        Ok(())
    }

    fn is_chosen(&mut self, claim: &Claim, heading: &Heading) -> bool {
        let matches = |wanted: &String| match wanted.parse() {
            Ok(line) => lines_of(heading).contains(&line),
            Err(_) => {
                heading.name.eq_ignore_ascii_case(wanted)
                    || claim.name.is_some_and(|name| is_named(name, wanted))
            }
        };
        self.unmatched.retain(|wanted| !matches(wanted));
        self.arguments.only.is_empty() || self.arguments.only.iter().any(matches)
    }

    fn search(&mut self, conjecture: Conjecture, heading: &Heading, share: Duration) -> Searched {
        let Check { extent, engine, count, .. } = self.arguments;
        self.variables.extend(&conjecture.variables);
        let (started, limits) = (Instant::now(), self.console.limits(extent, Some(share)));
        let bounds = extent.bounds(&conjecture.variables);
        let goal = Arc::new(Goal::new(conjecture, bounds, extent.seed).on(extent.solver));
        let count = if *count == 0 { usize::MAX } else { *count };
        let options = Options { engine: *engine, count, jobs: self.jobs, limits };
        if let Some(findings) = self.drawer.search(&goal, &options, self.console) {
            return Searched { goal, findings, time: started.elapsed() };
        }
        let progress = self.console.progress();
        let findings = search(&goal, &options, &mut |so_far| {
            progress.update(|| {
                let covered =
                    so_far.coverage.as_ref().map(|c| format!(", none {}", text::scope(&goal, c)));
                let (seconds, tested) = (started.elapsed().as_secs(), so_far.tally.tested);
                format!(
                    "{}: {seconds} s, {tested} tested{}",
                    heading.name,
                    covered.unwrap_or_default()
                )
            });
        });
        Searched { goal, findings, time: started.elapsed() }
    }

    /// Text shows the verdict before the advice is worked out; a JSON line waits for it.
    fn show(
        &mut self,
        report: &mut Report,
        claim: &Claim,
        loader: &mut Loader,
    ) -> Result<(), Fatal> {
        let Check { output, explain, no_repair, extent, .. } = self.arguments;
        if output.format == Format::Text {
            self.console.result(&text::report(report, &loader.world().sources, *explain))?;
        }
        if let Ok(searched) = &report.result {
            for found in &searched.findings.counterexamples {
                pictures::draw(output, &searched.goal.conjecture, &found.values, self.console)?;
            }
            let deadline = extent.time(Some(ADVICE_TIME)).map(|_| Instant::now() + ADVICE_TIME);
            let limits = Limits {
                units: Some(ADVICE_UNITS),
                deadline,
                cancel: self.console.interrupt().clone(),
            };
            let mut workshop = Workshop::new(loader, claim, &searched.goal, limits, self.jobs);
            report.advice = advise(&mut workshop, &searched.findings, !no_repair);
        }
        match output.format {
            Format::Text => advice::lines(report, *explain)
                .iter()
                .try_for_each(|line| self.console.result(&printable(line)))?,
            Format::Json => self.console.json(&json::report(report, &loader.world().sources))?,
        }
        Ok(())
    }

    /// Sets the exit status and writes the files that were asked for.
    fn conclude(&mut self, report: &Report) -> Result<(), Fatal> {
        let Ok(searched) = &report.result else {
            self.console.note_status(Status::Incomplete);
            return Ok(());
        };
        let Searched { goal, findings, .. } = searched;
        let asked_for_scope = goal.bounds.conses.iter().any(Option::is_some);
        self.console.note_status(match searched.verdict() {
            Verdict::False(_) => Status::Found,
            Verdict::Unknown(_) if self.arguments.strict => Status::Incomplete,
            Verdict::Unknown(_) if asked_for_scope => Status::Incomplete,
            _ if asked_for_scope && !findings.cover_bounds(goal) => Status::Incomplete,
            _ => Status::Clean,
        });
        self.emitter.model(&report.heading.name, goal, self.console)?;
        let mut found = findings.counterexamples.iter();
        found.try_for_each(|one| self.emitter.instance(&report.heading.name, goal, &one.values))
    }
}

fn heading(claim: &Claim, loader: &Loader) -> Heading {
    let location = loader.world().sources.locate(claim.place);
    let name = claim.name.map(|name| claim.package.printer().print(&name.into()));
    Heading {
        name: name.unwrap_or_else(|| format!("THM-{}", location.line)),
        location,
        formula: claim.form.clone(),
        event: claim.event.clone(),
    }
}

/// The lines that the conjecture's event spans.
fn lines_of(heading: &Heading) -> std::ops::RangeInclusive<usize> {
    let location = &heading.location;
    let length = form_length(&location.file.bytes[location.offset..]).unwrap_or(0);
    location.line..=location.file.line_of(location.offset + length)
}
