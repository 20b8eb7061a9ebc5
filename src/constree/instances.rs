//! Enumerates the assignments in a scope that satisfy a conjecture's hypotheses.

use rustc_hash::FxHashSet;

use super::decode::decode;
use super::problem::{HeapProblem, HeapQuestion};
use super::sweep::Sweep;
use super::variety::Variety;
use crate::budget::{Meter, Stop};
use crate::circuit::Backend;
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::shape::{Alphabet, Bounds, Scope};

/// Steering costs several solves, so after this many instances it is done only now and then.
const ALWAYS_STEERED: u64 = 256;
const STEERING_INTERVAL: u64 = 16;

/// Every assignment in the scope that satisfies the hypotheses, up to renaming of fresh symbols
/// where they are interchangeable. Where a hypothesis could not be translated there may be more.
pub struct HeapInstances {
    /// `None` once the scope is exhausted.
    problem: Option<HeapProblem>,
    variety: Variety,
    sweep: Sweep,
    /// What steering has produced and the sweep has yet to reach.
    early: FxHashSet<Vec<Object>>,
    turns: u64,
}

impl HeapInstances {
    pub fn new(
        conjecture: &Conjecture,
        alphabet: &Alphabet,
        bounds: &Bounds,
        scope: &Scope,
        seed: u64,
        backend: Backend,
        meter: &Meter,
    ) -> Result<HeapInstances, Stop> {
        let problem =
            HeapQuestion { conjecture, alphabet, bounds, scope, backend, meter }.problem()?;
        Ok(HeapInstances {
            problem,
            variety: Variety::new(seed),
            sweep: Sweep::default(),
            early: FxHashSet::default(),
            turns: 0,
        })
    }

    /// Values for the conjecture's variables, never the same twice.
    pub fn next(&mut self) -> Result<Option<Vec<Object>>, Stop> {
        let Some(problem) = &mut self.problem else { return Ok(None) };
        self.turns += 1;
        let is_steered = match self.turns {
            1 => false,
            turn => turn <= ALWAYS_STEERED || turn.is_multiple_of(STEERING_INTERVAL),
        };
        if is_steered
            && let Some(instance) = self.variety.solve(problem)?
            && self.sweep.will_reach(problem, &instance)
        {
            let values = decode(&problem.heap, &instance);
            if self.early.insert(values.clone()) {
                return Ok(Some(values));
            }
        }
        while let Some(instance) = self.sweep.next(problem)? {
            let values = decode(&problem.heap, &instance);
            if !self.early.remove(&values) {
                return Ok(Some(values));
            }
        }
        self.problem = None;
        Ok(None)
    }
}
