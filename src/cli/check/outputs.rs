//! Hands each record to the sinks that the flags ask for, and saves those that are files.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Check;
use crate::checking::{Fatal, Sink, weights};
use crate::cli::arguments::Format;
use crate::cli::console::{Console, Progress};
use crate::cli::emit::Emitter;
use crate::cli::output::{self, Kind};
use crate::record::{CheckedConjecture, Ledger, Record, RunKey};
use crate::report::answer::Answer;
use crate::report::gradescope::Gradescope;
use crate::report::html::Page;
use crate::report::lines::{self, JsonLines};
use crate::report::patch::Patch;
use crate::report::prose::Prose;
use crate::report::{Diagnostics, junit, scope, summary};
use crate::search::{Findings, Goal};
use crate::source::{Diagnostic, Sources};

/// Files are saved along the way in case the run dies, in at most one part in this many of its time.
const SAVING_PARTS: u32 = 20;

pub struct Outputs<'a> {
    arguments: &'a Check,
    console: &'a Console,
    origin: RunKey,
    streams: Vec<Box<dyn Sink>>,
    /// Kept only for the closing table and for JUnit.
    ledger: Option<Ledger>,
    has_table: bool,
    page: Option<Page>,
    answer: Option<Answer>,
    marks: Option<Gradescope>,
    emitter: Emitter<'a>,
    progress: Option<Progress>,
    next_saving: Instant,
    /// Every file that was read.
    read: &'a mut BTreeSet<PathBuf>,
}

impl<'a> Outputs<'a> {
    pub fn new(
        arguments: &'a Check,
        console: &'a Console,
        origin: RunKey,
        has_table: bool,
        read: &'a mut BTreeSet<PathBuf>,
    ) -> Outputs<'a> {
        let Check { output, explain, answer, .. } = arguments;
        let mut streams: Vec<Box<dyn Sink>> =
            vec![Box::new(Diagnostics::new(io::stderr(), console.has_colour(), answer.is_none()))];
        match output.format {
            Format::Json => {
                streams.push(Box::new(JsonLines { out: io::stdout(), origin: origin.clone() }))
            }
            Format::Text if answer.is_some() => {}
            Format::Text if arguments.fix => {
                streams.push(Box::new(Prose::new(io::stderr(), *explain, output.draw)));
                streams.push(Box::new(Patch::new(
                    io::stdout(),
                    std::env::current_dir().unwrap_or_default(),
                )));
            }
            Format::Text => streams.push(Box::new(Prose::new(io::stdout(), *explain, output.draw))),
        }
        Outputs {
            ledger: (has_table || arguments.junit.is_some()).then(Ledger::default),
            page: arguments.report.as_ref().map(|_| Page::default()),
            answer: answer.as_ref().map(|_| Answer::new(*explain)),
            marks: arguments.gradescope.as_ref().map(|_| Gradescope::default()),
            emitter: Emitter::new(output),
            progress: None,
            next_saving: Instant::now(),
            arguments,
            console,
            origin,
            streams,
            has_table,
            read,
        }
    }

    fn save(&mut self) -> Result<(), Fatal> {
        let started = Instant::now();
        if let Some((path, page)) = self.arguments.report.as_ref().zip(self.page.as_ref()) {
            output::write(path, Kind::Page, page.html())?;
        }
        if let Some((path, ledger)) = self.arguments.junit.as_ref().zip(self.ledger.as_ref()) {
            output::write(path, Kind::Junit, junit::document(ledger))?;
        }
        self.next_saving = started + started.elapsed() * SAVING_PARTS;
        Ok(())
    }

    fn close(&mut self, is_whole: bool) -> Result<(), Fatal> {
        self.save()?;
        if let (true, Some(path), Some(answer)) = (is_whole, &self.arguments.answer, &self.answer) {
            output::write(path, Kind::Answer, answer.bytes())?;
        }
        if let Some((path, marks)) = self.arguments.gradescope.as_ref().zip(self.marks.as_mut()) {
            if marks.has_gaps() {
                marks.fill(&weights::course_claims(&self.arguments.settings()))?;
            }
            output::write(path, Kind::Gradescope, marks.document())?;
        }
        if let Some(table) = self.ledger.as_ref().filter(|_| self.has_table).map(summary::table) {
            // Standard output holds only results when a program reads it.
            match self.arguments.output.format {
                Format::Text if !self.arguments.fix => {
                    self.console.result(&format_args!("\n{table}"))?
                }
                _ => self.console.remark(&table),
            }
        }
        Ok(())
    }

    fn emit(&mut self, record: &CheckedConjecture) -> Result<(), Fatal> {
        let (Ok(searched), name) = (&record.result, &record.heading.label.name) else {
            return Ok(());
        };
        self.emitter.model(name, &searched.goal, self.console)?;
        let mut found = searched.findings.counterexamples.iter();
        found.try_for_each(|it| self.emitter.instance(name, &searched.goal, &it.values))
    }
}

impl Sink for Outputs<'_> {
    fn record(&mut self, record: &Record, sources: &Sources) -> Result<(), Fatal> {
        self.progress = None;
        self.ledger.iter_mut().for_each(|it| it.add(lines::entry(record, sources, &self.origin)));
        self.page.iter_mut().try_for_each(|it| it.record(record, sources))?;
        self.answer.iter_mut().try_for_each(|it| it.record(record, sources))?;
        if let Some(mut marks) = self.marks.take() {
            // After a fault of the course there are none.
            marks.record(record, sources)?;
            self.marks = Some(marks);
        }
        let shown = self.streams.iter_mut().try_for_each(|it| it.record(record, sources));
        if let (Record::File(_), true) = (record, self.arguments.watch) {
            self.read.extend(sources.names().map(PathBuf::from).filter(|it| it.is_file()));
        }
        let saved = match record {
            Record::Conjecture(record) => self.emit(record),
            Record::File(_) if Instant::now() >= self.next_saving => self.save(),
            Record::End(end) => self.close(end.is_whole),
            _ => Ok(()),
        };
        shown.and(saved)
    }

    fn warning(&mut self, fault: &Diagnostic, sources: &Sources) {
        self.progress = None;
        self.streams.iter_mut().for_each(|it| it.warning(fault, sources));
    }

    fn agenda(&mut self, names: &[&str]) -> Result<(), Fatal> {
        self.emitter.check(names.iter().copied())
    }

    fn progress(&mut self, name: &str, goal: &Goal, so_far: &Findings, time: Duration) {
        self.progress.get_or_insert_with(|| self.console.progress()).update(|| {
            let covered =
                so_far.coverage.as_ref().map(|it| format!(", none {}", scope::words(goal, it)));
            let (seconds, tested) = (time.as_secs(), so_far.tally.tested);
            format!("{name}: {seconds} s, {tested} tested{}", covered.unwrap_or_default())
        });
    }

    fn verdict(&mut self, record: &CheckedConjecture, sources: &Sources) -> Result<(), Fatal> {
        self.progress = None;
        self.streams.iter_mut().try_for_each(|it| it.verdict(record, sources))
    }
}
