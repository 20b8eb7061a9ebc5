//! `pythia check`.

pub mod agenda;
mod audit;
mod conjecture;
mod file;
mod isolate;
mod paths;
mod shard;
mod watch;

pub use shard::Shard;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread::available_parallelism;

use serde_json::Value;

use super::arguments::{Check, Format};
use super::drawing::Drawer;
use super::emit::Emitter;
use super::output::{self, Kind};
use super::{Console, Fatal, pictures, policy};
use crate::lisp::Symbol;
use crate::report::answer::Answer;
use crate::report::html::Page;
use crate::report::junit;
use crate::report::ledger::{Entry, Ledger};
use crate::report::summary::Summary;
use crate::search::Policy;
use agenda::Selection;

pub fn run(arguments: &Check, console: &mut Console) -> Result<(), Fatal> {
    pictures::refuse_drawing_in_json(&arguments.output)?;
    match arguments.watch {
        true => watch::run(arguments, console),
        false => run_once(arguments, console, &mut BTreeSet::new()),
    }
}

/// What lasts from one file to the next.
struct Run<'a> {
    arguments: &'a Check,
    console: &'a mut Console,
    jobs: usize,
    /// The name and text of the file of `--against`.
    course: Option<(String, Vec<u8>)>,
    drawer: Drawer,
    policy: Box<dyn Policy>,
    emitter: Emitter<'a>,
    page: Page,
    summary: Summary,
    /// Kept only for `--junit`.
    ledger: Ledger,
    /// Kept only for `--answer`.
    answer: Answer,
    selection: Selection<'a>,
    /// Those of every conjecture searched so far.
    variables: Vec<Symbol>,
    /// Every file that was read.
    sources: &'a mut BTreeSet<PathBuf>,
}

fn run_once(
    arguments: &Check,
    console: &mut Console,
    sources: &mut BTreeSet<PathBuf>,
) -> Result<(), Fatal> {
    let jobs = arguments.jobs.or_else(|| available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let Some(drawer) = Drawer::new(&arguments.drawing, console) else { return Ok(()) };
    let read = |path: &PathBuf| {
        let unreadable = |cause| Fatal::Usage(format!("cannot read {}: {cause}", path.display()));
        Ok::<_, Fatal>((
            path.to_string_lossy().into_owned(),
            crate::source::files::read(path).map_err(unreadable)?,
        ))
    };
    let course = arguments.against.as_ref().map(read).transpose()?;
    let (files, faults) = paths::expand(arguments);
    faults.iter().for_each(|fault| console.error(fault));
    check_outputs(arguments, &files)?;
    let mut run = Run {
        arguments,
        course,
        drawer,
        policy: policy::open(arguments.policy.as_deref(), console.interrupt())?,
        console,
        jobs,
        emitter: Emitter::new(&arguments.output),
        page: Page::default(),
        summary: Summary::default(),
        ledger: Ledger::default(),
        answer: Answer::default(),
        selection: Selection::new(&arguments.only),
        variables: Vec::new(),
        sources,
    };
    for (done, file) in (1..).zip(&files) {
        let checked = file::check(&mut run, file, done - 1);
        // After each file, since Ctrl-C ends the process at once while the next one loads.
        if let Some(path) = &arguments.report {
            let is_whole = checked.is_ok() && done == files.len();
            pictures::write_page(path, &run.page, is_whole, run.console)?;
        }
        if let Some(path) =
            arguments.answer.as_ref().filter(|_| !run.console.interrupt().is_raised())
        {
            output::write(path, Kind::Answer, run.answer.bytes())?;
        }
        if let Some(path) = &arguments.junit {
            output::write(path, Kind::Junit, junit::document(&run.ledger))?;
        }
        checked?;
        if run.console.interrupt().is_raised() {
            break;
        }
    }
    if files.len() > 1 || files.iter().any(|file| file.is_in_folder) {
        run.close()?;
    }
    if run.console.interrupt().is_raised() { Ok(()) } else { run.refuse_idle_flags() }
}

/// Refuses at the start the outputs that the flags name. Emitted ones are named after conjectures.
fn check_outputs(arguments: &Check, files: &[paths::File]) -> Result<(), Fatal> {
    let inputs = files.iter().map(|file| &file.path).chain(&arguments.loading.load);
    inputs.for_each(|path| crate::source::files::note_argument(path));
    let outputs = [
        (&arguments.report, Kind::Page),
        (&arguments.junit, Kind::Junit),
        (&arguments.answer, Kind::Answer),
        (&arguments.through.save_export, Kind::Export),
    ];
    outputs
        .iter()
        .try_for_each(|(path, kind)| path.iter().try_for_each(|it| output::check(it, *kind)))
}

impl Run<'_> {
    /// Prints a result's JSON line, or keeps it, as far as the flags ask for either.
    fn publish(&mut self, line: impl FnOnce() -> Value) -> Result<(), Fatal> {
        let Check { output, junit, shard, .. } = self.arguments;
        if output.format != Format::Json && junit.is_none() {
            return Ok(());
        }
        let mut line = line();
        if let Some(shard) = shard {
            line["shard"] = shard.to_string().into();
        }
        if output.format == Format::Json {
            self.console.json(&line)?;
        }
        if junit.is_some() {
            self.ledger.add(serde_json::from_value(line).map_err(std::io::Error::from)?);
        }
        Ok(())
    }

    fn note_error(&mut self, file: &str, line: usize, message: &str) {
        self.ledger.add(Entry::of_error(file, line, message.to_owned()));
    }

    /// Standard output holds only results when a program reads it.
    fn close(&self) -> Result<(), Fatal> {
        let table = self.summary.table();
        match self.arguments.output.format {
            Format::Text => self.console.result(&format_args!("\n{table}"))?,
            Format::Json => self.console.remark(&table),
        }
        Ok(())
    }

    fn refuse_idle_flags(&self) -> Result<(), Fatal> {
        let stray = |flag: &str, name: Option<&str>| {
            let name = name.filter(|_| !self.variables.is_empty())?;
            Some(format!("`{flag}` names {name}, which no conjecture has as a variable"))
        };
        let unmatched = self.selection.unmatched();
        let fault = stray("--pred", self.drawer.stray_variable(&self.variables))
            .or(unmatched.map(|name| format!("`--only {name}` matches no conjecture")))
            .or(stray("--scope", self.arguments.extent.stray_variable(&self.variables)));
        fault.map_or(Ok(()), |cause| Err(Fatal::Usage(cause)))
    }
}
