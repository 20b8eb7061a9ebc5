//! Checks one file: loads it, and works through its conjectures, functions and tests.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::agenda::{self, Allowance, Task, Work};
use super::cache::Opening;
use super::{Advising, Cache, Extent, Fatal, Input, Run};
use crate::budget::{MemoryWatch, Stop};
use crate::diagnosis::Specification;
use crate::lisp::Symbol;
use crate::load::{Borrowed, Loaded, Loader, Shelf};
use crate::logic::Term;
use crate::record::{FileEnd, InputError, Label, Outcome, Record, Status};
use crate::source::{Diagnostic, OffLimits, Place};

pub struct FileRun<'r, 'a> {
    pub run: &'r mut Run<'a>,
    pub loader: Loader,
    pub name: String,
    /// As in the settings, but for what a round changes.
    pub extent: Extent,
    pub advising: Advising,
    /// Those of its records, since a round last looked.
    pub outcomes: BTreeSet<Outcome>,
    pub conjecture_time: Allowance,
    pub audit_time: Allowance,
    /// The functions that `--guards` covers.
    pub guarded: FxHashSet<(Symbol, Place)>,
    /// The outcomes of the conjectures so far.
    pub verdicts: Vec<Outcome>,
    /// Whether some run was cut off, which a loop may explain.
    pub met_long_run: bool,
    pub specification: Specification,
    pub seeds: Arc<[Term]>,
    borrowed: Vec<Borrowed>,
}

pub fn check(run: &mut Run, inputs: &[Input], position: usize) -> Result<(), Fatal> {
    let (input, settings) = (&inputs[position], run.settings);
    run.file_status = Status::Clean;
    let watch = settings.megabytes.map(|it| MemoryWatch::start(it << 20, run.cancel.clone()));
    let mut this = FileRun {
        loader: settings.loading.loader_of(run.files.clone(), &run.cancel),
        run,
        name: input.path.to_string_lossy().into_owned(),
        extent: settings.extent.clone(),
        advising: settings.advising,
        outcomes: BTreeSet::new(),
        conjecture_time: Allowance::new(0),
        audit_time: Allowance::new(0),
        guarded: FxHashSet::default(),
        verdicts: Vec::new(),
        met_long_run: false,
        specification: Specification::default(),
        seeds: Arc::default(),
        borrowed: Vec::new(),
    };
    if let Some((own, course)) = this.load(input)? {
        this.run.sink.loaded(&this.loader, &own);
        this.check_loaded(input, position, &own, course.as_ref())?;
    }
    drop(watch);
    let FileRun { run, loader, name, borrowed, .. } = this;
    let is_whole = !run.cancel.is_raised();
    if run.cancel.lower(Stop::Memory) {
        run.cache.iter_mut().for_each(|it| **it = Cache::default());
        let limit = settings.megabytes.unwrap_or_default();
        let cause =
            format!("{name} needs more than {limit} MB of memory; `--max-memory` allows more");
        run.fail(&name, Outcome::Refused, cause)?;
    }
    let status = run.file_status.max(if is_whole { Status::Clean } else { Status::Incomplete });
    run.emit(Record::File(FileEnd { name, is_whole, status, borrowed }), &loader.world().sources)
}

impl FileRun<'_, '_> {
    /// The file, and after it the one of `--against`.
    fn load(&mut self, input: &Input) -> Result<Option<(Loaded, Option<Loaded>)>, Fatal> {
        if let Some(door) = self.run.door {
            let loaded = door(&mut self.loader, &input.path);
            let Some(mut own) = self.readable(loaded)?.flatten() else { return Ok(None) };
            for fault in std::mem::take(&mut own.warnings) {
                self.error(fault, Outcome::Unsupported)?;
            }
            return Ok(self.take_faults(own)?.map(|own| (own, None)));
        }
        if self.run.cache.is_some() && self.run.course.is_none() {
            return Ok(self.load_again(&input.path)?.map(|own| (own, None)));
        }
        if self.load_earlier()?.is_none() {
            return Ok(None);
        }
        self.run.course.iter().for_each(|(_, text)| self.loader.enter_dialect_of_course(text));
        let Some(own) = self.load_input(input, self.run.off_limits.clone())? else {
            return Ok(None);
        };
        let Some((name, text)) = &self.run.course else { return Ok(Some((own, None))) };
        let course = self.loader.load_course(name, text.clone());
        self.borrowed = course.borrowed.clone();
        Ok(self.take_faults(course)?.map(|course| (own, Some(course))))
    }

    /// The files of `--load`.
    fn load_earlier(&mut self) -> Result<Option<Vec<Loaded>>, Fatal> {
        let paths = self.run.settings.loading.load.iter();
        paths.map(|it| self.load_input(&Input::named(it), None)).process_results(|it| it.collect())
    }

    /// Reads only the books that the cache lacks.
    fn load_again(&mut self, path: &Path) -> Result<Option<Loaded>, Fatal> {
        let kept = self.run.cache.as_mut().and_then(|it| it.take_opening(path));
        let (mut opening, unreported) = match kept.filter(|it| it.shelf.fits(&self.run.files)) {
            Some(opening) => {
                let earlier = opening.earlier.clone();
                (opening, earlier)
            }
            None => {
                let Some(earlier) = self.load_earlier()? else { return Ok(None) };
                (Opening { earlier, shelf: Shelf::after(&self.loader) }, Vec::new())
            }
        };
        let loaded = opening.shelf.load(&mut self.loader, path);
        if let Some(cache) = &mut self.run.cache {
            cache.keep_opening(path, opening);
        }
        let Some(own) = self.readable(loaded.map_err(|it| it.to_string()))? else {
            return Ok(None);
        };
        unreported.into_iter().try_for_each(|it| self.take_faults(it).map(drop))?;
        self.take_faults(own)
    }

    fn load_input(
        &mut self,
        input: &Input,
        off_limits: Option<OffLimits>,
    ) -> Result<Option<Loaded>, Fatal> {
        let loaded = input.load(&mut self.loader, off_limits.as_ref());
        self.readable(loaded)?.map_or(Ok(None), |loaded| self.take_faults(loaded))
    }

    fn readable<T>(&mut self, loaded: Result<T, String>) -> Result<Option<T>, Fatal> {
        match loaded {
            Ok(loaded) => Ok(Some(loaded)),
            Err(cause) => self.run.fail(&self.name, Outcome::Unreadable, cause).map(|()| None),
        }
    }

    /// `None` if loading was cut short, since its faults may then be made up.
    fn take_faults(&mut self, loaded: Loaded) -> Result<Option<Loaded>, Fatal> {
        if loaded.stop.is_some() || self.run.cancel.is_raised() {
            return Ok(None);
        }
        for fault in &loaded.syntax_errors {
            self.error(fault.clone(), Outcome::SyntaxError)?;
        }
        loaded.warnings.iter().for_each(|fault| self.warn(fault));
        Ok(Some(loaded))
    }

    fn check_loaded(
        &mut self,
        input: &Input,
        position: usize,
        own: &Loaded,
        course: Option<&Loaded>,
    ) -> Result<(), Fatal> {
        let settings = self.run.settings;
        let functions = self.audited(&own.functions);
        let world = self.loader.world().clone();
        let mut tasks = agenda::tasks(course.unwrap_or(own), functions, &world.sources);
        let has_claims = tasks.iter().any(|task| !matches!(task.work, Work::Function(_)));
        if (course.is_some() && !has_claims) || (tasks.is_empty() && !input.may_be_idle) {
            let idle: &Path = settings.against.as_ref().unwrap_or(&input.path);
            let cause = format!("{} has no conjecture to check", idle.display());
            self.run.fail(&self.name, Outcome::Refused, cause)?;
        }
        // A mend must keep all that the file says, whichever part of it is checked.
        if settings.advising == Advising::Repairs && !settings.has_checkpoints {
            let statements = tasks.iter().filter_map(Task::statement).collect();
            self.specification = Specification::new(statements, own.functions.clone());
        }
        tasks.retain(|task| self.run.selection.picks(task));
        tasks.retain(|task| task.is_claim() || !settings.only_conjectures);
        let mut numbers = 0..;
        tasks.retain(|_| {
            settings.shard.zip(numbers.next()).is_none_or(|(it, at)| it.holds(position, at))
        });
        let claims = tasks.iter().filter(|task| task.is_claim());
        self.run.sink.agenda(&claims.map(|task| &*task.name).collect_vec())?;
        if course.is_some() {
            tasks.sort_by_key(|task| matches!(task.work, Work::Function(_)));
        }
        self.seeds = self.loader.seeds(course.unwrap_or(own));
        match self.run.focus {
            Some(focus) => self.deepen(&tasks, own, focus),
            None => self.work_through(&tasks),
        }
    }

    fn work_through(&mut self, tasks: &[Task]) -> Result<(), Fatal> {
        let settings = self.run.settings;
        let is_audited = |task: &&Task| match task.work {
            Work::Claim(claim) => claim.checks_contracts,
            other => matches!(other, Work::Function(_)),
        };
        self.conjecture_time = Allowance::new(tasks.iter().filter(|it| it.is_claim()).count());
        self.audit_time = Allowance::new(tasks.iter().filter(is_audited).count());
        for task in tasks {
            self.work_on(task)?;
            let is_refuted = self.verdicts.last() == Some(&Outcome::False);
            if self.run.cancel.is_raised() || (settings.has_checkpoints && is_refuted) {
                return Ok(());
            }
        }
        if settings.only.is_empty() && !settings.only_conjectures {
            self.warn_of_bodies();
        }
        Ok(())
    }

    pub fn work_on(&mut self, task: &Task) -> Result<(), Fatal> {
        match task.work {
            Work::Claim(claim) => self.check_conjecture(task, claim),
            Work::Function(function) => self.audit_function(task, function),
            Work::Test(test) => self.run_test(task, test),
        }
    }

    pub fn warn_of_bodies(&mut self) {
        let faults = self.loader.faults_in_bodies();
        faults.iter().for_each(|fault| self.warn(fault));
    }

    pub fn label(&self, task: &Task) -> Label {
        task.label(self.run.course.as_ref().map(|_| self.name.clone()))
    }

    pub fn emit(&mut self, record: Record) -> Result<(), Fatal> {
        self.outcomes.insert(record.outcome());
        self.run.emit(record, &self.loader.world().sources)
    }

    pub fn error(&mut self, fault: Diagnostic, outcome: Outcome) -> Result<(), Fatal> {
        self.emit(Record::Error(InputError { file: self.name.clone(), fault, outcome }))
    }

    pub fn warn(&mut self, fault: &Diagnostic) {
        if !self.run.cancel.is_raised() {
            self.run.sink.warning(fault, &self.loader.world().sources);
        }
    }
}
