//! The ways of searching, and how they report.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Coverage, Goal, concrete, relational, symbolic};
use crate::budget::{Meter, Stop};
use crate::concrete::{Outcome, Tally, Tester, breed, deepen, enumerate, fuzz, sample};
use crate::eval::Stuck;
use crate::lisp::Object;

/// A family of tactics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Auto,
    Relational,
    Symbolic,
    Concrete,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Engine::Auto => "auto",
            Engine::Relational => "relational",
            Engine::Symbolic => "symbolic",
            Engine::Concrete => "concrete",
        }
    }

    pub(super) fn has(self, tactic: Tactic) -> bool {
        self == Engine::Auto || tactic.engine() == self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tactic {
    Enumerate,
    Narrow,
    Sample,
    Mutate,
    Breed,
    NarrowExhaust,
    SymbolicDeepen,
    SymbolicWiden,
    SymbolicLengthen,
    SymbolicCover,
    RelationalSample,
    RelationalExhaust,
}

impl Tactic {
    /// Cheapest first, and in the order of declaration.
    pub const ALL: [Tactic; 12] = [
        Tactic::Enumerate,
        Tactic::Narrow,
        Tactic::Sample,
        Tactic::Mutate,
        Tactic::Breed,
        Tactic::NarrowExhaust,
        Tactic::SymbolicDeepen,
        Tactic::SymbolicWiden,
        Tactic::SymbolicLengthen,
        Tactic::SymbolicCover,
        Tactic::RelationalSample,
        Tactic::RelationalExhaust,
    ];

    /// Saved policies and agents rely on these.
    pub fn name(self) -> &'static str {
        match self {
            Tactic::Enumerate => "enumerate",
            Tactic::Narrow => "narrow",
            Tactic::Sample => "sample",
            Tactic::Mutate => "mutate",
            Tactic::Breed => "breed",
            Tactic::NarrowExhaust => "narrow-cover",
            Tactic::SymbolicDeepen => "symbolic-deepen",
            Tactic::SymbolicWiden => "symbolic-widen",
            Tactic::SymbolicLengthen => "symbolic-lengthen",
            Tactic::SymbolicCover => "symbolic-cover",
            Tactic::RelationalSample => "relational-sample",
            Tactic::RelationalExhaust => "relational-cover",
        }
    }

    pub fn named(name: &str) -> Option<Tactic> {
        Tactic::ALL.into_iter().find(|tactic| tactic.name() == name)
    }

    pub fn engine(self) -> Engine {
        match self {
            Tactic::Enumerate
            | Tactic::Narrow
            | Tactic::Sample
            | Tactic::Mutate
            | Tactic::Breed
            | Tactic::NarrowExhaust => Engine::Concrete,
            Tactic::SymbolicDeepen
            | Tactic::SymbolicWiden
            | Tactic::SymbolicLengthen
            | Tactic::SymbolicCover => Engine::Symbolic,
            Tactic::RelationalSample | Tactic::RelationalExhaust => Engine::Relational,
        }
    }

    /// Its part of each round, once rounds are at their full length. Finding comes before covering,
    /// and the relational tactics, which never see the conclusion, come last.
    pub fn share(self) -> u64 {
        match self {
            Tactic::Enumerate | Tactic::RelationalSample | Tactic::RelationalExhaust => 1,
            Tactic::NarrowExhaust => 2,
            Tactic::SymbolicLengthen | Tactic::SymbolicCover | Tactic::Sample | Tactic::Breed => 4,
            Tactic::Narrow | Tactic::SymbolicWiden => 6,
            Tactic::Mutate | Tactic::SymbolicDeepen => 12,
        }
    }

    /// Runs until the meter stops it or it has nothing left to try.
    ///
    /// A contract reads all of its arguments at every call, which undoes laziness and makes a
    /// recursion quadratic. So a tactic that only finds goes without, until that misleads it.
    pub fn run(self, goal: &Goal, outlet: &mut Outlet) -> Result<(), Stop> {
        use Tactic::*;
        if matches!(
            self,
            Narrow | Sample | Mutate | Breed | SymbolicDeepen | SymbolicWiden | SymbolicLengthen
        ) && let Some(trusting) = goal.trusting()
        {
            outlet.trust = Trust::Given;
            let ended = self.run_on(trusting, outlet);
            if std::mem::replace(&mut outlet.trust, Trust::None) != Trust::Betrayed {
                ended?;
            }
        }
        self.run_on(goal, outlet)
    }

    fn run_on(self, goal: &Goal, outlet: &mut Outlet) -> Result<(), Stop> {
        match self {
            Tactic::Enumerate if goal.conjecture.variables.is_empty() => {
                concrete::evaluate(goal, outlet)
            }
            Tactic::Enumerate => enumerate(&goal.alphabet, &goal.bounds, &mut |values| {
                outlet.propose(values).map(drop)
            }),
            Tactic::Narrow => concrete::run(goal, outlet, |problem, sink| deepen(problem, sink)),
            Tactic::Sample => concrete::run(goal, outlet, |problem, sink| sample(problem, sink)),
            Tactic::Mutate => concrete::run(goal, outlet, |problem, sink| fuzz(problem, sink)),
            Tactic::Breed => concrete::run(goal, outlet, |problem, sink| breed(problem, sink)),
            Tactic::NarrowExhaust => concrete::cover(goal, outlet),
            Tactic::SymbolicDeepen => symbolic::deepen(goal, outlet),
            Tactic::SymbolicWiden => symbolic::widen(goal, outlet),
            Tactic::SymbolicLengthen => symbolic::lengthen(goal, outlet),
            Tactic::SymbolicCover => symbolic::cover(goal, outlet),
            Tactic::RelationalSample => relational::sample(goal, outlet),
            Tactic::RelationalExhaust => relational::exhaust(goal, outlet),
        }
    }
}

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

/// Whether a tactic takes contracts to hold without testing them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    None,
    Given,
    /// One of its candidates broke a contract.
    Betrayed,
}

/// Where a tactic sends its candidates and claims.
pub struct Outlet {
    pub meter: Meter,
    tester: Tester,
    log: Rc<RefCell<Log>>,
    /// How many more counterexamples are worth reporting.
    wanted: usize,
    trust: Trust,
}

impl Outlet {
    pub fn new(goal: &Goal, meter: Meter, log: Rc<RefCell<Log>>, wanted: usize) -> Outlet {
        Outlet {
            tester: Tester::new(&goal.conjecture, &meter),
            meter,
            log,
            wanted,
            trust: Trust::None,
        }
    }

    /// Tests a candidate, which must lie within the goal's bounds.
    pub fn propose(&mut self, values: &[Object]) -> Result<Outcome, Stop> {
        let outcome = self.tester.test(values)?;
        self.record(values, outcome)
    }

    /// As [`Outlet::propose`], for a candidate on which a claim of coverage depends.
    pub fn propose_thoroughly(&mut self, values: &[Object]) -> Result<Outcome, Stop> {
        let outcome = self.tester.test_thoroughly(values)?;
        self.record(values, outcome)
    }

    /// Counts a test that the tactic ran by itself.
    pub fn tally(&mut self, outcome: Outcome) {
        self.log.borrow_mut().tally.record(outcome);
    }

    fn record(&mut self, values: &[Object], outcome: Outcome) -> Result<Outcome, Stop> {
        self.tally(outcome);
        if self.trust == Trust::Given && matches!(outcome, Outcome::Undecided(Stuck::Undefined(_)))
        {
            self.trust = Trust::Betrayed;
            return Err(Stop::Cancelled);
        }
        if outcome == Outcome::Refutes {
            self.report(Event::Refuted(values.to_vec()));
            self.wanted -= 1;
            if self.wanted == 0 {
                return Err(Stop::Cancelled);
            }
        }
        Ok(outcome)
    }

    /// Without its contracts a conjecture may hold where it has no value, so that is no claim.
    pub fn covered(&mut self, coverage: Coverage) {
        if self.trust == Trust::None {
            self.report(Event::Covered(coverage));
        }
    }

    fn report(&self, event: Event) {
        self.log.borrow_mut().events.push((self.meter.spent(), event));
    }
}
