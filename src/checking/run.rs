//! One run over some files, from its first record to its last.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHasher;

use super::agenda::Selection;
use super::{Cache, Door, Drawer, Fatal, Input, Settings, Sink, file};
use crate::budget::Cancel;
use crate::lisp::Symbol;
use crate::record::{InputError, Outcome, Record, RunEnd, RunKey, Shard, Status};
use crate::search::{Network, Policy};
use crate::source::{Diagnostic, Files, OffLimits, Sources, files};

/// What lasts from one file to the next.
pub struct Run<'a> {
    pub policy: Box<dyn Policy>,
    pub drawer: Drawer,
    pub door: Option<Door<'a>>,
    pub(super) files: Files,
    pub(super) cache: Option<&'a mut Cache>,
    /// The offset of the last edit, if the file is in an editor.
    pub(super) focus: Option<usize>,
    pub(super) settings: &'a Settings,
    pub(super) cancel: Cancel,
    pub(super) cores: usize,
    pub(super) sink: &'a mut dyn Sink,
    /// The name and text of the file of `--against`.
    pub(super) course: Option<(String, Vec<u8>)>,
    pub(super) off_limits: Option<OffLimits>,
    pub(super) selection: Selection<'a>,
    /// Those of every conjecture searched so far.
    pub(super) variables: IndexSet<Symbol>,
    status: Status,
    pub(super) file_status: Status,
}

impl RunKey {
    /// That of a run on the files and folders at `paths`.
    pub fn of(settings: &Settings, paths: &[PathBuf]) -> RunKey {
        let Settings { only, against, guards, termination, shard, .. } = settings;
        RunKey::of_request((paths, only, against, guards, termination), *shard)
    }

    /// `asked` is all that decides what is checked.
    pub(super) fn of_request(asked: impl Hash, shard: Option<Shard>) -> RunKey {
        let mut hasher = FxHasher::default();
        asked.hash(&mut hasher);
        RunKey { run: Some(format!("{:016x}", hasher.finish())), shard }
    }
}

impl<'a> Run<'a> {
    pub fn new(settings: &'a Settings, cancel: Cancel, sink: &'a mut dyn Sink) -> Run<'a> {
        Run {
            policy: Box::new(Network::learned()),
            drawer: Drawer::default(),
            door: None,
            files: Files::default(),
            cache: None,
            focus: None,
            settings,
            cancel,
            cores: settings.cores(),
            sink,
            course: None,
            off_limits: None,
            selection: Selection::new(&settings.only),
            variables: IndexSet::new(),
            status: Status::Clean,
            file_status: Status::Clean,
        }
    }

    /// It uses what still holds of earlier runs, and leaves its own for later ones.
    pub fn keeping(self, cache: &'a mut Cache) -> Run<'a> {
        Run { cache: Some(cache), files: Files::default().noting(), ..self }
    }

    /// Likewise, on an editor's `files`, which are noting. It works in rounds, from `focus`.
    pub fn editing(self, cache: &'a mut Cache, files: Files, focus: usize) -> Run<'a> {
        Run { files, focus: Some(focus), ..self.keeping(cache) }
    }

    /// `faults` are those met in listing the inputs. It fails only if the sink does.
    pub fn check(mut self, inputs: &[Input], faults: Vec<InputError>) -> Result<Status, Fatal> {
        let checked = self.check_each(inputs, faults);
        let is_whole = checked.is_ok() && !self.cancel.is_raised();
        let reported = match checked.and_then(|()| self.refuse_idle_settings()) {
            Err(Fatal::Output(cause)) => Err(Fatal::Output(cause)),
            Err(fatal) => self.fail("", Outcome::Refused, fatal.to_string()),
            Ok(()) => Ok(()),
        };
        let status = self.status.max(if is_whole { Status::Clean } else { Status::Incomplete });
        // Files are wanted even if the reader of the results is gone.
        let ended = self.emit(Record::End(RunEnd { is_whole, status }), &Sources::default());
        reported.and(ended).map(|()| status)
    }

    fn check_each(&mut self, inputs: &[Input], faults: Vec<InputError>) -> Result<(), Fatal> {
        if let Some(path) = &self.settings.against {
            let name = path.to_string_lossy().into_owned();
            let unreadable = |cause| Fatal::Usage(format!("cannot read {name}: {cause}"));
            let text = files::read(path).map_err(unreadable)?;
            self.course = Some((name, text));
            self.off_limits = Some(OffLimits::new(inputs.iter().map(|it| &it.path).chain([path])));
        }
        for fault in faults {
            self.emit(Record::Error(fault), &Sources::default())?;
        }
        for position in 0..inputs.len() {
            if !self.cancel.is_raised() {
                file::check(self, inputs, position)?;
            }
        }
        Ok(())
    }

    pub(super) fn emit(&mut self, record: Record, sources: &Sources) -> Result<(), Fatal> {
        self.status = self.status.max(record.status());
        self.file_status = self.file_status.max(record.status());
        self.sink.record(&record, sources)
    }

    /// Records a fault that has no place.
    pub(super) fn fail(
        &mut self,
        file: &str,
        outcome: Outcome,
        cause: String,
    ) -> Result<(), Fatal> {
        let (file, fault) = (file.to_owned(), Diagnostic::new(cause, None));
        self.emit(Record::Error(InputError { file, fault, outcome }), &Sources::default())
    }

    fn refuse_idle_settings(&self) -> Result<(), Fatal> {
        let variables = self.variables.iter().copied().collect_vec();
        // Another shard may have the variable.
        let has_seen_all = !variables.is_empty() && self.settings.shard.is_none();
        let stray = |flag: &str, name: Option<&str>| {
            let name = name.filter(|_| has_seen_all)?;
            Some(format!("`{flag}` names {name}, which no conjecture has as a variable"))
        };
        let is_stray =
            |name: &&str| !variables.iter().any(|it| super::settings::is_named(*it, name));
        let unmatched = self.selection.unmatched();
        let fault = stray("--pred", self.drawer.stray_variable(&variables))
            .or(unmatched.map(|name| format!("`--only {name}` matches no conjecture")))
            .or(stray("--with", self.settings.with.iter().map(|it| &*it.0).find(is_stray)))
            .or(stray("--scope", self.settings.extent.stray_variable(&variables)));
        fault.filter(|_| !self.cancel.is_raised()).map_or(Ok(()), |cause| Err(Fatal::Usage(cause)))
    }
}
