//! What a concrete tactic is given, and where it reports.

use super::TestResult;
use crate::budget::{Meter, Stop};
use crate::eval::Machine;
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::shape::{Alphabet, Bounds, Shapes};

pub struct ConcreteProblem<'a> {
    pub conjecture: &'a Conjecture,
    pub alphabet: &'a Alphabet,
    pub shapes: &'a Shapes,
    pub bounds: &'a Bounds,
    pub seed: u64,
    pub meter: Meter,
}

impl ConcreteProblem<'_> {
    pub(super) fn machine(&self) -> Machine {
        Machine::new(self.conjecture.world.clone(), self.meter.clone())
    }

    /// The most conses that a variable may have, which is no more than `limit`.
    pub(super) fn most_conses(&self, limit: usize) -> Vec<usize> {
        self.bounds.conses.iter().map(|most| most.unwrap_or(limit).min(limit)).collect()
    }
}

pub trait TestSink {
    /// Hands over an assignment that seems to refute the conjecture.
    fn suspect(&mut self, values: &[Object]) -> Result<TestResult, Stop>;

    /// Notes a test that did not.
    fn count(&mut self, outcome: TestResult);
}
