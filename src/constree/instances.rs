//! Enumerates the assignments in a scope that satisfy a conjecture's hypotheses.

use super::decode::decode;
use super::problem::{Problem, Question, stop};
use super::variety::Variety;
use crate::budget::{Meter, Stop};
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::shape::{Alphabet, Bounds, Scope};

/// Steering costs several solves, so after this many instances it is done only now and then.
const ALWAYS_STEERED: u64 = 256;
const STEERING_INTERVAL: u64 = 16;

/// Every assignment in the scope that satisfies the hypotheses, up to renaming of fresh symbols
/// where they are interchangeable. Where a hypothesis could not be translated there may be more.
pub struct Instances {
    /// `None` once the scope is exhausted.
    problem: Option<Problem>,
    variety: Variety,
    found: u64,
}

impl Instances {
    pub fn new(
        conjecture: &Conjecture,
        alphabet: &Alphabet,
        bounds: &Bounds,
        scope: &Scope,
        seed: u64,
        meter: &Meter,
    ) -> Result<Instances, Stop> {
        let problem = Question { conjecture, alphabet, bounds, scope, meter }.problem()?;
        Ok(Instances { problem, variety: Variety::new(seed), found: 0 })
    }

    /// Values for the conjecture's variables, never the same twice.
    pub fn next(&mut self) -> Result<Option<Vec<Object>>, Stop> {
        let Some(problem) = &mut self.problem else { return Ok(None) };
        let steered = match self.found {
            0 => false,
            found => found < ALWAYS_STEERED || found.is_multiple_of(STEERING_INTERVAL),
        };
        let instance = match steered {
            true => self.variety.solve(problem)?,
            false => problem.finder.solve().map_err(stop)?,
        };
        let Some(instance) = instance else {
            self.problem = None;
            return Ok(None);
        };
        self.found += 1;
        problem.finder.exclude(&instance, &problem.heap.relations()).map_err(stop)?;
        Ok(Some(decode(&problem.heap, &instance)))
    }
}
