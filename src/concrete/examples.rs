//! Collects varied inputs that meet the hypotheses, and says which of them refute.

use rustc_hash::FxHashSet;

use super::sample::{Sampler, values_of};
use super::{ConcreteProblem, TestResult, Tester, enumerate};
use crate::budget::Stop;
use crate::lisp::Object;

/// The sizes of the samples, in turn.
const SIZES: [usize; 5] = [2, 3, 4, 6, 9];

#[derive(Clone, Debug)]
pub struct Example {
    pub values: Vec<Object>,
    pub refutes: bool,
}

/// Up to `count` of each outcome, as far as the problem's meter allows. The smallest inputs of
/// every kind come first; they make up at most a third.
pub fn examples(problem: &ConcreteProblem, count: usize) -> Vec<Example> {
    let mut tester = Tester::new(problem.conjecture, &problem.meter);
    let (mut seen, mut found, mut counts) = (FxHashSet::default(), Vec::new(), [0; 2]);
    // Fails once there are `most` of each.
    let mut offer = |values: &[Object], most: usize| {
        problem.meter.spend(1)?;
        let outcome = tester.test(values)?;
        let refutes = outcome == TestResult::Refutes;
        let is_wanted =
            (refutes || outcome == TestResult::Holds) && counts[usize::from(refutes)] < most;
        if is_wanted && seen.insert(values.to_vec()) {
            counts[usize::from(refutes)] += 1;
            found.push(Example { values: values.to_vec(), refutes });
        }
        if counts.iter().all(|found| *found >= most) { Err(Stop::Satisfied) } else { Ok(()) }
    };
    let mut turns = 0..4 * count;
    _ = enumerate(problem.alphabet, problem.bounds, &mut |values| {
        turns.next().ok_or(Stop::Units)?;
        offer(values, count / 3)
    });
    if let Ok(mut sampler) = Sampler::new(problem) {
        let mut input = Vec::new();
        let turns = if sampler.is_fertile { 40 * count } else { 0 };
        for size in SIZES.into_iter().cycle().take(turns) {
            sampler.restyle(size, false);
            sampler.sample(&mut input);
            let values = values_of(&input);
            if values.len() == problem.conjecture.variables.len() && offer(&values, count).is_err()
            {
                break;
            }
        }
    }
    found
}
