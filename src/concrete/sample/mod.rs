//! Random testing: inputs drawn from the shapes, and mutants of those that did something new.

mod atoms;
mod breed;
mod edit;
mod explore;
mod fields;
mod grow;
mod mutate;
mod runner;

use std::ops::Range;

pub use breed::breed;
pub use explore::explore;
pub use grow::Sampler;
pub use mutate::mutate;
pub use runner::InputRunner;

use super::narrow::Wanderer;
use super::{ConcreteProblem, TestResult, TestSink};
use crate::budget::Stop;
use crate::lisp::Object;
use crate::shape::ShapeId;

/// The sizes of samples. Each gets as much time as any other, with small integers and with large.
const SIZES: [usize; 7] = [2, 4, 6, 9, 14, 32, 110];

/// The tests of one size in a row.
const BATCH: u64 = 8;

/// An input is its variables' values in preorder, which makes any part a slice.
#[derive(Clone, Debug)]
pub struct InputNode {
    shape: ShapeId,
    /// `None` for a cons.
    atom: Option<Object>,
}

/// The part that begins at `start`, unless it is unfinished.
fn subtree(input: &[InputNode], start: usize) -> Option<Range<usize>> {
    let mut missing = 1;
    let last = input[start..].iter().position(|node| {
        missing += if node.atom.is_some() { -1 } else { 1 };
        missing == 0
    })?;
    Some(start..start + last + 1)
}

/// The variables' values in an input.
pub fn values_of(input: &[InputNode]) -> Vec<Object> {
    let mut parts: Vec<Object> = Vec::new();
    for node in input.iter().rev() {
        let mut pop = || parts.pop().unwrap_or(Object::NIL);
        let part = node.atom.clone().unwrap_or_else(|| Object::cons(pop(), pop()));
        parts.push(part);
    }
    parts.reverse();
    parts
}

/// Tests random inputs. The more of them fail the hypotheses, the more time goes to generating
/// through the hypotheses instead.
pub fn sample(problem: &ConcreteProblem, sink: &mut dyn TestSink) -> Result<(), Stop> {
    let (mut runner, mut sampler) = (InputRunner::new(problem), Sampler::new(problem)?);
    let (mut input, mut wanderer) = (Vec::new(), None);
    let mut spent = [0; 2 * SIZES.len()];
    // The units that narrowing is owed.
    let mut owed = -500i64;
    let mut learning = Some(problem.meter.spent() + fields::LEARNING_DELAY);
    while sampler.is_fertile && !problem.conjecture.variables.is_empty() {
        if learning.take_if(|start| problem.meter.spent() > *start).is_some() {
            sampler.learn_fields(problem, &mut runner)?;
        }
        let class = (0..spent.len()).min_by_key(|class| spent[*class]).unwrap_or(0);
        let (before, mut failures) = (problem.meter.spent(), 0);
        for _ in 0..BATCH {
            sampler.restyle(SIZES[class / 2], class % 2 == 1);
            sampler.sample(&mut input);
            let outcome = runner.test(&input, &mut (), sink)?;
            failures += u64::from(outcome == TestResult::FailsHypotheses);
            if problem.meter.spent() - before > 200 {
                break;
            }
        }
        let cost = problem.meter.spent() - before;
        spent[class] += cost;
        owed += (cost * (1 + 2 * failures) / BATCH) as i64;
        while owed > 0 {
            let before = problem.meter.spent();
            match &mut wanderer {
                None => wanderer = Some(Wanderer::new(problem)?),
                Some(wanderer) => wanderer.step(sink)?,
            }
            owed -= (problem.meter.spent() - before) as i64;
        }
    }
    Ok(())
}
