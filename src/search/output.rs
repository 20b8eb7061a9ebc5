//! Where a tactic sends its candidates and claims. Only the evaluator makes one a counterexample.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Coverage, Goal};
use crate::budget::{Meter, Stop};
use crate::concrete::{Tally, TestResult, Tester};
use crate::eval::Stuck;
use crate::lisp::Object;

#[derive(Debug)]
pub enum Event {
    Refuted(Vec<Object>),
    Covered(Coverage),
}

/// What a tactic did since it was last asked.
#[derive(Debug, Default)]
pub struct Log {
    /// Each with the tactic's total of units at the time.
    pub events: Vec<(u64, Event)>,
    pub tally: Tally,
}

pub struct TacticOutput {
    pub meter: Meter,
    tester: Tester,
    log: Rc<RefCell<Log>>,
    /// How many more counterexamples are worth reporting.
    wanted: usize,
    assumes_contracts: bool,
}

impl TacticOutput {
    pub fn new(goal: &Goal, meter: Meter, log: Rc<RefCell<Log>>, wanted: usize) -> TacticOutput {
        TacticOutput {
            tester: Tester::new(&goal.conjecture, &meter),
            meter,
            log,
            wanted,
            assumes_contracts: false,
        }
    }

    /// Runs a tactic on a goal without its contracts, until a candidate breaks one.
    pub fn assuming_contracts(
        &mut self,
        tactic: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.assumes_contracts = true;
        let ended = tactic(self);
        self.assumes_contracts = false;
        if ended == Err(Stop::Restart) { Ok(()) } else { ended }
    }

    /// Tests a candidate, which must lie within the goal's bounds.
    pub fn propose(&mut self, values: &[Object]) -> Result<TestResult, Stop> {
        let outcome = self.tester.test(values)?;
        self.record(values, outcome)
    }

    /// As [`TacticOutput::propose`], for a candidate on which a claim of coverage depends.
    pub fn propose_thoroughly(&mut self, values: &[Object]) -> Result<TestResult, Stop> {
        let outcome = self.tester.test_thoroughly(values)?;
        self.record(values, outcome)
    }

    /// Counts a test that the tactic ran by itself.
    pub fn tally(&mut self, outcome: TestResult) {
        self.log.borrow_mut().tally.record(outcome);
    }

    fn record(&mut self, values: &[Object], outcome: TestResult) -> Result<TestResult, Stop> {
        self.tally(outcome);
        if self.assumes_contracts && matches!(outcome, TestResult::Undecided(Stuck::Undefined(_))) {
            return Err(Stop::Restart);
        }
        if outcome == TestResult::Refutes {
            self.report(Event::Refuted(values.to_vec()));
            self.wanted -= 1;
            if self.wanted == 0 {
                return Err(Stop::Satisfied);
            }
        }
        Ok(outcome)
    }

    /// Without its contracts a conjecture may hold where it has no value, so that is no claim.
    pub fn covered(&mut self, coverage: Coverage) {
        if !self.assumes_contracts {
            self.report(Event::Covered(coverage));
        }
    }

    fn report(&self, event: Event) {
        self.log.borrow_mut().events.push((self.meter.spent(), event));
    }
}
