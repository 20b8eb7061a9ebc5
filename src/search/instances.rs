//! Lists the assignments that satisfy a condition.

use std::ops::ControlFlow;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Goal;
use super::constree::instances_in;
use crate::budget::Meter;
use crate::concrete::{TestResult, Tester};
use crate::eval::Stuck;
use crate::lisp::Object;

/// Without `--scope`, the last scope that is tried.
const MAX_CONSES: usize = 4096;

/// Visits each assignment that satisfies the goal's hypotheses once, until `visit` breaks. Without
/// a target, scopes double. An error means that the list may be incomplete.
pub fn list_instances(
    goal: &Goal,
    meter: &Meter,
    visit: &mut dyn FnMut(&[Object]) -> ControlFlow<()>,
) -> Result<(), Stuck> {
    let shapes = goal.shapes(meter);
    let are_atoms = shapes.variables.iter().all(|id| shapes[*id].conses.is_empty());
    let sizes = (0..=MAX_CONSES.ilog2()).map(|power| if are_atoms { 0 } else { 1 << power });
    let doubling = sizes.map(|conses| goal.scope(conses, goal.bitwidth()));
    let scopes = goal.target().map_or_else(|| doubling.dedup().collect(), |target| vec![target]);
    let mut tester = Tester::new(&goal.conjecture, meter);
    let (mut listed, mut ending) = (FxHashSet::default(), Ok(()));
    for scope in scopes {
        let mut instances = instances_in(goal, &scope, goal.seed, meter)?;
        while let Some(values) = instances.next()? {
            match tester.test_thoroughly(&values)? {
                TestResult::FailsHypotheses => {}
                TestResult::Undecided(stuck) => ending = Err(stuck),
                _ if listed.insert(values.clone()) && visit(&values).is_break() => return Ok(()),
                _ => {}
            }
        }
    }
    ending
}
