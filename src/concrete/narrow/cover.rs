//! Narrowing through all of a scope.
//!
//! The parts of a domain leave none of its members out, and a hole whose value is needed takes
//! every one in the scope. So each assignment of the scope that is in the shapes, up to a renaming
//! of fresh symbols, is an instance of some path; the rest fail the hypotheses.
//!
//! Fresh symbols are renamed only where nothing can tell them apart. The claim is `complete` if no
//! hole lost a value to a bound on conses, integers or kinds. An input on which the evaluator gives
//! no value ends the tactic without a claim for that scope.

use super::{Domain, HoleChoice, Narrower, Strategy, integer_choice, lazy_verdict};
use crate::budget::Stop;
use crate::concrete::interval::{Interval, word};
use crate::concrete::tester::verdict;
use crate::concrete::{ConcreteProblem, TestResult, TestSink};
use crate::lisp::Object;
use crate::logic::Term;
use crate::shape::Scope;

const FUEL: u64 = 2_000_000;

/// More integers than this are halved before they are listed.
const MAX_LISTED: i128 = 32;

/// That a scope holds no counterexample but those reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CoverClaim {
    /// No bound left an input out.
    pub complete: bool,
    pub vacuous: bool,
}

struct Exhaustive {
    integers: Interval,
    /// The integers that are in every scope. `None` is one too large to narrow to.
    mentioned: Vec<Option<i128>>,
    /// Whether to stop at an input that satisfies the hypotheses.
    seeks_witness: bool,
    is_forfeit: bool,
}

impl Strategy for Exhaustive {
    fn integers(&mut self, domain: &Domain, _: u32, choices: &mut Vec<(HoleChoice, u32)>) -> bool {
        let inside = domain.integers.meet(self.integers);
        if inside.len() > MAX_LISTED {
            let middle = inside.lo + inside.len() / 2;
            let mut halves = [inside.above(middle - 1), inside.below(middle)];
            halves.sort_by_key(|half| half.outwards().next().map(i128::abs));
            choices.extend(halves.map(|half| (HoleChoice::Part(domain.only(half), None), 0)));
        } else {
            choices.extend(inside.outwards().map(|n| (integer_choice(domain, n), 0)));
        }
        if domain.integers.len() == inside.len() {
            return true;
        }
        self.is_forfeit |= self.mentioned.contains(&None);
        let outside = self.mentioned.iter().flatten();
        let outside = outside.filter(|n| domain.integers.contains(**n) && !inside.contains(**n));
        choices.extend(outside.map(|n| (integer_choice(domain, *n), 0)));
        false
    }

    fn proceed(&mut self, outcome: TestResult) -> bool {
        self.is_forfeit |= matches!(outcome, TestResult::Undecided(_));
        !self.is_forfeit && (!self.seeks_witness || outcome == TestResult::FailsHypotheses)
    }
}

pub struct Coverer<'a> {
    problem: &'a ConcreteProblem<'a>,
    leaves: Vec<Object>,
    lazy_verdict: Term,
    /// Whether some input is known to satisfy the hypotheses.
    has_witness: bool,
}

impl<'a> Coverer<'a> {
    pub fn new(problem: &'a ConcreteProblem) -> Result<Self, Stop> {
        let leaves = problem.alphabet.leaves(problem.bounds);
        Ok(Coverer { problem, leaves, lazy_verdict: lazy_verdict(problem)?, has_witness: false })
    }

    /// Reports the counterexamples in `scope`, which includes the scopes covered before. `None` if
    /// some input was undecided.
    pub fn cover(
        &mut self,
        scope: &Scope,
        sink: &mut dyn TestSink,
    ) -> Result<Option<CoverClaim>, Stop> {
        let ConcreteProblem { conjecture, shapes, meter, .. } = self.problem;
        meter.spend(50 + (shapes.len() * (self.leaves.len() + scope.leaves())) as u64 / 8)?;
        let mut machine = self.problem.machine();
        let hypotheses = Term::and(conjecture.hypotheses.iter().cloned());
        let truth = || Term::quote(true);
        let [satisfies, refutes] =
            [&verdict(vec![hypotheses], truth(), truth()), &self.lazy_verdict]
                .map(|term| (machine.compile(term, &conjecture.variables), FUEL));
        let mut narrower = Narrower::new(self.problem, machine, &self.leaves, scope.leaves());
        let mut strategy = Exhaustive {
            integers: Interval::of_width(scope.bitwidth),
            mentioned: self.leaves.iter().filter(|atom| atom.is_integer()).map(word).collect(),
            seeks_witness: true,
            is_forfeit: false,
        };
        if !self.has_witness {
            self.has_witness =
                !narrower.search(satisfies, &scope.conses, u32::MAX, &mut strategy, sink)?;
        }
        if self.has_witness && !strategy.is_forfeit {
            (strategy.seeks_witness, narrower.cuts) = (false, 0);
            narrower.search(refutes, &scope.conses, u32::MAX, &mut strategy, sink)?;
        }
        let claim = CoverClaim { complete: narrower.cuts == 0, vacuous: !self.has_witness };
        Ok((!strategy.is_forfeit).then_some(claim))
    }
}
