//! The tactics that run the conjecture on concrete and partial inputs.

use super::tactic::Outlet;
use super::{Coverage, Goal};
use crate::budget::Stop;
use crate::concrete::{Claim, Coverer, Outcome, Problem, Sink};
use crate::lisp::Object;

impl Sink for Outlet {
    fn suspect(&mut self, values: &[Object]) -> Result<Outcome, Stop> {
        self.propose_thoroughly(values)
    }

    fn count(&mut self, outcome: Outcome) {
        self.tally(outcome);
    }
}

pub fn run<T>(
    goal: &Goal,
    outlet: &mut Outlet,
    tactic: impl FnOnce(&Problem, &mut Outlet) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let Goal { conjecture, alphabet, bounds, seed, .. } = goal;
    let shapes = goal.shapes(&outlet.meter);
    let meter = outlet.meter.clone();
    tactic(&Problem { conjecture, alphabet, shapes, bounds, seed: *seed, meter }, outlet)
}

/// Covers ever larger scopes by narrowing.
pub fn cover(goal: &Goal, outlet: &mut Outlet) -> Result<(), Stop> {
    run(goal, outlet, |problem, outlet| {
        let mut coverer = Coverer::new(problem)?;
        for scope in goal.ladder() {
            // Every larger scope holds an undecided input too.
            let Some(Claim { complete, vacuous }) = coverer.cover(&scope, outlet)? else { break };
            outlet.covered(Coverage { scope, complete, vacuous });
            if complete {
                break;
            }
        }
        Ok(())
    })
}
