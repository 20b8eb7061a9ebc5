//! Evaluates a conjecture on assignments. Only this says "counterexample".

use crate::budget::{Meter, Stop};
use crate::eval::{EntryPoint, Heap, Machine, MachineValue, Stuck, surcharge};
use crate::lisp::Object;
use crate::logic::{Conjecture, Term, TermKind, share_calls};

/// The fuel of an ordinary test.
const BASE_FUEL: u64 = 10_000;

/// The fuel of a test whose answer matters: about a second's worth.
const FULL_FUEL: u64 = 50_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestResult {
    FailsHypotheses,
    Holds,
    Refutes,
    /// The evaluator gave no value.
    Undecided(Stuck),
}

impl TestResult {
    /// What a run of a [`verdict`] came to.
    pub(super) fn of(ended: Result<MachineValue, Stuck>) -> Result<TestResult, Stop> {
        Ok(match ended {
            Ok(MachineValue::NIL) => TestResult::Refutes,
            Ok(MachineValue::T) => TestResult::Holds,
            Ok(_) => TestResult::FailsHypotheses,
            Err(Stuck::Stopped(stop)) => return Err(stop),
            Err(stuck) => TestResult::Undecided(stuck),
        })
    }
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
    pub fn record(&mut self, outcome: TestResult) {
        self.tested += 1;
        match outcome {
            TestResult::FailsHypotheses => {}
            TestResult::Holds | TestResult::Refutes => self.satisfying += 1,
            TestResult::Undecided(stuck) => {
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

/// A term whose value is 0 if a hypothesis fails, and else whether the conclusion holds. The `late`
/// hypotheses are looked at only if it does not.
pub(super) fn verdict(early: Vec<Term>, conclusion: Term, late: Term) -> Term {
    let irrelevant = || Term::quote(Object::Int(0));
    let failure = Term::branch(late, Term::quote(false), irrelevant());
    let last = Term::branch(conclusion, Term::quote(true), failure);
    let parts = share_calls([early, vec![last]].concat()).into_iter().rev();
    let whole = parts.fold(None, |rest, (calls, part)| {
        let body = rest.map_or(part.clone(), |rest| Term::branch(part, rest, irrelevant()));
        Some(calls.into_iter().rfold(body, |body, it| Term::new(TermKind::Let(vec![it], body))))
    });
    whole.unwrap_or_else(irrelevant)
}

pub(super) fn strict_verdict(conjecture: &Conjecture) -> Term {
    verdict(conjecture.hypotheses.clone(), conjecture.conclusion.clone(), Term::quote(true))
}

/// The fuel of ordinary tests. It follows Luby's sequence as tests run out of it, so that inputs
/// that diverge cost little and a conjecture that is just expensive is still reached. From then on it
/// is well above what runs that finished took.
#[derive(Default)]
pub(super) struct FuelAllowance {
    times_out_of_fuel: u64,
    /// It sinks while runs are cut off all the same.
    floor: u64,
}

impl FuelAllowance {
    pub fn fuel(&self) -> u64 {
        (BASE_FUEL * luby(self.times_out_of_fuel + 1)).max(self.floor).min(FULL_FUEL)
    }

    /// `machine` has just run a test on this allowance.
    pub fn note(&mut self, outcome: TestResult, machine: &Machine) {
        if let TestResult::Undecided(Stuck::OutOfFuel(_)) = outcome {
            self.times_out_of_fuel += 1;
            self.floor -= self.floor / 8;
        } else {
            self.floor = self.floor.max(3 * self.fuel().saturating_sub(machine.fuel_left()));
        }
    }
}

pub struct Tester {
    machine: Machine,
    entry: EntryPoint,
    allowance: FuelAllowance,
    meter: Meter,
}

impl Tester {
    pub fn new(conjecture: &Conjecture, meter: &Meter) -> Tester {
        let mut machine = Machine::new(conjecture.world.clone(), meter.clone());
        let entry = machine.compile(&strict_verdict(conjecture), &conjecture.variables);
        Tester { machine, entry, allowance: FuelAllowance::default(), meter: meter.clone() }
    }

    /// A test on little fuel.
    pub fn test(&mut self, values: &[Object]) -> Result<TestResult, Stop> {
        let outcome = self.test_on(values, self.allowance.fuel())?;
        self.allowance.note(outcome, &self.machine);
        Ok(outcome)
    }

    pub fn test_thoroughly(&mut self, values: &[Object]) -> Result<TestResult, Stop> {
        self.test_on(values, FULL_FUEL)
    }

    pub fn test_on(&mut self, values: &[Object], fuel: u64) -> Result<TestResult, Stop> {
        self.meter.spend(surcharge::for_copying(values))?;
        TestResult::of(
            self.machine.run_with(self.entry, values, fuel, Heap::import, |_, value| Ok(value)),
        )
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
