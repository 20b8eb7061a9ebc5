//! Evaluates a conjecture on assignments. Only this says "counterexample".

use crate::budget::{Meter, Stop};
use crate::eval::{Entry, Machine, Stuck};
use crate::lisp::Object;
use crate::logic::{Conjecture, Term};

/// The fuel of an ordinary test.
const BASE_FUEL: u64 = 10_000;

/// The fuel of a test whose answer matters: about a second's worth.
const FULL_FUEL: u64 = 50_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    FailsHypotheses,
    Holds,
    Refutes,
    /// The evaluator gave no value.
    Undecided(Stuck),
}

/// What some tests came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub tested: u64,
    /// Those that met the hypotheses.
    pub satisfying: u64,
    pub undecided: u64,
    /// Why the first undecided test was.
    pub stuck: Option<Stuck>,
}

impl Tally {
    pub fn record(&mut self, outcome: Outcome) {
        self.tested += 1;
        match outcome {
            Outcome::FailsHypotheses => {}
            Outcome::Holds | Outcome::Refutes => self.satisfying += 1,
            Outcome::Undecided(stuck) => {
                self.undecided += 1;
                self.stuck.get_or_insert(stuck);
            }
        }
    }

    pub fn absorb(&mut self, other: Tally) {
        self.tested += other.tested;
        self.satisfying += other.satisfying;
        self.undecided += other.undecided;
        self.stuck = self.stuck.or(other.stuck);
    }
}

pub struct Tester {
    machine: Machine,
    entry: Entry,
    times_out_of_fuel: u64,
}

impl Tester {
    pub fn new(conjecture: &Conjecture, meter: &Meter) -> Tester {
        let truth =
            Term::branch(conjecture.conclusion.clone(), Term::quote(true), Term::quote(false));
        let hypotheses = Term::and(conjecture.hypotheses.iter().cloned());
        let term = Term::branch(hypotheses, truth, Term::quote(Object::Int(0)));
        let mut machine = Machine::new(conjecture.world.clone(), meter.clone());
        let entry = machine.compile(&term, &conjecture.variables);
        Tester { machine, entry, times_out_of_fuel: 0 }
    }

    /// A test on little fuel. The allowance follows Luby's sequence as tests run out of it, so that
    /// inputs that diverge cost little and a conjecture that is just expensive is still reached.
    pub fn test(&mut self, values: &[Object]) -> Result<Outcome, Stop> {
        let fuel = (BASE_FUEL * luby(self.times_out_of_fuel + 1)).min(FULL_FUEL);
        let outcome = self.test_on(values, fuel)?;
        if let Outcome::Undecided(Stuck::OutOfFuel(_)) = outcome {
            self.times_out_of_fuel += 1;
        }
        Ok(outcome)
    }

    pub fn test_thoroughly(&mut self, values: &[Object]) -> Result<Outcome, Stop> {
        self.test_on(values, FULL_FUEL)
    }

    pub fn test_on(&mut self, values: &[Object], fuel: u64) -> Result<Outcome, Stop> {
        Ok(match self.machine.run(self.entry, values, fuel) {
            Ok(Object::Int(_)) => Outcome::FailsHypotheses,
            Ok(truth) if truth.is_nil() => Outcome::Refutes,
            Ok(_) => Outcome::Holds,
            Err(Stuck::Stopped(stop)) => return Err(stop),
            Err(stuck) => Outcome::Undecided(stuck),
        })
    }
}

/// 1, 1, 2, 1, 1, 2, 4, ... counted from 1.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn luby_sequence() {
        assert_eq!((1..=8).map(super::luby).collect::<Vec<_>>(), [1, 1, 2, 1, 1, 2, 4, 1]);
    }
}
