//! What a concrete tactic is given, and where it reports.

use super::TestResult;
use crate::budget::{Meter, Stop};
use crate::eval::{Heap, Machine, MachineValue, Stuck};
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::shape::{Alphabet, Bounds, Shapes};

/// A hypothesis may equate a variable to a value that shares its parts. With more conses than this,
/// it could be neither shrunk nor shown.
const MAX_REPORTED_CONSES: usize = 1 << 22;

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

    /// Hands over values on which a run failed, if they are within the bounds.
    pub(super) fn report(
        &self,
        values: &[MachineValue],
        heap: &Heap,
        sink: &mut dyn TestSink,
    ) -> Result<TestResult, Stop> {
        match values.iter().map(|it| heap.export(*it)).collect::<Result<Vec<Object>, _>>() {
            Ok(values) if values.iter().any(|it| it.conses() > MAX_REPORTED_CONSES) => {
                sink.count(TestResult::Undecided(Stuck::TooLarge));
                Ok(TestResult::Undecided(Stuck::TooLarge))
            }
            Ok(values) if self.bounds.admit(&values) => sink.suspect(&values),
            _ => Ok(TestResult::Refutes),
        }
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
