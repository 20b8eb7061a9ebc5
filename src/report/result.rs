//! The result of checking one conjecture.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::parts::SearchedPart;
use super::printable;
use crate::explain::Advice;
use crate::lisp::Object;
use crate::search::{Counterexample, Coverage, Findings, Goal};
use crate::source::{Diagnostic, Location, Sources};

/// What a result is about: a conjecture, a function or a test.
#[derive(Clone, Debug)]
pub struct Label {
    pub name: String,
    pub location: Location,
    /// How many earlier subjects have the same name and line.
    pub repeat: usize,
    /// The file whose definitions were checked, if another file states what should hold of them.
    pub submission: Option<String>,
}

impl Label {
    pub fn unsupported(&self, cause: &Diagnostic, sources: &Sources) -> String {
        printable(&format!("{self} is unsupported: {}", cause.summary(sources)))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.name)?;
        match self.submission.as_ref().filter(|it| **it != self.location.file.name) {
            Some(submission) => write!(f, " (for {submission})"),
            None => Ok(()),
        }
    }
}

/// Which conjecture a result is about.
#[derive(Clone, Debug)]
pub struct Heading {
    pub label: Label,
    /// As written; an event only if it is more than a `thm`.
    pub formula: Object,
    pub event: Option<Object>,
    /// Whether its author would know it by its text rather than by a name.
    pub needs_source: bool,
}

pub struct Searched {
    pub goal: Arc<Goal>,
    pub findings: Findings,
    pub time: Duration,
}

pub struct Report {
    pub heading: Heading,
    /// An error is why the conjecture could not be searched.
    pub result: Result<Searched, Diagnostic>,
    /// Empty unless it was isolated and could be split.
    pub parts: Vec<SearchedPart>,
    pub advice: Advice,
}

pub enum Verdict<'a> {
    False(&'a [Counterexample]),
    NoneInScope(&'a Coverage),
    /// With the reason.
    Unknown(String),
}

impl Searched {
    pub fn verdict(&self) -> Verdict<'_> {
        let Findings { counterexamples, coverage, tally, stop, .. } = &self.findings;
        let stuck = tally.stuck.map(|stuck| stuck.describe(&self.goal.conjecture.world));
        // That a function gave no value says more than a scope that it kept tiny or empty.
        let is_worth_claiming = |coverage: &Coverage| {
            let was_asked_for =
                self.goal.target().is_some() && self.findings.cover_bounds(&self.goal);
            let is_slight =
                coverage.vacuous || coverage.conses().min(coverage.scope.bitwidth as usize) < 3;
            stuck.is_none() || coverage.complete || was_asked_for || !is_slight
        };
        match coverage {
            _ if !counterexamples.is_empty() => Verdict::False(counterexamples),
            _ if let Some(open) = self.goal.conjecture.interpretations.first() => {
                Verdict::Unknown(format!(
                    "no definition fixes {}, and nothing fails with {}",
                    open.name, open.source
                ))
            }
            Some(coverage) if is_worth_claiming(coverage) => Verdict::NoneInScope(coverage),
            _ => Verdict::Unknown(match (stuck, stop) {
                (Some(stuck), _) if self.goal.conjecture.variables.is_empty() => stuck,
                (Some(stuck), _) => format!("{stuck} on {} of the inputs", tally.undecided),
                _ if self.findings.is_drawn => {
                    "none among the model's instances that were drawn, which cover no scope".into()
                }
                (None, Some(stop)) => format!("{stop} before any scope was covered"),
                (None, None) => "the engine cannot cover a scope for this conjecture".to_owned(),
            }),
        }
    }
}
