//! What a search came to. Every format takes its verdict from here.

use std::sync::Arc;
use std::time::Duration;

use super::{Counterexample, Coverage, Findings, Goal};
use crate::budget::Stop;
use crate::eval::Stuck;
use crate::logic::Interpretation;

pub struct Searched {
    pub goal: Arc<Goal>,
    pub findings: Findings,
    pub time: Duration,
}

pub enum Verdict<'a> {
    False(&'a [Counterexample]),
    NoneInScope(&'a Coverage),
    Unknown(Doubt<'a>),
}

/// Why a search that found nothing claims no scope.
pub enum Doubt<'a> {
    /// Only this reading of a function was tried.
    OpenFunction(&'a Interpretation),
    NoValue(Stuck),
    /// The inputs came from a user's terms or Alloy model.
    Drawn,
    Stopped(Stop),
    /// Every tactic ended.
    OutOfTactics,
}

impl Searched {
    pub fn verdict(&self) -> Verdict<'_> {
        let Findings { counterexamples, coverage, tally, stop, is_drawn, .. } = &self.findings;
        // That a function gave no value says more than a scope that it kept tiny or empty.
        let is_worth_claiming = |coverage: &Coverage| {
            let was_asked_for =
                self.goal.target().is_some() && self.findings.cover_bounds(&self.goal);
            let is_slight =
                coverage.vacuous || coverage.conses().min(coverage.scope.bitwidth as usize) < 3;
            self.findings.obstacle.is_none() || coverage.complete || was_asked_for || !is_slight
        };
        match coverage {
            _ if !counterexamples.is_empty() => Verdict::False(counterexamples),
            _ if let Some(open) = self.goal.conjecture.interpretations.first()
                && self.findings.models.is_none() =>
            {
                Verdict::Unknown(Doubt::OpenFunction(open))
            }
            Some(coverage) if is_worth_claiming(coverage) => Verdict::NoneInScope(coverage),
            _ => Verdict::Unknown(match (tally.stuck, *stop) {
                _ if *is_drawn && tally.satisfying > 0 => Doubt::Drawn,
                // Tests that were cut off are not the reason while most of them passed.
                (Some(Stuck::OutOfFuel(_) | Stuck::TooLarge | Stuck::Unsettled(_)), Some(stop))
                    if self.findings.obstacle.is_none() && tally.satisfying > tally.undecided =>
                {
                    Doubt::Stopped(stop)
                }
                (Some(stuck), _) => Doubt::NoValue(stuck),
                _ if *is_drawn => Doubt::Drawn,
                (None, Some(stop)) => Doubt::Stopped(stop),
                (None, None) => Doubt::OutOfTactics,
            }),
        }
    }

    /// Whether the user bounded a variable, and that scope was not covered.
    pub fn misses_scope(&self) -> bool {
        self.goal.bounds.conses.iter().any(Option::is_some)
            && !(self.findings.cover_bounds(&self.goal)
                && matches!(self.verdict(), Verdict::NoneInScope(_)))
    }
}
