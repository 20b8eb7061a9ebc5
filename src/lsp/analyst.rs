//! The sink that folds the records of one check into analyses, and sends each on.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use itertools::Itertools;
use lsp_types::{DiagnosticSeverity, Range};
use rustc_hash::FxHashMap;

use super::analysis::{Analysis, Note, Stage};
use super::fixes;
use super::interrupt::Interrupt;
use super::notes::Notes;
use super::position::Home;
use crate::checking::{Fatal, Round, Sink};
use crate::lisp::{is_constituent, latin1};
use crate::load::{Loaded, Loader};
use crate::record::{Label, Record, RecordKind, Status};
use crate::search::{Findings, Goal};
use crate::source::{Diagnostic, Place, Sources};

/// What is not urgent is sent no more often than this.
const INTERVAL: Duration = Duration::from_millis(40);

/// An idle editor's search ends after this long, however much is left to deepen.
const MAX_TIME: Duration = Duration::from_secs(120);

/// Files that other programs may have changed are looked at this often.
pub const POLL: Duration = Duration::from_secs(1);

/// After so many rounds, a document gives way to others that wait.
const FIRST_ROUNDS: usize = 4;

type SubjectKey = (String, usize, String, usize, RecordKind);

/// How a check ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// It is yet to have its first rounds.
    None,
    Shallow,
    Full,
}

/// What a check may have to give way to.
pub struct Surroundings<'a> {
    /// Whether a file that it has read has changed.
    pub is_stale: &'a dyn Fn() -> bool,
    pub others_wait: &'a dyn Fn() -> bool,
}

pub struct Analyst<'a> {
    home: &'a Home,
    interrupt: &'a Interrupt,
    send: &'a dyn Fn(Analysis),
    surroundings: Surroundings<'a>,
    /// The notes of the latest round that has spoken of each subject, with its number.
    subjects: BTreeMap<SubjectKey, (usize, Vec<Arc<Note>>)>,
    faults: IndexMap<Diagnostic, Arc<Note>>,
    /// All but its notes.
    analysis: Analysis,
    forms: Vec<Place>,
    round: Round,
    rounds_ended: usize,
    depth: Depth,
    started: Instant,
    last_sent: Instant,
    last_look: Instant,
    has_news: bool,
}

impl<'a> Analyst<'a> {
    pub fn new(
        home: &'a Home,
        interrupt: &'a Interrupt,
        send: &'a dyn Fn(Analysis),
        surroundings: Surroundings<'a>,
    ) -> Analyst<'a> {
        let (subjects, faults, analysis, forms) = Default::default();
        Analyst {
            home,
            interrupt,
            send,
            surroundings,
            last_look: Instant::now(),
            subjects,
            faults,
            analysis,
            forms,
            round: Round::Urgent,
            rounds_ended: 0,
            depth: Depth::None,
            started: Instant::now(),
            last_sent: Instant::now(),
            has_news: true,
        }
    }

    /// Sends the last analysis, unless another check of the text is to follow.
    pub fn finish(mut self) -> Depth {
        if self.depth != Depth::Full && self.interrupt.cancel.is_raised() {
            return self.depth;
        }
        let notes = self.subjects.values_mut().flat_map(|it| &mut it.1);
        notes.for_each(|it| Arc::make_mut(it).awaits_advice = false);
        self.analysis.stage = Stage::Searched;
        self.analysis.definitions.get_or_insert_default();
        self.flush();
        Depth::Full
    }

    fn flush(&mut self) {
        let notes = self.faults.values().chain(self.subjects.values().flat_map(|it| &it.1));
        (self.send)(Analysis { notes: notes.cloned().collect(), ..self.analysis.clone() });
        (self.last_sent, self.has_news) = (Instant::now(), false);
    }

    fn flush_if_due(&mut self) {
        if self.has_news && self.round != Round::Urgent && self.last_sent.elapsed() >= INTERVAL {
            self.flush();
        }
    }

    fn add_fault(&mut self, fault: &Diagnostic, severity: DiagnosticSeverity, sources: &Sources) {
        let note = Notes { home: self.home, sources }.of_fault(fault, severity, Range::default());
        self.faults.entry(fault.clone()).or_insert(note.into());
        self.has_news = true;
    }

    fn add(&mut self, record: &Record, label: &Label, note: Option<Note>) {
        let Label { name, location, repeat, .. } = label;
        let key =
            (location.file.name.clone(), location.offset, name.clone(), *repeat, record.kind());
        let (round, notes) = self.subjects.entry(key).or_default();
        if std::mem::replace(round, self.rounds_ended) != self.rounds_ended {
            notes.clear();
        }
        let (has_failed, is_advised) =
            (record.status() == Status::Found, self.round == Round::Advice);
        let is_top_level = self.forms.binary_search(&location.file.place(location.offset)).is_ok();
        let fixes =
            if is_advised { fixes::of(record, self.home, is_top_level) } else { Vec::new() };
        notes.extend(
            note.map(|it| Note { fixes, awaits_advice: has_failed && !is_advised, ..it }.into()),
        );
        self.has_news = true;
        // After the first round, the next task may take long.
        if has_failed && self.rounds_ended > 0 { self.flush() } else { self.flush_if_due() }
    }

    fn find_definitions(
        &self,
        loader: &Loader,
        own: &Loaded,
    ) -> FxHashMap<String, lsp_types::Location> {
        let sources = &loader.world().sources;
        let file = own.forms.first().map(|it| sources.locate(*it).file);
        let words =
            file.iter().flat_map(|it| it.bytes.split(|byte| !is_constituent(*byte))).unique();
        let entry = |word| {
            Some((
                latin1::or_utf8(word),
                self.home.link(&sources.locate(loader.place_of(word, own)?))?,
            ))
        };
        words.filter_map(entry).collect()
    }

    /// Ends the check if other work has become more useful.
    fn look_around(&mut self) {
        self.last_look = Instant::now();
        self.depth = match self.depth {
            _ if (self.surroundings.is_stale)() => Depth::None,
            Depth::Shallow if self.started.elapsed() > MAX_TIME => Depth::Full,
            Depth::Shallow if (self.surroundings.others_wait)() => Depth::Shallow,
            _ => return,
        };
        self.interrupt.cancel.raise();
    }

    fn look_around_if_due(&mut self) {
        if self.last_look.elapsed() >= POLL && !self.interrupt.cancel.is_raised() {
            self.look_around();
        }
    }
}

impl Sink for Analyst<'_> {
    fn record(&mut self, record: &Record, sources: &Sources) -> Result<(), Fatal> {
        let notes = Notes { home: self.home, sources };
        match record {
            // It may have been cut short.
            _ if self.interrupt.cancel.is_raised() => {}
            Record::Conjecture(it) => {
                self.add(record, &it.heading.label, Some(notes.of_conjecture(it)))
            }
            Record::Examined(it) => self.add(record, &it.label, notes.of_examined(it)),
            Record::Error(it) => self.add_fault(&it.fault, DiagnosticSeverity::Error, sources),
            Record::Command(_) | Record::File(_) | Record::End(_) => {}
        }
        self.look_around_if_due();
        Ok(())
    }

    fn warning(&mut self, fault: &Diagnostic, sources: &Sources) {
        self.add_fault(fault, DiagnosticSeverity::Warning, sources);
    }

    fn progress(&mut self, _: &str, _: &Goal, _: &Findings, _: Duration) {
        self.flush_if_due();
        self.look_around_if_due();
    }

    fn loaded(&mut self, _: &Loader, own: &Loaded) {
        (self.forms, self.last_look) = (own.forms.clone(), Instant::now());
        self.interrupt.allow();
    }

    fn begin_round(&mut self, round: Round) {
        self.round = round;
        self.flush_if_due();
    }

    fn end_round(&mut self, loader: &Loader, own: &Loaded) {
        let is_deeper = self.round == Round::Search && self.rounds_ended > 0;
        let stage = if is_deeper { Stage::Searched } else { Stage::Surveyed };
        self.rounds_ended += 1;
        if self.has_news || stage > self.analysis.stage {
            self.analysis.stage = stage.max(self.analysis.stage);
            self.flush();
        }
        if self.rounds_ended == 1 {
            self.analysis.definitions = Some(self.find_definitions(loader, own).into());
            self.flush();
        }
        if self.rounds_ended == FIRST_ROUNDS {
            self.depth = Depth::Shallow;
            self.look_around();
        }
    }
}
