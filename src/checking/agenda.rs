//! What there is to do in a file, in the file's order, and what time each task gets.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::is_named;
use crate::diagnosis::Statement;
use crate::lisp::{Package, Symbol, form_length};
use crate::load::{Claim, Loaded, OwnFunction, Test};
use crate::record::Label;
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
    pub work: Work<'a>,
    symbol: Option<Symbol>,
}

impl Task<'_> {
    pub fn is_claim(&self) -> bool {
        matches!(self.work, Work::Claim(_))
    }

    /// What it demands of the file's functions, if anything.
    pub fn statement(&self) -> Option<Statement> {
        let (name, claim) = match self.work {
            Work::Claim(claim) => (self.name.clone(), claim.clone()),
            Work::Test(test) => (self.name.clone(), test.claim()?),
            Work::Function(function) => {
                (format!("the contract of {}", self.name), function.promise()?)
            }
        };
        Some(Statement { name, claim, is_contract: matches!(self.work, Work::Function(_)) })
    }

    /// A number by which it is likely known again after an edit elsewhere.
    pub fn gist(&self) -> u64 {
        let Location { file, offset, .. } = &self.location;
        FxBuildHasher.hash_one(&file.bytes[*offset..self.location.form_end()])
    }

    pub fn label(&self, submission: Option<String>) -> Label {
        Label {
            name: self.name.clone(),
            location: self.location.clone(),
            repeat: self.repeat,
            submission,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Work<'a> {
    Claim(&'a Claim),
    Function(&'a OwnFunction),
    Test(&'a Test),
}

impl<'a> Work<'a> {
    pub fn place(self) -> Place {
        match self {
            Work::Claim(claim) => claim.place,
            Work::Function(function) => function.place,
            Work::Test(test) => test.place,
        }
    }

    fn task(self, sources: &Sources) -> Task<'a> {
        let (symbol, package, stem) = match self {
            Work::Claim(claim) if claim.is_unread => (claim.name, &claim.package, "EVENT"),
            Work::Claim(claim) => (claim.name, &claim.package, "THM"),
            Work::Function(function) => (Some(function.name), &function.package, ""),
            Work::Test(test) => (None, &test.package, "CHECK"),
        };
        let location = sources.locate(self.place());
        let name = symbol.map(|name| package.printer().print(&name.into()));
        let name = name.unwrap_or_else(|| format!("{stem}-{}", location.line));
        Task { name, location, repeat: 0, package, work: self, symbol }
    }
}

/// The conjectures and tests of `stated`, and `functions`.
pub fn tasks<'a>(
    stated: &'a Loaded,
    functions: Vec<&'a OwnFunction>,
    sources: &Sources,
) -> Vec<Task<'a>> {
    // Merged rather than sorted: a macro's events have the places of its own text.
    let is_first = |a: &Work, b: &Work| a.place() <= b.place();
    let all = (functions.into_iter().map(Work::Function))
        .merge_by(stated.tests.iter().map(Work::Test), is_first)
        .merge_by(stated.claims.iter().map(Work::Claim), is_first);
    let mut seen = FxHashMap::default();
    let number = |task: Task<'a>| {
        let count = seen.entry((task.name.clone(), task.location.line)).or_default();
        Task { repeat: std::mem::replace(count, *count + 1), ..task }
    };
    all.map(|work| work.task(sources)).map(number).collect()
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
