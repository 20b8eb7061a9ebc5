//! Checks one file: loads it, and works through its conjectures, functions and tests.

use std::path::PathBuf;

use super::Run;
use super::agenda::{self, Allowance, Subject, Task};
use super::paths::File;
use crate::cli::arguments::Format;
use crate::cli::{Fatal, input};
use crate::lisp::Symbol;
use crate::load::{Loaded, Loader};
use crate::report::summary::{Counts, Outcome};
use crate::report::{Severity, printable};
use crate::source::{Diagnostic, Place};

pub struct FileRun<'r, 'a> {
    pub run: &'r mut Run<'a>,
    pub loader: Loader,
    /// The file's name, if the conjectures and tests come from another one.
    pub submission: Option<String>,
    pub conjecture_time: Allowance,
    pub audit_time: Allowance,
    pub counts: Counts,
    /// The functions that `--guards` covers.
    pub guarded: Vec<(Symbol, Place)>,
    /// The faults that have been reported, since many tasks may meet the same.
    shown: Vec<Diagnostic>,
}

/// `position` is the file's among those of the run.
pub fn check(run: &mut Run, file: &File, position: usize) -> Result<(), Fatal> {
    let name = file.path.to_string_lossy();
    let Some((loader, own, course)) = load(run, file) else {
        run.summary.of(&name).add(Outcome::Unreadable);
        run.note_error(&name, 1, "the file cannot be read");
        return Ok(());
    };
    run.sources.extend(loader.world().sources.names().map(PathBuf::from).filter(|it| it.is_file()));
    let faults = [&own].into_iter().chain(&course);
    let mut this = FileRun {
        run,
        loader,
        submission: course.as_ref().map(|_| name.to_string()),
        conjecture_time: Allowance::new(0),
        audit_time: Allowance::new(0),
        guarded: Vec::new(),
        counts: Counts::default(),
        shown: faults.flat_map(|it| it.syntax_errors.iter().chain(&it.warnings)).cloned().collect(),
    };
    for fault in &own.syntax_errors {
        this.counts.add(Outcome::SyntaxError);
        let line = fault.place.map_or(1, |place| this.loader.world().sources.locate(place).line);
        this.run.note_error(&name, line, &fault.message);
    }
    let functions = this.audited(&own.functions);
    let mut tasks =
        agenda::tasks(course.as_ref().unwrap_or(&own), functions, &this.loader.world().sources);
    // A folder may well hold files of definitions alone.
    if tasks.is_empty() && !file.is_in_folder {
        let empty = this.run.arguments.against.as_ref().unwrap_or(&file.path);
        this.run.console.error(&format_args!("{} has no conjecture to check", empty.display()));
    }
    tasks.retain(|task| this.run.selection.picks(task));
    if let Some(shard) = this.run.arguments.shard {
        let numbered = tasks.into_iter().enumerate();
        tasks = numbered.filter(|(at, _)| shard.holds(position, *at)).map(|(_, it)| it).collect();
    }
    let claims = tasks.iter().filter(|task| matches!(task.subject, Subject::Claim(_)));
    this.run.emitter.check(claims.map(|task| &*task.name))?;
    let done = this.work_through(&tasks).and_then(|()| this.close(&name));
    this.run.summary.of(&name).absorb(&this.counts);
    done
}

/// The file, and after it the one of `--against`.
fn load(run: &mut Run, file: &File) -> Option<(Loader, Loaded, Option<Loaded>)> {
    if run.arguments.through.acl2 {
        let (loader, own) = input::load_through_acl2(run.arguments, &file.path, run.console)?;
        return Some((loader, own, None));
    }
    let mut loader = input::loader(&run.arguments.loading, run.console)?;
    // A submission that is broken or barely begun does not show its dialect.
    run.course.iter().for_each(|(_, text)| loader.enter_dialect_of(text));
    let own = input::load(&mut loader, &file.path, run.console)?;
    let course = run.course.as_ref().map(|(name, text)| loader.load_course(name, text.clone()));
    course.iter().for_each(|course| input::report_faults(course, &loader, run.console));
    Some((loader, own, course))
}

impl FileRun<'_, '_> {
    fn work_through(&mut self, tasks: &[Task]) -> Result<(), Fatal> {
        let count = |is: &dyn Fn(Subject) -> bool| tasks.iter().filter(|it| is(it.subject)).count();
        self.conjecture_time = Allowance::new(count(&|it| matches!(it, Subject::Claim(_))));
        self.audit_time = Allowance::new(count(&|it| match it {
            Subject::Claim(claim) => claim.checks_contracts,
            other => matches!(other, Subject::Function(_)),
        }));
        for task in tasks {
            match task.subject {
                Subject::Claim(claim) => self.check_conjecture(task, claim)?,
                Subject::Function(function) => self.audit_function(task, function)?,
                Subject::Test(test) => self.run_test(task, test)?,
            }
            if self.run.console.interrupt().is_raised() || self.run.answer.is_refuted() {
                return Ok(());
            }
        }
        if self.run.arguments.only.is_empty() {
            for fault in self.loader.faults_in_bodies() {
                self.show_once(&fault, Severity::Warning);
            }
        }
        Ok(())
    }

    /// Tests that pass and functions without a fault print nothing of their own.
    fn close(&self, name: &str) -> Result<(), Fatal> {
        if self.run.arguments.output.format == Format::Text
            && let Some(words) = self.counts.quiet_successes()
        {
            self.run.console.result(&printable(&format!("{name}: {words}.")))?;
        }
        Ok(())
    }

    pub fn show_once(&mut self, fault: &Diagnostic, severity: Severity) {
        if !self.shown.contains(fault) {
            self.run.console.diagnostic(fault, severity, &self.loader.world().sources);
            self.shown.push(fault.clone());
        }
    }
}
