//! The result of checking one conjecture.

use std::sync::Arc;
use std::time::Duration;

use crate::lisp::{Diagnostic, Location};
use crate::search::{Counterexample, Coverage, Findings, Goal};

/// Which conjecture a result is about.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    pub location: Location,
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
        match coverage {
            _ if !counterexamples.is_empty() => Verdict::False(counterexamples),
            // A scope in which the conjecture was never put to the test says less than the failure does.
            Some(coverage) if !(coverage.vacuous && stuck.is_some()) => {
                Verdict::NoneInScope(coverage)
            }
            _ => Verdict::Unknown(match (stuck, stop) {
                (Some(stuck), _) => format!("{stuck} on {} of the inputs", tally.undecided),
                (None, Some(stop)) => format!("{stop} before any scope was covered"),
                (None, None) => "the engine cannot cover a scope for this conjecture".to_owned(),
            }),
        }
    }
}
