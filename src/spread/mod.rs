//! What searching costs over many seeds. Extremes stand for it, since a standard deviation hides
//! the rare run that matters.

mod survey;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::search::{Findings, Goal};
pub use survey::{Measured, MeasuredPart, Survey};

/// Each is further from an answer than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Counterexample,
    /// The scope that was asked for, or all inputs.
    Covered,
    /// Every tactic came to its end.
    Unknown,
    OutOfResources,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub seed: u64,
    pub outcome: Outcome,
    /// As `check` counts them.
    pub units: u64,
    /// The part of `units` that went on shrinking.
    pub shrinking: u64,
}

impl Run {
    pub fn of(goal: &Goal, findings: &Findings) -> Run {
        let outcome = match findings.stop {
            _ if !findings.counterexamples.is_empty() => Outcome::Counterexample,
            _ if findings.prove_target(goal) => Outcome::Covered,
            Some(_) => Outcome::OutOfResources,
            None => Outcome::Unknown,
        };
        Run { seed: goal.seed, outcome, units: findings.units, shrinking: findings.shrinking }
    }
}

/// The runs of one conjecture, one for each seed. Never empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Run>")]
pub struct Spread(Vec<Run>);

impl TryFrom<Vec<Run>> for Spread {
    type Error = &'static str;

    fn try_from(runs: Vec<Run>) -> Result<Spread, Self::Error> {
        if runs.is_empty() { Err("expected at least one run") } else { Ok(Spread(runs)) }
    }
}

/// When a spread deserves a warning.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    pub finding: f64,
    pub covering: f64,
    /// No span matters if every run costs less.
    pub floor: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Warning {
    VerdictChanges,
    WideSpan,
}

impl Spread {
    pub fn runs(&self) -> &[Run] {
        &self.0
    }

    pub fn cheapest(&self) -> Run {
        self.0.iter().fold(self.0[0], |best, run| if run.units < best.units { *run } else { best })
    }

    pub fn dearest(&self) -> Run {
        self.0.iter().fold(self.0[0], |best, run| if run.units > best.units { *run } else { best })
    }

    /// A lower bound if a run ran out of resources.
    pub fn span(&self) -> f64 {
        self.dearest().units.max(1) as f64 / self.cheapest().units.max(1) as f64
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.0.iter().filter(|run| run.outcome == outcome).count()
    }

    /// The best that any seed came to.
    pub fn outcome(&self) -> Outcome {
        self.0.iter().map(|run| run.outcome).fold(Outcome::OutOfResources, Ord::min)
    }

    pub fn answers(&self) -> usize {
        self.count(Outcome::Counterexample) + self.count(Outcome::Covered)
    }

    pub fn changes_verdict(&self) -> bool {
        !self.0.iter().map(|run| run.outcome.min(Outcome::Unknown)).all_equal()
    }

    pub fn warnings(&self, thresholds: &Thresholds) -> Vec<Warning> {
        let widest = match self.outcome() {
            Outcome::Counterexample => thresholds.finding,
            Outcome::Covered => thresholds.covering,
            _ => f64::INFINITY,
        };
        let is_wide = self.span() > widest && self.dearest().units >= thresholds.floor;
        let all = [(self.changes_verdict(), Warning::VerdictChanges), (is_wide, Warning::WideSpan)];
        all.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
    }

    /// What the parts come to together, seed by seed. One false part is enough, so the cheapest
    /// such counts; otherwise all of them do.
    pub fn of_parts(parts: &[MeasuredPart]) -> Option<Spread> {
        let together = |at: usize| {
            let runs = parts.iter().filter_map(|part| part.runs.0.get(at).copied());
            let refuting = runs.clone().filter(|run| run.outcome == Outcome::Counterexample);
            refuting.min_by_key(|run| run.units).or(runs.reduce(|sum, run| Run {
                outcome: sum.outcome.max(run.outcome),
                units: sum.units.saturating_add(run.units),
                ..sum
            }))
        };
        (0..).map_while(together).collect_vec().try_into().ok()
    }

    /// More seeds get an answer, or as many do and the span is narrower by a tenth.
    pub fn is_steadier_than(&self, other: &Spread) -> bool {
        let is_narrower = self.answers() > 0 && 1.1 * self.span() < other.span();
        self.answers() > other.answers() || self.answers() == other.answers() && is_narrower
    }

    /// Only ranges that do not overlap tell a change from the luck of the seeds.
    pub fn change_since(&self, old: &Spread) -> Change {
        let [now, before] = [(self, old), (old, self)].map(|(a, b)| a.answers() * b.0.len());
        match () {
            _ if now > before => Change::MoreAnswers,
            _ if now < before => Change::FewerAnswers,
            _ if self.outcome() != old.outcome() && now > 0 => Change::OtherVerdict,
            _ if self.dearest().units < old.cheapest().units => Change::Cheaper,
            _ if self.cheapest().units > old.dearest().units => Change::Dearer,
            _ => Change::Overlapping,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    MoreAnswers,
    FewerAnswers,
    OtherVerdict,
    Cheaper,
    Dearer,
    Overlapping,
}
