//! What became of one conjecture.

use super::{Label, Outcome};
use crate::diagnosis::Diagnosis;
use crate::explain::FailingValues;
use crate::lisp::{Object, Symbol};
use crate::logic::ConjecturePart;
use crate::search::{Searched, Verdict};
use crate::source::Diagnostic;

/// Which conjecture a result is about.
#[derive(Clone, Debug)]
pub struct Heading {
    pub label: Label,
    /// As written; an event only if it is more than a `thm`.
    pub formula: Object,
    pub event: Option<Object>,
    /// Whether the label's name is its author's.
    pub is_named: bool,
    /// Whether its author would know it by its text rather than by a name.
    pub needs_source: bool,
}

pub struct CheckedConjecture {
    pub heading: Heading,
    /// An error is why the conjecture could not be searched.
    pub result: Result<Searched, Diagnostic>,
    /// Empty unless it was isolated and could be split.
    pub parts: Vec<SearchedPart>,
    pub advice: Advice,
    /// Whether it was not refuted, and the run demands more than the search showed.
    pub falls_short: bool,
}

/// What is worked out after a verdict.
#[derive(Default)]
pub struct Advice {
    /// For each variable, the values for which the first counterexample still fails. Empty if
    /// none could be varied.
    pub generalisation: Vec<FailingValues>,
    /// `None` if none was asked for.
    pub diagnosis: Option<Diagnosis>,
    /// An event that ACL2 accepts only if the first counterexample is one.
    pub replay: Option<Object>,
    /// Likewise for the others, at the prompt.
    pub later_replays: Vec<Option<Object>>,
    /// A `check=` or a `check-expect` that fails on the first counterexample, and breaks no contract.
    pub test: Option<Object>,
    pub stray: Option<Stray>,
    /// Hypotheses that nothing in scope satisfies together, none of which could be left out.
    pub conflict: Vec<Object>,
}

/// A variable of a `defproperty` whose generator may never give its value in the first counterexample.
pub struct Stray {
    pub variable: Symbol,
    pub generator: Object,
    pub is_certain: bool,
    /// Whether a hypothesis gives it a type, so that the value may be meant all the same.
    pub is_typed: bool,
}

pub struct SearchedPart {
    pub part: ConjecturePart,
    pub searched: Searched,
}

impl CheckedConjecture {
    pub fn outcome(&self) -> Outcome {
        let Ok(searched) = &self.result else { return Outcome::Unsupported };
        match searched.verdict() {
            Verdict::False(_) => Outcome::False,
            Verdict::Unknown(_) => Outcome::Unknown,
            Verdict::NoneInScope(_) if searched.misses_scope() => Outcome::Uncovered,
            Verdict::NoneInScope(it) if it.vacuous && searched.findings.tally.satisfying == 0 => {
                Outcome::Vacuous
            }
            Verdict::NoneInScope(_) => Outcome::NoneInScope,
        }
    }
}
