//! What there is to do in a file, in the file's order, and what time each task gets.

use std::ops::RangeInclusive;
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cli::arguments::is_named;
use crate::lisp::{Package, Symbol, form_length};
use crate::load::{Claim, Loaded, OwnFunction, Test};
use crate::source::{Location, Place, Sources};

/// By default the searches of a file share the first, and each gets at least the second.
const FILE_TIME: Duration = Duration::from_secs(5);
const LEAST_TIME: Duration = Duration::from_millis(200);

pub struct Task<'a> {
    pub name: String,
    pub location: Location,
    /// How many earlier tasks have the same name and line.
    pub repeat: usize,
    pub package: &'a Package,
    pub subject: Subject<'a>,
    symbol: Option<Symbol>,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Claim(&'a Claim),
    Function(&'a OwnFunction),
    Test(&'a Test),
}

impl<'a> Subject<'a> {
    fn place(self) -> Place {
        match self {
            Subject::Claim(claim) => claim.place,
            Subject::Function(function) => function.place,
            Subject::Test(test) => test.place,
        }
    }

    fn task(self, sources: &Sources) -> Task<'a> {
        let (symbol, package, stem) = match self {
            Subject::Claim(claim) if claim.is_unread => (claim.name, &claim.package, "EVENT"),
            Subject::Claim(claim) => (claim.name, &claim.package, "THM"),
            Subject::Function(function) => (Some(function.name), &function.package, ""),
            Subject::Test(test) => (None, &test.package, "CHECK"),
        };
        let location = sources.locate(self.place());
        let name = symbol.map(|name| package.printer().print(&name.into()));
        let name = name.unwrap_or_else(|| format!("{stem}-{}", location.line));
        Task { name, location, repeat: 0, package, subject: self, symbol }
    }
}

/// The conjectures and tests of `stated`, and `functions`.
pub fn tasks<'a>(
    stated: &'a Loaded,
    functions: Vec<&'a OwnFunction>,
    sources: &Sources,
) -> Vec<Task<'a>> {
    // Merged rather than sorted: a macro's events have the places of its own text.
    let is_first = |a: &Subject, b: &Subject| a.place() <= b.place();
    let all = (functions.into_iter().map(Subject::Function))
        .merge_by(stated.tests.iter().map(Subject::Test), is_first)
        .merge_by(stated.claims.iter().map(Subject::Claim), is_first);
    let mut seen = FxHashMap::default();
    let number = |task: Task<'a>| {
        let count = seen.entry((task.name.clone(), task.location.line)).or_default();
        Task { repeat: std::mem::replace(count, *count + 1), ..task }
    };
    all.map(|subject| subject.task(sources)).map(number).collect()
}

/// The tasks that `--only` picks.
pub struct Selection<'a> {
    wanted: &'a [String],
    unmatched: Vec<&'a String>,
}

impl<'a> Selection<'a> {
    pub fn new(wanted: &'a [String]) -> Self {
        Selection { wanted, unmatched: wanted.iter().collect() }
    }

    pub fn picks(&mut self, task: &Task) -> bool {
        let matches = |wanted: &String| match wanted.parse() {
            Ok(line) => lines_of(&task.location).contains(&line),
            Err(_) => {
                task.name.eq_ignore_ascii_case(wanted)
                    || task.symbol.is_some_and(|name| is_named(name, wanted))
            }
        };
        self.unmatched.retain(|wanted| !matches(wanted));
        self.wanted.is_empty() || self.wanted.iter().any(matches)
    }

    /// A name that has matched nothing yet.
    pub fn unmatched(&self) -> Option<&String> {
        self.unmatched.first().copied()
    }
}

/// The lines that the form at `location` spans.
fn lines_of(location: &Location) -> RangeInclusive<usize> {
    let length = form_length(&location.file.bytes[location.offset..]).unwrap_or(0);
    location.line..=location.file.line_of(location.offset + length)
}

/// The default time of a file, of which searches that end early leave more to the others.
pub struct Allowance {
    left: Duration,
    searches: usize,
}

impl Allowance {
    pub fn new(searches: usize) -> Allowance {
        Allowance { left: FILE_TIME, searches }
    }

    pub fn share(&self) -> Duration {
        (self.left / self.searches.max(1) as u32).max(LEAST_TIME)
    }

    /// Ends one search.
    pub fn spend(&mut self, time: Duration) {
        (self.left, self.searches) =
            (self.left.saturating_sub(time), self.searches.saturating_sub(1));
    }
}
