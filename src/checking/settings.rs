//! What to check, and how hard.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::budget::{Cancel, Limits};
use crate::circuit::Backend;
use crate::lisp::Symbol;
use crate::load::{Dialect, Loader};
use crate::logic::Conjecture;
use crate::record::Shard;
use crate::search::{Engine, Goal};
use crate::shape::Bounds;
use crate::source::Files;

pub const DEFAULT_MEGABYTES: u64 = 4096;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Names or line numbers; none for all.
    pub only: Vec<String>,
    pub shard: Option<Shard>,
    /// The file whose conjectures and tests stand in for each file's own.
    pub against: Option<PathBuf>,
    pub guards: bool,
    pub termination: bool,
    /// Whether tests and contracts are left alone.
    pub only_conjectures: bool,
    /// Whether the conjectures after a file's first are goals from its failed proof.
    pub has_checkpoints: bool,
    /// Whether `unknown` falls short.
    pub strict: bool,
    pub isolate: bool,
    /// Variables, and the terms that they are drawn from.
    pub with: Vec<(String, String)>,
    /// Counterexamples to find beyond the first.
    pub further_counterexamples: usize,
    pub advising: Advising,
    pub engine: Engine,
    pub jobs: Option<NonZeroUsize>,
    /// For the whole process.
    pub megabytes: Option<u64>,
    pub loading: Loading,
    pub extent: Extent,
}

/// What is worked out after a counterexample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Advising {
    #[default]
    Nothing,
    Explanations,
    Repairs,
}

#[derive(Clone, Debug, Default)]
pub struct Loading {
    /// Files that are loaded first, for their definitions.
    pub load: Vec<PathBuf>,
    pub system_books: Option<PathBuf>,
    pub dialect: Option<Dialect>,
}

/// How far to search.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    /// The most conses in one variable's value, or in each.
    pub scope: Vec<(Option<String>, usize)>,
    pub bitwidth: Option<u32>,
    /// Zero for no limit.
    pub timeout: Option<Duration>,
    pub rlimit: Option<u64>,
    pub seed: u64,
    pub backend: Backend,
}

impl Settings {
    pub fn cores(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

impl Loading {
    /// One that has loaded nothing yet.
    pub fn loader(&self, cancel: &Cancel) -> Loader {
        self.loader_of(Files::default(), cancel)
    }

    pub(super) fn loader_of(&self, files: Files, cancel: &Cancel) -> Loader {
        let mut loader = Loader::new(files, Limits { cancel: cancel.clone(), ..Limits::default() });
        self.system_books.iter().for_each(|folder| loader.set_system_books(folder.clone()));
        self.dialect.into_iter().for_each(|dialect| loader.set_dialect(dialect));
        loader
    }
}

impl Extent {
    pub fn goal(&self, conjecture: Conjecture, seed: u64) -> Goal {
        let bounds = self.bounds(&conjecture.variables);
        Goal::new(conjecture, bounds, seed).on(self.backend)
    }

    /// A bound for one variable overrides the one for all.
    pub fn bounds(&self, variables: &[Symbol]) -> Bounds {
        let last = |wanted: &dyn Fn(Option<&str>) -> bool| {
            self.scope.iter().rfind(|(name, _)| wanted(name.as_deref())).map(|(_, most)| *most)
        };
        let of = |variable: &Symbol| {
            last(&|name| name.is_some_and(|name| is_named(*variable, name)))
                .or(last(&|name| name.is_none()))
        };
        Bounds { conses: variables.iter().map(of).collect(), bitwidth: self.bitwidth }
    }

    /// A name in `--scope VAR=N` that is none of `variables`.
    pub fn stray_variable(&self, variables: &[Symbol]) -> Option<&str> {
        let mut names = self.scope.iter().filter_map(|(name, _)| name.as_deref());
        names.find(|name| !variables.iter().any(|variable| is_named(*variable, name)))
    }

    /// The time for one search: what was asked for, else `default`.
    pub fn time(&self, default: Option<Duration>) -> Option<Duration> {
        match self.timeout {
            Some(time) => Some(time).filter(|time| !time.is_zero()),
            None => default.filter(|_| self.rlimit.is_none()),
        }
    }

    /// The limits of work that starts now.
    pub fn limits(&self, default_time: Option<Duration>, cancel: &Cancel) -> Limits {
        let deadline = self.time(default_time).and_then(|time| Instant::now().checked_add(time));
        Limits { units: self.rlimit, deadline, cancel: cancel.clone() }
    }
}

/// Whether the user means `symbol` by `name`: in any letter case, with or without its package.
pub fn is_named(symbol: Symbol, name: &str) -> bool {
    let qualified = format!("{}::{}", symbol.package_name(), symbol.name());
    [symbol.name(), &qualified, &symbol.to_string()]
        .iter()
        .any(|full| full.eq_ignore_ascii_case(name))
}
