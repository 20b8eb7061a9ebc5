//! The tactics that run the conjecture on concrete and partial inputs.

use super::output::TacticOutput;
use super::recast::Guess;
use super::{Coverage, Goal};
use crate::budget::{Meter, Stop};
use crate::concrete::{ConcreteProblem, CoverClaim, Coverer, Size, TestResult, TestSink, Tester};
use crate::lisp::Object;
use crate::shape::{Bounds, Scope};

impl TestSink for TacticOutput {
    fn suspect(&mut self, values: &[Object]) -> Result<TestResult, Stop> {
        self.propose_thoroughly(values)
    }

    fn count(&mut self, outcome: TestResult) {
        self.tally(outcome);
    }
}

fn problem<'a>(goal: &'a Goal, meter: &Meter) -> ConcreteProblem<'a> {
    let Goal { conjecture, alphabet, bounds, seed, .. } = goal;
    let shapes = goal.shapes(meter);
    ConcreteProblem { conjecture, alphabet, shapes, bounds, seed: *seed, meter: meter.clone() }
}

pub fn run<T>(
    goal: &Goal,
    output: &mut TacticOutput,
    tactic: impl FnOnce(&ConcreteProblem, &mut TacticOutput) -> Result<T, Stop>,
) -> Result<T, Stop> {
    tactic(&problem(goal, &output.meter), output)
}

/// Requires the goal of the states that steps reach. Moves are drawn with the types that the code expects.
pub fn explore(goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
    let Some(steps) = goal.conjecture.hints.as_ref().and_then(|it| it.steps.as_ref()) else {
        return Ok(());
    };
    let conses = goal.bounds.conses[..steps.original.variables.len()].to_vec();
    let original = Goal::new(steps.original.clone(), Bounds { conses, ..goal.bounds }, goal.seed);
    let typed = original.guess(Guess::Typed).map_or(&original, |it| &it.goal);
    run(typed, output, |problem, output| crate::concrete::explore(problem, steps, output))
}

/// Lists the smallest objects, or settles a conjecture without variables, which has just one input.
pub fn enumerate(goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
    if !goal.conjecture.variables.is_empty() {
        let propose = &mut |values: &[Object]| output.propose(values).map(drop);
        return crate::concrete::enumerate(&goal.alphabet, &goal.bounds, propose);
    }
    if let outcome @ (TestResult::Holds | TestResult::FailsHypotheses) =
        output.propose_thoroughly(&[])?
    {
        let (scope, vacuous) = (goal.scope(0, goal.bitwidth()), outcome != TestResult::Holds);
        output.covered(Coverage { scope, complete: true, vacuous });
    }
    Ok(())
}

/// Covers ever larger scopes by narrowing.
pub fn cover(goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
    run(goal, output, |problem, output| {
        let mut coverer = Coverer::new(problem)?;
        for scope in goal.ladder() {
            // Every larger scope holds an undecided input too.
            let Some(CoverClaim { complete, vacuous }) = coverer.cover(&scope, output)? else {
                break;
            };
            output.covered(Coverage { scope, complete, vacuous });
            if complete {
                break;
            }
        }
        Ok(())
    })
}

/// Below a larger value there are too many others to go through.
const MAX_NARROWED_CONSES: usize = 10;

/// Keeps the first refutation, and ends the run there.
struct FirstFailure {
    tester: Tester,
    found: Option<Vec<Object>>,
}

impl TestSink for FirstFailure {
    fn suspect(&mut self, values: &[Object]) -> Result<TestResult, Stop> {
        let outcome = self.tester.test(values)?;
        self.found = (outcome == TestResult::Refutes).then(|| values.to_vec());
        if self.found.is_some() { Err(Stop::Satisfied) } else { Ok(outcome) }
    }

    fn count(&mut self, _: TestResult) {}
}

/// A counterexample whose largest value has fewer conses, and whose others have no more.
pub fn smaller(goal: &Goal, values: &[Object], meter: &Meter) -> Option<Vec<Object>> {
    let mut conses: Vec<usize> = values.iter().map(Object::conses).collect();
    let largest = conses.iter_mut().max().filter(|largest| **largest <= MAX_NARROWED_CONSES)?;
    *largest = largest.checked_sub(1)?;
    let problem = problem(goal, meter);
    let mut sink = FirstFailure { tester: Tester::new(&goal.conjecture, meter), found: None };
    let scope = Scope { conses, bitwidth: goal.bitwidth().min(3) };
    _ = Coverer::new(&problem).and_then(|mut coverer| coverer.cover(&scope, &mut sink));
    sink.found.filter(|found| Size::of(found).conses < Size::of(values).conses)
}
